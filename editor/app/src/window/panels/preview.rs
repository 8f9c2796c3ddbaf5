//! The game, played inside the editor. Until it is played, it shows whatever is selected.

use std::sync::Arc;

use cartouche_editor::checks::Analysis;
use cartouche_editor::story::Source;
use cartouche_formats::map::Cell;
use cartouche_runtime::hud::Screen;
use cartouche_runtime::world::{Game, Start};
use egui::{Align2, Stroke, StrokeKind, Ui};
use egui_phosphor::regular as icon;

use crate::window::command::Command;
use crate::window::desk::{Desk, Mode};
use crate::window::theme::tokens;
use crate::window::widgets::{self, Button, counted};

#[derive(Default)]
pub struct Preview {
    screen: Screen,
    playing: Option<Playing>,
    /// The last click was in the preview.
    is_focused: bool,
    /// The layout that Escape goes back to.
    came_from: Option<Mode>,
}

struct Playing {
    game: Game,
    start: Start,
    /// The latest analysis that the game has been given.
    analysis: Arc<Analysis>,
    is_sound: bool,
}

impl Desk {
    /// Where F5 begins: at the project's start or, in scripts that name none, at the selected or first card.
    pub fn beginning(&self) -> Option<Start> {
        let build = &self.editor.analysis().build;
        if build.first_node().is_some() || build.project.maps().next().is_some() {
            return Some(Start::Beginning);
        }
        let mut sources = self.source().into_iter().chain(Source::all(&build.project));
        let first = sources.find_map(|source| Some(source.script.nodes().first()?.title().into()));
        self.card().map(|card| card.title.clone()).or(first).map(Start::Node)
    }

    pub fn start_at_selection(&self) -> Option<Start> {
        if self.mode == Mode::Story {
            return self.card().map(|card| Start::Node(card.title.clone()));
        }
        let map = self.map.as_ref()?.map_name()?.into();
        Some(match self.entity() {
            Some((_, _, entity)) => Start::Cell { map, cell: entity.cell },
            None => Start::Map(map),
        })
    }
}

impl Preview {
    pub fn game(&self) -> Option<&Game> {
        self.playing.as_ref().map(|playing| &playing.game)
    }

    pub fn cell_on_screen(&self, cell: Cell) -> Option<egui::Pos2> {
        self.screen.cell_on_screen(self.game()?, cell)
    }

    pub fn has_keys(&self, desk: &Desk) -> bool {
        desk.mode == Mode::Play || self.is_focused
    }

    /// Returns whether it had them.
    pub fn release_keys(&mut self) -> bool {
        std::mem::take(&mut self.is_focused)
    }

    pub fn play(&mut self, desk: &mut Desk, start: Start) {
        self.begin(desk, start);
        self.came_from = Some(desk.mode).filter(|mode| *mode != Mode::Play).or(self.came_from);
        desk.set_mode(Mode::Play);
        desk.is_playing = true;
    }

    /// Goes back to editing. The game goes on in the small preview.
    pub fn leave(&mut self, desk: &mut Desk) {
        self.is_focused = false;
        desk.set_mode(self.came_from.take().unwrap_or(if desk.map.is_some() { Mode::Map } else { Mode::Story }));
    }

    pub fn stop(&mut self, desk: &mut Desk) {
        (self.playing, desk.is_playing) = (None, false);
        if desk.mode == Mode::Play {
            self.leave(desk);
        }
    }

    fn begin(&mut self, desk: &Desk, start: Start) {
        let analysis = desk.editor.analysis().clone();
        let game = Game::new(analysis.build.clone(), &start, fastrand::u64(..));
        let is_sound = analysis.story_errors().next().is_none();
        self.playing = Some(Playing { game, start, analysis, is_sound });
        self.screen.reset();
    }

