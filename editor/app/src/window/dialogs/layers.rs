//! The dialogs that resize a map and add a layer to it.

use anyhow::Context as _;
use cartouche_editor::maps::Paint;
use cartouche_editor::{Edit, Place, Spot, operations};
use cartouche_formats::map::{Sheet, Tile};
use cartouche_runtime::art::Shelf;
use egui::{Context, Rect, Stroke, StrokeKind, Ui};
use egui_phosphor::regular as icon;

use super::Answer;
use super::form::{self, Form};
use crate::window::desk::Desk;
use crate::window::theme::tokens;
use crate::window::widgets::{self, Button, Item, picker};

const SIDES: [&str; 4] = ["Left", "Top", "Right", "Bottom"];

#[derive(Default)]
pub struct Resize {
    form: Form,
    typed: [String; 4],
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
            diagram(
                ui,
                picture.shrink2(egui::vec2(24.0, 2.0)),
                egui::vec2(map.width() as f32, map.height() as f32),
                added,
            );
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
fn diagram(ui: &Ui, room: Rect, size: egui::Vec2, added: [i32; 4]) {
    let [left, top, right, bottom] = added.map(|cells| cells as f32);
    let old = Rect::from_min_size(egui::Pos2::ZERO, size);
    let new = Rect::from_min_max(egui::pos2(-left, -top), old.max + egui::vec2(right, bottom));
    let (both, tokens) = (old.union(new), tokens(ui));
    let fitted = egui::emath::RectTransform::from_to(
        both,
        Rect::from_center_size(room.center(), both.size() * (room.size() / both.size()).min_elem()),
    );
    ui.painter().rect_filled(fitted.transform_rect(old), 2.0, tokens.line);
    if new.is_positive() {
        ui.painter().rect(
            fitted.transform_rect(new),
            2.0,
            tokens.selected,
            Stroke::new(1.5, tokens.accent),
            StrokeKind::Middle,
        );
    }
    let text = format!("{} × {}", new.width(), new.height());
    ui.painter().text(
        room.center(),
        egui::Align2::CENTER_CENTER,
        text,
        cartouche_runtime::hud::strong_font(13.0),
        tokens.strong,
    );
}

pub struct NewLayer {
    form: Form,
    name: String,
    has_tiles: bool,
    sheet: Option<String>,
    tile: [String; 2],
}

impl Default for NewLayer {
    fn default() -> Self {
        Self {
            form: Form::default(),
            name: String::new(),
            has_tiles: false,
            sheet: None,
            tile: ["16".into(), "16".into()],
        }
    }
}

impl NewLayer {
    /// For a sheet that was just added.
    pub fn of_sheet(name: &str) -> Self {
        Self { name: name.into(), has_tiles: true, sheet: Some(name.into()), ..Self::default() }
    }

    pub(super) fn show(&mut self, context: &Context, desk: &mut Desk) -> Answer {
        let Some((file, map)) = desk.open_map().map(|(file, map)| (file.clone(), map.clone())) else {
            return Answer::Close;
        };
        form::dialog(context, "New layer", |ui| {
            self.form.text(ui, "Name", "Such as: danger", &mut self.name);
            let sorts = [(false, icon::TAG, "Your own data"), (true, icon::CHECKERBOARD, "Tiles from a sheet")];
            widgets::property(ui, "Holds", |ui| widgets::choose(ui, &mut self.has_tiles, &sorts));
            if self.has_tiles {
                self.sheet(ui, desk);
            } else {
                widgets::note(
                    ui,
                    "Each cell holds a word or a number, for your game to read. It is not drawn in play.",
                );
            }
            self.form.finish(ui, "Create", || {
                let side =
                    |typed: &String| {
                        typed.trim().parse().ok().filter(|&side: &u16| side > 0).with_context(|| {
                            format!("“{typed}” cannot be a tile's side. Type a whole number of pixels.")
                        })
                    };
                let sheet = match self.sheet.as_ref().filter(|_| self.has_tiles) {
                    Some(sheet) => Some(Sheet::new(sheet, [side(&self.tile[0])?, side(&self.tile[1])?])),
                    None if self.has_tiles => anyhow::bail!("Choose a sheet. To add one, drop its PNG on the window."),
                    None => None,
                };
                let layer = self.name.split_whitespace().collect::<Vec<&str>>().join("-");
                desk.editor.perform(
                    &format!("Add the {layer} layer"),
                    vec![Edit::map(&file, operations::with_layer(&map, &layer, sheet)?)],
                )?;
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

    fn sheet(&mut self, ui: &mut Ui, desk: &Desk) {
        let sheets = || desk.editor.art().pictures(Shelf::Tiles).map(|(name, _)| name);
        self.sheet = self.sheet.take().or_else(|| sheets().next().map(String::from));
        let button = widgets::property(ui, "Sheet", |ui| {
            Button::choice("Sheet", self.sheet.as_deref().unwrap_or("None yet: drop a PNG on the window")).show(ui)
        });
        self.sheet = picker(&button, "Find a sheet", |_, _| {
            sheets().map(|name| Item::new(icon::CHECKERBOARD, name, name.into())).collect()
        })
        .or(self.sheet.take());
        self.form.text(ui, "Tile width", "In pixels", &mut self.tile[0]);
        self.form.text(ui, "Tile height", "In pixels", &mut self.tile[1]);
    }
}
