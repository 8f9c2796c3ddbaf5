//! The selected card: its lines, what is wrong with it, its comments, and how it ties into the story.

use cartouche_editor::story::{Block, CardId, CardKind, Dilemma, Status, Symbol, Usage, is_hub_variable};
use cartouche_editor::{Place, settings};
use cartouche_formats::FilePath;
use cartouche_formats::yarn::Kind;
use cartouche_runtime::knowledge::label;
use egui::{Id, RichText, Ui, vec2};
use egui_phosphor::regular as icon;

use super::page;
use super::writing::{Changes, Writing};
use crate::window::desk::{Aside, Desk, Reveal};
use crate::window::panels::{finding_mark, problem_mark, waive_button};
use crate::window::theme::{GAP, ROW, SMALL, tokens};
use crate::window::widgets::{self, Button, Field, Row};

const MOST_PROBLEMS: usize = 5;

pub fn show(ui: &mut Ui, desk: &mut Desk, card: &CardId) {
    let reveal = desk.wishes.reveal.take();
    let Some((source, node)) = desk.source().and_then(|source| Some((source, card.node(source.script)?))) else {
        return;
    };
    let mut writing = Writing {
        desk,
        project: desk.editor.project(),
        knowledge: desk.editor.knowledge(),
        source,
        card,
        node,
        reveal,
        lines_drawn: Vec::new(),
        options_drawn: 0,
        choice: None,
        opens_menu: false,
        changes: Changes::default(),
    };
    let (kind, is_locked) = (CardKind::of(node), Status::of(node) == Status::Locked);
    writing.head(ui, kind);
    if is_locked {
        widgets::callout(
            ui,
            icon::LOCK_SIMPLE,
            tokens(ui).faint,
            "This card is locked. Give it another status to change it.",
            |_| {},
        );
    }
    ui.add_space(GAP / 2.0);
    ui.add_enabled_ui(!is_locked, |ui| match kind {
        CardKind::Topic => writing.topic(ui),
        CardKind::Goal => writing.goal(ui),
        CardKind::Item | CardKind::Quest | CardKind::Achievement => writing.keepsake(ui, kind),
        _ => writing.block(ui, &Block::of(node), None),
    });
    // Problems come and go with each key, and would make the lines jump if they stood above them.
    writing.problems(ui);
    if let Some(dilemma) =
        desk.editor.analysis().dilemmas.iter().find(|own| kind == CardKind::Dilemma && own.title == card.title)
    {
        writing.balance(ui, dilemma);
    }
    if kind.is_played() {
        writing.declarations(ui);
        writing.ways_in(ui);
    }
    writing.comments(ui);
    let changes = writing.changes;
    if !changes.is_empty() {
        ui.ctx().request_repaint();
    }
    changes.make(desk, card);
}

