//! Every place in a project where each name stands: in scripts, on maps and in the settings.

use std::collections::HashMap;

use cartouche_formats::pack::FieldType;
use cartouche_formats::yarn::Node;
use cartouche_formats::{FilePath, Id, Project, Span, command};
use cartouche_runtime::art::Art;
use cartouche_runtime::knowledge::Knowledge;
use cartouche_runtime::world::{NEEDS_FIELD, name_of};

use super::mentions::{self, Symbol, Usage};
use super::{Source, phrase, shown_words};
use crate::{Place, Spot};

#[derive(Debug, Default)]
pub struct References(HashMap<Symbol, Vec<Reference>>);

#[derive(Clone, Debug)]
pub struct Reference {
    pub file: FilePath,
    pub usage: Usage,
    pub(super) site: Site,
}

#[derive(Clone, Debug)]
pub(super) enum Site {
    Script {
        node: usize,
        name: Span,
        row: Span,
    },
    Field {
        entity: Id,
        field: String,
        name: Span,
    },
    /// The value of a key under `[start]`.
    Start(&'static str),
    /// The key at this path.
    Key(Vec<String>),
}

/// A piece of the project, as a list shows it.
#[derive(Clone, Debug)]
pub struct Passage {
    /// The title of its card, or the name of its map.
    pub home: String,
    pub text: String,
    pub place: Place,
}

impl References {
    pub fn gather(project: &Project, art: &Art) -> Self {
        let (mut all, mut signatures) = (Self::default(), command::signatures(project));
        signatures.retain(|_| project.manifest().is_some());
        for Source { file, script } in Source::all(project) {
            for (node, own) in script.nodes().iter().enumerate() {
                let mut mentions = mentions::in_node(script, own);
                mentions
                    .extend(mentions::in_commands(script, own, &signatures, |name| project.character(name).is_some()));
                for found in mentions {
                    all.push(found.symbol, file, found.usage, Site::Script { node, name: found.name, row: found.row });
                }
            }
        }
        all.gather_maps(project, art);
        all.gather_settings(project);
        all
    }

    fn push(&mut self, symbol: Symbol, file: &FilePath, usage: Usage, site: Site) {
        self.0.entry(symbol).or_default().push(Reference { file: file.clone(), usage, site });
    }

    fn gather_maps(&mut self, project: &Project, art: &Art) {
        for (name, map) in project.maps() {
            let file = FilePath::map(name);
            for (id, entity) in map.entities() {
                for (field, sort) in art.entity_kind(&entity.kind).iter().flat_map(|kind| &kind.fields) {
                    let Some(text) = entity.text(field) else { continue };
                    let mut push = |symbol: Symbol, usage: Usage, name: Span| {
                        self.push(symbol, &file, usage, Site::Field { entity: id.clone(), field: field.clone(), name });
                    };
                    match sort {
                        FieldType::Node => push(Symbol::Card(text.into()), Usage::Leads, 0..text.len()),
                        FieldType::Character => push(Symbol::Character(text.into()), Usage::Names, 0..text.len()),
                        FieldType::Item => {
                            let (name, usage) = (
                                text.trim_start_matches('$'),
                                if field == NEEDS_FIELD { Usage::Reads } else { Usage::Sets },
                            );
                            push(Symbol::Variable(format!("${name}")), usage, text.len() - name.len()..text.len());
                        }
                        FieldType::Condition => mentions::in_condition(text)
                            .into_iter()
                            .for_each(|own| push(own.symbol, own.usage, own.name)),
                        _ => {}
                    }
                }
            }
        }
    }

