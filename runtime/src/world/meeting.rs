//! The party's walk on its map, and what happens when it meets something there.

use std::collections::HashSet;

use cartouche_formats::map::{Cell, Entity, Grid, LayerId};
use cartouche_formats::pack::FieldType;
use cartouche_formats::{Id, Value};

use super::notice::Standing;
use super::{
    Behaviour, Build, ENCOUNTER_KIND, Game, Input, NEEDS_FIELD, NoticeKind, REGION_KIND, blocks, cells_of, field,
    find_path,
};
use crate::knowledge::words;
use crate::story::{Spot, full_hash};

pub(crate) fn entity_hash(map: &str, id: &Id) -> u64 {
    full_hash(format!("{map}\n{}", id.as_str()).as_bytes())
}

impl Build {
    pub(crate) fn field_of<'a>(&self, entity: &'a Entity, wanted: FieldType) -> Option<&'a str> {
        field(self.art.entity_kind(&entity.kind)?, entity, wanted)
    }

    pub(crate) fn talk_of<'a>(&self, entity: &'a Entity) -> Option<&'a str> {
        if entity.kind == ENCOUNTER_KIND { entity.text("talk") } else { self.field_of(entity, FieldType::Node) }
    }

    pub(crate) fn gift_of<'a>(&self, entity: &'a Entity) -> Option<&'a str> {
        let mut fields = self.art.entity_kind(&entity.kind)?.fields.iter();
        fields.find_map(|(name, sort)| entity.text(name).filter(|_| *sort == FieldType::Item && name != NEEDS_FIELD))
    }

    pub(crate) fn responds(&self, entity: &Entity) -> bool {
        let leads = [FieldType::Map, FieldType::Item].into_iter().any(|sort| self.field_of(entity, sort).is_some());
        leads || self.talk_of(entity).is_some() || entity.kind == ENCOUNTER_KIND
    }
}

impl Game {
    /// The entities of the party's map whose conditions hold, but for those who walk with it.
    pub fn entities(&self) -> impl Iterator<Item = (&Id, &Entity)> {
        let has_joined =
            |entity: &Entity| self.world.companions.iter().any(|name| entity.text("character") == Some(name));
        self.map()
            .into_iter()
            .flat_map(|map| map.entities())
            .filter(move |(_, entity)| self.is_there(entity) && !has_joined(entity))
    }

    pub(super) fn is_there(&self, entity: &Entity) -> bool {
        self.field(entity, FieldType::Condition).is_none_or(|condition| self.runner.test(condition).unwrap_or(true))
    }

