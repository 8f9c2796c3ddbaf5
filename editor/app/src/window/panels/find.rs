//! Find and replace across the project, and the references to a name.

use std::sync::Arc;

use cartouche_editor::story::{self, Found, Query, Reference, Symbol};
use egui::{Id, Ui};
use egui_phosphor::regular as icon;

use crate::window::background::Background;
use crate::window::desk::Desk;
use crate::window::inspector;
use crate::window::theme::{ROW, tokens};
use crate::window::widgets::{self, Button, Field, Row, counted};

/// What is being looked for.
#[derive(Default)]
pub struct Finding {
    pub query: Query,
    pub replacement: String,
    /// Its references are listed, in place of the query's matches.
    pub symbol: Option<Symbol>,
    pub wants_focus: bool,
}

#[derive(Default)]
pub struct Find {
    /// By the project's revision.
    results: Background<(u64, Query), Vec<Found>>,
    current: Option<usize>,
}

impl Find {
    pub fn show(&mut self, ui: &mut Ui, desk: &mut Desk) {
        if let Some(symbol) = desk.finding.symbol.clone() {
            return references(ui, desk, &symbol);
        }
        let prepare = || {
            let (project, art, query) =
                (desk.editor.project().clone(), desk.editor.art().clone(), desk.finding.query.clone());
            move || story::find(&project, &art, &query, "")
        };
        let results = self
            .results
            .get(ui.ctx(), (desk.editor.revision(), desk.finding.query.clone()), prepare)
            .unwrap_or_default();
        self.current.take_if(|index| *index >= results.len());
        let before = self.current;
        widgets::toolbar(ui, |ui| self.controls(ui, desk, &results));
        if results.is_empty() {
            let advice = if desk.finding.query.text.is_empty() {
                "Type to search every line, option and name on a map."
            } else {
                "Nothing matches."
            };
            return widgets::empty(ui, icon::MAGNIFYING_GLASS, advice, |_| {});
        }
        widgets::scrolled(ui, "found", |ui| {
            if let Some(index) = self.current.filter(|_| self.current != before) {
                let row = ui.cursor().min + egui::vec2(0.0, index as f32 * ROW);
                ui.scroll_to_rect(egui::Rect::from_min_size(row, egui::Vec2::splat(ROW)), None);
            }
            widgets::rows(ui, results.len(), |ui, index| {
                let Found { passage, matches, replacement } = &results[index];
                let lock = replacement.is_none().then(|| (icon::LOCK_SIMPLE, tokens(ui).faint));
                let row = Row::new(icon::QUOTES, &passage.text).marked(matches).detail(&passage.home).badge(lock);
                if row.selected(self.current == Some(index)).show(ui).clicked() {
                    self.current = Some(index);
                    desk.go_to(passage.place.clone());
                }
            });
        });
    }

    fn controls(&mut self, ui: &mut Ui, desk: &mut Desk, results: &Arc<Vec<Found>>) {
        let (finding, width) = (&mut desk.finding, ((ui.available_width() - 400.0) / 2.0).clamp(110.0, 260.0));
        let field = Field::new(Id::new("find"), "Find", &finding.query.text).hint("Find").width(width);
        let typed = field.select(std::mem::take(&mut finding.wants_focus)).show(ui);
        if let Some(text) = typed.text {
            (finding.query.text, self.current) = (text, None);
        }
        let Query { matches_case, whole_words, in_code, .. } = &mut finding.query;
        for (symbol, name, is_on) in [
            (icon::TEXT_AA, "Match case", matches_case),
            (icon::TEXT_UNDERLINE, "Whole words", whole_words),
            (icon::CODE, "Search the Yarn code too", in_code),
        ] {
            *is_on ^= Button::icon(symbol, name).on(*is_on).show(ui).clicked();
        }
        let field = Field::new(Id::new("replace"), "Replace with", &finding.replacement)
            .hint("Replace with")
            .width(width)
            .show(ui);
        finding.replacement = field.text.unwrap_or(std::mem::take(&mut finding.replacement));
        let none = results.is_empty().then_some("Nothing matches.");
        if (Button::new("", "Replace").plain().blocked(none).show(ui).clicked() || field.entered) && none.is_none() {
            replace(desk, Some(self.current.unwrap_or(0)));
        }
        if Button::new("", "Replace all").plain().blocked(none).show(ui).clicked() {
            replace(desk, None);
        }
        if none.is_none() {
            ui.weak(format!(" {} found", results.iter().map(|found| found.matches.len()).sum::<usize>()));
        }
        if typed.entered && none.is_none() {
            let next = self.current.map_or(0, |index| (index + 1) % results.len());
            self.current = Some(next);
            desk.go_to(results[next].passage.place.clone());
        }
    }
}

/// Replaces the matches of one result, or of all. The search is made afresh, since the list may be a moment old.
fn replace(desk: &mut Desk, only: Option<usize>) {
    let Finding { query, replacement, .. } = &desk.finding;
    let (all, name) = (
        story::find(desk.editor.project(), desk.editor.art(), query, replacement),
        format!("Replace “{}” with “{replacement}”", query.text),
    );
    let found = only.map_or(&all[..], |index| all.get(index..=index).unwrap_or_default());
    let count = |is_free: bool| {
        found.iter().filter(|own| own.replacement.is_some() == is_free).map(|own| own.matches.len()).sum::<usize>()
    };
    if desk.perform(&name, Ok(story::replace_all(found))) && (only.is_none() || count(false) > 0) {
        let left = if count(false) > 0 { format!(" Left {} in locked cards.", count(false)) } else { String::new() };
        desk.say(format!("Made {}.{left}", counted(count(true), "replacement")));
    }
}

fn references(ui: &mut Ui, desk: &mut Desk, symbol: &Symbol) {
    let analysis = desk.editor.analysis().clone();
    let found: Vec<&Reference> = analysis.references.of(symbol).iter().collect();
    widgets::toolbar(ui, |ui| {
        if Button::icon(icon::X, "Back to find and replace").show(ui).clicked() {
            desk.finding.symbol = None;
        }
        ui.label(format!("{} to the {} {}", counted(found.len(), "reference"), symbol.sort(), symbol.name()));
    });
    if let Some(place) = widgets::scrolled(ui, "references", |ui| inspector::references(ui, desk, &found)) {
        desk.go_to(place);
    }
}
