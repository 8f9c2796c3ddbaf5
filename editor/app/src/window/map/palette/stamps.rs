//! The palette's page of saved stamps and templates.

use cartouche_editor::maps::templates::only_entity;
use cartouche_editor::maps::{SETTLEMENTS, Stamp, Tool};
use cartouche_editor::operations;
use cartouche_formats::FilePath;
use cartouche_formats::map::Map;

use cartouche_runtime::world::sprite_of;
use egui::Ui;
use egui_phosphor::regular as icon;

use super::swatches::{self, NARROWEST, Picture, Swatch};
use crate::window::command::Command;
use crate::window::desk::Desk;
use crate::window::dock::Pane;
use crate::window::widgets::{self, Row};

pub fn show(ui: &mut Ui, desk: &mut Desk) {
    let (project, art) = (desk.editor.project().clone(), desk.editor.art().clone());
    Command::SaveStamp.show_as(ui, desk, Command::SaveStamp.labelled("Save the selection").plain());
    settlements(ui, desk, "");
    for (title, are_templates, advice) in [
        ("Stamps", false, "Select a piece of the map and save it, to stamp it on any map."),
        ("Templates", true, "Select one entity and save it. Its copies follow when the template changes."),
    ] {
        widgets::section(ui, title);
        let stamps: Vec<(&str, &Map)> = project
            .stamps()
            .map(|(name, map)| (name, &**map))
            .filter(|(_, map)| only_entity(map).is_some() == are_templates)
            .collect();
        if stamps.is_empty() {
            widgets::note(ui, advice);
        }
        let swatches = stamps.iter().map(|&(name, map)| Swatch {
            label: name,
            action: format!("Stamp {name}"),
            is_held: desk.tools.tool == Tool::Stamp && desk.tools.stamp.as_ref().is_some_and(|held| held.map() == map),
            picture: only_entity(map)
                .filter(|(_, entity)| entity.text("team").is_none())
                .map_or(Picture::Stamp(map), |(_, entity)| Picture::Sprite(sprite_of(&project, &art, map, entity))),
        });
        let responses = swatches::grid(
            ui,
            desk,
            &swatches.collect::<Vec<Swatch<'_>>>(),
            NARROWEST * if are_templates { 1.0 } else { 1.7 },
        );
        for ((name, map), response) in stamps.into_iter().zip(responses) {
            if response.clicked() {
                let mut stamp = Stamp::new(map);
                stamp.template = are_templates.then(|| name.into());
                desk.tools.hold_stamp(stamp);
                desk.wishes.pane = Some(Pane::Canvas);
            }
            response.context_menu(|ui| {
                ui.set_width(220.0);
                if Row::new(icon::TEXTBOX, "Rename…").show(ui).clicked() {
                    desk.wishes.renaming = Some(FilePath::stamp(name));
                }
                if Row::new(icon::TRASH, &format!("Delete {name}")).show(ui).clicked() {
                    desk.perform(
                        &format!("Delete the stamp {name}"),
                        operations::remove_file(&project, &FilePath::stamp(name)).map(|edit| vec![edit]),
                    );
                }
            });
        }
    }
}

/// The ready-made stamps whose names hold `sought`. Returns whether there are any.
pub fn settlements(ui: &mut Ui, desk: &mut Desk, sought: &str) -> bool {
    let found = Vec::from_iter(SETTLEMENTS.iter().filter(|(name, _)| name.to_lowercase().contains(sought)));
    let swatches = Vec::from_iter(found.iter().map(|(name, stamp)| Swatch {
        label: name,
        action: format!("Stamp a {}", name.to_lowercase()),
        is_held: desk.tools.tool == Tool::Stamp
            && desk.tools.stamp.as_ref().is_some_and(|own| own.map() == stamp.map()),
        picture: Picture::Stamp(stamp.map()),
    }));
    (!found.is_empty()).then(|| widgets::section(ui, "Settlements"));
    if let Some(index) = swatches::grid(ui, desk, &swatches, NARROWEST * 1.25).iter().position(|own| own.clicked()) {
        desk.tools.hold_stamp(found[index].1.clone());
        desk.wishes.pane = Some(Pane::Canvas);
    }
    !found.is_empty()
}