    /// The node that meeting an entity starts.
    pub fn talk_of<'a>(&self, entity: &'a Entity) -> Option<&'a str> {
        self.build.talk_of(entity)
    }

    fn field<'a>(&self, entity: &'a Entity, wanted: FieldType) -> Option<&'a str> {
        self.build.field_of(entity, wanted)
    }

    /// The walk that [`Self::walk_to`] would take.
    pub fn path_to(&self, cell: Cell) -> Option<Vec<Cell>> {
        let (occupied, from) = (self.occupied(), self.party()?.next_cell());
        let is_taken =
            occupied.contains(&cell) || self.talker_at(cell).is_some_and(|(_, own)| Behaviour::of(own).is_some());
        find_path(self.map()?, &self.build.art, from, cell, is_taken, |cell| occupied.contains(&cell))
    }

    /// The cells that entities bar.
    pub(crate) fn occupied(&self) -> HashSet<Cell> {
        let (art, blocking) = (&self.build.art, self.entities().filter(|(_, entity)| blocks(&self.build.art, entity)));
        let grid = self.map().map_or(Grid::Square, |map| map.grid());
        blocking.flat_map(|(_, entity)| cells_of(art, grid, entity)).collect()
    }

    pub(super) fn set_off(&mut self, cell: Cell) -> bool {
        let path =
            self.path_to(cell).filter(|_| self.talk.is_none() && self.world.ending.is_none() && !self.is_in_battle());
        let meeting = self.talker_at(cell).map(|(id, _)| id.clone());
        let (Some(path), Some(party)) = (path, &mut self.world.party) else { return false };
        party.path = [party.next_cell()].into_iter().chain(path).collect();
        party.meeting = meeting;
        true
    }

    fn talker_at(&self, cell: Cell) -> Option<(&Id, &Entity)> {
        let talkers = self
            .entities()
            .filter(|(id, own)| self.cell_of(id, own) == cell && own.kind != REGION_KIND && self.responds(own));
        talkers.min_by_key(|(_, own)| Behaviour::of(own).is_some())
    }

    /// Whether meeting an entity starts a talk or a fight, gives or needs an item, or leads to another map.
    pub fn responds(&self, entity: &Entity) -> bool {
        self.build.responds(entity)
    }

    /// The item that meeting an entity gives.
    pub fn gift_of<'a>(&self, entity: &'a Entity) -> Option<&'a str> {
        self.build.gift_of(entity)
    }

    /// How many of an item the party holds.
    pub fn count_of(&self, item: &str) -> f64 {
        match self.runner.get(&format!("${}", item.trim_start_matches('$'))) {
            Some(Value::Number(count)) => count,
            held => f64::from(held == Some(Value::Bool(true))),
        }
    }

    /// The region with something to say that a step leads into.
    fn region_entered(&self, from: Cell, to: Cell) -> Option<(&Id, &Entity)> {
        let map = self.map()?;
        let region = Some(map.get(LayerId::REGION, to)).filter(|region| *region != map.get(LayerId::REGION, from))?;
        self.entities().find(|(id, entity)| id.as_str() == &**region && self.responds(entity))
    }

    /// Lets time pass: the map lives, and the party walks, and talks to whom it meets.
    pub fn tick(&mut self, mut seconds: f32) {
        self.glide(seconds);
        self.pass(seconds);
        while let Some((party, map)) = self.world.party.as_mut().zip(self.land.as_ref())
            && let Some(spare) = party.approach(map.grid(), seconds)
            && self.input(Input::Step)
        {
            seconds = spare;
        }
    }

    pub(super) fn take_step(&mut self) -> bool {
        let Some((party, grid)) = self.world.party.as_mut().zip(self.land.as_ref().map(|map| map.grid())) else {
            return false;
        };
        let (left, Some(cell)) = (party.cell, party.path.pop_front()) else { return false };
        party.position = grid.centre(left);
        party.face(grid.centre(cell));
        (party.cell, party.position) = (cell, grid.centre(cell));
        let meeting = party.meeting.take_if(|_| party.path.is_empty());
        self.look_around();
        let sought = meeting.and_then(|id| {
            self.entities().find(|(own, entity)| **own == id && grid.distance(self.cell_of(own, entity), cell) <= 1)
        });
        let trodden = self.talker_at(cell).filter(|(_, own)| cell != left && Behaviour::of(own).is_none());
        // What the party treads on comes first, so that no trigger can be slipped past.
        let met = trodden
            .or_else(|| self.region_entered(left, cell))
            .or(sought)
            .map(|(id, entity)| (id.clone(), entity.clone()));
        if let Some((id, entity)) = met.or_else(|| (cell != left).then(|| self.roam()).flatten()) {
            let place = grid.centre(self.cell_of(&id, &entity));
            self.meet(id, &entity, place);
        }
        true
    }

    pub(super) fn meet(&mut self, id: Id, entity: &Entity, place: glam::Vec2) {
        let Some(party) = &mut self.world.party else { return };
        party.path.clear();
        party.meeting = None;
        if entity.kind != REGION_KIND {
            party.face(place);
        }
        let (map, from) = (party.map.clone(), party.cell);
        if let Some((actor, land)) = self.world.actors.get_mut(&id).zip(self.land.as_ref()) {
            actor.stride = super::Stride::at(actor.stride.cell, actor.stride.facing);
            actor.stride.face(land.grid(), from);
        }
        self.runner.note(Spot::Met(entity_hash(&map, &id)));
        if let Some(key) = entity.text(NEEDS_FIELD) {
            let has_key = self.count_of(key) > 0.0;
            self.sounds.push(if has_key { "gate" } else { "locked" }.into());
            if !has_key {
                return self.tell(NoticeKind::Locked, format!("Locked. It needs the {}.", words(key)));
            }
            self.tell(NoticeKind::Item, format!("Opened with the {}.", words(key)));
            self.change_entity(&map, &id, |change| change.is_open = true);
            self.runner.note(Spot::Unlocked(entity_hash(&map, &id)));
        }
        if let Some(item) = self.gift_of(entity) {
            let before = Standing::of(self);
            match self.runner.hand_over(item, 1.0) {
                true => self.change_entity(&map, &id, |change| change.is_gone = true),
                false => self.complain(format!("There is no item “{item}” to pick up.")),
            }
            self.announce(&before);
        }
        self.world.challenger = (entity.kind == ENCOUNTER_KIND).then_some(id);
        let entrance = self.field(entity, FieldType::Entrance).map(Id::from);
        self.world.departure = self.field(entity, FieldType::Map).map(|map| (map.into(), entrance));
        match self.talk_of(entity) {
            Some(node) => self.begin_talk(node),
            None => self.depart(),
        }
    }

    /// Does what waits for a talk to be over.
    pub(super) fn depart(&mut self) {
        if self.is_in_battle() || self.answer_challenge() {
            return;
        }
        let Some((name, entrance)) = self.world.departure.take().filter(|_| self.world.ending.is_none()) else {
            return;
        };
        let cell = entrance.and_then(|id| Some(self.build.project.map(&name)?.entity(&id)?.cell));
        self.arrive(&name, cell);
    }
}
