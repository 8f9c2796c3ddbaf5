//! Topics, goals, items, quests and achievements: what the nodes of those kinds declare.

use cartouche_formats::yarn::{Expression, ExpressionKind, Kind, Node, Operator, Script};
use cartouche_formats::{FilePath, Project, Value};

#[derive(Clone, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct Knowledge {
    pub topics: Vec<Topic>,
    pub goals: Vec<Goal>,
    /// The variables that `<<give>>` and `<<take>>` change.
    pub items: Vec<String>,
    pub quests: Vec<Quest>,
    /// The variables that earn one by becoming true.
    pub achievements: Vec<String>,
}

/// Measures how much the party knows of something, whichever way it learned it.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Topic {
    pub file: FilePath,
    pub title: String,
    /// The smart variable that adds up the facts.
    pub variable: Option<String>,
    /// Each tier's name and the total at which it begins, lowest first.
    pub tiers: Vec<(String, f32)>,
    pub facts: Vec<Fact>,
    /// Words that give it away.
    pub keywords: Vec<String>,
    /// Whether the variable is nothing but a weighted sum of `facts`.
    pub is_plain_sum: bool,
}

#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Fact {
    pub variable: String,
    /// Zero for a fact that the topic declares and does not count.
    pub weight: f32,
}

/// A faction, a value or someone's trust, which choices serve and cost.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Goal {
    pub title: String,
    pub variable: String,
}

/// A task in stages. Its variable is 0 until it begins, and then the number of its stage.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Quest {
    pub title: String,
    pub variable: String,
    /// What the journal says at each. The last is its end.
    pub stages: Vec<String>,
}

impl Quest {
    /// The stages that have been reached when its variable holds `value`.
    pub fn reached(&self, value: Option<Value>) -> &[String] {
        let Some(Value::Number(stage)) = value else { return &[] };
        &self.stages[..(stage as usize).min(self.stages.len())]
    }
}

impl Knowledge {
    /// The values of `kind:` that it is read from.
    #[doc(hidden)]
    pub const KINDS: [&str; 5] = ["topic", "goal", "item", "quest", "achievement"];

    pub fn read(project: &Project) -> Self {
        let mut knowledge = Self::default();
        for (file, script) in project.scripts() {
            for node in script.nodes() {
                let mut names =
                    std::iter::once(node).flat_map(|node| declarations(script, node)).map(|(name, _)| name.into());
                match node.value("kind") {
                    Some("item") => knowledge.items.extend(names),
                    Some("achievement") => knowledge.achievements.extend(names),
                    Some("quest") => knowledge.quests.extend(names.next().map(|variable| Quest {
                        title: node.title().into(),
                        variable,
                        stages: node.lines().map(|line| script.slice(&line.text).replace('\\', "")).collect(),
                    })),
                    Some("topic") => knowledge.topics.push(Topic::read(file, script, node)),
                    Some("goal") => knowledge.goals.extend(
                        declarations(script, node)
                            .filter(|(_, value)| value.number().is_some())
                            .map(|(variable, _)| Goal { title: node.title().into(), variable: variable.into() }),
                    ),
                    _ => {}
                }
            }
        }
        knowledge
    }

    pub fn is_fact(&self, variable: &str) -> bool {
        self.topics.iter().flat_map(|topic| &topic.facts).any(|fact| fact.variable == variable)
    }

    pub fn is_goal(&self, variable: &str) -> bool {
        self.goals.iter().any(|goal| goal.variable == variable)
    }

    /// The topic whose total is this variable.
    pub fn topic(&self, variable: &str) -> Option<&Topic> {
        self.topics.iter().find(|topic| topic.variable.as_deref() == Some(variable))
    }
}

impl Topic {
    #[doc(hidden)]
    pub fn read(file: &FilePath, script: &Script, node: &Node) -> Self {
        let tiers = node.value("tiers").unwrap_or_default().split(',');
        let mut tiers: Vec<(String, f32)> = tiers.filter_map(Self::parse_tier).collect();
        tiers.sort_by(|a, b| a.1.total_cmp(&b.1));
        let is_flag = |value: &Expression| matches!(value.kind, ExpressionKind::Bool(_));
        let total = declarations(script, node).filter(|(_, value)| !is_flag(value)).last();
        let mut facts: Vec<Fact> = Vec::new();
        let is_plain_sum = total.is_none_or(|(_, sum)| add_terms(sum, 1.0, &mut facts));
        for (variable, _) in declarations(script, node).filter(|(_, value)| is_flag(value)) {
            if facts.iter().all(|fact| fact.variable != variable) {
                facts.push(Fact { variable: variable.into(), weight: 0.0 });
            }
        }
        let variable = total.map(|(variable, _)| variable.into());
        let keywords =
            node.value("keywords").unwrap_or_default().split(',').map(str::trim).filter(|own| !own.is_empty());
        Self {
            file: file.clone(),
            title: node.title().into(),
            variable,
            tiers,
            facts,
            keywords: keywords.map(String::from).collect(),
            is_plain_sum,
        }
    }

