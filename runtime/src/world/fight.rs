//! How a playthrough goes into a battle, through the parts of a stage, and back to the story.

use std::collections::BTreeSet;
use std::sync::Arc;

use cartouche_formats::map::{Cell, Entity, LayerId, Map};
use cartouche_formats::pack::Recruit;
use cartouche_formats::{Id, Value, did_you_mean};

use glam::Vec2;

use super::{Build, Game, Notice, NoticeKind};
use crate::art::Art;
use crate::battle::{
    Battle, Command, DEPLOYMENT_KIND, Event, NEXT_PART_KIND, Outcome, Refusal, Setup, SetupError, Side, TROOP_KIND,
};
use crate::generate::{self, Site, SiteError};
use crate::story::Runner;

/// The variable that tells the story how the last battle went.
pub const BATTLE_WON: &str = "$battle_won";
/// The party reaches level n at this much experience, times n squared.
const LEVEL_EXPERIENCE: u32 = 50;
/// The party's steps in which it is left alone after a battle.
const TRUCE: u8 = 6;

/// Who fights where, by name. The party attacks.
#[derive(Clone, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct Matchup {
    pub attacker: Option<String>,
    pub defender: Option<String>,
    /// A battle map. Without one, the field is generated.
    pub map: Option<String>,
}

#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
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

/// A battle in a playthrough.
#[non_exhaustive]
pub struct Fight {
    pub battle: Battle,
    /// The field in its scenery.
    pub map: Arc<Map>,
    /// From 1, in a stage of several.
    pub part: u32,
    /// Counts the playthrough's battles and their parts, to tell one from the next.
    pub number: u32,
    /// The party's map, and the cell there.
    site: Option<(Arc<Map>, Cell)>,
    encounter: Option<Id>,
}

/// What a playthrough keeps from battle to battle.
pub(super) struct Campaign {
    fight: Option<Fight>,
    /// The story, where a `<<battle>>` left it.
    pub paused: Option<Runner>,
    /// The encounter that fights once its talk is over.
    pub challenger: Option<Id>,
    beaten: BTreeSet<(String, Id)>,
    experience: u32,
    fought: u32,
    /// Why the last battle could not begin.
    failure: Option<FightError>,
    seed: u64,
}

impl Campaign {
    pub fn new(seed: u64) -> Self {
        Self {
            fight: None,
            paused: None,
            challenger: None,
            beaten: BTreeSet::new(),
            experience: 0,
            fought: 0,
            failure: None,
            seed,
        }
    }

    pub fn has_beaten(&self, map: &str, id: &Id) -> bool {
        self.beaten.iter().any(|own| own.0 == map && own.1 == *id)
    }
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

    fn of_encounter(entity: &Entity) -> Self {
        let [defender, map] = ["army", "battlefield"].map(|field| entity.text(field).map(String::from));
        Self { attacker: None, defender, map }
    }

    /// Reads `battle ARMY`, `battle MAP` or `battle ARMY MAP`; `None` for any other command.
    pub fn of_command(art: &Art, command: &str) -> Option<Self> {
        let rest = command
            .strip_prefix("battle")
            .filter(|rest| rest.is_empty() || rest.starts_with(char::is_whitespace))?
            .trim();
        let (first, after) = rest.split_once(char::is_whitespace).unwrap_or((rest, ""));
        let (army, map) = if art.definitions().armies.contains_key(first) { (first, after) } else { ("", rest) };
        let [defender, map] =
            [army, map.trim().trim_matches('"')].map(|name| Some(String::from(name)).filter(|name| !name.is_empty()));
        Some(Self { attacker: None, defender, map })
    }
}

