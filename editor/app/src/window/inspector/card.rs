//! The selected card: its title and kind, what is wrong with it, its lines, and how it ties into the story.

use cartouche_editor::story::{Block, CardId, CardKind, Source};
use cartouche_editor::{Place, Spot, settings};
use cartouche_formats::FilePath;
use cartouche_runtime::art::Shelf;
use cartouche_runtime::hud::strong_font;
use cartouche_runtime::knowledge::label;
use cartouche_runtime::world::name_of;
use egui::{Id, Ui};
use egui_phosphor::regular as icon;

use super::writing::{Changes, Writing};
use super::{lists, title_field};
use crate::window::desk::{Desk, Reveal};
use crate::window::graph::look_of;
use crate::window::panels::problem_mark;
use crate::window::theme::{GAP, HEADING};
use crate::window::widgets::{self, Button, Field, Item, Row, picker};

const MOST_PROBLEMS: usize = 4;

pub fn show(ui: &mut Ui, desk: &mut Desk, card: &CardId) {
    let reveal = desk.wishes.reveal.take();
    let Some((source, node)) = desk.source().and_then(|source| Some((source, card.node(source.script)?))) else {
        return;
    };
    let (project, knowledge, changes) = (desk.editor.project(), desk.editor.knowledge(), Changes::default());
    let mut writing = Writing {
        desk,
        project,
        knowledge,
        source,
        card,
        node,
        reveal,
        lines_drawn: Vec::new(),
        options_drawn: 0,
        changes,
    };
    let kind = CardKind::of(source.script, node);
    writing.head(ui, kind);
    match kind {
        CardKind::Topic => writing.topic(ui),
        CardKind::Goal => writing.goal(ui),
        _ => {
            ui.add_space(GAP / 2.0);
            writing.block(ui, &Block::of(node), None);
        }
    }
    // Problems come and go with each key, and would make the lines jump if they stood above them.
    writing.problems(ui);
    if kind == CardKind::Dilemma {
        writing.consequences(ui);
    }
    if kind.is_played() {
        writing.ways_in(ui);
    }
    let changes = writing.changes;
    if !changes.is_empty() {
        ui.ctx().request_repaint();
    }
    changes.make(desk);
}

