//! Levels that are built anew on each visit.

use std::sync::Arc;

use cartouche_formats::map::Map;
use cartouche_formats::map::room::Level;

use super::Game;
use crate::generate::rooms;

impl Game {
    /// A map before play has changed it. A level is as it was built for the party's visit.
    pub(super) fn bare_map(&self, name: &str) -> Option<&Arc<Map>> {
        self.built.as_ref().filter(|(own, _)| own == name).map(|(_, map)| map).or(self.build.project.map(name))
    }

    /// Returns whether the party comes to a level that is new to it.
    pub(super) fn visit(&mut self, name: &str) -> bool {
        if self.party().is_some_and(|party| party.map == name) {
            return false;
        }
        let is_fresh = self.build.project.map(name).is_some_and(|map| map.is_fresh());
        self.world.level_seed = is_fresh.then(|| self.world.dice.number());
        is_fresh.then(|| self.world.changes.remove(name));
        self.build_level(name);
        is_fresh
    }

    /// If it cannot be built, the player is told why, and gets the map as it is stored.
    pub(super) fn build_level(&mut self, name: &str) {
        let stored = self.build.project.map(name).filter(|map| map.is_fresh()).cloned();
        let built = stored.zip(self.world.level_seed).and_then(|(stored, seed)| {
            let mut level = Level::clone(stored.level.as_ref()?);
            level.seed = seed;
            let built = rooms::build(&self.build, &level)
                .map_err(|error| self.complain(format!("“{name}” cannot be built anew. {error}")));
            let mut map = built.ok()?.map;
            (map.sky, map.music, map.sight) = (stored.sky.clone(), stored.music.clone(), stored.sight);
            Some((name.to_owned(), Arc::new(map)))
        });
        self.built = built;
    }
}
