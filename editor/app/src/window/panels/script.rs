//! The open script as Yarn text, for writers who like it and for mending what does not parse.

use std::sync::Arc;

use cartouche_editor::story::{CardId, Source};
use cartouche_formats::yarn::{Kind, Script};
use cartouche_formats::{Severity, Span};
use egui::text::{CCursor, CCursorRange, LayoutJob, TextFormat};
use egui::{Align2, Color32, FontId, Frame, Margin, Stroke, TextBuffer, TextEdit, Ui, pos2};
use egui_phosphor::regular as icon;

use crate::window::command::Command;
use crate::window::desk::Desk;
use crate::window::theme::{BODY, SMALL, Tokens, tokens};
use crate::window::widgets;

const GUTTER: i8 = 48;

#[derive(Default)]
pub struct ScriptText {
    /// The last text coloured, and in which theme.
    coloured: Option<(bool, Arc<LayoutJob>)>,
}

impl ScriptText {
    pub fn show(&mut self, ui: &mut Ui, desk: &mut Desk) {
        let project = desk.editor.project().clone();
        let Some((file, script)) =
            desk.script.as_ref().and_then(|open| project.scripts().find(|(file, _)| *file == open))
        else {
            let button = |ui: &mut Ui| {
                drop(Command::NewScript.show_as(ui, desk, Command::NewScript.labelled("New script").main().tall()))
            };
            return widgets::empty(ui, icon::FILE_TEXT, "The project has no script yet.", button);
        };
        let (source, tokens, id) = (Source { file, script }, tokens(ui), egui::Id::new(("script", file.as_str())));
        ui.painter().rect_filled(ui.max_rect(), 0.0, tokens.canvas);
        let mut text = source.shown();
        let wanted =
            desk.wishes.script_offset.take().map(|offset| {
                CCursor::new(text[..text.floor_char_boundary(source.shown_offset(offset))].chars().count())
            });
        if let Some(cursor) = wanted {
            let mut state = TextEdit::load_state(ui.ctx(), id).unwrap_or_default();
            state.cursor.set_char_range(Some(CCursorRange::one(cursor)));
            state.store(ui.ctx(), id);
            ui.memory_mut(|memory| memory.request_focus(id));
        }
        let mut layouter = |ui: &Ui, text: &dyn TextBuffer, width: f32| {
            let is_dark = ui.visuals().dark_mode;
            self.coloured.take_if(|(was_dark, job)| *was_dark != is_dark || job.text != text.as_str());
            let mut job = LayoutJob::clone(
                &self.coloured.get_or_insert_with(|| (is_dark, colour(&source, text.as_str(), tokens).into())).1,
            );
            job.wrap.max_width = width;
            ui.painter().layout_job(job)
        };
        let room = ui.available_size();
        let shown = egui::ScrollArea::vertical().id_salt(id).auto_shrink(false).show(ui, |ui| {
            let frame = Frame::new().inner_margin(Margin { left: GUTTER, right: 16, top: 8, bottom: 8 });
            let edit = TextEdit::multiline(&mut text)
                .id(id)
                .code_editor()
                .frame(frame)
                .desired_width(f32::INFINITY)
                .min_size(room);
            let output = edit.layouter(&mut layouter).show(ui);
            ui.ctx().accesskit_node_builder(id, |node| node.set_label("Script text"));
            let (mut number, mut starts_line) = (0, true);
            for row in &output.galley.rows {
                let place = pos2(output.galley_pos.x - 12.0, output.galley_pos.y + row.rect().center().y);
                number += usize::from(starts_line);
                if starts_line && ui.clip_rect().y_range().expand(BODY).contains(place.y) {
                    ui.painter().text(
                        place,
                        Align2::RIGHT_CENTER,
                        number,
                        FontId::monospace(SMALL),
                        tokens.faint.gamma_multiply(0.7),
                    );
                }
                starts_line = row.ends_with_newline;
            }
            if let Some(cursor) = wanted {
                ui.scroll_to_rect(
                    output.galley.pos_from_cursor(cursor).translate(output.galley_pos.to_vec2()),
                    Some(egui::Align::Center),
                );
            }
            output
        });
        let (response, cursor) = (&shown.inner.response, shown.inner.cursor_range);
        if response.changed() {
            let typed = desk.editor.perform_in_run(
                &format!("Type in {}", file.stem()),
                Some(id.value()),
                vec![source.retype(&text)],
            );
            desk.report(typed);
        } else if let Some(cursor) = cursor.filter(|_| response.has_focus()) {
            let offset = source.real_offset(text.byte_index_from_char_index(cursor.primary.index).into());
            let position = script.lines().position(script.text(), offset);
            desk.status.readout = format!("Line {}, column {}", position.line, position.column);
            (desk.cards, desk.aside) = (CardId::at(file, script, offset).into_iter().collect(), None);
        }
    }
}

/// Colours a text by its parse tree, and underlines what does not parse.
fn colour(source: &Source<'_>, text: &str, tokens: &Tokens) -> LayoutJob {
    let script = Script::parse(text.into());
    let mut looks: Vec<(Color32, Option<Color32>)> = vec![(tokens.faint, None); text.len()];
    let mut paint = |span: &Span, colour: Color32| looks[span.clone()].iter_mut().for_each(|look| look.0 = colour);
    for node in script.nodes() {
        node.header("title").into_iter().for_each(|title| paint(&title.value, tokens.accent));
        for statement in node.statements().filter(|statement| !statement.is_trivia()) {
            let end = if let Kind::Branches { end, .. } = &statement.kind { end.as_ref() } else { None };
            for row in statement.blocks().map(|(row, _)| row).chain([&statement.row]).chain(end) {
                paint(&row.content, tokens.knowledge);
            }
            for line in statement.lines() {
                paint(&line.text, tokens.strong);
                line.speaker.iter().for_each(|speaker| paint(speaker, tokens.good));
                line.tags.iter().for_each(|tag| paint(&(tag.start - 1..tag.end), tokens.faint.gamma_multiply(0.6)));
            }
        }
    }
    for problem in script.diagnostics(source.file) {
        let (Some(span), severity) = (problem.span, problem.severity) else { continue };
        let span =
            if span.is_empty() { text.floor_char_boundary(span.start.saturating_sub(1))..span.end } else { span };
        looks[span]
            .iter_mut()
            .for_each(|look| look.1 = Some(if severity == Severity::Error { tokens.error } else { tokens.warning }));
    }
    let (mut job, mut start) = (LayoutJob::default(), 0);
    let format = |(color, fault): (Color32, Option<Color32>)| {
        let underline = fault.map_or(Stroke::NONE, |colour| Stroke::new(1.5, colour));
        TextFormat {
            font_id: FontId::monospace(BODY),
            color,
            underline,
            line_height: Some(19.0),
            ..TextFormat::default()
        }
    };
    for (at, _) in text.char_indices().filter(|(at, _)| *at > 0 && looks[*at] != looks[at - 1]) {
        job.append(&text[start..at], 0.0, format(looks[start]));
        start = at;
    }
    job.append(&text[start..], 0.0, format(looks.get(start).copied().unwrap_or((tokens.text, None))));
    job
}
