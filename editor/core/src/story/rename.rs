//! Renames a node with everything that refers to it.

use cartouche_formats::pack::FieldType;
use cartouche_formats::yarn::{self, Destination, Expression, ExpressionKind, Kind, Node};
use cartouche_formats::{FilePath, Project, Span};
use cartouche_runtime::art::Art;

use super::{Source, back_to_front};
use crate::{Edit, EditError, settings};

/// The built-in functions whose argument is a node's title.
const TAKE_A_TITLE: [&str; 3] = ["visited", "visited_count", "has_any_content"];

/// The edits that retitle a node and follow it in jumps, detours, `visited()`, entities and the project's start.
pub fn rename_node(project: &Project, art: &Art, old: &str, new: &str) -> Result<Vec<Edit>, EditError> {
    if !yarn::is_name(new) {
        return Err(EditError::Refused(format!(
            "“{new}” cannot be a title: use letters, digits and _, and begin with a letter."
        )));
    }
    if let Some((source, _)) = Source::find(project, new).filter(|_| old != new) {
        return Err(EditError::Refused(format!("{} already has a card called {new}.", source.file)));
    }
    let mut edits: Vec<Edit> = Vec::new();
    for source in Source::all(project) {
        let spans = source.script.nodes().iter().flat_map(|node| titles_in(source.script.text(), node));
        edits.extend(spans.filter(|span| source.script.slice(span) == old).map(|span| source.replace(&span, new)));
    }
    let mut edits = back_to_front(edits);

    for (name, map) in project.maps() {
        for (id, entity) in map.entities() {
            let mut renamed = entity.clone();
            for (field, kind) in art.entity_kind(&entity.kind).iter().flat_map(|kind| &kind.fields) {
                match (kind, entity.text(field)) {
                    (FieldType::Node, Some(title)) if title == old => renamed = renamed.with(field, new),
                    (FieldType::Condition, Some(condition)) => {
                        renamed = renamed.with(field, &renamed_in(condition, old, new))
                    }
                    _ => {}
                }
            }
            if renamed != *entity {
                edits.push(Edit::Entity { file: FilePath::map(name), id: id.clone(), entity: Some(renamed) });
            }
        }
    }
    if project.start().node.as_deref() == Some(old) {
        edits.push(settings::set_in_manifest(project, &["start", "node"], Some(new))?);
    }
    Ok(edits)
}

/// Every place in a node where a title is written, its own included.
fn titles_in(text: &str, node: &Node) -> Vec<Span> {
    let mut spans: Vec<Span> = node.header("title").map(|header| header.value.clone()).into_iter().collect();
    spans.extend(
        node.conditions.iter().flat_map(|guard| &guard.condition).flat_map(|condition| visited_in(text, condition)),
    );
    for statement in node.statements() {
        match &statement.kind {
            Kind::Jump(Destination::Node(title)) | Kind::Detour(Destination::Node(title)) => spans.push(title.clone()),
            Kind::Jump(Destination::Computed(title)) | Kind::Detour(Destination::Computed(title)) => {
                spans.extend(quoted(text, title))
            }
            _ => {}
        }
        spans.extend(statement.expressions().into_iter().flat_map(|expression| visited_in(text, expression)));
    }
    spans
}

fn visited_in<'a>(text: &'a str, expression: &'a Expression) -> impl Iterator<Item = Span> + 'a {
    expression.walk().filter_map(|part| match &part.kind {
        ExpressionKind::Call { function, arguments } if TAKE_A_TITLE.contains(&function.as_str()) => {
            quoted(text, arguments.first()?)
        }
        _ => None,
    })
}

/// The title inside a text's quotes, without any `.subtitle`.
fn quoted(text: &str, expression: &Expression) -> Option<Span> {
    let ExpressionKind::Text(_) = expression.kind else { return None };
    let start = expression.span.start + text[expression.span.clone()].find('"')? + 1;
    Some(start..start + text[start..].find(['"', '.'])?)
}

fn renamed_in(condition: &str, old: &str, new: &str) -> String {
    let spans: Vec<Span> =
        Expression::parse(condition).iter().flat_map(|parsed| visited_in(condition, parsed)).collect();
    let mut renamed = condition.to_owned();
    for span in spans.into_iter().rev().filter(|span| &condition[span.clone()] == old) {
        renamed.replace_range(span, new);
    }
    renamed
}
