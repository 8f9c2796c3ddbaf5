//! The rows that hold words: lines and options.

use cartouche_editor::settings;
use cartouche_editor::story::{phrase, shown_words};
use cartouche_formats::yarn::{Choice, Kind, Line, Statement};
use cartouche_runtime::hud::strong_font;
use egui::{Id, Rect, Response, RichText, Sense, Ui, UiBuilder, Vec2, WidgetInfo, WidgetType, vec2};
use egui_phosphor::regular as icon;

use super::block::{Seat, Shift};
use super::conditions;
use super::writing::Writing;
use crate::window::desk::Reveal;
use crate::window::theme::{RADIUS, SMALL, tokens};
use crate::window::widgets::{self, Button, Field, Item, Lead, Typed, chip, picker};

const MENU_WIDTH: f32 = 20.0;

enum Choose {
    Shift(Shift),
    Guard { once: bool, condition: Option<String> },
}

enum Speaker {
    Known(Option<String>),
    New(String),
}

/// Shows a row, and at its right a button that opens its menu if the row has a `name`.
pub fn with_menu(ui: &mut Ui, name: Option<&str>, content: impl FnOnce(&mut Ui)) -> (Response, Option<Response>) {
    let room = ui.available_rect_before_wrap();
    let row = ui.scope_builder(UiBuilder::new().max_rect(room.with_max_x(room.right() - MENU_WIDTH)), content).response;
    let corner = Rect::from_min_size(room.right_top() - vec2(MENU_WIDTH, -2.0), Vec2::splat(MENU_WIDTH));
    let menu = name.map(|name| {
        let button = Button::icon(icon::DOTS_THREE_VERTICAL, "Move, delete or set a condition")
            .named(&format!("Menu of {name}"));
        button.slight().show(&mut ui.new_child(UiBuilder::new().max_rect(corner)))
    });
    (row, menu)
}

