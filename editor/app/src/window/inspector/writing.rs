//! One frame of writing in a card. Rows read the script and ask for changes, which are made once all are drawn.

use cartouche_editor::story::{CardId, Source, back_to_front};
use cartouche_editor::{Edit, EditError};
use cartouche_formats::yarn::{Choice, Kind, Line, Node};
use cartouche_formats::{Project, Span};
use cartouche_runtime::knowledge::Knowledge;
use egui::{Id, Response, Ui};
use egui_phosphor::regular as icon;

use crate::window::desk::{Desk, Reveal};
use crate::window::theme::{DEAD, RADIUS, tokens};
use crate::window::widgets::paint_icon;

const LIT_SECONDS: f64 = 2.0;

pub struct Writing<'a> {
    pub desk: &'a Desk,
    pub project: &'a Project,
    pub knowledge: &'a Knowledge,
    pub source: Source<'a>,
    pub card: &'a CardId,
    pub node: &'a Node,
    pub reveal: Option<Reveal>,
    /// Where each line and option drawn so far begins.
    pub lines_drawn: Vec<usize>,
    pub options_drawn: usize,
    /// The option that the rows being drawn stand directly under, and the one after it.
    pub choice: Option<(&'a Choice, Option<&'a Choice>)>,
    /// A key in the row being drawn has asked for its menu.
    pub opens_menu: bool,
    pub changes: Changes,
}

type Later = Box<dyn FnOnce(&mut Desk)>;

#[derive(Default)]
pub struct Changes {
    name: String,
    run: Option<u64>,
    edits: Vec<Edit>,
    /// Where the cursor goes, as [`Writing::focus_from`] has it.
    focus: Option<usize>,
    later: Vec<Later>,
}

impl Changes {
    pub fn make(self, desk: &mut Desk, card: &CardId) {
        let end = |desk: &Desk| Some(card.node(desk.source()?.script)?.span.end);
        // A declaration, a topic's new fact or a hub's arrival can land above the cursor, so it is measured from below.
        let below = self.focus.zip(end(desk)).map(|(offset, end)| {
            let growth = self.edits.iter().map(|edit| match edit {
                Edit::Text { file, range, text } if *file == card.file && (offset..end).contains(&range.start) => {
                    text.len() as isize - range.len() as isize
                }
                _ => 0,
            });
            (end - offset).saturating_add_signed(growth.sum())
        });
        if !self.edits.is_empty() {
            let made = desk.editor.perform_in_run(&self.name, self.run, back_to_front(self.edits));
            if desk.report(made).is_none() {
                return;
            }
        }
        if let Some((below, end)) = below.zip(end(desk)) {
            desk.wishes.reveal = Some(Reveal::Words(end.saturating_sub(below)));
        }
        self.later.into_iter().for_each(|action| action(desk));
    }

    pub fn is_empty(&self) -> bool {
        self.edits.is_empty() && self.focus.is_none() && self.later.is_empty()
    }
}

impl Writing<'_> {
    /// `action` is what the history calls it, before "in" and the card's title.
    pub fn edit(&mut self, action: &str, edits: impl IntoIterator<Item = Edit>) {
        self.changes.name = format!("{action} in {}", self.card.title);
        self.changes.edits.extend(edits);
    }

    pub fn attempt(&mut self, action: &str, edits: Result<Vec<Edit>, EditError>) {
        match edits {
            Ok(edits) => self.edit(action, edits),
            Err(error) => self.later(move |desk| desk.messages.push((error.to_string(), true))),
        }
    }

    /// What is typed in one field is one step of the history.
    pub fn type_in(&mut self, field: Id, edit: Edit) {
        self.edit("Type", [edit]);
        self.changes.run = Some(field.value());
    }

    /// Makes an edit that adds a line or an option, and puts the cursor in that.
    pub fn add_words(&mut self, action: &str, edit: Edit) {
        if let Edit::Text { range, .. } = &edit {
            self.focus_from(range.start);
        }
        self.edit(action, [edit]);
    }

    /// Puts the cursor in the first line or option from an offset on.
    pub fn focus_from(&mut self, offset: usize) {
        self.changes.focus = Some(offset);
    }

    /// Puts the cursor in a line or an option, by its place among those that are drawn.
    pub fn focus_field(&mut self, index: usize) {
        self.later(move |desk| desk.wishes.reveal = Some(Reveal::Field(index)));
    }

    pub fn later(&mut self, action: impl FnOnce(&mut Desk) + 'static) {
        self.changes.later.push(Box::new(action));
    }

    /// Fades what is drawn next, if no playthrough reaches the row at an offset, and marks it in the margin.
    /// A card that nothing leads to yet is still being written, and stays clear.
    pub fn dim_if_dead(&self, ui: &mut Ui, offset: usize) {
        if self.desk.dead_in(self.card).is_some_and(|dead| !dead.is_whole && dead.has(offset)) {
            paint_icon(ui, ui.max_rect().left_top() + egui::vec2(-6.0, 12.0), icon::GHOST, 11.0, tokens(ui).warning);
            ui.multiply_opacity(DEAD);
        }
    }

    /// Scrolls to a row that has been asked for, and lights it for a moment.
    pub fn reveal_row(&mut self, ui: &Ui, span: &Span, response: &Response) {
        let (id, now) = (response.id.with("lit"), ui.input(|input| input.time));
        if self.reveal.take_if(|reveal| matches!(reveal, Reveal::Row(offset) if span.contains(offset))).is_some() {
            response.scroll_to_me(None);
            ui.data_mut(|data| data.insert_temp(id, now + LIT_SECONDS));
        }
        if let Some(until) = ui.data(|data| data.get_temp::<f64>(id)).filter(|until| *until > now) {
            ui.painter().rect_filled(response.rect, RADIUS, tokens(ui).accent.gamma_multiply(0.14));
            ui.ctx().request_repaint_after_secs((until - now) as f32);
        }
    }

    /// Who most likely speaks after an offset: the last but one to speak, since people take turns.
    /// An option is the player's turn, so the last to speak answers it.
    pub fn next_speaker(&self, offset: usize) -> Option<&str> {
        let all =
            self.node.statements().flat_map(|own| own.lines().map(|line| (line, matches!(own.kind, Kind::Options(_)))));
        let mut lines: Vec<(&Line, bool)> = all.filter(|(line, _)| line.text.start < offset).collect();
        lines.sort_by_key(|(line, _)| line.text.start);
        let speakers: Vec<&str> = lines
            .iter()
            .filter(|(_, is_option)| !is_option)
            .filter_map(|(line, _)| self.source.speaker(line))
            .collect();
        let last = *speakers.last()?;
        if lines.last().is_some_and(|(_, is_option)| *is_option) {
            return Some(last);
        }
        speakers.into_iter().rfind(|speaker| *speaker != last).or(Some(last))
    }
}
