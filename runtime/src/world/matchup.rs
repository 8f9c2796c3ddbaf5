//! Who fights where, and the field and the armies that follow from that.

use cartouche_formats::map::{Cell, Entity, LayerId, Map};
use cartouche_formats::{Id, Span, command, did_you_mean};
use glam::Vec2;
use serde::{Deserialize, Serialize};

use super::Build;
use crate::art::Art;
use crate::battle::{DEPLOYMENT_KIND, Setup, SetupError, Side, TROOP_KIND};
use crate::generate::{self, Site, SiteError};

/// Who fights where, by name. The party attacks.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
#[non_exhaustive]
#[doc(hidden)]
pub struct Matchup {
    pub attacker: Option<String>,
    pub defender: Option<String>,
    /// A battle map. Without one, the field is generated.
    pub map: Option<String>,
}

#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
#[doc(hidden)]
pub enum FightError {
    #[error(transparent)]
    Setup(#[from] SetupError),
    #[error(transparent)]
    Site(#[from] SiteError),
    #[error("There is no army or battle map “{name}”.{hint}")]
    Unknown { name: String, hint: String },
    #[error("“{0}” is not a battle map. Open it, and turn on Battle map in the inspector.")]
    NotABattleMap(String),
    #[error("Another battle is still being fought.")]
    Busy,
}

impl Matchup {
    pub fn on_map(name: &str) -> Self {
        Self { map: Some(name.into()), ..Self::default() }
    }

    /// That of the encounter that is placed on a cell, if one is.
    pub fn at(map: &Map, cell: Cell) -> Self {
        map.entities()
            .find(|(_, entity)| entity.cell == cell && entity.kind == super::ENCOUNTER_KIND)
            .map_or_else(Self::default, |(_, entity)| Self::of_encounter(entity))
    }

    pub(crate) fn of_encounter(entity: &Entity) -> Self {
        let [defender, map] = ["army", "battlefield"].map(|field| entity.text(field).map(String::from));
        Self { attacker: None, defender, map: map.filter(|_| !is_skirmish(entity)) }
    }

    /// Reads `battle ARMY`, `battle MAP` or `battle ARMY MAP`; `None` for any other command.
    pub fn of_command(art: &Art, text: &str) -> Option<Self> {
        let words = command::word_spans(text);
        let is_army = |word: &&Span| art.definitions().armies.contains_key(&text[Span::clone(word)]);
        let (_, arguments) = words.split_first().filter(|(name, _)| text[Span::clone(name)] == *"battle")?;
        let defender = arguments.first().filter(is_army).map(|word| text[word.clone()].to_owned());
        let rest = &arguments[usize::from(defender.is_some())..];
        let map = rest.first().zip(rest.last()).map(|(first, last)| text[first.start..last.end].to_owned());
        Some(Self { attacker: None, defender, map })
    }
}

impl Build {
    /// The field of a fight at `site`, in its scenery. A region there can pin a battle map, if the matchup names none.
    #[doc(hidden)]
    pub fn field(&self, matchup: &Matchup, site: Option<Site<'_>>) -> Result<Map, FightError> {
        site.iter().try_for_each(|site| site.check(&self.art))?;
        let region = site.and_then(|site| site.map.entity(&(&**site.map.get(LayerId::REGION, site.cell)).into()));
        Ok(match matchup.map.as_deref().or(region.and_then(|region| region.text("battlefield"))) {
            Some(name) => generate::dressed(&self.art, self.battle_map(name)?, site),
            None => {
                let plain = generate::plain(LayerId::BIOME.blank(), 0);
                generate::battlefield(&self.art, site.unwrap_or(Site { map: &plain, cell: Cell::default(), seed: 0 }))?
            }
        })
    }

    /// As [`Self::field`], with the armies.
    #[doc(hidden)]
    pub fn setup(&self, matchup: &Matchup, site: Option<Site<'_>>) -> Result<Setup, FightError> {
        let map = self.field(matchup, site)?;
        let has = |kind: &str, side: Side| {
            map.entities().any(|(_, entity)| entity.kind == kind && Side::of_troop(entity) == side)
        };
        // The party comes wherever it has room.
        let party = self
            .project
            .start()
            .army
            .filter(|_| has(DEPLOYMENT_KIND, Side::Attacker) || !has(TROOP_KIND, Side::Attacker));
        let stand_in = |side: Side| self.stand_in_army(side).filter(|_| !has(TROOP_KIND, side));
        let attacker =
            Setup::army(&self.art, matchup.attacker.as_deref().or(party.as_deref()).or(stand_in(Side::Attacker)))?;
        let defender = Setup::army(&self.art, matchup.defender.as_deref().or(stand_in(Side::Defender)))?;
        Ok(Setup::new(map, [attacker, defender]))
    }

    /// A side with nobody at all borrows one of the packs' first two armies.
    #[doc(hidden)]
    pub fn stand_in_army(&self, side: Side) -> Option<&str> {
        self.art.definitions().armies.keys().nth(side as usize).map(String::as_str)
    }

    #[doc(hidden)]
    pub fn battle_map(&self, name: &str) -> Result<&Map, FightError> {
        let known = self
            .project
            .maps()
            .filter(|(_, map)| map.battle.is_some())
            .map(|(name, _)| name)
            .chain(self.art.definitions().armies.keys().map(String::as_str));
        let map = self
            .project
            .map(name)
            .ok_or_else(|| FightError::Unknown { name: name.into(), hint: did_you_mean(name, known) })?;
        map.battle.map(|_| &**map).ok_or_else(|| FightError::NotABattleMap(name.into()))
    }
}

pub(super) fn is_skirmish(encounter: &Entity) -> bool {
    encounter.fields.get(super::SKIRMISH_FIELD) == Some(&cartouche_formats::Value::Bool(true))
}

/// Gives the attacker the end of the field that lies more toward `way`, from which the party came.
pub(super) fn enter_from(map: &mut Map, way: Vec2) {
    let marks: Vec<(Id, Entity, Side)> = map
        .entities()
        .filter(|(_, entity)| entity.kind == DEPLOYMENT_KIND)
        .filter_map(|(id, entity)| Some((id.clone(), entity.clone(), Side::of(entity)?)))
        .collect();
    let middle = |side: Side| {
        let places: Vec<Vec2> =
            marks.iter().filter(|mark| mark.2 == side).map(|mark| map.grid().centre(mark.1.cell)).collect();
        places.iter().sum::<Vec2>() / places.len().max(1) as f32
    };
    if (middle(Side::Defender) - middle(Side::Attacker)).normalize_or_zero().dot(way.normalize_or_zero()) > 0.5 {
        marks.into_iter().for_each(|(id, entity, side)| {
            drop(map.replace_entity(&id, Some(entity.with("side", side.other().name()))))
        });
    }
}
