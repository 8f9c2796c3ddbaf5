//! Lays out the game's screen: the map or a backdrop, with the dialogue and notices over it.

use cartouche_formats::map::Cell;
use egui::{Align2, Color32, Rect, Sense, Ui, pos2, vec2};

use super::battle::Fighting;
use super::notices::Notices;
use super::walking::Walking;
use super::{Lens, Stage, dialogue, look, prose_font, strong_font};
use crate::art::Shelf;
use crate::knowledge::label;
use crate::world::Game;

/// What the screen keeps from frame to frame.
#[derive(Default)]
pub struct Screen {
    walking: Walking,
    fighting: Fighting,
    notices: Notices,
}

#[derive(Clone, Copy, Debug, Default)]
#[non_exhaustive]
pub struct ScreenResponse {
    /// The player asked to begin again.
    pub restart: bool,
}

impl Screen {
    /// Forgets the last playthrough's camera and notices.
    pub fn reset(&mut self) {
        self.walking.reset();
        self.fighting.reset();
        self.notices = Notices::default();
    }

    /// Where a cell of the party's map, or of its battlefield, was last drawn.
    pub fn cell_on_screen(&self, game: &Game, cell: Cell) -> Option<egui::Pos2> {
        let ((rect, camera), map) = match game.fight() {
            Some(fight) => (self.fighting.shown?, &fight.map),
            None => self.walking.shown.zip(game.map())?,
        };
        Some(Lens { map, art: &game.build().art, camera, rect }.screen(map.grid().centre(cell)))
    }

    /// Fills `ui`. Keys play the game only if `has_keys`.
    pub fn show(&mut self, ui: &mut Ui, stage: &Stage, game: &mut Game, has_keys: bool) -> ScreenResponse {
        let (rect, background) = ui.allocate_exact_size(ui.available_size(), Sense::CLICK | Sense::DRAG);
        background.widget_info(|| egui::WidgetInfo::labeled(egui::WidgetType::Other, true, "Game"));
        let ui = &mut ui.new_child(egui::UiBuilder::new().max_rect(rect));
        ui.shrink_clip_rect(rect);
        // The layout is made for 1100 by 680, and shrinks for the editor's small preview.
        let scale = (rect.size() / vec2(1100.0, 680.0)).min_elem().clamp(0.68, 1.5);
        let was_talking = game.talk().is_some();

        ui.painter().rect_filled(rect, 0.0, look::NIGHT);
        let backdrop = game.talk().and_then(|talk| talk.backdrop.as_deref());
        match backdrop.and_then(|name| stage.picture(ui.ctx(), Shelf::Backdrops, name, rect.width())) {
            Some(picture) => {
                let size = picture.size_vec2() * (rect.size() / picture.size_vec2()).max_elem();
                let whole = Rect::from_min_max(pos2(0.0, 0.0), pos2(1.0, 1.0));
                ui.painter().image(picture.id(), Rect::from_center_size(rect.center(), size), whole, Color32::WHITE);
            }
            None if game.fight().is_some() => self.fighting.show(ui, &background, stage, game, has_keys, scale),
            None => self.walking.show(ui, &background, stage, game, has_keys, scale),
        }
        if was_talking {
            dialogue::show(ui, &background, stage, game, has_keys, scale);
        }
        let mut response = ScreenResponse::default();
        if game.talk().is_none() && game.fight().is_none() && (game.ending().is_some() || game.party().is_none()) {
            let (heading, title) = match (game.ending(), game.fight_failure()) {
                (Some(ending), _) => ("THE END".into(), label(ending)),
                (None, Some(failure)) => (failure.to_string(), "The battle cannot begin".into()),
                (None, None) if self.fighting.shown.is_some() => (String::new(), "The battle is over".into()),
                (None, None) => (String::new(), "The dialogue is over".into()),
            };
            response.restart = closing(ui, rect, &heading, &title, scale);
        }
        self.notices.show(ui, rect, game, scale);
        response
    }
}

/// Returns whether the player wants to play again.
fn closing(ui: &mut Ui, rect: Rect, heading: &str, title: &str, scale: f32) -> bool {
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
    let text = egui::RichText::new("Play again").font(strong_font(15.0 * scale)).color(look::NIGHT);
    let place = Rect::from_center_size(rect.center() + vec2(0.0, 40.0 * scale), vec2(140.0, 38.0) * scale);
    ui.put(place, egui::Button::new(text).fill(look::GOLD).corner_radius(6.0)).clicked()
}
