//! Which lines have a recording, which have changed since, and how far each actor has come.

use std::sync::Arc;

use cartouche_editor::voices::{Cue, Take, Voices};
use cartouche_editor::{Place, Spot};
use cartouche_runtime::language::{language_name, voice_folder};
use cartouche_runtime::world::Start;
use egui::Ui;
use egui_phosphor::regular as icon;

use crate::window::background::Background;
use crate::window::command::Command;
use crate::window::desk::Desk;
use crate::window::dialogs::Errand;
use crate::window::theme::{ROW, tokens};
use crate::window::widgets::{self, Button, Lead, Row, counted};

#[derive(Default)]
pub struct Recordings {
    /// By the analysis, the count of changes to recordings, and the language.
    survey: Background<(usize, u64, String), Result<Voices, String>>,
    /// By the count of changes to recordings.
    noting: Background<u64, Result<(), String>>,
    told: Option<Arc<Result<(), String>>>,
    language: Option<String>,
    actor: Option<String>,
    shows_all: bool,
}

impl Recordings {
    /// Notes each recording as it comes, so that a later edit to its line is seen to be later.
    pub fn follow(&mut self, context: &egui::Context, desk: &mut Desk) {
        let outcome = self.noting.get(context, desk.editor.voice_changes, || {
            let analysis = desk.editor.analysis().clone();
            move || {
                let project = &analysis.build.project;
                let languages = [project.language()].into_iter().chain(project.translations().map(|(code, _)| code));
                languages.filter(|code| voice_folder(code).under(project.root()).is_dir()).try_for_each(|code| {
                    let voices = Voices::survey(&analysis.build, code).map_err(|fault| fault.to_string())?;
                    voices.note(project, |_| false).map_err(|error| error.to_string())
                })
            }
        });
        if std::mem::replace(&mut self.told, outcome.clone()) != outcome {
            outcome.into_iter().for_each(|outcome| _ = desk.report(Result::clone(&outcome)));
        }
    }

    pub fn show(&mut self, ui: &mut Ui, desk: &mut Desk) {
        let (analysis, project) = (desk.editor.analysis().clone(), desk.editor.project().clone());
        let language = self
            .language
            .clone()
            .filter(|code| project.translation(code).is_some())
            .unwrap_or(project.language().into());
        let survey = self.survey.get(
            ui.ctx(),
            (Arc::as_ptr(&analysis).addr(), desk.editor.voice_changes, language.clone()),
            || {
                let language = language.clone();
                move || Voices::survey(&analysis.build, &language).map_err(|fault| fault.to_string())
            },
        );
        let voices = match survey.as_deref() {
            None => return,
            Some(Err(fault)) => return widgets::empty(ui, icon::WARNING, fault, |_| {}),
            Some(Ok(voices)) if voices.cues.is_empty() => {
                return widgets::empty(
                    ui,
                    icon::MICROPHONE,
                    "Recordings are matched to lines by their ids, and no line has one yet.",
                    |ui| {
                        Command::TagLines.show_as(
                            ui,
                            desk,
                            Command::TagLines.labelled("Give every line an id").plain().tall(),
                        );
                    },
                );
            }
            Some(Ok(voices)) => voices,
        };
        widgets::toolbar(ui, |ui| {
            let button = Button::new(icon::TRANSLATE, &language_name(&language))
                .named("Language of the recordings")
                .plain()
                .show(ui);
            self.language = super::language_picker(&button, &project, true).or(self.language.take());
            widgets::choose(
                ui,
                &mut self.shows_all,
                &[(false, icon::MICROPHONE, "To record"), (true, icon::LIST, "All lines")],
            );
            Command::Send(Errand::RecordingScripts).show_as(
                ui,
                desk,
                Command::Send(Errand::RecordingScripts).labelled("Recording scripts…"),
            );
        });
        widgets::toolbar(ui, |ui| {
            widgets::note(
                ui,
                &format!(
                    "Put each take in {}, named by its line's id, as {}.ogg.",
                    voice_folder(&language),
                    voices.cues[0].stem()
                ),
            )
        });
        let [actors, cues] = <[egui::Rect; 2]>::from(ui.available_rect_before_wrap().split_left_right_at_fraction(0.3));
        widgets::scrolled(&mut ui.new_child(egui::UiBuilder::new().max_rect(actors)), "actors", |ui| {
            self.actors(ui, voices)
        });
        let is_listed = |cue: &&Cue| {
            (self.shows_all || cue.take != Take::Recorded) && self.actor.as_ref().is_none_or(|own| own == cue.actor())
        };
        let mut listed = Vec::from_iter(voices.cues.iter().filter(is_listed));
        listed.sort_by_key(|cue| !matches!(cue.take, Take::Changed(_)));
        widgets::scrolled(&mut ui.new_child(egui::UiBuilder::new().max_rect(cues)), "cues", |ui| {
            widgets::section(ui, &counted(listed.len(), "line"));
            widgets::rows(ui, listed.len(), |ui, index| cue(ui, desk, voices, listed[index]));
        });
    }