impl Writing<'_> {
    pub(super) fn line(&mut self, ui: &mut Ui, statement: &Statement, line: &Line, seat: &Seat) {
        let (source, name) = (self.source, format!("line {}", self.lines_drawn.len() + 1 - self.options_drawn));
        let speaker = source.speaker(line);
        let (row, menu) = with_menu(ui, Some(&name), |ui| {
            ui.horizontal_top(|ui| {
                ui.spacing_mut().item_spacing = vec2(4.0, 0.0);
                self.portrait(ui, line, &name);
                ui.vertical(|ui| {
                    if let Some(speaker) = speaker {
                        let text = RichText::new(speaker).font(strong_font(SMALL)).color(widgets::speaker_colour(
                            ui,
                            self.project,
                            speaker,
                        ));
                        egui::Frame::new().inner_margin(vec2(4.0, 0.0)).show(ui, |ui| ui.label(text));
                    }
                    let old = shown_words(source.script.slice(&line.words));
                    let (id, typed) = self.words(
                        ui,
                        line,
                        &name,
                        &old,
                        if speaker.is_some() { "What is said" } else { "Narration, or “Name: words”" },
                    );
                    match typed.text.as_deref().map(|text| (text, self.speaker_typed(speaker, &old, text))) {
                        Some((_, Some((speaker, rest)))) => {
                            self.type_in(id, source.set_line(line, Some(&speaker), rest));
                            self.focus_from(line.text.start);
                        }
                        Some((text, None)) => self.type_in(id, source.set_words(line, text)),
                        None => {}
                    }
                    if typed.entered {
                        let edit = source.add_line_after(statement, self.next_speaker(statement.span.end));
                        self.add_words("Add a line", edit);
                    } else if typed.backed_out {
                        self.back_out(seat);
                    }
                    self.guard(ui, line);
                });
            });
        });
        self.reveal_row(&statement.span, &row);
        self.menu(menu, line, seat);
    }

    pub(super) fn option(&mut self, ui: &mut Ui, group: &Statement, choice: &Choice, name: &str, seat: &Seat) {
        let (source, line, is_option) = (self.source, &choice.line, matches!(group.kind, Kind::Options(_)));
        let plate = ui.painter().add(egui::Shape::Noop);
        let (row, menu) = with_menu(ui, Some(name), |ui| {
            ui.horizontal_top(|ui| {
                ui.spacing_mut().item_spacing = vec2(2.0, 0.0);
                ui.add_space(4.0);
                widgets::icon(ui, if is_option { icon::CARET_CIRCLE_RIGHT } else { icon::SHUFFLE }, tokens(ui).accent);
                ui.vertical(|ui| {
                    // Yarn keeps a speaker in an option's text, so it is typed there.
                    let (id, typed) = self.words(
                        ui,
                        line,
                        name,
                        &shown_words(source.script.slice(&line.text)),
                        "What the player can choose",
                    );
                    if let Some(text) = &typed.text {
                        let parts = text.split_once(':').filter(|_| line.speaker.is_some());
                        self.type_in(
                            id,
                            source.set_line(
                                line,
                                parts.map(|(speaker, _)| speaker),
                                parts.map_or(text, |(_, rest)| rest),
                            ),
                        );
                    }
                    if typed.entered && is_option {
                        self.add_words("Add an option", source.add_option_after(choice));
                    } else if typed.backed_out && choice.body.iter().all(Statement::is_trivia) {
                        self.back_out(seat);
                    }
                    self.guard(ui, line);
                });
            });
        });
        ui.painter().set(
            plate,
            egui::Shape::rect_filled(row.rect.with_max_x(row.rect.right() + MENU_WIDTH), RADIUS, tokens(ui).hover),
        );
        self.reveal_row(&choice.row.span, &row);
        self.menu(menu, line, seat);
    }

    fn words(&mut self, ui: &mut Ui, line: &Line, name: &str, words: &str, hint: &str) -> (Id, Typed) {
        let id = Id::new((self.card, self.lines_drawn.len()));
        self.lines_drawn.push(line.text.start);
        let is_wanted = self
            .reveal
            .take_if(|reveal| matches!(reveal, Reveal::Words(offset) if *offset <= line.text.start))
            .is_some();
        (id, Field::new(id, &format!("Words of {name}"), words).prose().hint(hint).focus(is_wanted).show(ui))
    }

    /// Deletes an empty row, and goes back to the one before it.
    fn back_out(&mut self, seat: &Seat) {
        self.shift(seat, Shift::Delete);
        if let Some(&offset) = self.lines_drawn.iter().nth_back(1) {
            self.focus_from(offset);
        }
    }

    /// The speaker and the words, if "Name:" has just been typed at the start of a line.
    /// Only someone of the cast takes a line from its speaker.
    fn speaker_typed<'t>(&self, speaker: Option<&str>, old: &str, typed: &'t str) -> Option<(String, &'t str)> {
        let (name, rest) = typed.split_once(':').filter(|_| !old.contains(':'))?;
        let known = self
            .project
            .characters()
            .map(|(known, _)| known)
            .find(|known| known.to_lowercase() == name.trim().to_lowercase());
        let is_name = speaker.is_none() && name.starts_with(char::is_uppercase) && name.split_whitespace().count() <= 2;
        Some((known.cloned().or(is_name.then(|| name.into()))?, rest))
    }

    fn portrait(&mut self, ui: &mut Ui, line: &Line, name: &str) {
        let (source, project, desk) = (self.source, self.project, self.desk);
        let (rect, button) = ui
            .allocate_exact_size(Vec2::splat(if source.speaker(line).is_some() { 34.0 } else { 24.0 }), Sense::click());
        button.widget_info(|| WidgetInfo::labeled(WidgetType::Button, true, format!("Speaker of {name}")));
        source
            .speaker(line)
            .map_or(Lead::Icon(icon::QUOTES), |speaker| widgets::face(ui, &desk.stage, project, speaker))
            .paint_plate(ui, rect);
        if button.hovered() || button.has_focus() {
            ui.painter().rect_stroke(rect, RADIUS, (1.0, tokens(ui).strong), egui::StrokeKind::Outside);
        }
        let picked = picker(&button.on_hover_text("Choose who speaks"), "Who speaks?", |ui, typed| {
            let mut items = super::lists::cast(ui, desk, |name| Speaker::Known(Some(name)));
            items.push(Item::new(icon::QUOTES, "Nobody: it is narration", Speaker::Known(None)));
            items.extend(super::lists::new_character(project, typed, Speaker::New));
            items
        });
        let words = shown_words(source.script.slice(&line.words));
        match picked {
            Some(Speaker::Known(speaker)) => {
                self.edit("Set a speaker", [source.set_line(line, speaker.as_deref(), &words)])
            }
            Some(Speaker::New(speaker)) => {
                let added = settings::add_character(project, desk.editor.art(), &speaker);
                self.attempt(
                    "Set a speaker",
                    added.map(|edit| vec![edit, source.set_line(line, Some(&speaker), &words)]),
                );
            }
            None => return,
        }
        self.focus_from(line.text.start);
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
        if let Some(condition) = &guard.condition {
            let button = chip(
                ui,
                icon::GIT_BRANCH,
                &format!("if {}", phrase::condition(source.script.text(), condition, self.knowledge)),
                colour,
            );
            let items = |_: &Ui, typed: &str| conditions::items_or_always(self.desk, typed);
            if let Some(new) = picker(&button, conditions::HINT, items) {
                self.edit("Change a condition", [source.set_guard(line, once, new.as_deref())]);
            }
        }
        ui.add_space(3.0);
    }

    fn menu(&mut self, button: Option<Response>, line: &Line, seat: &Seat) {
        let once = line.guard.as_ref().is_some_and(|guard| guard.once);
        let written = line.condition().map(|condition| self.source.script.slice(&condition.span));
        let items = |_: &Ui, typed: &str| {
            let mut items = seat.items(Choose::Shift);
            let only_once = Choose::Guard { once: true, condition: written.map(String::from) };
            items.extend((!once).then(|| Item::new(icon::NUMBER_CIRCLE_ONE, "Only once", only_once)));
            let prefix = if written.is_some() { "And only if " } else { "Only if " };
            items.extend(conditions::items(self.desk, typed, prefix, |new| Choose::Guard {
                once,
                condition: Some(phrase::both(written, &new)),
            }));
            items
        };
        match button.and_then(|button| picker(&button, "Do what? Or type a condition", items)) {
            Some(Choose::Shift(shift)) => self.shift(seat, shift),
            Some(Choose::Guard { once, condition }) => {
                self.edit("Set a condition", [self.source.set_guard(line, once, condition.as_deref())])
            }
            None => {}
        }
    }
}
