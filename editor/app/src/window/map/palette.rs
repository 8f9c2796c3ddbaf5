//! The palette: a picture of everything that can be painted or placed.

use cartouche_editor::maps::{Paint, Tool};
use cartouche_formats::map::{Cell, HIGHEST, LayerId};
use cartouche_formats::pack::FieldType;
use cartouche_formats::{FilePath, Project};
use cartouche_runtime::art::{Art, DEEP_WATER, ROAD, Shelf, VOID, WATER};
use cartouche_runtime::knowledge::label;
use egui::{Align2, FontId, Rect, Sense, Stroke, StrokeKind, Ui, WidgetInfo, WidgetType, vec2};
use egui_phosphor::regular as icon;

use crate::window::desk::Desk;
use crate::window::theme::{RADIUS, tokens};
use crate::window::widgets::{self, Button};

const NARROWEST_TILE: f32 = 50.0;
const SPACING: f32 = 5.0;

#[derive(Default)]
pub struct Palette {
    page: Page,
    /// The biome whose grounds and covers are shown, and the map that it was chosen for.
    biome: Option<(FilePath, String)>,
    /// The paint that was held in the last frame, to notice when another is picked up from the map.
    held: Option<Paint>,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Hash)]
enum Page {
    #[default]
    Land,
    Biomes,
    Entities,
}

struct Tile {
    label: String,
    paint: Paint,
    /// For an entity. Any other paint is shown by a swatch.
    sprite: Option<String>,
}

impl Palette {
    pub fn show(&mut self, ui: &mut Ui, desk: &mut Desk) {
        let Some((file, map)) = desk.open_map() else {
            return widgets::empty(ui, icon::PALETTE, "Add a map, and what you can paint on it shows here.", |_| {});
        };
        let (art, project) = (desk.editor.art().clone(), desk.editor.project().clone());
        self.biome.take_if(|(own, biome)| own != file || art.biome(biome).is_none());
        if self.held.replace(desk.tools.paint.clone()).is_some_and(|held| held != desk.tools.paint) {
            self.page = match desk.tools.paint {
                Paint::Entity { .. } => Page::Entities,
                Paint::Biome(_) => Page::Biomes,
                _ => Page::Land,
            };
            if let Paint::Biome(biome) | Paint::Ground { biome, .. } = &desk.tools.paint {
                self.biome = Some((file.clone(), biome.clone()));
            }
        }
        let middle = map.get(LayerId::BIOME, Cell::new(map.width() as i32 / 2, map.height() as i32 / 2)).to_string();
        let biome = self.biome.as_ref().map_or(middle, |(_, biome)| biome.clone());
        let biome = art
            .biome(&biome)
            .map_or_else(|| art.biomes().next().map(|(name, _)| name.clone()).unwrap_or_default(), |_| biome.clone());

        egui::Frame::new().inner_margin(egui::Margin { left: 8, right: 0, top: 8, bottom: 0 }).show(ui, |ui| {
            ui.horizontal_wrapped(|ui| {
                ui.spacing_mut().item_spacing.x = 0.0;
                for (page, name) in
                    [(Page::Land, "Land"), (Page::Biomes, "Biomes"), (Page::Entities, "People & places")]
                {
                    if Button::new("", name).on(self.page == page).show(ui).clicked() {
                        self.page = page;
                    }
                }
            });
        });
        widgets::scrolled(ui, self.page, |ui| {
            let groups = match self.page {
                Page::Land => land(&art, &biome),
                Page::Entities => entities(&project, &art, &biome),
                Page::Biomes => {
                    let tiles: Vec<Tile> =
                        art.biomes().map(|(name, _)| tile(name, Paint::Biome(name.clone()))).collect();
                    widgets::note(
                        ui,
                        "A biome changes how the land looks. Its woods, roads and water stay where they are.",
                    );
                    return grid(ui, desk, &biome, &tiles, 1.7 * NARROWEST_TILE);
                }
            };
            for (title, tiles) in groups {
                widgets::section(ui, title);
                grid(ui, desk, &biome, &tiles, NARROWEST_TILE);
            }
        });
    }
}

fn tile(name: &str, paint: Paint) -> Tile {
    Tile { label: label(name), paint, sprite: None }
}

fn land(art: &Art, biome: &str) -> Vec<(&'static str, Vec<Tile>)> {
    let own = art.biome(biome).into_iter().flat_map(|biome| biome.grounds.keys()).map(String::as_str);
    let grounds = [WATER, DEEP_WATER, ROAD]
        .into_iter()
        .chain(own)
        .chain([VOID])
        .map(|name| tile(name, Paint::Ground { biome: biome.into(), name: name.into() }));
    vec![
        ("Cover", art.covers().map(|(name, _)| tile(name, Paint::Cover(name.clone()))).collect()),
        ("Height", vec![tile("raise", Paint::Raise), tile("lower", Paint::Lower)]),
        ("Ground", grounds.collect()),
    ]
}

