//! The wavy line under an unknown word, and its menu.

use cartouche_editor::spelling::Speller;
use cartouche_formats::Span;
use egui::text::CCursor;
use egui::text_edit::TextEditOutput;
use egui::{Popup, Rect, TextBuffer, Ui, pos2};
use egui_phosphor::regular as icon;

use super::Row;
use crate::window::theme::tokens;

/// The word that a menu was opened on, and what might be meant.
#[derive(Clone)]
struct Menu(Span, Vec<String>);

/// Returns the word that was mended, with its replacement, or with `None` if it is to be learned.
pub fn show(ui: &Ui, output: &TextEditOutput, text: &str, speller: &Speller) -> Option<(Span, Option<String>)> {
    let response = &output.response.response;
    let (id, clicked) =
        (response.id.with("spelling"), response.interact_pointer_pos().filter(|_| response.secondary_clicked()));
    let caret = output
        .cursor_range
        .filter(|_| response.has_focus())
        .map(|range| usize::from(text.byte_index_from_char_index(range.primary.index)));
    let mut opens = false;
    for span in speller.faults(text) {
        let place = |offset: usize, prefer_next_row: bool| {
            let cursor = CCursor { prefer_next_row, ..CCursor::new(text[..offset].chars().count()) };
            output.galley.pos_from_cursor(cursor).translate(output.galley_pos.to_vec2())
        };
        let word = Rect::from_min_max(place(span.start, true).min, place(span.end, false).max);
        if clicked.is_some_and(|pointer| word.contains(pointer)) {
            let menu = Menu(span.clone(), speller.suggest(&text[span.clone()]));
            ui.data_mut(|data| data.insert_temp(id, menu));
            opens = true;
        }
        // A word that is still being typed is no slip yet.
        if caret != Some(span.end) || span.end < text.len() {
            let wave = (0..=(word.width() / 2.0) as usize)
                .map(|step| pos2(word.left() + 2.0 * step as f32, word.bottom() - 2.0 + (step % 2) as f32 * 1.6));
            ui.painter().line(wave.collect(), (1.0, tokens(ui).error));
        }
    }
    let Menu(span, suggestions) = ui.data(|data| data.get_temp(id))?;
    let word = text.get(span.clone())?;
    let popup =
        Popup::menu(response).id(id).at_pointer_fixed().open_memory(opens.then_some(egui::SetOpenCommand::Bool(true)));
    let shown = popup.show(|ui| {
        ui.set_width(250.0);
        ui.spacing_mut().item_spacing.y = 0.0;
        let picked = suggestions
            .iter()
            .filter(|other| Row::new(icon::TEXT_AA, other).show(ui).clicked())
            .fold(None, |_, other| Some(other.clone()));
        let learns = Row::new(icon::BOOK, &format!("Add “{word}” to the word list")).show(ui).clicked();
        (learns || picked.is_some()).then_some((span, picked))
    });
    shown?.inner
}
