//! The field in which a line's words are typed, and the keys that work in it.

use cartouche_editor::spelling;
use cartouche_editor::story::{complete, manuscript_rows, shown_words};
use cartouche_formats::yarn::Line;
use cartouche_runtime::story::Origin;
use egui::{Event, Id, Key, Modifiers, Ui};

use super::writing::Writing;
use crate::window::desk::Reveal;
use crate::window::theme::{RADIUS, tokens};
use crate::window::widgets::Field;

/// What was done in a field in one frame.
pub enum Stroke {
    Nothing,
    Text(String),
    Enter,
    /// Ctrl+Enter.
    Branch,
    /// Backspace, with nothing left to delete.
    BackOut,
    /// Alt with an arrow key.
    Move {
        is_up: bool,
    },
    /// Several lines were pasted; these are their rows of Yarn.
    Paste(Vec<String>),
}

impl Writing<'_> {
    pub(super) fn words_of(&self, line: &Line) -> String {
        shown_words(self.source.script.slice(&line.words))
    }

    /// Shows `words`, which are those of `line`.
    pub(super) fn words(&mut self, ui: &mut Ui, line: &Line, name: &str, words: &str, hint: &str) -> (Id, Stroke) {
        let index = self.lines_drawn.len();
        let id = Id::new((self.card, index));
        self.lines_drawn.push(line.text.start);
        let is_wanted = |reveal: &mut Reveal| {
            matches!(*reveal, Reveal::Words(offset) if offset <= line.text.start) || *reveal == Reveal::Field(index)
        };
        let is_wanted = self.reveal.take_if(is_wanted).is_some();
        let stroke = if ui.memory(|memory| memory.has_focus(id)) { self.take_keys(ui, words.is_empty()) } else { None };

        if ui.memory(|memory| memory.has_focus(id)) {
            let origin = Some(Origin::of(self.source.script, self.node, line));
            if self.desk.line != origin {
                self.later(move |desk| desk.line = origin);
            }
        }
        let (analysis, speller) = (self.desk.editor.analysis(), self.desk.proofing.speller.as_deref());
        let suggest = |row: &str, rest: &str| complete(analysis, row, rest, false);
        let name = format!("Words of {name}");
        let typed = Field::new(id, &name, words)
            .prose()
            .hint(hint)
            .focus(is_wanted)
            .completed(&suggest)
            .spelt(speller)
            .show(ui);
        let is_selected = |own: &Origin| {
            own.text == self.source.script.slice(&line.text) && own.is(&Origin::of(self.source.script, self.node, line))
        };
        if !typed.response.has_focus() && self.desk.line.as_ref().is_some_and(is_selected) {
            ui.painter().rect_filled(typed.response.rect, RADIUS, tokens(ui).selected.gamma_multiply(0.6));
        }
        if let Some(next) = index.checked_add_signed(typed.left_by).filter(|next| *next != index) {
            self.focus_field(next);
        }
        let respelt = typed.respelt.and_then(|(span, new)| {
            let (before, word, after) = (words.get(..span.start)?, words.get(span.clone())?, &words[span.end..]);
            if new.is_none() {
                self.edit("Add to the word list", [spelling::add_word(self.project, word)]);
            }
            Some(format!("{before}{}{after}", new?))
        });
        let own = match (typed.text.or(respelt), typed.entered, typed.backed_out) {
            (Some(text), ..) => Stroke::Text(text),
            (_, true, _) => Stroke::Enter,
            (.., true) => Stroke::BackOut,
            _ => Stroke::Nothing,
        };
        (id, stroke.unwrap_or(own))
    }

    /// Takes the keys that the text box would otherwise see.
    fn take_keys(&mut self, ui: &Ui, is_empty: bool) -> Option<Stroke> {
        let is_pressed = |modifiers: Modifiers, key: Key| ui.input_mut(|input| input.consume_key(modifiers, key));
        let take = |is_wanted: &dyn Fn(&Event) -> bool| {
            ui.input_mut(|input| input.events.iter().position(is_wanted).map(|index| input.events.remove(index)))
        };
        let slash = take(&|event| is_empty && matches!(event, Event::Text(text) if text == "/"));
        self.opens_menu = slash.is_some() || is_pressed(Modifiers::COMMAND, Key::Period);
        let is_manuscript = |text: &str| {
            manuscript_rows(self.project, text).len() > usize::from(!(is_empty && text.contains([':', '：'])))
        };
        match take(&|event| matches!(event, Event::Paste(text) if is_manuscript(text))) {
            Some(Event::Paste(text)) => Some(Stroke::Paste(manuscript_rows(self.project, &text))),
            _ if is_pressed(Modifiers::COMMAND, Key::Enter) => Some(Stroke::Branch),
            _ if is_pressed(Modifiers::ALT, Key::ArrowUp) => Some(Stroke::Move { is_up: true }),
            _ => is_pressed(Modifiers::ALT, Key::ArrowDown).then_some(Stroke::Move { is_up: false }),
        }
    }
}
