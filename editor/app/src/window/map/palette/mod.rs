//! The palette: a picture of everything that can be painted or placed.

mod layers;
pub mod sheet;
mod stamps;
pub mod swatches;

use cartouche_editor::maps::{Paint, Tool};
use cartouche_editor::packs::Section;
use cartouche_formats::map::{Cell, HIGHEST, LayerId};
use cartouche_formats::pack::FieldType;
use cartouche_formats::{FilePath, Project};
use cartouche_runtime::art::{Art, DEEP_WATER, ROAD, VOID, WATER};
use cartouche_runtime::battle::{DEPLOYMENT_KIND, EVENT_KIND, NEXT_PART_KIND, Side, TROOP_KIND};
use cartouche_runtime::knowledge::label;
use cartouche_runtime::world::ENCOUNTER_KIND;
use egui::Ui;
use egui_phosphor::regular as icon;
use indexmap::IndexMap;
pub use layers::listed_layers;

use swatches::{NARROWEST, Picture, Swatch};

use crate::window::desk::{Aside, Desk};
use crate::window::dock::Pane;
use crate::window::widgets::{self, Button, Field};

#[derive(Default)]
pub struct Palette {
    page: Page,
    /// The biome that the swatches are drawn in, once one has been held on this map.
    biome: Option<(FilePath, String)>,
    /// The paint of the last frame. The palette turns to one that was picked from the map.
    held: Option<Paint>,
    /// The map of the last frame. The palette turns to the tiles of one that came from Tiled.
    map: Option<FilePath>,
    sought: String,
    layers: layers::Layers,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Hash)]
enum Page {
    #[default]
    Land,
    Biomes,
    Entities,
    Stamps,
    Layers,
}

const PAGES: [(Page, &str, &str); 5] = [
    (Page::Land, icon::MOUNTAINS, "Land"),
    (Page::Biomes, icon::TREE_PALM, "Biomes"),
    (Page::Entities, icon::CASTLE_TURRET, "Entities"),
    (Page::Stamps, icon::STAMP, "Stamps"),
    (Page::Layers, icon::STACK, "Layers"),
];

/// A paint with its name, and the sprite that stands for it if it is not shown on the land.
type Offer = (String, Paint, Option<String>);

impl Palette {
    pub fn show(&mut self, ui: &mut Ui, desk: &mut Desk) {
        let Some((file, map)) = desk.open_map() else {
            return widgets::empty(ui, icon::PALETTE, "Add a map, and what you can paint on it shows here.", |_| {});
        };
        let (art, project) = (desk.editor.art().clone(), desk.editor.project().clone());
        let is_battle = map.battle.is_some();
        self.biome.take_if(|(own, biome)| own != file || art.biome(biome).is_none());
        if self.held.replace(desk.tools.paint.clone()).is_some_and(|held| held != desk.tools.paint) {
            self.page = match desk.tools.paint {
                Paint::Entity { .. } => Page::Entities,
                Paint::Biome(_) => Page::Biomes,
                Paint::Value { .. } | Paint::Tile { .. } => Page::Layers,
                _ => Page::Land,
            };
            if let Paint::Biome(biome) | Paint::Ground { biome, .. } = &desk.tools.paint {
                self.biome = Some((file.clone(), biome.clone()));
            }
            self.layers.chosen = desk.tools.paint.layer_name().into();
        }
        if self.map.replace(file.clone()).as_ref() != Some(file) && map.tiling.is_some() {
            let highest = map.layers().rfind(|(_, layer)| layer.sheet().is_some());
            self.page = Page::Layers;
            self.layers.chosen = highest.map_or("", |(_, layer)| layer.name()).into();
        }
        let middle = map.get(LayerId::BIOME, Cell::new(map.width() as i32 / 2, map.height() as i32 / 2)).to_string();
        let biome = self.biome.as_ref().map_or(middle, |(_, biome)| biome.clone());
        let biome = art
            .biome(&biome)
            .map_or_else(|| art.biomes().next().map(|(name, _)| name.clone()).unwrap_or_default(), |_| biome.clone());

        widgets::tabs(ui, &mut self.page, &PAGES);
        widgets::scrolled(ui, self.page, |ui| match self.page {
            Page::Land => land(ui, desk, &art, &biome),
            Page::Biomes => {
                offer(
                    ui,
                    desk,
                    &biome,
                    art.biomes().map(|(name, _)| plain(name, Paint::Biome(name.clone()))).collect(),
                    1.7 * NARROWEST,
                );
                widgets::note(
                    ui,
                    "A biome changes how the land looks. Its woods, roads and water stay where they are.",
                );
                if Button::new(icon::PENCIL_SIMPLE, "Edit or add biomes").slight().show(ui).clicked() {
                    (desk.aside, desk.wishes.pane) =
                        (Some(Aside::Art(Section::Biomes, biome.clone())), Some(Pane::Art));
                }
            }
            Page::Entities => {
                let typed = Field::new(egui::Id::new("palette search"), "Find in the palette", &self.sought)
                    .hint("Find")
                    .show(ui)
                    .text;
                self.sought = typed.unwrap_or(std::mem::take(&mut self.sought));
                let sought = self.sought.trim().to_lowercase();
                let groups = entities(&project, &art, &biome, is_battle, &sought);
                let has_stamps = !sought.is_empty() && stamps::settlements(ui, desk, &sought);
                if groups.is_empty() && !has_stamps {
                    widgets::note(ui, "Nothing matches.");
                }
                for (title, offers) in groups {
                    widgets::section(ui, title);
                    offer(ui, desk, &biome, offers, 1.25 * NARROWEST);
                }
            }
            Page::Stamps => stamps::show(ui, desk),
            Page::Layers => self.layers.show(ui, desk),
        });
    }
}

