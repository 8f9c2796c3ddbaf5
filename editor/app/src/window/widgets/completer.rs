//! The list that offers to finish what is being typed. Tab takes an offer, and the arrow keys choose among them.

use cartouche_editor::story::Completion;
use egui::text::{CCursor, CCursorRange};
use egui::text_edit::TextEditOutput;
use egui::{Frame, Id, Key, Modifiers, TextBuffer, TextEdit, Ui, vec2};
use egui_phosphor::regular as icon;

use super::Row;

/// Is given the text of the cursor's row before it, and after it.
pub type Suggest<'a> = &'a dyn Fn(&str, &str) -> Option<Completion>;

#[derive(Clone)]
struct Offering {
    completion: Completion,
    /// The text, and the byte of it at which the cursor stood.
    text: String,
    cursor: usize,
    chosen: usize,
    is_clicked: bool,
}

/// The completion of one text box.
#[derive(Clone, Copy)]
pub struct Completer(pub Id);

pub fn set_cursor(ui: &Ui, id: Id, range: CCursorRange) {
    let mut state = TextEdit::load_state(ui.ctx(), id).unwrap_or_default();
    state.cursor.set_char_range(Some(range));
    state.store(ui.ctx(), id);
    ui.memory_mut(|memory| memory.request_focus(id));
}

impl Completer {
    fn offering(self, ui: &Ui) -> Option<Offering> {
        ui.data(|data| data.get_temp(self.0.with("completion")))
    }

    fn keep(self, ui: &Ui, offering: Option<Offering>) {
        let id = self.0.with("completion");
        ui.data_mut(|data| match offering {
            Some(offering) => _ = data.insert_temp(id, offering),
            None => data.remove::<Offering>(id),
        });
    }

    pub fn is_open(self, ui: &Ui) -> bool {
        self.offering(ui).is_some()
    }

    /// Call this before the box is shown. Returns whether an offer was put into `text`.
    pub fn take_keys(self, ui: &Ui, text: &mut String) -> bool {
        let Some(mut offering) = self.offering(ui).filter(|offering| offering.text == *text) else { return false };
        let has_focus = ui.memory(|memory| memory.has_focus(self.0));
        let is_pressed = |key: Key| {
            has_focus && ui.input_mut(|input| input.modifiers.is_none() && input.consume_key(Modifiers::NONE, key))
        };
        let Completion { typed, offers } = &offering.completion;
        if offers.len() > 1 {
            let step = usize::from(is_pressed(Key::ArrowDown)) + offers.len() - usize::from(is_pressed(Key::ArrowUp));
            offering.chosen = (offering.chosen + step) % offers.len();
        }
        let is_taken = offering.is_clicked || is_pressed(Key::Tab);
        if is_taken {
            let (start, offer) = (offering.cursor - typed, &offers[offering.chosen]);
            text.replace_range(start..offering.cursor, offer);
            set_cursor(ui, self.0, CCursorRange::one(CCursor::new(text[..start + offer.len()].chars().count())));
        }
        self.keep(ui, (!is_taken && !is_pressed(Key::Escape)).then_some(offering));
        is_taken
    }

    /// Call this after the box is shown. Typing opens the list, and moving the cursor closes it.
    pub fn show(self, ui: &Ui, output: &TextEditOutput, text: &str, suggest: Suggest<'_>) {
        let caret = output.state.cursor.char_range().map(|range| range.primary);
        let (Some(caret), true) = (caret, output.response.changed() || self.is_open(ui)) else { return };
        let cursor: usize = text.byte_index_from_char_index(caret.index).into();
        let mut offering = self.offering(ui).filter(|offering| offering.cursor == cursor && offering.text == text);
        if output.response.changed() {
            let (before, after) = text.split_at(cursor);
            let completion =
                suggest(before.rsplit('\n').next().unwrap_or_default(), after.split('\n').next().unwrap_or_default());
            offering = completion.map(|completion| Offering {
                completion,
                text: text.into(),
                cursor,
                chosen: 0,
                is_clicked: false,
            });
        }
        if let Some(offering) = &mut offering {
            let corner =
                output.galley.pos_from_cursor(caret).left_bottom() + output.galley_pos.to_vec2() + vec2(-24.0, 4.0);
            let area =
                egui::Area::new(Id::new("completion")).order(egui::Order::Foreground).fixed_pos(corner).fade_in(false);
            area.show(ui.ctx(), |ui| Frame::popup(ui.style()).inner_margin(4).show(ui, |ui| offering.list(ui)));
        }
        self.keep(ui, offering.filter(|offering| offering.is_clicked || output.response.has_focus()));
    }
}

impl Offering {
    fn list(&mut self, ui: &mut Ui) {
        ui.set_width(250.0);
        ui.spacing_mut().item_spacing.y = 0.0;
        for (index, offer) in self.completion.offers.iter().enumerate() {
            let symbol = match () {
                () if offer.starts_with('$') => icon::TAG,
                () if offer.ends_with(": ") => icon::USER,
                () => icon::ARROW_RIGHT,
            };
            let row =
                Row::new(symbol, offer.trim_end_matches([':', ' ', '>', '}', '"'])).selected(index == self.chosen);
            // On the press, since that is when the box gives up the focus.
            if row.detail(if index == self.chosen { "Tab" } else { "" }).show(ui).is_pointer_button_down_on() {
                (self.chosen, self.is_clicked) = (index, true);
            }
        }
    }
}
