//! The editorial desk: every card of the project by its status, with its comments.

use cartouche_editor::story::{CardId, Source, Status};
use cartouche_runtime::knowledge::label;
use egui::Ui;
use egui_phosphor::regular as icon;

use crate::window::desk::Desk;
use crate::window::graph::status_look;
use crate::window::inspector;
use crate::window::theme::tokens;
use crate::window::widgets::{self, Button, Item, Lead, Row, picker};

/// Which cards the list shows, and the graph leaves undimmed.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Filter {
    status: Option<Status>,
    needs_open_comment: bool,
}

impl Filter {
    pub fn passes(self, status: Status, open_comments: usize) -> bool {
        self.status.is_none_or(|wanted| wanted == status) && (open_comments > 0 || !self.needs_open_comment)
    }
}

/// The filter, for the graph's toolbar.
pub fn filter_button(ui: &mut Ui, desk: &mut Desk) {
    let filter = desk.filter;
    let button =
        Button::icon(icon::FUNNEL, "Filter by status or comments").on(filter != Filter::default()).tall().show(ui);
    let items = |ui: &Ui, _: &str| {
        let all = Item::new(icon::CARDS, "Every card", Filter::default());
        let commented =
            Item::new(icon::CHAT_CIRCLE_DOTS, "With open comments", Filter { status: None, needs_open_comment: true });
        let statuses = inspector::statuses(ui)
            .into_iter()
            .map(|item| item.map(|status| Filter { status: Some(status), needs_open_comment: false }));
        [all, commented].into_iter().chain(statuses).collect()
    };
    desk.filter = picker(&button, "Dim all but…", items).unwrap_or(filter);
}

enum Entry {
    Card(CardId, Status),
    /// By its index among the card's comments.
    Comment {
        card: CardId,
        index: usize,
        text: String,
        is_resolved: bool,
    },
}

#[derive(Default)]
pub struct Review {
    shows_resolved: bool,
    built_for: Option<(u64, Filter, bool)>,
    entries: Vec<Entry>,
    /// For each of [`Status::ALL`].
    counts: [usize; 4],
    open_comments: usize,
}

impl Review {
    fn refresh(&mut self, desk: &Desk) {
        let key = Some((desk.editor.revision(), desk.filter, self.shows_resolved));
        if self.built_for == key {
            return;
        }
        *self = Self { built_for: key, shows_resolved: self.shows_resolved, ..Self::default() };
        for source in Source::all(desk.editor.project()) {
            for (index, node) in source.script.nodes().iter().enumerate() {
                let (status, open) = (Status::of(node), node.values("comment").count());
                self.counts[status as usize] += 1;
                self.open_comments += open;
                if !desk.filter.passes(status, open) {
                    continue;
                }
                let card = CardId::of(source.file, source.script, index);
                self.entries.push(Entry::Card(card.clone(), status));
                if open > 0 || node.value("resolved").is_some() {
                    let shown = source
                        .comments(node)
                        .enumerate()
                        .filter(|(_, comment)| self.shows_resolved || !comment.is_resolved);
                    self.entries.extend(shown.map(|(index, own)| Entry::Comment {
                        card: card.clone(),
                        index,
                        text: own.text.into(),
                        is_resolved: own.is_resolved,
                    }));
                }
            }
        }
    }

    pub fn show(&mut self, ui: &mut Ui, desk: &mut Desk) {
        self.refresh(desk);
        widgets::toolbar(ui, |ui| {
            let filter = &mut desk.filter;
            for status in Status::ALL {
                let ((symbol, colour), name) = (status_look(ui, status), label(status.name()));
                let (text, is_on) =
                    (format!("{name}  {}", self.counts[status as usize]), filter.status == Some(status));
                if Button::new(symbol, &text)
                    .named(&format!("Only {}", status.name()))
                    .tinted(colour)
                    .on(is_on)
                    .show(ui)
                    .clicked()
                {
                    filter.status = (!is_on).then_some(status);
                }
            }
            let text = format!("Open comments  {}", self.open_comments);
            let button = Button::new(icon::CHAT_CIRCLE_DOTS, &text)
                .named("Only with open comments")
                .on(filter.needs_open_comment);
            filter.needs_open_comment ^= button.show(ui).clicked();
            self.shows_resolved ^=
                Button::new(icon::CHECKS, "Show resolved").on(self.shows_resolved).show(ui).clicked();
        });
        if self.entries.is_empty() {
            return widgets::empty(
                ui,
                icon::EYE,
                "No card passes the filter. Click a lit button above to see more.",
                |_| {},
            );
        }
        widgets::scrolled(ui, "review", |ui| {
            widgets::rows(ui, self.entries.len(), |ui, index| self.entries[index].show(ui, desk))
        });
    }
}

impl Entry {
    fn show(&self, ui: &mut Ui, desk: &mut Desk) {
        match self {
            Self::Card(card, status) => {
                let ((symbol, colour), detail) =
                    (status_look(ui, *status), format!("{} · {}", status.name(), card.file.stem()));
                let script = desk.editor.project().script(&card.file);
                let member = script.and_then(|script| card.node(script)).filter(|node| node.value("when").is_some());
                let name = member.map_or(card.title.clone(), |node| {
                    format!(
                        "{} · {}",
                        card.title,
                        node.value("subtitle").map_or((card.nth + 1).to_string(), String::from)
                    )
                });
                if Row::new(Lead::Tinted(symbol, colour), &name)
                    .detail(&detail)
                    .selected(desk.card() == Some(card))
                    .show(ui)
                    .clicked()
                {
                    desk.select_card(card.clone());
                }
            }
            Self::Comment { card, index, text, is_resolved } => {
                let (symbol, verb) =
                    if *is_resolved { (icon::ARROW_COUNTER_CLOCKWISE, "Reopen") } else { (icon::CHECK, "Resolve") };
                let row = |ui: &mut Ui| {
                    ui.add_space(20.0);
                    Row::new(Lead::Tinted(icon::CHAT_CIRCLE_DOTS, tokens(ui).accent), text)
                        .faint(*is_resolved)
                        .show(ui)
                        .clicked()
                };
                let button = |ui: &mut Ui| {
                    Button::new(symbol, verb).named(&format!("{verb} “{text}”")).slight().show(ui).clicked()
                };
                let (goes, toggles) =
                    egui::Sides::new().height(ui.available_height()).shrink_left().show(ui, row, button);
                if goes {
                    desk.select_card(card.clone());
                }
                let toggle = || {
                    let source = Source { file: &card.file, script: desk.editor.project().script(&card.file)? };
                    Some(source.toggle_comment(&source.comments(card.node(source.script)?).nth(*index)?))
                };
                if let Some(edit) = toggles.then(toggle).flatten() {
                    desk.perform(&format!("{verb} a comment in {}", card.title), Ok(vec![edit]));
                }
            }
        }
    }
}
