//! What can be true at the selected line, and the button that plays there.

use cartouche_editor::story::{is_hub_variable, phrase, plain_words};
use cartouche_runtime::knowledge::{Knowledge, label};
use cartouche_runtime::prove::{Extent, Here, Known, Unreached, what_holds};
use cartouche_runtime::story::Origin;
use egui::{FontId, Rect, RichText, Ui, pos2, vec2};
use egui_phosphor::regular as icon;

use crate::window::background::Task;
use crate::window::command::Command;
use crate::window::desk::{Aside, Desk};
use crate::window::inspector::conditions;
use crate::window::theme::{GAP, ROW, SMALL, tokens};
use crate::window::widgets::{self, Button, Item, Lead, Row, picker};

#[derive(Default)]
pub struct WhatHolds {
    /// The revision and the line that were last asked about.
    asked: Option<(u64, Origin)>,
    running: Option<Task<Result<Here, Unreached>>>,
    answer: Option<Result<Here, Unreached>>,
}

impl WhatHolds {
    pub fn show(&mut self, ui: &mut Ui, desk: &mut Desk) {
        let Some(line) = desk.selected_line() else {
            let advice =
                "Select a card, or click in one of its lines, to see what the party can know and have done by then.";
            return widgets::empty(ui, icon::QUESTION, advice, |_| {});
        };
        if let Some(reason) = desk.proof_blocker() {
            return widgets::empty(ui, icon::WARNING, reason, |_| {});
        }
        self.follow(ui.ctx(), desk, &line);
        widgets::toolbar(ui, |ui| {
            let words = RichText::new(format!("“{}”", plain_words(&line.text))).color(tokens(ui).strong);
            egui::Sides::new().height(ROW).shrink_left().truncate().show(ui, |ui| ui.label(words), |ui| way(ui, desk));
        });
        match (&self.answer, &self.running) {
            (Some(Ok(here)), _) => ui.columns_const(|[facts, numbers, choices]| {
                widgets::scrolled(facts, "truths", |ui| truths(ui, desk, here));
                widgets::scrolled(numbers, "ranges", |ui| ranges(ui, desk, here));
                widgets::scrolled(choices, "choices", |ui| options(ui, desk, here));
            }),
            (Some(Err(reason)), _) => widgets::empty(ui, icon::GHOST, &reason.to_string(), |_| {}),
            (None, Some(task)) => {
                let is_stopped = widgets::toolbar(ui, |ui| widgets::progress(ui, "Working it out", task.progress()));
                self.running.take_if(|_| is_stopped);
            }
            (None, None) if self.asked.is_some() => widgets::empty(ui, icon::QUESTION, "It was stopped.", |ui| {
                self.asked.take_if(|_| Button::new(icon::ARROWS_CLOCKWISE, "Ask again").plain().show(ui).clicked());
            }),
            (None, None) => {}
        }
    }

    fn follow(&mut self, context: &egui::Context, desk: &Desk, line: &Origin) {
        let key = (desk.editor.revision(), line.clone());
        if self.asked.as_ref() != Some(&key) {
            *self = Self::default();
            if desk.is_quiet(context) {
                let (analysis, line) = (desk.editor.analysis().clone(), line.clone());
                let job = move |control: &_| what_holds(&analysis.build, &analysis.scope(), &line, control);
                (self.asked, self.running) = (Some(key), Some(Task::start(context, job)));
            }
        }
        self.answer = Task::finish(&mut self.running).or(self.answer.take());
    }
}

