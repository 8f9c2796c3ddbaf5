//! The panels for battles: the battlefield under the pointer, the tables of troops, and balance.

mod balance;
mod battlefield;
mod tables;

use cartouche_formats::look::Projection;
use cartouche_formats::map::Map;
use cartouche_runtime::generate;
use cartouche_runtime::knowledge::label;
use cartouche_runtime::render::{Camera, Figure, Scene, Wash};
use cartouche_runtime::world::figure_in_play;
use egui::{Rect, Ui, vec2};
use egui_phosphor::regular as icon;

pub use battlefield::{Battlefield, Spot};
pub use tables::{SECTIONS, Tables, UNIT_NUMBERS};

use super::desk::Desk;
use super::map::{Plinth, tag};
use super::theme::{GAP, ON_MAP};
use super::widgets;

type Revision = (cartouche_formats::FilePath, u64);

/// The Battle tab.
#[derive(Default)]
pub struct Proving {
    shows_biomes: bool,
    balance: balance::Panel,
    /// The open map in each biome, and the revision that they were made from.
    dressed: Option<(Revision, Vec<(String, Map)>)>,
    plinths: Vec<Plinth>,
}

impl Proving {
    pub fn show(&mut self, ui: &mut Ui, desk: &mut Desk) {
        let pages = [(false, icon::SCALES, "Balance"), (true, icon::TREE_PALM, "In every biome")];
        widgets::toolbar(ui, |ui| widgets::choose(ui, &mut self.shows_biomes, &pages));
        if self.shows_biomes { self.biomes(ui, desk) } else { self.balance.show(ui, desk) }
    }

    fn biomes(&mut self, ui: &mut Ui, desk: &mut Desk) {
        let Some((file, map)) = desk.open_map().filter(|(_, map)| map.battle.is_some()) else {
            return widgets::empty(ui, icon::TREE_PALM, "Open a battle map to see its layout in every biome.", |_| {});
        };
        let (art, key) = (desk.editor.art(), (file.clone(), desk.editor.revision()));
        if map.battle.is_some_and(|arena| !arena.takes_biome) {
            let text = "This is how it would look. For now it keeps its own biome: turn on From the surroundings in the inspector.";
            widgets::callout(ui, icon::INFO, super::theme::tokens(ui).knowledge, text, |_| {});
        }
        self.dressed.take_if(|(own, _)| *own != key);
        let dress = |(name, _): (&String, _)| {
            let (mut layout, land) = (map.without_scenery(), generate::plain(name, map.seed()));
            layout.battle.iter_mut().for_each(|arena| arena.takes_biome = true);
            (
                label(name),
                generate::dressed(art, &layout, Some(generate::Site { map: &land, cell: Default::default(), seed: 0 })),
            )
        };
        let (_, maps) = self.dressed.get_or_insert_with(|| (key, art.biomes().map(dress).collect()));
        self.plinths.resize_with(maps.len(), Plinth::default);
        let room = ui.available_rect_before_wrap().shrink(GAP / 2.0);
        let columns = (maps.len() as f32 * room.aspect_ratio() / 1.6).sqrt().ceil().max(1.0);
        let size = room.size() / vec2(columns, (maps.len() as f32 / columns).ceil());
        for (index, ((name, map), plinth)) in
            maps.iter().zip(&mut self.plinths).enumerate().filter(|_| size.min_elem() > 24.0)
        {
            let rect = Rect::from_min_size(
                room.min + size * vec2(index as f32 % columns, (index as f32 / columns).floor()),
                size,
            )
            .shrink(GAP / 2.0);
            paint(ui, desk, plinth, rect, map, None);
            tag(ui, rect.center_bottom() - vec2(0.0, 14.0), name, ON_MAP.strong);
            ui.interact(rect, ui.id().with(name), egui::Sense::hover()).widget_info(|| {
                egui::WidgetInfo::labeled(egui::WidgetType::Image, true, format!("The layout in {name}"))
            });
        }
    }
}

/// A battlefield in its scenery, as players see it.
fn paint(ui: &Ui, desk: &Desk, plinth: &mut Plinth, rect: Rect, map: &Map, wash: Option<&Wash>) {
    let (project, art, size) = (desk.editor.project(), desk.editor.art(), glam::vec2(rect.width(), rect.height()));
    let figures: Vec<Figure> =
        map.entities().filter_map(|(id, entity)| figure_in_play(project, art, map, id, entity)).collect();
    let camera = Camera::on_field(map, size, [size * glam::vec2(0.09, 0.14), size * 0.91], Projection::Tilted);
    plinth.paint(ui, rect, &desk.stage, Scene { figures: &figures, wash, ..Scene::new(map, camera) });
}
