//! The types of the JSON export. Their comments are its schema's descriptions, and so its reference page.

use std::collections::BTreeMap;

use cartouche_formats::map::{Cell, LayerId};
use cartouche_formats::yarn::{self, Destination, Kind, Part, Script};
use cartouche_formats::{self as formats, Span};
use cartouche_runtime::art::Art;
use cartouche_runtime::language::template;
use cartouche_runtime::world::{Build, walking_cost};
use indexmap::{IndexMap, IndexSet};
use schemars::JsonSchema;
use serde::Serialize;
use serde_json::{Value, json};

/// A whole project. Later versions may add keys, and take none away.
#[derive(Serialize, JsonSchema)]
pub struct Project {
    /// The version of this form: 1.
    format: u32,
    name: String,
    /// The language of the scripts, such as `en-GB`.
    language: String,
    start: Start,
    /// By name.
    characters: IndexMap<String, Character>,
    /// By name.
    locations: IndexMap<String, Location>,
    variables: Vec<Variable>,
    topics: Vec<Topic>,
    nodes: Vec<Node>,
    maps: Vec<Map>,
    /// For each table that spawn points draw from, the weight of each thing.
    spawns: IndexMap<String, IndexMap<String, u16>>,
    /// For each language's code, its texts by id.
    translations: BTreeMap<String, BTreeMap<String, String>>,
    /// The biomes, entity kinds, tilesets, units and all else that the packs define, as `pack.toml` has them.
    definitions: serde_json::Map<String, Value>,
}

/// Where play begins.
#[derive(Serialize, JsonSchema)]
struct Start {
    map: Option<String>,
    node: Option<String>,
    /// The character whose figure stands for the party.
    leader: Option<String>,
    army: Option<String>,
}