    fn gather_settings(&mut self, project: &Project) {
        let (manifest, start) = (FilePath::manifest(), project.start());
        if let Some(title) = start.node {
            self.push(Symbol::Card(title), &manifest, Usage::Leads, Site::Start("node"));
        }
        if let Some(name) = start.leader {
            self.push(Symbol::Character(name), &manifest, Usage::Names, Site::Start("leader"));
        }
        for name in project.stand_ins().variables.into_keys() {
            let symbol = Symbol::Variable(format!("${}", name.trim_start_matches('$')));
            self.push(symbol, &manifest, Usage::Sets, Site::Key(vec!["stand-ins".into(), "variables".into(), name]));
        }
        for (preset, values) in project.manifest().iter().flat_map(|manifest| &manifest.value().presets) {
            for name in values.keys() {
                let site = Site::Key(vec!["presets".into(), preset.clone(), name.clone()]);
                self.push(
                    Symbol::Variable(format!("${}", name.trim_start_matches('$'))),
                    &manifest,
                    Usage::Names,
                    site,
                );
            }
        }
        for (name, _) in project.characters() {
            self.push(
                Symbol::Character(name.clone()),
                &FilePath::cast(),
                Usage::Defines,
                Site::Key(vec![name.clone()]),
            );
        }
        for (name, _) in project.locations() {
            self.push(
                Symbol::Location(name.clone()),
                &FilePath::locations(),
                Usage::Defines,
                Site::Key(vec![name.clone()]),
            );
        }
    }

    /// In the order of the scripts, then of the maps.
    pub fn of(&self, symbol: &Symbol) -> &[Reference] {
        self.0.get(symbol).map_or(&[], Vec::as_slice)
    }

    pub fn of_variable(&self, name: &str) -> &[Reference] {
        self.of(&Symbol::Variable(name.into()))
    }

    pub fn count(&self, variable: &str, usage: Usage) -> usize {
        self.of_variable(variable).iter().filter(|reference| reference.usage == usage).count()
    }

    /// In no order.
    pub fn symbols(&self) -> impl Iterator<Item = &Symbol> {
        self.0.keys()
    }
}

/// `project` is always the one that the references were gathered from.
impl Reference {
    pub fn node<'a>(&self, project: &'a Project) -> Option<&'a Node> {
        let Site::Script { node, .. } = self.site else { return None };
        project.script(&self.file)?.nodes().get(node)
    }

    /// The bytes of the name, if it stands in a script.
    pub fn span(&self) -> Option<Span> {
        let Site::Script { name, .. } = &self.site else { return None };
        Some(name.clone())
    }

    pub fn is_detour(&self, project: &Project) -> bool {
        matches!((&self.site, project.script(&self.file)), (Site::Script { row, .. }, Some(script)) if script.slice(row).trim_start_matches(['<', ' ']).starts_with("detour"))
    }

    pub fn place(&self) -> Place {
        let spot = match &self.site {
            Site::Script { name, .. } => Spot::Offset(name.start),
            Site::Field { entity, .. } => Spot::Entity(entity.clone()),
            Site::Start(_) | Site::Key(_) => Spot::Whole,
        };
        Place { file: self.file.clone(), spot }
    }

    pub fn home<'a>(&'a self, project: &'a Project) -> &'a str {
        let file = if self.file == FilePath::manifest() { "Project settings" } else { self.file.stem() };
        self.node(project).map_or(file, Node::title)
    }

    pub fn passage(&self, project: &Project, knowledge: &Knowledge) -> Passage {
        let text = match &self.site {
            Site::Script { row, name, .. } => {
                project.script(&self.file).zip(self.node(project)).map(|(script, node)| {
                    if node.headers.iter().any(|header| header.value == *row && header.key != "when") {
                        format!("The card {}", node.title())
                    } else if self.usage == Usage::Speaks {
                        shown_words(
                            script.slice(&(name.end..row.end)).trim_start().trim_start_matches(':').trim_start(),
                        )
                    } else {
                        phrase::row(script, node, row, knowledge)
                    }
                })
            }
            Site::Field { entity, .. } => {
                let entity = project.document(&self.file).and_then(|document| document.map()?.entity(entity));
                entity.map(|entity| format!("{}, on the map", name_of(entity)))
            }
            Site::Start("node") => Some("The start of the game".into()),
            Site::Start(_) => Some("The party's leader".into()),
            Site::Key(_) => Some(if self.usage == Usage::Sets { "The game sets it" } else { "Its page" }.into()),
        };
        Passage { home: self.home(project).into(), text: text.unwrap_or_default(), place: self.place() }
    }
}
