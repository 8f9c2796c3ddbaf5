//! A variable: its first value, what it stands for, and everything that sets or tests it.

use cartouche_editor::Edit;
use cartouche_editor::story::{Source, Symbol, Usage, literal, phrase};
use cartouche_formats::Value;
use cartouche_formats::yarn::{ExpressionKind, Kind};
use cartouche_runtime::knowledge::{Knowledge, label};
use cartouche_runtime::story::Variable;
use egui::{Color32, Id, Ui};
use egui_phosphor::regular as icon;

use super::page;
use crate::window::desk::Desk;
use crate::window::theme::tokens;
use crate::window::widgets::{self, Button, Field, Lead};

/// The icon, the colour and the name of a variable's sort.
pub fn look(ui: &Ui, knowledge: &Knowledge, variable: &Variable) -> (&'static str, Color32, &'static str) {
    let (tokens, name) = (tokens(ui), &variable.name);
    match &variable.initial {
        _ if knowledge.is_fact(name) => (icon::LIGHTBULB, tokens.knowledge, "Fact"),
        _ if knowledge.is_goal(name) => (icon::TARGET, tokens.good, "Goal"),
        _ if knowledge.topic(name).is_some() => (icon::BOOK_OPEN, tokens.knowledge, "Topic total"),
        _ if knowledge.items.contains(name) => (icon::BACKPACK, tokens.good, "Item"),
        _ if knowledge.quests.iter().any(|own| own.variable == *name) => (icon::SCROLL, tokens.good, "Quest"),
        _ if knowledge.achievements.contains(name) => (icon::TROPHY, tokens.good, "Achievement"),
        Some(Value::Bool(_)) => (icon::BOOKMARK_SIMPLE, tokens.dilemma, "Yes or no"),
        Some(Value::Number(_)) => (icon::HASH, tokens.faint, "Number"),
        Some(Value::Text(_)) => (icon::TEXT_AA, tokens.faint, "Text"),
        None => (icon::FUNCTION, tokens.faint, "Worked out"),
    }
}

pub fn show(ui: &mut Ui, desk: &mut Desk, name: &str) {
    let (analysis, symbol) = (desk.editor.analysis().clone(), Symbol::Variable(name.into()));
    let known = analysis.build.program.variable(name);
    let (lead, colour, sort) = known
        .map_or((icon::TAG, tokens(ui).faint, "Variable"), |variable| look(ui, &analysis.build.knowledge, variable));
    page::head(ui, desk, symbol.clone(), (&Lead::Tinted(lead, colour), 44.0), sort);
    if let Some((id, action, edit)) = declaration(ui, desk, name) {
        let made = desk.editor.perform_in_run(&format!("{action} {}", label(name)), Some(id.value()), vec![edit]);
        desk.report(made);
    }
    let sections: [((&str, &str), &[Usage]); 3] = [
        (("Set by", "Nothing sets it."), &[Usage::Sets, Usage::Clears]),
        (("Tested by", "Nothing tests it."), &[Usage::Reads]),
        (
            ("Introduced and counted in", "No card introduces it: its sort is told from its use."),
            &[Usage::Defines, Usage::Counts],
        ),
    ];
    for (names, usages) in sections {
        page::uses(ui, desk, &symbol, names, usages).into_iter().for_each(|place| desk.go_to(place));
    }
}

/// Shows what its `<<declare>>` says. Returns the field that changed it, what the history calls that, and the edit.
fn declaration(ui: &mut Ui, desk: &Desk, name: &str) -> Option<(Id, &'static str, Edit)> {
    let (project, analysis) = (desk.editor.project(), desk.editor.analysis());
    let references = analysis.references.of_variable(name);
    let home = references.iter().find(|own| own.usage == Usage::Defines)?;
    let source = Source { file: &home.file, script: project.script(&home.file)? };
    let nodes =
        source.script.titled(home.home(&analysis.build.project)).iter().map(|&index| &source.script.nodes()[index]);
    let (node, statement, value) =
        nodes.flat_map(|node| node.statements().map(move |own| (node, own))).find_map(|(node, own)| {
            match &own.kind {
                Kind::Declare { variable, value, .. } if source.script.slice(variable) == name => {
                    Some((node, own, value))
                }
                _ => None,
            }
        })?;
    let id = Id::new((name, "first value"));
    let new = match (&value.kind, value.number()) {
        (ExpressionKind::Bool(is_set), _) => {
            let button = Button::new(
                if *is_set { icon::CHECK_SQUARE } else { icon::SQUARE },
                if *is_set { "Yes" } else { "No" },
            );
            widgets::property(ui, "At first", |ui| button.named("At first").show(ui))
                .clicked()
                .then_some(Value::Bool(!is_set))
        }
        (ExpressionKind::Text(text), _) => {
            widgets::property(ui, "At first", |ui| Field::new(id, "At first", text).show(ui))
                .text
                .as_deref()
                .map(Value::from)
        }
        (_, Some(number)) => {
            let typed =
                widgets::property(ui, "At first", |ui| Field::new(id, "At first", &number.to_string()).show(ui)).text;
            typed.and_then(|text| super::conditions::number_in(&text)).map(|number| Value::Number(number.into()))
        }
        _ => {
            widgets::property(ui, "Is", |ui| {
                ui.add(egui::Label::new(phrase::condition(source.script.text(), value, desk.editor.knowledge())).wrap())
            });
            None
        }
    };
    let mut change = new.map(|new| (id, "Set the first value of", source.replace(&value.span, literal(&new))));
    if let Some(index) = node.body.iter().position(|own| std::ptr::eq(own, statement)) {
        let (id, (description, _)) = (Id::new((name, "description")), source.description(&node.body, index));
        let typed = widgets::property(ui, "Means", |ui| {
            Field::new(id, "Description", &description).hint("What it stands for").wrapped().show(ui)
        });
        change = change.or(typed.text.map(|text| (id, "Describe", source.set_description(&node.body, index, &text))));
    }
    let is_used = references.iter().any(|own| own.usage != Usage::Defines);
    let button = Button::new(icon::TRASH, "Remove the variable")
        .slight()
        .blocked(is_used.then_some("It is still set, tested or counted."));
    change
        .or(button.show(ui).clicked().then(|| (id, "Remove", source.remove(&source.with_description(node, statement)))))
}
