//! Asks for the parts of the commit, learn, be-asked-otherwise pattern.

use cartouche_editor::story::Pattern;
use cartouche_runtime::knowledge::label;
use egui::{Context, Ui};
use egui_phosphor::regular as icon;

use super::Answer;
use super::form::{self, Form};
use crate::window::desk::Desk;
use crate::window::widgets::{self, Button, Item, picker};

#[derive(Default)]
pub struct NewPattern {
    form: Form,
    pattern: Pattern,
}

/// A field, with a list beside it of the names that the project has.
fn named(ui: &mut Ui, form: &mut Form, (name, hint): (&str, &str), text: &mut String, known: &[String]) {
    widgets::property(ui, name, |ui| {
        form.field(ui, name, hint, text, 34.0);
        let button = Button::icon(icon::CARET_DOWN, &format!("Pick: {name}"))
            .blocked(known.is_empty().then_some("There are none yet. Type a name."))
            .show(ui);
        if let Some(picked) =
            picker(&button, "Find", |_, _| known.iter().map(|own| Item::new(icon::DOT, own, own.clone())).collect())
        {
            *text = picked;
        }
    });
}

impl NewPattern {
    pub(super) fn show(&mut self, context: &Context, desk: &Desk) -> Answer {
        let (Self { form, pattern }, project, knowledge) = (self, desk.editor.project(), desk.editor.knowledge());
        let cast: Vec<String> = project.characters().map(|(name, _)| name.clone()).collect();
        let goals: Vec<String> = knowledge.goals.iter().map(|goal| label(&goal.variable)).collect();
        form::dialog(context, "Commit, learn, be asked otherwise", |ui| {
            let about = "The player gives their word, then learns what it costs, and a companion asks them to break it. \
                         This lays out the cards, wired and weighed, for you to write in.";
            widgets::note(ui, about);
            form.text(ui, "Name", "Such as: the ferry", &mut pattern.name);
            named(ui, form, ("Companion", "Who asks for the opposite"), &mut pattern.companion, &cast);
            named(ui, form, ("Serves", "The goal that keeping the word serves"), &mut pattern.promised_goal, &goals);
            named(ui, form, ("Costs", "The goal that the companion speaks for"), &mut pattern.rival_goal, &goals);
            form.finish(ui, "Lay it out", || Ok(Answer::LayOut(pattern.cards(project, knowledge)?)))
        })
    }
}