impl Writing<'_> {
    fn head(&mut self, ui: &mut Ui, kind: CardKind) {
        let (symbol, name, colour) = look_of(ui, kind);
        let draft = self.desk.retitling.as_ref().filter(|(card, _)| card == self.card);
        let title = Field::new(title_field(), "Title", draft.map_or(&self.card.title, |(_, typed)| typed));
        let title = title.font(strong_font(HEADING)).bare().select(self.reveal == Some(Reveal::Title));
        let typed = ui.horizontal(|ui| {
            widgets::icon(ui, symbol, colour);
            title.show(ui)
        });
        let (card, typed) = (self.card.clone(), typed.inner);
        if let Some(text) = typed.text {
            self.later(move |desk| desk.retitling = Some((card, text)));
        }
        if typed.entered {
            typed.response.surrender_focus();
        } else if draft.is_some() && ui.input(|input| input.key_pressed(egui::Key::Escape)) {
            self.later(|desk| desk.retitling = None);
        }
        if !kind.is_played() {
            return;
        }
        let button = widgets::property(ui, "Kind", |ui| Button::choice("Kind of card", name).show(ui));
        let kinds = [CardKind::Talk, CardKind::Dilemma, CardKind::Hub, CardKind::Ending];
        let item = |ui: &Ui, kind: CardKind| Item::new(look_of(ui, kind).0, look_of(ui, kind).1, kind);
        if let Some(kind) = picker(&button, "A kind of card", |ui, _| kinds.map(|kind| item(ui, kind)).into()) {
            self.edit("Change the kind", self.source.set_kind(self.node, kind));
        }
        if kind == CardKind::Dilemma {
            self.header_field(ui, "stakes", "What pulls against what");
        }
        let backdrop = self.source.script.header(self.node, "backdrop");
        let button = widgets::property(ui, "Backdrop", |ui| {
            Button::choice("Backdrop", &backdrop.map_or("The map".into(), label)).show(ui)
        });
        if let Some(name) =
            picker(&button, "A backdrop", |ui, _| lists::pictures(ui, self.desk, Shelf::Backdrops, "The map"))
        {
            self.edit("Set the backdrop", [self.source.set_header(self.node, "backdrop", &name)]);
        }
    }

    pub(super) fn header_field(&mut self, ui: &mut Ui, key: &str, hint: &str) {
        let (id, name) = (Id::new((self.card, key)), label(key));
        let field =
            Field::new(id, &name, self.source.script.header(self.node, key).unwrap_or_default()).hint(hint).wrapped();
        if let Some(text) = widgets::property(ui, &name, |ui| field.show(ui)).text {
            self.type_in(id, self.source.set_header(self.node, key, &text));
        }
    }

    fn problems(&mut self, ui: &mut Ui) {
        ui.add_space(GAP / 2.0);
        for problem in self.desk.problems_of(self.card).take(MOST_PROBLEMS) {
            let (symbol, colour) = problem_mark(ui, problem);
            widgets::callout(ui, symbol, colour, &problem.message, |_| {});
        }
    }

    pub(super) fn link(&mut self, ui: &mut Ui, row: Row<'_>, place: Place) {
        if row.show(ui).clicked() {
            self.later(move |desk| desk.go_to(place));
        }
    }

    fn consequences(&mut self, ui: &mut Ui) {
        let dilemmas = &self.desk.editor.analysis().dilemmas;
        let Some(dilemma) = dilemmas.iter().find(|own| own.title == self.card.title && !own.consequences.is_empty())
        else {
            return;
        };
        widgets::section(ui, "What depends on this choice");
        ui.scope(|ui| {
            ui.spacing_mut().item_spacing.y = 0.0;
            for found in &dilemma.consequences {
                self.link(
                    ui,
                    Row::new(icon::ARROW_BEND_DOWN_RIGHT, &found.text).detail(&found.home),
                    found.place.clone(),
                );
            }
        });
    }

    fn ways_in(&mut self, ui: &mut Ui) {
        let (project, title) = (self.project, self.card.title.as_str());
        let is_start = project.start().node.as_deref() == Some(title);
        widgets::section_with(ui, "Reached from", |ui| {
            if !is_start
                && project.manifest().is_some()
                && Button::new(icon::FLAG, "Begin the game here").slight().show(ui).clicked()
            {
                self.attempt(
                    "Begin the game",
                    settings::set_in_manifest(project, &["start", "node"], Some(title)).map(|edit| vec![edit]),
                );
            }
        });
        ui.spacing_mut().item_spacing.y = 0.0;
        let top = ui.cursor().top();
        if is_start {
            self.link(
                ui,
                Row::new(icon::FLAG, "The start of the game"),
                Place { file: FilePath::manifest(), spot: Spot::Whole },
            );
        }
        for (name, map) in project.maps() {
            for (id, entity) in map.entities().filter(|(_, entity)| entity.text("talk") == Some(title)) {
                let place = Place { file: FilePath::map(name), spot: Spot::Entity(id.clone()) };
                self.link(ui, Row::new(icon::MAP_PIN, &name_of(entity)).detail(&format!("on {name}")), place);
            }
        }
        for source in Source::all(project).filter(|source| source.script.text().contains(title)) {
            for (node, jump) in source.ways_to(title) {
                let place = Place { file: source.file.clone(), spot: Spot::Offset(jump.span.start) };
                let row = Row::new(look_of(ui, CardKind::of(source.script, node)).0, source.script.title(node));
                self.link(ui, row.detail(if source.file == self.source.file { "" } else { source.file.stem() }), place);
            }
        }
        if ui.cursor().top() == top {
            widgets::note(ui, "Nothing leads here yet. Wire a card to it, or give it to someone on a map.");
        }
    }
}
