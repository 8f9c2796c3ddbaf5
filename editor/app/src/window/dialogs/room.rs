//! The dialog that adds a room.

use cartouche_editor::maps::rooms;
use cartouche_editor::{Place, Spot, operations};
use cartouche_formats::FilePath;
use cartouche_runtime::generate::rooms::set_names;
use egui::Context;
use egui_phosphor::regular as icon;

use super::Answer;
use super::form::{self, Form};
use crate::window::desk::Desk;
use crate::window::widgets::{self, Slider};

#[derive(Default)]
pub struct NewRoom {
    form: Form,
    name: String,
    set: Option<String>,
    first: rooms::FirstRoom,
}

impl NewRoom {
    pub(super) fn show(&mut self, context: &Context, desk: &mut Desk) -> Answer {
        let set = self.set.get_or_insert_with(|| {
            let open = desk.open_map().and_then(|(_, map)| Some(map.room.as_ref()?.set.as_str()));
            open.or(set_names(desk.editor.project()).first().copied()).unwrap_or("dungeon").into()
        });
        form::dialog(context, "New room", |ui| {
            widgets::note(
                ui,
                "Paint it as any map, and give it doors in the inspector. Levels are built from the rooms of one set.",
            );
            self.form.text(ui, "Name", "Such as: crossing", &mut self.name);
            self.form.text(ui, "Set", "Such as: dungeon", set);
            if !set_names(desk.editor.project()).contains(&set.trim()) {
                for (name, side) in ["Width", "Height"].into_iter().zip(&mut self.first.size) {
                    let mut cells = *side as u16;
                    widgets::property(ui, name, |ui| Slider::new(name, 5.0..=31.0).show(ui, &mut cells));
                    // A door needs a middle cell.
                    *side = u32::from(if u32::from(cells) + 1 == *side { cells - 1 } else { cells | 1 });
                }
                let places = [(false, icon::HOUSE, "Indoors"), (true, icon::TREE, "Outdoors")];
                widgets::property(ui, "Lies", |ui| widgets::choose(ui, &mut self.first.is_outdoors, &places));
            }
            self.form.finish(ui, "Create", || {
                let (name, project) = (self.name.trim(), desk.editor.project());
                anyhow::ensure!(!set.trim().is_empty(), "Give the set a name.");
                let edits = operations::add_map(
                    project,
                    name,
                    rooms::blank(project, desk.editor.art(), set.trim(), self.first),
                )?;
                desk.editor.perform(&format!("Add the room {name}"), edits)?;
                desk.go_to(Place { file: FilePath::map(name), spot: Spot::Whole });
                Ok(Answer::Close)
            })
        })
    }
}
