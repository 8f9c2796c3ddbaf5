//! The open script as Yarn text, for writers who like it and for mending what does not parse.

use std::sync::Arc;

use cartouche_editor::story::{CardId, Source, complete};
use cartouche_formats::yarn::Script;
use cartouche_formats::{Diagnostic, FilePath, Span};
use egui::text::{CCursor, CCursorRange, LayoutJob};
use egui::text_edit::TextEditOutput;
use egui::{Align2, FontId, Frame, Id, Margin, Rect, TextBuffer, TextEdit, Ui, pos2, vec2};
use egui_phosphor::regular as icon;

use super::{colouring, problem_mark};
use crate::window::command::Command;
use crate::window::desk::Desk;
use crate::window::theme::{BODY, SMALL, tokens};
use crate::window::widgets::{self, Button, Completer};

const GUTTER: i8 = 64;
/// Of a longer script, about this many bytes around the selected card are shown, so that typing stays quick.
const LONGEST_SHOWN: usize = 60_000;

#[derive(Default)]
pub struct ScriptText {
    part: Option<Part>,
    coloured: Option<Coloured>,
    /// The card that was selected when the text was last shown.
    followed: Option<CardId>,
}

/// The last text coloured, with its faults, after its key: the theme, and the revision whose checks it shows.
type Coloured = ((bool, Option<u64>), LayoutJob, Vec<Diagnostic>);

/// The run of whole lines that is shown.
struct Part {
    file: FilePath,
    revision: u64,
    span: Span,
    first_line: usize,
}

impl Part {
    fn around(desk: &Desk, Source { file, script }: Source<'_>, offset: usize) -> Self {
        let length = script.text().len();
        let from = offset.saturating_sub(LONGEST_SHOWN / 2).min(length.saturating_sub(LONGEST_SHOWN));
        let boundary = |offset: usize| script.node_near(offset).map_or(0, |index| script.nodes()[index].span.start);
        let start = if from == 0 { 0 } else { boundary(from) };
        let end = script
            .node_near(from + LONGEST_SHOWN)
            .filter(|_| from + LONGEST_SHOWN < length)
            .map_or(length, |index| script.nodes()[index].span.end);
        let first_line = script.lines().position(script.text(), start).line;
        Self { file: file.clone(), revision: desk.editor.revision(), span: start..end, first_line }
    }
}

