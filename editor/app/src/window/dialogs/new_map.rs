//! The New map dialog: a blank map or a generated landscape, with a live preview.

use anyhow::Context as _;
use cartouche_editor::maps::Paint;
use cartouche_editor::operations::{blank_battle_map, blank_map};
use cartouche_formats::look::Projection;
use cartouche_formats::map::{Grid, LARGEST_SIDE, Map, Shifted};
use cartouche_runtime::art::Art;
use cartouche_runtime::generate::{Recipe, landscape};
use cartouche_runtime::knowledge::label;
use cartouche_runtime::render::{Camera, Figure, Scene};
use cartouche_runtime::world::figure_of;
use egui::{Context, Rect, Ui};
use egui_phosphor::regular as icon;

use super::Answer;
use super::form::{self, Form};
use crate::window::background::Background;
use crate::window::desk::Desk;
use crate::window::map::{Plinth, swatches, tag};
use crate::window::theme::{GAP, ON_MAP, RADIUS, to_colour, tokens};
use crate::window::widgets::{self, Button, Slider};

const GRIDS: [(Grid, &str, &str); 3] = [
    (Grid::Square, "", "Squares"),
    (Grid::HexRows(Shifted::Odd), "", "Hex rows"),
    (Grid::HexColumns(Shifted::Odd), "", "Hex columns"),
];
const SEEDS: u32 = 100_000;

pub struct NewMap {
    form: Form,
    name: String,
    sides: [String; 2],
    seed: String,
    plan: Plan,
    made: Background<Plan, (Plan, Map)>,
    plinth: Plinth,
    /// Create was pressed while the landscape was still being made.
    is_wanted: bool,
}

#[derive(Clone, PartialEq)]
struct Plan {
    is_generated: bool,
    is_battle: bool,
    biome: String,
    recipe: Recipe,
}

impl Plan {
    fn make(&self, art: &Art) -> Map {
        let Recipe { grid, size, seed, .. } = self.recipe;
        if self.is_generated {
            landscape(art, &self.recipe)
        } else if self.is_battle {
            blank_battle_map(art, grid, size, &self.biome, seed)
        } else {
            blank_map(art, grid, size, &self.biome, seed)
        }
    }
}

impl Default for NewMap {
    fn default() -> Self {
        let recipe = Recipe::new(Grid::Square, [48, 36], fastrand::u32(..SEEDS));
        Self {
            form: Form::default(),
            name: String::new(),
            sides: recipe.size.map(|side| side.to_string()),
            seed: recipe.seed.to_string(),
            plan: Plan { is_generated: false, is_battle: false, biome: "temperate".into(), recipe },
            made: Background::default(),
            plinth: Plinth::default(),
            is_wanted: false,
        }
    }
}

impl NewMap {
    pub fn for_battle() -> Self {
        let mut new = Self { sides: ["15", "11"].map(String::from), ..Self::default() };
        (new.plan.is_battle, new.plan.recipe.grid) = (true, Grid::HexRows(Shifted::Odd));
        new
    }

    pub(super) fn show(&mut self, context: &Context, desk: &mut Desk) -> Answer {
        form::wide_dialog(context, if self.plan.is_battle { "New battle map" } else { "New map" }, 820.0, |ui| {
            let (_, room) = ui.allocate_space(egui::vec2(ui.available_width(), 324.0));
            let (fields, picture) = room.split_left_right_at_x(room.left() + 340.0);
            self.fields(&mut ui.new_child(egui::UiBuilder::new().max_rect(fields)), desk);
            let read = self.read_numbers();
            let made = self.made.get(context, self.plan.clone(), || {
                let (plan, art) = (self.plan.clone(), desk.editor.art().clone());
                move || (plan.clone(), plan.make(&art))
            });
            let current = made.as_ref().filter(|made| made.0 == self.plan);
            self.preview(
                ui,
                desk,
                picture.with_min_x(picture.left() + 2.0 * GAP),
                made.as_ref().map(|made| &made.1),
                current.is_none(),
            );
            if self.is_wanted && current.is_some() {
                self.form.submit();
            }
            self.form.finish(ui, if self.is_wanted { "Generating…" } else { "Create" }, || {
                self.is_wanted = read.is_ok() && current.is_none() && self.plan.is_generated;
                read?;
                if self.is_wanted {
                    return Ok(Answer::Stay);
                }
                let map = current.map_or_else(|| self.plan.make(desk.editor.art()), |made| made.1.clone());
                super::maps::add(desk, self.name.trim(), map)
            })
        })
    }