/// True or false, a number or a text.
#[derive(Serialize, JsonSchema)]
struct Scalar(#[schemars(with = "Sorts")] formats::Value);

#[derive(JsonSchema)]
#[schemars(untagged, inline)]
#[expect(dead_code, reason = "it only describes a value")]
enum Sorts {
    Bool(bool),
    Number(f64),
    Text(String),
}

#[derive(Serialize, JsonSchema)]
struct Character {
    portrait: Option<String>,
    /// The portrait for each mood.
    moods: IndexMap<String, String>,
    figure: Option<String>,
    /// As `#rrggbb`.
    colour: Option<String>,
    faction: String,
    theme: String,
    notes: String,
    /// The team's own.
    fields: BTreeMap<String, Scalar>,
}

#[derive(Serialize, JsonSchema)]
struct Location {
    backdrop: Option<String>,
    notes: String,
    /// The team's own.
    fields: BTreeMap<String, Scalar>,
}

#[derive(Serialize, JsonSchema)]
struct Variable {
    /// With its `$`.
    name: String,
    /// A smart variable has none: its formula is in its `declare`.
    initial: Option<Scalar>,
    description: String,
    /// `fact`, `topic`, `goal`, `item`, `quest`, `achievement` or `plain`.
    role: &'static str,
}

#[derive(Serialize, JsonSchema)]
struct Topic {
    title: String,
    /// The smart variable that adds its facts up.
    variable: Option<String>,
    /// The total at which each begins, the lowest first.
    tiers: IndexMap<String, f32>,
    /// The weight of each variable.
    facts: IndexMap<String, f32>,
    keywords: Vec<String>,
}

/// A card. Those of a node group share a title.
#[derive(Serialize, JsonSchema)]
struct Node {
    title: String,
    file: String,
    /// The values of each key, in order.
    headers: IndexMap<String, Vec<String>>,
    body: Vec<Statement>,
}

/// One step of a card. Expressions are in Yarn, as they were written.
#[derive(Serialize, JsonSchema)]
#[serde(tag = "type", rename_all = "kebab-case")]
enum Statement {
    Line {
        line: Line,
    },
    /// The player chooses.
    Options {
        choices: Vec<Choice>,
    },
    /// The game chooses, by saliency.
    LineGroup {
        choices: Vec<Choice>,
    },
    /// The first branch that is open plays.
    If {
        branches: Vec<Branch>,
    },
    Set {
        variable: String,
        /// With `+=` and its like written out.
        value: String,
    },
    Declare {
        variable: String,
        value: String,
    },
    Enum {
        name: String,
        /// Each with its value, if it is given one.
        cases: IndexMap<String, Option<String>>,
    },
    Jump {
        /// A title or, in braces, an expression.
        to: String,
    },
    /// As a jump, but play comes back.
    Detour {
        to: String,
    },
    Return,
    Stop,
    Call {
        expression: String,
    },
    /// For the game to carry out.
    Command {
        /// With `{0}`, `{1}` and so on for its values.
        text: String,
        values: Vec<String>,
    },
}

#[derive(Serialize, JsonSchema)]
struct Line {
    /// Such as `line:a1b2`.
    id: Option<String>,
    speaker: Option<String>,
    /// As a string table has it: with the speaker and the markup, and `{0}`, `{1}` and so on for its values.
    text: String,
    values: Vec<String>,
    /// Each without its `#`. The id is not among them.
    tags: Vec<String>,
    condition: Option<String>,
    /// Whether it plays only once.
    once: bool,
}

#[derive(Serialize, JsonSchema)]
struct Choice {
    line: Line,
    body: Vec<Statement>,
}

#[derive(Serialize, JsonSchema)]
struct Branch {
    /// An `else` has none.
    condition: Option<String>,
    once: bool,
    body: Vec<Statement>,
}

/// Also what exporting one map writes. `x` grows to the east and `y` to the south. A battle map has no scenery here.
#[derive(Serialize, JsonSchema)]
pub struct Map {
    name: String,
    /// `square`, `hex-rows` or `hex-columns`.
    grid: &'static str,
    /// `odd` or `even`: which rows sit half a cell to the east, or which columns half a cell to the south.
    #[serde(skip_serializing_if = "Option::is_none")]
    shifted: Option<&'static str>,
    width: u32,
    height: u32,
    /// From 0 to 24.
    hour: f32,
    #[serde(skip_serializing_if = "Option::is_none")]
    weather: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    music: Option<String>,
    /// With fog of war, how many cells the party sees.
    #[serde(skip_serializing_if = "Option::is_none")]
    sight: Option<u8>,
    /// Whether it is fought on.
    battle: bool,
    /// `biome`, `ground`, `cover`, `height`, `passable` and `cost`, then any others. A cell that is not passable costs 0.
    layers: IndexMap<String, Layer>,
    entities: Vec<Entity>,
    /// Of a room: its set, tags, weight and connectors, as the map's file has them.
    #[serde(skip_serializing_if = "Option::is_none")]
    room: Option<Value>,
    /// Of a level: what it was built from, likewise.
    #[serde(skip_serializing_if = "Option::is_none")]
    level: Option<Value>,
    /// What a map from Tiled keeps of it, as the map's file has that.
    #[serde(skip_serializing_if = "Option::is_none")]
    tiled: Option<Value>,
}

#[derive(Serialize, JsonSchema)]
struct Layer {
    legend: Vec<Scalar>,
    /// An index into the legend for each cell, row by row.
    cells: Vec<u32>,
    /// Of a layer of tiles: its `picture`, its `tile` size, and any `margin` and `spacing`.
    #[serde(skip_serializing_if = "Option::is_none")]
    sheet: Option<Value>,
}

#[derive(Serialize, JsonSchema)]
struct Entity {
    id: String,
    kind: String,
    x: i32,
    y: i32,
    /// `north`, `east`, `south` or `west`.
    facing: String,
    /// A `deployment` has a `side` of `attacker` or `defender`.
    fields: BTreeMap<String, Scalar>,
    /// From the middle of its cell, in cells.
    #[serde(skip_serializing_if = "Option::is_none")]
    offset: Option<[f32; 2]>,
    #[serde(skip_serializing_if = "Option::is_none")]
    size: Option<f32>,
    /// Degrees, clockwise.
    #[serde(skip_serializing_if = "Option::is_none")]
    rotation: Option<f32>,
    #[serde(skip_serializing_if = "Option::is_none")]
    variant: Option<u32>,
    /// What an object from Tiled keeps of it, as the map's file has that.
    #[serde(skip_serializing_if = "Option::is_none")]
    object: Option<Value>,
}

fn scalars<'a>(fields: impl IntoIterator<Item = (&'a String, &'a formats::Value)>) -> BTreeMap<String, Scalar> {
    fields.into_iter().map(|(name, value)| (name.clone(), Scalar(value.clone()))).collect()
}

