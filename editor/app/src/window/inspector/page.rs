//! The parts that the pages of cards, characters, locations and variables share.

use cartouche_editor::story::{Passage, Reference, Source, Symbol, Usage};
use cartouche_editor::{Place, settings};
use cartouche_formats::{FilePath, Value};
use cartouche_runtime::hud::strong_font;
use cartouche_runtime::knowledge::label;
use egui::{Id, Rect, Sense, StrokeKind, Ui, Vec2, WidgetInfo, WidgetType};
use egui_phosphor::regular as icon;

use super::title_field;
use crate::window::desk::{Desk, Reveal};
use crate::window::theme::{GAP, HEADING, RADIUS, tokens};
use crate::window::widgets::{self, Button, Field, Lead, Row};

type Retitling = Option<(Symbol, String)>;

/// The field that renames something everywhere, once the typing is over. Returns the new [`Desk::retitling`], if any.
pub fn name_field(ui: &mut Ui, desk: &Desk, symbol: Symbol, takes_focus: bool) -> Option<Retitling> {
    let draft = desk.retitling.as_ref().filter(|(own, _)| *own == symbol).map(|(_, typed)| typed.as_str());
    let name = if let Symbol::Card(_) = symbol { "Title" } else { "Name" };
    let field = Field::new(title_field(), name, draft.unwrap_or(symbol.name().trim_start_matches('$')));
    let typed = field.font(strong_font(HEADING)).bare().select(takes_focus).show(ui);
    if let Some((Symbol::Card(_), title)) = desk.new_name().filter(|_| draft.is_some()) {
        let is_taken = Source::find(desk.editor.project(), &title).is_some();
        let note =
            if is_taken { format!("Another card is called {title}.") } else { format!("In the script: {title}") };
        (is_taken || Some(&*title) != draft)
            .then(|| typed.response.show_tooltip_ui(|ui| _ = ui.add(egui::Label::new(note).extend())));
    }
    if typed.entered {
        typed.response.surrender_focus();
    }
    let is_cancelled = draft.is_some() && ui.input(|input| input.key_pressed(egui::Key::Escape));
    typed.text.map(|text| Some((symbol, text))).or(is_cancelled.then_some(None))
}

/// A picture, a name that can be changed, and a few words under it.
pub fn head(ui: &mut Ui, desk: &mut Desk, symbol: Symbol, (lead, side): (&Lead, f32), remark: &str) {
    let takes_focus = desk.wishes.reveal.take() == Some(Reveal::Title);
    ui.horizontal(|ui| {
        let (_, plate) = ui.allocate_space(Vec2::splat(side));
        lead.paint_plate(ui, plate);
        ui.vertical(|ui| {
            ui.spacing_mut().item_spacing.y = 0.0;
            ui.add_space((side / 2.0 - 22.0).max(0.0));
            if let Some(draft) = name_field(ui, desk, symbol, takes_focus) {
                desk.retitling = draft;
            }
            egui::Frame::new().inner_margin(egui::vec2(4.0, 0.0)).show(ui, |ui| widgets::note(ui, remark));
        });
    });
    ui.add_space(GAP / 2.0);
}

/// A table of a TOML file: one character, or one location.
pub struct Entry<'a> {
    pub file: FilePath,
    pub name: &'a str,
}