    fn fields(&mut self, ui: &mut Ui, desk: &Desk) {
        self.form.text(ui, "Name", "Such as: ford", &mut self.name);
        widgets::property(ui, "Size", |ui| {
            let spare = ui.available_width() / 2.0 + 14.0;
            self.form.field(ui, "Width", "Width", &mut self.sides[0], spare);
            ui.horizontal(|ui| ui.weak("×"));
            self.form.field(ui, "Height", "Height", &mut self.sides[1], 0.0);
        });
        widgets::property(ui, "Grid", |ui| widgets::choose(ui, &mut self.plan.recipe.grid, &GRIDS));
        let starts = [(false, icon::SQUARE, "Blank"), (true, icon::MOUNTAINS, "Generated")];
        if !self.plan.is_battle {
            widgets::property(ui, "Land", |ui| widgets::choose(ui, &mut self.plan.is_generated, &starts));
        }
        if !self.plan.is_generated {
            widgets::property(ui, "Biome", |ui| {
                egui::ScrollArea::vertical().show(ui, |ui| ui.vertical(|ui| self.biomes(ui, desk)))
            });
            return;
        }
        let recipe = &mut self.plan.recipe;
        for (name, most, value) in [
            ("Sea", 0.9, &mut recipe.sea),
            ("Mountains", 1.0, &mut recipe.mountains),
            ("Woods", 1.0, &mut recipe.woods),
            ("Warmth", 1.0, &mut recipe.warmth),
        ] {
            Slider::new(name, 0.0..=most).percent().row(ui, value);
        }
        widgets::property(ui, "Seed", |ui| {
            self.form.field(ui, "Seed", "Any whole number", &mut self.seed, 110.0);
            if Button::new(icon::DICE_FIVE, "Another").plain().show(ui).clicked() {
                self.seed = fastrand::u32(..SEEDS).to_string();
            }
        });
    }

    /// Takes the typed numbers into the plan.
    fn read_numbers(&mut self) -> anyhow::Result<()> {
        for (side, typed) in self.plan.recipe.size.iter_mut().zip(&self.sides) {
            let read = typed.trim().parse().ok().filter(|side| (1..=LARGEST_SIDE).contains(side));
            *side = read.with_context(|| {
                format!("“{typed}” cannot be a side. Type a whole number of cells, from 1 to {LARGEST_SIDE}.")
            })?;
        }
        if self.plan.is_generated {
            let seed = self.seed.trim().parse().ok();
            self.plan.recipe.seed = seed.with_context(|| {
                format!("“{}” cannot be a seed. Type a whole number, from 0 to {}.", self.seed, u32::MAX)
            })?;
        }
        Ok(())
    }

    fn preview(&mut self, ui: &mut Ui, desk: &Desk, rect: Rect, map: Option<&Map>, is_waiting: bool) {
        ui.painter().rect_filled(rect, RADIUS, tokens(ui).canvas);
        if let Some(map) = map {
            let figures: Vec<Figure> = map
                .entities()
                .map(|(id, entity)| figure_of(desk.editor.project(), desk.editor.art(), map, id, entity))
                .collect();
            let camera = Camera::framing(map, glam::vec2(rect.width(), rect.height()), Projection::Tilted);
            let scene = Scene {
                figures: &figures,
                background: to_colour(tokens(ui).canvas).0,
                grid: !self.plan.is_generated,
                ..Scene::new(map, camera)
            };
            self.plinth.paint(ui, rect, &desk.stage, scene);
        }
        if is_waiting && self.plan.is_generated {
            let is_slow = self.plan.recipe.size.iter().product::<u32>() > 500_000;
            let words = if is_slow { "Generating. A map of this size takes a while…" } else { "Generating…" };
            tag(ui, rect.center_top() + egui::vec2(0.0, 20.0), words, ON_MAP.accent);
        }
    }

    fn biomes(&mut self, ui: &mut Ui, desk: &Desk) {
        let biomes: Vec<(&String, String, Paint)> =
            desk.editor.art().biomes().map(|(name, _)| (name, label(name), Paint::Biome(name.clone()))).collect();
        let swatches = biomes.iter().map(|(name, label, paint)| swatches::Swatch {
            label,
            action: label.clone(),
            is_held: self.plan.biome == **name,
            picture: swatches::Picture::Land(paint, name),
        });
        let responses = swatches::grid(ui, desk, &swatches.collect::<Vec<swatches::Swatch<'_>>>(), swatches::NARROWEST);
        if let Some(index) = responses.iter().position(egui::Response::clicked) {
            self.plan.biome.clone_from(biomes[index].0);
        }
    }
}
