//! The rows that hold words: lines and options.

use cartouche_editor::story::{CardKind, Speech, Symbol, phrase, shown_words};
use cartouche_formats::yarn::{self, Kind, Line, Statement};
use egui::{Id, Ui, vec2};
use egui_phosphor::regular as icon;

use super::conditions;
use super::row_menu::{Choice, MENU_WIDTH, Seat, with_menu};
use super::words::Stroke;
use super::writing::Writing;
use crate::window::theme::{RADIUS, tokens};
use crate::window::widgets::{self, Field, Item, chip, picker};

impl<'a> Writing<'a> {
    pub(super) fn line(&mut self, ui: &mut Ui, line: &'a Line, seat: &Seat<'a>) {
        let name = format!("line {}", self.lines_drawn.len() + 1 - self.options_drawn);
        let hint = if !CardKind::of(self.node).is_played() {
            "A note for the team"
        } else if line.speaker.is_some() {
            "What is said, or / for more"
        } else {
            "Narration, “Name: words”, or / for more"
        };
        let row = with_menu(ui, &name, |ui| {
            self.dim_if_dead(ui, line.text.start);
            ui.horizontal_top(|ui| {
                ui.spacing_mut().item_spacing = vec2(4.0, 0.0);
                self.portrait(ui, &[line], &name);
                ui.vertical(|ui| {
                    self.byline(ui, line, &name);
                    let (id, stroke) = self.words(ui, line, &name, &self.words_of(line), hint);
                    self.answer_line(ui, id, stroke, line, seat);
                    self.guard(ui, line);
                    self.assumptions(ui, line);
                });
            });
        });
        self.row_menu(ui, row, seat, Some(line), |_, _| Vec::new());
    }

    fn answer_line(&mut self, ui: &Ui, id: Id, stroke: Stroke, line: &'a Line, seat: &Seat<'a>) {
        let (source, statement, old) = (self.source, seat.statement, self.words_of(line));
        match stroke {
            Stroke::Text(text) if matches!(text.as_str(), "->" | "-> " | "→") => {
                self.edit(
                    "Make an option",
                    [source.set_line(line, None, ""), source.set_arrow(&statement.row, line, true)],
                );
                self.focus_from(statement.span.start);
            }
            Stroke::Text(text) => self.type_words(ui, id, line, &text),
            // As in an outline, Enter on an empty last line under an option goes back out to the options.
            Stroke::Enter if old.is_empty() && seat.is_last() && self.choice.is_some() => {
                let added =
                    self.choice.filter(|(_, next)| next.is_none()).map(|(choice, _)| source.add_option_after(choice));
                self.edit("Go to the next option", added.into_iter().chain([source.remove(&seat.span)]));
                self.focus_from(seat.span.start);
            }
            Stroke::Enter if let Some((head, tail)) = Field::around_cursor(ui, id, &old) => {
                self.edit("Split a line", source.split_line(statement, line, head, tail));
                self.focus_field(self.lines_drawn.len());
                Field::begin_next_at_start(ui);
            }
            Stroke::Enter => {
                self.add_words("Add a line", source.add_line(&seat.room(), self.next_speaker(statement.span.end)))
            }
            Stroke::Paste(rows) => {
                let removal = old.is_empty().then(|| source.remove(&seat.span));
                self.focus_field(self.lines_drawn.len() + rows.len() - 1 - usize::from(removal.is_some()));
                self.edit("Paste lines", [source.add_rows_after(statement, &rows)].into_iter().chain(removal));
            }
            Stroke::Branch => self.choose(Choice::Add(super::offers::Addition::Option), seat, Some(line)),
            other => self.answer_either(other, line, seat),
        }
    }

    fn type_words(&mut self, ui: &Ui, id: Id, line: &Line, text: &str) {
        match self
            .speaker_typed(ui, id, line, &self.words_of(line), text)
            .filter(|_| CardKind::of(self.node).is_played())
        {
            Some((speaker, rest)) => {
                self.type_in(id, self.source.set_line(line, Some(&speaker), rest));
                Field::continue_with(ui, id, rest.trim_start());
                ui.data_mut(|data| data.insert_temp(id.with("named"), line.text.start));
            }
            None => self.type_in(id, self.source.set_words(line, text)),
        }
    }

    fn answer_either(&mut self, stroke: Stroke, line: &'a Line, seat: &Seat<'a>) {
        match stroke {
            Stroke::Move { is_up } => self.choose(if is_up { Choice::Up } else { Choice::Down }, seat, Some(line)),
            Stroke::BackOut if seat.inner.is_none_or(|inner| inner.statements.iter().all(Statement::is_trivia)) => {
                self.choose(Choice::Delete, seat, None);
                if let Some(&offset) = self.lines_drawn.iter().nth_back(1) {
                    self.focus_from(offset);
                }
            }
            _ => {}
        }
    }

