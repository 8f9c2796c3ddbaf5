//! The menu that pauses the game: its pages, their keys, and the bar that opens them.

use egui::{Key, Rect, Ui, vec2};
use egui_phosphor::regular as icon;

use super::page::{Kit, icon_button};
use super::pause::Pause;
use super::{Host, ScreenResponse, Stage, backlog, journal, look, party, record, roads};
use crate::save::Preferences;
use crate::world::Game;

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Page {
    Journal,
    Party,
    Backlog,
    Roads,
    Record,
    Pause,
}

const PAGES: [(Page, &str, &str, Key); 6] = [
    (Page::Journal, icon::BOOK_OPEN, "Journal", Key::J),
    (Page::Party, icon::USERS_THREE, "Party", Key::P),
    (Page::Backlog, icon::CHATS, "Backlog", Key::L),
    (Page::Roads, icon::PATH, "Roads", Key::M),
    (Page::Record, icon::TROPHY, "Record", Key::R),
    (Page::Pause, icon::GEAR, "Options", Key::O),
];

#[derive(Default)]
pub(super) struct Menu {
    pub page: Option<Page>,
    pause: Pause,
    /// The checkpoint that is picked on the map of roads; inside, `None` is the beginning.
    picked: Option<Option<usize>>,
}

impl Menu {
    pub fn read_keys(&mut self, ui: &Ui, host: &Host<'_>) {
        let is_pressed =
            |key: Key| host.has_keys && ui.input(|input| input.modifiers.is_none() && input.key_pressed(key));
        if let Some((page, ..)) = PAGES.into_iter().find(|(.., key)| is_pressed(*key) && !ui.ctx().text_edit_focused())
        {
            self.page = Some(page).filter(|_| self.page != Some(page));
        } else if is_pressed(Key::Escape) && (self.page.is_some() || !host.can_edit) {
            self.page = self.page.is_none().then_some(Page::Pause);
        }
    }

    /// Returns whether a report was asked for. A battle's own panels leave room for little.
    pub fn bar(&mut self, ui: &Ui, screen: Rect, is_fighting: bool, scale: f32) -> bool {
        let (side, pages) = (34.0 * scale, &PAGES[if is_fighting { PAGES.len() - 1 } else { 0 }..]);
        let size = vec2(side * (pages.len() + 1) as f32, side);
        let whole = Rect::from_min_size(screen.right_top() + vec2(-size.x - 12.0 * scale, 12.0 * scale), size);
        ui.painter().rect_filled(whole.expand2(vec2(3.0 * scale, 0.0)), 8.0 * scale, look::PANEL);
        let place = |index: usize| Rect::from_min_size(whole.min + vec2(side * index as f32, 0.0), vec2(side, side));
        for (index, (page, icon, name, key)) in pages.iter().enumerate() {
            if icon_button(ui, place(index), icon, &format!("Open {name}"), &format!("{name}  ({})", key.name()))
                .clicked()
            {
                self.page = Some(*page);
            }
        }
        icon_button(ui, place(pages.len()), icon::BUG, "Write a report", "Write a report  (F8)").clicked()
    }

    pub fn show(
        &mut self,
        ui: &mut Ui,
        (stage, kit): (&Stage, Kit),
        game: &mut Game,
        host: &Host<'_>,
        preferences: &mut Preferences,
        response: &mut ScreenResponse,
    ) {
        let Some(page) = self.page else { return self.picked = None };
        let ui = &mut kit.sheet(ui, ui.max_rect(), vec2(940.0, 600.0));
        ui.horizontal_wrapped(|ui| {
            ui.spacing_mut().item_spacing.x = 5.0 * kit.0;
            for (own, icon, name, key) in PAGES {
                if kit.button(ui, icon, name, own == page).on_hover_text(key.name()).clicked() {
                    self.page = Some(own);
                }
            }
            ui.with_layout(egui::Layout::right_to_left(egui::Align::Center), |ui| {
                self.page.take_if(|_| kit.button(ui, icon::PLAY, "Resume", false).on_hover_text("Esc").clicked());
            });
        });
        ui.add_space(4.0 * kit.0);
        let mut leaving = None;
        match page {
            Page::Journal => journal::show(ui, kit, game),
            Page::Party => party::show(ui, kit, stage, game),
            Page::Backlog => backlog::show(ui, kit, game),
            Page::Roads => leaving = roads::show(ui, kit, game, &mut self.picked),
            Page::Record => leaving = record::show(ui, kit, game),
            Page::Pause => self.pause.show(ui, kit, (game, host), preferences, response),
        }
        if leaving.is_some_and(|input| game.input(input)) {
            self.page = None;
            ui.ctx().request_repaint();
        }
    }
}
