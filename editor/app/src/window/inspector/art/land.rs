//! The forms for a biome and for a cover.

use cartouche_formats::Colour;
use cartouche_formats::pack::{Biome, Cover, Ground, Pattern, Shape};
use cartouche_runtime::art::SHARED_GROUNDS;
use cartouche_runtime::knowledge::label;
use egui::Ui;

use super::form;
use crate::window::desk::Desk;
use crate::window::widgets::{self, Slider};

const SHAPES: [(Shape, &str); 7] = [
    (Shape::Grove, "A grove"),
    (Shape::Range, "A range"),
    (Shape::Rows, "Rows"),
    (Shape::Masonry, "A wall"),
    (Shape::Fence, "A fence"),
    (Shape::Outcrop, "Living rock"),
    (Shape::Deck, "A deck"),
];
const PATTERNS: [(Pattern, &str); 6] = [
    (Pattern::Plain, "Plain"),
    (Pattern::Grass, "Grass"),
    (Pattern::Ripples, "Ripples"),
    (Pattern::Cracks, "Cracks"),
    (Pattern::Boards, "Boards"),
    (Pattern::Paved, "Paving"),
];

fn is_built(shape: Shape) -> bool {
    matches!(shape, Shape::Masonry | Shape::Fence | Shape::Outcrop | Shape::Deck)
}

pub fn biome(ui: &mut Ui, desk: &mut Desk, biome: &mut Biome) {
    let art = desk.editor.art().clone();
    widgets::section(ui, "What stands on it");
    for (name, cover) in art.covers() {
        let before = biome.covers.get(name).unwrap_or(&cover.look);
        let mut look = before.clone();
        if is_built(look.shape.unwrap_or(cover.shape)) {
            shade(ui, &label(name), &mut look.colour, biome.cliff);
        } else {
            form::sprites(ui, desk, &label(name), &mut look.sprites);
        }
        if look != *before {
            biome.covers.insert(name.clone(), look);
        }
    }
    form::sprites(ui, desk, "Afloat", &mut biome.afloat);

    widgets::section(ui, "Colours");
    for (name, colour) in [
        ("Water", &mut biome.water),
        ("Deep water", &mut biome.deep_water),
        ("Shore", &mut biome.shore),
        ("Road", &mut biome.road),
        ("Cliff", &mut biome.cliff),
    ] {
        form::colour(ui, name, colour);
    }
    Slider::new("Strata", 0.0..=1.0).percent().row(ui, &mut biome.strata);
    widgets::toggle(ui, "Indoors", "Straight edges", &mut biome.indoors);

    let added = form::entries(ui, desk, "Grounds", "ground", "Its name, such as: peat");
    if let Some((name, model)) = added.zip(biome.grounds.first().map(|(_, first)| first.clone())) {
        match SHARED_GROUNDS.contains(&name.as_str()) {
            true => desk.say(format!("Every biome has {name} already.")),
            false => _ = biome.grounds.entry(name).or_insert(model),
        }
    }
    let may_go = biome.grounds.len() > 1;
    biome.grounds.retain(|name, own| form::entry(ui, name, may_go, |ui| ground(ui, desk, own)));
}

fn ground(ui: &mut Ui, desk: &Desk, ground: &mut Ground) {
    ["Light", "Dark"].into_iter().zip(&mut ground.colours).for_each(|(name, colour)| form::colour(ui, name, colour));
    form::one_of(ui, "Pattern", &mut ground.pattern, &PATTERNS);
    form::sprites(ui, desk, "Scatter", &mut ground.scatter);
    Slider::new("Density", 0.0..=3.0).unit(" a cell").row(ui, &mut ground.density);
    Slider::new("Travel cost", 1.0..=9.0).row(ui, &mut ground.cost);
    widgets::toggle(ui, "Molten", "Glows and blocks", &mut ground.molten);
}

pub fn cover(ui: &mut Ui, desk: &mut Desk, cover: &mut Cover) {
    form::one_of(ui, "Drawn as", &mut cover.shape, &SHAPES);
    if is_built(cover.shape) {
        shade(ui, "Colour", &mut cover.look.colour, Colour([160; 3]));
    } else {
        form::sprites(ui, desk, "Sprites", &mut cover.look.sprites);
        Slider::new("To a cell", 1.0..=9.0).row(ui, &mut cover.count);
    }
    widgets::note(ui, "A biome may give it other sprites.");
    widgets::toggle(ui, "Walking", "Blocks the way", &mut cover.blocks);
    Slider::new("Added cost", 0.0..=9.0).row(ui, &mut cover.cost);
}

/// A colour that stays unset until it is touched.
fn shade(ui: &mut Ui, name: &str, value: &mut Option<Colour>, usual: Colour) {
    let mut colour = value.unwrap_or(usual);
    if widgets::property(ui, name, |ui| widgets::colour(ui, name, &mut colour)) {
        *value = Some(colour);
    }
}