    pub(super) fn option(&mut self, ui: &mut Ui, choice: &'a yarn::Choice, name: &str, seat: &Seat<'a>) {
        let (line, is_option) = (&choice.line, matches!(seat.statement.kind, Kind::Options(_)));
        let plate = ui.painter().add(egui::Shape::Noop);
        let row = with_menu(ui, name, |ui| {
            self.dim_if_dead(ui, line.text.start);
            ui.horizontal_top(|ui| {
                ui.spacing_mut().item_spacing = vec2(2.0, 0.0);
                ui.add_space(4.0);
                widgets::icon(ui, if is_option { icon::CARET_CIRCLE_RIGHT } else { icon::SHUFFLE }, tokens(ui).accent);
                if !is_option {
                    self.portrait(ui, &[line], name);
                }
                ui.vertical(|ui| {
                    if !is_option {
                        self.byline(ui, line, name);
                    }

                    // Yarn keeps a speaker in an option's text, so it is typed there.
                    let words = line.speaker.as_ref().filter(|_| is_option).map_or_else(
                        || self.words_of(line),
                        |speaker| {
                            format!("{}: {}", shown_words(self.source.script.slice(speaker)), self.words_of(line))
                        },
                    );
                    let hint = if is_option { "What the player can choose" } else { "One of the lines that may play" };
                    let (id, stroke) = self.words(ui, line, name, &words, hint);
                    match stroke {
                        Stroke::Text(text) if !is_option => self.type_words(ui, id, line, &text),
                        stroke => self.answer_option(id, stroke, choice, seat),
                    }
                    self.guard(ui, line);
                    self.assumptions(ui, line);
                });
            });
        });
        let rect = row.0.rect.with_max_x(row.0.rect.right() + MENU_WIDTH);
        ui.painter().set(plate, egui::Shape::rect_filled(rect, RADIUS, tokens(ui).hover));
        self.row_menu(ui, row, seat, Some(line), |_, _| Vec::new());
    }

    fn answer_option(&mut self, id: Id, stroke: Stroke, choice: &'a yarn::Choice, seat: &Seat<'a>) {
        let (source, line) = (self.source, &choice.line);
        match stroke {
            Stroke::Text(text) => {
                let is_speaker = |name: &str| line.speaker.is_some() || self.speaks(name);
                let (speaker, words) = text.split_once(':').filter(|(name, _)| is_speaker(name)).unzip();
                self.type_in(id, source.set_line(line, speaker, words.unwrap_or(&text)));
            }
            Stroke::Enter => self.add_words("Add an option", source.add_option_after(choice)),
            Stroke::Branch => {
                self.add_words("Add a line", source.add_line(&seat.room(), self.next_speaker(line.text.end)))
            }
            Stroke::Paste(rows) => self.add_words("Paste lines", source.add_rows(&seat.room(), &rows)),
            other => self.answer_either(other, line, seat),
        }
    }

    fn speaks(&self, name: &str) -> bool {
        !self.desk.editor.analysis().references.of(&Symbol::Character(name.into())).is_empty()
    }

    /// The speaker and the words, if “Name:” has just been typed at the start of a line. Once a speaker has been typed,
    /// only someone who is known takes the line from them, so that “Maud: Look: a boat” stays Maud's.
    fn speaker_typed<'t>(&self, ui: &Ui, id: Id, line: &Line, old: &str, typed: &'t str) -> Option<(String, &'t str)> {
        let (head, rest) = typed.split_once([':', '：']).filter(|_| !old.contains([':', '：']))?;
        let Speech { speaker: Some(speaker), mood: None, .. } = Speech::read(self.project, typed) else { return None };
        let was_named = ui.data(|data| data.get_temp(id.with("named"))) == Some(line.text.start);
        let is_new_line = !was_named && head.starts_with(old);
        (line.speaker.is_none() || is_new_line || self.speaks(&speaker)).then_some((speaker, rest))
    }

    /// Chips for when a line plays or an option is open.
    fn guard(&mut self, ui: &mut Ui, line: &Line) {
        let Some(guard) = &line.guard else { return };
        let (source, colour, once) = (self.source, tokens(ui).knowledge, guard.once);
        let written = guard.condition.as_ref().map(|condition| source.script.slice(&condition.span));
        if once
            && chip(ui, icon::NUMBER_CIRCLE_ONE, "only once", colour)
                .on_hover_text("Click to allow it every time")
                .clicked()
        {
            self.edit("Change a condition", [source.set_guard(line, false, written)]);
        }
        if let Some((condition, written)) = guard.condition.as_ref().zip(written) {
            let button = chip(
                ui,
                icon::GIT_BRANCH,
                &format!("if {}", phrase::condition(source.script.text(), condition, self.knowledge)),
                colour,
            );
            let items = |_: &Ui, typed: &str| {
                let changes = conditions::changes(self.desk, typed, written).into_iter().map(|item| item.map(Some));
                std::iter::once(Item::new(icon::INFINITY, "Always", None)).chain(changes).collect()
            };
            if let Some(new) = picker(&button, conditions::HINT, items) {
                self.edit("Change a condition", [source.set_guard(line, once, new.as_deref())]);
            }
        }
        ui.add_space(3.0);
    }
}
