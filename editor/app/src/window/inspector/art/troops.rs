//! The forms for factions, units, traits, abilities, spells, armies and the rules of battlefields.

use cartouche_editor::packs::Section;
use cartouche_formats::pack::{Army, Effect, Faction, FieldRules, Power, Recruit, Stat, Target, Trait, Unit};
use cartouche_runtime::knowledge::label;
use egui::Ui;
use egui_phosphor::regular as icon;

use super::form;
use crate::window::battle::UNIT_NUMBERS;
use crate::window::desk::Desk;
use crate::window::inspector::lists;
use crate::window::theme::tokens;
use crate::window::widgets::{self, Button, Field, Item, Slider, picker};

const TARGETS: [(Target, &str); 4] =
    [(Target::Enemy, "An enemy"), (Target::Friend, "A friend"), (Target::Itself, "Itself"), (Target::Cell, "Any cell")];

pub fn faction(ui: &mut Ui, desk: &mut Desk, faction: &mut Faction) {
    form::colour(ui, "Colour", &mut faction.colour);
    names(ui, desk, "Spells", Section::Spells, &mut faction.spells);
    widgets::note(ui, "A side can cast these while one of the faction's units stands.");
}

pub fn unit(ui: &mut Ui, desk: &mut Desk, unit: &mut Unit) {
    named(ui, desk, "Faction", Section::Factions, &mut unit.faction);
    form::sprite(ui, desk, "Sprite", None, &mut unit.sprite);
    names(ui, desk, "Abilities", Section::Abilities, &mut unit.abilities);
    names(ui, desk, "Traits", Section::Traits, &mut unit.traits);
    widgets::section(ui, "Numbers");
    for column in UNIT_NUMBERS {
        ui.scope(|ui| Slider::new(column.name, 0.0..=column.most).open().row(ui, (column.of)(unit)))
            .response
            .on_hover_text(column.meaning);
    }
}

pub fn own_trait(ui: &mut Ui, desk: &mut Desk, own: &mut Trait) {
    description(ui, &mut own.description);
    Slider::new("Extra replies", 0.0..=9.0).row(ui, &mut own.retaliations);
    widgets::toggle(ui, "Its attacks", "Are never answered", &mut own.unanswered);
    effects(ui, desk, "To whom it hits", &mut own.on_hit);
    effects(ui, desk, "To itself, each turn", &mut own.each_turn);
}

pub fn ability(ui: &mut Ui, desk: &mut Desk, own: &mut Power) {
    power(ui, desk, own, true);
}

pub fn spell(ui: &mut Ui, desk: &mut Desk, own: &mut Power) {
    power(ui, desk, own, false);
}

fn power(ui: &mut Ui, desk: &mut Desk, power: &mut Power, cools: bool) {
    description(ui, &mut power.description);
    form::one_of(ui, "Aimed at", &mut power.target, &TARGETS);
    Slider::new("Range", 0.0..=15.0).row(ui, &mut power.range);
    Slider::new("Area", 0.0..=6.0).row(ui, &mut power.area);
    widgets::note(ui, "A range of 0 reaches anywhere. An area also touches those so many cells round the target.");
    Slider::new("Essence", 0.0..=30.0).open().row(ui, &mut power.cost);
    if cools {
        Slider::new("Cooldown", 0.0..=9.0).unit(" rounds").row(ui, &mut power.cooldown);
    }
    named(ui, desk, "Particles", Section::Emitters, &mut power.emitter);
    effects(ui, desk, "Effects, in order", &mut power.effects);
}

pub fn army(ui: &mut Ui, desk: &mut Desk, army: &mut Army) {
    let button = widgets::section_with(ui, "Stacks", |ui| Button::icon(icon::PLUS, "Add a stack").slight().show(ui));
    if let Some(unit) = picker(&button, "Find a unit", |ui, _| lists::defined(ui, desk, Section::Units)) {
        army.stacks
            .push(Recruit { count: desk.editor.art().definitions().units.get(&unit).map_or(1, |own| own.count), unit });
    }
    let mut number = 0;
    army.stacks.retain_mut(|stack| {
        number += 1;
        form::entry(ui, &format!("{} ({number})", stack.unit), true, |ui| {
            _ = Slider::new("Soldiers", 1.0..=60.0).open().row(ui, &mut stack.count)
        })
    });
}

