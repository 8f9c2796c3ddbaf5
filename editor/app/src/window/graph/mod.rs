//! The open script as a graph of cards. It holds no model: each gesture becomes an edit to the text.

mod board;
mod camera;
mod face;
mod gestures;
mod placement;
mod sheet;
mod wires;

use std::collections::BTreeMap;

use cartouche_editor::story::CardKind;
use cartouche_formats::FilePath;
use egui::{Align2, Pos2, Rect, Ui};
use egui_phosphor::regular as icon;
pub use face::look_of;

use super::command::Command;
use super::desk::Desk;
use super::theme::tokens;
use super::widgets;
use camera::Camera;
use sheet::Sheet;

#[derive(Default)]
pub struct Graph {
    /// One for each script that has been shown.
    sheets: BTreeMap<FilePath, (Sheet, Camera)>,
    board: board::Board,
    /// Where on the sheet the pointer is or, under a menu, was. A new card goes there.
    spot: Option<Pos2>,
}

/// The open script's sheet, brought up to date.
fn open<'a>(sheets: &'a mut BTreeMap<FilePath, (Sheet, Camera)>, desk: &Desk) -> Option<&'a mut (Sheet, Camera)> {
    let file = desk.script.as_ref()?;
    let script = desk.editor.project().script(file)?;
    let entry = sheets.entry(file.clone()).or_default();
    entry.0.refresh(file, script, desk.editor.knowledge());
    Some(entry)
}

impl Graph {
    pub fn fit(&mut self, desk: &Desk) {
        if let Some((sheet, camera)) = open(&mut self.sheets, desk) {
            camera.fit(sheet.bounds());
        }
    }

    /// Returns whether there was a drag.
    pub fn cancel_drag(&mut self) -> bool {
        self.board.cancel()
    }

    pub fn add_card(&mut self, desk: &mut Desk, kind: CardKind) {
        let position = match open(&mut self.sheets, desk) {
            Some((sheet, camera)) => sheet.stored(sheet.room_near(self.spot.or(camera.middle()).unwrap_or_default())),
            None => [0.0, 0.0],
        };
        let title = match kind {
            CardKind::Dilemma => "Choice",
            CardKind::Topic => "Topic",
            CardKind::Goal => "Goal",
            CardKind::Ending => "Ending",
            _ => "Talk",
        };
        desk.add_card(kind, title, Some(position), None, |_| Vec::new());
    }

    pub fn arrange(&mut self, desk: &mut Desk) {
        let Some((sheet, _)) = open(&mut self.sheets, desk) else { return };
        let places = placement::arranged(sheet);
        sheet.spread = 1.0;
        gestures::move_cards(desk, sheet, "Arrange the cards", places.into_iter().enumerate());
        self.fit(desk);
    }

    pub fn show(&mut self, ui: &mut Ui, desk: &mut Desk, has_keys: bool) {
        let canvas = ui.max_rect();
        ui.painter().rect_filled(canvas, 0.0, tokens(ui).canvas);
        let Some((sheet, camera)) = open(&mut self.sheets, desk).filter(|(sheet, _)| !sheet.cards.is_empty()) else {
            let command = Command::NewCard(CardKind::Talk);
            return widgets::empty(ui, icon::CHATS, "A card holds one talk, and wires lead from card to card.", |ui| {
                command.show_as(ui, desk, command.labelled("Write the first card").main().tall());
            });
        };
        let wanted = desk.wishes.card_in_view.take().and_then(|card| sheet.index_of(&card));
        let selected = desk.card().and_then(|card| sheet.index_of(card));
        camera.steer(ui, canvas, sheet.bounds(), sheet.cards[selected.unwrap_or(0)].rect, has_keys);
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
        toolbars(ui, canvas, desk);
        if desk.status.hint.is_empty() {
            let hint: &[(&str, &str)] = match (self.board.is_wiring(), &desk.wire) {
                (true, _) => {
                    &[("Drop on a card", "wire it"), ("Drop on empty space", "make a linked card"), ("Esc", "cancel")]
                }
                (_, Some(_)) => &[("Delete", "unwire"), ("Drag its socket", "lead it elsewhere")],
                _ => &[
                    ("Double-click", "new card"),
                    ("Drag a socket", "wire"),
                    ("Enter", "write"),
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
            for kind in [CardKind::Talk, CardKind::Dilemma, CardKind::Topic, CardKind::Goal] {
                let (command, (_, name, _)) = (Command::NewCard(kind), look_of(ui, kind));
                let button = if canvas.width() > 560.0 {
                    command.labelled(name).named(command.entry().label)
                } else {
                    command.icon_button()
                };
                command.show_as(ui, desk, button.tall());
            }
        });
    });
    widgets::floating(ui, "graph view", canvas, Align2::RIGHT_TOP, |ui| {
        ui.horizontal(|ui| [Command::Arrange, Command::Fit].map(|command| command.show_tool(ui, desk)));
    });
}
