//! The preview's knowledge, goals, items and other variables, to read, to set and to break on.

use cartouche_editor::story::shown_words;
use cartouche_formats::Value;
use cartouche_runtime::knowledge::{label, words};
use cartouche_runtime::world::{Game, Input};
use egui::{Id, Ui, vec2};
use egui_phosphor::regular as icon;

use crate::window::desk::Desk;
use crate::window::theme::{GAP, ROW, tokens};
use crate::window::widgets::{self, Button, Field, Item, Lead, Row, picker, stepper};

#[derive(Default)]
pub struct Watch {
    sought: String,
}

enum Entry<'a> {
    /// With what stands at its right.
    Heading(String, &'a str),
    Variable(&'a str),
}

impl Watch {
    pub fn show(&mut self, ui: &mut Ui, desk: &mut Desk, game: Option<&Game>) {
        let Some(game) = game
            .filter(|game| game.build().program.variables().next().is_some() || !desk.testing.break_lines.is_empty())
        else {
            let advice = "Facts, goals and other variables show here as you play, and can be set. Add some to a card in the Story layout.";
            return widgets::empty(ui, icon::EYE, advice, |_| {});
        };
        let field = |ui: &mut Ui| {
            Field::new(Id::new("watch search"), "Find a variable", &self.sought).hint("Find a variable").show(ui).text
        };
        self.sought = widgets::toolbar(ui, field).unwrap_or(std::mem::take(&mut self.sought));
        let entries = self.entries(game);
        widgets::scrolled(ui, "watch", |ui| {
            breakpoints(ui, desk);
            widgets::rows(ui, entries.len(), |ui, index| match &entries[index] {
                Entry::Heading(title, remark) => {
                    widgets::heading(ui, title, |ui| ui.colored_label(tokens(ui).knowledge, *remark));
                }
                Entry::Variable(name) => _ = ui.push_id((index, name), |ui| variable(ui, desk, game, name)),
            });
        });
    }

    fn entries<'a>(&self, game: &'a Game) -> Vec<Entry<'a>> {
        let (knowledge, sought) = (game.knowledge(), words(self.sought.trim()));
        let topics = knowledge.topics.iter().map(|topic| {
            let tier = topic.tier(topic.variable.as_deref().map_or(0.0, |total| game.count_of(total) as f32));
            (label(&topic.title), tier.unwrap_or("unknown"), topic.facts.iter().map(|fact| &*fact.variable).collect())
        });
        let mut groups: Vec<(String, &str, Vec<&str>)> = topics.collect();
        groups.push(("Goals".into(), "", knowledge.goals.iter().map(|goal| &*goal.variable).collect()));
        groups.push(("Quests".into(), "", knowledge.quests.iter().map(|quest| &*quest.variable).collect()));
        groups.push(("Items".into(), "", knowledge.items.iter().map(String::as_str).collect()));
        let listed: std::collections::HashSet<&str> = groups.iter().flat_map(|group| group.2.clone()).collect();
        let others = game.build().program.variables().map(|own| &*own.name);
        groups.push((
            "Other variables".into(),
            "",
            others.filter(|name| !listed.contains(name) && knowledge.topic(name).is_none()).collect(),
        ));
        let mut entries: Vec<Entry<'a>> = Vec::new();
        for (title, remark, mut names) in groups {
            names.retain(|name| sought.is_empty() || words(name).contains(&sought));
            entries.extend((!names.is_empty()).then_some(Entry::Heading(title, remark)));
            entries.extend(names.into_iter().map(Entry::Variable));
        }
        entries
    }
}