impl Project {
    pub fn of(build: &Build) -> Self {
        let Build { project, knowledge, program, art, .. } = build;
        let characters = project.characters().map(|(name, own)| {
            let formats::cast::Character { portrait, moods, figure, colour, faction, theme, notes, fields, .. } =
                own.clone();
            let (colour, fields) = (colour.map(|own| own.to_string()), scalars(&fields));
            (name.clone(), Character { portrait, moods, figure, colour, faction, theme, notes, fields })
        });
        let locations = project.locations().map(|(name, own)| {
            (
                name.clone(),
                Location { backdrop: own.backdrop.clone(), notes: own.notes.clone(), fields: scalars(&own.fields) },
            )
        });
        let role = |name: &String| match name {
            _ if knowledge.is_fact(name) => "fact",
            _ if knowledge.topic(name).is_some() => "topic",
            _ if knowledge.is_goal(name) => "goal",
            _ if knowledge.items.contains(name) => "item",
            _ if knowledge.quests.iter().any(|quest| quest.variable == *name) => "quest",
            _ if knowledge.achievements.contains(name) => "achievement",
            _ => "plain",
        };
        let variables = program.variables().map(|own| Variable {
            name: own.name.clone(),
            initial: own.initial.clone().map(Scalar),
            description: own.description.clone(),
            role: role(&own.name),
        });
        let topics = knowledge.topics.iter().cloned().map(|own| Topic {
            facts: own.facts.into_iter().map(|fact| (fact.variable, fact.weight)).collect(),
            tiers: own.tiers.into_iter().collect(),
            title: own.title,
            variable: own.variable,
            keywords: own.keywords,
        });
        let nodes = project.scripts().flat_map(|(file, script)| {
            script.nodes().iter().map(move |node| {
                let mut headers: IndexMap<String, Vec<String>> = IndexMap::new();
                for header in node.headers.iter().filter(|own| !own.key.is_empty()) {
                    headers.entry(header.key.clone()).or_default().push(script.slice(&header.value).into());
                }
                Node { title: node.title().into(), file: file.to_string(), headers, body: block(script, &node.body) }
            })
        });
        let translations = project.translations().map(|(code, strings)| {
            (
                code.into(),
                strings
                    .entries()
                    .filter(|own| !own.text.is_empty())
                    .map(|own| (own.id.into(), own.text.into()))
                    .collect(),
            )
        });
        let start = project.start();
        Self {
            format: 1,
            name: project.name(),
            language: project.language().into(),
            start: Start { map: start.map, node: build.first_node(), leader: start.leader, army: start.army },
            characters: characters.collect(),
            locations: locations.collect(),
            variables: variables.collect(),
            topics: topics.collect(),
            nodes: nodes.collect(),
            maps: project.maps().map(|(name, map)| Map::of(name, &map.without_scenery(), art)).collect(),
            spawns: project.manifest().map(|own| own.value().spawns.clone()).unwrap_or_default(),
            translations: translations.collect(),
            // By way of text, which keeps single-precision numbers short.
            definitions: serde_json::to_string(art.definitions())
                .and_then(|text| serde_json::from_str(&text))
                .unwrap_or_default(),
        }
    }
}

fn values(script: &Script, parts: &[Part]) -> Vec<String> {
    parts.iter().filter_map(Part::expression).map(|own| script.slice(&own.span).into()).collect()
}

fn line(script: &Script, own: &yarn::Line) -> Line {
    let (id, text) = (script.line_id(own), |span: &Span| script.slice(span).to_owned());
    let parts = script.parts(own);
    Line {
        id: id.map(String::from),
        speaker: own.speaker.as_ref().map(text),
        text: template(&parts),
        values: values(script, &parts),
        tags: own.tags.iter().map(text).filter(|tag| Some(tag.as_str()) != id).collect(),
        condition: own.condition().map(|own| text(&own.span)),
        once: own.guard.as_ref().is_some_and(|guard| guard.once),
    }
}