impl ScriptText {
    pub fn show(&mut self, ui: &mut Ui, desk: &mut Desk) {
        let Some((file, script)) =
            desk.script.clone().and_then(|file| Some((file.clone(), desk.editor.project().script(&file)?.clone())))
        else {
            let button = |ui: &mut Ui| {
                drop(Command::NewScript.show_as(ui, desk, Command::NewScript.labelled("New script").main().tall()))
            };
            return widgets::empty(ui, icon::FILE_TEXT, "The project has no script yet.", button);
        };
        let (source, id) = (Source { file: &file, script: &script }, Id::new(("script", file.as_str())));
        ui.painter().rect_filled(ui.max_rect(), 0.0, tokens(ui).canvas);
        let selected = desk.card().and_then(|card| card.node(&script)).map(|node| node.span.start);
        let caret = desk.wishes.script_offset.take();
        let mut sought = caret.or(selected.filter(|_| self.followed.as_ref() != desk.card()));
        let is_current = |part: &Part| {
            part.file == file
                && part.revision == desk.editor.revision()
                && sought.is_none_or(|at| part.span.contains(&at))
        };
        let mut part = self
            .part
            .take()
            .filter(is_current)
            .unwrap_or_else(|| Part::around(desk, source, sought.or(selected).unwrap_or(0)));
        if let Some(offset) = (part.span.len() < script.text().len()).then(|| pager(ui, &part, &script)).flatten() {
            (part, sought) = (Part::around(desk, source, offset), Some(offset));
        }

        let mut text = source.shown(&part.span);
        let cursor_at = |offset: usize| {
            CCursor::new(text[..text.floor_char_boundary(source.shown_offset(&part.span, offset))].chars().count())
        };
        let sought = sought.map(cursor_at);
        if let Some(cursor) = sought.filter(|_| caret.is_some()) {
            widgets::set_cursor(ui, id, CCursorRange::one(cursor));
        }
        let is_completed = Completer(id).take_keys(ui, &mut text);
        let room = ui.available_size();
        let shown = egui::ScrollArea::vertical().id_salt(id).auto_shrink(false).show(ui, |ui| {
            let output = self.text_box(ui, desk, (source, &part), id, &mut text, room);
            self.margins(ui, &output, &text, part.first_line);
            Completer(id).show(ui, &output, &text, &|row, rest| complete(desk.editor.analysis(), row, rest, true));
            if let Some(cursor) = sought {
                let row = output.galley.pos_from_cursor(cursor).translate(output.galley_pos.to_vec2());
                let around = row.expand2(vec2(0.0, room.y * 0.4)).translate(vec2(0.0, room.y * 0.25));
                ui.scroll_to_rect_animation(around, None, egui::style::ScrollAnimation::none());
            }
            output
        });
        let (response, cursor) = (&shown.inner.response, shown.inner.cursor_range);
        if response.changed() || is_completed {
            let typed = desk.editor.perform_in_run(
                &format!("Type in {}", file.stem()),
                Some(id.value()),
                vec![source.retype(&part.span, &text)],
            );
            desk.report(typed);
            let length = desk.editor.project().script(&file).map_or(0, |script| script.text().len());
            (part.span.end, part.revision) = (part.span.end + length - script.text().len(), desk.editor.revision());
        } else if let Some(cursor) = cursor.filter(|_| response.has_focus()) {
            let before = &text[..text.byte_index_from_char_index(cursor.primary.index).into()];
            let column = before.rsplit('\n').next().unwrap_or_default().chars().count() + 1;
            desk.status.readout = format!("Line {}, column {column}", part.first_line + before.matches('\n').count());
            let card = CardId::at(&file, &script, source.real_offset(&part.span, before.len()));
            if card.as_ref() != desk.card() {
                (desk.wishes.card_in_view, desk.cards, desk.aside) = (card.clone(), card.into_iter().collect(), None);
            }
        }
        (self.followed, self.part) = (desk.card().cloned(), Some(part));
    }

