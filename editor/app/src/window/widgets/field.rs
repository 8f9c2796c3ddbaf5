//! A text field over a value that lives in the project.

use cartouche_editor::spelling::Speller;
use cartouche_formats::Span;
use cartouche_runtime::hud::prose_font;
use egui::text::{CCursor, CCursorRange};
use egui::{Color32, FontId, Frame, Id, Key, Margin, Response, Stroke, StrokeKind, TextBuffer, TextEdit, Ui};

use super::completer::{Completer, Suggest, set_cursor};
use crate::window::theme::{BODY, PROSE, RADIUS, tokens};

const AT_START: &str = "cursor at the start";

pub struct Field<'a> {
    id: Id,
    name: &'a str,
    value: &'a str,
    hint: &'a str,
    font: FontId,
    wraps: bool,
    is_bare: bool,
    width: f32,
    takes_focus: Option<Caret>,
    suggest: Option<Suggest<'a>>,
    speller: Option<&'a Speller>,
}

#[derive(Clone, Copy)]
enum Caret {
    AtEnd,
    OverAll,
}

pub struct Typed {
    pub response: Response,
    /// The whole text, if it changed in this frame.
    pub text: Option<String>,
    pub entered: bool,
    /// Backspace was pressed with nothing left to delete.
    pub backed_out: bool,
    /// 1 or −1 if an arrow key was pressed with no row left to go to.
    pub left_by: isize,
    /// The unknown word that was right-clicked, with what to put in its place, or `None` to add it to the project's words.
    pub respelt: Option<(Span, Option<String>)>,
}

/// What was typed, which the project may hold in a tidier form, as without a trailing space.
#[derive(Clone)]
struct Draft {
    text: String,
    /// The value that the typing led to. Any other came from elsewhere, such as undo, and replaces the draft.
    value: Option<String>,
}

impl<'a> Field<'a> {
    /// `name` is for screen readers.
    pub fn new(id: Id, name: &'a str, value: &'a str) -> Self {
        let font = FontId::proportional(BODY);
        Self {
            id,
            name,
            value,
            hint: "",
            font,
            wraps: false,
            is_bare: false,
            width: f32::INFINITY,
            takes_focus: None,
            suggest: None,
            speller: None,
        }
    }

    pub fn hint(self, hint: &'a str) -> Self {
        Self { hint, ..self }
    }

    pub fn font(self, font: FontId) -> Self {
        Self { font, ..self }
    }

    /// Grows downward. Enter still ends the text rather than breaking it.
    pub fn wrapped(self) -> Self {
        Self { wraps: true, ..self }
    }

    /// Shows no box until it is hovered.
    pub fn bare(self) -> Self {
        Self { is_bare: true, ..self }
    }

    /// For the story's own words.
    pub fn prose(self) -> Self {
        self.font(prose_font(PROSE)).wrapped().bare()
    }

    pub fn completed(self, suggest: Suggest<'a>) -> Self {
        Self { suggest: Some(suggest), ..self }
    }

    /// Underlines unknown words, and offers others on a right click.
    pub fn spelt(self, speller: Option<&'a Speller>) -> Self {
        Self { speller, ..self }
    }

    /// Has a field go on showing `text`, with the cursor at its end, whatever tidier form the project keeps.
    pub fn continue_with(ui: &Ui, id: Id, text: &str) {
        set_cursor(ui, id, CCursorRange::one(CCursor::new(text.chars().count())));
        ui.data_mut(|data| data.insert_temp(id.with("draft"), Draft { text: text.into(), value: None }));
    }

    pub fn select_all(ui: &Ui, id: Id, text: &str) {
        set_cursor(ui, id, CCursorRange::two(CCursor::new(0), CCursor::new(text.chars().count())));
    }