/// From the right: the button, and the condition under which it looks for a way.
fn way(ui: &mut Ui, desk: &mut Desk) {
    const LONGEST_CONDITION: usize = 40;
    Command::TakeMeThere.show_as(ui, desk, Command::TakeMeThere.labelled("Take me there").main());
    let old = desk.prover.condition.clone();
    let words = old.as_ref().map_or("By any way".into(), |own| {
        format!("Arrive if {}", phrase::condition_text(own, desk.editor.knowledge()))
    });
    let mut short: String = words.chars().take(LONGEST_CONDITION).collect();
    short.extend((short.len() < words.len()).then_some('…'));
    let button = Button::new(icon::GIT_BRANCH, &short).named("Condition of the way").on(old.is_some());
    let tip = if old.is_some() { &words } else { "Pick what must hold on arriving" };
    let items = |_: &Ui, typed: &str| {
        let more = old
            .iter()
            .flat_map(|old| conditions::items(desk, typed, "And ", |new| Some(phrase::both(Some(old), &new))));
        let own = conditions::items(desk, typed, "Arrive if ", Some);
        [Item::new(icon::INFINITY, "By any way", None)].into_iter().chain(own).chain(more).collect()
    };
    desk.prover.condition = picker(&button.tip(tip).show(ui), conditions::HINT, items).unwrap_or(old.clone());
}

fn truths(ui: &mut Ui, desk: &mut Desk, here: &Here) {
    let (tokens, knowledge) = (tokens(ui), desk.editor.knowledge().clone());
    let groups = [
        ("Always", Lead::Tinted(icon::CHECK_CIRCLE, tokens.good)),
        ("Sometimes", Lead::Tinted(icon::CIRCLE_HALF, tokens.knowledge)),
        ("Unknown", icon::QUESTION.into()),
        ("Never", icon::CIRCLE_DASHED.into()),
    ];
    let group = |known: &Known| match known {
        Known::Always => 0,
        Known::Sometimes => 1,
        Known::Unknown(_) => 2,
        Known::Never => 3,
    };
    if here.truths.is_empty() {
        widgets::section(ui, "Facts");
        widgets::note(ui, "The story has no facts or flags yet.");
    }
    for (index, (title, lead)) in groups.into_iter().enumerate() {
        let mut own =
            Vec::from_iter(here.truths.iter().filter(|(name, known)| group(known) == index && !is_hub_variable(name)));
        own.sort_by_key(|(name, _)| !knowledge.is_fact(name));
        if !own.is_empty() {
            widgets::section_with(ui, title, |ui| ui.weak(own.len().to_string()));
        }
        widgets::rows(ui, own.len(), |ui, index| {
            let ((name, known), fact) = (own[index], knowledge.is_fact(&own[index].0));
            let shown = label(name);
            let row = Row::new(lead.clone(), &shown).badge(fact.then_some((icon::LIGHTBULB, tokens.knowledge)));
            let mut response = row.faint(*known == Known::Never).show(ui);
            ui.ctx().accesskit_node_builder(response.id, |node| node.set_label(format!("{title}: {shown}")));
            if let Known::Unknown(doubts) = known {
                response = response.on_hover_text(doubts.to_string());
            }
            if response.clicked() {
                desk.inspect(Aside::Variable(name.clone()));
            }
        });
    }
}

/// A range in words, by its tiers if it is a topic's.
fn spell(knowledge: &Knowledge, name: &str, extent: &Extent) -> String {
    let topic = knowledge.topic(name).filter(|topic| !topic.tiers.is_empty());
    let [low, high] = [(0, " or less"), (1, " or more")].map(|(end, beyond)| {
        let tier = topic.map(|topic| topic.tier(extent.ends[end]).unwrap_or("nothing").to_owned());
        tier.unwrap_or_else(|| extent.ends[end].to_string()) + if extent.doubts[end].is_some() { beyond } else { "" }
    });
    if low == high { low } else { format!("{low} to {high}") }
}

