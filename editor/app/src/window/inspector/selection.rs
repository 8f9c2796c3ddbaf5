//! Several selected cards, and what can be done to them all.

use cartouche_runtime::knowledge::label;
use egui::Ui;
use egui_phosphor::regular as icon;

use super::{head, heading, lists};
use crate::window::bars::menu_row;
use crate::window::command::Command;
use crate::window::desk::Desk;
use crate::window::widgets::{self, Button, Item, Lead, counted, picker};

pub fn show(ui: &mut Ui, desk: &mut Desk) {
    heading(ui, &Lead::Icon(icon::SELECTION), 44.0, &counted(desk.cards.len(), "card"), "Drag one to move them all");
    for (name, key) in [("Status", "status"), ("Colour", "color"), ("Cluster", "cluster")] {
        let Some(source) = desk.source() else { return };
        let mut values = desk.cards.iter().filter_map(|card| card.node(source.script)).map(|node| node.value(key));
        let first = values.next().flatten();
        let shown = match (values.all(|value| value == first), first) {
            (false, _) => "Mixed".into(),
            (true, Some(value)) => {
                if key == "cluster" {
                    value.into()
                } else {
                    label(value)
                }
            }
            (true, None) => if key == "status" { "Draft" } else { "None" }.into(),
        };
        let items = |ui: &Ui, typed: &str| -> Vec<Item<String>> {
            match key {
                "status" => {
                    lists::statuses(ui).into_iter().map(|item| item.map(|status| status.name().into())).collect()
                }
                "color" => head::colours(),
                _ => lists::clusters(source.script, typed),
            }
        };
        let button = widgets::property(ui, name, |ui| Button::choice(name, &shown).show(ui));
        if let Some(value) = picker(&button, if key == "cluster" { lists::CLUSTER_HINT } else { "Find" }, items) {
            desk.set_header(&format!("Set the {}", name.to_lowercase()), key, &value);
        }
    }
    widgets::section(ui, "Commands");
    ui.spacing_mut().item_spacing.y = 0.0;
    for command in [Command::Arrange, Command::Cut, Command::Copy, Command::Duplicate, Command::Delete] {
        menu_row(ui, desk, command);
    }
}
