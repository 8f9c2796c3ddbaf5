//! The cards that are never played: a topic with its facts and tiers, and a goal.

use cartouche_editor::story::phrase::Effect;
use cartouche_editor::story::{Source, add_fact, set_weight};
use cartouche_editor::{Place, Spot};
use cartouche_formats::yarn::Kind;
use cartouche_runtime::knowledge::{Topic, label};
use egui::{Id, RichText, Ui};
use egui_phosphor::regular as icon;

use super::writing::Writing;
use crate::window::theme::{GAP, ROW, tokens};
use crate::window::widgets::{self, Button, Field, Item, Lead, Row, picker, stepper};

impl Writing<'_> {
    pub(super) fn topic(&mut self, ui: &mut Ui) {
        let (source, node, project) = (self.source, self.node, self.project);
        let topic = Topic::read(source.file, source.script, node);
        widgets::note(
            ui,
            "Each fact counts once, however the party learns it. Their total sets the tier, which lines and options can test.",
        );
        self.header_field(ui, "tiers", "rumour 1, informed 3");
        self.header_field(ui, "keywords", "Words that give it away");
        let button = widgets::section_with(ui, "Facts", |ui| Button::new(icon::PLUS, "Add a fact").slight().show(ui));
        let offer = |_: &Ui, typed: &str| {
            (!typed.is_empty())
                .then(|| Item::new(icon::PLUS, format!("New fact “{typed}”"), typed.to_owned()).offer())
                .into_iter()
                .collect()
        };
        if let Some(typed) = picker(&button, "A few words, such as: saw the ford", offer) {
            self.attempt("Add a fact", add_fact(project, &source, &topic.title, &typed).map(|(_, edits)| edits));
        }
        if topic.facts.is_empty() {
            widgets::note(ui, "None yet. Add one here, or teach a new one from any talk.");
        }
        for fact in &topic.facts {
            let name = label(&fact.variable);
            let title = |ui: &mut Ui| {
                widgets::icon(ui, icon::LIGHTBULB, tokens(ui).knowledge);
                ui.label(RichText::new(&name).color(tokens(ui).strong));
            };
            let weight = |ui: &mut Ui| {
                let weight = stepper(ui, &name, fact.weight);
                ui.weak(format!("counts {} ", fact.weight));
                weight
            };
            if let (_, Some(weight)) = egui::Sides::new().height(ROW).shrink_left().truncate().show(ui, title, weight) {
                self.attempt("Weigh a fact", set_weight(&source, node, &fact.variable, weight.max(0.0)));
            }
            self.variable(ui, &fact.variable, "What the party has learned", "No talk teaches it yet.");
        }
    }

    pub(super) fn goal(&mut self, ui: &mut Ui) {
        widgets::note(
            ui,
            "A faction, a value or someone's trust. A moral choice serves one goal at the cost of another.",
        );
        for goal in self.knowledge.goals.iter().filter(|goal| goal.title == self.card.title) {
            widgets::section(ui, &label(&goal.variable));
            self.variable(ui, &goal.variable, "What it stands for", "No choice serves or costs it yet.");
        }
    }

    /// A variable's description, and every row that changes it.
    fn variable(&mut self, ui: &mut Ui, name: &str, hint: &str, unused: &str) {
        let (source, body, tokens) = (self.source, &self.node.body, tokens(ui));
        let declares = |own: &cartouche_formats::yarn::Statement| matches!(&own.kind, Kind::Declare { variable, .. } if source.script.slice(variable) == name);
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
        let mut is_used = false;
        ui.scope(|ui| {
            ui.spacing_mut().item_spacing.y = 0.0;
            for Source { file, script } in Source::all(self.project).filter(|other| other.script.text().contains(name))
            {
                for (node, statement) in
                    script.nodes().iter().flat_map(|node| node.statements().map(move |own| (node, own)))
                {
                    let (lead, detail) = match Effect::of(script, statement, self.knowledge) {
                        Some(Effect::Learns(own)) if own == name => {
                            (Lead::Icon(icon::CHAT_TEARDROP_TEXT), "teaches it".into())
                        }
                        Some(Effect::Goal(own, amount)) if own == name && amount < 0.0 => {
                            (Lead::Tinted(icon::TREND_DOWN, tokens.error), format!("costs {}", -amount))
                        }
                        Some(Effect::Goal(own, amount)) if own == name => {
                            (Lead::Tinted(icon::TREND_UP, tokens.good), format!("serves {amount}"))
                        }
                        _ => continue,
                    };
                    is_used = true;
                    self.link(
                        ui,
                        Row::new(lead, script.title(node)).detail(&detail),
                        Place { file: file.clone(), spot: Spot::Offset(statement.span.start) },
                    );
                }
            }
        });
        if !is_used {
            widgets::note(ui, unused);
        }
        ui.add_space(GAP / 2.0);
    }
}
