//! The Troops tab: a table for each sort of thing that fights. Numbers are edited in place, and the rest in the inspector.

use cartouche_editor::packs::Section;
use cartouche_formats::pack::{Effect, Power, Unit};
use cartouche_runtime::knowledge::label;
use egui::{FontId, Rect, Ui, vec2};
use egui_phosphor::regular as icon;
use indexmap::IndexMap;

use crate::window::art::{add_button, lead};
use crate::window::desk::{Aside, Desk};
use crate::window::theme::{BODY, GAP, ROW, SMALL, tokens};
use crate::window::widgets::{self, Row};

pub const SECTIONS: [(Section, &str, &str); 7] = [
    (Section::Units, icon::USERS_THREE, "Units"),
    (Section::Factions, icon::FLAG_BANNER, "Factions"),
    (Section::Abilities, icon::HAND_FIST, "Abilities"),
    (Section::Traits, icon::STAR, "Traits"),
    (Section::Spells, icon::SPARKLE, "Spells"),
    (Section::Armies, icon::SWORD, "Armies"),
    (Section::Battlefields, icon::HEXAGON, "Battlefields"),
];
const NAME_WIDTH: f32 = 128.0;
const NUMBER_WIDTH: f32 = 42.0;

pub struct Column<T> {
    pub name: &'static str,
    head: &'static str,
    pub meaning: &'static str,
    /// The end of its slider.
    pub most: f32,
    pub of: fn(&mut T) -> &mut u16,
}

const fn column<T>(
    name: &'static str,
    head: &'static str,
    meaning: &'static str,
    most: f32,
    of: fn(&mut T) -> &mut u16,
) -> Column<T> {
    Column { name, head, meaning, most, of }
}

#[rustfmt::skip]
pub const UNIT_NUMBERS: &[Column<Unit>] = &[
    column("Stack", "Stack", "How many make a stack, where nothing else says", 60.0, |unit| &mut unit.count),
    column("Health", "Health", "Of one soldier", 100.0, |unit| &mut unit.health),
    column("Min blow", "Min", "The least that one soldier's blow does", 30.0, |unit| &mut unit.damage[0]),
    column("Max blow", "Max", "The most that one soldier's blow does", 30.0, |unit| &mut unit.damage[1]),
    column("Offence", "Off.", "Each point over the target's defence adds 5%", 30.0, |unit| &mut unit.offence),
    column("Defence", "Def.", "Each point over the attacker's offence takes 5% off", 30.0, |unit| &mut unit.defence),
    column("Armour", "Arm.", "Taken off each soldier's blow", 10.0, |unit| &mut unit.armour),
    column("Dodge", "Dodge", "The chance in a hundred of taking no damage", 90.0, |unit| &mut unit.dodge),
    column("Block", "Block", "The chance in a hundred of taking half", 90.0, |unit| &mut unit.block),
    column("Movement", "Move", "Cells of open ground in a turn", 12.0, |unit| &mut unit.movement),
    column("Initiative", "Init.", "The highest acts first", 30.0, |unit| &mut unit.initiative),
    column("Range", "Range", "How far it shoots; 0 if it does not", 15.0, |unit| &mut unit.range),
    column("Essence", "Ess.", "What its stack gives for spells at each turn", 9.0, |unit| &mut unit.essence),
    column("Experience", "Exp.", "What it is worth to those who defeat it", 30.0, |unit| &mut unit.experience),
];

#[rustfmt::skip]
const POWER_NUMBERS: &[Column<Power>] = &[
    column("Essence", "Cost", "The essence that it takes", 30.0, |power| &mut power.cost),
    column("Range", "Range", "Cells from the stack; 0 for anywhere", 15.0, |power| &mut power.range),
    column("Area", "Area", "It also touches those so many cells round its target", 6.0, |power| &mut power.area),
    column("Cooldown", "Rest", "Rounds before it can be used again", 9.0, |power| &mut power.cooldown),
];

pub struct Tables {
    section: Section,
}

impl Default for Tables {
    fn default() -> Self {
        Self { section: Section::Units }
    }
}

