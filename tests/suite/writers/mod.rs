//! The writers' tools, without the window.

mod editorial;
mod finding;
mod knowledge;
mod moving;
mod naming;
mod plans;
mod spelling;

use cartouche_editor::story::{Source, back_to_front};
use cartouche_editor::{Edit, EditError, Editor};
use cartouche_formats::yarn::Node;

/// Makes edits to a card as one step, and waits for the checks.
fn change(
    editor: &mut Editor,
    title: &str,
    edit: impl FnOnce(&Editor, Source<'_>, &Node) -> Vec<Edit>,
) -> Result<(), EditError> {
    let (source, node) = Source::find(editor.project(), title).unwrap();
    let made = editor.perform("Edit", back_to_front(edit(editor, source, node)));
    editor.settle();
    made
}

fn codes(editor: &Editor) -> Vec<&'static str> {
    editor.analysis().diagnostics.iter().map(|own| own.code).collect()
}
