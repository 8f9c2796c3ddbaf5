//! A tile layer's sheet or a tileset, to pick a tile or a block of them from.

use cartouche_editor::maps::{Paint, Stamp, Tool};
use cartouche_formats::map::{Cell, Map, Name, Sheet, Tile};
use cartouche_formats::pack::Tileset;
use cartouche_runtime::art::Shelf;
use egui::{Key, Pos2, Rect, Sense, Stroke, StrokeKind, TextureHandle, Ui, Vec2, WidgetInfo, WidgetType, vec2};
use egui_phosphor::regular as icon;

use crate::window::desk::Desk;
use crate::window::dock::Pane;
use crate::window::theme::{ON_MAP, tokens};
use crate::window::widgets::{self, Button, Item, picker};

/// A wide sheet scrolls, so that its tiles stay large enough to hit.
const SMALLEST_TILE: f32 = 22.0;

/// A sheet as it lies on the screen. Tiles go by their column and row.
pub struct Spread<'a> {
    sheet: &'a Sheet,
    rect: Rect,
    zoom: f32,
    last: Cell,
}

impl<'a> Spread<'a> {
    /// Paints the picture, of `pixels` in size, with a line round each tile.
    pub fn paint(ui: &Ui, sheet: &'a Sheet, texture: &TextureHandle, pixels: Vec2, rect: Rect) -> Self {
        let counts = (pixels - Vec2::splat(f32::from(sheet.margin) - f32::from(sheet.spacing))) / pitch(sheet);
        let last = Cell::new((counts.x as i32 - 1).max(0), (counts.y as i32 - 1).max(0));
        let spread = Self { sheet, rect, zoom: rect.width() / pixels.x, last };
        ui.painter().rect_filled(rect, 0.0, tokens(ui).hover);
        egui::Image::new(texture).paint_at(ui, rect);
        let columns = (0..=last.x).map(|x| [Cell::new(x, 0), Cell::new(x, last.y)]);
        let rows = (0..=last.y).map(|y| [Cell::new(0, y), Cell::new(last.x, y)]);
        for strip in columns.chain(rows).filter(|_| pitch(sheet).min_elem() * spread.zoom > 3.0) {
            spread.outline(ui, strip, Stroke::new(0.5, ON_MAP.chrome));
        }
        spread
    }

    fn outline(&self, ui: &Ui, corners: [Cell; 2], stroke: Stroke) {
        let [first, last] = corners.map(|cell| {
            let [x, y] = self.sheet.corner(cell.x as u16, cell.y as u16);
            self.rect.min + vec2(x as f32, y as f32) * self.zoom
        });
        let block = Rect::from_min_max(first, last + Vec2::from(self.sheet.tile.map(f32::from)) * self.zoom);
        ui.painter().rect_stroke(block, 0.0, stroke, StrokeKind::Inside);
    }

    fn tile_at(&self, point: Pos2) -> Cell {
        let place = ((point - self.rect.min) / self.zoom - Vec2::splat(self.sheet.margin.into())) / pitch(self.sheet);
        self.within(Cell::new(place.x as i32, place.y as i32))
    }

    fn within(&self, tile: Cell) -> Cell {
        Cell::new(tile.x.clamp(0, self.last.x), tile.y.clamp(0, self.last.y))
    }
}

fn pitch(sheet: &Sheet) -> Vec2 {
    Vec2::from(sheet.tile.map(|side| f32::from(side.max(1)) + f32::from(sheet.spacing)))
}

