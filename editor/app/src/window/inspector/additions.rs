//! The buttons at the foot of a block, which add to it.

use cartouche_editor::story::phrase::Effect;
use cartouche_editor::story::{Block, CardKind, Source, Target, add_fact, add_flag, add_goal, title_from};
use cartouche_editor::{Edit, EditError};
use cartouche_formats::Value;
use cartouche_formats::yarn::Kind;
use cartouche_runtime::knowledge::label;
use egui::{Response, Ui};
use egui_phosphor::regular as icon;

use super::writing::Writing;
use super::{conditions, lists};
use crate::window::widgets::{Button, Item, picker};

/// Where the first fact of a story goes.
const FIRST_TOPIC: &str = "Lore";

enum Addition {
    Command(String),
    /// A command that leaves the block.
    Exit(String),
    Branch(Option<String>),
    Fact {
        topic: String,
        typed: String,
    },
    Goal {
        typed: String,
        amount: f32,
    },
    Flag(String),
    Card(String),
}

impl Writing<'_> {
    pub(super) fn additions(&mut self, ui: &mut Ui, block: &Block<'_>, under: Option<&str>) {
        let source = self.source;
        let kind = CardKind::of(source.script, self.node);
        let is_goal = |own| matches!(Effect::of(source.script, own, self.knowledge), Some(Effect::Goal(..)));
        let lacks_stakes = kind == CardKind::Dilemma && under.is_some() && !block.statements.iter().any(is_goal);
        let end = block.last().map_or(self.node.span.end, |last| last.span.end);
        let end = if under.is_some() { self.lines_drawn.last().map_or(end, |last| last + 1) } else { end };
        ui.horizontal_wrapped(|ui| {
            ui.spacing_mut().item_spacing = egui::Vec2::splat(2.0);
            ui.spacing_mut().interact_size.y = 20.0;
            let mut button = |symbol: &str, short: &str, long: &str, blocker: Option<&str>| -> Response {
                let is_spelt_out = under.is_none() || (lacks_stakes && symbol == icon::TARGET);
                let button = if is_spelt_out {
                    Button::new(symbol, if under.is_none() { short } else { long })
                } else {
                    Button::icon(symbol, long)
                };
                button
                    .named(&under.map_or(long.into(), |under| format!("{long} under {under}")))
                    .tip(long)
                    .blocked(blocker)
                    .slight()
                    .show(ui)
            };
            if button(icon::CHAT_TEARDROP_TEXT, "Line", "Add a line", None).clicked() {
                let edit = source.add_line(block, self.next_speaker(end));
                self.add_words("Add a line", edit);
            }
            if !kind.is_played() {
                return;
            }
            if button(icon::CARET_CIRCLE_RIGHT, "Option", "Add an option", None).clicked() {
                self.add_words("Add an option", source.add_option(block));
            }
            let has_left =
                block.last().is_some_and(|last| matches!(last.kind, Kind::Jump(_) | Kind::Stop | Kind::Return));
            let picks = [
                picker(
                    &button(icon::LIGHTBULB, "Fact", "Teach a fact", None),
                    "Find a fact, or name a new one",
                    |_, typed| self.facts(typed),
                ),
                picker(
                    &button(icon::TARGET, "Goal", "Serve or cost a goal", None),
                    "Find a goal, or name a new one",
                    |_, typed| self.goals(typed),
                ),
                picker(
                    &button(
                        icon::ARROW_RIGHT,
                        "Go on",
                        "Go on to another card",
                        has_left.then_some("It already has a way out."),
                    ),
                    "Find a card, or name a new one",
                    |ui, typed| self.cards(ui, typed),
                ),
                picker(
                    &button(icon::DOTS_THREE, "More", "Add a condition, a memory or a command", None),
                    "Find, or type a name or a command",
                    |ui, typed| self.others(ui, typed),
                ),
            ];
            if let Some(addition) = picks.into_iter().flatten().next() {
                self.add(block, end, addition);
            }
        });
    }

    fn facts(&self, typed: &str) -> Vec<Item<Addition>> {
        let topics = &self.knowledge.topics;
        let known = topics.iter().flat_map(|topic| {
            let item = |fact: &String| {
                Item::new(icon::LIGHTBULB, label(fact), Addition::Command(Effect::Learns(fact).command()))
                    .detail(label(&topic.title))
            };
            topic.facts.iter().map(move |fact| item(&fact.variable)).collect::<Vec<_>>()
        });
        let homes = topics.iter().map(|topic| topic.title.as_str()).chain(topics.is_empty().then_some(FIRST_TOPIC));
        let offers = homes.filter(|_| !typed.is_empty()).map(|topic| {
            let addition = Addition::Fact { topic: topic.into(), typed: typed.into() };
            Item::new(icon::PLUS, format!("New fact “{typed}”"), addition)
                .detail(format!("in {}", label(topic)))
                .offer()
        });
        known.chain(offers).collect()
    }

    fn goals(&self, typed: &str) -> Vec<Item<Addition>> {
        let ways = [(icon::TREND_UP, "Serves", 1.0), (icon::TREND_DOWN, "Costs", -1.0)];
        let known = self.knowledge.goals.iter().flat_map(|goal| {
            let goal = &goal.variable;
            ways.map(|(symbol, verb, amount)| {
                Item::new(
                    symbol,
                    format!("{verb} {}", label(goal)),
                    Addition::Command(Effect::Goal(goal, amount).command()),
                )
            })
        });
        let offers = ways.into_iter().filter(|_| !typed.is_empty()).map(|(symbol, verb, amount)| {
            Item::new(symbol, format!("{verb} a new goal, “{typed}”"), Addition::Goal { typed: typed.into(), amount })
                .offer()
        });
        known.chain(offers).collect()
    }

    fn cards(&self, ui: &Ui, typed: &str) -> Vec<Item<Addition>> {
        let mut items = lists::cards(ui, self.project, "", |title| Addition::Exit(format!("jump {title}")));
        let title =
            Some(title_from(typed)).filter(|title| !title.is_empty() && Source::find(self.project, title).is_none());
        items.extend(
            title.map(|title| Item::new(icon::PLUS, format!("New card {title}"), Addition::Card(title)).offer()),
        );
        items
    }

    fn others(&self, ui: &Ui, typed: &str) -> Vec<Item<Addition>> {
        let mut items = vec![
            Item::new(icon::NUMBER_CIRCLE_ONE, "Other lines the first time", Addition::Branch(None)),
            Item::new(icon::STOP, "End the talk here", Addition::Exit("stop".into())),
        ];
        items.extend(conditions::items(self.desk, typed, "Other lines if ", |condition| {
            Addition::Branch(Some(condition))
        }));
        let variables = self.desk.editor.analysis().build.program.variables();
        let flags =
            variables.filter(|own| matches!(own.initial, Some(Value::Bool(_))) && !self.knowledge.is_fact(&own.name));
        items.extend(flags.map(|flag| {
            Item::new(
                icon::BOOKMARK_SIMPLE,
                format!("Remember: {}", label(&flag.name)),
                Addition::Command(Effect::Remembers(&flag.name).command()),
            )
        }));
        items.extend(lists::cards(ui, self.project, "Detour through ", |title| {
            Addition::Command(Target::Detour(title).command().unwrap_or_default())
        }));
        if !typed.is_empty() {
            let command = typed.trim_start_matches('<').trim_end_matches('>');
            items.push(
                Item::new(
                    icon::BOOKMARK_SIMPLE,
                    format!("Remember something new: “{typed}”"),
                    Addition::Flag(typed.into()),
                )
                .offer(),
            );
            items.push(
                Item::new(icon::TERMINAL, format!("Run the command <<{command}>>"), Addition::Command(command.into()))
                    .offer(),
            );
        }
        items
    }

    fn add(&mut self, block: &Block<'_>, end: usize, addition: Addition) {
        let (source, project) = (self.source, self.project);
        // A new variable and the row that sets it are one step.
        let with_effect = |made: Result<(String, Vec<Edit>), EditError>, command: &dyn Fn(&str) -> String| {
            made.map(|(variable, edits)| {
                [source.add_command(block, &command(&variable))].into_iter().chain(edits).collect()
            })
        };
        match addition {
            Addition::Command(command) => self.edit("Add an effect", [source.add_command(block, &command)]),
            Addition::Exit(command) => self.edit("Add a way out", [source.add_exit(block, &command)]),
            Addition::Branch(condition) => {
                let edit = source.add_branch(block, condition.as_deref(), self.next_speaker(end));
                self.add_words("Add a condition", edit);
            }
            Addition::Fact { topic, typed } => {
                self.attempt(
                    "Teach a new fact",
                    with_effect(add_fact(project, &source, &topic, &typed), &|fact| Effect::Learns(fact).command()),
                );
            }
            Addition::Goal { typed, amount } => {
                self.attempt(
                    "Add a goal",
                    with_effect(add_goal(project, &source, &typed), &|goal| Effect::Goal(goal, amount).command()),
                );
            }
            Addition::Flag(typed) => {
                self.attempt(
                    "Remember a choice",
                    with_effect(add_flag(project, &source, self.node, &typed), &|flag| {
                        Effect::Remembers(flag).command()
                    }),
                );
            }
            Addition::Card(title) => {
                let (jump, position) =
                    (source.add_exit(block, &format!("jump {title}")), source.free_position(Some(self.node)));
                let speaker = self.next_speaker(end).map(String::from);
                self.later(move |desk| {
                    desk.add_card(CardKind::Talk, &title, position, speaker.as_deref(), |_| vec![jump])
                });
            }
        }
    }
}
