//! The commands by which a script directs the world: their names, and what their arguments are.

use serde::{Deserialize, Serialize};

use crate::{Project, Span};

/// What an argument names.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
pub enum Sort {
    Text,
    Number,
    Bool,
    Node,
    Character,
    /// An adventure map.
    Map,
    /// An entity's name or id, or `party`.
    Entity,
    /// An entity, or a cell as `x,y`.
    Place,
    Region,
    /// A ground, a cover or a biome.
    Terrain,
    /// A character, an army or a kind of entity.
    Thing,
    Item,
    Sound,
    /// A piece of music, or `none`.
    Music,
    Motion,
    Ability,
    /// An army or a battle map.
    Foe,
    /// `out` or `in`.
    Fade,
}

#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Signature {
    pub name: String,
    pub description: &'static str,
    pub parameters: Vec<(String, Sort)>,
    /// How many of them must be given.
    pub required: usize,
    pub is_built_in: bool,
}

type BuiltIn = (&'static str, &'static str, usize, &'static [(&'static str, Sort)]);

#[rustfmt::skip]
const BUILT_IN: [BuiltIn; 19] = [
    ("give", "Give an item", 1, &[("item", Sort::Item), ("count", Sort::Number)]),
    ("take", "Take an item", 1, &[("item", Sort::Item), ("count", Sort::Number)]),
    ("join", "Someone joins the party", 1, &[("who", Sort::Character)]),
    ("leave", "Someone leaves the party", 1, &[("who", Sort::Character)]),
    ("unlock", "Unlock an ability", 1, &[("ability", Sort::Ability)]),
    ("travel", "Travel to a map", 1, &[("map", Sort::Map), ("to", Sort::Place)]),
    ("battle", "Fight a battle", 0, &[("against", Sort::Foe), ("on", Sort::Foe)]),
    ("move", "Move an entity", 2, &[("who", Sort::Entity), ("to", Sort::Place)]),
    ("spawn", "Spawn an entity", 2, &[("what", Sort::Thing), ("at", Sort::Place), ("talk", Sort::Node)]),
    ("remove", "Remove an entity", 1, &[("who", Sort::Entity)]),
    ("terrain", "Change a region's terrain", 2, &[("region", Sort::Region), ("to", Sort::Terrain)]),
    ("burn", "Set a building on fire", 1, &[("what", Sort::Entity)]),
    ("douse", "Put a fire out", 1, &[("what", Sort::Entity)]),
    ("pan", "Pan the camera", 1, &[("to", Sort::Place)]),
    ("camera", "Shake or swing the camera", 1, &[("motion", Sort::Motion)]),
    ("fade", "Fade out or in", 1, &[("way", Sort::Fade), ("seconds", Sort::Number)]),
    ("wait", "Wait", 1, &[("seconds", Sort::Number)]),
    ("music", "Change the music", 1, &[("music", Sort::Music)]),
    ("sound", "Play a sound", 1, &[("sound", Sort::Sound)]),
];

/// The names of the commands that Cartouche carries out.
pub fn built_in_names() -> impl Iterator<Item = &'static str> {
    BUILT_IN.iter().map(|(name, ..)| *name)
}

/// Cartouche's commands and then the team's. One that the team lists or declares is the team's, whatever its name.
pub fn signatures(project: &Project) -> Vec<Signature> {
    let manifest = project.manifest().map(|manifest| manifest.value());
    let is_teams = |name: &str| {
        manifest
            .is_some_and(|own| own.commands.contains_key(name) || own.stand_ins.commands.iter().any(|own| own == name))
    };
    let built_in =
        BUILT_IN.iter().filter(|(name, ..)| !is_teams(name)).map(|&(name, description, required, parameters)| {
            let parameters = parameters.iter().map(|&(name, sort)| (name.into(), sort)).collect();
            Signature { name: name.into(), description, parameters, required, is_built_in: true }
        });
    let declared = manifest.into_iter().flat_map(|own| &own.commands).map(|(name, parameters)| Signature {
        name: name.clone(),
        description: "",
        parameters: parameters.iter().map(|(name, sort)| (name.clone(), *sort)).collect(),
        required: parameters.len(),
        is_built_in: false,
    });
    built_in.chain(declared).collect()
}

/// Where the words of a command lie. Quotes, which are left out, or braces make one word of several.
pub fn word_spans(text: &str) -> Vec<Span> {
    let (mut spans, mut at) = (Vec::<Span>::new(), 0);
    while let Some(gap) = text[at..].find(|c: char| !c.is_whitespace()) {
        let is_quoted = text[at + gap..].starts_with('"');
        let start = at + gap + usize::from(is_quoted);
        let mut depth = 0;
        let length = text[start..].find(|c: char| {
            depth += i32::from(c == '{') - i32::from(c == '}');
            depth <= 0 && if is_quoted { c == '"' } else { c.is_whitespace() }
        });
        spans.push(start..length.map_or(text.len(), |length| start + length));
        at = length.map_or(text.len(), |length| start + length + usize::from(is_quoted));
    }
    spans
}

/// The name of a command, and then its arguments.
pub fn words(text: &str) -> Vec<&str> {
    word_spans(text).into_iter().map(|span| &text[span]).collect()
}

/// A word as a command must write it.
pub fn quoted(word: &str) -> String {
    let is_plain = !word.is_empty() && (!word.contains(char::is_whitespace) || word.starts_with('{'));
    if is_plain { word.into() } else { format!("\"{word}\"") }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn quotes_and_braces_hold_a_word_together() {
        assert_eq!(words(" move\t\"Osk's hut\"  3,4 "), ["move", "Osk's hut", "3,4"]);
        assert_eq!(words("give {$a + 1}x \"\" \"門 open"), ["give", "{$a + 1}x", "", "門 open"]);
    }
}