    /// Brings the game up to date with the edits and, unless it is being played, with the selection.
    fn follow(&mut self, desk: &mut Desk) {
        if !desk.is_playing && desk.mode == Mode::Play {
            return desk.beginning().into_iter().for_each(|start| self.play(desk, start));
        }
        if !desk.editor.is_analysed() || desk.editor.is_in_transaction() {
            return;
        }
        // A game that has ended has no place to keep.
        let has_ended = self.game().is_some_and(|game| {
            game.ending().is_some() || (game.talk().is_none() && game.party().is_none() && game.fight().is_none())
        });
        desk.is_playing &= desk.mode == Mode::Play || !has_ended;
        if !desk.is_playing {
            let is_played = |start: &Start| {
                !matches!(start, Start::Node(_)) || desk.selected_kind().is_some_and(|kind| kind.is_played())
            };
            match desk.start_at_selection().filter(is_played) {
                Some(start) if self.playing.as_ref().is_some_and(|playing| playing.start == start) => {}
                Some(start) => self.begin(desk, start),
                None => self.playing = None,
            }
        }
        let analysis = desk.editor.analysis();
        let Some(playing) = self.playing.as_mut().filter(|playing| !Arc::ptr_eq(&playing.analysis, analysis)) else {
            return;
        };
        if !desk.is_playing {
            let start = playing.start.clone();
            return self.begin(desk, start);
        }
        let (mut build, is_sound) = (analysis.build.clone(), analysis.story_errors().next().is_none());
        // A half-typed line must not throw the player out of the talk that it stands in.
        if playing.is_sound && !is_sound {
            build.program = playing.game.build().program.clone();
        }
        playing.game.reload(build);
        (playing.analysis, playing.is_sound) = (analysis.clone(), playing.is_sound || is_sound);
    }

    pub fn show(&mut self, ui: &mut Ui, desk: &mut Desk, has_keys: bool) {
        self.follow(desk);
        let rect = ui.max_rect();
        if ui.input(|input| input.pointer.any_pressed()) {
            self.is_focused =
                desk.mode != Mode::Play && self.playing.is_some() && widgets::pointer_in(ui, rect).is_some();
        }
        let has_keys = has_keys && self.has_keys(desk);
        let Some(playing) = &mut self.playing else {
            let advice = "Select a card or open a map to try it here.";
            return widgets::empty(ui, icon::GAME_CONTROLLER, advice, |_| {});
        };
        let errors = playing.analysis.story_errors().count();
        if errors > 0 {
            let effect =
                if playing.is_sound { "Playing the last version without any." } else { "Faulty lines are left out." };
            let text = format!("The story has {}. {effect}", counted(errors, "error"));
            widgets::callout(ui, icon::WARNING, tokens(ui).warning, &text, |_| {});
        }
        let stage = ui.available_rect_before_wrap();
        let mut restart = self.screen.show(ui, &desk.stage, &mut playing.game, has_keys).restart;
        if widgets::pointer_in(ui, rect).is_some() || desk.mode == Mode::Play {
            let hint: &[(&str, &str)] = match playing.game.talk() {
                Some(talk) if talk.options.is_empty() => &[("Click or Space", "go on")],
                Some(_) => &[("Click or 1–9", "choose")],
                None if playing.game.fight().is_some() => {
                    &[("Click", "move, attack or aim"), ("Right-click", "put away"), ("D", "defend"), ("S", "spells")]
                }
                None => &[("Click", "walk there, or talk"), ("Arrows", "step"), ("Wheel", "zoom")],
            };
            desk.status.hint = hint
                .iter()
                .chain([&("Esc", "back to editing")])
                .map(|(key, effect)| (*key, (*effect).into()))
                .collect();
        }
        if self.is_focused {
            ui.painter().rect_stroke(rect, 0.0, Stroke::new(1.5, tokens(ui).accent), StrokeKind::Inside);
        }
        let node = playing.game.runner().node().map(String::from);
        widgets::floating(ui, "preview bar", stage, Align2::RIGHT_TOP, |ui| {
            ui.horizontal(|ui| {
                if let Some(node) = node.filter(|_| desk.is_playing) {
                    let label = format!("Edit the card {node}");
                    let button = if desk.mode == Mode::Play {
                        Button::new(icon::PENCIL_SIMPLE, &label)
                    } else {
                        Button::icon(icon::PENCIL_SIMPLE, &label)
                    };
                    if button.show(ui).clicked() {
                        desk.go_to_title(&node);
                    }
                }
                restart |= Button::icon(icon::ARROW_COUNTER_CLOCKWISE, "Begin again").show(ui).clicked();
                let command = if desk.is_playing { Command::Stop } else { Command::PlayFromHere };
                command.show_as(
                    ui,
                    desk,
                    Button::icon(if desk.is_playing { icon::STOP_CIRCLE } else { icon::PLAY }, command.entry().label),
                );
            });
        });
        if restart {
            let start = playing.start.clone();
            self.begin(desk, start);
        }
    }
}
