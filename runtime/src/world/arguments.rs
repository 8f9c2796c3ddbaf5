//! What the arguments of commands can be, for the checks, the editor's pickers and the game alike.

use std::cell::RefCell;
use std::collections::HashMap;
use std::rc::Rc;

use cartouche_formats::command::{self, Signature, Sort};
use cartouche_formats::map::{Cell, Entity};
use cartouche_formats::{Id, Span, did_you_mean};

use super::{Build, REGION_KIND};
use crate::art::{Channel, NO_COVER, SHARED_GROUNDS};

/// Stands for the party, where an entity or a place is wanted.
pub(crate) const PARTY: &str = "party";
/// Stands for silence.
pub(super) const NO_MUSIC: &str = "none";

/// The commands of one build.
#[doc(hidden)]
pub struct Commands<'a> {
    build: &'a Build,
    pub signatures: Vec<Signature>,
    choices: RefCell<HashMap<Sort, Rc<[String]>>>,
}

/// A command of a known name, taken apart.
#[non_exhaustive]
#[doc(hidden)]
pub struct Direction<'a> {
    pub signature: &'a Signature,
    /// Each with its place in the command's text.
    pub arguments: Vec<(&'a str, Span)>,
}

/// What a script can call an entity, beside its id.
pub(super) fn name_in_scripts(entity: &Entity) -> Option<&str> {
    let spawned_as = || entity.text("army");
    entity.text("character").or(entity.text("name")).or_else(spawned_as)
}

pub(crate) fn spawn_id(what: &str, place: &str) -> Id {
    Id::from(&*format!("{what} at {place}"))
}

pub(crate) fn is_called(id: &Id, entity: &Entity, word: &str) -> bool {
    let is_spawned_as = id.as_str().strip_prefix(word).is_some_and(|rest| rest.starts_with(" at "));
    id.as_str() == word || name_in_scripts(entity) == Some(word) || is_spawned_as
}

pub(crate) fn cell_of(word: &str) -> Option<Cell> {
    let (x, y) = word.split_once(',')?;
    Some([x.trim().parse::<i16>().ok()?, y.trim().parse().ok()?].into())
}

impl<'a> Commands<'a> {
    /// A bare folder of scripts belongs to another game, whose commands only share their names with Cartouche's.
    pub fn of(build: &'a Build) -> Self {
        let mut signatures = command::signatures(&build.project);
        signatures.retain(|own| build.project.manifest().is_some() || own.name == "wait");
        Self { build, signatures, choices: RefCell::default() }
    }

    /// `text` is what stands between `<<` and `>>`.
    pub fn parse<'t>(&'t self, text: &'t str) -> Option<Direction<'t>> {
        let mut spans = command::word_spans(text);
        let name = &text[spans.first()?.clone()];
        let signature = self.signatures.iter().find(|own| own.name == name)?;
        // A battle map's name needs no quotes.
        let joined = |from: usize| Some(spans.get(from)?.start..spans.last()?.end);
        let is_map = |from: &usize| joined(*from).is_some_and(|span| self.build.project.map(&text[span]).is_some());
        if let Some((from, span)) =
            (1..3).find(is_map).filter(|_| name == "battle").and_then(|from| Some((from, joined(from)?)))
        {
            spans.splice(from.., [span]);
        }
        Some(Direction { signature, arguments: spans.drain(1..).map(|span| (&text[span.clone()], span)).collect() })
    }

    /// All that an argument can name. It is empty for a text and for a number.
    pub fn choices(&self, sort: Sort) -> Rc<[String]> {
        self.choices.borrow_mut().entry(sort).or_insert_with(|| self.gather(sort).into()).clone()
    }

