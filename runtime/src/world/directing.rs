//! Carries out the commands by which a script directs the world.

use std::collections::{BTreeMap, BTreeSet};

use cartouche_formats::Id;
use cartouche_formats::map::{Cell, Entity, Facing};

use super::arguments::{NO_MUSIC, PARTY, cell_of, is_called, spawn_id};
use super::build::nearest_footing;
use super::{Commands, Game, Matchup, NoticeKind, Talk};
use crate::knowledge::label;

const FADE_SECONDS: f32 = 0.6;
const LONGEST_WAIT: f32 = 60.0;
const BATTLE_MUSIC: &str = "battle";

/// What the story does after a command.
pub(super) enum Sequel {
    GoOn,
    Pause(f32),
    Fight,
}

impl Game {
    /// The music that belongs to this moment, by its name in the pack.
    pub fn music(&self) -> Option<&str> {
        let of_map = |name: &str| self.build.project.map(name)?.music.as_deref();
        let music = match self.fight() {
            Some(fight) => fight.venue.matchup.map.as_deref().and_then(of_map).or(Some(BATTLE_MUSIC)),
            None if self.is_in_battle() => Some(BATTLE_MUSIC),
            None => (self.world.music.as_deref())
                .or_else(|| self.talk()?.music.as_deref())
                .or_else(|| of_map(&self.party()?.map)),
        };
        music.filter(|name| *name != NO_MUSIC)
    }

    /// The cell that `<<pan>>` has sent the camera to.
    pub fn focus(&self) -> Option<Cell> {
        self.world.focus
    }

    /// Whether `<<fade out>>` is in force.
    pub fn is_dark(&self) -> bool {
        self.world.is_dark
    }

    /// Those who have joined the party.
    pub fn companions(&self) -> &[String] {
        &self.world.companions
    }

    /// The abilities that have been unlocked, and by unit those that have been given out.
    pub fn abilities(&self) -> (&BTreeSet<String>, &BTreeMap<String, String>) {
        (&self.world.unlocked, &self.world.abilities)
    }

    pub(super) fn direct(&mut self, text: &str, talk: &mut Talk) -> Sequel {
        if self.is_unseen && self.build.project.manifest().is_none() {
            return Sequel::GoOn;
        }
        let build = self.build.clone();
        let commands = Commands::of(&build);
        let Some(direction) =
            commands.parse(text).filter(|own| own.signature.is_built_in || !commands.faults(own).is_empty())
        else {
            self.tell(NoticeKind::Command, text.into());
            return Sequel::GoOn;
        };
        let words: Vec<&str> = direction.arguments.iter().map(|(word, _)| *word).collect();
        let done = match (&*direction.signature.name, commands.faults(&direction).into_iter().next()) {
            // One that cannot begin counts as lost, and says why.
            ("battle", _) if direction.signature.is_built_in => Ok(self.direct_battle(text)),
            (_, Some((fault, _))) => Err(fault),
            (name, None) => self.carry_out(name, &words, talk),
        };
        done.unwrap_or_else(|fault| {
            self.complain(format!("<<{text}>> was left out. {fault}"));
            Sequel::GoOn
        })
    }

    fn direct_battle(&mut self, text: &str) -> Sequel {
        if !self.begin_fight(Matchup::of_command(&self.build.art, text).unwrap_or_default(), None) {
            return Sequel::GoOn;
        }
        let frames = self.runner.frames();
        self.runner.watch().iter_mut().for_each(|watch| watch.before_battle.clone_from(&frames));
        self.world.paused = Some(self.runner.bookmark());
        self.runner.stop();
        Sequel::Fight
    }

