//! Each text beside its translation, with how far each language has come.

use std::sync::Arc;

use cartouche_editor::translation::{self, Row, Source, State};
use cartouche_editor::{Place, Spot};
use cartouche_formats::{Project, is_language_code};
use cartouche_runtime::hud::prose_font;
use cartouche_runtime::language::{LANGUAGES, is_right_to_left, language_name};
use cartouche_runtime::world::Start;
use egui::{Color32, FontId, Id, Rect, Response, Sense, Ui, UiBuilder, WidgetInfo, WidgetType, vec2};
use egui_phosphor::regular as icon;

use crate::window::background::Background;
use crate::window::command::Command;
use crate::window::desk::Desk;
use crate::window::dialogs::Errand;
use crate::window::theme::{BODY, GAP, RADIUS, ROW, SMALL, tokens};
use crate::window::widgets::{self, Button, Field, Item, counted, paint_galley, paint_icon, paint_text, picker};

const ROW_HEIGHT: f32 = 42.0;
const STATES: [State; 4] = [State::Missing, State::Stale, State::Faulty, State::Done];

#[derive(Default)]
pub struct Translating {
    survey: Background<usize, Survey>,
    filter: Option<State>,
    sought: String,
    /// The id of the text that is open for typing. It stays in the list, whatever it has become.
    open: Option<String>,
    takes_focus: bool,
}

struct Survey {
    sources: Vec<Source>,
    /// For each language, the state of each source.
    states: Vec<(String, Vec<State>)>,
    untagged: usize,
}

fn look(ui: &Ui, state: State) -> (&'static str, &'static str, Color32) {
    let tokens = tokens(ui);
    match state {
        State::Missing => (icon::CIRCLE_DASHED, "Missing", tokens.faint),
        State::Stale => (icon::CLOCK_COUNTER_CLOCKWISE, "Stale", tokens.warning),
        State::Faulty => (icon::WARNING_OCTAGON, "Mismatched", tokens.error),
        State::Done => (icon::CHECK_CIRCLE, "Done", tokens.good),
    }
}

/// Offers the project's languages, and then either its own or any other.
pub fn language_picker(button: &Response, project: &Project, has_own: bool) -> Option<String> {
    picker(button, "A language, or a code such as pt-BR", |_, typed| {
        let own = has_own.then(|| project.language());
        let common =
            LANGUAGES.iter().map(|(code, ..)| *code).filter(|code| !has_own && project.translation(code).is_none());
        let codes = own.into_iter().chain(project.translations().map(|(code, _)| code)).chain(common);
        let item = |code: &str| {
            let (name, known) =
                (language_name(code), LANGUAGES.iter().find(|(own, name, english)| *own == code && name != english));
            let english = known.map(|(.., english)| format!("{english}  ·  ")).unwrap_or_default();
            Item::new(icon::TRANSLATE, format!("{english}{name}  ·  {code}"), code.to_owned())
        };
        codes.map(item).chain((!has_own && is_language_code(typed)).then(|| item(typed).offer())).collect()
    })
}

fn add_language(ui: &mut Ui, desk: &mut Desk, button: Button<'_>) {
    if let Some(code) = language_picker(&button.show(ui), desk.editor.project(), false) {
        let edit = translation::change(desk.editor.project(), &code, []);
        if desk.editor.project().translation(&code).is_some()
            || desk.perform(&format!("Add the language {code}"), edit.map(|edit| vec![edit]))
        {
            desk.language = Some(code);
        }
    }
}