    fn actors(&mut self, ui: &mut Ui, voices: &Voices) {
        widgets::section(ui, "Recorded");
        let actors = Vec::from_iter(voices.by_actor());
        widgets::rows(ui, actors.len(), |ui, index| {
            let (actor, cues) = &actors[index];
            let (done, is_chosen) =
                (cues.iter().filter(|cue| cue.take == Take::Recorded).count(), self.actor.as_deref() == Some(actor));
            let response = widgets::share(
                ui,
                actor,
                done as f32 / cues.len() as f32,
                tokens(ui).good,
                &format!("{done} of {}", cues.len()),
            );
            ui.painter().rect_stroke(
                response.rect,
                4.0,
                (f32::from(is_chosen), tokens(ui).accent),
                egui::StrokeKind::Inside,
            );
            if response.clicked() {
                self.actor = (!is_chosen).then(|| (*actor).into());
            }
        });
        if !voices.strays.is_empty() {
            widgets::section(ui, "Not played");
            widgets::rows(ui, voices.strays.len(), |ui, index| {
                let (file, why) = &voices.strays[index];
                Row::new(icon::FILE_AUDIO, file.as_str().rsplit('/').next().unwrap_or_default())
                    .show(ui)
                    .on_hover_text(*why);
            });
        }
    }
}

fn cue(ui: &mut Ui, desk: &mut Desk, voices: &Voices, cue: &Cue) {
    let (lead, tip) = match &cue.take {
        Take::Missing => (icon::CIRCLE_DASHED.into(), "It has no recording.".into()),
        Take::Changed(old) => (
            Lead::Tinted(icon::CLOCK_COUNTER_CLOCKWISE, tokens(ui).warning),
            format!("It has changed since it was recorded as: {old}"),
        ),
        Take::Recorded => (Lead::Tinted(icon::CHECK_CIRCLE, tokens(ui).good), "It is recorded.".to_owned()),
    };
    let (words, detail) = (format!("{}: {}", cue.actor(), cue.words), cue.stem());
    let buttons = |ui: &mut Ui| {
        let plays =
            cue.file.is_some() && Button::icon(icon::PLAY, "Hear it in the preview").slight().show(ui).clicked();
        (
            plays,
            matches!(cue.take, Take::Changed(_))
                && Button::icon(icon::CHECK, "The take is still right").slight().show(ui).clicked(),
        )
    };
    let row = |ui: &mut Ui| Row::new(lead, &words).detail(detail).show(ui).on_hover_text(tip).clicked();
    let (is_clicked, (plays, accepts)) =
        egui::Sides::new().height(ROW).spacing(2.0).shrink_left().show(ui, row, buttons);
    if let Some((file, .., offset)) = cue.source.place.clone().filter(|_| is_clicked || plays) {
        desk.go_to(Place { file, spot: Spot::Offset(offset) });
    }
    if plays {
        desk.testing.language = desk.editor.project().translation(&voices.language).map(|(code, _)| code.into());
        desk.testing.start = desk.line.clone().map(Start::Line);
    } else if accepts {
        desk.report(voices.note(desk.editor.project(), |own| own.source.id == cue.source.id));
        desk.editor.voice_changes += 1;
    }
}