fn plain(name: &str, paint: Paint) -> Offer {
    (label(name), paint, None)
}

fn land(ui: &mut Ui, desk: &mut Desk, art: &Art, biome: &str) {
    widgets::section(ui, "Cover");
    offer(ui, desk, biome, art.covers().map(|(name, _)| plain(name, Paint::Cover(name.clone()))).collect(), NARROWEST);

    widgets::section(ui, "Ground");
    let own = art.biome(biome).into_iter().flat_map(|biome| biome.grounds.keys()).map(String::as_str);
    let grounds = [WATER, DEEP_WATER, ROAD].into_iter().chain(own).chain([VOID]);
    offer(
        ui,
        desk,
        biome,
        grounds.map(|name| plain(name, Paint::Ground { biome: biome.into(), name: name.into() })).collect(),
        NARROWEST,
    );

    widgets::section(ui, "Height");
    let shapings =
        [("raise", Paint::Raise), ("lower", Paint::Lower), ("flatten", Paint::Flatten), ("smooth", Paint::Smooth)];
    offer(ui, desk, biome, shapings.map(|(name, paint)| plain(name, paint)).into(), NARROWEST);
    buttons(ui, desk, (0..=HIGHEST).map(|level| (level.to_string(), Paint::Height(level))));
}

/// The kinds in their groups, with each of the cast beside the kind that can be one.
fn entities<'a>(
    project: &Project,
    art: &'a Art,
    biome: &str,
    is_battle: bool,
    sought: &str,
) -> IndexMap<&'a str, Vec<Offer>> {
    let mut groups: IndexMap<&str, Vec<Offer>> = IndexMap::new();
    for (name, kind) in art.entity_kinds().filter(|(name, _)| !cartouche_editor::tiled::KINDS.contains(&name.as_str()))
    {
        let offer = |label: String, preset: Option<&String>, sprite: Option<&String>| -> Offer {
            (
                label,
                Paint::Entity { kind: name.clone(), preset: preset.cloned() },
                sprite.or(kind.biomes.get(biome)).or(Some(&kind.sprite)).cloned(),
            )
        };
        let cast = project.characters().filter(|_| kind.fields.get("character") == Some(&FieldType::Character));
        let offers: Vec<Offer> = match name.as_str() {
            TROOP_KIND => art
                .definitions()
                .units
                .iter()
                .map(|(own, unit)| offer(label(own), Some(own), Some(&unit.sprite)))
                .collect(),
            DEPLOYMENT_KIND => Side::BOTH
                .map(|side| {
                    offer(
                        label(side.name()),
                        Some(&side.name().into()),
                        (side == Side::Attacker).then(|| "marker-attacker".into()).as_ref(),
                    )
                })
                .into(),
            _ => cast
                .map(|(own, character)| offer(own.clone(), Some(own), character.figure.as_ref()))
                .chain([offer(label(name), None, None)])
                .collect(),
        };
        // A battle map has troops, and an adventure map has encounters.
        let is_out_of_place = if is_battle {
            name == ENCOUNTER_KIND
        } else {
            [TROOP_KIND, DEPLOYMENT_KIND, EVENT_KIND, NEXT_PART_KIND].contains(&name.as_str())
        };
        let offers = offers.into_iter().filter(|_| !is_out_of_place);
        for offer in
            offers.filter(|(label, ..)| [label, &kind.group].iter().any(|own| own.to_lowercase().contains(sought)))
        {
            groups.entry(if kind.group.is_empty() { "Others" } else { &kind.group }).or_default().push(offer);
        }
    }
    groups.sort_by_cached_key(|title, _| !is_battle || *title != "Battle");
    groups
}

fn is_held(desk: &Desk, paint: &Paint) -> bool {
    desk.tools.paint == *paint && (desk.tools.tool.paints() || matches!(desk.tools.tool, Tool::Erase | Tool::Wall))
}

fn hold(desk: &mut Desk, paint: Paint) {
    desk.tools.hold_suitably(desk.editor.art(), paint);
    desk.wishes.pane = Some(Pane::Canvas);
}

fn offer(ui: &mut Ui, desk: &mut Desk, biome: &str, mut offers: Vec<Offer>, narrowest: f32) {
    let swatches = offers.iter().map(|(name, paint, sprite)| Swatch {
        label: name,
        action: label(&paint.action()),
        is_held: is_held(desk, paint),
        picture: sprite.as_deref().map_or(Picture::Land(paint, biome), Picture::Sprite),
    });
    let responses = swatches::grid(ui, desk, &swatches.collect::<Vec<Swatch<'_>>>(), narrowest);
    if let Some(index) = responses.iter().position(egui::Response::clicked) {
        hold(desk, offers.swap_remove(index).1);
    }
}

/// Paints that are told apart by a word or a number.
fn buttons(ui: &mut Ui, desk: &mut Desk, paints: impl Iterator<Item = (String, Paint)>) {
    ui.horizontal_wrapped(|ui| {
        ui.spacing_mut().item_spacing = egui::Vec2::splat(2.0);
        for (name, paint) in paints {
            let action = label(&paint.action());
            if Button::new("", &name).named(&action).tip(&action).on(is_held(desk, &paint)).show(ui).clicked() {
                hold(desk, paint);
            }
        }
    });
}