impl Translating {
    pub fn show(&mut self, ui: &mut Ui, desk: &mut Desk) {
        let project = desk.editor.project().clone();
        let chosen = desk.language.as_deref().and_then(|code| project.translation(code));
        let Some((language, strings)) = chosen.or(project.translations().next()) else {
            return widgets::empty(
                ui,
                icon::TRANSLATE,
                "Translate the story here, or send it out as a table and take that back.",
                |ui| {
                    add_language(ui, desk, Button::new(icon::PLUS, "Add a language").main().tall());
                    Command::Send(Errand::ImportStrings).show_as(
                        ui,
                        desk,
                        Button::new(icon::DOWNLOAD_SIMPLE, "Import a table…").tall(),
                    );
                },
            );
        };
        let analysis = desk.editor.analysis().clone();
        let survey = self.survey.get(ui.ctx(), Arc::as_ptr(&analysis).addr(), || {
            move || {
                let (project, sources) = (&analysis.build.project, translation::sources(&analysis.build));
                let states =
                    |code: &str| translation::rows(project, &sources, code).iter().map(|row| row.state).collect();
                let states = project.translations().map(|(code, _)| (code.into(), states(code))).collect();
                Survey { sources, states, untagged: cartouche_editor::story::lines_without_ids(project) }
            }
        });
        let Some((survey, (_, states))) =
            survey.as_ref().and_then(|own| Some((own, own.states.iter().find(|(code, _)| code == language)?)))
        else {
            return widgets::working(ui);
        };
        self.toolbars(ui, desk, survey, language, states);
        let sought = self.sought.trim().to_lowercase();
        let has_it = |source: &Source| {
            let text = strings.get(&source.id).map_or("", |entry| entry.text);
            sought.is_empty()
                || [&*source.text, text, &source.id].iter().any(|own| own.to_lowercase().contains(&sought))
        };
        let is_listed = |(source, state): &(&Source, &State)| {
            self.open.as_ref() == Some(&source.id) || (self.filter.is_none_or(|own| own == **state) && has_it(source))
        };
        let listed = Vec::from_iter(survey.sources.iter().zip(states).filter(is_listed).map(|(source, _)| source));
        let open = listed.iter().position(|source| self.open.as_ref() == Some(&source.id));
        if listed.is_empty() {
            return widgets::empty(ui, icon::CHECK_CIRCLE, "There is no such text.", |_| {});
        }
        widgets::scrolled(ui, "texts", |ui| {
            ui.spacing_mut().item_spacing.y = 0.0;
            let row = |source| translation::row(Some(strings), source, language);
            self.closed(ui, &listed[..open.unwrap_or(listed.len())], &row);
            if let Some(index) = open {
                let step = self.editor(ui, desk, &row(listed[index]), language);
                self.closed(ui, &listed[index + 1..], &row);
                if let Some(next) =
                    index.checked_add_signed(step).filter(|_| step != 0).and_then(|next| listed.get(next))
                {
                    (self.open, self.takes_focus) = (Some(next.id.clone()), true);
                    ui.ctx().request_repaint();
                }
            }
        });
    }