/// The tileset that is held, or else the layer's own sheet, or else a tileset that the map uses.
pub fn show(ui: &mut Ui, desk: &mut Desk, map: &Map, layer: &str, own: &Sheet) {
    let (art, id) = (desk.editor.art().clone(), egui::Id::new(("tileset", &desk.map, layer)));
    let tilesets = &art.definitions().tilesets;
    let held = match &desk.tools.paint {
        Paint::Tile { layer: painted, tile } if painted == layer && desk.tools.tool != Tool::Stamp => {
            Some(tile.set.clone())
        }
        _ => ui.data(|data| data.get_temp(id)),
    };
    let mut set: Option<Name> =
        held.unwrap_or_else(|| first_tile(map, layer).set).filter(|name| tilesets.contains_key(&**name));
    if !tilesets.is_empty() {
        let items = |_: &Ui, _: &str| {
            let is_used = |name: &String| map.tiling.as_ref().is_some_and(|tiling| tiling.tilesets.contains(name));
            let (used, others): (Vec<&String>, Vec<&String>) = tilesets.keys().partition(|name| is_used(name));
            let sets = used.into_iter().chain(others).map(|name| {
                Item::new(icon::CHECKERBOARD, name, Some(Name::from(name.as_str()))).detail(if is_used(name) {
                    "of this map"
                } else {
                    ""
                })
            });
            (!own.picture.is_empty())
                .then(|| Item::new(icon::IMAGE, &own.picture, None).detail("the layer's own"))
                .into_iter()
                .chain(sets)
                .collect()
        };
        let button = Button::choice("Tileset", set.as_deref().unwrap_or(&own.picture)).show(ui);
        if let Some(picked) = picker(&button, "Find a tileset", items) {
            super::hold(
                desk,
                Paint::Tile { layer: layer.into(), tile: Tile { set: picked.clone(), ..Tile::default() } },
            );
            set = picked;
        }
    }
    ui.data_mut(|data| data.insert_temp(id, set.clone()));
    let (first, tileset) = (Tile { set: set.clone(), ..Tile::default() }, set.and_then(|name| tilesets.get(&*name)));
    match tileset.map(|tileset| (tileset, tileset.sheet())) {
        Some((tileset, None)) => collection(ui, desk, layer, tileset, &first),
        Some((_, Some(sheet))) => grid(ui, desk, (layer, own), &sheet, &first),
        None if own.picture.is_empty() => widgets::note(ui, "Pick a tileset to paint from."),
        None => grid(ui, desk, (layer, own), own, &first),
    }
}

/// What to paint a tile layer with at first.
pub fn first_tile(map: &Map, layer: &str) -> Tile {
    let Some(layer) = map
        .find_layer(layer)
        .map(|id| map.layer(id))
        .filter(|own| own.sheet().is_some_and(|sheet| sheet.picture.is_empty()))
    else {
        return Tile::default();
    };
    let of_map = || Tile {
        set: map.tiling.as_ref().and_then(|tiling| Some(tiling.tilesets.first()?.as_str().into())),
        ..Tile::default()
    };
    layer.legend().find_map(|value| value.parse().ok()).unwrap_or_else(of_map)
}

/// A tileset whose tiles each have a picture.
fn collection(ui: &mut Ui, desk: &mut Desk, layer: &str, tileset: &Tileset, first: &Tile) {
    ui.horizontal_wrapped(|ui| {
        ui.spacing_mut().item_spacing = Vec2::splat(2.0);
        for (part, [column, row]) in tileset.parts.iter().filter_map(|(number, part)| Some((part, tileset.place(number.parse().ok()?)?))) {
            let (rect, response) = ui.allocate_exact_size(Vec2::splat(48.0), Sense::click());
            let is_held = matches!(&desk.tools.paint, Paint::Tile { tile, .. } if (&tile.set, tile.column, tile.row) == (&first.set, column, row));
            response.widget_info(|| WidgetInfo::selected(WidgetType::Button, true, is_held, format!("Tile {}", part.picture)));
            ui.painter().rect_filled(rect, 4.0, if is_held || response.hovered() || response.has_focus() { tokens(ui).selected } else { tokens(ui).hover });
            if let Some((texture, pixels)) = ui.is_rect_visible(rect).then(|| desk.stage.sheet(ui.ctx(), Shelf::Tiles, &part.picture)).flatten() {
                let [corner, size] = [part.corner, part.size].map(|pair| Vec2::from(pair.map(|own| own as f32)));
                let place = Rect::from_center_size(rect.center(), size * 44.0 / size.max_elem().max(1.0));
                egui::Image::new(&texture).uv(Rect::from_min_size((corner / pixels).to_pos2(), size / pixels)).paint_at(ui, place);
            }
            if response.on_hover_text(&part.picture).clicked() {
                super::hold(desk, Paint::Tile { layer: layer.into(), tile: Tile { column, row, ..first.clone() } });
            }
        }
    });
}

