//! The project tree: its maps, scripts, cast and locations.

use cartouche_editor::{Place, Spot, operations};
use cartouche_formats::FilePath;
use cartouche_formats::map::Grid;
use egui::Ui;
use egui_phosphor::regular as icon;

use crate::window::command::Command;
use crate::window::desk::{Aside, Desk, Mode};
use crate::window::inspector::uncast;
use crate::window::theme::tokens;
use crate::window::widgets::{self, Button, Row};

pub fn show(ui: &mut Ui, desk: &mut Desk) {
    let project = desk.editor.project().clone();
    widgets::scrolled(ui, "project", |ui| {
        ui.spacing_mut().item_spacing.y = 0.0;
        let name = project.name();
        let row = Row::new(icon::GEAR, &name).selected(desk.aside == Some(Aside::Project));
        if row.show(ui).on_hover_text(project.path().display().to_string()).clicked() {
            desk.commands.push(Command::Settings);
        }

        header(ui, desk, "Maps", Command::NewMap, project.maps().next().is_none());
        for (name, map) in project.maps().filter(|(_, map)| map.room.is_none()) {
            let symbol = if map.battle.is_some() {
                icon::SWORD
            } else if map.level.is_some() {
                icon::SQUARES_FOUR
            } else if map.grid() == Grid::Square {
                icon::MAP_TRIFOLD
            } else {
                icon::HEXAGON
            };
            file_row(ui, desk, &FilePath::map(name), Row::new(symbol, name));
        }
        rooms(ui, desk, &project);
        header(ui, desk, "Story", Command::NewScript, project.scripts().next().is_none());
        let scripts: Vec<_> = project.scripts().collect();
        widgets::rows(ui, scripts.len(), |ui, index| {
            let (file, script) = scripts[index];
            let name = file.as_str().strip_prefix("story/").unwrap_or(file.as_str());
            let cards = script.nodes().len().to_string();
            file_row(
                ui,
                desk,
                file,
                Row::new(icon::FILE_TEXT, name.rsplit_once('.').map_or(name, |(stem, _)| stem)).detail(&cards),
            );
        });
        let names = Vec::from_iter(project.characters().map(|(name, _)| name).chain(uncast(desk)).cloned());
        header(ui, desk, "Cast", Command::NewCharacter, names.is_empty());
        widgets::rows(ui, names.len(), |ui, index| {
            let (name, face) = (&names[index], widgets::face(ui, &desk.stage, &project, &names[index]));
            aside_row(
                ui,
                desk,
                Row::new(face, name).faint(project.character(name).is_none()),
                Aside::Character(name.clone()),
            );
        });
        header(ui, desk, "Locations", Command::NewLocation, project.locations().next().is_none());
        for (name, location) in project.locations() {
            let picture = crate::window::inspector::backdrop(ui, desk, location.backdrop.as_deref());
            aside_row(ui, desk, Row::new(picture, name), Aside::Location(name.clone()));
        }
    });
}

/// Each set as one row, which opens while one of its rooms is on the canvas.
fn rooms(ui: &mut Ui, desk: &mut Desk, project: &cartouche_formats::Project) {
    let sets = cartouche_runtime::generate::rooms::set_names(project);
    (!sets.is_empty()).then(|| header(ui, desk, "Rooms", Command::NewRoom, false));
    for set in sets {
        let is_member = |map: &cartouche_formats::map::Map| map.room.as_ref().is_some_and(|room| room.set == set);
        let names = Vec::from_iter(project.maps().filter(|(_, map)| is_member(map)).map(|(name, _)| name));
        let is_open = desk.mode == Mode::Map && desk.open_map().is_some_and(|(_, map)| is_member(map));
        if Row::new(if is_open { icon::FOLDER_OPEN } else { icon::FOLDER_SIMPLE }, set)
            .detail(&names.len().to_string())
            .show(ui)
            .clicked()
        {
            desk.go_to(Place { file: FilePath::map(names[0]), spot: Spot::Whole });
        }
        names
            .iter()
            .filter(|_| is_open)
            .for_each(|name| file_row(ui, desk, &FilePath::map(name), Row::new(icon::DOOR, name)));
    }
}

fn aside_row(ui: &mut Ui, desk: &mut Desk, row: Row<'_>, aside: Aside) {
    if row.selected(desk.aside.as_ref() == Some(&aside)).show(ui).clicked() {
        desk.inspect(aside);
    }
}

fn header(ui: &mut Ui, desk: &mut Desk, title: &str, add: Command, is_empty: bool) {
    widgets::section_with(ui, title, |ui| add.show_as(ui, desk, Button::icon(icon::PLUS, add.entry().label).slight()));
    if is_empty {
        widgets::note(ui, "Click + to add one.");
    }
}

fn file_row(ui: &mut Ui, desk: &mut Desk, file: &FilePath, row: Row<'_>) {
    let open = if desk.mode == Mode::Map { &desk.map } else { &desk.script };
    let problem = desk.problems().find(|problem| problem.file == *file);
    let unsaved = desk.editor.unsaved().contains(file).then(|| (icon::PENCIL_SIMPLE, tokens(ui).accent));
    let badge = problem.map(|problem| super::problem_mark(ui, problem));
    let response =
        row.selected(desk.aside.is_none() && open.as_ref() == Some(file)).badge(badge).badge(unsaved).show(ui);
    let last_shown = egui::Id::new("open file");
    if open.as_ref() == Some(file) && ui.data(|data| data.get_temp(last_shown)).as_ref() != Some(file) {
        ui.data_mut(|data| data.insert_temp(last_shown, file.clone()));
        response.scroll_to_me_animation(None, egui::style::ScrollAnimation::none());
    }
    if response.clicked() {
        desk.go_to(Place { file: file.clone(), spot: Spot::Whole });
    }
    response.context_menu(|ui| {
        ui.set_width(220.0);
        if let Some(map) =
            desk.editor.project().document(file).filter(|own| !own.is_partial()).and_then(|own| own.map()).cloned()
        {
            if Row::new(icon::TEXTBOX, "Rename…").show(ui).clicked() {
                desk.wishes.renaming = Some(file.clone());
            }
            if Row::new(icon::COPY, &format!("Duplicate {}", file.stem())).show(ui).clicked() {
                let edits =
                    operations::add_map_like(desk.editor.project(), &format!("{} copy", file.stem()), map.detached());
                desk.perform(&format!("Duplicate {}", file.stem()), edits);
            }
        }
        if Row::new(icon::TRASH, &format!("Delete {}", file.stem())).show(ui).clicked() {
            let edit = operations::remove_file(desk.editor.project(), file);
            desk.perform(&format!("Delete {file}"), edit.map(|edit| vec![edit]));
        }
    });
}
