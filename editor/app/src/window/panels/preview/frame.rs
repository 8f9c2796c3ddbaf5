//! Draws the preview: its banners, and the game's screen in a panel or a window, at any resolution.

use cartouche_editor::playtest::{Inbox, why_closed};
use cartouche_editor::story::plain_words;
use cartouche_runtime::hud::{Host, ScreenResponse};
use cartouche_runtime::language::{is_right_to_left, language_name};
use cartouche_runtime::world::Game;
use egui::emath::{GuiRounding, TSTransform};
use egui::{Key, LayerId, Rect, Stroke, StrokeKind, Ui, UiBuilder, vec2};
use egui_phosphor::regular as icon;

use super::{Preview, tools};
use crate::window::command::Command;
use crate::window::desk::{Desk, Mode, Reveal};
use crate::window::theme::{BODY, ROW, SMALL, tokens};
use crate::window::widgets::{self, Button, Item, counted, picker};

/// A narrower preview has a few buttons over its corner, and no toolbar.
const ROOM_FOR_TOOLS: f32 = 560.0;

impl Preview {
    pub fn show(&mut self, ui: &mut Ui, desk: &mut Desk, has_keys: bool) {
        if desk.testing.is_detached {
            return widgets::empty(ui, icon::APP_WINDOW, "The game is in a window of its own.", |ui| {
                desk.testing.is_detached =
                    !Button::new(icon::ARROW_SQUARE_IN, "Bring it back").plain().show(ui).clicked();
            });
        }
        let rect = ui.max_rect();
        if ui.input(|input| input.pointer.any_pressed()) {
            self.is_focused =
                desk.mode != Mode::Play && self.playing.is_some() && widgets::pointer_in(ui, rect).is_some();
        }
        self.show_game(ui, desk, has_keys && self.has_keys(desk));
        if let Some(game) = self.game().filter(|_| widgets::pointer_in(ui, rect).is_some() || desk.mode == Mode::Play) {
            let hints = hints(game).iter().chain([&("Esc", "back to editing")]);
            desk.status.hint = hints.map(|(key, effect)| (*key, (*effect).into())).collect();
        }
        if self.is_focused {
            ui.painter().rect_stroke(rect, 0.0, Stroke::new(1.5, tokens(ui).accent), StrokeKind::Inside);
        }
    }

    pub(super) fn show_window(&mut self, context: &egui::Context, desk: &mut Desk) {
        let title = format!("{} – Preview", desk.editor.project().name());
        let window = egui::ViewportBuilder::default()
            .with_title(title)
            .with_inner_size([1100.0, 700.0])
            .with_min_inner_size([640.0, 420.0]);
        context.show_viewport_immediate(egui::ViewportId::from_hash_of("preview"), window, |ui, _| {
            desk.commands.extend(Command::take_keys(ui.ctx(), Mode::Play, true));
            desk.testing.is_detached = !ui.input(|input| input.viewport().close_requested());
            ui.painter().rect_filled(ui.max_rect(), 0.0, tokens(ui).panel);
            self.show_game(ui, desk, !egui::Popup::is_any_open(ui.ctx()));
            // Only the editor's own frames can draw this window.
            if ui.ctx().has_requested_repaint() || !desk.commands.is_empty() || !desk.testing.inputs.is_empty() {
                context.request_repaint_of(egui::ViewportId::ROOT);
            }
        });
    }

