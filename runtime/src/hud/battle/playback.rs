//! Plays a battle's events one after another, so that the screen runs a little behind the rules.

use std::collections::VecDeque;

use cartouche_formats::map::{Facing, Grid, Map};
use egui::Color32;
use glam::Vec2;

use crate::art::Art;
use crate::battle::{Battle, Event, Outcome, Side, StackId};
use crate::hud::look;
use crate::knowledge::label;
use crate::world::Terrain;

const STEP_SECONDS: f32 = 0.17;
pub const FLOAT_SECONDS: f32 = 1.4;
const BURST_SECONDS: f32 = 0.7;
/// The fallen lie for this long, and then fade.
pub const DEATH_SECONDS: f32 = 1.6;

#[derive(Default)]
pub struct Playback {
    /// One for each stack that has been seen.
    pub actors: Vec<Actor>,
    pub floats: Vec<Float>,
    /// Emitters, each with its place and age.
    pub bursts: Vec<(String, Vec2, f32)>,
    pub active: Option<StackId>,
    pub round: u32,
    pub sounds: Vec<&'static str>,
    waiting: VecDeque<Event>,
    /// The event on show, its seconds so far and in all, and where its stack stood at first.
    showing: Option<(Event, f32, f32, Vec2)>,
}

pub struct Actor {
    pub position: Vec2,
    pub facing: Facing,
    pub health: u32,
    /// With its seconds so far.
    pub clip: Option<(&'static str, f32)>,
}

/// Words that rise from a place.
pub struct Float {
    pub text: String,
    pub colour: Color32,
    pub place: Vec2,
    pub age: f32,
    pub row: usize,
}

impl Playback {
    pub fn new(battle: &Battle, map: &Map) -> Self {
        let middle = |side: Side| {
            let places: Vec<f32> = battle
                .stacks()
                .iter()
                .filter(|stack| stack.side == side)
                .map(|stack| map.grid().centre(stack.cell).x)
                .collect();
            places.iter().sum::<f32>() / places.len().max(1) as f32
        };
        let actors = battle.stacks().iter().map(|stack| Actor {
            position: map.grid().centre(stack.cell),
            facing: if middle(stack.side) > middle(stack.side.other()) { Facing::West } else { Facing::East },
            health: stack.health,
            clip: None,
        });
        Self { actors: actors.collect(), active: battle.active(), round: battle.round(), ..Self::default() }
    }

    pub fn add(&mut self, events: Vec<Event>) {
        self.waiting.extend(events);
    }

    /// Whether it has caught up with the rules.
    pub fn is_idle(&self) -> bool {
        self.showing.is_none() && self.waiting.is_empty()
    }

    pub fn is_still(&self) -> bool {
        self.is_idle()
            && self.floats.is_empty()
            && self.bursts.is_empty()
            && self.actors.iter().all(|actor| actor.clip.is_none())
    }

    /// A missile's two ends, and how far along it is.
    pub fn missile(&self) -> Option<([Vec2; 2], f32)> {
        let (Event::Attacked { stack, target, is_shot: true }, so_far, length, _) = self.showing.as_ref()? else {
            return None;
        };
        Some(([stack, target].map(|&id| self.actors[id].position), (so_far / length - 0.4) / 0.6))
            .filter(|(_, part)| *part > 0.0)
    }

    /// Returns whether it has stopped at a scripted event.
    pub fn play(&mut self, battle: &Battle, art: &Art, mut seconds: f32) -> bool {
        self.floats.retain_mut(|float| {
            float.age += seconds;
            float.age < FLOAT_SECONDS
        });
        self.bursts.retain_mut(|(.., age)| {
            *age += seconds;
            *age < BURST_SECONDS
        });
        for actor in &mut self.actors {
            actor.clip.take_if(|(clip, age)| {
                *age += seconds;
                *age > match *clip {
                    "death" => DEATH_SECONDS,
                    "walk" => f32::MAX,
                    _ => 0.65,
                }
            });
        }
        loop {
            if self.showing.is_none() {
                let Some(event) = self.waiting.pop_front() else { return false };
                if let Event::Talk(_) = event {
                    return true;
                }
                self.sounds.extend(sound_of(&event));
                let from = if let Event::Moved { stack, .. } | Event::Shifted { stack, .. } = event {
                    self.actors[stack].position
                } else {
                    Vec2::ZERO
                };
                let length = self.begin(battle, art, &event);
                self.showing = Some((event, 0.0, length, from));
            }
            let Some((event, so_far, length, from)) = self.showing.take() else { return false };
            let now = so_far + seconds;
            self.carry(battle.board().grid(), &event, from, if now < length { now / length } else { 1.0 });
            if now < length {
                self.showing = Some((event, now, length, from));
                return false;
            }
            seconds = now - length;
        }
    }