    /// The words on either side of a field's cursor, if both sides have some.
    pub fn around_cursor<'t>(ui: &Ui, id: Id, text: &'t str) -> Option<(&'t str, &'t str)> {
        let cursor = TextEdit::load_state(ui.ctx(), id)?.cursor.char_range()?.single()?;
        let (head, tail) = text.split_at(text.byte_index_from_char_index(cursor.index).into());
        (!head.trim().is_empty() && !tail.trim().is_empty()).then_some((head, tail))
    }

    /// The next field to take the focus has its cursor at the start.
    pub fn begin_next_at_start(ui: &Ui) {
        ui.data_mut(|data| data.insert_temp(Id::new(AT_START), true));
    }

    pub fn width(self, width: f32) -> Self {
        Self { width, ..self }
    }

    pub fn focus(self, takes_focus: bool) -> Self {
        Self { takes_focus: takes_focus.then_some(Caret::AtEnd), ..self }
    }

    /// As [`Self::focus`], with the text selected, so that typing replaces it.
    pub fn select(self, takes_focus: bool) -> Self {
        Self { takes_focus: takes_focus.then_some(Caret::OverAll), ..self }
    }

    pub fn show(self, ui: &mut Ui) -> Typed {
        let (tokens, draft_id) = (tokens(ui), self.id.with("draft"));
        if let Some(caret) = self.takes_focus {
            let at_start = ui.data_mut(|data| data.remove_temp(Id::new(AT_START))).unwrap_or(false);
            let end = CCursor::new(if at_start { 0 } else { self.value.chars().count() });
            set_cursor(
                ui,
                self.id,
                CCursorRange::two(if let Caret::AtEnd = caret { end } else { CCursor::new(0) }, end),
            );
        }
        let had_focus = ui.memory(|memory| memory.has_focus(self.id));
        let draft: Option<Draft> =
            ui.data_mut(|data| data.get_temp(draft_id)).filter(|_| had_focus && self.takes_focus.is_none());
        let draft = draft.filter(|draft| draft.value.as_deref().is_none_or(|value| value == self.value));
        let mut text = draft.map_or_else(|| self.value.to_owned(), |draft| draft.text);
        let (was_empty, completer) = (text.is_empty(), Completer(self.id));
        let is_completed = self.suggest.is_some() && completer.take_keys(ui, &mut text);
        let cursor_before =
            TextEdit::load_state(ui.ctx(), self.id).filter(|_| had_focus).and_then(|state| state.cursor.char_range());
        let is_offering = self.suggest.is_some() && completer.is_open(ui);
        let filter =
            egui::EventFilter { tab: is_offering, escape: is_offering, horizontal_arrows: true, vertical_arrows: true };

        let background = ui.painter().add(egui::Shape::Noop);
        let edit =
            if self.wraps { TextEdit::multiline(&mut text).desired_rows(1) } else { TextEdit::singleline(&mut text) };
        let margin = if self.is_bare { Margin::symmetric(4, 2) } else { Margin::symmetric(8, 4) };
        let hint = egui::RichText::new(self.hint).font(self.font.clone()).color(tokens.faint.gamma_multiply(0.62));
        let edit = edit.id(self.id).font(self.font).text_color(tokens.strong).hint_text(hint).return_key(None);
        let output = edit
            .event_filter(filter)
            .frame(Frame::new().inner_margin(margin))
            .desired_width(self.width.min(ui.available_width()))
            .show(ui);
        let response = output.response.response.clone();
        self.suggest.into_iter().for_each(|suggest| completer.show(ui, &output, &text, suggest));
        let respelt = self
            .speller
            .filter(|_| ui.is_rect_visible(response.rect))
            .and_then(|speller| super::spelling::show(ui, &output, &text, speller));
        ui.ctx().accesskit_node_builder(self.id, |node| node.set_label(self.name));
        let fill = if !self.is_bare || response.has_focus() || response.hovered() {
            tokens.field
        } else {
            Color32::TRANSPARENT
        };
        let stroke = if response.has_focus() { Stroke::new(1.0, tokens.accent) } else { Stroke::NONE };
        ui.painter()
            .set(background, egui::epaint::RectShape::new(response.rect, RADIUS, fill, stroke, StrokeKind::Inside));

        // egui reports a change for a Backspace that had nothing to delete.
        let changed = is_completed || (response.changed() && !(was_empty && text.is_empty()));
        if changed {
            text = text.replace("\r\n", " ").replace(['\r', '\n'], " ");
        }
        if response.has_focus() {
            ui.data_mut(|data| {
                data.insert_temp(draft_id, Draft { text: text.clone(), value: (!changed).then(|| self.value.into()) })
            });
        } else {
            ui.data_mut(|data| data.remove::<Draft>(draft_id));
        }
        if self.takes_focus.is_some() {
            response.scroll_to_me(None);
        }
        let is_pressed = |key: Key| had_focus && ui.input_mut(|input| input.consume_key(egui::Modifiers::NONE, key));
        let row = cursor_before.map(|range| output.galley.layout_from_cursor(range.primary).row);
        let leaves = |key: Key, edge: usize| {
            isize::from(row == Some(edge) && ui.input(|input| input.modifiers.is_none()) && is_pressed(key))
        };
        Typed {
            respelt,
            left_by: leaves(Key::ArrowDown, output.galley.rows.len().saturating_sub(1)) - leaves(Key::ArrowUp, 0),
            entered: is_pressed(Key::Enter),
            backed_out: was_empty && !changed && is_pressed(Key::Backspace),
            text: changed.then_some(text),
            response,
        }
    }
}
