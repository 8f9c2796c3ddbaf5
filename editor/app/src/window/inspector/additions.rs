//! The buttons at the foot of a block, which add to it.

use cartouche_editor::story::phrase::Effect;
use cartouche_editor::story::{Block, CardKind, add_declaring_card, add_fact, add_goal, add_variable};
use cartouche_editor::{Edit, EditError};

use cartouche_formats::{Span, Value};
use cartouche_runtime::knowledge::label;
use egui::{Response, Ui};
use egui_phosphor::regular as icon;

use super::offers::Addition;
use super::writing::Writing;
use crate::window::widgets::{Button, picker};

impl Writing<'_> {
    pub(super) fn additions(&mut self, ui: &mut Ui, block: &Block<'_>, under: Option<&str>) {
        let source = self.source;
        let kind = CardKind::of(self.node);
        let is_goal = |own| matches!(Effect::of(source.script, own, self.knowledge), Some(Effect::Goal(..)));
        let lacks_stakes = kind == CardKind::Dilemma && self.choice.is_some() && !block.statements.iter().any(is_goal);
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
            let picks = [
                picker(
                    &button(icon::LIGHTBULB, "Fact", "Teach a fact", None),
                    "Find a fact, or name a new one",
                    |_, typed| self.facts(typed, ""),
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
                        block.exit().map(|_| "It already has a way out."),
                    ),
                    "Find a card, or name a new one",
                    |ui, typed| self.cards(ui, typed, ""),
                ),
                picker(
                    &button(icon::DOTS_THREE, "More", "Add a condition, a memory or a command", None),
                    "Find, or type a name or a command",
                    |ui, typed| self.others(ui, typed),
                ),
            ];
            if let Some(addition) = picks.into_iter().flatten().next() {
                self.add(block, addition, None);
            }
        });
    }

    /// Adds to the end of a block. An addition that has words, or leads away, takes the place of the empty line `spent`.
    /// Returns whether it has taken the cursor with it.
    pub(super) fn add(&mut self, block: &Block<'_>, addition: Addition, spent: Option<Span>) -> bool {
        let (source, project) = (self.source, self.project);
        let speaker = self.next_speaker(spent.as_ref().map_or(block.end(), |span| span.start)).map(String::from);
        let removal = spent.as_ref().map(|span| source.remove(span));
        // A new variable and the row that sets it are one step.
        let with_effect = |made: Result<(String, Vec<Edit>), EditError>, command: &dyn Fn(&str) -> String| {
            made.map(|(variable, edits)| {
                [source.add_command(block, &command(&variable))].into_iter().chain(edits).collect()
            })
        };
        let (action, edit) = match addition {
            Addition::Option => ("Add an option", source.add_option(block)),
            Addition::LineGroup => ("Add a group of lines", source.add_line_group(block, speaker.as_deref())),
            Addition::Branch(condition) => {
                ("Add a condition", source.add_branch(block, condition.as_deref(), speaker.as_deref()))
            }
            Addition::Exit(command) => {
                self.edit("Add a way out", [source.add_exit(block, &command)].into_iter().chain(removal));
                if let Some(&earlier) = self.lines_drawn.iter().nth_back(1).filter(|_| spent.is_some()) {
                    self.focus_from(earlier);
                }
                return spent.is_some();
            }
            Addition::Card(title) => {
                let edits = [source.add_exit(block, &format!("jump {title}"))].into_iter().chain(removal).collect();
                let position = source.free_position(Some(self.node));
                self.later(move |desk| desk.add_card(CardKind::Talk, &title, position, speaker.as_deref(), |_| edits));
                return true;
            }
            effect => {
                let (action, edits, news) = match effect {
                    Addition::Fact { topic, typed } => {
                        let edits = with_effect(add_fact(project, &source, &topic, &typed), &|fact| {
                            Effect::Learns(fact).command()
                        });
                        (
                            "Teach a new fact",
                            edits,
                            Some(format!(
                                "The new fact is in the topic {}. The Facts tab lists them all.",
                                label(&topic)
                            )),
                        )
                    }
                    Addition::Goal { typed, amount } => {
                        let edits = with_effect(add_goal(project, &source, &typed), &|goal| {
                            Effect::Goal(goal, amount).command()
                        });
                        (
                            "Add a goal",
                            edits,
                            Some(format!("The new goal “{typed}” has a card at the left of the graph.")),
                        )
                    }
                    Addition::Keepsake(kind, typed) => {
                        let command = |name: &str| match kind {
                            CardKind::Item => format!("give {}", &name[1..]),
                            CardKind::Quest => format!("set {name} to 1"),
                            _ => format!("set {name} to true"),
                        };
                        let news = format!("“{typed}” has a card at the left of the graph.");
                        (
                            "Add to the journal",
                            with_effect(add_declaring_card(project, &source, kind, &typed), &command),
                            Some(news),
                        )
                    }
                    Addition::Flag(typed) => {
                        let made = add_variable(project, &source, Some(self.node), &typed, &Value::Bool(false));
                        ("Remember a choice", with_effect(made, &|flag| Effect::Remembers(flag).command()), None)
                    }
                    Addition::Command(command) => {
                        ("Add an effect", Ok(vec![source.add_command(block, &command)]), None)
                    }
                    _ => return false,
                };
                news.filter(|_| edits.is_ok()).into_iter().for_each(|news| self.later(move |desk| desk.say(news)));
                self.attempt(action, edits);
                let card = spent.map(|_| self.card.clone());
                self.later(move |desk| desk.spare_rows = card.or(desk.spare_rows.take()));
                return false;
            }
        };
        self.add_words(action, edit);
        if let Some(span) = spent {
            self.edit(action, removal);
            self.focus_from(span.start);
        }
        true
    }
}