fn breakpoints(ui: &mut Ui, desk: &mut Desk) {
    for line in desk.testing.break_lines.clone() {
        let (text, lead) = (shown_words(&line.text), Lead::Tinted(icon::PAUSE_CIRCLE, tokens(ui).error));
        let remove = |ui: &mut Ui| Button::icon(icon::X, "Do not break here").slight().show(ui).clicked();
        match egui::Sides::new().height(ROW).shrink_left().show(
            ui,
            |ui| Row::new(lead, &text).show(ui).clicked(),
            remove,
        ) {
            (_, true) => desk.testing.toggle_break(line),
            (true, _) => desk.go_to_line(&line),
            _ => {}
        }
    }
    ui.add_space(if desk.testing.break_lines.is_empty() { 0.0 } else { GAP });
}

fn variable(ui: &mut Ui, desk: &mut Desk, game: &Game, name: &str) {
    let (tokens, shown, value) = (tokens(ui), label(name), game.runner().get(name));
    let is_settable = game.build().program.variable(name).is_some_and(|own| own.initial.is_some());
    let lead = match &value {
        _ if !is_settable => icon::FUNCTION.into(),
        Some(Value::Bool(true)) => Lead::Tinted(icon::CHECK_CIRCLE, tokens.knowledge),
        Some(Value::Bool(false)) => icon::CIRCLE_DASHED.into(),
        Some(Value::Number(_)) if game.knowledge().is_goal(name) => icon::TARGET.into(),
        Some(Value::Number(_)) => icon::HASH.into(),
        _ => icon::TEXT_AA.into(),
    };
    let cases = game.build().program.cases(name);
    let cases = Vec::from_iter(cases.iter().map(|(case, raw)| (case.rsplit('.').next().unwrap_or(case), raw.clone())));
    let case = cases.iter().find(|(_, raw)| Some(raw) == value.as_ref()).map(|(case, _)| String::from(*case));
    let detail = case
        .or(value.as_ref().filter(|own| !is_settable || !matches!(own, Value::Bool(_))).map(Value::to_string))
        .unwrap_or_default();
    let row = |ui: &mut Ui| {
        let response = Row::new(lead, &shown).detail(&detail).faint(value == Some(Value::Bool(false))).show(ui);
        let quest = game.knowledge().quests.iter().find(|quest| quest.variable == name);
        let stage = quest.and_then(|quest| quest.reached(value.clone()).last());
        let response = stage.into_iter().fold(response, |response, stage| response.on_hover_text(stage));
        match &value {
            _ if !is_settable => None,
            Some(Value::Bool(old)) => {
                response.on_hover_text("Click to switch it").clicked().then_some(Value::Bool(!old))
            }
            _ => picker(&response, "Its new value", |_, typed| {
                let new = if let Some(Value::Number(_)) = value {
                    typed.parse().ok().map(Value::Number)
                } else {
                    Some(typed.into())
                };
                let offer = new
                    .filter(|_| cases.is_empty())
                    .map(|new| Item::new(icon::KEY_RETURN, format!("Set it to “{new}”"), new).offer());
                cases.iter().map(|(case, raw)| Item::new(icon::TAG, *case, raw.clone())).chain(offer).collect()
            }),
        }
    };
    let breaks = desk.testing.break_variables.contains(name);
    let buttons = |ui: &mut Ui| {
        ui.spacing_mut().item_spacing = vec2(0.0, 0.0);
        let button = Button::icon(icon::PAUSE_CIRCLE, "Stop when it changes").named(&format!("Break on {shown}"));
        let toggles = button.slight().on(breaks).show(ui).clicked();
        let number = if let Some(Value::Number(number)) = value { Some(number as f32) } else { None };
        (toggles, number.filter(|_| is_settable && cases.is_empty()).and_then(|number| stepper(ui, &shown, number)))
    };
    let (typed, (toggles, stepped)) = egui::Sides::new().height(ROW).spacing(0.0).shrink_left().show(ui, row, buttons);
    if toggles && !desk.testing.break_variables.remove(name) {
        desk.testing.break_variables.insert(name.into());
    }
    if let Some(new) = typed.or(stepped.map(|number| Value::Number(number.into()))) {
        desk.testing.inputs.push(Input::Set(name.into(), new));
        ui.ctx().request_repaint();
    }
}
