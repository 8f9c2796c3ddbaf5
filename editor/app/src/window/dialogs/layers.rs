//! The dialogs that resize a map and add a layer to it.

use anyhow::Context as _;
use cartouche_editor::maps::Paint;
use cartouche_editor::{Edit, Place, Spot, operations};
use cartouche_formats::map::{Layer, Sheet, Tile};
use cartouche_runtime::art::Shelf;
use cartouche_runtime::world::name_of;
use egui::{Context, Rect, Stroke, StrokeKind, Ui};
use egui_phosphor::regular as icon;

use super::Answer;
use super::form::{self, Form};
use crate::window::desk::Desk;
use crate::window::map::Chart;
use crate::window::map::sheet::Spread;
use crate::window::theme::{ON_MAP, tokens};
use crate::window::widgets::{self, Button, Item, picker};

const SIDES: [&str; 4] = ["Left", "Top", "Right", "Bottom"];
const MEASURES: [&str; 4] = ["Tile width", "Tile height", "Margin", "Spacing"];

#[derive(Default)]
pub struct Resize {
    form: Form,
    typed: [String; 4],
    chart: Chart,
}

impl Resize {
    pub(super) fn show(&mut self, context: &Context, desk: &mut Desk) -> Answer {
        let Some((file, map)) = desk.open_map().map(|(file, map)| (file.clone(), map.clone())) else {
            return Answer::Close;
        };
        form::dialog(context, "Resize the map", |ui| {
            widgets::note(ui, "Cells to add at each side. A number below zero cuts them off.");
            let (_, room) = ui.allocate_space(egui::vec2(ui.available_width(), 120.0));
            let (fields, picture) = room.split_left_right_at_fraction(0.45);
            let column = &mut ui.new_child(egui::UiBuilder::new().max_rect(fields));
            SIDES.into_iter().zip(&mut self.typed).for_each(|(side, typed)| self.form.text(column, side, "0", typed));
            let number = |typed: &String| {
                if typed.trim().is_empty() { Some(0) } else { typed.trim().replace('−', "-").parse::<i32>().ok() }
            };
            let added = self.typed.each_ref().map(|typed| number(typed).unwrap_or(0));
            let texture = self.chart.texture(ui, &map, desk.editor.art());
            diagram(
                ui,
                picture.shrink2(egui::vec2(24.0, 2.0)),
                egui::vec2(map.width() as f32, map.height() as f32),
                added,
                texture,
            );
            let lost: Vec<String> = operations::cut_off(&map, added).map(|(_, entity)| name_of(entity)).collect();
            if !lost.is_empty() {
                let others = if lost.len() > 4 { format!(" and {} more", lost.len() - 4) } else { String::new() };
                let text = format!("This removes {}{others}.", lost[..lost.len().min(4)].join(", "));
                widgets::callout(ui, icon::WARNING, tokens(ui).warning, &text, |_| {});
            }
            self.form.finish(ui, "Resize", || {
                for (side, typed) in SIDES.into_iter().zip(&self.typed) {
                    number(typed).with_context(|| format!("{side}: “{typed}” is not a whole number of cells."))?;
                }
                desk.editor.perform(
                    &format!("Resize {}", file.stem()),
                    vec![Edit::map(&file, operations::resized(&map, added)?)],
                )?;
                desk.go_to(Place { file, spot: Spot::Whole });
                desk.commands.push(crate::window::command::Command::Fit);
                Ok(Answer::Close)
            })
        })
    }
}

/// The map as it is, with its new edge round it.
fn diagram(ui: &Ui, room: Rect, size: egui::Vec2, added: [i32; 4], texture: Option<&egui::TextureHandle>) {
    let [left, top, right, bottom] = added.map(|cells| cells as f32);
    let old = Rect::from_min_size(egui::Pos2::ZERO, size);
    let new = Rect::from_min_max(egui::pos2(-left, -top), old.max + egui::vec2(right, bottom));
    let (both, tokens) = (old.union(new), tokens(ui));
    let fitted = egui::emath::RectTransform::from_to(
        both,
        Rect::from_center_size(room.center(), both.size() * (room.size() / both.size()).min_elem()),
    );
    texture.into_iter().for_each(|texture| egui::Image::new(texture).paint_at(ui, fitted.transform_rect(old)));
    if new.is_positive() {
        ui.painter().rect(
            fitted.transform_rect(new),
            2.0,
            tokens.accent.gamma_multiply(0.15),
            Stroke::new(1.5, tokens.accent),
            StrokeKind::Middle,
        );
    }
    let text = format!("{} × {}", new.width(), new.height());
    crate::window::map::tag(ui, room.center(), &text, ON_MAP.strong);
}

pub struct NewLayer {
    form: Form,
    name: String,
    has_tiles: bool,
    sheet: Option<String>,
    /// As [`MEASURES`] lists them.
    measures: [String; 4],
    /// The name of the layer that is being edited, and not made.
    edited: Option<String>,
}

impl Default for NewLayer {
    fn default() -> Self {
        Self {
            form: Form::default(),
            name: String::new(),
            has_tiles: false,
            sheet: None,
            measures: ["16", "16", "0", "0"].map(String::from),
            edited: None,
        }
    }
}

