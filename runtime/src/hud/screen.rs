//! Lays out the game's screen: the map or a backdrop, with the dialogue and notices over it.

use std::path::PathBuf;

use cartouche_formats::map::Cell;
use egui::{Align2, Color32, Key, Rect, Sense, Ui, pos2, vec2};
use egui_phosphor::regular as icon;

use super::battle::Fighting;
use super::dialogue::Dialogue;
use super::menu::{Menu, Page};
use super::notices::Notices;
use super::page::Kit;
use super::reporting::Reporting;
use super::speakers::Speakers;
use super::walking::Walking;
use super::{Lens, Stage, look, prose_font, strong_font};
use crate::art::Shelf;

use crate::save::{Home, Preferences};
use crate::story::Origin;
use crate::world::Game;

/// A narrower screen has no room for the menu's bar.
const LEAST_WIDTH_FOR_MENU: f32 = 560.0;

/// What the screen keeps from frame to frame.
#[derive(Default)]
pub struct Screen {
    pub preferences: Preferences,
    walking: Walking,
    fighting: Fighting,
    dialogue: Dialogue,
    notices: Notices,
    menu: Menu,
    reporting: Reporting,
    speakers: Speakers,
    /// How far `<<fade out>>` has come, from 0 to 1.
    darkness: f32,
}

/// What the program around the screen allows it in one frame.
#[derive(Clone, Copy, Default)]
#[non_exhaustive]
pub struct Host<'a> {
    /// Keys play the game.
    pub has_keys: bool,
    /// A silent look at the game, in which text shows at once.
    pub is_glance: bool,
    /// Time stands still.
    pub is_held: bool,
    /// An editor: lines can be clicked for editing, a right-click teleports, and Escape is the editor's.
    pub can_edit: bool,
    /// Where reports go. Without it, there are none.
    pub home: Option<&'a Home>,
    /// For each of the options on offer, what to write under it.
    pub remarks: &'a [Option<String>],
}

#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct ScreenResponse {
    /// The player asked to begin again.
    pub restart: bool,
    pub quit: bool,
    /// The profile to play from now on.
    pub profile: Option<String>,
    /// The line that was clicked for editing.
    pub edit: Option<Origin>,
    /// The report that was written.
    pub report: Option<PathBuf>,
}

impl Screen {
    /// Forgets the last playthrough's camera, notices and menu.
    pub fn reset(&mut self) {
        self.walking.reset();
        self.fighting.reset();
        (self.notices, self.dialogue, self.menu, self.reporting, self.darkness) = Default::default();
    }

    /// Stops the music, for as long as the screen is not shown.
    pub fn hush(&mut self) {
        self.speakers.hush();
    }

    /// Whether the menu or a report is open, which Escape closes.
    pub fn is_paused(&self) -> bool {
        self.menu.page.is_some() || !matches!(self.reporting, Reporting::Idle)
    }

    /// As F8 does.
    pub fn begin_report(&mut self) {
        if let Reporting::Idle = self.reporting {
            self.reporting = Reporting::Picturing(0);
        }
    }

    /// Where a cell of the party's map, or of its battlefield, was last drawn.
    pub fn cell_on_screen(&self, game: &Game, cell: Cell) -> Option<egui::Pos2> {
        let ((rect, camera), map) = match game.fight() {
            Some(fight) => (self.fighting.shown?, &fight.map),
            None => self.walking.shown.zip(game.map())?,
        };
        Some(Lens { map, art: &game.build().art, camera, rect }.screen(map.grid().centre(cell)))
    }