impl Writing<'_> {
    fn problems(&mut self, ui: &mut Ui) {
        ui.add_space(GAP / 2.0);
        for problem in self.desk.problems_of(self.card).take(MOST_PROBLEMS) {
            let (symbol, colour) = problem_mark(ui, problem);
            if let Some(reason) =
                widgets::callout(ui, symbol, colour, &problem.message, |ui| waive_button(ui, problem, true))
            {
                let problem = problem.clone();
                self.later(move |desk| desk.waive(&problem, Some(&reason)));
            }
        }
        for finding in self.desk.findings_of(self.card).take(MOST_PROBLEMS) {
            let (symbol, colour) = finding_mark(ui, finding);
            let buttons = |ui: &mut Ui| {
                let replays = finding.path.is_some() && Button::new(icon::PLAY, "Replay").slight().show(ui).clicked();
                (replays, waive_button(ui, &finding.warning, true))
            };
            let answer =
                widgets::callout(ui, symbol, colour, &finding.warning.message, |ui| ui.horizontal(buttons).inner);
            let finding = finding.clone();
            match answer {
                (_, Some(reason)) => self.later(move |desk| desk.waive(&finding.warning, Some(&reason))),
                (true, _) => self.later(move |desk| desk.replay_finding(&finding, true)),
                _ => {}
            }
        }
        for waived in self.desk.waived_in(self.card) {
            let text = format!("Waived, since: {}", waived.reason);
            let button = |ui: &mut Ui| {
                widgets::note(ui, &waived.warning.message);
                Button::new(icon::ARROW_COUNTER_CLOCKWISE, "Warn again").slight().show(ui).clicked()
            };
            if widgets::callout(ui, icon::BELL_SLASH, tokens(ui).faint, &text, button) {
                let warning = waived.warning.clone();
                self.later(move |desk| desk.waive(&warning, None));
            }
        }
    }

    pub(super) fn follow(&mut self, place: Option<Place>) {
        place.into_iter().for_each(|place| self.later(move |desk| desk.go_to(place)));
    }

    /// What each option serves and costs, and what comes of the choice.
    fn balance(&mut self, ui: &mut Ui, dilemma: &Dilemma) {
        let amounts = || dilemma.options.iter().flat_map(|(_, goals)| goals);
        let goals: Vec<&String> = self
            .knowledge
            .goals
            .iter()
            .map(|goal| &goal.variable)
            .filter(|goal| amounts().any(|(own, _)| own == *goal))
            .collect();
        let widest = amounts().map(|(_, amount)| amount.abs()).fold(1.0, f32::max);
        if !goals.is_empty() {
            widgets::section(ui, "What each option serves and costs");
        }
        for (words, changes) in dilemma.options.iter().filter(|_| !goals.is_empty()) {
            ui.add(egui::Label::new(RichText::new(words).color(tokens(ui).strong)).truncate());
            for goal in &goals {
                let amount = changes.iter().find(|(own, _)| own == *goal).map_or(0.0, |(_, amount)| *amount);
                let (_, rect) = ui.allocate_space(vec2(ui.available_width(), 12.0));
                let (font, figure) = (
                    egui::FontId::proportional(SMALL),
                    if amount == 0.0 { "0".into() } else { format!("{amount:+}").replace('-', "−") },
                );
                widgets::paint_text(
                    ui,
                    rect.left_center() + vec2(GAP, 0.0),
                    84.0,
                    &label(goal),
                    font.clone(),
                    tokens(ui).faint,
                );
                widgets::paint_balance(
                    ui,
                    rect.with_min_x(rect.left() + 96.0).with_max_x(rect.right() - 36.0).shrink2(vec2(0.0, 2.5)),
                    amount / widest,
                );
                widgets::paint_text(ui, rect.right_center() - vec2(28.0, 0.0), 28.0, &figure, font, tokens(ui).text);
            }
        }
        if !dilemma.consequences.is_empty() {
            widgets::section(ui, "What depends on this choice");
            let clicked = page::passages(ui, dilemma.consequences.len(), |_, index| {
                (icon::ARROW_BEND_DOWN_RIGHT.into(), dilemma.consequences[index].clone())
            });
            self.follow(clicked);
        }
    }

    fn declarations(&mut self, ui: &mut Ui) {
        let declared = self.node.statements().filter_map(|own| match &own.kind {
            Kind::Declare { variable, .. } => Some(self.source.script.slice(variable)),
            _ => None,
        });
        let names: Vec<&str> = declared.filter(|name| !is_hub_variable(name)).collect();
        if !names.is_empty() {
            widgets::section(ui, "Variables introduced here");
        }
        widgets::rows(ui, names.len(), |ui, index| {
            if Row::new(icon::TAG, &label(names[index])).show(ui).clicked() {
                let name = names[index].to_owned();
                self.later(move |desk| desk.inspect(Aside::Variable(name)));
            }
        });
    }

    fn ways_in(&mut self, ui: &mut Ui) {
        let (project, title, analysis) = (self.project, self.card.title.as_str(), self.desk.editor.analysis());
        let can_begin = project.manifest().is_some() && project.start().node.as_deref() != Some(title);
        if widgets::section_with(ui, "Reached from", |ui| {
            can_begin && Button::new(icon::FLAG, "Begin the game here").slight().show(ui).clicked()
        }) {
            self.attempt(
                "Begin the game",
                settings::set(project, &FilePath::manifest(), &["start", "node"], Some(title)).map(|edit| vec![edit]),
            );
        }
        let mut ways: Vec<_> = analysis
            .references
            .of(&Symbol::Card(title.into()))
            .iter()
            .filter(|own| own.usage == Usage::Leads)
            .collect();
        let known = &analysis.build.project;
        ways.dedup_by_key(|way| way.node(known).map(std::ptr::from_ref).ok_or(way.place()));
        if ways.is_empty() {
            widgets::note(ui, "Nothing leads here yet. Wire a card to it, or give it to someone on a map.");
        }
        let clicked = page::passages(ui, ways.len(), |ui, index| {
            let mut passage = ways[index].passage(known, &analysis.build.knowledge);
            let Some(node) = ways[index].node(known) else { return (icon::MAP_PIN.into(), passage) };
            (passage.text, passage.home) = (
                node.title().into(),
                if ways[index].file == self.card.file { "" } else { ways[index].file.stem() }.into(),
            );
            (crate::window::graph::look_of(ui, CardKind::of(node)).0.into(), passage)
        });
        self.follow(clicked);
    }

    fn comments(&mut self, ui: &mut Ui) {
        let source = self.source;
        widgets::section(ui, "Comments");
        for (index, comment) in source.comments(self.node).enumerate() {
            let (symbol, verb) =
                if comment.is_resolved { (icon::ARROW_COUNTER_CLOCKWISE, "Reopen") } else { (icon::CHECK, "Resolve") };
            let mut text = RichText::new(comment.text).color(if comment.is_resolved {
                tokens(ui).faint
            } else {
                tokens(ui).strong
            });
            if comment.is_resolved {
                text = text.strikethrough();
            }
            let buttons = |ui: &mut Ui| {
                ui.spacing_mut().item_spacing.x = 2.0;
                let deletes =
                    Button::icon(icon::TRASH, &format!("Delete comment {}", index + 1)).slight().show(ui).clicked();
                (
                    deletes,
                    Button::new(symbol, verb)
                        .named(&format!("{verb} comment {}", index + 1))
                        .slight()
                        .show(ui)
                        .clicked(),
                )
            };
            match egui::Sides::new().height(ROW).shrink_left().wrap().show(ui, |ui| ui.label(text), buttons).1 {
                (true, _) => self.edit("Delete a comment", [source.remove(&comment.header.line)]),
                (_, true) => self.edit(&format!("{verb} a comment"), [source.toggle_comment(&comment)]),
                _ => {}
            }
        }
        let id = Id::new((self.card, "comment"));
        let draft: String = ui.data(|data| data.get_temp(id.with("typed"))).unwrap_or_default();
        let typed = Field::new(id, "New comment", &draft)
            .hint("Add a comment, then press Enter")
            .wrapped()
            .focus(self.reveal == Some(Reveal::Comment))
            .show(ui);
        if typed.entered {
            self.edit("Add a comment", [source.add_header(self.node, "comment", &draft)]);
            Field::continue_with(ui, id, "");
        }
        ui.data_mut(|data| {
            data.insert_temp(id.with("typed"), if typed.entered { String::new() } else { typed.text.unwrap_or(draft) })
        });
    }
}
