//! Moves rows within a card, or out into a card of their own.

use cartouche_formats::Span;
use cartouche_formats::yarn::{Kind, Node, Statement};

use super::source::Gap;
use super::{Block, Source, back_to_front};
use crate::{Edit, EditError};

impl Source<'_> {
    /// A run of whole lines, without the indentation of the first to have any text.
    fn outdented(&self, span: &Span) -> Vec<String> {
        let text = self.script.slice(span).replace("\r\n", "\n").replace('\r', "\n");
        let first = text.lines().find(|row| !row.trim().is_empty()).unwrap_or_default();
        let indent = &first[..first.len() - first.trim_start().len()];
        text.lines().map(|row| row.strip_prefix(indent).unwrap_or(row.trim_start()).into()).collect()
    }

    fn are_whole_lines(&self, span: &Span) -> bool {
        self.starts_line(span.start) && self.starts_line(span.end)
    }

    /// Moves rows to just before or after others, which may be nested more or less deeply.
    /// `None` if that would move them into themselves, or either shares a line with something else.
    pub fn move_rows(&self, moved: &Span, beside: &Span, is_after: bool) -> Option<Vec<Edit>> {
        let offset = if is_after { beside.end } else { beside.start };
        let is_inside = moved.start <= beside.start && beside.end <= moved.end;
        (self.are_whole_lines(moved) && self.are_whole_lines(beside) && !is_inside).then(|| {
            let first = self.script.slice(beside);
            let indent = first[..first.len() - first.trim_start_matches([' ', '\t']).len()].into();
            back_to_front(vec![self.remove(moved), self.insert(&Gap { offset, indent }, &self.outdented(moved))])
        })
    }

    /// Moves a block's statements, from the one at `offset` on, into a new card, and leads there in their place.
    ///
    /// That is by a jump where nothing is left to play, and else by a detour, so that the story plays as before.
    /// `is_detoured_to` says that some card expects this one to come back.
    pub fn extract(
        &self,
        node: &Node,
        block: &Block<'_>,
        offset: usize,
        (title, position): (&str, Option<[f32; 2]>),
        is_detoured_to: bool,
    ) -> Result<Vec<Edit>, EditError> {
        let refuse = |reason: &str| EditError::Refused(reason.into());
        let is_moved = |own: &&Statement| own.span.end > offset && !matches!(own.kind, Kind::Blank);
        let (first, last) = block
            .statements
            .iter()
            .find(is_moved)
            .zip(block.last().filter(is_moved))
            .ok_or_else(|| refuse("There is nothing here to move to a card."))?;
        let span = first.span.start..last.span.end;
        if !self.are_whole_lines(&span) {
            return Err(refuse("These rows share a line with another command. Part them in the script first."));
        }
        let is_tail = ends_card(&node.body, last);
        let returns = node.statements().any(|own| span.contains(&own.span.start) && matches!(own.kind, Kind::Return));
        if returns && !is_tail {
            return Err(refuse(
                "These rows go back to the card that detoured here, which they could not do from another card.",
            ));
        }
        let leaves = !returns && matches!(last.kind, Kind::Jump(_) | Kind::Stop);
        let verb = if leaves || (is_tail && !is_detoured_to) { "jump" } else { "detour" };
        let cluster = node.value("cluster").map(|name| format!("cluster: {name}"));
        let headers: Vec<&str> = cluster.as_deref().into_iter().collect();
        Ok(vec![
            self.append_node(title, &headers, position, self.outdented(&span)),
            self.replace(&span, format!("{}<<{verb} {title}>>{}", self.indent(&first.row), self.script.line_end())),
        ])
    }
}

/// Whether nothing of a block plays after `statement`.
fn ends_card(block: &[Statement], statement: &Statement) -> bool {
    block.iter().rfind(|own| !own.is_trivia()).is_some_and(|last| {
        std::ptr::eq(last, statement) || last.blocks().any(|(_, nested)| ends_card(nested, statement))
    })
}
