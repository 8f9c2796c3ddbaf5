//! The whole game as its hubs, moral choices, battles and endings, and the routes between them.
//!
//! A route follows every jump and detour, whatever its condition.

use std::collections::{BTreeMap, BTreeSet, HashMap, HashSet, VecDeque};

use cartouche_formats::pack::FieldType;
use cartouche_formats::yarn::Node;
use cartouche_runtime::knowledge::Knowledge;
use cartouche_runtime::world::{self, Build};

use super::{CardKind, Source, Target};

#[derive(Clone, Debug, Default, PartialEq)]
pub struct StoryMap {
    pub stops: Vec<Stop>,
    /// In the order of the stops that they leave.
    pub routes: Vec<Route>,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Stop {
    pub kind: StopKind,
    /// A card's title, or a map's name.
    pub name: String,
    /// What is at stake, or where it takes place.
    pub detail: String,
    pub backdrop: Option<String>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum StopKind {
    Start,
    /// Where the party walks from talk to talk.
    Map,
    Hub,
    Dilemma,
    /// A card with a `<<battle>>` command.
    Battle,
    Ending,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Route {
    pub from: usize,
    pub to: usize,
    /// The fewest cards that lie between the two.
    pub cards_between: usize,
}

/// Where the nodes of one title lead.
#[derive(Default)]
struct Ways {
    targets: Vec<Target>,
    stop: Option<usize>,
}

fn stop_kind(node: &Node) -> Option<StopKind> {
    match CardKind::of(node) {
        CardKind::Hub => Some(StopKind::Hub),
        CardKind::Dilemma => Some(StopKind::Dilemma),
        CardKind::Ending => Some(StopKind::Ending),
        _ => node.statements().any(|own| super::card::foe_of(own).is_some()).then_some(StopKind::Battle),
    }
}

impl StoryMap {
    pub fn of(build: &Build, knowledge: &Knowledge) -> Self {
        let (project, first) = (&build.project, build.first_node());
        let (mut map, mut ways) = (Self::default(), HashMap::<&str, Ways>::new());
        let mut callers: HashMap<String, Vec<(&str, usize)>> = HashMap::new();
        for source in Source::all(project) {
            for node in source.script.nodes().iter().filter(|node| CardKind::of(node).is_played()) {
                let own = ways.entry(node.title()).or_default();
                for exit in source.exits(node, knowledge) {
                    if let Target::Detour(title) = &exit.target {
                        callers.entry(title.clone()).or_default().push((node.title(), own.targets.len() + 1));
                    }
                    own.targets.push(exit.target);
                }
                let kind = stop_kind(node).or((first.as_deref() == Some(node.title())).then_some(StopKind::Start));
                if let (Some(kind), None) = (kind, own.stop) {
                    own.stop = Some(map.stops.len());
                    let of_location = || project.location(node.value("location")?)?.backdrop.clone();
                    let detail = node.value("stakes").or(node.value("location")).unwrap_or_default().into();
                    let backdrop = node.value("backdrop").map(String::from).or_else(of_location);
                    map.stops.push(Stop { kind, name: node.title().into(), detail, backdrop });
                }
            }
        }
        let (cards, mut home) = (map.stops.len(), None);
        let mut beginnings: Vec<Vec<Target>> =
            map.stops.iter().map(|stop| ways[stop.name.as_str()].targets.clone()).collect();
        for (name, own) in project.maps().filter(|(_, map)| map.battle.is_none() && map.room.is_none()) {
            let talks = own
                .entities()
                .filter_map(|(_, entity)| world::field(build.art.entity_kind(&entity.kind)?, entity, FieldType::Node));
            let talks: Vec<Target> = talks.map(|title| Target::Jump(title.into())).collect();
            if !talks.is_empty() {
                let is_start = project.start().map.is_none_or(|start| start == name);
                home = home.or(is_start.then_some(map.stops.len()));
                let detail = format!("{} to talk to", talks.len());
                map.stops.push(Stop { kind: StopKind::Map, name: name.into(), detail, backdrop: None });
                beginnings.push(talks);
            }
        }
        for (from, targets) in beginnings.into_iter().enumerate() {
            let stop = &map.stops[from];
            let returns = callers.get(&stop.name).filter(|_| from < cards).map_or(&[][..], Vec::as_slice);
            let reached =
                follow(&ways, targets, returns, home.filter(|_| from < cards && stop.kind != StopKind::Ending));
            map.routes.extend(reached.into_iter().filter(|(to, _)| *to != from).map(|(to, cards_between)| Route {
                from,
                to,
                cards_between,
            }));
        }
        let stop_of = |name: &str| map.stops.iter().position(|stop| stop.kind == StopKind::Map && stop.name == name);
        for (name, own) in project.maps() {
            let doors = own
                .entities()
                .filter_map(|(_, entity)| world::field(build.art.entity_kind(&entity.kind)?, entity, FieldType::Map));
            let doors: BTreeSet<(usize, usize)> = doors.filter_map(|other| stop_of(name).zip(stop_of(other))).collect();
            map.routes.extend(doors.into_iter().filter(|(from, to)| from != to).map(|(from, to)| Route {
                from,
                to,
                cards_between: 0,
            }));
        }
        map
    }
}

/// The stops that `targets` lead to, each with the fewest cards on the way. Where the talk ends, play goes on
/// from each of `returns`, a card and its exit after a detour; or else on the map `home`.
fn follow(
    ways: &HashMap<&str, Ways>,
    targets: Vec<Target>,
    returns: &[(&str, usize)],
    home: Option<usize>,
) -> BTreeMap<usize, usize> {
    let mut reached: BTreeMap<usize, usize> = BTreeMap::new();
    let mut seen: HashSet<(&str, bool)> = HashSet::new();
    // Each with the cards before it, and whether it is in a detour of its own, whose end is not the talk's.
    let mut pending: VecDeque<(&Target, usize, bool)> = targets.iter().map(|target| (target, 0, false)).collect();
    let mut returns = returns;
    while let Some((target, cards, is_aside)) = pending.pop_front() {
        let is_aside = is_aside && !matches!(target, Target::Jump(_)) || matches!(target, Target::Detour(_));
        match target.title().and_then(|title| ways.get_key_value(title)) {
            Some((_, Ways { stop: Some(stop), .. })) => _ = reached.entry(*stop).or_insert(cards),
            Some((title, own)) if seen.insert((title, is_aside)) => {
                pending.extend(own.targets.iter().map(|next| (next, cards + 1, is_aside)))
            }
            None if *target == Target::Open && !is_aside => {
                if let (Some(home), []) = (home, returns) {
                    reached.entry(home).or_insert(cards);
                }
                for (caller, next) in std::mem::take(&mut returns) {
                    match &ways[caller] {
                        Ways { stop: Some(stop), .. } => _ = reached.entry(*stop).or_insert(cards),
                        own => pending.extend(own.targets[*next..].iter().map(|next| (next, cards + 1, false))),
                    }
                }
            }
            _ => {}
        }
    }
    reached
}
