//! The cards that are never played: a topic with its tiers and facts, a goal, an item, a quest and an achievement.

use cartouche_editor::story::{Block, CardKind, Reference, Symbol, Usage, add_fact, set_tiers, set_weight};
use cartouche_formats::yarn::{Kind, Statement};
use cartouche_runtime::knowledge::{Topic, label};
use egui::{Id, Ui};
use egui_phosphor::regular as icon;

use super::page;
use super::writing::Writing;
use crate::window::desk::Aside;
use crate::window::graph::look_of;
use crate::window::theme::{GAP, ROW, tokens};
use crate::window::widgets::{self, Button, Field, Item, picker, stepper};

enum Fact {
    New(String),
    /// One of another topic's.
    Shared(String),
}

impl Writing<'_> {
    pub(super) fn topic(&mut self, ui: &mut Ui) {
        let (source, node, project) = (self.source, self.node, self.project);
        let topic = Topic::read(source.file, source.script, node);
        widgets::note(
            ui,
            "Each fact counts once, however the party learns it. Their total sets the tier, which lines and options can test.",
        );
        self.header_field(ui, "keywords", "Words that give it away");
        self.tiers(ui, &topic);
        let button = widgets::section_with(ui, "Facts", |ui| Button::new(icon::PLUS, "Add a fact").slight().show(ui));
        let items = |_: &Ui, typed: &str| {
            let others = self
                .knowledge
                .topics
                .iter()
                .flat_map(|other| other.facts.iter().map(move |fact| (other, &fact.variable)));
            let others = others
                .filter(|(_, fact)| topic.variable.is_some() && topic.facts.iter().all(|own| own.variable != **fact));
            let shared = others.map(|(other, fact)| {
                Item::new(icon::LIGHTBULB, label(fact), Fact::Shared(fact.clone()))
                    .detail(format!("also in {}", label(&other.title)))
            });
            shared
                .chain(
                    (!typed.is_empty())
                        .then(|| Item::new(icon::PLUS, format!("New fact “{typed}”"), Fact::New(typed.into())).offer()),
                )
                .collect()
        };
        match picker(&button, "A few words, such as: saw the ford", items) {
            Some(Fact::New(typed)) => {
                self.attempt("Add a fact", add_fact(project, &source, &topic.title, &typed).map(|(_, edits)| edits))
            }
            Some(Fact::Shared(fact)) => self.attempt("Count a fact", set_weight(&source, node, &fact, 1.0)),
            None => {}
        }
        if topic.facts.is_empty() {
            widgets::note(ui, "None yet. Add one here, or teach a new one from any talk.");
        }
        for fact in &topic.facts {
            let name = label(&fact.variable);
            let title = |ui: &mut Ui| {
                Button::new(icon::LIGHTBULB, &name)
                    .tinted(tokens(ui).knowledge)
                    .tip("Rename it, or see where it is tested")
                    .show(ui)
                    .clicked()
            };
            let weight = |ui: &mut Ui| {
                let weight = stepper(ui, &name, fact.weight);
                ui.weak(format!("counts {} ", fact.weight));
                weight
            };
            match egui::Sides::new().height(ROW).shrink_left().show(ui, title, weight) {
                (_, Some(weight)) => {
                    self.attempt("Weigh a fact", set_weight(&source, node, &fact.variable, weight.max(0.0)))
                }
                (true, _) => {
                    let variable = fact.variable.clone();
                    self.later(move |desk| desk.inspect(Aside::Variable(variable)));
                }
                _ => {}
            }
            self.variable(ui, &fact.variable, "What the party has learned", "No talk teaches it yet.");
        }
    }

    fn tiers(&mut self, ui: &mut Ui, topic: &Topic) {
        let (mut tiers, mut typed_in) = (topic.tiers.clone(), None);
        let button = widgets::section_with(ui, "Tiers", |ui| Button::new(icon::PLUS, "Add a tier").slight().show(ui));
        let added = widgets::ask(&button, "A word, such as: informed", |name| format!("Add the tier “{name}”"));
        for (index, (name, from)) in topic.tiers.iter().enumerate() {
            let id = Id::new((self.card, "tier", index));
            let total = |ui: &mut Ui| {
                let removes = Button::icon(icon::X, &format!("Remove the tier {name}")).slight().show(ui).clicked();
                let total = stepper(ui, &format!("tier {name}"), *from);
                ui.weak(format!("from {from} "));
                (removes, total)
            };
            let field = |ui: &mut Ui| Field::new(id, &format!("Name of tier {}", index + 1), name).show(ui).text;
            match egui::Sides::new().height(ROW).shrink_left().show(ui, field, total) {
                (Some(text), _) if !text.replace(',', " ").trim().is_empty() => {
                    (tiers[index].0, typed_in) = (text, Some(id))
                }
                (_, (true, _)) => drop(tiers.remove(index)),
                // Two tiers cannot begin at one total.
                (_, (_, Some(total))) if total > 0.0 && topic.tiers.iter().all(|(_, other)| *other != total) => {
                    tiers[index].1 = total
                }
                _ => {}
            }
        }
        tiers.extend(added.map(|name| (name, topic.tiers.last().map_or(1.0, |(_, from)| from + 1.0))));
        if tiers != topic.tiers {
            let edits = set_tiers(self.project, &self.source, self.node, &tiers);
            match typed_in {
                Some(id) => edits.into_iter().for_each(|edit| self.type_in(id, edit)),
                None => self.edit("Change the tiers", edits),
            }
        }
    }

    pub(super) fn goal(&mut self, ui: &mut Ui) {
        widgets::note(
            ui,
            "A faction, a value or someone's trust. A moral choice serves one goal at the cost of another.",
        );
        for goal in self.knowledge.goals.iter().filter(|goal| goal.title == self.card.title) {
            let button = Button::new(icon::TARGET, &label(&goal.variable))
                .tinted(tokens(ui).good)
                .tip("Rename it, or see where it is tested")
                .show(ui);
            if button.clicked() {
                let variable = goal.variable.clone();
                self.later(move |desk| desk.inspect(Aside::Variable(variable)));
            }
            self.variable(ui, &goal.variable, "What it stands for", "No choice serves or costs it yet.");
        }
    }

    /// An item, a quest or an achievement.
    pub(super) fn keepsake(&mut self, ui: &mut Ui, kind: CardKind) {
        let (advice, hint, unused) = match kind {
            CardKind::Item => (
                "The party holds a number of these. A talk gives or takes one, a pickup on a map gives one, and a gate can need one.",
                "What the journal says of it",
                "Nothing gives it yet.",
            ),
            CardKind::Quest => (
                "Each line is a stage, as the journal tells it, and the last is the end. A talk moves the quest on: choose More, and type its name.",
                "A note for the team",
                "Nothing begins it yet.",
            ),
            _ => (
                "A profile earns it once, when it becomes true, and keeps it through every rewind.",
                "What the player is told",
                "Nothing awards it yet.",
            ),
        };
        widgets::note(ui, advice);
        if kind == CardKind::Quest {
            self.block(ui, &Block::of(self.node), None);
        }
        for statement in &self.node.body {
            let Kind::Declare { variable, .. } = &statement.kind else { continue };
            let name = self.source.script.slice(variable).to_owned();
            let (symbol, _, colour) = look_of(ui, kind);
            let is_clicked = Button::new(symbol, &label(&name))
                .tinted(colour)
                .tip("Rename it, or see where it is tested")
                .show(ui)
                .clicked();
            self.variable(ui, &name, hint, unused);
            let tested = page::uses(
                ui,
                self.desk,
                &Symbol::Variable(name.clone()),
                ("Needed or tested by", "Nothing yet."),
                &[Usage::Reads],
            );
            self.follow(tested);
            if is_clicked {
                self.later(move |desk| desk.inspect(Aside::Variable(name)));
            }
        }
    }

    /// A variable's description, and every row that changes it.
    fn variable(&mut self, ui: &mut Ui, name: &str, hint: &str, unused: &str) {
        let (source, body) = (self.source, &self.node.body);
        let declares = |own: &Statement| matches!(&own.kind, Kind::Declare { variable, .. } if source.script.slice(variable) == name);
        if let Some(index) = body.iter().position(declares) {
            let (id, (description, _)) = (Id::new((self.card, name)), source.description(body, index));
            if let Some(text) = Field::new(id, &format!("Description of {}", label(name)), &description)
                .hint(hint)
                .wrapped()
                .show(ui)
                .text
            {
                self.type_in(id, source.set_description(body, index, &text));
            }
        }
        let changes: Vec<&Reference> = self
            .desk
            .editor
            .analysis()
            .references
            .of_variable(name)
            .iter()
            .filter(|own| own.usage == Usage::Sets)
            .collect();
        if changes.is_empty() {
            widgets::note(ui, unused);
        }
        let clicked = page::references(ui, self.desk, &changes);
        self.follow(clicked);
        ui.add_space(GAP / 2.0);
    }
}