pub fn rules(ui: &mut Ui, desk: &mut Desk, rules: &mut FieldRules) {
    widgets::note(ui, "These hold in the biome of the same name. Those called Usual hold in all the others.");
    widgets::section(ui, "The field");
    ["Hexes across", "Hexes down"]
        .into_iter()
        .zip(&mut rules.size)
        .for_each(|(name, side)| _ = Slider::new(name, 7.0..=41.0).row(ui, side));
    for (name, most, share) in [
        ("Obstacles", 0.4, &mut rules.obstacles),
        ("Clearing", 1.0, &mut rules.clearing),
        ("Hills", 0.6, &mut rules.hills),
        ("Least open", 0.9, &mut rules.least_open),
        ("Scenery", 1.0, &mut rules.scenery),
    ] {
        Slider::new(name, 0.0..=most).percent().row(ui, share);
    }
    Slider::new("Deployment", 1.0..=30.0).unit(" cells").row(ui, &mut rules.deployment);
    Slider::new("A town has", 1.0..=12.0).unit(" buildings").row(ui, &mut rules.town);
    names(ui, desk, "Made of", Section::Covers, &mut rules.covers);
    names(ui, desk, "Decorations", Section::Entities, &mut rules.decorations);
}

fn description(ui: &mut Ui, text: &mut String) {
    let field = Field::new(ui.id().with("description"), "Description", text).hint("What players are told").wrapped();
    field.show(ui).text.into_iter().for_each(|typed| *text = typed);
}

fn named(ui: &mut Ui, desk: &Desk, name: &str, section: Section, value: &mut String) {
    let button = widgets::property(ui, name, |ui| {
        Button::choice(name, &label(if value.is_empty() { "none" } else { value })).show(ui)
    });
    picker(&button, "Find", |ui, _| lists::or_none("None", lists::defined(ui, desk, section)))
        .into_iter()
        .for_each(|picked| *value = picked);
}

fn names(ui: &mut Ui, desk: &Desk, name: &str, section: Section, list: &mut Vec<String>) {
    widgets::property(ui, name, |ui| {
        ui.horizontal_wrapped(|ui| {
            ui.spacing_mut().item_spacing = egui::Vec2::splat(3.0);
            list.retain(|own| {
                !Button::new(icon::X, &label(own))
                    .named(&format!("Remove {own}"))
                    .plain()
                    .tinted(tokens(ui).faint)
                    .show(ui)
                    .clicked()
            });
            let button = Button::icon(icon::PLUS, &format!("Add to {name}")).show(ui);
            list.extend(picker(&button, "Find", |ui, _| lists::defined(ui, desk, section)));
        })
    });
}

fn effects(ui: &mut Ui, desk: &Desk, title: &str, effects: &mut Vec<Effect>) {
    let button = widgets::section_with(ui, title, |ui| {
        Button::icon(icon::PLUS, "Add an effect").named(&format!("Add to {title}")).slight().show(ui)
    });
    let unit = desk.editor.art().definitions().units.keys().next().cloned().unwrap_or_default();
    let sorts = [
        Effect::Damage { amount: 10 },
        Effect::Heal { amount: 10 },
        Effect::Stun { turns: 1 },
        Effect::Push { cells: 1 },
        Effect::Boost { stat: Stat::Offence, amount: 2, turns: 2 },
        Effect::Summon { unit, count: 3 },
    ];
    effects.extend(picker(&button, "Which effect?", |_, _| {
        sorts.map(|effect| Item::new(look(&effect).0, look(&effect).1, effect)).into()
    }));
    let mut number = 0;
    effects.retain_mut(|effect| {
        number += 1;
        let form = |ui: &mut Ui| {
            form::entry(ui, &format!("{} ({number})", look(effect).1), true, |ui| match effect {
                Effect::Damage { amount } | Effect::Heal { amount } => {
                    _ = Slider::new("Amount", 0.0..=100.0).open().row(ui, amount)
                }
                Effect::Stun { turns } => _ = Slider::new("Turns", 1.0..=5.0).row(ui, turns),
                Effect::Push { cells } => _ = Slider::new("Cells", 1.0..=6.0).row(ui, cells),
                Effect::Boost { stat, amount, turns } => {
                    form::one_of(ui, "Changes", stat, Stat::ALL);
                    Slider::new("By", -50.0..=50.0).row(ui, amount);
                    Slider::new("Turns", 1.0..=9.0).row(ui, turns);
                }
                Effect::Summon { unit, count } => {
                    named(ui, desk, "Unit", Section::Units, unit);
                    Slider::new("Soldiers", 1.0..=40.0).open().row(ui, count);
                }
                _ => {}
            })
        };
        ui.push_id(title, form).inner
    });
}

fn look(effect: &Effect) -> (&'static str, &'static str) {
    match effect {
        Effect::Damage { .. } => (icon::SWORD, "Damage"),
        Effect::Heal { .. } => (icon::HEART, "Heal"),
        Effect::Stun { .. } => (icon::SPIRAL, "Stun"),
        Effect::Push { .. } => (icon::ARROW_FAT_RIGHT, "Push"),
        Effect::Boost { .. } => (icon::CARET_DOUBLE_UP, "Timed boost"),
        _ => (icon::USER_PLUS, "Summon"),
    }
}