    fn text_box(
        &mut self,
        ui: &mut Ui,
        desk: &Desk,
        (source, part): (Source<'_>, &Part),
        id: Id,
        text: &mut String,
        room: egui::Vec2,
    ) -> TextEditOutput {
        let unedited = text.clone();
        let mut layouter = |ui: &Ui, text: &dyn TextBuffer, width: f32| {
            // The checks' places hold only for the text that they saw. Until they catch up, the syntax is checked here.
            let is_checked = desk.editor.is_analysed() && text.as_str() == unedited;
            let key = (ui.visuals().dark_mode, is_checked.then(|| desk.editor.revision()));
            self.coloured.take_if(|(old, job, _)| *old != key || job.text != text.as_str());
            let (_, job, _) = self.coloured.get_or_insert_with(|| {
                let parsed = Script::parse(text.as_str().into());
                let faults =
                    if is_checked { checked_faults(desk, source, &part.span) } else { parsed.diagnostics(source.file) };
                let underlines =
                    faults.iter().filter_map(|fault| Some((fault.span.clone()?, problem_mark(ui, fault).1)));
                (key, colouring::colour(&parsed, underlines, tokens(ui)), faults)
            });
            let mut job = job.clone();
            job.wrap.max_width = width;
            ui.painter().layout_job(job)
        };
        let frame = Frame::new().inner_margin(Margin { left: GUTTER, right: 16, top: 8, bottom: 8 });
        let filter = egui::EventFilter {
            tab: true,
            horizontal_arrows: true,
            vertical_arrows: true,
            escape: Completer(id).is_open(ui),
        };
        let edit = TextEdit::multiline(text)
            .id(id)
            .code_editor()
            .event_filter(filter)
            .frame(frame)
            .desired_width(f32::INFINITY)
            .min_size(room);
        let output = edit.layouter(&mut layouter).show(ui);
        ui.ctx().accesskit_node_builder(id, |node| node.set_label("Script text"));
        output
    }

    /// The line numbers, and each fault's mark and message beside its line.
    fn margins(&self, ui: &Ui, output: &TextEditOutput, text: &str, first_line: usize) {
        let (galley, corner, view) = (&output.galley, output.galley_pos, ui.clip_rect().expand(BODY));
        let (mut number, mut starts_line) = (first_line - 1, true);
        for row in &galley.rows {
            let place = pos2(corner.x - 12.0, corner.y + row.rect().center().y);
            number += usize::from(starts_line);
            if starts_line && view.y_range().contains(place.y) {
                ui.painter().text(
                    place,
                    Align2::RIGHT_CENTER,
                    number,
                    FontId::monospace(SMALL),
                    tokens(ui).faint.gamma_multiply(0.7),
                );
            }
            starts_line = row.ends_with_newline;
        }
        let mut marked: Vec<usize> = Vec::new();
        for fault in self.coloured.iter().flat_map(|(.., faults)| faults).take(200) {
            let start = text.floor_char_boundary(fault.span.as_ref().map_or(0, |span| span.start));
            let end = start + text[start..].find('\n').unwrap_or(text.len() - start);
            let row = galley.pos_from_cursor(CCursor::new(text[..end].chars().count())).translate(corner.to_vec2());
            if !view.intersects(row) || marked.contains(&end) {
                continue;
            }
            marked.push(end);
            let ((symbol, colour), left) = (problem_mark(ui, fault), row.right_center() + vec2(18.0, 0.0));
            let mark = Rect::from_center_size(pos2(corner.x - f32::from(GUTTER) + 11.0, left.y), vec2(18.0, 18.0));
            widgets::paint_icon(ui, mark.center(), symbol, 13.0, colour);
            let shown = widgets::paint_text(
                ui,
                left,
                view.right() - left.x - 2.0 * BODY,
                &fault.message,
                FontId::proportional(SMALL),
                colour,
            );
            for (index, rect) in [mark, shown].into_iter().enumerate() {
                let response = ui.interact(rect, ui.id().with((end, index)), egui::Sense::hover());
                response.widget_info(|| {
                    egui::WidgetInfo::labeled(
                        egui::WidgetType::Label,
                        true,
                        format!("Beside the line: {}", fault.message),
                    )
                });
                response.on_hover_text(&fault.message);
            }
        }
    }
}

/// What the checks found in a part of a script, with places in the text that is shown.
fn checked_faults(desk: &Desk, source: Source<'_>, part: &Span) -> Vec<Diagnostic> {
    let in_file = desk.editor.analysis().diagnostics.iter().filter(|fault| fault.file == *source.file);
    let shown = in_file.filter_map(|fault| {
        let span = fault.span.as_ref().filter(|span| part.start <= span.start && span.start <= part.end)?;
        let mut fault = fault.clone();
        fault.span = Some(source.shown_offset(part, span.start)..source.shown_offset(part, span.end));
        Some(fault)
    });
    shown.take(200).collect()
}

/// Says that only a part is shown. Returns the offset to show instead, if another part is asked for.
fn pager(ui: &mut Ui, part: &Part, script: &Arc<Script>) -> Option<usize> {
    widgets::toolbar(ui, |ui| {
        let earlier = Button::new(icon::CARET_UP, "Earlier")
            .blocked((part.span.start == 0).then_some("This is the beginning."))
            .show(ui);
        let later = Button::new(icon::CARET_DOWN, "Later")
            .blocked((part.span.end == script.text().len()).then_some("This is the end."))
            .show(ui);
        ui.weak("This script is long, so only the part around the selected card is shown.");
        earlier.clicked().then_some(part.span.start).or(later.clicked().then_some(part.span.end))
    })
}
