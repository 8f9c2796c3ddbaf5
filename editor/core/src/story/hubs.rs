//! Lets a condition ask which hub the party came from, in plain Yarn: each hub notes the party's arrival.

use cartouche_formats::Project;
use cartouche_formats::yarn::{Kind, Node, Script, Statement};

use super::topics::is_declared;
use super::{CardKind, Source, back_to_front};
use crate::Edit;

const THIS_HUB: &str = "$this_hub";
pub const LAST_HUB: &str = "$last_hub";

pub fn is_hub_variable(name: &str) -> bool {
    name == THIS_HUB || name == LAST_HUB
}

/// Whether a statement is the `<<if>>` that [`mark_hubs`] writes.
pub fn is_arrival(script: &Script, statement: &Statement) -> bool {
    let sets_hub =
        |own: &Statement| matches!(&own.kind, Kind::Set { variable, .. } if is_hub_variable(script.slice(variable)));
    let Kind::Branches { branches, .. } = &statement.kind else { return false };
    matches!(&branches[..], [only] if only.body.len() == 2 && only.body.iter().all(sets_hub))
}

pub(crate) fn is_unmarked_hub(script: &Script, node: &Node) -> bool {
    let sets_it =
        |own: &Statement| matches!(&own.kind, Kind::Set { variable, .. } if script.slice(variable) == THIS_HUB);
    CardKind::of(node) == CardKind::Hub && !node.statements().any(sets_it)
}

/// Whether an edit may have made a hub, or asked about one, so that [`mark_hubs`] should follow it.
pub fn concerns_hubs(edit: &Edit) -> bool {
    match edit {
        Edit::Text { text, .. } => text == "hub" || text.contains("kind: hub") || text.contains(LAST_HUB),
        Edit::Entity { entity: Some(entity), .. } => {
            entity.fields.values().any(|value| value.to_string().contains(LAST_HUB))
        }
        _ => false,
    }
}

/// The edits that make every hub note the party's arrival, if anything in the project asks where it came from.
pub fn mark_hubs(project: &Project) -> Vec<Edit> {
    if !project.documents().any(|(_, document)| document.text().contains(LAST_HUB)) {
        return Vec::new();
    }
    let undeclared = [THIS_HUB, LAST_HUB].into_iter().filter(|name| !is_declared(project, name));
    let mut declarations: Vec<String> = undeclared.map(|name| format!("<<declare {name} = \"\">>")).collect();
    let mut edits: Vec<Edit> = Vec::new();
    for source in Source::all(project) {
        for node in source.script.nodes().iter().filter(|node| is_unmarked_hub(source.script, node)) {
            let (title, step, mut rows) =
                (node.title(), source.script.indent_step(), std::mem::take(&mut declarations));
            rows.extend([
                format!("<<if {THIS_HUB} != \"{title}\">>"),
                format!("{step}<<set {LAST_HUB} to {THIS_HUB}>>"),
                format!("{step}<<set {THIS_HUB} to \"{title}\">>"),
                "<<endif>>".into(),
            ]);
            edits.push(source.insert(&source.gap_at_top(node), &rows));
        }
    }
    back_to_front(edits)
}
