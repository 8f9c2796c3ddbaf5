//! Makes a list of edits to a project, with a guard for locked cards.

use cartouche_formats::Project;

use crate::story::{applied, locked_card};
use crate::{Edit, EditError};

/// More edits than this to one text are made as one, since each copies the whole text.
const MOST_MADE_SINGLY: usize = 8;

/// Whether `next` lies wholly before `edit` in the same text, so that both hold for the text as it is.
fn precedes(edit: &Edit, next: &Edit) -> bool {
    matches!((edit, next), (Edit::Text { file, range, .. }, Edit::Text { file: other, range: earlier, .. }) if file == other && earlier.end <= range.start)
}

/// Adds the inverse of each edit that is made to `inverses`, so that a refusal part of the way can be rolled back.
pub(crate) fn apply_all(
    project: &mut Project,
    edits: Vec<Edit>,
    respects_locks: bool,
    inverses: &mut Vec<Edit>,
) -> Result<(), EditError> {
    for run in edits.chunk_by(precedes) {
        for edit in run.iter().filter(|_| respects_locks) {
            let locked = project.script(edit.file()).and_then(|script| match edit {
                Edit::Text { range, .. } => locked_card(script, range),
                _ => None,
            });
            locked.map_or(Ok(()), |title| Err(EditError::LockedCard(title.into())))?;
        }
        for edit in joined(project, run).map_or_else(|| run.to_vec(), |edit| vec![edit]) {
            inverses.extend(edit.apply(project)?);
        }
    }
    Ok(())
}

fn joined(project: &Project, run: &[Edit]) -> Option<Edit> {
    let [Edit::Text { file, range: last, .. }, .., Edit::Text { range: first, .. }] = run else { return None };
    let text = project.script(file).filter(|_| run.len() > MOST_MADE_SINGLY)?.text();
    let are_sound =
        run.iter().all(|edit| matches!(edit, Edit::Text { range, .. } if text.get(range.clone()).is_some()));
    let range = first.start..last.end;
    are_sound.then(|| Edit::Text {
        file: file.clone(),
        text: applied(&text[range.clone()], range.start, run.to_vec()),
        range,
    })
}