    fn toolbars(&mut self, ui: &mut Ui, desk: &mut Desk, survey: &Survey, language: &str, states: &[State]) {
        widgets::toolbar(ui, |ui| {
            for (code, states) in &survey.states {
                let done = translation::tally(states.iter().copied())[State::Done as usize];
                let words = format!("{}  {}%", language_name(code), done * 100 / states.len().max(1));
                let response = Button::new(icon::TRANSLATE, &words)
                    .on(code == language)
                    .tip(format!("{done} of {} are done", states.len()))
                    .show(ui);
                let track = response.rect.shrink2(vec2(6.0, 0.0)).with_min_y(response.rect.bottom() - 2.0);
                ui.painter().rect_filled(track, 1.0, tokens(ui).hover);
                ui.painter().rect_filled(
                    track.with_max_x(track.left() + track.width() * done as f32 / states.len().max(1) as f32),
                    1.0,
                    tokens(ui).good,
                );
                desk.language = response.clicked().then(|| code.clone()).or(desk.language.take());
            }
            add_language(ui, desk, Button::icon(icon::PLUS, "Add a language"));
            ui.separator();
            let is_shown = desk.testing.language.as_deref() == Some(language);
            if Button::new(icon::GAME_CONTROLLER, "In the preview")
                .on(is_shown)
                .tip("Play the preview in this language")
                .show(ui)
                .clicked()
            {
                desk.testing.language = (!is_shown).then(|| language.into());
            }
            Command::Pseudo.show_as(ui, desk, Command::Pseudo.icon_button());
            for (errand, words) in [(Errand::ExportStrings, "Export…"), (Errand::ImportStrings, "Import…")] {
                Command::Send(errand).show_as(ui, desk, Command::Send(errand).labelled(words));
            }
        });
        widgets::toolbar(ui, |ui| {
            let (before, counts) = (self.filter, translation::tally(states.iter().copied()));
            if Button::new("", &format!("All {}", states.len())).on(before.is_none()).show(ui).clicked() {
                self.filter = None;
            }
            for (state, count) in STATES.into_iter().zip(counts) {
                let (symbol, name, colour) = look(ui, state);
                if Button::new(symbol, &format!("{name} {count}"))
                    .tinted(colour)
                    .on(before == Some(state))
                    .show(ui)
                    .clicked()
                {
                    self.filter = Some(state).filter(|_| before != Some(state));
                }
            }
            let typed =
                Field::new(Id::new("find a text"), "Find a text", &self.sought).hint("Find a text").show(ui).text;
            self.open.take_if(|_| typed.is_some() || before != self.filter);
            self.sought = typed.unwrap_or(std::mem::take(&mut self.sought));
        });
        if survey.untagged > 0 {
            widgets::toolbar(ui, |ui| {
                Command::TagLines.show_as(ui, desk, Command::TagLines.labelled("Add ids").plain());
                widgets::note(
                    ui,
                    &format!("Without an id, {} cannot be translated.", counted(survey.untagged, "line")),
                );
            });
        }
        if is_right_to_left(language) {
            let text = "This language runs from right to left. The editor and the preview cannot lay that out, but it is stored and exported correctly.";
            widgets::toolbar(ui, |ui| widgets::callout(ui, icon::WARNING, tokens(ui).warning, text, |_| {}));
        }
    }

