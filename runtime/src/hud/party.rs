//! The party screen: who travels together, and which unit has each unlocked ability.

use cartouche_formats::map::Facing;
use egui::{Ui, vec2};
use egui_phosphor::regular as icon;

use super::dialogue::portrait;
use super::page::Kit;
use super::{Stage, look};
use crate::knowledge::label;
use crate::render::Figure;
use crate::world::{Game, Input};

pub(super) fn show(ui: &mut Ui, kit: Kit, stage: &Stage, game: &mut Game) {
    let wish = kit.scrolled(ui, "party", |ui| {
        people(ui, kit, stage, game);
        troops(ui, kit, stage, game)
    });
    wish.map(|input| game.input(input));
}

fn people(ui: &mut Ui, kit: Kit, stage: &Stage, game: &Game) {
    let (project, art) = (&game.build().project, &game.build().art);
    kit.heading(ui, "Travelling together");
    ui.horizontal_wrapped(|ui| {
        for name in project.start().leader.iter().chain(game.companions()) {
            let character = project.character(name);
            let colour = character.and_then(|own| own.colour).map_or(look::GOLD, look::of);
            let (_, rect) = ui.allocate_space(vec2(64.0, 64.0) * kit.0);
            portrait(ui, stage, rect, name, art.face(character, []), colour);
            kit.title(ui, name, colour);
            ui.add_space(18.0 * kit.0);
        }
    });
}

fn troops(ui: &mut Ui, kit: Kit, stage: &Stage, game: &Game) -> Option<Input> {
    let (pack, (unlocked, given)) = (game.build().art.definitions(), game.abilities());
    let army =
        game.build().project.start().army.and_then(|name| pack.armies.get(&name)).or(pack.armies.values().next())?;
    kit.heading(ui, &format!("Troops, level {}", game.level()));
    kit.note(
        ui,
        match () {
            () if unlocked.is_empty() => "Abilities that the story unlocks can be given to your troops here.",
            () if game.is_in_battle() => "Abilities can be changed once this battle is over.",
            () => "Each unit can take one unlocked ability, beside its own.",
        },
    );
    let mut wish: Option<Input> = None;
    for (index, recruit) in army.stacks.iter().enumerate() {
        let Some(unit) = pack.units.get(&recruit.unit) else { continue };
        let row = |ui: &mut Ui| {
            let team = pack.factions.get(&unit.faction).map(|faction| faction.colour);
            let figure = Figure { team, facing: Facing::East, ..Figure::new(&unit.sprite, glam::Vec2::ZERO) };
            ui.add(
                egui::Image::new((stage.bust(&figure, look::PLATE), vec2(48.0, 48.0) * kit.0))
                    .corner_radius(6.0 * kit.0),
            );
            ui.allocate_ui_with_layout(vec2(220.0, 40.0) * kit.0, egui::Layout::top_down(egui::Align::Min), |ui| {
                ui.set_width(220.0 * kit.0);
                ui.spacing_mut().item_spacing.y = 2.0;
                kit.title(
                    ui,
                    &format!("{} × {}", game.phrasebook().name(&label(&recruit.unit)), recruit.count),
                    look::TEXT,
                );
                let own: Vec<String> =
                    unit.abilities.iter().map(|name| game.phrasebook().name(&label(name)).into()).collect();
                kit.note(ui, &if own.is_empty() { "No ability of its own".into() } else { own.join(", ") });
            });
            for (name, ability) in unlocked
                .iter()
                .filter(|name| !unit.abilities.contains(name))
                .filter_map(|name| pack.abilities.get_key_value(name))
            {
                let is_on = given.get(&recruit.unit) == Some(name);
                let button = kit.button(
                    ui,
                    if is_on { icon::CHECK } else { icon::PLUS },
                    game.phrasebook().name(&label(name)),
                    is_on,
                );
                button.widget_info(|| {
                    egui::WidgetInfo::selected(
                        egui::WidgetType::Button,
                        true,
                        is_on,
                        format!("{} for {}", label(name), recruit.unit),
                    )
                });
                if button.on_hover_text(game.phrasebook().name(&ability.description)).clicked() {
                    wish = Some(Input::Equip(recruit.unit.clone(), (!is_on).then(|| name.clone())));
                }
            }
        };
        ui.push_id(index, |ui| ui.horizontal_wrapped(row));
    }
    wish
}
