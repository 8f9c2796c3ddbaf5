//! The journal: quests, items and what the party knows.

use cartouche_formats::Value;
use egui::Ui;
use egui_phosphor::regular as icon;

use super::look;
use super::page::Kit;
use crate::knowledge::label;
use crate::world::Game;

pub(super) fn show(ui: &mut Ui, kit: Kit, game: &Game) {
    ui.spacing_mut().item_spacing.x = 28.0 * kit.0;
    ui.columns_const(|[left, right]| {
        kit.scrolled(left, "tasks", |ui| {
            ui.spacing_mut().item_spacing.x = 8.0 * kit.0;
            quests(ui, kit, game);
            items(ui, kit, game);
        });
        kit.scrolled(right, "facts", |ui| {
            ui.spacing_mut().item_spacing.x = 8.0 * kit.0;
            topics(ui, kit, game);
        });
    });
}

fn quests(ui: &mut Ui, kit: Kit, game: &Game) {
    kit.heading(ui, "Quests");
    let quests = game.knowledge().quests.iter().map(|quest| (quest, quest.reached(game.runner().get(&quest.variable))));
    let mut quests: Vec<_> = quests.filter(|(_, stages)| !stages.is_empty()).collect();
    quests.sort_by_key(|(quest, stages)| stages.len() == quest.stages.len());
    if quests.is_empty() {
        kit.note(ui, "Nobody has asked anything of you yet.");
    }
    for (quest, stages) in quests {
        let is_done = stages.len() == quest.stages.len();
        let (symbol, colour) = if is_done { (icon::CHECK_CIRCLE, look::GOOD) } else { (icon::SCROLL, look::GOLD) };
        kit.entry(ui, symbol, colour, |ui| {
            kit.title(ui, game.phrasebook().name(&game.build().caption(&quest.title)), look::TEXT);
            for (number, stage) in (1..).zip(stages) {
                kit.prose(
                    ui,
                    game.phrasebook().name(stage),
                    if number == stages.len() { look::TEXT } else { look::FAINT },
                );
            }
        });
    }
}

fn items(ui: &mut Ui, kit: Kit, game: &Game) {
    kit.heading(ui, "Items");
    let held: Vec<&String> = game.knowledge().items.iter().filter(|item| game.count_of(item) > 0.0).collect();
    if held.is_empty() {
        kit.note(ui, "Your pockets are empty.");
    }
    for item in held {
        let times = Some(game.count_of(item)).filter(|count| *count != 1.0).map(|count| format!(" × {count}"));
        kit.entry(ui, icon::BACKPACK, look::GOLD, |ui| {
            kit.title(ui, &(game.phrasebook().name(&label(item)).to_owned() + &times.unwrap_or_default()), look::TEXT);
            game.description(item).map(|text| kit.prose(ui, game.phrasebook().name(text), look::NARRATION));
        });
    }
}

fn topics(ui: &mut Ui, kit: Kit, game: &Game) {
    kit.heading(ui, "What is known");
    let is_known = |variable: &&String| game.runner().get(variable) == Some(Value::Bool(true));
    let (book, mut is_blank) = (game.phrasebook(), true);
    for topic in &game.knowledge().topics {
        let facts: Vec<&String> = topic.facts.iter().map(|fact| &fact.variable).filter(is_known).collect();
        if facts.is_empty() {
            continue;
        }
        is_blank = false;
        let tier = topic.variable.as_ref().and_then(|total| topic.tier(game.count_of(total) as f32));
        kit.entry(ui, icon::LIGHTBULB, look::LEARNED, |ui| {
            kit.title(
                ui,
                &tier.into_iter().fold(book.name(&label(&topic.title)).to_owned(), |name, tier| {
                    format!("{name}: {}", book.name(tier))
                }),
                look::TEXT,
            );
            for fact in facts {
                kit.prose(
                    ui,
                    book.name(&game.description(fact).map_or_else(|| label(fact), String::from)),
                    look::NARRATION,
                );
                ui.add_space(3.0 * kit.0);
            }
        });
    }
    if is_blank {
        kit.note(ui, "What you learn from people and places is written down here.");
    }
}