    fn closed<'a>(&mut self, ui: &mut Ui, sources: &[&'a Source], row: &impl Fn(&'a Source) -> Row<'a>) {
        widgets::tall_rows(ui, sources.len(), ROW_HEIGHT, |ui, index| {
            let (Row { source, text, state }, tokens) = (row(sources[index]), tokens(ui));
            let ((symbol, name, colour), (rect, response)) =
                (look(ui, state), ui.allocate_exact_size(ui.available_size(), Sense::click()));
            response.widget_info(|| WidgetInfo::labeled(WidgetType::Button, true, format!("{name}: {}", source.text)));
            ui.painter().rect_filled(
                rect,
                RADIUS,
                if response.hovered() || response.has_focus() { tokens.hover } else { Color32::TRANSPARENT },
            );
            ui.painter().hline(rect.x_range().shrink(GAP), rect.bottom(), (1.0, tokens.hover));
            paint_icon(ui, rect.center(), symbol, 15.0, colour);
            for (half, text, ink) in
                [(halves(rect)[0], &*source.text, tokens.text), (halves(rect)[1], text, tokens.strong)]
            {
                let galley = widgets::clipped(ui, text, prose_font(BODY), half.width(), 2);
                paint_galley(ui, half.left_center() - vec2(0.0, galley.size().y / 2.0), galley, ink);
            }
            if response.clicked() {
                (self.open, self.takes_focus) = (Some(source.id.clone()), true);
                ui.ctx().request_repaint();
            }
        });
    }

    /// Returns by how many rows to move on.
    fn editor(&mut self, ui: &mut Ui, desk: &mut Desk, Row { source, text, state }: &Row<'_>, language: &str) -> isize {
        let (tokens, plate, id) =
            (tokens(ui), ui.painter().add(egui::Shape::Noop), Id::new(("translation", &source.id)));
        let room = ui.available_rect_before_wrap();
        let [mut left, mut right] = halves(room.with_min_y(room.top() + GAP).with_max_y(f32::INFINITY))
            .map(|half| ui.new_child(UiBuilder::new().max_rect(half.with_max_y(half.top() + ROW))));
        [&mut left, &mut right].into_iter().for_each(|ui| ui.spacing_mut().item_spacing.y = 4.0);
        left.add(
            egui::Label::new(egui::RichText::new(&source.text).font(prose_font(BODY + 1.0)).color(tokens.strong))
                .wrap(),
        );
        let context =
            [("After: ", &source.before), ("", &source.comment)].into_iter().filter(|(_, own)| !own.is_empty());
        context.for_each(|(lead, own)| widgets::note(&mut left, &format!("{lead}{own}")));
        let takes_focus = std::mem::take(&mut self.takes_focus);
        if let Some((file, node, _, offset)) = &source.place {
            let place = || Place { file: file.clone(), spot: Spot::Offset(*offset) };
            left.horizontal(|ui| {
                if Button::new(icon::PENCIL_SIMPLE, node).tip("Open the line in its card").slight().show(ui).clicked() {
                    desk.go_to(place());
                }
                if Button::new(icon::PLAY, "Play")
                    .named("Play this line")
                    .tip("Show it in the preview")
                    .slight()
                    .show(ui)
                    .clicked()
                {
                    desk.go_to(place());
                    (desk.testing.language, desk.testing.glance) =
                        (Some(language.into()), desk.line.clone().map(Start::Line));
                }
            });
        }
        let typed = Field::new(id, "Translation", text)
            .hint("Type the translation, then Enter for the next")
            .wrapped()
            .font(prose_font(BODY + 1.0))
            .focus(takes_focus)
            .show(&mut right);
        let mut new = typed.text;
        let fault = translation::fault(source, text, language).filter(|_| !text.is_empty());
        fault.iter().for_each(|fault| {
            _ = right.add(egui::Label::new(egui::RichText::new(fault).size(SMALL + 0.5).color(tokens.error)).wrap())
        });
        right.horizontal(|ui| {
            if *state == State::Stale {
                paint_text(
                    ui,
                    ui.cursor().left_top() + vec2(0.0, ROW / 2.0),
                    140.0,
                    "The source has changed.",
                    FontId::proportional(SMALL + 0.5),
                    tokens.warning,
                );
                ui.add_space(142.0);
                new = Button::new(icon::CHECK, "Still right")
                    .slight()
                    .show(ui)
                    .clicked()
                    .then(|| (*text).into())
                    .or(new.take());
            } else if text.is_empty() {
                new = Button::new(icon::COPY, "Copy the source")
                    .slight()
                    .show(ui)
                    .clicked()
                    .then(|| source.text.clone())
                    .or(new.take());
            }
        });
        if let Some(new) = new {
            let edit = translation::change(desk.editor.project(), language, [[&*source.id, new.trim(), &source.lock]]);
            let made = edit.and_then(|edit| {
                desk.editor.perform_in_run(&format!("Translate into {language}"), Some(id.value()), vec![edit])
            });
            desk.report(made);
        }
        let (_, rect) = ui.allocate_space(vec2(
            room.width(),
            left.min_rect().bottom().max(right.min_rect().bottom()) + GAP - room.top(),
        ));
        ui.painter().set(plate, egui::Shape::rect_filled(rect, RADIUS, tokens.shade));
        let (symbol, _, colour) = look(ui, *state);
        paint_icon(ui, rect.center_top() + vec2(0.0, GAP + 11.0), symbol, 15.0, colour);
        if takes_focus {
            ui.scroll_to_rect(rect.expand2(vec2(0.0, ROW_HEIGHT)), None);
        }
        let is_back = typed.entered && ui.input(|input| input.modifiers.shift);
        if typed.entered { if is_back { -1 } else { 1 } } else { typed.left_by }
    }
}

/// The source's and the translation's, with room for a mark between them.
fn halves(rect: Rect) -> [Rect; 2] {
    let rect = rect.shrink2(vec2(GAP, 0.0));
    [rect.with_max_x(rect.center().x - 16.0), rect.with_min_x(rect.center().x + 16.0)]
}