    fn show_game(&mut self, ui: &mut Ui, desk: &mut Desk, has_keys: bool) {
        self.follow(desk);
        let Some(playing) = &mut self.playing else {
            return widgets::empty(ui, icon::GAME_CONTROLLER, "Select a card or open a map to try it here.", |_| {});
        };
        self.was_shown = true;
        let is_roomy = ui.available_width() >= ROOM_FOR_TOOLS;
        let mut restart = is_roomy && tools::toolbar(ui, desk, &playing.game);
        let analysis = desk.editor.analysis().clone();
        if let Some(first) = analysis.story_errors().next() {
            let effect = if playing.live.is_sound() {
                "Playing the last version without any."
            } else {
                "Faulty lines are left out."
            };
            let text = format!("The story has {}. {effect}", counted(analysis.story_errors().count(), "error"));
            let place = format!("{}, line {}", first.file.stem(), first.position.line);
            let button = Button::new(icon::ARROW_SQUARE_OUT, if is_roomy { &place } else { "" });
            let button = button.named(&place).tip(&first.message);
            if banner(ui, (icon::WARNING, tokens(ui).warning), &text, button, |_| {}) {
                desk.go_to_problem(first);
            }
        }
        if desk.is_playing {
            playing.breaks.watch(&playing.game, &desk.testing);
        }
        let is_held = playing.breaks.held.is_some();
        if let Some(reason) = playing.breaks.held.clone() {
            let button = Button::new(icon::PLAY, "Play on").tip("Space");
            let is_keyed = has_keys && ui.input(|input| input.key_pressed(Key::Space));
            let route = |ui: &mut Ui| {
                let Some(button) =
                    (is_roomy && !playing.route.is_empty()).then(|| Button::new(icon::PATH, "Its choices").show(ui))
                else {
                    return;
                };
                let items = |_: &Ui, _: &str| {
                    playing
                        .route
                        .iter()
                        .map(|own| Item::new(icon::CARET_CIRCLE_RIGHT, plain_words(&own.text), own).detail(&own.node))
                        .collect()
                };
                picker(&button, "In the order taken. Pick one to go to it", items)
                    .into_iter()
                    .for_each(|own| desk.go_to_line(own));
            };
            if banner(ui, (icon::PAUSE_CIRCLE, tokens(ui).knowledge), &reason, button, route) || is_keyed {
                (playing.breaks.held, playing.route) = (None, Vec::new());
                ui.ctx().request_repaint();
            }
        }
        let options = playing.game.talk().into_iter().flat_map(|talk| &talk.options);
        let remarks: Vec<Option<String>> = options.map(|option| why_closed(&playing.game, option)).collect();
        let (mut host, home) = (Host::default(), Inbox::own_home(desk.editor.project()));
        (host.has_keys, host.is_held, host.can_edit) = (has_keys && !is_held, is_held, true);
        (host.is_glance, host.home, host.remarks) = (!is_roomy || !desk.is_playing, Some(&home), &remarks);
        (self.screen.preferences.skips_seen, self.screen.preferences.profile) =
            (desk.testing.skips_seen, "Preview".into());

        self.screen.preferences.language.clone_from(&desk.testing.language);
        if let Some(code) = desk.testing.language.as_deref().filter(|code| is_right_to_left(code)) {
            let text = format!(
                "{} runs from right to left, which the preview cannot lay out. It is stored and exported correctly.",
                language_name(code)
            );
            desk.testing.language.take_if(|_| {
                banner(ui, (icon::TRANSLATE, tokens(ui).warning), &text, Button::new("", "Own language"), |_| {})
            });
            self.screen.preferences.language.clone_from(&desk.testing.language);
        }
        let stage = ui.available_rect_before_wrap();
        let response = at_resolution(ui, desk.testing.resolution.filter(|_| is_roomy), |ui| {
            self.screen.show(ui, &desk.stage, &mut playing.game, &host)
        });
        (desk.testing.skips_seen, desk.testing.language) =
            (self.screen.preferences.skips_seen, self.screen.preferences.language.clone());
        desk.testing.inbox_revision += u32::from(response.report.is_some());
        restart |= response.restart | (!is_roomy && tools::corner(ui, stage, desk, &playing.game));
        if let Some(line) = response.edit {
            desk.go_to_line(&line);
            desk.wishes.reveal = desk.wishes.script_offset.map(Reveal::Words);
            self.is_focused = false;
            ui.ctx().send_viewport_cmd_to(egui::ViewportId::ROOT, egui::ViewportCommand::Focus);
            ui.ctx().request_repaint();
        }
        if restart {
            let start = playing.start.clone();
            self.begin(desk, start);
        }
    }
}

/// At most two rows, so that a small preview keeps its room. Returns whether the button was clicked.
fn banner(
    ui: &mut Ui,
    (symbol, colour): (&str, egui::Color32),
    text: &str,
    button: Button<'_>,
    more: impl FnOnce(&mut Ui),
) -> bool {
    let frame = egui::Frame::new()
        .fill(tokens(ui).panel.lerp_to_gamma(colour, 0.18))
        .inner_margin(egui::Margin::symmetric(8, 2));
    let words = |ui: &mut Ui| {
        widgets::icon(ui, symbol, colour);
        let size = if ui.available_width() < ROOM_FOR_TOOLS / 2.0 { SMALL } else { BODY };
        let galley = widgets::clipped(ui, text, egui::FontId::proportional(size), ui.available_width(), 2);
        ui.visuals_mut().override_text_color = Some(tokens(ui).strong);
        ui.label(galley);
    };
    let row = egui::Sides::new().height(ROW).shrink_left().truncate();
    frame.show(ui, |ui| row.show(ui, words, |ui| (button.plain().show(ui).clicked(), more(ui)).0).1).inner
}

/// Gives the game a screen of so many pixels, shrunk if the room is smaller.
fn at_resolution(
    ui: &mut Ui,
    resolution: Option<[u32; 2]>,
    show: impl FnOnce(&mut Ui) -> ScreenResponse,
) -> ScreenResponse {
    let Some([width, height]) = resolution else { return show(ui) };
    let (room, pixel) = (ui.available_rect_before_wrap(), ui.pixels_per_point());
    let size = vec2(width as f32, height as f32) / pixel;
    let zoom = (room.size() / size).min_elem().clamp(0.01, 1.0);
    let corner = (room.center() - size * zoom / 2.0).round_to_pixels(pixel);
    ui.painter().rect_filled(room, 0.0, tokens(ui).canvas);
    let (layer, screen) =
        (LayerId::new(ui.layer_id().order, ui.id().with("screen")), Rect::from_min_size(egui::Pos2::ZERO, size));
    ui.ctx().set_sublayer(ui.layer_id(), layer);
    ui.ctx().set_transform_layer(layer, TSTransform::new(corner.to_vec2(), zoom));
    let ui = &mut ui.new_child(UiBuilder::new().layer_id(layer).max_rect(screen));
    ui.set_clip_rect(screen);
    show(ui)
}

fn hints(game: &Game) -> &'static [(&'static str, &'static str)] {
    match game.talk() {
        Some(talk) if talk.options.is_empty() => {
            &[("Click or Space", "go on"), ("Right-click", "edit the line"), ("F10", "step back")]
        }
        Some(_) => &[("Click or 1–9", "choose"), ("Right-click", "edit the option"), ("F10", "step back")],
        None if game.fight().is_some() => {
            &[("Click", "move, attack or aim"), ("Right-click", "put away"), ("D", "defend"), ("S", "spells")]
        }
        None if game.is_in_battle() => {
            &[("Click", "an enemy, or where to stand"), ("C", "charge"), ("T", "ranges and threat")]
        }
        None => &[("Click", "walk there, or talk"), ("Right-click", "teleport"), ("Arrows", "step"), ("Wheel", "zoom")],
    }
}
