//! The open script as a graph of cards. It holds no model: each gesture becomes an edit to the text.

mod afar;
mod board;
mod camera;
mod editing;
mod face;
mod geometry;
mod gestures;
mod minimap;
mod placement;
mod scene;
mod sheet;
mod trail;
mod wires;

use std::collections::BTreeMap;

use cartouche_editor::story::{CardKind, Source};
use cartouche_formats::FilePath;
use egui::{Align2, Pos2, Rect, Ui};
use egui_phosphor::regular as icon;
pub use face::{look_of, status_look};

use super::command::Command;
use super::desk::{Desk, Mode};
use super::panels::filter_button;
use super::theme::tokens;
use super::widgets;
pub use camera::Camera;
use sheet::Sheet;

#[derive(Default)]
pub struct Graph {
    /// One for each script that has been shown.
    pages: BTreeMap<FilePath, Page>,
    board: board::Board,
    /// Where on the sheet the pointer is or, under a menu, was. A new card goes there.
    spot: Option<Pos2>,
}

#[derive(Default)]
struct Page {
    sheet: Sheet,
    camera: Camera,
    minimap: minimap::Minimap,
}

/// The open script's page, brought up to date.
fn open<'a>(pages: &'a mut BTreeMap<FilePath, Page>, desk: &Desk) -> Option<&'a mut Page> {
    let Source { file, .. } = desk.source()?;
    let page = pages.entry(file.clone()).or_default();
    page.sheet.refresh(file, desk.editor.project().script(file)?, desk.editor.knowledge());
    Some(page)
}

impl Graph {
    pub fn fit(&mut self, desk: &Desk) {
        if let Some(page) = open(&mut self.pages, desk) {
            page.camera.fit(page.sheet.geometry.bounds);
        }
    }

    /// Returns whether there was a drag.
    pub fn cancel_drag(&mut self) -> bool {
        self.board.cancel()
    }

    pub fn show(&mut self, ui: &mut Ui, desk: &mut Desk, has_keys: bool) {
        let canvas = ui.max_rect();
        ui.painter().rect_filled(canvas, 0.0, tokens(ui).canvas);
        let Some(Page { sheet, camera, minimap }) =
            open(&mut self.pages, desk).filter(|page| !page.sheet.cards.is_empty())
        else {
            let command = Command::NewCard(CardKind::Talk);
            return widgets::empty(ui, icon::CHATS, "A card holds one talk, and wires lead from card to card.", |ui| {
                command.show_as(ui, desk, command.labelled("Write the first card").main().tall());
            });
        };
        let wanted = desk.wishes.card_in_view.take().and_then(|card| sheet.index_of(&card));
        let selected = desk.card().and_then(|card| sheet.index_of(card));
        camera.steer(ui, canvas, sheet.geometry.bounds, sheet.cards[selected.unwrap_or(0)].rect, has_keys);
        if let Some(index) = wanted {
            camera.reveal(sheet.cards[index].rect);
        }
        if !egui::Popup::is_any_open(ui.ctx()) && desk.commands.is_empty() {
            self.spot = widgets::pointer_in(ui, canvas).map(|pointer| camera.sheet_from_screen(canvas) * pointer);
        }
        if let Some(gesture) = self.board.show(ui, desk, sheet, camera) {
            gestures::answer(desk, sheet, gesture);
            ui.ctx().request_repaint();
        } else if has_keys && ui.memory(|memory| memory.focused().is_none()) {
            gestures::follow_keys(ui, desk, sheet);
        }
        if desk.shows_minimap && desk.mode != Mode::Play {
            minimap.show(ui, canvas, sheet, camera, selected);
        }
        if desk.mode != Mode::Play {
            toolbars(ui, canvas, desk);
        }
        if desk.status.hint.is_empty() && desk.mode != Mode::Play {
            let hint: &[(&str, &str)] = match (self.board.is_wiring(), &desk.wire) {
                (true, _) => {
                    &[("Drop on a card", "wire it"), ("Drop on empty space", "make a linked card"), ("Esc", "cancel")]
                }
                (_, Some(_)) => &[("Delete", "unwire"), ("Drag its socket", "lead it elsewhere")],
                _ => &[
                    ("Double-click", "new card"),
                    ("Drag a socket", "wire"),
                    ("Enter", "write"),
                    ("Drag or Shift+click", "select several"),
                    ("Space+drag", "pan"),
                    ("Wheel", "zoom"),
                ],
            };
            desk.status.hint = hint.iter().map(|(gesture, effect)| (*gesture, (*effect).into())).collect();
        }
    }
}

fn toolbars(ui: &Ui, canvas: Rect, desk: &mut Desk) {
    widgets::floating(ui, "graph tools", canvas, Align2::LEFT_TOP, |ui| {
        ui.horizontal(|ui| {
            for kind in [CardKind::Talk, CardKind::Dilemma, CardKind::Hub, CardKind::Topic, CardKind::Note] {
                let (command, (_, name, _)) = (Command::NewCard(kind), look_of(ui, kind));
                let button = if canvas.width() > 640.0 {
                    command.labelled(name).named(command.entry().label)
                } else {
                    command.icon_button()
                };
                command.show_as(ui, desk, button.tall());
            }
        });
    });
    widgets::floating(ui, "graph view", canvas, Align2::RIGHT_TOP, |ui| {
        ui.horizontal(|ui| {
            filter_button(ui, desk);
            [Command::Minimap, Command::Arrange, Command::Fit].map(|command| command.show_tool(ui, desk))
        });
    });
}
