//! The top of a card's page: its title, and the headers that say what sort of card it is.

use cartouche_editor::settings;
use cartouche_editor::story::{CardKind, Status, Symbol, phrase};
use cartouche_formats::command::Sort;
use cartouche_runtime::art::Shelf;
use cartouche_runtime::knowledge::label;
use egui::{Id, Ui};
use egui_phosphor::regular as icon;

use super::writing::Writing;
use super::{conditions, lists, page};
use crate::window::desk::Reveal;
use crate::window::graph::{look_of, status_look};
use crate::window::theme::{CARD_COLOURS, card_colour, tokens};
use crate::window::widgets::{self, Button, Field, Item, Lead, chip, picker};

enum Setting {
    Location(String),
    Backdrop(String),
}

impl Writing<'_> {
    pub(super) fn head(&mut self, ui: &mut Ui, kind: CardKind) {
        let ((symbol, _, colour), status) = (look_of(ui, kind), Status::of(self.node));
        let title = |ui: &mut Ui| {
            widgets::icon(ui, symbol, colour);
            let field = |ui: &mut Ui| {
                page::name_field(
                    ui,
                    self.desk,
                    Symbol::Card(self.card.title.clone()),
                    self.reveal == Some(Reveal::Title),
                )
            };
            ui.add_enabled_ui(status != Status::Locked, field).inner
        };
        if let Some(draft) = ui.horizontal(title).inner {
            self.later(move |desk| desk.retitling = draft);
        }
        ui.horizontal_wrapped(|ui| {
            ui.spacing_mut().item_spacing = egui::Vec2::splat(2.0);
            ui.spacing_mut().interact_size.y = 20.0;
            if kind.is_played() {
                self.kind(ui, kind);
            }
            self.status(ui, status);
            if kind.is_played() {
                self.setting(ui);
                self.named_header(ui, "music", icon::MUSIC_NOTES, Sort::Music);
            }
            if kind == CardKind::Hub {
                self.named_header(ui, "map", icon::MAP_TRIFOLD, Sort::Map);
            }
            self.cluster(ui);
            self.colour(ui);
        });
        if kind == CardKind::Dilemma {
            ui.add_enabled_ui(status != Status::Locked, |ui| {
                self.header_field(ui, "stakes", "What pulls against what")
            });
        }
        if matches!(kind, CardKind::Hub | CardKind::Ending | CardKind::Quest) {
            ui.add_enabled_ui(status != Status::Locked, |ui| {
                self.header_field(ui, "caption", &label(&self.card.title))
            });
        }
        self.when(ui);
    }

    fn kind(&mut self, ui: &mut Ui, kind: CardKind) {
        let (symbol, name, colour) = look_of(ui, kind);
        let button =
            Button::new(symbol, name).named("Kind of card").tip("Kind of card").tinted(colour).slight().show(ui);
        let kinds = [CardKind::Talk, CardKind::Dilemma, CardKind::Hub, CardKind::Ending];
        let item = |ui: &Ui, kind: CardKind| Item::new(look_of(ui, kind).0, look_of(ui, kind).1, kind);
        if let Some(kind) = picker(&button, "A kind of card", |ui, _| kinds.map(|kind| item(ui, kind)).into()) {
            self.edit("Change the kind", self.source.set_kind(self.node, kind));
        }
    }

    fn status(&mut self, ui: &mut Ui, status: Status) {
        let (symbol, colour) = status_look(ui, status);
        let button =
            Button::new(symbol, &label(status.name())).named("Status").tip("Status").tinted(colour).slight().show(ui);
        if let Some(status) = picker(&button, "A status", |ui, _| lists::statuses(ui)) {
            self.edit("Set the status", [self.source.set_header(self.node, "status", status.name())]);
        }
    }

    fn setting(&mut self, ui: &mut Ui) {
        let (project, desk, node) = (self.project, self.desk, self.node);
        let shown =
            node.value("backdrop").map(label).or(node.value("location").map(String::from)).unwrap_or("The map".into());
        let button = Button::new(icon::IMAGE, &shown).named("Location").tip("Where it takes place").slight().show(ui);
        let items = |ui: &Ui, typed: &str| {
            let places = project.locations().map(|(name, own)| {
                Item::new(lists::backdrop(ui, desk, own.backdrop.as_deref()), name, Setting::Location(name.clone()))
            });
            let backdrops = lists::pictures(ui, desk, Shelf::Backdrops, "The map")
                .into_iter()
                .map(|item| item.detail("backdrop").map(Setting::Backdrop));
            places
                .chain(backdrops)
                .chain(lists::new_name(project, Symbol::Location(typed.into()), Setting::Location))
                .collect()
        };
        let (location, backdrop) = match picker(&button, "Find a location, or name a new one", items) {
            Some(Setting::Location(name)) => (name, String::new()),
            Some(Setting::Backdrop(name)) => (String::new(), name),
            None => return,
        };
        let edits =
            [self.source.set_header(node, "location", &location), self.source.set_header(node, "backdrop", &backdrop)];
        self.edit(
            "Set the location",
            edits.into_iter().chain(settings::add_location(project, desk.editor.art(), &location)),
        );
    }

    /// A header that names one of the project's things.
    fn named_header(&mut self, ui: &mut Ui, key: &str, symbol: &str, sort: Sort) {
        let name = format!("Card's {key}");
        let button = self.node.value(key).map_or(Button::icon(symbol, &name), |value| Button::new(symbol, value));
        let button = button.named(&name).tip(label(key)).slight().show(ui);
        if let Some(value) =
            picker(&button, "Find", |_, _| lists::or_none("As it was", lists::choices(self.desk, sort)))
        {
            self.edit(&format!("Set the {key}"), [self.source.set_header(self.node, key, &value)]);
        }
    }

    fn cluster(&mut self, ui: &mut Ui) {
        let button = self
            .node
            .value("cluster")
            .map_or(Button::icon(icon::SELECTION_ALL, "Cluster"), |name| Button::new(icon::SELECTION_ALL, name));
        let button = button.named("Cluster").tip("Cluster").slight().show(ui);
        if let Some(name) = picker(&button, lists::CLUSTER_HINT, |_, typed| lists::clusters(self.source.script, typed))
        {
            self.edit("Set the cluster", [self.source.set_header(self.node, "cluster", &name)]);
        }
    }

    fn colour(&mut self, ui: &mut Ui) {
        let colour = self.node.value("color").and_then(card_colour).unwrap_or(tokens(ui).faint);
        let button = Button::icon(icon::PALETTE, "Colour").tinted(colour).slight().show(ui);
        if let Some(name) = picker(&button, "A colour", |_, _| colours()) {
            self.edit("Set the colour", [self.source.set_header(self.node, "color", &name)]);
        }
    }

    /// The conditions of a member of a node group.
    fn when(&mut self, ui: &mut Ui) {
        let (source, node) = (self.source, self.node);
        let headers = node.headers.iter().filter(|header| header.key == "when");
        for (header, guard) in headers
            .filter_map(|header| Some((header, node.conditions.iter().find(|guard| guard.span == header.value)?)))
        {
            let button = chip(
                ui,
                icon::STACK,
                &format!("plays {}", phrase::guard(source.script, guard, self.knowledge)),
                tokens(ui).knowledge,
            );
            let items = |_: &Ui, typed: &str| {
                let mut items = vec![
                    Item::new(icon::INFINITY, "Always", "always".into()),
                    Item::new(icon::NUMBER_CIRCLE_ONE, "Once", "once".into()),
                ];
                items.extend(conditions::items(self.desk, typed, "If ", |condition| condition));
                items.extend(conditions::items(self.desk, typed, "Once, if ", |condition| {
                    format!("once if {condition}")
                }));
                items
            };
            if let Some(new) = picker(
                &button.on_hover_text("Of the cards with this title, the game plays one whose condition holds"),
                conditions::HINT,
                items,
            ) {
                self.edit("Change when it plays", [source.set_value(header, &new)]);
            }
        }
    }

    pub(super) fn header_field(&mut self, ui: &mut Ui, key: &str, hint: &str) {
        let (id, name) = (Id::new((self.card, key)), label(key));
        let field = Field::new(id, &name, self.node.value(key).unwrap_or_default()).hint(hint).wrapped();
        if let Some(text) = widgets::property(ui, &name, |ui| field.show(ui)).text {
            self.type_in(id, self.source.set_header(self.node, key, &text));
        }
    }
}

pub(super) fn colours() -> Vec<Item<String>> {
    lists::or_none(
        "No colour",
        CARD_COLOURS
            .map(|(name, colour)| Item::new(Lead::Tinted(icon::PALETTE, colour), label(name), name.into()))
            .into(),
    )
}
