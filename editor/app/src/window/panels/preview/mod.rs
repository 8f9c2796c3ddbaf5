//! The game, played inside the editor. Until it is played, it shows whatever is selected.

mod breaks;
mod frame;
mod tools;

use cartouche_editor::maps::{Area, Tool};
use cartouche_editor::playtest::{Live, presets};
use cartouche_editor::story::{CardId, Source};
use cartouche_editor::{Place, Spot};
use cartouche_formats::FilePath;
use cartouche_formats::map::Cell;
use cartouche_runtime::hud::Screen;
use cartouche_runtime::save::Report;
use cartouche_runtime::world::{Game, Input, Profile, Sight, Start};

use crate::window::desk::{Desk, Mode};
use crate::window::dock::Pane;
use crate::window::prover::Showing;
use crate::window::testing::Trail;

#[derive(Default)]
pub struct Preview {
    screen: Screen,
    playing: Option<Playing>,
    /// The last click was in the preview.
    is_focused: bool,
    /// The layout that Escape goes back to.
    came_from: Option<Mode>,
    /// In this frame.
    was_shown: bool,
    /// That of the last game played, for the lines that it has read.
    earlier: Profile,
    /// The layout and the card that the graph was last brought to.
    followed: Option<(Mode, String)>,
    /// The game goes back to its own window once its report is written.
    is_borrowed: bool,
}

struct Playing {
    game: Game,
    start: Start,
    live: Live,
    breaks: breaks::Breaks,
    /// How many moves the trail on the graph is of.
    traced: Option<usize>,
    /// The options that the prover took to come here.
    route: Vec<cartouche_runtime::story::Origin>,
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

    /// Whether the game's own menu has the keys.
    pub fn is_paused(&self, desk: &Desk) -> bool {
        self.has_keys(desk) && self.playing.is_some() && self.screen.is_paused() && !desk.testing.is_detached
    }

    /// Returns whether it had them.
    pub fn release_keys(&mut self) -> bool {
        std::mem::take(&mut self.is_focused)
    }

    pub fn play(&mut self, desk: &mut Desk, start: Start) {
        self.begin(desk, start);
        desk.is_playing = true;
        if !desk.testing.is_detached {
            self.come_forward(desk);
        }
    }

    fn come_forward(&mut self, desk: &mut Desk) {
        self.came_from = Some(desk.mode).filter(|mode| *mode != Mode::Play).or(self.came_from);
        desk.set_mode(Mode::Play);
        desk.wishes.pane = Some(Pane::Preview);
    }

    /// Goes back to editing. The game goes on in the small preview.
    pub fn leave(&mut self, desk: &mut Desk) {
        self.is_focused = false;
        desk.set_mode(self.came_from.take().unwrap_or(if desk.map.is_some() { Mode::Map } else { Mode::Story }));
    }

    pub fn stop(&mut self, desk: &mut Desk) {
        (self.playing, desk.is_playing, desk.testing.is_detached) = (None, false, false);
        if desk.mode == Mode::Play {
            self.leave(desk);
        }
    }

    /// Only the editor's own window can be pictured, so a game in another comes to it meanwhile.
    pub fn begin_report(&mut self, desk: &mut Desk) {
        self.is_borrowed |= std::mem::take(&mut desk.testing.is_detached);
        self.come_forward(desk);
        self.screen.begin_report();
    }

    fn begin(&mut self, desk: &Desk, start: Start) {
        let live = Live::new(&desk.editor);
        let variables = desk.testing.preset.as_ref().map(|name| presets::variables(desk.editor.project(), name));
        let mut game =
            Game::knowing(live.build().clone(), &start, fastrand::u32(..).into(), &variables.unwrap_or_default());
        game.remember_reading(&self.earlier);
        self.take_up(game, start, live);
    }

    fn take_up(&mut self, game: Game, start: Start, live: Live) {
        self.playing = Some(Playing { game, start, live, breaks: Default::default(), traced: None, route: Vec::new() });
        self.screen.reset();
    }

    /// Plays a report again, and selects the line or the cell at which it ends.
    fn replay(&mut self, desk: &mut Desk, report: &Report) {
        desk.editor.settle();
        let live = Live::new(&desk.editor);
        let replay = report.replay(live.build());
        let (sight, party) = (replay.game.sight(), replay.game.party().cloned());
        let note = match &replay.parting {
            Some(parting) => parting.to_string(),
            None if report.stamp == live.build().stamp() => format!("Replayed to {sight}."),
            None => format!("The content has changed since, but the replay still comes to {sight}."),
        };
        desk.messages.extend(replay.parting.is_some().then(|| (note.clone(), true)));
        self.take_up(replay.game, Start::Beginning, live);
        self.playing.iter_mut().for_each(|playing| playing.breaks.held = Some(note.clone()));
        desk.is_playing = true;
        match (sight, party) {
            (Sight::Line(line) | Sight::Options(line), _) => desk.go_to_line(&line),
            (Sight::Land(..), Some(party)) => {
                desk.go_to(Place { file: FilePath::map(&party.map), spot: Spot::Cell(party.cell) });
                desk.tools.deselect();
                (desk.tools.area, desk.tools.tool) = (Area::new(&[party.cell]), Tool::Marquee);
            }
            _ => self.come_forward(desk),
        }
    }