impl Build {
    /// The field of a fight at `site`, in its scenery. A region there can pin a battle map, if the matchup names none.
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
    pub fn setup(&self, matchup: &Matchup, site: Option<Site<'_>>) -> Result<Setup, FightError> {
        let map = self.field(matchup, site)?;
        let has = |kind: &str, side: Side| {
            map.entities().any(|(_, entity)| entity.kind == kind && Side::of_troop(entity) == side)
        };
        // The party comes wherever it has room. A side with nobody at all borrows one of the pack's first two armies.
        let party = self
            .project
            .start()
            .army
            .filter(|_| has(DEPLOYMENT_KIND, Side::Attacker) || !has(TROOP_KIND, Side::Attacker));
        let stand_in = |side: Side| {
            self.art
                .definitions()
                .armies
                .keys()
                .nth(side as usize)
                .filter(|_| !has(TROOP_KIND, side))
                .map(String::as_str)
        };
        let attacker =
            Setup::army(&self.art, matchup.attacker.as_deref().or(party.as_deref()).or(stand_in(Side::Attacker)))?;
        let defender = Setup::army(&self.art, matchup.defender.as_deref().or(stand_in(Side::Defender)))?;
        Ok(Setup::new(map, [attacker, defender]))
    }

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

impl Game {
    pub fn fight(&self) -> Option<&Fight> {
        self.campaign.fight.as_ref()
    }

    /// Why the last battle could not begin, if so.
    pub fn fight_failure(&self) -> Option<&FightError> {
        self.campaign.failure.as_ref()
    }

    /// What the party has earned in battle. All its stacks share it.
    pub fn experience(&self) -> u32 {
        self.campaign.experience
    }

    /// Added to the offence and defence of the party's stacks.
    pub fn level(&self) -> u32 {
        (self.campaign.experience / LEVEL_EXPERIENCE).isqrt()
    }

    /// Passes a command to the battle. Give each [`Event::Talk`] that comes back to [`Self::interrupt`] in its turn.
    pub fn order(&mut self, command: &Command) -> Result<Vec<Event>, Refusal> {
        self.campaign.fight.as_mut().ok_or(Refusal::WrongPhase)?.battle.command(command)
    }

    /// Plays a node in the middle of a battle.
    pub fn interrupt(&mut self, node: &str) {
        if self.fight().is_some() {
            self.begin_talk(node);
        }
    }

    /// Whether a win here leads on to another part of the stage.
    pub fn has_next_part(&self) -> bool {
        self.next_part().is_some()
    }

    /// Leaves a battle that is over: for the next part of its stage, or back to the story.
    pub fn leave_fight(&mut self) {
        let (next, is_over) = (self.next_part(), |fight: &mut Fight| fight.battle.outcome().is_some());
        let Some(fight) = self.campaign.fight.take_if(is_over) else { return };
        self.talk = None;
        let (mut has_won, level) = (fight.battle.outcome() == Some(Outcome::Won(Side::Attacker)), self.level());
        if has_won {
            self.campaign.experience = self.campaign.experience.saturating_add(fight.battle.experience(Side::Attacker));
        }
        if self.level() > level {
            self.notices
                .push(Notice { kind: NoticeKind::Served, text: format!("The party reaches level {}", self.level()) });
        }
        if let Some((matchup, talk)) = next.filter(|_| has_won) {
            has_won = self.open(&matchup, fight.site.clone(), fight.encounter.clone(), Some(&fight));
            if has_won {
                return talk.into_iter().for_each(|node| self.begin_talk(&node));
            }
        }
        self.record(has_won);
        let encounter = self.entities().find(|(id, _)| Some(*id) == fight.encounter.as_ref());
        let after =
            encounter.and_then(|(_, entity)| entity.text(if has_won { "won" } else { "lost" })).map(String::from);
        self.campaign
            .beaten
            .extend(self.party.as_ref().map(|party| party.map.clone()).zip(fight.encounter).filter(|_| has_won));
        match (self.campaign.paused.take(), after) {
            (Some(paused), _) => self.run(|runner| {
                runner.return_to(paused);
                Ok(())
            }),
            (None, Some(node)) => self.begin_talk(&node),
            (None, None) => self.depart(),
        }
    }

    fn next_part(&self) -> Option<(Matchup, Option<String>)> {
        let (_, marker) = self
            .fight()?
            .map
            .entities()
            .find(|(_, entity)| entity.kind == NEXT_PART_KIND && entity.text("map").is_some())?;
        let [map, defender, talk] = ["map", "army", "talk"].map(|field| marker.text(field).map(String::from));
        Some((Matchup { attacker: None, defender, map }, talk))
    }

