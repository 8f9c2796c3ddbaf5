//! What there is to translate, beside the lines that are spoken.

use std::collections::HashSet;

use cartouche_formats::yarn::Part;

use crate::knowledge::label;
use crate::world::{Build, name_of};

#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
#[doc(hidden)]
pub struct Text {
    /// Such as `character:Wren`.
    pub id: String,
    pub source: String,
    pub sort: Sort,
}

/// What a text is of.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
#[doc(hidden)]
pub enum Sort {
    Character,
    Topic,
    Tier,
    /// A fact, a goal, an item or an achievement.
    Variable,
    /// What the journal says of one of those.
    Description,
    /// Of a quest, a hub or an ending.
    Caption,
    Stakes,
    Stage,
    Entity,
    Unit,
    /// An ability, a spell or a trait.
    Power,
    /// What one of those does.
    Effect,
}

/// A line as a string table has it: with `{0}`, `{1}` and so on for its values.
#[doc(hidden)]
pub fn template(parts: &[Part]) -> String {
    let mut numbers = 0..;
    let piece = |part: &Part| match part {
        Part::Text(text) => text.clone(),
        Part::Expression(_) => format!("{{{}}}", numbers.next().unwrap_or(0)),
    };
    parts.iter().map(piece).collect::<String>().trim().into()
}

/// The names and other short texts that players see. One wording is listed once, and so has one translation.
#[doc(hidden)]
pub fn names(build: &Build) -> Vec<Text> {
    let (project, knowledge, pack, mut texts) = (&build.project, &build.knowledge, build.art.definitions(), Vec::new());
    let mut seen: HashSet<String> = HashSet::new();
    let mut add = |sort: Sort, id: String, source: String| {
        texts.extend((!source.is_empty() && (seen.insert(source.clone()) || sort == Sort::Stage)).then_some(Text {
            id,
            source,
            sort,
        }))
    };
    let nodes = || project.scripts().flat_map(|(_, script)| script.nodes().iter().map(move |node| (script, node)));
    let played = nodes().filter(|(_, node)| node.value("style") != Some("note") && node.value("kind") != Some("quest"));
    let speakers =
        played.flat_map(|(script, node)| node.lines().filter_map(|line| Some(script.slice(line.speaker.as_ref()?))));
    for name in
        project.characters().map(|(name, _)| name.as_str()).chain(speakers.filter(|name| !name.contains(['{', '['])))
    {
        add(Sort::Character, format!("character:{name}"), name.into());
    }
    for topic in &knowledge.topics {
        add(Sort::Topic, format!("topic:{}", topic.title), label(&topic.title));
        topic.tiers.iter().for_each(|(tier, _)| add(Sort::Tier, format!("tier:{tier}"), tier.clone()));
    }
    let facts = knowledge.topics.iter().flat_map(|topic| &topic.facts).map(|fact| (&fact.variable, true));
    let others =
        knowledge.goals.iter().map(|goal| &goal.variable).chain(&knowledge.items).chain(&knowledge.achievements);
    for (name, is_fact) in facts.chain(others.map(|name| (name, false))) {
        let about = build
            .program
            .variable(name)
            .map(|own| own.description.clone())
            .filter(|_| !knowledge.is_goal(name))
            .unwrap_or_default();
        if !is_fact || about.is_empty() {
            add(Sort::Variable, format!("variable:{}", &name[1..]), label(name));
        }
        add(Sort::Description, format!("about:{}", &name[1..]), about);
    }
    for (script, node) in nodes() {
        let (title, kind) = (node.title(), node.value("kind"));
        if matches!(kind, Some("quest" | "hub")) || node.value("tags").is_some_and(|tags| tags.contains("ending")) {
            add(Sort::Caption, format!("caption:{title}"), build.caption(title));
        }
        add(Sort::Stakes, format!("stakes:{title}"), node.value("stakes").unwrap_or_default().into());
        for (line, id) in
            node.lines().filter(|_| kind == Some("quest")).filter_map(|line| Some((line, script.line_id(line)?)))
        {
            add(Sort::Stage, id.into(), script.slice(&line.text).replace('\\', ""));
        }
    }
    let entities = project.maps().flat_map(|(_, map)| map.entities()).filter(|(_, own)| own.text("name").is_some());
    for (_, entity) in entities.filter(|(_, own)| own.object.is_none() || build.responds(own)) {
        add(Sort::Entity, format!("entity:{}", name_of(entity)), name_of(entity));
    }
    // A story with no maps has no battles, unless it brings troops of its own.
    if project.maps().next().is_some() || project.packs().any(|(_, own)| !own.value().units.is_empty()) {
        pack.units.keys().for_each(|name| add(Sort::Unit, format!("unit:{name}"), label(name)));
        let powers = pack.abilities.iter().chain(&pack.spells).map(|(name, own)| (name, &own.description));
        for (name, about) in powers.chain(pack.traits.iter().map(|(name, own)| (name, &own.description))) {
            add(Sort::Power, format!("power:{name}"), label(name));
            add(Sort::Effect, format!("effect:{name}"), about.clone());
        }
    }
    texts
}
