//! Renames a card, a variable, a character or a location, with everything that refers to it.

use std::collections::BTreeMap;

use cartouche_formats::command::{self, Sort};
use cartouche_formats::map::Entity;
use cartouche_formats::renames::{Named, Rename};
use cartouche_formats::yarn::{self, Kind};
use cartouche_formats::{Document, FilePath, Id, Project, did_you_mean};
use cartouche_runtime::art::Art;
use cartouche_runtime::knowledge::Knowledge;

use super::references::Site;
use super::{References, Source, Symbol, Usage, back_to_front, mentions, topics, variable_from};
use crate::{Edit, EditError, operations, settings};

/// The edits follow the name into locked cards too, so make them with [`crate::Editor::perform_through_locks`].
pub fn rename(project: &Project, art: &Art, old: &Symbol, new: &str) -> Result<Vec<Edit>, EditError> {
    let (references, new) = (References::gather(project, art), old.named(new));
    check(project, &references, old, &new)?;
    let name = if let Symbol::Variable(name) = &new { &name[1..] } else { new.name() };
    let mut edits: Vec<Edit> = Vec::new();
    // One settings file can hold a name several times, so each edit to one is made for what the last has left.
    let (mut settled, mut keyed) = (project.clone(), Vec::<Edit>::new());
    let mut entities: BTreeMap<(&FilePath, &Id), Entity> = BTreeMap::new();
    for reference in references.of(old).iter().rev() {
        let file = &reference.file;
        match &reference.site {
            Site::Script { name: range, row, .. } => {
                let before = project
                    .script(file)
                    .and_then(|script| script.text().get(row.start..range.start))
                    .unwrap_or_default();
                let is_bare_argument = before.starts_with("<<") && before.ends_with(char::is_whitespace);
                let text = if is_bare_argument { command::quoted(name) } else { name.into() };
                edits.push(Edit::Text { file: file.clone(), range: range.clone(), text })
            }
            Site::Field { entity: id, field, name: range } => {
                let found = || project.document(file)?.map()?.entity(id).cloned();
                let Some(entity) = entities.remove(&(file, id)).or_else(found) else { continue };
                let mut text = entity.text(field).unwrap_or_default().to_owned();
                text.replace_range(range.clone(), name);
                entities.insert((file, id), entity.with(field, &text));
            }
            Site::Start(key) => {
                let edit = settings::set(&settled, file, &["start", key], Some(name))?;
                edit.clone().apply(&mut settled)?;
                keyed.push(edit);
            }
            Site::Key(path) => {
                let edit =
                    settings::rename_key(&settled, file, &path.iter().map(String::as_str).collect::<Vec<_>>(), name)?;
                edit.clone().apply(&mut settled)?;
                keyed.push(edit);
            }
        }
    }
    let changed = entities.into_iter().map(|((file, id), entity)| Edit::Entity {
        file: file.clone(),
        id: id.clone(),
        entity: Some(entity),
    });
    let kind = match old {
        Symbol::Card(_) => Some(Named::Node),
        Symbol::Variable(_) => Some(Named::Variable),
        Symbol::Character(_) => Some(Named::Character),
        Symbol::Location(_) => None,
    };
    let note =
        kind.filter(|_| *old != new).map(|kind| note_rename(project, &Rename::new(kind, old.name(), new.name())));
    let levels = operations::change_levels(project, |level| {
        let items = level.keys.iter_mut().chain(&mut level.treasure);
        let is_old = |item: &&mut String| *old == Symbol::Variable(format!("${}", item.trim_start_matches('$')));
        items.filter(is_old).for_each(|item| *item = name.into())
    });
    Ok(back_to_front(edits).into_iter().chain(keyed).chain(levels).chain(changed).chain(note).collect())
}

/// As [`rename`]. A topic, a goal or their like also takes along the variable that was named after it.
pub fn retitle(project: &Project, art: &Art, old: &Symbol, new: &str) -> Result<Vec<Edit>, EditError> {
    let (mut edits, variable) = (rename(project, art, old, new)?, variable_from(old.name()));
    let card = Source::find(project, old.name()).filter(|_| matches!(old, Symbol::Card(_)));
    if card.is_some_and(|(source, node)| {
        node.value("kind").is_some_and(|kind| Knowledge::KINDS.contains(&kind))
            && topics::declares(&source, node, &variable).is_some()
    }) {
        let mut renamed = project.clone();
        operations::apply(&mut renamed, edits.clone())?;
        // It keeps its name if the new one is taken.
        edits.extend(rename(&renamed, art, &Symbol::Variable(variable), &variable_from(new)).unwrap_or_default());
    }
    Ok(edits)
}