fn block(script: &Script, statements: &[yarn::Statement]) -> Vec<Statement> {
    let text = |span: &Span| script.slice(span).to_owned();
    let choices = |all: &[yarn::Choice]| {
        all.iter().map(|own| Choice { line: line(script, &own.line), body: block(script, &own.body) }).collect()
    };
    let to = |destination: &Destination| match destination {
        Destination::Node(title) => text(title),
        Destination::Computed(title) => format!("{{{}}}", text(&title.span)),
    };
    let converted = statements.iter().filter_map(|statement| {
        Some(match &statement.kind {
            Kind::Blank | Kind::Comment | Kind::Invalid => return None,
            Kind::Line(own) => Statement::Line { line: line(script, own) },
            Kind::Options(all) => Statement::Options { choices: choices(all) },
            Kind::LineGroup(all) => Statement::LineGroup { choices: choices(all) },
            Kind::Branches { branches, .. } => {
                let branch = |own: &yarn::Branch| Branch {
                    condition: own.condition.as_ref().map(|own| text(&own.span)),
                    once: own.once,
                    body: block(script, &own.body),
                };
                Statement::If { branches: branches.iter().map(branch).collect() }
            }
            Kind::Set { variable, operator, value } => {
                let sign = script
                    .slice(&(variable.end..value.span.start))
                    .trim()
                    .chars()
                    .next()
                    .filter(|_| operator.is_some());
                let value =
                    sign.map_or(text(&value.span), |sign| format!("{} {sign} ({})", text(variable), text(&value.span)));
                Statement::Set { variable: text(variable), value }
            }
            Kind::Declare { variable, value, .. } => {
                Statement::Declare { variable: text(variable), value: text(&value.span) }
            }
            Kind::Enum { name, cases, .. } => {
                let cases = cases.iter().filter_map(|case| {
                    Some((text(case.name.as_ref()?), case.value.as_ref().map(|own| text(&own.span))))
                });
                Statement::Enum { name: text(name), cases: cases.collect() }
            }
            Kind::Jump(destination) => Statement::Jump { to: to(destination) },
            Kind::Detour(destination) => Statement::Detour { to: to(destination) },
            Kind::Return => Statement::Return,
            Kind::Stop => Statement::Stop,
            Kind::Call(own) => Statement::Call { expression: text(&own.span) },
            Kind::Command(parts) => Statement::Command { text: template(parts), values: values(script, parts) },
        })
    });
    converted.collect()
}

impl Layer {
    fn of<T: Ord + std::hash::Hash>(
        map: &formats::map::Map,
        value: impl Fn(Cell) -> T,
        scalar: fn(T) -> formats::Value,
    ) -> Self {
        let mut legend: IndexSet<T> = map.cells().map(&value).collect();
        legend.sort();
        let cells = map.cells().map(|cell| legend.get_index_of(&value(cell)).unwrap_or_default() as u32).collect();
        Self { legend: legend.into_iter().map(scalar).map(Scalar).collect(), cells, sheet: None }
    }
}

impl Map {
    pub fn of(name: &str, map: &formats::map::Map, art: &Art) -> Self {
        let named =
            |id: LayerId| (map.layer(id).name().to_owned(), Layer::of(map, |cell| &**map.get(id, cell), Into::into));
        let (number, cost) = (|own: u32| formats::Value::Number(own.into()), |cell: Cell| walking_cost(map, art, cell));
        let mut layers = IndexMap::from([LayerId::BIOME, LayerId::GROUND, LayerId::COVER].map(named));
        layers.insert("height".into(), Layer::of(map, |cell| map.level(cell).into(), number));
        layers.insert("passable".into(), Layer::of(map, |cell| cost(cell).is_some(), formats::Value::Bool));
        layers.insert("cost".into(), Layer::of(map, |cell| cost(cell).unwrap_or(0), number));
        for (id, layer) in
            map.layers().filter(|(id, own)| *id >= LayerId::REGION && !(id.is_standard() && own.is_all(id.blank())))
        {
            let (name, own) = named(id);
            layers.insert(name, Layer { sheet: layer.sheet().map(|sheet| json!(sheet)), ..own });
        }
        let entities = map.entities().map(|(id, own)| Entity {
            id: id.to_string(),
            kind: own.kind.clone(),
            x: own.cell.x,
            y: own.cell.y,
            facing: format!("{:?}", own.facing).to_lowercase(),
            fields: scalars(&own.fields),
            offset: Some(own.offset.into()).filter(|offset| *offset != [0.0; 2]),
            size: Some(own.size).filter(|size| *size != 1.0),
            rotation: Some(own.rotation).filter(|rotation| *rotation != 0.0),
            variant: own.variant,
            object: own.object.as_ref().map(|object| json!(object)),
        });
        let (grid, shifted) = map.grid().names();
        Self {
            name: name.into(),
            grid,
            shifted,
            width: map.width(),
            height: map.height(),
            hour: map.sky.hour,
            weather: map.sky.weather.as_deref().map(String::from),
            music: map.music.as_deref().map(String::from),
            sight: map.sight,
            battle: map.battle.is_some(),
            layers,
            entities: entities.collect(),
            room: map.room.as_ref().map(|own| json!(own)),
            level: map.level.as_ref().map(|own| json!(own)),
            tiled: map.tiling.as_ref().map(|tiling| json!(tiling)),
        }
    }
}
