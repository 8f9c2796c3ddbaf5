//! A profile's record: its achievements, its statistics and the battles that it can fight again.

use egui::Ui;
use egui_phosphor::regular as icon;

use super::look;
use super::page::Kit;
use crate::knowledge::label;
use crate::world::{Game, Input};

/// Returns the battle that was asked for.
pub(super) fn show(ui: &mut Ui, kit: Kit, game: &Game) -> Option<Input> {
    ui.columns_const(|[left, right]| {
        kit.scrolled(left, "achievements", |ui| achievements(ui, kit, game));
        kit.scrolled(right, "statistics", |ui| {
            statistics(ui, kit, game);
            battles(ui, kit, game)
        })
    })
}

fn achievements(ui: &mut Ui, kit: Kit, game: &Game) {
    kit.heading(ui, "Achievements");
    if game.knowledge().achievements.is_empty() {
        kit.note(ui, "This game has none.");
    }
    for variable in &game.knowledge().achievements {
        let is_earned = game.profile().achievements.contains(variable);
        let (symbol, colour) = if is_earned { (icon::TROPHY, look::GOLD) } else { (icon::LOCK_SIMPLE, look::FAINT) };
        kit.entry(ui, symbol, colour, |ui| {
            kit.title(ui, game.phrasebook().name(&label(variable)), if is_earned { look::TEXT } else { look::FAINT });
            kit.note(
                ui,
                game.description(variable)
                    .map(|own| game.phrasebook().name(own))
                    .filter(|_| is_earned)
                    .unwrap_or(if is_earned { "Earned" } else { "Not yet earned" }),
            );
        });
    }
}

fn statistics(ui: &mut Ui, kit: Kit, game: &Game) {
    let (profile, own) = (game.profile(), game.profile().statistics);
    let endings = profile.checkpoints.iter().filter(|own| own.state.is_none()).map(|own| &own.title);
    kit.heading(ui, "Statistics");
    egui::Grid::new("statistics").min_col_width(150.0 * kit.0).show(ui, |ui| {
        for (name, count) in [
            ("Lines read", own.lines),
            ("Choices made", own.choices),
            ("Steps walked", own.steps),
            ("Battles won", own.battles_won),
            ("Battles lost", own.battles_lost),
            ("Rewinds", own.rewinds),
            ("Endings found", endings.collect::<std::collections::BTreeSet<_>>().len() as u32),
        ] {
            kit.note(ui, name);
            kit.title(ui, &count.to_string(), look::TEXT);
            ui.end_row();
        }
    });
}

fn battles(ui: &mut Ui, kit: Kit, game: &Game) -> Option<Input> {
    kit.heading(ui, "Battles");
    kit.note(
        ui,
        match () {
            () if game.is_in_battle() => "Finish this battle before you fight another.",
            () if game.profile().battles.is_empty() => "A battle that you have met can be fought again from here.",
            () => "Fight one again. The story waits, and is not changed by it.",
        },
    );
    let buttons = |ui: &mut Ui| {
        let clicks = game.profile().battles.iter().map(|battle| {
            kit.button(ui, if battle.is_won { icon::CROWN_SIMPLE } else { icon::SWORD }, &battle.name, false).clicked()
        });
        clicks.collect::<Vec<bool>>().iter().position(|is_clicked| *is_clicked).map(Input::Refight)
    };
    ui.add_enabled_ui(!game.is_in_battle(), |ui| ui.horizontal_wrapped(buttons).inner).inner
}