/// Adds to `renames.toml`, so that saves can follow.
pub(crate) fn note_rename(project: &Project, rename: &Rename) -> Edit {
    let file = FilePath::renames();
    let Some(old) = project.document(&file).map(Document::text) else {
        let text = format!("# Old names, oldest first, so that saves can follow them.\n\n{}", rename.text());
        return Edit::File { document: Document::parse(&file, text), file };
    };
    let text = format!("\n{}", rename.text()).replace('\n', if old.contains("\r\n") { "\r\n" } else { "\n" });
    Edit::Text { file, range: old.len()..old.len(), text }
}

/// Follows a map's new name into commands and hubs.
pub(crate) fn rename_map_in_scripts(project: &Project, old: &str, new: &str) -> Vec<Edit> {
    let (signatures, mut edits) = (command::signatures(project), Vec::<Edit>::new());
    for source in Source::all(project).filter(|source| source.script.text().contains(old)) {
        let script = source.script;
        for node in script.nodes() {
            let header = node.header("map").filter(|header| script.slice(&header.value) == old);
            edits.extend(header.map(|header| source.replace(&header.value, new)));
            for found in node.statements().map(|statement| mentions::arguments(script, statement, &signatures)) {
                // A battle map's name may stand without quotes.
                let end = found.last().map_or(0, |(.., span)| span.end);
                let maps = found.iter().filter(|(_, sort, _)| matches!(sort, Sort::Map | Sort::Foe));
                let mut spans = maps.flat_map(|(.., span)| [span.clone(), span.start..end]);
                edits.extend(spans.find(|span| script.slice(span) == old).map(|span| {
                    source.replace(
                        &span,
                        if script.text()[..span.start].ends_with('"') { new.into() } else { command::quoted(new) },
                    )
                }));
            }
        }
    }
    back_to_front(edits)
}

fn check(project: &Project, references: &References, old: &Symbol, new: &Symbol) -> Result<(), EditError> {
    let (sort, from, to) = (old.sort(), old.name(), new.name());
    let refuse = |reason: String| Err(EditError::Refused(reason));
    // A jump to a card that is not there yet claims nothing; a variable or a speaker exists by being used.
    let owner = |symbol: &Symbol| {
        let needs_definition = matches!(symbol, Symbol::Card(_) | Symbol::Location(_));
        references.of(symbol).iter().find(|reference| !needs_definition || reference.usage == Usage::Defines)
    };
    if owner(old).is_none() {
        let others = references.symbols().filter(|other| other.sort() == sort).map(Symbol::name);
        return refuse(format!("There is no {sort} called {from}.{}", did_you_mean(from, others)));
    }
    match new {
        Symbol::Card(name) | Symbol::Variable(name) if !yarn::is_name(&name[usize::from(sort == "variable")..]) => {
            let what = if sort == "card" { "a title" } else { "a variable's name" };
            return refuse(format!("“{to}” cannot be {what}: use letters, digits and _, and begin with a letter."));
        }
        Symbol::Character(name) | Symbol::Location(name) => settings::check_name(name)?,
        _ => {}
    }
    if let Some(other) = owner(new).filter(|_| old != new) {
        return refuse(format!("{} already has a {sort} called {to}.", other.file));
    }
    for Source { file, script } in Source::all(project) {
        let is_unread = project
            .document(file)
            .is_some_and(|own| own.is_partial() || own.diagnostics().iter().any(|own| own.is_error()));
        if !is_unread {
            continue;
        }
        let statements = script.nodes().iter().flat_map(|node| node.statements());
        let mut unread = statements.filter(|own| {
            matches!(own.kind, Kind::Invalid)
                || own.expressions().iter().any(|part| part.kind == yarn::ExpressionKind::Invalid)
        });
        if let Some(row) = unread.find(|own| script.slice(&own.span).contains(from)) {
            let line = script.lines().position(script.text(), row.span.start).line;
            return refuse(format!("{file}, line {line}, mentions {from} but cannot be read. Mend it first."));
        }
    }
    Ok(())
}