/// `own` is the layer's sheet, and `first` has the tileset, if `sheet` is one's.
fn grid(ui: &mut Ui, desk: &mut Desk, (layer, own): (&str, &Sheet), sheet: &Sheet, first: &Tile) {
    let Some((texture, pixels)) = desk.stage.sheet(ui.ctx(), Shelf::Tiles, &sheet.picture) else {
        let text = format!(
            "The picture “{}” is missing or cannot be read. Drop it on the window, as a tile sheet.",
            sheet.picture
        );
        return widgets::callout(ui, icon::WARNING, tokens(ui).warning, &text, |_| {});
    };
    let zoom = (ui.available_width() / pixels.x).clamp(SMALLEST_TILE / pitch(sheet).x, 64.0 / pitch(sheet).x);
    egui::ScrollArea::horizontal().id_salt(layer).show(ui, |ui| {
        let (rect, response) = ui.allocate_exact_size(pixels * zoom, Sense::click_and_drag());
        response.widget_info(|| WidgetInfo::labeled(WidgetType::Other, true, "Tile sheet"));
        let spread = Spread::paint(ui, sheet, &texture, pixels, rect);
        let held = match (&desk.tools.stamp, &desk.tools.paint) {
            (Some(stamp), _) if desk.tools.tool == Tool::Stamp => stamp.tiles(layer),
            (_, Paint::Tile { layer: own, tile }) if own == layer => {
                Some([Cell::new(tile.column.into(), tile.row.into()); 2])
            }
            _ => None,
        };
        if let Some(pointer) = response.hover_pos() {
            spread.outline(ui, [spread.tile_at(pointer); 2], Stroke::new(1.0, tokens(ui).strong));
        }
        held.into_iter().for_each(|held| spread.outline(ui, held, Stroke::new(2.0, tokens(ui).accent)));

        let arrows = egui::EventFilter { horizontal_arrows: true, vertical_arrows: true, ..Default::default() };
        ui.memory_mut(|memory| memory.set_focus_lock_filter(response.id, arrows));
        let pressed = |key: Key| i32::from(response.has_focus() && ui.input(|input| input.key_pressed(key)));
        let step =
            [pressed(Key::ArrowRight) - pressed(Key::ArrowLeft), pressed(Key::ArrowDown) - pressed(Key::ArrowUp)];
        let from = held.map_or(Cell::default(), |[first, _]| first);
        let taken = match response.interact_pointer_pos() {
            Some(pointer) if response.clicked() || response.dragged() => {
                let swept =
                    Rect::from_two_pos(ui.input(|input| input.pointer.press_origin()).unwrap_or(pointer), pointer);
                [swept.min, swept.max].map(|corner| spread.tile_at(corner))
            }
            _ if step != [0; 2] => [spread.within(Cell::new(from.x + step[0], from.y + step[1])); 2],
            _ => return,
        };
        response.request_focus();
        let [corner, last] = taken;
        take(desk, layer, own, Tile { column: corner.x as u16, row: corner.y as u16, ..first.clone() }, last);
    });
}

/// One tile is paint for any tool, and a block is a stamp.
fn take(desk: &mut Desk, layer: &str, sheet: &Sheet, tile: Tile, last: Cell) {
    if last == Cell::new(tile.column.into(), tile.row.into()) {
        super::hold(desk, Paint::Tile { layer: layer.into(), tile });
    } else if let Some(grid) = desk.open_map().map(|(_, map)| map.grid()) {
        desk.tools.hold_stamp(Stamp::of_tiles(grid, layer, sheet, &tile, last));
        desk.wishes.pane = Some(Pane::Canvas);
    }
}