fn entities(project: &Project, art: &Art, biome: &str) -> Vec<(&'static str, Vec<Tile>)> {
    let (mut people, mut places, mut markers): (Vec<Tile>, Vec<Tile>, Vec<Tile>) = Default::default();
    for (name, kind) in art.entity_kinds() {
        let tile = |label: String, character: Option<&String>, sprite: Option<&String>| Tile {
            label,
            paint: Paint::Entity { kind: name.clone(), character: character.cloned() },
            sprite: sprite.or(kind.biomes.get(biome)).or(Some(&kind.sprite)).cloned(),
        };
        if kind.fields.get("character") == Some(&FieldType::Character) {
            people.extend(
                project.characters().map(|(own, character)| tile(own.clone(), Some(own), character.figure.as_ref())),
            );
            people.push(tile(label(name), None, None));
        } else {
            if kind.marker { &mut markers } else { &mut places }.push(tile(label(name), None, None));
        }
    }
    vec![("People", people), ("Places", places), ("Markers", markers)]
}

fn is_held(desk: &Desk, paint: &Paint) -> bool {
    desk.tools.paint == *paint && desk.tools.tool != Tool::Select
}

fn grid(ui: &mut Ui, desk: &mut Desk, biome: &str, tiles: &[Tile], narrowest: f32) {
    let columns = ((ui.available_width() + SPACING) / (narrowest + SPACING)).floor().max(1.0);
    let width = ((ui.available_width() + SPACING) / columns - SPACING).floor();
    for row in tiles.chunks(columns as usize) {
        ui.horizontal(|ui| {
            ui.spacing_mut().item_spacing.x = SPACING;
            row.iter().for_each(|tile| show_tile(ui, desk, biome, tile, width));
            if row.last().is_some_and(|tile| tile.paint == Paint::Lower) {
                ui.vertical(|ui| levels(ui, desk));
            }
        });
    }
}

fn show_tile(ui: &mut Ui, desk: &mut Desk, biome: &str, tile: &Tile, width: f32) {
    let (tokens, is_held) = (tokens(ui), is_held(desk, &tile.paint));
    let aspect = if tile.sprite.is_some() { 1.0 } else { 0.74 };
    let (rect, response) = ui.allocate_exact_size(vec2(width, width * aspect + 17.0), Sense::click());
    let action = label(&tile.paint.action());
    response.widget_info(|| WidgetInfo::selected(WidgetType::Button, true, is_held, &action));
    let is_lit = response.hovered() || response.has_focus();
    if response.on_hover_text(action).clicked() {
        desk.tools.hold(tile.paint.clone());
    }
    if !ui.is_rect_visible(rect) {
        return;
    }
    let picture = Rect::from_min_size(rect.min, vec2(width, width * aspect));
    ui.painter().rect_filled(picture, RADIUS, tokens.hover);
    if let Some(sprite) = &tile.sprite {
        desk.stage
            .picture(ui.ctx(), Shelf::Sprites, sprite, width)
            .iter()
            .for_each(|texture| widgets::paint_picture(ui, texture, picture.shrink(3.0)));
    } else {
        let key = format!("{:?} {}", tile.paint, if let Paint::Biome(_) = tile.paint { "" } else { biome });
        let texture = desk.stage.thumbnail(key, || tile.paint.swatch(desk.editor.art(), biome));
        let middle = Rect::from_center_size(egui::pos2(0.5, 0.5), vec2(1.0, aspect));
        egui::Image::new((texture, picture.size())).uv(middle).corner_radius(RADIUS).paint_at(ui, picture);
    }
    if is_held || is_lit {
        let stroke = if is_held { Stroke::new(2.0, tokens.accent) } else { Stroke::new(1.0, tokens.strong) };
        ui.painter().rect_stroke(picture, RADIUS, stroke, StrokeKind::Outside);
    }
    let text = |size: f32| widgets::clipped(ui, &tile.label, FontId::proportional(size), width + SPACING, 1);
    let galley = Some(text(10.5)).filter(|galley| !galley.elided).unwrap_or_else(|| text(9.5));
    let place = Align2::CENTER_BOTTOM.anchor_size(rect.center_bottom(), galley.size());
    ui.painter().galley(place.min, galley, if is_held { tokens.accent } else { tokens.text });
}

/// One button for each height, which levels the ground to it.
fn levels(ui: &mut Ui, desk: &mut Desk) {
    ui.horizontal_wrapped(|ui| {
        ui.spacing_mut().item_spacing = vec2(1.0, 1.0);
        for level in 0..=HIGHEST {
            let (paint, number) = (Paint::Height(level), level.to_string());
            let action = label(&paint.action());
            if Button::new("", &number).named(&action).tip(&action).on(is_held(desk, &paint)).show(ui).clicked() {
                desk.tools.hold(paint);
            }
        }
    });
}