impl NewLayer {
    /// For a sheet that was just added.
    pub fn of_sheet(name: &str) -> Self {
        Self { name: name.into(), has_tiles: true, sheet: Some(name.into()), ..Self::default() }
    }

    pub fn editing(layer: &Layer) -> Self {
        let named = Self { name: layer.name().into(), edited: Some(layer.name().into()), ..Self::default() };
        let Some(sheet) = layer.sheet() else { return named };
        let measures = [sheet.tile[0], sheet.tile[1], sheet.margin, sheet.spacing].map(|pixels| pixels.to_string());
        Self { has_tiles: true, sheet: Some(sheet.picture.clone()), measures, ..named }
    }

    pub(super) fn show(&mut self, context: &Context, desk: &mut Desk) -> Answer {
        let Some((file, map)) = desk.open_map().map(|(file, map)| (file.clone(), map.clone())) else {
            return Answer::Close;
        };
        let edited = self.edited.as_ref().and_then(|name| map.find_layer(name));
        let (title, action, verb) =
            if edited.is_some() { ("Edit the layer", "Apply", "Change") } else { ("New layer", "Create", "Add") };
        form::dialog(context, title, |ui| {
            self.form.text(ui, "Name", "Such as: danger", &mut self.name);
            if edited.is_none() {
                let sorts = [(false, icon::TAG, "Your own data"), (true, icon::CHECKERBOARD, "Tiles from a sheet")];
                widgets::property(ui, "Holds", |ui| widgets::choose(ui, &mut self.has_tiles, &sorts));
            }
            // With no picture, a layer takes all its tiles from tilesets.
            let is_bare = self.sheet.as_ref().map_or(map.tiling.is_some(), String::is_empty);
            if self.has_tiles && is_bare {
                widgets::note(ui, "It takes its tiles from the project's tilesets.");
            } else if self.has_tiles {
                self.sheet_fields(ui, desk);
            } else {
                widgets::note(
                    ui,
                    "Each cell holds a word or a number, for your game to read. It is not drawn in play.",
                );
            }
            let sheet = self
                .has_tiles
                .then(|| {
                    if is_bare {
                        Ok(Sheet::new("", map.tiling.as_ref().map_or([16; 2], |own| own.tile)))
                    } else {
                        self.typed_sheet()
                    }
                })
                .transpose();
            self.form.finish(ui, action, || {
                let layer = self.name.split_whitespace().collect::<Vec<&str>>().join("-");
                let changed = match edited {
                    Some(edited) => operations::with_layer_changed(&map, edited, &layer, sheet?)?,
                    None => operations::with_layer(&map, &layer, sheet?)?,
                };
                desk.editor.perform(&format!("{verb} the {layer} layer"), vec![Edit::map(&file, changed)])?;
                desk.go_to(Place { file, spot: Spot::Whole });
                desk.tools.hold(if self.has_tiles {
                    Paint::Tile { layer, tile: Tile::default() }
                } else {
                    Paint::Value { layer, value: "1".into() }
                });
                Ok(Answer::Close)
            })
        })
    }

    fn typed_sheet(&self) -> anyhow::Result<Sheet> {
        let picture = self.sheet.as_ref().context("Choose a sheet. To add one, drop its PNG on the window.")?;
        let pixels = |index: usize, least: u16| {
            let (name, typed) = (MEASURES[index], &self.measures[index]);
            typed.trim().parse().ok().filter(|&pixels: &u16| pixels >= least).with_context(|| {
                format!("{name}: “{typed}” will not do. Type a whole number of pixels, from {least} up.")
            })
        };
        let mut sheet = Sheet::new(picture, [pixels(0, 1)?, pixels(1, 1)?]);
        (sheet.margin, sheet.spacing) = (pixels(2, 0)?, pixels(3, 0)?);
        Ok(sheet)
    }

    fn sheet_fields(&mut self, ui: &mut Ui, desk: &Desk) {
        let sheets = || desk.editor.art().pictures(Shelf::Tiles).map(|(name, _)| name);
        self.sheet = self.sheet.take().or_else(|| sheets().next().map(String::from));
        let button = widgets::property(ui, "Sheet", |ui| {
            Button::choice("Sheet", self.sheet.as_deref().unwrap_or("None yet: drop a PNG on the window")).show(ui)
        });
        self.sheet = picker(&button, "Find a sheet", |_, _| {
            sheets().map(|name| Item::new(icon::CHECKERBOARD, name, name.into())).collect()
        })
        .or(self.sheet.take());
        ui.columns_const(|[fields, preview]| {
            MEASURES
                .into_iter()
                .zip(&mut self.measures)
                .for_each(|(name, typed)| self.form.text(fields, name, "In pixels", typed));
            let (_, room) = preview.allocate_space(egui::vec2(preview.available_width(), 170.0));
            if let Ok(sheet) = self.typed_sheet()
                && let Some((texture, pixels)) = desk.stage.sheet(preview.ctx(), Shelf::Tiles, &sheet.picture)
            {
                let size = pixels * (room.size() / pixels).min_elem();
                Spread::paint(
                    preview,
                    &sheet,
                    &texture,
                    pixels,
                    egui::Align2::CENTER_TOP.align_size_within_rect(size, room),
                );
            }
        });
    }
}
