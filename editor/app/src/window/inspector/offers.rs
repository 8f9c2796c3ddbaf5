//! What can be added to a block, as lists to pick from.

use cartouche_editor::story::phrase::Effect;
use cartouche_editor::story::{CardKind, Source, is_hub_variable, literal, title_from};
use cartouche_formats::Value;
use cartouche_runtime::knowledge::{label, words};
use egui::Ui;
use egui_phosphor::regular as icon;

use super::writing::Writing;
use super::{conditions, lists};
use crate::window::widgets::Item;

/// Where the first fact of a story goes.
const FIRST_TOPIC: &str = "Lore";

const TEACH: &[&str] = &["teach ", "fact "];
const WEIGH: &[&str] = &["serves ", "costs "];
const GO: &[&str] = &["go on to ", "go on ", "go to ", "go "];
const REMEMBER: &[&str] = &["remember "];
/// These make nothing new.
const TEST: &[&str] = &["only if ", "other lines ", "if "];
const KEEP: &[&str] = &["give ", "quest ", "award "];

pub enum Addition {
    Option,
    LineGroup,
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
    /// A new item, quest or achievement, by its name.
    Keepsake(CardKind, String),
    Card(String),
}

impl Writing<'_> {
    /// What is most often added, to begin a row's menu with while nothing is typed.
    pub(super) fn prompts(is_line: bool) -> [Item<Addition>; 6] {
        [
            Item::prompt(icon::LIGHTBULB, "Teach a fact…", TEACH[0]),
            Item::prompt(icon::TREND_UP, "Serve a goal…", WEIGH[0]),
            Item::prompt(icon::TREND_DOWN, "Cost a goal…", WEIGH[1]),
            if is_line {
                Item::prompt(icon::GIT_BRANCH, "Only if…", TEST[0])
            } else {
                Item::prompt(icon::GIT_BRANCH, "Other lines if…", "other lines if ")
            },
            Item::prompt(icon::ARROW_RIGHT, "Go on to a card…", GO[0]),
            Item::prompt(icon::BOOKMARK_SIMPLE, "Remember something…", REMEMBER[0]),
        ]
    }

    /// Everything, for a row's menu: what goes before the row's own conditions, and what goes after.
    /// Words that begin with a verb are offered only as what that verb makes.
    pub(super) fn all_offers(&self, ui: &Ui, typed: &str) -> [Vec<Item<Addition>>; 2] {
        let meant =
            [TEACH, WEIGH, GO, REMEMBER, TEST, KEEP].into_iter().find(|verbs| without_verb(typed, verbs) != typed);
        let name = |verbs: &[&str]| if meant.is_none_or(|meant| meant == verbs) { typed } else { "" };
        let mut others = self.others(ui, typed);
        others.retain(|item| {
            !item.is_offer() || !name(REMEMBER).is_empty() || (meant == Some(KEEP) && typed.contains(' '))
        });
        let is_bare = meant.is_some_and(|verbs| verbs != TEST && without_verb(typed, verbs).is_empty());
        others.extend(is_bare.then(|| {
            let item = Item::new(icon::PLUS, "A new one…", Addition::Option).offer();
            item.blocked(Some("Go on to type its name."))
        }));
        let first = [self.facts(name(TEACH), "Teach "), self.goals(name(WEIGH))];
        [
            first.into_iter().flatten().collect(),
            self.cards(ui, name(GO), "Go on to ").into_iter().chain(others).collect(),
        ]
    }

    pub(super) fn facts(&self, typed: &str, prefix: &str) -> Vec<Item<Addition>> {
        let topics = &self.knowledge.topics;
        let facts = topics.iter().flat_map(|topic| topic.facts.iter().map(move |fact| (topic, &fact.variable)));
        let known = facts.map(|(topic, fact)| {
            let name = if prefix.is_empty() { label(fact) } else { format!("{prefix}{}", words(fact)) };
            Item::new(icon::LIGHTBULB, name, Addition::Command(Effect::Learns(fact).command()))
                .detail(label(&topic.title))
        });
        let homes = topics.iter().map(|topic| topic.title.as_str()).chain(topics.is_empty().then_some(FIRST_TOPIC));
        let typed = without_verb(typed, TEACH);
        let offers = homes.filter(|_| !typed.is_empty()).map(|topic| {
            let addition = Addition::Fact { topic: topic.into(), typed: typed.into() };
            Item::new(icon::PLUS, format!("New fact “{typed}”"), addition)
                .detail(format!("in {}", label(topic)))
                .offer()
        });
        known.chain(offers).collect()
    }

    pub(super) fn goals(&self, typed: &str) -> Vec<Item<Addition>> {
        let ways = [(icon::TREND_UP, "Serves", 1.0), (icon::TREND_DOWN, "Costs", -1.0)];
        let known = self.knowledge.goals.iter().flat_map(|goal| {
            let command = |amount: f32| Addition::Command(Effect::Goal(&goal.variable, amount).command());
            ways.map(|(symbol, verb, amount)| {
                Item::new(symbol, format!("{verb} {}", label(&goal.variable)), command(amount))
            })
        });
        let offers = ways.into_iter().filter_map(|(symbol, verb, amount)| {
            let name = without_verb(typed, WEIGH);
            let is_meant = name == typed || typed.to_lowercase().starts_with(&verb.to_lowercase());
            let item = Item::new(
                symbol,
                format!("{verb} a new goal, “{name}”"),
                Addition::Goal { typed: name.into(), amount },
            );
            (is_meant && !name.is_empty()).then(|| item.offer())
        });
        known.chain(offers).collect()
    }

    pub(super) fn cards(&self, ui: &Ui, typed: &str, prefix: &str) -> Vec<Item<Addition>> {
        let mut items = lists::cards(ui, self.project, prefix, |title| Addition::Exit(format!("jump {title}")));
        let title = title_from(without_verb(typed, GO));
        if !title.is_empty() && Source::find(self.project, &title).is_none() {
            items.push(Item::new(icon::PLUS, format!("Go on to a new card, {title}"), Addition::Card(title)).offer());
        }
        items
    }

    pub(super) fn others(&self, ui: &Ui, typed: &str) -> Vec<Item<Addition>> {
        let mut items = vec![
            Item::new(icon::NUMBER_CIRCLE_ONE, "Other lines the first time", Addition::Branch(None)),
            Item::new(icon::SHUFFLE, "One of several lines", Addition::LineGroup),
            Item::new(icon::STOP, "End the talk here", Addition::Exit("stop".into())),
            Item::new(icon::ARROW_U_UP_LEFT, "Go back from a detour", Addition::Exit("return".into())),
        ];
        items.extend(conditions::items(self.desk, typed, "Other lines if ", |condition| {
            Addition::Branch(Some(condition))
        }));
        items.extend(self.directions(typed));
        items.extend(self.settings(typed));
        items.extend(lists::cards(ui, self.project, "Detour through ", |title| {
            Addition::Command(format!("detour {title}"))
        }));
        if !typed.is_empty() {
            let (name, command) = (without_verb(typed, REMEMBER), typed.trim_start_matches('<').trim_end_matches('>'));
            items.push(
                Item::new(
                    icon::BOOKMARK_SIMPLE,
                    format!("Remember something new: “{name}”"),
                    Addition::Flag(name.into()),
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

    /// Changes to the variables that are neither facts nor goals. A number is taken from what was typed, and a text
    /// from what follows “becomes”.
    fn settings(&self, typed: &str) -> Vec<Item<Addition>> {
        let (program, amount) =
            (&self.desk.editor.analysis().build.program, conditions::number_in(typed).unwrap_or(1.0));
        let mut items: Vec<Item<Addition>> = Vec::new();
        for variable in program.variables() {
            let (name, shown) = (&variable.name, words(&variable.name));
            let mut add = |symbol: &'static str, label: String, change: String| {
                items.push(Item::new(symbol, label, Addition::Command(format!("set {name} {change}"))));
            };
            if self.knowledge.is_fact(name) || self.knowledge.is_goal(name) || is_hub_variable(name) {
                continue;
            }
            match (&variable.initial, program.cases(name)) {
                (_, cases) if !cases.is_empty() => cases.iter().for_each(|(case, _)| {
                    add(icon::TAG, format!("{} becomes {case}", label(name)), format!("to {case}"))
                }),
                (Some(Value::Bool(_)), _) => {
                    add(icon::BOOKMARK_SIMPLE, format!("Remember: {shown}"), "to true".into());
                    add(icon::BOOKMARK_SIMPLE, format!("Forget: {shown}"), "to false".into());
                }
                (Some(Value::Number(_)), _) => {
                    add(icon::HASH, format!("Add {amount} to {shown}"), format!("+= {amount}"));
                    add(icon::HASH, format!("Take {amount} from {shown}"), format!("-= {amount}"));
                    add(icon::HASH, format!("{} becomes {amount}", label(name)), format!("to {amount}"));
                }
                (Some(Value::Text(_)), _) => {
                    let text = typed.split_once("becomes ").map_or("", |(_, text)| text);
                    add(
                        icon::TEXT_AA,
                        format!("{} becomes “{text}”", label(name)),
                        format!("to {}", literal(&text.into())),
                    );
                }
                (None, _) => {}
            }
        }
        items
    }
}

/// “teach the ford” names the fact “the ford”.
fn without_verb<'a>(typed: &'a str, verbs: &[&str]) -> &'a str {
    let rest = |verb: &&str| typed.split_at_checked(verb.len()).filter(|(head, _)| head.eq_ignore_ascii_case(verb));
    let is_bare = verbs.iter().any(|verb| verb.trim_end().eq_ignore_ascii_case(typed));
    if is_bare { "" } else { verbs.iter().find_map(rest).map_or(typed, |(_, rest)| rest.trim()) }
}