fn ranges(ui: &mut Ui, desk: &mut Desk, here: &Here) {
    let (tokens, knowledge) = (tokens(ui), desk.editor.knowledge().clone());
    let group = |name: &str| {
        if knowledge.is_goal(name) {
            0
        } else if knowledge.topic(name).is_some() {
            1
        } else {
            2
        }
    };
    if here.numbers.is_empty() {
        widgets::section(ui, "Goals and tiers");
        widgets::note(ui, "The story has no goals, topics or other numbers yet.");
    }
    let groups = [
        ("Goals", icon::TARGET, tokens.dilemma),
        ("Topics", icon::BOOK_OPEN, tokens.knowledge),
        ("Other numbers", icon::HASH, tokens.faint),
    ];
    for (index, (title, symbol, colour)) in groups.into_iter().enumerate() {
        let own = Vec::from_iter(here.numbers.iter().filter(|(name, _)| group(name) == index));
        let [least, most] =
            own.iter().fold([0.0_f32, 1.0], |[least, most], (_, own)| [least.min(own.ends[0]), most.max(own.ends[1])]);
        if !own.is_empty() {
            widgets::section(ui, title);
        }
        widgets::rows(ui, own.len(), |ui, row| {
            let (name, extent) = own[row];
            let (shown, range) = (label(name), spell(&knowledge, name, extent));
            let figure = widgets::clipped(ui, &range, FontId::proportional(SMALL), ui.available_width() * 0.55, 1);
            let room = ui.available_width() - figure.size().x - GAP;
            let response = Row::new(Lead::Tinted(symbol, colour), &shown).within(room).show(ui);
            ui.ctx().accesskit_node_builder(response.id, |node| node.set_label(format!("{shown}: {range}")));
            let rect = response.rect;
            widgets::paint_galley(
                ui,
                pos2(rect.left() + room, rect.center().y - figure.size().y / 2.0),
                figure,
                tokens.strong,
            );
            if index < 2 {
                let track = Rect::from_min_max(rect.left_bottom() + vec2(29.0, -3.0), rect.max - vec2(GAP, 1.0));
                let [from, to] =
                    extent.ends.map(|end| track.left() + (track.width() - 3.0) * (end - least) / (most - least));
                ui.painter().rect_filled(track, 1.0, tokens.hover);
                ui.painter().rect_filled(track.with_min_x(from).with_max_x(to + 3.0), 1.0, colour);
            }
            let doubt = extent.doubts.iter().flatten().next().map(|own| format!(" {own}")).unwrap_or_default();
            if response.on_hover_text(format!("From {} to {}.{doubt}", extent.ends[0], extent.ends[1])).clicked() {
                desk.inspect(Aside::Variable(name.clone()));
            }
        });
    }
}

/// The choices that rule something out come first.
fn options(ui: &mut Ui, desk: &mut Desk, here: &Here) {
    let (free, narrowing): (Vec<_>, Vec<_>) =
        here.choices.iter().partition(|group| group.iter().all(|(_, leads)| *leads == Ok(true)));
    if here.choices.is_empty() {
        widgets::section(ui, "Choices");
        widgets::note(ui, "No choice comes before this line.");
    }
    for (title, groups) in [("Choices that decide it", narrowing), ("Choices that all lead here", free)] {
        let rows = Vec::from_iter(
            groups.iter().flat_map(|group| [(&group[0], true)].into_iter().chain(group.iter().map(|own| (own, false)))),
        );
        if !rows.is_empty() {
            widgets::section(ui, title);
        }
        widgets::rows(ui, rows.len(), |ui, index| {
            let (((option, leads), is_heading), tokens) = (rows[index], tokens(ui));
            if is_heading {
                let left = ui.max_rect().left_center() + vec2(6.0, 3.0);
                let (room, font) = (ui.available_width() - GAP, FontId::proportional(SMALL));
                widgets::paint_text(ui, left, room, &format!("In {}", option.node), font, tokens.faint);
                return;
            }
            let (lead, verdict) = match leads {
                Ok(true) => (Lead::Tinted(icon::ARROW_RIGHT, tokens.good), "Can lead here".into()),
                Ok(false) => (icon::X.into(), "Never leads here".into()),
                Err(doubts) => (icon::QUESTION.into(), format!("May lead here. {doubts}")),
            };
            let words = plain_words(&option.text);
            let (response, verdict): (_, String) =
                (Row::new(lead, &words).faint(*leads == Ok(false)).show(ui), verdict);
            ui.ctx().accesskit_node_builder(response.id, |node| node.set_label(format!("{verdict}: {words}")));
            if response.on_hover_text(verdict).clicked() {
                desk.go_to_line(option);
            }
        });
    }
}