    /// Plays a path of the prover's, and waits at its end.
    fn show_path(&mut self, desk: &mut Desk, Showing { path, note, is_large }: Showing) {
        desk.editor.settle();
        let live = Live::new(&desk.editor);
        self.take_up(path.play(live.build()), path.start.clone(), live);
        if let Some(playing) = &mut self.playing {
            (playing.breaks.held, playing.route) = (Some(note), path.options().cloned().collect());
        }
        desk.is_playing = true;
        if is_large && !desk.testing.is_detached {
            self.come_forward(desk);
        }
    }

    /// Does what other panels have asked of the game.
    pub fn take_wishes(&mut self, desk: &mut Desk) {
        if let Some(start) = desk.testing.start.take() {
            desk.editor.settle();
            self.play(desk, start);
        }
        if let Some(start) = desk.testing.glance.take() {
            desk.editor.settle();
            self.begin(desk, start);
            desk.is_playing = true;
        }
        desk.testing.replay.take().into_iter().for_each(|report| self.replay(desk, &report));
        desk.testing.showing.take().into_iter().for_each(|showing| self.show_path(desk, showing));
        std::mem::take(&mut desk.testing.inputs).into_iter().for_each(|input| self.give(desk, input));
    }

    fn give(&mut self, desk: &mut Desk, input: Input) {
        let Some(playing) = &mut self.playing else { return };
        desk.is_playing = true;
        // Skipping would at once undo a step back.
        desk.testing.skips_seen &= input != Input::Back;
        if !playing.game.input(input) {
            desk.say("That cannot be done just now.");
        }
        playing.breaks.forget();
    }

    /// Brings the game up to date with the edits and, unless it is being played, with the selection.
    fn follow(&mut self, desk: &mut Desk) {
        if !desk.is_playing && (desk.mode == Mode::Play || desk.testing.is_detached) {
            desk.editor.settle();
            return desk.beginning().into_iter().for_each(|start| self.play(desk, start));
        }
        if desk.editor.is_in_transaction() {
            return;
        }
        // A game that has ended has no place to keep.
        let has_ended = self.playing.as_ref().is_some_and(|own| {
            own.breaks.held.is_none() && matches!(own.game.sight(), Sight::Ending(_) | Sight::Nothing)
        });
        desk.is_playing &= desk.mode == Mode::Play || desk.testing.is_detached || !has_ended;
        if !desk.is_playing && desk.editor.is_analysed() {
            let is_played = |start: &Start| {
                !matches!(start, Start::Node(_)) || desk.selected_kind().is_some_and(|kind| kind.is_played())
            };
            let is_current =
                |playing: &mut Playing, start: &Start| playing.start == *start && !playing.live.follow(&desk.editor);
            match desk.start_at_selection().filter(is_played) {
                Some(start) if self.playing.as_mut().is_some_and(|playing| is_current(playing, &start)) => {}
                Some(start) => self.begin(desk, start),
                None => self.playing = None,
            }
        } else if let Some(playing) = self.playing.as_mut().filter(|_| desk.is_playing)
            && playing.live.follow(&desk.editor)
        {
            playing.game.reload(playing.live.build().clone());
        }
    }

    /// Shows the game's own window, and tells the other panels where play has come to.
    pub fn finish_frame(&mut self, context: &egui::Context, desk: &mut Desk) {
        if self.is_borrowed && !self.screen.is_paused() {
            (self.is_borrowed, desk.testing.is_detached) = (false, true);
            self.leave(desk);
        }
        if desk.testing.is_detached {
            self.show_window(context, desk);
        }
        if !std::mem::take(&mut self.was_shown) {
            self.screen.hush();
        }
        let testing = &mut desk.testing;
        testing.can_step_back = self.game().is_some_and(Game::can_step_back);
        testing.is_revealed = self.game().is_some_and(Game::is_revealed);
        let Some(playing) = self.playing.as_mut().filter(|_| desk.is_playing) else {
            return testing.trail = Trail::default();
        };
        let (game, moves) = (&playing.game, playing.game.recording().1);
        let is_walking = moves.last().is_some_and(|last| last.0 == Input::Step) && game.talk().is_none();
        if playing.traced.replace(moves.len()) != Some(moves.len()) && !is_walking {
            // A talk that starts a battle waits outside the runner.
            let waiting = testing.trail.current.take().filter(|_| game.fight().is_some());
            (testing.trail, self.earlier) = (Trail::of(game), game.profile().clone());
            testing.trail.cards.extend(waiting.clone());
            testing.trail.current = testing.trail.current.take().or(waiting);
            context.request_repaint();
        }
        let place = testing.trail.current.clone().map(|title| (desk.mode, title));
        let has_moved = self.followed.as_ref().map(|own| &own.1) != place.as_ref().map(|own| &own.1);
        let is_new = std::mem::replace(&mut self.followed, place.clone()) != place;
        // The graph stays put for someone who is writing in it.
        if let Some((mode, title)) = place.filter(|_| is_new)
            && (mode == Mode::Play || (has_moved && (self.is_focused || testing.is_detached)))
            && let Some((source, _)) = Source::find(desk.editor.project(), &title)
        {
            (desk.script, desk.wishes.card_in_view) =
                (Some(source.file.clone()), Some(CardId::new(source.file, &title)));
            context.request_repaint();
        }
    }
}
