//! Every variable of the story, with its sort, its first value and how often it is set and tested.

use cartouche_editor::story::{Usage, add_variable, literal};
use cartouche_formats::Value;
use cartouche_runtime::knowledge::label;
use cartouche_runtime::story::Variable;
use egui::{FontId, Id, Rect, Ui, vec2};
use egui_phosphor::regular as icon;

use crate::window::desk::{Aside, Desk};
use crate::window::inspector::variable_look;
use crate::window::theme::{ROW, SMALL, tokens};
use crate::window::widgets::{self, Button, Field, Item, Lead, Row, picker};

/// Each column after the name, and where it begins as a share of the width.
const COLUMNS: [(&str, f32); 5] = [("Sort", 0.3), ("At first", 0.42), ("Set", 0.51), ("Tested", 0.57), ("Means", 0.65)];

#[derive(Default)]
pub struct Variables {
    filter: String,
}

impl Variables {
    pub fn show(&mut self, ui: &mut Ui, desk: &mut Desk) {
        widgets::toolbar(ui, |ui| {
            let typed = Field::new(Id::new("variable filter"), "Filter the variables", &self.filter)
                .hint("Filter")
                .width(200.0)
                .show(ui);
            self.filter = typed.text.unwrap_or(std::mem::take(&mut self.filter));
            add(ui, desk);
        });
        let (analysis, filter) = (desk.editor.analysis().clone(), self.filter.to_lowercase());
        let passes = |own: &&Variable| {
            filter.is_empty()
                || [&own.name, &label(&own.name), &own.description]
                    .iter()
                    .any(|text| text.to_lowercase().contains(&filter))
        };
        let mut variables: Vec<&Variable> = analysis.build.program.variables().filter(passes).collect();
        variables.sort_by_cached_key(|own| (variable_look(ui, &analysis.build.knowledge, own).2, &own.name));
        if variables.is_empty() {
            let advice = if filter.is_empty() {
                "A variable remembers something: a choice, a sum of gold, a name. Add one above."
            } else {
                "Nothing matches."
            };
            return widgets::empty(ui, icon::TAG, advice, |_| {});
        }
        widgets::scrolled(ui, "variables", |ui| {
            let (_, head) = ui.allocate_space(vec2(ui.available_width(), ROW - 4.0));
            cells(ui, head, COLUMNS.map(|(name, _)| name.to_uppercase()));
            widgets::rows(ui, variables.len(), |ui, index| {
                let (variable, rect) = (variables[index], ui.max_rect());
                let ((symbol, colour, sort), aside) =
                    (variable_look(ui, &analysis.build.knowledge, variable), Aside::Variable(variable.name.clone()));
                let name = label(&variable.name);
                let row = Row::new(Lead::Tinted(symbol, colour), &name)
                    .within(rect.width() * COLUMNS[0].1)
                    .selected(desk.aside.as_ref() == Some(&aside));
                if row.show(ui).on_hover_text(&variable.name).clicked() {
                    desk.inspect(aside);
                }
                let count = |usages: &[Usage]| {
                    usages
                        .iter()
                        .map(|usage| analysis.references.count(&variable.name, *usage))
                        .sum::<usize>()
                        .to_string()
                };
                let first = match &variable.initial {
                    Some(Value::Bool(is_set)) => if *is_set { "yes" } else { "no" }.into(),
                    other => other.as_ref().map(literal).unwrap_or_default(),
                };
                cells(
                    ui,
                    rect,
                    [
                        sort.into(),
                        first,
                        count(&[Usage::Sets, Usage::Clears]),
                        count(&[Usage::Reads]),
                        variable.description.clone(),
                    ],
                );
            });
        });
    }
}

fn cells(ui: &Ui, row: Rect, texts: [String; 5]) {
    for (index, text) in texts.iter().enumerate() {
        let (start, end) = (COLUMNS[index].1, COLUMNS.get(index + 1).map_or(1.0, |next| next.1));
        widgets::paint_text(
            ui,
            row.lerp_inside(vec2(start, 0.5)),
            (end - start) * row.width() - 4.0,
            text,
            FontId::proportional(SMALL),
            tokens(ui).faint,
        );
    }
}

fn add(ui: &mut Ui, desk: &mut Desk) {
    let sorts = [
        (icon::BOOKMARK_SIMPLE, "yes or no", Value::Bool(false)),
        (icon::HASH, "number", Value::Number(0.0)),
        (icon::TEXT_AA, "text", "".into()),
    ];
    let items = |_: &Ui, typed: &str| {
        let item = |(symbol, sort, initial)| {
            Item::new(symbol, format!("“{typed}”, a {sort}"), (typed.to_owned(), initial)).offer()
        };
        sorts.into_iter().filter(|_| !typed.is_empty()).map(item).collect()
    };
    let Some((typed, initial)) =
        picker(&Button::new(icon::PLUS, "New variable").plain().show(ui), "A few words, such as: gold", items)
    else {
        return;
    };
    desk.need_script();
    let Some(made) = desk.source().map(|source| add_variable(desk.editor.project(), &source, None, &typed, &initial))
    else {
        return;
    };
    if let Some((name, edits)) = desk.report(made)
        && desk.perform(&format!("Add the variable {}", label(&name)), Ok(edits))
    {
        desk.inspect(Aside::Variable(name));
    }
}