    /// Returns how long the next must wait.
    fn begin(&mut self, battle: &Battle, art: &Art, event: &Event) -> f32 {
        let grid = battle.board().grid();
        match *event {
            Event::RoundBegan(round) => {
                self.round = round;
                0.0
            }
            Event::TurnBegan(id) => {
                self.active = Some(id);
                0.15
            }
            Event::Moved { stack, ref path } => {
                self.actors[stack].clip = Some(("walk", 0.0));
                path.len() as f32 * STEP_SECONDS
            }
            Event::Shifted { .. } => 0.15,
            Event::Attacked { stack, target, is_shot } => {
                self.face(stack, self.actors[target].position);
                self.face(target, self.actors[stack].position);
                self.actors[stack].clip = Some(("attack", 0.0));
                if is_shot { 0.7 } else { 0.34 }
            }
            Event::Dodged(id) => {
                self.actors[id].clip = Some(("dodge", 0.0));
                self.say(id, "Dodged".into(), look::LEARNED)
            }
            Event::Hurt { stack, damage, is_blocked, health } => {
                let (own, actor) = (&battle.stacks()[stack], &mut self.actors[stack]);
                let fallen = own.count_at(actor.health).saturating_sub(own.count_at(health));
                (actor.health, actor.clip) = (health, Some(("hit", 0.0)));
                self.bursts.push(("sparks".into(), actor.position, BURST_SECONDS / 2.0));
                if fallen > 0 {
                    self.say(stack, format!("{fallen} down"), look::TEXT);
                }
                self.say(stack, format!("{}−{damage}", if is_blocked { "Blocked " } else { "" }), look::BAD)
            }
            Event::Healed { stack, amount, health } => {
                self.actors[stack].health = health;
                self.say(stack, format!("+{amount}"), look::GOOD)
            }
            Event::Stunned(id) => self.say(id, "Stunned".into(), look::GOLD),
            Event::Boosted { stack, stat, amount } => {
                self.say(stack, format!("{stat:?} {amount:+}"), if amount < 0 { look::BAD } else { look::GOOD }) / 3.0
            }
            Event::Summoned { cell, health, .. } => {
                let facing = self.active.map_or(Facing::East, |id| self.actors[id].facing);
                self.actors.push(Actor { position: grid.centre(cell), facing, health, clip: None });
                self.bursts.push(("dust".into(), grid.centre(cell), 0.0));
                0.3
            }
            Event::Fell(id) => {
                (self.actors[id].health, self.actors[id].clip) = (0, Some(("death", 0.0)));
                0.1
            }
            Event::Used { stack, source, ref name, cell } => {
                self.face(stack, grid.centre(cell));
                self.actors[stack].clip = Some(("attack", 0.0));
                if let Some(power) = source.find(art.definitions(), name) {
                    let area = battle
                        .board()
                        .cells()
                        .filter(|&other| grid.distance(cell, other) <= u32::from(power.area).min(2));
                    self.bursts.extend(area.map(|cell| (power.emitter.clone(), grid.centre(cell), 0.0)));
                }
                self.say(stack, label(name), look::ESSENCE) + 0.2
            }
            Event::Ended(_) => {
                self.active = None;
                0.9
            }
            Event::Talk(_) => 0.0,
        }
    }

    /// Moves whoever the event moves, `part` of the way.
    fn carry(&mut self, grid: Grid, event: &Event, from: Vec2, part: f32) {
        match *event {
            Event::Shifted { stack, cell } => self.actors[stack].position = from.lerp(grid.centre(cell), part),
            Event::Moved { stack, ref path } => {
                let along = part * path.len() as f32;
                let step = (along as usize).min(path.len() - 1);
                let (from, to) =
                    (step.checked_sub(1).map_or(from, |last| grid.centre(path[last])), grid.centre(path[step]));
                self.face(stack, to);
                self.actors[stack].position = from.lerp(to, along - step as f32);
                self.actors[stack].clip.take_if(|_| part >= 1.0);
            }
            _ => {}
        }
    }

    fn face(&mut self, id: StackId, toward: Vec2) {
        let across = toward.x - self.actors[id].position.x;
        if across.abs() > 0.1 {
            self.actors[id].facing = if across < 0.0 { Facing::West } else { Facing::East };
        }
    }

    fn say(&mut self, id: StackId, text: String, colour: Color32) -> f32 {
        let place = self.actors[id].position;
        let row = self.floats.iter().filter(|float| float.place == place && float.age < 0.5).count();
        self.floats.push(Float { text, colour, place, age: 0.0, row });
        0.36
    }
}

fn sound_of(event: &Event) -> Option<&'static str> {
    Some(match event {
        Event::Attacked { is_shot: true, .. } => "shot",
        Event::Hurt { .. } => "strike",
        Event::Used { .. } => "spell",
        Event::Fell(_) => "fall",
        Event::Ended(Outcome::Won(Side::Attacker)) => "victory",
        Event::Ended(_) => "defeat",
        _ => return None,
    })
}
