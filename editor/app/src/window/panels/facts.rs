//! The topics with their facts, against the cards in which each is learned and tested.

use std::collections::BTreeMap;
use std::sync::{Arc, Weak};

use cartouche_editor::Place;
use cartouche_editor::checks::Analysis;
use cartouche_editor::story::{CardKind, Usage, add_fact, title_from};
use cartouche_runtime::knowledge::label;
use egui::{FontId, Rect, Sense, Ui, UiBuilder, WidgetInfo, WidgetType, pos2, vec2};
use egui_phosphor::regular as icon;
use indexmap::IndexSet;

use crate::window::command::Command;
use crate::window::desk::{Aside, Desk};
use crate::window::theme::{GAP, ROW, SMALL, tokens};
use crate::window::widgets::{self, Button, Lead, Row};

const NAMES: f32 = 236.0;
const HEADER: f32 = 116.0;
const COLUMN: f32 = 22.0;

#[derive(Default)]
pub struct Facts {
    built_from: Weak<Analysis>,
    /// The cards and maps.
    columns: IndexSet<String>,
    rows: Vec<Entry>,
}

/// A topic, or one of its facts.
struct Entry {
    topic: String,
    fact: Option<String>,
    detail: String,
    cells: BTreeMap<usize, Cell>,
}

#[derive(Default)]
struct Cell {
    learned: Option<Place>,
    tested: Option<Place>,
}

impl Facts {
    fn refresh(&mut self, analysis: &Arc<Analysis>) {
        if self.built_from.ptr_eq(&Arc::downgrade(analysis)) {
            return;
        }
        *self = Self { built_from: Arc::downgrade(analysis), ..Self::default() };
        for topic in &analysis.build.knowledge.topics {
            let tiers: Vec<String> = topic.tiers.iter().map(|(name, from)| format!("{name} {from}")).collect();
            let facts = topic
                .facts
                .iter()
                .map(|fact| (Some(&fact.variable), Some(fact.variable.clone()), format!("+{}", fact.weight)));
            for (variable, fact, detail) in
                std::iter::once((topic.variable.as_ref(), None, tiers.join(", "))).chain(facts)
            {
                let mut cells: BTreeMap<usize, Cell> = BTreeMap::new();
                let references = variable.into_iter().flat_map(|variable| analysis.references.of_variable(variable));
                for reference in references.filter(|own| matches!(own.usage, Usage::Sets | Usage::Reads)) {
                    let cell = cells
                        .entry(self.columns.insert_full(reference.home(&analysis.build.project).into()).0)
                        .or_default();
                    if reference.usage == Usage::Sets { &mut cell.learned } else { &mut cell.tested }
                        .get_or_insert_with(|| reference.place());
                }
                self.rows.push(Entry { topic: topic.title.clone(), fact, detail, cells });
            }
        }
    }

    pub fn show(&mut self, ui: &mut Ui, desk: &mut Desk) {
        self.refresh(desk.editor.analysis());
        widgets::toolbar(ui, |ui| {
            let button = Button::new(icon::PLUS, "New topic").plain().show(ui);
            if let Some(name) =
                widgets::ask(&button, "What can be known, such as: the raiders", |name| format!("New topic “{name}”"))
            {
                let position = desk.source().and_then(|source| source.margin_position());
                desk.add_card(CardKind::Topic, &title_from(&name), position, None, |_| Vec::new());
                desk.wishes.reveal = None;
            }
            for (symbol, colour, meaning) in [
                (icon::LIGHTBULB, tokens(ui).accent, "learned there"),
                (icon::GIT_BRANCH, tokens(ui).knowledge, "tested there"),
            ] {
                ui.add_space(GAP);
                widgets::icon(ui, symbol, colour);
                ui.weak(meaning);
            }
        });
        if self.rows.is_empty() {
            let command = Command::NewCard(CardKind::Topic);
            return widgets::empty(
                ui,
                icon::BOOK_OPEN,
                "A topic measures how much the party knows of something, fact by fact.",
                |ui| {
                    command.show_as(ui, desk, command.labelled("Make the first topic").main().tall());
                },
            );
        }
        egui::ScrollArea::both().auto_shrink(false).show_viewport(ui, |ui, view| {
            let size =
                vec2(NAMES + self.columns.len() as f32 * COLUMN + 80.0, HEADER + self.rows.len() as f32 * ROW + GAP);
            let (_, table) = ui.allocate_space(size);
            self.table(ui, desk, table, view.translate(table.min.to_vec2()));
        });
    }