    /// The arguments are of the right sorts.
    fn carry_out(&mut self, name: &str, words: &[&str], talk: &mut Talk) -> Result<Sequel, String> {
        let seconds = |word: &str| word.parse().unwrap_or(0.0_f32).clamp(0.0, LONGEST_WAIT);
        let here = self.party().map(|party| party.map.clone()).unwrap_or_default();
        match (name, words) {
            ("wait", [time]) => return Ok(Sequel::Pause(seconds(time))),
            ("fade", [way, time @ ..]) => {
                self.world.is_dark = *way == "out";
                return Ok(Sequel::Pause(time.first().map_or(FADE_SECONDS, |time| seconds(time))));
            }
            ("music", &[music]) => self.world.music = Some(music.into()),
            ("sound", &[sound]) => self.sounds.push(sound.into()),
            ("camera", &[motion]) => self.camera_move = Some(motion.into()),
            ("pan", &[place]) => {
                let about = self.entity_on(&here, place).map(|(id, entity)| self.cell_of(&id, &entity));
                let cell = about.map_or_else(|| self.cell_on(&here, place), Ok)?;
                (self.world.focus, talk.backdrop) = (Some(cell).filter(|_| place != PARTY), None);
                self.look_around();
            }
            ("join", &[who]) if !self.companions().iter().any(|own| own == who) => {
                self.world.companions.push(who.into());
                self.tell(NoticeKind::Party, format!("{who} joins the party"));
            }
            ("leave", &[who]) if self.companions().iter().any(|own| own == who) => {
                self.world.companions.retain(|own| own != who);
                self.tell(NoticeKind::Party, format!("{who} leaves the party"));
            }
            ("unlock", &[ability]) if self.world.unlocked.insert(ability.into()) => {
                self.tell(
                    NoticeKind::Party,
                    format!("New ability: {}. Give it to a unit on the party screen.", label(ability)),
                );
            }
            ("travel", [map, place @ ..]) => {
                let cell = place.first().map(|place| self.cell_on(map, place)).transpose()?;
                self.arrive(map, cell);
                talk.backdrop = None;
            }
            ("move", &[PARTY, place]) => self.arrive(&here, Some(self.cell_on(&here, place)?)),
            ("move", &[who, place]) => {
                let (map, id, entity) = self.entity_called(who)?;
                let cell = self.room_at(&map, place)?;
                let facing = if cell.x < entity.cell.x { Facing::West } else { Facing::East };
                let facing = super::plan(&self.build.art, &entity).map_or(facing, |_| entity.facing);
                self.change_entity(&map, &id, |change| change.place = Some((cell, facing)));
            }
            ("spawn", [what, place, talk @ ..]) => {
                let (cell, id) = (self.room_at(&here, place)?, spawn_id(what, place));
                let spawn = Some((String::from(*what), talk.first().map(|&node| node.into())));
                self.change_entity(&here, &id, |change| {
                    (change.spawn, change.place, change.is_gone) = (spawn, Some((cell, Facing::East)), false)
                });
            }
            ("remove", &[who]) => {
                let (map, id, _) = self.entity_called(who)?;
                self.change_entity(&map, &id, |change| change.is_gone = true);
            }
            (verb @ ("burn" | "douse"), &[what]) => {
                let (map, id, _) = self.entity_called(what)?;
                self.change_entity(&map, &id, |change| change.is_burning = verb == "burn");
            }
            ("terrain", &[region, terrain]) => {
                let (map, id, _) = self.entity_called(region)?;
                let (all, own) = (&mut self.changes_on(&map).terrain, (id, terrain.into()));
                all.retain(|old| *old != own);
                all.push(own);
                self.refit_land();
            }
            // The runner itself gives and takes.
            _ => {}
        }
        Ok(Sequel::GoOn)
    }

    fn entity_on(&self, name: &str, word: &str) -> Option<(Id, Entity)> {
        let is_here = self.party().is_some_and(|party| party.map == name);
        let map = self.land.clone().filter(|_| is_here).or_else(|| self.changed_map(name))?;
        let found = map
            .entities()
            .filter(|(id, entity)| is_called(id, entity, word))
            .min_by_key(|(_, entity)| !self.is_there(entity));
        found.map(|(id, entity)| (id.clone(), entity.clone()))
    }

    /// On the party's map, or else on any other.
    fn entity_called(&self, word: &str) -> Result<(String, Id, Entity), String> {
        let others = self.build.project.maps().filter(|(_, map)| map.is_land()).map(|(name, _)| name);
        let mut maps = self.party().map(|party| party.map.as_str()).into_iter().chain(others);
        let found = maps.find_map(|map| self.entity_on(map, word).map(|(id, entity)| (map.into(), id, entity)));
        found.ok_or_else(|| format!("“{word}” is on no map."))
    }

    fn cell_on(&self, map: &str, place: &str) -> Result<Cell, String> {
        let party = self.party().filter(|party| place == PARTY && party.map == map).map(|party| party.cell);
        let cell = party.or_else(|| Some(self.entity_on(map, place)?.1.cell)).or(cell_of(place));
        let is_inside = |cell: &Cell| self.bare_map(map).is_some_and(|map| map.contains(*cell));
        cell.filter(is_inside).ok_or_else(|| format!("“{place}” is not on the map “{map}”."))
    }

    /// The free cell nearest to a place, which is never the party's.
    fn room_at(&self, name: &str, place: &str) -> Result<Cell, String> {
        let wanted = self.cell_on(name, place)?;
        let mut map = self.changed_map(name).map(std::sync::Arc::unwrap_or_clone).ok_or("There is no map.")?;
        if let Some(party) = self.party().filter(|party| party.map == name) {
            map.replace_entity(&PARTY.into(), Some(Entity::new(PARTY, party.cell)));
        }
        Ok(nearest_footing(&map, &self.build.art, wanted))
    }
}