impl Tables {
    pub fn show(&mut self, ui: &mut Ui, desk: &mut Desk) {
        let art = desk.editor.art().clone();
        let chosen = match &desk.aside {
            Some(Aside::Art(section, name)) if SECTIONS.iter().any(|own| own.0 == *section) => {
                Some((*section, name.clone()))
            }
            _ => None,
        };
        self.section = chosen.as_ref().map_or(self.section, |chosen| chosen.0);
        let is_turned = widgets::toolbar(ui, |ui| widgets::choose(ui, &mut self.section, &SECTIONS));
        let (section, pack) = (self.section, art.definitions());
        let name = chosen
            .filter(|_| !is_turned)
            .map(|chosen| chosen.1)
            .or(section.names(pack).first().map(|name| (*name).clone()))
            .unwrap_or_default();
        if is_turned || desk.aside.is_none() {
            desk.aside = Some(Aside::Art(section, name.clone()));
        }
        let table = Table { section, chosen: &name };
        let listed = |names: &mut dyn Iterator<Item = String>| names.collect::<Vec<String>>().join(", ");
        let effects = |effects: &[Effect]| listed(&mut effects.iter().map(ToString::to_string));
        egui::ScrollArea::both().id_salt(section).auto_shrink(false).show(ui, |ui| {
            egui::Frame::new().inner_margin(GAP).show(ui, |ui| {
                match section {
                    Section::Units => table.show(ui, desk, &pack.units, UNIT_NUMBERS, ("", &|_| String::new())),
                    Section::Factions => table.show(
                        ui,
                        desk,
                        &pack.factions,
                        &[],
                        ("Spells", &|faction| listed(&mut faction.spells.iter().map(|name| label(name)))),
                    ),
                    Section::Abilities => table.show(
                        ui,
                        desk,
                        &pack.abilities,
                        POWER_NUMBERS,
                        ("Effects", &|power| effects(&power.effects)),
                    ),
                    Section::Spells => table.show(
                        ui,
                        desk,
                        &pack.spells,
                        &POWER_NUMBERS[..3],
                        ("Effects", &|power| effects(&power.effects)),
                    ),
                    Section::Traits => {
                        table.show(ui, desk, &pack.traits, &[], ("Description", &|own| own.description.clone()))
                    }
                    Section::Armies => table.show(
                        ui,
                        desk,
                        &pack.armies,
                        &[],
                        ("Stacks", &|army| {
                            listed(
                                &mut army.stacks.iter().map(|stack| format!("{} {}", stack.count, label(&stack.unit))),
                            )
                        }),
                    ),
                    _ => table.show(
                        ui,
                        desk,
                        &pack.battlefields,
                        &[],
                        ("Fields", &|rules| {
                            format!(
                                "{} × {} hexes, with {:.0}% obstacles and {:.0}% hills",
                                rules.size[0],
                                rules.size[1],
                                rules.obstacles * 100.0,
                                rules.hills * 100.0
                            )
                        }),
                    ),
                }
                ui.add_space(GAP);
                add_button(ui, desk, section, &name);
            })
        });
        desk.status.hint =
            vec![("Click a name", "edit it in the inspector".into()), ("Click or drag a number", "change it".into())];
    }
}

struct Table<'a> {
    section: Section,
    chosen: &'a str,
}

impl Table<'_> {
    /// `words` is the last column: its head, and what it says of a row.
    fn show<T: Clone + PartialEq + serde::Serialize>(
        &self,
        ui: &mut Ui,
        desk: &mut Desk,
        rows: &IndexMap<String, T>,
        columns: &[Column<T>],
        words: (&str, &dyn Fn(&T) -> String),
    ) {
        let (tokens, numbers) = (tokens(ui), NAME_WIDTH + NUMBER_WIDTH * columns.len() as f32);
        let width = ui.available_width().max(numbers + if words.0.is_empty() { 0.0 } else { 200.0 });
        let cell = |row: Rect, index: usize| {
            Rect::from_min_size(
                row.min + vec2(NAME_WIDTH + NUMBER_WIDTH * index as f32, 0.0),
                vec2(NUMBER_WIDTH, row.height()),
            )
        };
        let last = |ui: &Ui, row: Rect, text: &str, size: f32, colour: egui::Color32| {
            widgets::paint_text(
                ui,
                row.left_center() + vec2(numbers + GAP, 0.0),
                width - numbers - GAP,
                text,
                FontId::proportional(size),
                colour,
            )
        };
        ui.spacing_mut().item_spacing.y = 2.0;
        let (_, head) = ui.allocate_space(vec2(width, ROW));
        for (index, column) in columns.iter().enumerate() {
            ui.painter().text(
                cell(head, index).center(),
                egui::Align2::CENTER_CENTER,
                column.head,
                FontId::proportional(SMALL),
                tokens.faint,
            );
            ui.interact(cell(head, index), ui.id().with(column.name), egui::Sense::hover())
                .on_hover_text(format!("{}. {}", column.name, column.meaning));
        }
        last(ui, head, words.0, SMALL, tokens.faint);
        ui.painter().hline(head.x_range(), head.bottom(), (1.0, tokens.line));
        for (name, before) in rows {
            let (title, mut own) = (label(name), before.clone());
            let row = Row::new(lead(ui, desk, self.section, name, 20.0), &title)
                .selected(name == self.chosen)
                .within(NAME_WIDTH);
            let row = ui.allocate_ui(vec2(width, ROW), |ui| row.show(ui)).inner;
            for (index, column) in columns.iter().enumerate() {
                let layout = egui::Layout::centered_and_justified(egui::Direction::LeftToRight);
                let ui = &mut ui.new_child(
                    egui::UiBuilder::new()
                        .id_salt((name, index))
                        .max_rect(cell(row.rect, index).shrink2(vec2(2.0, 1.0)))
                        .layout(layout),
                );
                let number = (column.of)(&mut own);
                ui.visuals_mut().widgets.inactive.weak_bg_fill = tokens.shade;
                ui.visuals_mut().widgets.inactive.fg_stroke.color =
                    if *number == 0 { tokens.faint } else { tokens.strong };
                (ui.spacing_mut().button_padding, ui.spacing_mut().interact_size) =
                    (egui::Vec2::ZERO, egui::Vec2::splat(16.0));
                let response = ui.add(egui::DragValue::new(number).speed(0.1).update_while_editing(false));
                ui.ctx()
                    .accesskit_node_builder(response.id, |node| node.set_label(format!("{} of {name}", column.name)));
            }
            last(ui, row.rect, &words.1(before), BODY, tokens.text);
            if own != *before {
                desk.define(self.section, name, &own);
            }
            if row.clicked() || own != *before {
                desk.aside = Some(Aside::Art(self.section, name.clone()));
            }
        }
    }
}
