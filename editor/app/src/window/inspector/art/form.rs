//! The rows that the pack editor's forms share.

use std::ops::RangeInclusive;

use cartouche_editor::packs::check_key;
use cartouche_formats::Colour;
use cartouche_runtime::art::Shelf;
use cartouche_runtime::knowledge::label;
use egui::Ui;
use egui_phosphor::regular as icon;
use indexmap::IndexMap;

use crate::window::desk::Desk;
use crate::window::inspector::{lists, page};
use crate::window::theme::{RADIUS, tokens};
use crate::window::widgets::{self, Button, Item, Slider, picker};

pub fn colour(ui: &mut Ui, name: &str, value: &mut Colour) {
    widgets::property(ui, name, |ui| widgets::colour(ui, name, value));
}

/// Two numbers that belong together, each with its own name.
pub fn pair(ui: &mut Ui, name: &str, parts: [&str; 2], range: RangeInclusive<f32>, values: &mut [f32; 2]) {
    widgets::property(ui, name, |ui| {
        ui.spacing_mut().item_spacing.x = 4.0;
        let width = ui.available_width() / 2.0 - 2.0;
        for (part, value) in parts.into_iter().zip(values) {
            ui.scope(|ui| Slider::new(&format!("{name} {part}"), range.clone()).width(width).show(ui, value))
                .response
                .on_hover_text(label(part));
        }
    });
}

pub fn one_of<T: PartialEq + Copy>(ui: &mut Ui, name: &str, value: &mut T, options: &[(T, &str)]) {
    let shown = options.iter().find(|(own, _)| own == value).map_or("", |(_, name)| name);
    let button = widgets::property(ui, name, |ui| Button::choice(name, shown).show(ui));
    *value = picker(&button, "Find", |_, _| {
        options.iter().map(|&(own, name)| Item::new(icon::DOT_OUTLINE, name, own)).collect()
    })
    .unwrap_or(*value);
}

/// With `none`, the sprite may be left empty.
pub fn sprite(ui: &mut Ui, desk: &Desk, name: &str, none: Option<&str>, value: &mut String) {
    let shown = if value.is_empty() { none.unwrap_or_default().into() } else { label(value) };
    let button = widgets::property(ui, name, |ui| Button::choice(name, &shown).show(ui));
    let items = |ui: &Ui, _: &str| {
        none.map_or_else(|| lists::sprites(ui, desk), |none| lists::or_none(none, lists::sprites(ui, desk)))
    };
    if let Some(picked) = picker(&button, "Find a sprite", items) {
        *value = picked;
    }
}

/// Sprites to draw lots from. One that is listed twice comes twice as often.
pub fn sprites(ui: &mut Ui, desk: &Desk, name: &str, list: &mut Vec<String>) {
    let counts = list.iter().fold(IndexMap::<String, usize>::new(), |mut counts, sprite| {
        *counts.entry(sprite.clone()).or_default() += 1;
        counts
    });
    widgets::property(ui, name, |ui| {
        ui.horizontal_wrapped(|ui| {
            ui.spacing_mut().item_spacing = egui::Vec2::splat(3.0);
            for (sprite, count) in counts {
                let (rect, is_clicked) =
                    page::swatch(ui, egui::Vec2::splat(32.0), &format!("{} in {name}", label(&sprite)), false);
                ui.painter().rect_filled(rect, RADIUS, tokens(ui).hover);
                desk.stage
                    .picture(ui.ctx(), Shelf::Sprites, &sprite, 32.0)
                    .iter()
                    .for_each(|texture| widgets::paint_picture(ui, texture, rect.shrink(2.0)));
                if count > 1 {
                    ui.painter().text(
                        rect.right_bottom() - egui::vec2(2.0, 0.0),
                        egui::Align2::RIGHT_BOTTOM,
                        count,
                        cartouche_runtime::hud::strong_font(10.5),
                        tokens(ui).strong,
                    );
                }
                let id = ui.id().with((name, &sprite));
                let toggle = is_clicked.then_some(egui::SetOpenCommand::Toggle);
                egui::Popup::new(id, ui.ctx().clone(), rect, ui.layer_id())
                    .kind(egui::PopupKind::Menu)
                    .open_memory(toggle)
                    .show(|ui| {
                        ui.set_width(200.0);
                        ui.spacing_mut().item_spacing.y = 0.0;
                        let mut row =
                            |symbol: &'static str, words: &str| widgets::Row::new(symbol, words).show(ui).clicked();
                        if row(icon::PLUS, "More often") {
                            list.push(sprite.clone());
                        }
                        if count > 1 && row(icon::MINUS, "Less often") {
                            list.iter().rposition(|own| *own == sprite).map(|index| list.remove(index));
                        }
                        if row(icon::TRASH, &format!("Take {sprite} out")) {
                            list.retain(|own| *own != sprite);
                        }
                    });
            }
            let button = Button::icon(icon::PLUS, &format!("Add a sprite to {name}")).show(ui);
            list.extend(picker(&button, "Find a sprite. Add one twice for more of it", |ui, _| {
                lists::sprites(ui, desk)
            }));
        })
    });
}

/// A section of named entries, with a button that asks for a new one's name. Returns that name.
pub fn entries(ui: &mut Ui, desk: &mut Desk, title: &str, noun: &str, hint: &str) -> Option<String> {
    let button =
        widgets::section_with(ui, title, |ui| Button::icon(icon::PLUS, &format!("Add a {noun}")).slight().show(ui));
    let key = |typed: &str| typed.to_lowercase().split_whitespace().collect::<Vec<&str>>().join("-");
    let name = key(&widgets::ask(&button, hint, |typed| format!("Add the {noun} “{}”", key(typed)))?);
    desk.report(check_key(&name)).map(|()| name)
}

/// One entry on a plate of its own. Returns whether it is to stay.
pub fn entry(ui: &mut Ui, name: &str, may_go: bool, content: impl FnOnce(&mut Ui)) -> bool {
    let plate =
        egui::Frame::new().fill(tokens(ui).shade).corner_radius(RADIUS).inner_margin(egui::Margin::symmetric(6, 4));
    let inside = |ui: &mut Ui| {
        let title = egui::RichText::new(label(name)).color(tokens(ui).strong);
        let remove =
            |ui: &mut Ui| may_go && Button::icon(icon::X, &format!("Remove {name}")).slight().show(ui).clicked();
        let goes = egui::Sides::new().shrink_left().truncate().show(ui, |ui| ui.label(title), remove).1;
        content(ui);
        !goes
    };
    ui.push_id(name, |ui| plate.show(ui, inside).inner).inner
}
