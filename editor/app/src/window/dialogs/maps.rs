//! New map, Import and Export.

use std::path::{Path, PathBuf};

use anyhow::{Context as _, bail, ensure};
use cartouche_editor::maps::Paint;
use cartouche_editor::{Place, Spot, operations};
use cartouche_formats::FilePath;
use cartouche_formats::map::{Grid, LARGEST_SIDE, Map, Shifted};
use cartouche_runtime::knowledge::label;
use egui::{Context, Stroke, StrokeKind, WidgetInfo, WidgetType};
use egui_phosphor::regular as icon;

use super::Answer;
use super::form::{self, Form, PathField, Wanted};
use crate::window::desk::Desk;
use crate::window::theme::{RADIUS, tokens};
use crate::window::widgets::{self, Button, counted};

pub struct NewMap {
    form: Form,
    name: String,
    grid: Grid,
    sides: [String; 2],
    biome: String,
}

pub struct Import {
    form: Form,
    path: PathField,
    name: String,
}

pub struct Export {
    form: Form,
    path: PathField,
    /// The file that the user has been told is already there.
    warned_of: Option<PathBuf>,
}

fn add(desk: &mut Desk, name: &str, map: Map) -> anyhow::Result<Answer> {
    desk.editor.perform(&format!("Add the map {name}"), operations::add_map(desk.editor.project(), name, map)?)?;
    desk.go_to(Place { file: FilePath::map(name), spot: Spot::Whole });
    Ok(Answer::Close)
}

impl Default for NewMap {
    fn default() -> Self {
        Self {
            form: Form::default(),
            name: String::new(),
            grid: Grid::Square,
            sides: ["40".into(), "30".into()],
            biome: "temperate".into(),
        }
    }
}

impl NewMap {
    pub(super) fn show(&mut self, context: &Context, desk: &mut Desk) -> Answer {
        form::dialog(context, "New map", |ui| {
            self.form.text(ui, "Name", "Such as: ford", &mut self.name);
            self.form.text(ui, "Width", "In cells", &mut self.sides[0]);
            self.form.text(ui, "Height", "In cells", &mut self.sides[1]);
            widgets::property(ui, "Grid", |ui| {
                for (grid, symbol, name) in [
                    (Grid::Square, icon::SQUARE, "Squares"),
                    (Grid::HexRows(Shifted::Odd), icon::HEXAGON, "Hex rows"),
                    (Grid::HexColumns(Shifted::Odd), icon::HEXAGON, "Hex columns"),
                ] {
                    if Button::new(symbol, name).on(self.grid == grid).show(ui).clicked() {
                        self.grid = grid;
                    }
                }
            });
            widgets::property(ui, "Biome", |ui| ui.horizontal_wrapped(|ui| self.biomes(ui, desk)));
            self.form.finish(ui, "Create", || {
                let side = |typed: &String| {
                    let side = typed.trim().parse().ok().filter(|side| (1..=LARGEST_SIDE).contains(side));
                    side.with_context(|| {
                        format!("“{typed}” cannot be a side. Type a whole number of cells, from 1 to {LARGEST_SIDE}.")
                    })
                };
                let sides = [side(&self.sides[0])?, side(&self.sides[1])?];
                add(
                    desk,
                    self.name.trim(),
                    operations::blank_map(desk.editor.art(), self.grid, sides, &self.biome, fastrand::u32(..100_000)),
                )
            })
        })
    }

    fn biomes(&mut self, ui: &mut egui::Ui, desk: &Desk) {
        ui.spacing_mut().item_spacing.x = 6.0;
        for (name, _) in desk.editor.art().biomes() {
            let (rect, response) = ui.allocate_exact_size(egui::Vec2::splat(44.0), egui::Sense::click());
            response.widget_info(|| WidgetInfo::selected(WidgetType::Button, true, self.biome == *name, label(name)));
            let paint = Paint::Biome(name.clone());
            let texture = desk.stage.thumbnail(format!("{paint:?} "), || paint.swatch(desk.editor.art(), name));
            egui::Image::new((texture, rect.size())).corner_radius(RADIUS).paint_at(ui, rect);
            if self.biome == *name || response.has_focus() {
                let colour = if response.has_focus() { tokens(ui).strong } else { tokens(ui).accent };
                ui.painter().rect_stroke(rect, RADIUS, Stroke::new(2.0, colour), StrokeKind::Outside);
            }
            if response.on_hover_text(label(name)).clicked() {
                self.biome.clone_from(name);
            }
        }
    }
}

impl Import {
    pub fn new(path: Option<&Path>) -> Self {
        Self { form: Form::default(), path: path.map(PathField::new).unwrap_or_default(), name: String::new() }
    }

    pub(super) fn show(&mut self, context: &Context, desk: &mut Desk) -> Answer {
        form::dialog(context, "Import a Wesnoth map", |ui| {
            self.path.show(ui, &mut self.form, "File", "A .map file", Wanted::File("map"));
            let stem = self
                .path
                .path()
                .ok()
                .and_then(|path| Some(path.file_stem()?.to_string_lossy().into_owned()))
                .unwrap_or_default();
            self.form.text(ui, "Name", &stem, &mut self.name);
            self.form.finish(ui, "Import", || {
                let (map, guesses) = operations::import_map(&self.path.path()?)?;
                let answer = add(desk, if self.name.trim().is_empty() { &stem } else { self.name.trim() }, map)?;
                if let Some(first) = guesses.first() {
                    desk.say(format!("Imported with {}. {}", counted(guesses.len(), "warning"), first.message));
                }
                Ok(answer)
            })
        })
    }
}

impl Export {
    pub fn new(desk: &Desk) -> Self {
        let name = desk.map.as_ref().map_or("map", FilePath::stem);
        Self {
            form: Form::default(),
            path: PathField::new(&desk.editor.project().root().join(format!("{name}.json"))),
            warned_of: None,
        }
    }

    pub(super) fn show(&mut self, context: &Context, desk: &mut Desk) -> Answer {
        form::dialog(context, "Export as JSON", |ui| {
            self.path.show(ui, &mut self.form, "File", "A .json file", Wanted::NewFile("json"));
            self.form.finish(ui, "Export", || {
                let (path, (file, map)) = (self.path.path()?, desk.open_map().context("No map is open.")?);
                let is_partial = desk.editor.project().document(file).is_some_and(|document| document.is_partial());
                ensure!(!is_partial, "{file} could not be read in full, so it cannot be exported. See Problems.");
                if path.exists() && self.warned_of.replace(path.clone()).as_ref() != Some(&path) {
                    bail!("{} is already there. Export again to replace it.", path.display());
                }
                operations::export_map(file.stem(), map, desk.editor.art(), &path)?;
                desk.say(format!("Wrote {}.", path.display()));
                Ok(Answer::Close)
            })
        })
    }
}