    /// One item of a `tiers:` header, such as `informed 3`.
    #[doc(hidden)]
    pub fn parse_tier(item: &str) -> Option<(String, f32)> {
        let (name, total) = item.trim().rsplit_once(char::is_whitespace)?;
        Some((name.trim().into(), total.parse().ok().filter(|total: &f32| total.is_finite())?))
    }

    /// The highest tier that a total reaches.
    pub fn tier(&self, total: f32) -> Option<&str> {
        self.tiers.iter().rfind(|(_, from)| total >= *from).map(|(name, _)| name.as_str())
    }
}

fn declarations<'a>(script: &'a Script, node: &'a Node) -> impl Iterator<Item = (&'a str, &'a Expression)> {
    node.statements().filter_map(|statement| match &statement.kind {
        Kind::Declare { variable, value, .. } => Some((script.slice(variable), value)),
        _ => None,
    })
}

/// Collects the terms of `number($a) + 2 * number($b)`. Returns whether that is all there is.
fn add_terms(sum: &Expression, weight: f32, facts: &mut Vec<Fact>) -> bool {
    match &sum.kind {
        ExpressionKind::Binary(left, Operator::Add, right) => {
            add_terms(left, weight, facts) & add_terms(right, weight, facts)
        }
        ExpressionKind::Binary(left, Operator::Multiply, right) => match (left.number(), right.number()) {
            (Some(factor), _) => add_terms(right, weight * factor, facts),
            (_, Some(factor)) => add_terms(left, weight * factor, facts),
            _ => false,
        },
        ExpressionKind::Call { function, arguments } if function == "number" => match &arguments[..] {
            [Expression { kind: ExpressionKind::Variable(variable), .. }] => {
                facts.push(Fact { variable: variable.clone(), weight });
                true
            }
            _ => false,
        },
        _ => sum.number() == Some(0.0),
    }
}

/// A name as plain words: `$saw_the_blade` and `SawTheBlade` both give "saw the blade".
#[doc(hidden)]
pub fn words(name: &str) -> String {
    let mut words = String::new();
    let mut previous = ' ';
    let mut characters = name.trim_start_matches('$').chars().peekable();
    while let Some(character) = characters.next() {
        let leads = previous.is_uppercase() && characters.peek().is_some_and(|next| next.is_lowercase());
        if character.is_uppercase() && (previous.is_lowercase() || leads) {
            words.push(' ');
        }
        words.extend(if matches!(character, '_' | '-') { ' ' } else { character }.to_lowercase());
        previous = character;
    }
    words
}

/// As [`words`], with a capital first letter.
pub fn label(name: &str) -> String {
    let words = words(name);
    let mut characters = words.chars();
    characters.next().into_iter().flat_map(char::to_uppercase).chain(characters).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_topic_has_weighted_facts_and_tiers() {
        let text = "title: Tides\nkind: topic\ntiers: well read 3, rumour 1\n---\n<<declare $moon = false>>\n\
                    <<declare $chart = false>>\n<<declare $spare = false>>\n\
                    <<declare $tides = number($moon) + 2 * number($chart)>>\n===\n";
        let script = Script::parse(text.into());
        let topic = Topic::read(&FilePath::new("a.yarn"), &script, &script.nodes()[0]);
        let weights: Vec<_> = topic.facts.iter().map(|fact| (fact.variable.as_str(), fact.weight)).collect();
        assert_eq!(weights, [("$moon", 1.0), ("$chart", 2.0), ("$spare", 0.0)]);
        assert_eq!([topic.tier(0.0), topic.tier(2.0), topic.tier(3.0)], [None, Some("rumour"), Some("well read")]);
        assert_eq!((topic.variable.as_deref(), topic.is_plain_sum), (Some("$tides"), true));
    }

    #[test]
    fn names_read_as_words() {
        assert_eq!(
            [words("$saw_the_ford"), label("EnemyWeapons"), label("deep-water")],
            ["saw the ford", "Enemy weapons", "Deep water"]
        );
    }
}