    fn record(&mut self, has_won: bool) {
        // A story that never asks has no such variable.
        self.runner.set(BATTLE_WON, Value::Bool(has_won)).ok();
        self.roamers.truce = TRUCE;
    }

    /// Starts the fight of the encounter that was met, unless its talk has made its condition false.
    pub(super) fn answer_challenge(&mut self) -> bool {
        let challenger = self.campaign.challenger.take().filter(|_| self.ending.is_none());
        self.roamers.truce = if challenger.is_some() { TRUCE } else { self.roamers.truce };
        let Some((id, entity)) = self.entities().find(|(id, _)| Some(*id) == challenger.as_ref()) else { return false };
        self.begin_fight(Matchup::of_encounter(entity), Some((Some(id.clone()), entity.cell)))
    }

    /// Returns whether it could begin. If not, the player is told why, and it counts as lost.
    pub(super) fn begin_fight(&mut self, matchup: Matchup, encounter: Option<(Option<Id>, Cell)>) -> bool {
        let (encounter, cell) = encounter.unzip();
        let site = self.map().cloned().zip(cell.or(self.party.as_ref().map(|party| party.cell)));
        self.party.iter_mut().for_each(|party| party.path.truncate(1));
        let has_begun = self.open(&matchup, site, encounter.flatten(), None);
        if !has_begun {
            self.record(false);
        }
        has_begun
    }

    fn open(
        &mut self,
        matchup: &Matchup,
        site: Option<(Arc<Map>, Cell)>,
        encounter: Option<Id>,
        before: Option<&Fight>,
    ) -> bool {
        self.campaign.fought += 1;
        self.campaign.failure = None;
        match self.muster(matchup, site.as_ref().map(|(map, cell)| Site { map, cell: *cell, seed: 0 }), before) {
            Ok((battle, map)) => {
                let (part, number) = (before.map_or(1, |before| before.part + 1), self.campaign.fought);
                self.campaign.fight = Some(Fight { battle, map: map.into(), part, number, site, encounter });
                true
            }
            Err(error) => {
                self.notices
                    .push(Notice { kind: NoticeKind::Problem, text: format!("The battle cannot begin. {error}") });
                self.campaign.failure = Some(error);
                false
            }
        }
    }

    fn muster(
        &self,
        matchup: &Matchup,
        site: Option<Site<'_>>,
        before: Option<&Fight>,
    ) -> Result<(Battle, Map), FightError> {
        if self.fight().is_some() {
            return Err(FightError::Busy);
        }
        let mut setup = self.build.setup(matchup, site)?;
        let absent: Vec<Id> =
            setup.map.entities().filter(|(_, entity)| !self.is_there(entity)).map(|(id, _)| id.clone()).collect();
        absent.iter().for_each(|id| drop(setup.map.replace_entity(id, None)));
        if let Some((site, party)) = site
            .zip(self.party.as_ref())
            .filter(|_| matchup.map.is_none() && setup.map.entities().all(|(_, own)| own.kind != TROOP_KIND))
        {
            enter_from(&mut setup.map, site.map.grid().centre(party.cell) - site.map.grid().centre(site.cell));
        }
        setup.levels[0] = self.level();
        if let Some(before) = before {
            let survivors = before
                .battle
                .standing()
                .map(|(_, stack)| stack)
                .filter(|stack| stack.side == Side::Attacker && !stack.is_summoned);
            setup.armies[0] =
                survivors.map(|stack| Recruit { unit: stack.kind.to_string(), count: stack.count() as u16 }).collect();
        }
        let seed = self.campaign.seed.wrapping_add(self.campaign.fought.into());
        Ok((Battle::new(&setup, self.build.art.clone(), seed)?, setup.map))
    }
}

/// Gives the attacker the end of the field that lies more toward `way`, from which the party came.
fn enter_from(map: &mut Map, way: Vec2) {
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
