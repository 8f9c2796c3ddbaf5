//! A battle on the screen: the field, the orders given on it, and the panels round it.

mod aiming;
mod card;
mod field;
mod orders;
mod parts;
mod playback;
mod queue;

use std::sync::Arc;

use cartouche_formats::map::Map;
use egui::{Rect, Response, Ui};
use glam::vec2;

use super::{Host, Lens, Stage, Viewport};
use crate::battle::{Battle, Command, Phase, Side, Source, StackId};
use crate::language::Phrasebook;
use crate::render::Camera;
use crate::world::{Game, Input};
use playback::Playback;

/// A screen that is narrower, such as the editor's small preview, shows the field alone.
const LEAST_WIDTH: f32 = 560.0;

#[derive(Default)]
pub(super) struct Fighting {
    viewport: Viewport,
    portrait: card::Portrait,
    /// Where the field was last drawn, and how.
    pub shown: Option<(Rect, Camera)>,
    /// The field that all the rest belongs to. A battle that is begun or loaded has a new one.
    field: Option<Arc<Map>>,
    playback: Playback,
    hand: Hand,
    /// Whether the computer plays the attacker, and whether a second person plays the defender.
    is_automatic: bool,
    has_second_player: bool,
    is_quick: bool,
    time: f32,
}

/// What the player has begun to do.
#[derive(Clone, Default, PartialEq)]
enum Hand {
    #[default]
    Empty,
    /// A stack is being deployed.
    Stack(StackId),
    Book,
    Power(Source, String),
}

/// What the parts of the screen share in one frame.
struct View<'a> {
    stage: &'a Stage,
    lens: Lens<'a>,
    battle: &'a Battle,
    book: &'a Phrasebook,
    scale: f32,
    has_keys: bool,
    can_concede: bool,
}

impl View<'_> {
    /// What players call a unit or a power.
    fn label(&self, name: &str) -> String {
        self.book.name(&crate::knowledge::label(name)).into()
    }
}

impl Fighting {
    pub fn reset(&mut self) {
        (self.field, self.shown, self.is_automatic, self.has_second_player) = (None, None, false, false);
    }

    /// The effects of what has been shown since this was last called.
    pub fn take_sounds(&mut self) -> impl Iterator<Item = String> {
        self.playback.sounds.drain(..).map(String::from)
    }

    fn is_human(&self, side: Side) -> bool {
        if side == Side::Attacker { !self.is_automatic } else { self.has_second_player }
    }

    pub fn show(
        &mut self,
        ui: &mut Ui,
        response: &Response,
        stage: &Stage,
        game: &mut Game,
        host: &Host<'_>,
        scale: f32,
    ) {
        let has_keys = host.has_keys;
        self.advance(ui, game, has_keys && !stage.is_software(), host.is_held);
        let Some(fight) = game.fight() else { return };
        let (rect, build) = (response.rect, game.build());
        let has_panels = rect.width() >= LEAST_WIDTH;
        let (viewport, insets) = (
            vec2(rect.width(), rect.height()),
            if has_panels {
                [vec2(16.0, 76.0), vec2(16.0, 118.0)].map(|inset| inset * scale)
            } else {
                [vec2(4.0, 4.0); 2]
            },
        );
        let camera =
            Camera::on_field(&fight.map, viewport, [insets[0], viewport - insets[1]], build.project.look().camera);
        self.shown = Some((rect, camera));
        let is_free = game.talk().is_none() && !host.is_held;
        let book = game.phrasebook().clone();
        let view = View {
            stage,
            lens: Lens { map: &fight.map, art: &build.art, camera, rect },
            battle: &fight.battle,
            book: &book,
            scale,
            has_keys: has_keys && is_free,
            can_concede: host.can_edit,
        };
        let is_mine = is_free
            && self.playback.is_idle()
            && match fight.battle.phase() {
                Phase::Turn(id) => self.is_human(fight.battle.stacks()[id].side),
                phase => phase == Phase::Deploying,
            };
        let pointer = response
            .hover_pos()
            .filter(|_| is_free)
            .map(|point| aiming::Pointer::at(&view, &self.playback, &self.hand, point));
        let aim = pointer.filter(|_| is_mine).map(|pointer| self.aim(&view, pointer)).unwrap_or_default();
        self.paint(ui, &view, build, is_mine, pointer.and_then(|pointer| pointer.stack), &aim);
        let mut wish = if is_mine { self.act(ui, &view, response, aim) } else { None }.map(orders::Wish::Order);
        // They show while the game is held too, so that a report's picture has them.
        if has_panels && game.talk().is_none() {
            let queued = queue::show(ui, &view, &self.playback, fight.part);
            let held = if let Hand::Stack(id) = self.hand { Some(id) } else { None };
            let inspected = queued.or(pointer.and_then(|pointer| pointer.stack)).or(held).or(self.playback.active);
            inspected.into_iter().for_each(|id| self.portrait.show(ui, &view, &self.playback, id, self.time));
            wish = self.orders(ui, &view, game, is_mine).or(wish);
        }
        match wish.filter(|_| is_free) {
            Some(orders::Wish::Order(command)) => self.order(game, &command),
            Some(orders::Wish::Leave) => game.leave_fight(),
            None => return,
        }
        ui.ctx().request_repaint();
    }

    /// Lets time pass: the animation plays, and when it is done the computer gives its order.
    fn advance(&mut self, ui: &Ui, game: &mut Game, is_lively: bool, is_held: bool) {
        let Some(fight) = game.fight() else { return };
        if self.field.replace(fight.map.clone()).is_none_or(|old| !Arc::ptr_eq(&old, &fight.map)) {
            (self.playback, self.hand) = (Playback::new(&fight.battle, &fight.map), Hand::Empty);
        }
        let seconds = ui.input(|input| input.unstable_dt.min(0.25));
        if game.talk().is_some() || is_held {
            return;
        }
        if is_lively || !self.playback.is_still() {
            self.time += seconds;
            ui.ctx().request_repaint();
        }
        let is_cued =
            self.playback.play(&fight.battle, &game.build().art, seconds * if self.is_quick { 4.0 } else { 1.0 });
        if is_cued || (self.playback.is_idle() && !fight.talks.is_empty()) {
            game.input(Input::Interrupt);
            return ui.ctx().request_repaint();
        }
        let is_computers = fight.battle.active().is_some_and(|id| !self.is_human(fight.battle.stacks()[id].side));
        if let Some(command) = (is_computers && self.playback.is_idle()).then(|| fight.battle.suggestion()).flatten() {
            self.order(game, &command);
            ui.ctx().request_repaint();
        }
    }

    fn order(&mut self, game: &mut Game, command: &Command) {
        self.hand = Hand::Empty;
        self.playback.add(game.order(command).unwrap_or_default());
    }
}