    /// The names stay at the left of `view`, and the header at its top.
    fn table(&self, ui: &mut Ui, desk: &mut Desk, table: Rect, view: Rect) {
        let (tokens, body) = (tokens(ui), Rect::from_min_max(view.min + vec2(NAMES, HEADER), view.max));
        let x_of = |column: usize| table.left() + NAMES + (column as f32 + 0.5) * COLUMN;
        let in_view = |column: &usize| body.x_range().contains(x_of(*column));
        let pointer = widgets::pointer_in(ui, body);
        for column in (0..self.columns.len()).filter(in_view) {
            let is_lit = pointer.is_some_and(|pointer| (pointer.x - x_of(column)).abs() < COLUMN / 2.0);
            let ink = if is_lit { tokens.strong } else { tokens.faint };
            let name = widgets::clipped(ui, &self.columns[column], FontId::proportional(SMALL), HEADER, 1);
            ui.painter().add(
                egui::epaint::TextShape::new(pos2(x_of(column) - 7.0, body.top() - 10.0), name, ink).with_angle(-1.1),
            );
            ui.painter().vline(
                x_of(column),
                body.top()..=table.bottom() - GAP,
                (1.0, if is_lit { tokens.line } else { tokens.shade }),
            );
        }
        for (index, entry) in self.rows.iter().enumerate() {
            let row = Rect::from_min_size(
                pos2(view.left() + GAP, table.top() + HEADER + index as f32 * ROW),
                vec2(view.width() - 2.0 * GAP, ROW),
            );
            if !row.y_range().intersects(body.y_range()) {
                continue;
            }
            let ui = &mut ui.new_child(UiBuilder::new().id_salt(index).max_rect(row.with_max_x(body.left())));
            ui.shrink_clip_rect(view.with_min_y(body.top()));
            if entry.fact.is_none() || pointer.is_some_and(|pointer| row.contains(pointer)) {
                ui.painter().rect_filled(row, 4.0, tokens.shade);
            }
            entry.name(ui, desk);
            for (column, cell) in entry.cells.iter().filter(|(column, _)| in_view(column)) {
                let rect = Rect::from_center_size(pos2(x_of(*column), row.center().y), vec2(COLUMN - 2.0, ROW - 4.0));
                cell.show(ui, desk, rect, &label(entry.fact.as_ref().unwrap_or(&entry.topic)), &self.columns[*column]);
            }
        }
    }
}

impl Entry {
    fn name(&self, ui: &mut Ui, desk: &mut Desk) {
        let Some(fact) = &self.fact else {
            let title = |ui: &mut Ui| {
                Row::new(Lead::Tinted(icon::BOOK_OPEN, tokens(ui).knowledge), &label(&self.topic))
                    .show(ui)
                    .on_hover_text(&self.detail)
            };
            let add = |ui: &mut Ui| {
                Button::icon(icon::PLUS, &format!("Add a fact to {}", label(&self.topic))).slight().show(ui)
            };
            let (title, add) = egui::Sides::new().height(ROW).shrink_left().show(ui, title, add);
            let typed = widgets::ask(&add, "A few words, such as: saw the ford", |typed| format!("New fact “{typed}”"));
            if let Some((typed, source)) = typed.zip(desk.source()) {
                let edits = add_fact(desk.editor.project(), &source, &self.topic, &typed).map(|(_, edits)| edits);
                desk.perform(&format!("Add a fact to {}", self.topic), edits);
                desk.go_to_title(&self.topic);
            } else if title.clicked() {
                desk.go_to_title(&self.topic);
            }
            return;
        };
        let (aside, is_learned) =
            (Aside::Variable(fact.clone()), self.cells.values().any(|cell| cell.learned.is_some()));
        let (name, badge) = (label(fact), (!is_learned).then(|| (icon::WARNING, tokens(ui).warning)));
        if Row::new("", &name)
            .detail(&self.detail)
            .badge(badge)
            .selected(desk.aside.as_ref() == Some(&aside))
            .show(ui)
            .clicked()
        {
            desk.inspect(aside);
        }
    }
}

impl Cell {
    fn show(&self, ui: &Ui, desk: &mut Desk, rect: Rect, what: &str, home: &str) {
        let (symbol, colour, verb) = match (&self.learned, &self.tested) {
            (Some(_), Some(_)) => (icon::LIGHTBULB, tokens(ui).accent, "learned and tested"),
            (Some(_), None) => (icon::LIGHTBULB, tokens(ui).accent, "learned"),
            _ => (icon::GIT_BRANCH, tokens(ui).knowledge, "tested"),
        };
        let (name, response) =
            (format!("{what} is {verb} in {home}"), ui.interact(rect, ui.id().with(home), Sense::click()));
        response.widget_info(|| WidgetInfo::labeled(WidgetType::Button, true, &name));
        let is_lit = response.hovered() || response.has_focus();
        ui.painter().rect_filled(rect, 5.0, tokens(ui).panel.lerp_to_gamma(colour, if is_lit { 0.4 } else { 0.2 }));
        widgets::paint_icon(ui, rect.center(), symbol, 13.0, colour);
        if self.learned.is_some() && self.tested.is_some() {
            ui.painter().circle_filled(rect.right_bottom() - vec2(2.0, 2.0), 3.0, tokens(ui).knowledge);
        }
        if response.on_hover_text(name).clicked() {
            self.learned.iter().chain(&self.tested).take(1).for_each(|place| desk.go_to(place.clone()));
        }
    }
}