    /// Fills `ui`.
    pub fn show(&mut self, ui: &mut Ui, stage: &Stage, game: &mut Game, outer: &Host<'_>) -> ScreenResponse {
        let (rect, background) = ui.allocate_exact_size(ui.available_size(), Sense::CLICK | Sense::DRAG);
        background.widget_info(|| egui::WidgetInfo::labeled(egui::WidgetType::Other, true, "Game"));
        let ui = &mut ui.new_child(egui::UiBuilder::new().max_rect(rect));
        ui.shrink_clip_rect(rect);
        // The layout is made for 1100 by 680, and shrinks for the editor's small preview.
        let scale = (rect.size() / vec2(1100.0, 680.0)).min_elem().clamp(0.68, 1.5);
        game.set_language(self.preferences.language.as_deref());
        let was_paused = self.is_paused();
        if let Reporting::Idle = self.reporting {
            self.menu.read_keys(ui, outer);
        }
        let is_paused = was_paused || self.is_paused();
        let host = &Host { has_keys: outer.has_keys && !is_paused, is_held: outer.is_held || is_paused, ..*outer };
        let (was_talking, choices) = (game.talk().is_some(), game.profile().statistics.choices);

        ui.painter().rect_filled(rect, 0.0, look::NIGHT);
        let backdrop = game.talk().and_then(|talk| talk.backdrop.as_deref());
        match backdrop.and_then(|name| stage.picture(ui.ctx(), Shelf::Backdrops, name, rect.width())) {
            Some(picture) => {
                let size = picture.size_vec2() * (rect.size() / picture.size_vec2()).max_elem();
                let whole = Rect::from_min_max(pos2(0.0, 0.0), pos2(1.0, 1.0));
                ui.painter().image(picture.id(), Rect::from_center_size(rect.center(), size), whole, Color32::WHITE);
            }
            None if game.fight().is_some() => self.fighting.show(ui, &background, stage, game, host, scale),
            None => self.walking.show(ui, &background, stage, game, host, scale),
        }
        self.fade(ui, rect, game);
        let mut response = ScreenResponse::default();
        if was_talking {
            response.edit = self.dialogue.show(ui, &background, (stage, scale), game, host, &self.preferences);
        }
        if game.talk().is_none() && game.fight().is_none() && (game.ending().is_some() || game.party().is_none()) {
            let (heading, title) = match (game.ending(), game.fight_failure()) {
                (Some(ending), _) => {
                    ("THE END".into(), game.phrasebook().name(&game.build().caption(ending)).to_owned())
                }
                (None, Some(failure)) => (failure.to_string(), "The battle cannot begin".into()),
                (None, None) if self.fighting.shown.is_some() => (String::new(), "The battle is over".into()),
                (None, None) => (String::new(), "The dialogue is over".into()),
            };
            let has_roads = !game.profile().checkpoints.is_empty() && rect.width() >= LEAST_WIDTH_FOR_MENU;
            let (restart, rewind) = closing(ui, rect, (&heading, &title), has_roads, scale);
            (response.restart, self.menu.page) = (restart, rewind.then_some(Page::Roads).or(self.menu.page));
        }
        let is_bug = rect.width() >= LEAST_WIDTH_FOR_MENU && self.menu.bar(ui, rect, game.fight().is_some(), scale);
        if outer.home.is_some() && (is_bug || (outer.has_keys && ui.input(|input| input.key_pressed(Key::F8)))) {
            self.begin_report();
        }
        self.notices.show(ui, rect, game, scale);
        self.menu.show(ui, (stage, Kit(scale)), game, host, &mut self.preferences, &mut response);
        response.report =
            outer.home.and_then(|home| self.reporting.show(ui, Kit(scale), game, home, &self.preferences.profile));
        if let Some(name) = response.report.as_ref().and_then(|path| path.file_name()) {
            game.mention(match outer.can_edit {
                true => "The report is saved. It is under Reports.".into(),
                false => format!("The report is saved as {}. Esc shows its folder.", name.display()),
            });
        }

        let chose = (game.profile().statistics.choices != choices).then(|| "choose".into());
        let effects: Vec<String> = game
            .take_sounds()
            .into_iter()
            .chain(self.fighting.take_sounds())
            .chain(self.walking.sounds.drain(..))
            .chain(chose)
            .collect();
        if host.is_glance {
            self.hush()
        } else {
            self.speakers.play(game, &self.preferences, effects)
        }
        response
    }

    fn fade(&mut self, ui: &Ui, rect: Rect, game: &Game) {
        let (wanted, seconds) = (f32::from(game.is_dark()), game.talk().and_then(|talk| talk.pause).unwrap_or(0.4));
        let most = ui.input(|input| input.unstable_dt.min(0.25)) / seconds.max(0.01);
        self.darkness = wanted.clamp(self.darkness - most, self.darkness + most);
        if self.darkness != wanted {
            ui.ctx().request_repaint();
        }
        ui.painter().rect_filled(rect, 0.0, Color32::BLACK.gamma_multiply(self.darkness));
    }
}

/// Returns whether the player wants to play again, and whether to see the roads.
fn closing(ui: &mut Ui, rect: Rect, (heading, title): (&str, &str), has_roads: bool, scale: f32) -> (bool, bool) {
    let painter = ui.painter();
    painter.rect_filled(rect, 0.0, look::VEIL);
    painter.text(
        rect.center() - vec2(0.0, 64.0 * scale),
        Align2::CENTER_CENTER,
        heading,
        strong_font(13.0 * scale),
        look::GOLD,
    );
    painter.text(
        rect.center() - vec2(0.0, 24.0 * scale),
        Align2::CENTER_CENTER,
        title,
        prose_font(32.0 * scale),
        look::TEXT,
    );
    let place = Rect::from_center_size(rect.center() + vec2(0.0, 70.0 * scale), vec2(300.0, 100.0) * scale);
    let ui =
        &mut ui.new_child(egui::UiBuilder::new().max_rect(place).layout(egui::Layout::top_down(egui::Align::Center)));
    ui.spacing_mut().item_spacing.y = 8.0 * scale;
    let restart = Kit(scale).button(ui, icon::ARROW_COUNTER_CLOCKWISE, "Play again", true).clicked();
    (restart, has_roads && Kit(scale).button(ui, icon::PATH, "Take another road", false).clicked())
}
