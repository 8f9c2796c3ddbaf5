//! The top bar: menus, layouts, search and play.

use std::path::PathBuf;

use egui::containers::menu::MenuState;
use egui::{Align, Layout, Popup, Rect, Ui, UiBuilder, vec2};
use egui_phosphor::regular as icon;

use crate::window::command::{Command, MENUS};
use crate::window::desk::{Desk, Mode};
use crate::window::theme::tokens;
use crate::window::widgets::{self, Button, Row};

const MENU_WIDTH: f32 = 300.0;

/// Returns the recent project that was chosen, if one was.
pub fn top(ui: &mut Ui, desk: &mut Desk, recent: &[PathBuf]) -> Option<PathBuf> {
    let mut chosen: Option<PathBuf> = None;
    egui::Panel::top("top bar").exact_size(42.0).show_separator_line(false).frame(super::frame(ui)).show(ui, |ui| {
        let bar = ui.max_rect();
        let left = &mut ui.new_child(UiBuilder::new().max_rect(bar).layout(Layout::left_to_right(Align::Center)));
        left.spacing_mut().item_spacing.x = 0.0;
        menus(left, desk, recent, &mut chosen);

        let is_narrow = bar.width() < 1100.0;
        let tabs = Rect::from_center_size(bar.center(), vec2(if is_narrow { 90.0 } else { 210.0 }, bar.height()));
        let tabs = tabs.translate(vec2((left.min_rect().right() + 16.0 - tabs.left()).max(0.0), 0.0));
        let middle = &mut ui.new_child(UiBuilder::new().max_rect(tabs).layout(Layout::left_to_right(Align::Center)));
        middle.spacing_mut().item_spacing.x = 2.0;
        for (mode, label) in [(Mode::Map, "Map"), (Mode::Story, "Story"), (Mode::Play, "Play")] {
            let command = Command::Show(mode);
            let button =
                if is_narrow { command.icon_button() } else { command.labelled(label).named(command.entry().label) };
            command.show_as(middle, desk, button.tall());
        }

        let right = &mut ui.new_child(UiBuilder::new().max_rect(bar).layout(Layout::right_to_left(Align::Center)));
        right.spacing_mut().item_spacing.x = 4.0;
        let play = Command::Play.labelled(if desk.is_playing { "Restart" } else { "Play" });
        Command::Play.show_as(right, desk, play.named(Command::Play.entry().label).main().tall());
        if desk.is_playing {
            Command::Stop.show_tool(right, desk);
        }
        let is_roomy = bar.right() - middle.min_rect().right() > 380.0;
        let label = format!("Find anything     {}", Command::Find.entry().key_text(ui.ctx()));
        let find = if is_roomy { Command::Find.labelled(&label).plain() } else { Command::Find.icon_button() };
        Command::Find.show_as(right, desk, find.tall());
        if right.min_rect().left() - middle.min_rect().right() > 70.0 {
            Command::Redo.show_tool(right, desk);
            Command::Undo.show_tool(right, desk);
        }
    });
    chosen
}

fn menus(ui: &mut Ui, desk: &mut Desk, recent: &[PathBuf], chosen: &mut Option<PathBuf>) {
    let buttons = MENUS.map(|(name, _)| Button::new("", name).named(&format!("{name} menu")).tall().show(ui));
    let ids = buttons.each_ref().map(Popup::default_response_id);
    // With one menu open, pointing at another opens that one.
    if let Some(hovered) = buttons.iter().position(egui::Response::hovered)
        && ids.iter().enumerate().any(|(index, id)| index != hovered && Popup::is_id_open(ui.ctx(), *id))
    {
        MenuState::mark_shown(ui.ctx(), ids[hovered]);
        Popup::open_id(ui.ctx(), ids[hovered]);
    }
    for (button, (_, groups)) in buttons.iter().zip(MENUS) {
        let rows = |ui: &mut Ui| {
            ui.set_width(MENU_WIDTH);
            ui.spacing_mut().item_spacing.y = 0.0;
            for (index, group) in groups.iter().enumerate() {
                if index > 0 {
                    ui.add(egui::Separator::default().spacing(9.0));
                }
                group.iter().for_each(|entry| menu_row(ui, desk, entry.command));
                if group.iter().any(|entry| entry.command == Command::Open) && recent.len() > 1 {
                    ui.add(egui::Separator::default().spacing(9.0));
                    ui.horizontal(|ui| {
                        ui.add_space(7.0);
                        widgets::note(ui, "Recent");
                    });
                    *chosen = crate::window::dialogs::recent_rows(ui, &recent[1..]);
                }
            }
        };
        let room = ui.ctx().content_rect().height() - 64.0;
        Popup::menu(button)
            .gap(2.0)
            .show(|ui| egui::ScrollArea::vertical().min_scrolled_height(room).max_height(room).show(ui, rows));
    }
}

/// A command as a row of a menu.
pub fn menu_row(ui: &mut Ui, desk: &mut Desk, command: Command) {
    let (entry, keys) = (command.entry(), command.entry().key_text(ui.ctx()));
    let tick = (command.is_on(ui, desk) == Some(true)).then(|| (icon::CHECK, tokens(ui).accent));
    if Row::new(entry.icon, entry.label).detail(&keys).badge(tick).blocked(command.blocker(desk)).show(ui).clicked() {
        desk.commands.push(command);
        ui.close();
    }
}