    fn gather(&self, sort: Sort) -> Vec<String> {
        let Build { project, art, program, knowledge } = self.build;
        let pack = art.definitions();
        let maps = |is_arena: bool| {
            project.maps().filter(move |(_, map)| map.room.is_none() && map.battle.is_some() == is_arena)
        };
        let entities = || maps(false).flat_map(|(_, map)| map.entities()).map(|(_, entity)| entity);
        let (cast, armies) = (project.characters().map(|(name, _)| &**name), pack.armies.keys().map(String::as_str));
        let names: Vec<&str> = match sort {
            Sort::Bool => vec!["true", "false"],
            Sort::Fade => vec!["out", "in"],
            Sort::Node => program.titles().collect(),
            Sort::Character => cast.collect(),
            Sort::Map => maps(false).map(|(name, _)| name).collect(),
            Sort::Entity | Sort::Place => {
                [PARTY].into_iter().chain(entities().filter_map(name_in_scripts)).chain(cast).collect()
            }
            Sort::Region => {
                entities().filter(|entity| entity.kind == REGION_KIND).filter_map(name_in_scripts).collect()
            }
            Sort::Terrain => {
                let grounds = art.biomes().flat_map(|(_, biome)| biome.grounds.keys());
                let own = grounds.chain(pack.covers.keys()).chain(pack.biomes.keys()).map(String::as_str);
                SHARED_GROUNDS.into_iter().chain([NO_COVER]).chain(own).collect()
            }
            Sort::Thing => cast.chain(armies).chain(pack.entities.keys().map(String::as_str)).collect(),
            Sort::Item => knowledge.items.iter().map(|item| item.trim_start_matches('$')).collect(),
            Sort::Sound => art.sounds(Channel::Effects).map(|(name, _)| name).collect(),
            Sort::Music => art.sounds(Channel::Music).map(|(name, _)| name).chain([NO_MUSIC]).collect(),
            Sort::Motion => pack.motions.keys().map(String::as_str).collect(),
            Sort::Ability => pack.abilities.keys().map(String::as_str).collect(),
            Sort::Foe => maps(true).map(|(name, _)| name).chain(armies).collect(),
            _ => Vec::new(),
        };
        names.into_iter().collect::<indexmap::IndexSet<&str>>().into_iter().map(String::from).collect()
    }

    /// Why a word cannot be an argument of a sort. One with a `{value}` in it is known only in play.
    pub fn misfit(&self, sort: Sort, word: &str) -> Option<String> {
        let (project, choices) = (&self.build.project, self.choices(sort));
        let is_id = || project.maps().any(|(_, map)| map.entity(&word.into()).is_some());
        let has = |sort: Sort, word: &str| self.choices(sort).iter().any(|own| own == word);
        let (fits, noun) = match sort {
            _ if word.contains('{') => return None,
            Sort::Number if word.parse::<f32>().is_ok_and(f32::is_finite) => return None,
            Sort::Number => return Some(format!("“{word}” is not a number.")),
            Sort::Bool | Sort::Fade if !has(sort, word) => {
                return Some(format!("Write {}, not “{word}”.", choices.join(" or ")));
            }
            // One that a script spawns goes by what it was spawned as.
            Sort::Entity => (is_id() || has(Sort::Thing, word), "entity called"),
            Sort::Place => (is_id() || has(Sort::Thing, word) || cell_of(word).is_some(), "entity or cell"),
            Sort::Region => (is_id(), "region called"),
            Sort::Item => (has(sort, word.trim_start_matches('$')), "item"),
            Sort::Node => (false, "node"),
            Sort::Character => (false, "character"),
            Sort::Map => (false, "adventure map"),
            Sort::Terrain => (false, "ground, cover or biome"),
            Sort::Thing => (false, "character, army or kind of entity"),
            Sort::Sound => (false, "sound"),
            Sort::Music => (false, "music"),
            Sort::Motion => (false, "motion"),
            Sort::Ability => (false, "ability"),
            Sort::Foe => (false, "army or battle map"),
            _ => return None,
        };
        let guess = || did_you_mean(word, choices.iter().map(String::as_str));
        (!fits && !has(sort, word)).then(|| format!("There is no {noun} “{word}”.{}", guess()))
    }

    /// Each thing wrong with a command's arguments, and the argument at fault if there is one.
    pub fn faults(&self, direction: &Direction<'_>) -> Vec<(String, Option<Span>)> {
        let Direction { signature: Signature { name, parameters, required, .. }, arguments } = direction;
        let usage =
            || parameters.iter().fold(name.clone(), |usage, (own, _)| format!("{usage} {}", own.to_uppercase()));
        // The other words are likely to be in the wrong places then.
        if let Some((word, span)) = arguments.get(parameters.len()) {
            let advice =
                format!("“{word}” is one word too many for <<{}>>. Put quotes round a name with spaces.", usage());
            return vec![(advice, Some(span.clone()))];
        }
        let given = arguments.iter().zip(parameters);
        let misfits =
            given.filter_map(|((word, span), (_, sort))| Some((self.misfit(*sort, word)?, Some(span.clone()))));
        let lacking = parameters[..*required].get(arguments.len());
        misfits
            .chain(lacking.map(|(own, _)| (format!("<<{}>> lacks its {}.", usage(), own.to_uppercase()), None)))
            .collect()
    }
}