impl Entry<'_> {
    /// Sets or removes a key. What is set with one `run` is one step of the history.
    pub fn set(&self, desk: &mut Desk, keys: &[&str], value: Option<&str>, run: Option<Id>) {
        let edit = settings::set(desk.editor.project(), &self.file, &[&[self.name], keys].concat(), value);
        let name = format!("Set the {} of {}", keys[keys.len() - 1], self.name);
        let made = edit.and_then(|edit| desk.editor.perform_in_run(&name, run.map(|id| id.value()), vec![edit]));
        desk.report(made);
    }

    pub fn text(&self, ui: &mut Ui, desk: &mut Desk, key: &str, value: &str, hint: &str) {
        let (id, name) = (Id::new((self.name, key)), label(key));
        if let Some(text) =
            widgets::property(ui, &name, |ui| Field::new(id, &name, value).hint(hint).wrapped().show(ui)).text
        {
            self.set(desk, &[key], Some(text.as_str()).filter(|text| !text.is_empty()), Some(id));
        }
    }

    /// The team's own fields. `shared` names those that any entry of the file has, so that each shows them all.
    pub fn own_fields<'v>(
        &self,
        ui: &mut Ui,
        desk: &mut Desk,
        mut shared: Vec<&String>,
        value_of: impl Fn(&str) -> Option<&'v Value>,
    ) {
        shared.sort();
        shared.dedup();
        for key in shared {
            let (id, value) = (Id::new((self.name, "fields", key)), value_of(key));
            let (text, removes) = widgets::property(ui, key, |ui| {
                ui.spacing_mut().item_spacing.x = 2.0;
                let shown = value.map(Value::to_string).unwrap_or_default();
                let is_new = ui.data_mut(|data| data.remove_temp(id.with("new"))).unwrap_or(false);
                let text = Field::new(id, key, &shown)
                    .wrapped()
                    .focus(is_new)
                    .width(ui.available_width() - 22.0)
                    .show(ui)
                    .text;
                (text, value.is_some() && Button::icon(icon::X, &format!("Remove {key}")).slight().show(ui).clicked())
            });
            if text.is_some() || removes {
                self.set(desk, &["fields", key], text.as_deref(), Some(id));
            }
        }
        let button = widgets::property(ui, "", |ui| Button::new(icon::PLUS, "Add a field").slight().show(ui));
        if let Some(key) =
            widgets::ask(&button, "Its name, such as: Voice actor", |key| format!("Add the field “{key}”"))
        {
            if value_of(&key).is_none() {
                self.set(desk, &["fields", &key], Some(""), None);
            }
            // The field is not there until the next frame, and a screen reader must never be sent to one that is not.
            ui.data_mut(|data| data.insert_temp(Id::new((self.name, "fields", &key)).with("new"), true));
        }
    }
}

/// Room for one choice of several, ringed if it is the chosen one. Returns whether it was clicked.
pub fn swatch(ui: &mut Ui, size: Vec2, name: &str, is_chosen: bool) -> (Rect, bool) {
    let (rect, response) = ui.allocate_exact_size(size, Sense::click());
    response.widget_info(|| WidgetInfo::selected(WidgetType::Button, true, is_chosen, name));
    if is_chosen || response.hovered() || response.has_focus() {
        let stroke = if is_chosen { (2.0, tokens(ui).accent) } else { (1.0, tokens(ui).strong) };
        ui.painter().rect_stroke(rect.expand(1.0), RADIUS + 2, stroke, StrokeKind::Outside);
    }
    (rect, response.on_hover_text(name).clicked())
}

/// A list of places. Returns the one that was clicked.
pub fn passages(ui: &mut Ui, count: usize, passage: impl Fn(&Ui, usize) -> (Lead, Passage)) -> Option<Place> {
    let mut clicked: Option<Place> = None;
    widgets::rows(ui, count, |ui, index| {
        let (lead, passage) = passage(ui, index);
        if Row::new(lead, &passage.text).detail(&passage.home).show(ui).clicked() {
            clicked = Some(passage.place);
        }
    });
    clicked
}

/// A list of references that the latest checks found. Returns the place of the one that was clicked.
pub fn references(ui: &mut Ui, desk: &Desk, references: &[&Reference]) -> Option<Place> {
    let analysis = desk.editor.analysis();
    passages(ui, references.len(), |_, index| {
        let symbol = match references[index].usage {
            _ if references[index].file.map_name().is_some() => icon::MAP_PIN,
            Usage::Defines => icon::TAG,
            Usage::Leads => icon::ARROW_RIGHT,
            Usage::Sets | Usage::Clears => icon::PENCIL_SIMPLE,
            Usage::Reads => icon::GIT_BRANCH,
            Usage::Counts => icon::BOOK_OPEN,
            Usage::Speaks => icon::QUOTES,
            Usage::Names => icon::LINK_SIMPLE,
        };
        (symbol.into(), references[index].passage(&analysis.build.project, &analysis.build.knowledge))
    })
}

/// A section with those of a name's references that are of some usages, or a remark if there are none.
pub fn uses(ui: &mut Ui, desk: &Desk, symbol: &Symbol, (title, none): (&str, &str), usages: &[Usage]) -> Option<Place> {
    let found: Vec<&Reference> =
        desk.editor.analysis().references.of(symbol).iter().filter(|own| usages.contains(&own.usage)).collect();
    widgets::section_with(ui, title, |ui| ui.weak(found.len().to_string()));
    if found.is_empty() {
        widgets::note(ui, none);
    }
    references(ui, desk, &found)
}
