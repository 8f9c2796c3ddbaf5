//! Conditions and effects in plain words, so that a writer need not read the syntax.

use cartouche_formats::Span;
use cartouche_formats::yarn::{
    Destination, Expression, ExpressionKind, Guard, Kind, Node, Operator, Script, Statement,
};
use cartouche_runtime::knowledge::{Knowledge, label, words};

use super::{LAST_HUB, shown_words};

/// What a `<<set>>` means for the story.
#[derive(Clone, Debug, PartialEq)]
pub enum Effect<'a> {
    Learns(&'a str),
    /// Adds an amount to a goal.
    Goal(&'a str, f32),
    /// Sets a flag that is no fact, such as the outcome of a choice.
    Remembers(&'a str),
}

impl<'a> Effect<'a> {
    pub fn of(script: &'a Script, statement: &Statement, knowledge: &Knowledge) -> Option<Self> {
        let Kind::Set { variable, operator, value } = &statement.kind else { return None };
        let name = script.slice(variable);
        let (operator, amount) = match (operator, &value.kind) {
            (None, ExpressionKind::Bool(true)) if knowledge.is_fact(name) => return Some(Self::Learns(name)),
            (None, ExpressionKind::Bool(true)) => return Some(Self::Remembers(name)),
            (Some(operator), _) => (operator, value),
            (None, ExpressionKind::Binary(left, operator, right)) if script.slice(&left.span) == name => {
                (operator, &**right)
            }
            _ => return None,
        };
        let amount = amount.number().filter(|_| knowledge.is_goal(name))?;
        match operator {
            Operator::Add => Some(Self::Goal(name, amount)),
            Operator::Subtract => Some(Self::Goal(name, -amount)),
            _ => None,
        }
    }

    /// The command that has this effect, without its brackets.
    pub fn command(&self) -> String {
        match *self {
            Self::Learns(variable) | Self::Remembers(variable) => format!("set {variable} to true"),
            Self::Goal(variable, amount) => {
                format!("set {variable} {}= {}", if amount < 0.0 { '-' } else { '+' }, amount.abs())
            }
        }
    }

    pub fn phrase(&self) -> String {
        match *self {
            Self::Learns(variable) => format!("learns: {}", words(variable)),
            Self::Remembers(variable) => format!("remembers: {}", words(variable)),
            Self::Goal(variable, amount) => format!("{} {amount:+}", label(variable)).replace('-', "−"),
        }
    }
}

/// What a block adds to each goal for certain: effects inside further options and conditions do not count.
pub fn goal_changes(script: &Script, block: &[Statement], knowledge: &Knowledge) -> Vec<(String, f32)> {
    let mut changes: Vec<(String, f32)> = Vec::new();
    for statement in block {
        if let Some(Effect::Goal(goal, amount)) = Effect::of(script, statement, knowledge) {
            match changes.iter_mut().find(|(own, _)| own == goal) {
                Some((_, total)) => *total += amount,
                None => changes.push((goal.into(), amount)),
            }
        }
    }
    changes
}

/// A condition in words. `text` is what its spans point into.
pub fn condition(text: &str, condition: &Expression, knowledge: &Knowledge) -> String {
    let part = |part: &Expression| match part.kind {
        ExpressionKind::Binary(_, Operator::And | Operator::Or | Operator::Xor, _) => {
            format!("({})", self::condition(text, part, knowledge))
        }
        _ => self::condition(text, part, knowledge),
    };
    match &condition.kind {
        ExpressionKind::Variable(name) if knowledge.is_fact(name) => format!("knows: {}", words(name)),
        ExpressionKind::Variable(name) => words(name),
        ExpressionKind::Text(text) => format!("“{text}”"),
        ExpressionKind::Call { function, arguments } if function == "visited" => match &arguments[..] {
            [Expression { kind: ExpressionKind::Text(title), .. }] => format!("played {title}"),
            _ => text[condition.span.clone()].into(),
        },
        ExpressionKind::Not(inner) => match &inner.kind {
            ExpressionKind::Variable(name) if knowledge.is_fact(name) => format!("does not know: {}", words(name)),
            _ => format!("not {}", part(inner)),
        },
        ExpressionKind::Binary(left, operator, right) => {
            let sign = match operator {
                Operator::And => "and",
                Operator::Or => "or",
                Operator::Equal => "is",
                Operator::NotEqual => "is not",
                Operator::Less => "<",
                Operator::LessOrEqual => "≤",
                Operator::Greater => ">",
                Operator::GreaterOrEqual => "≥",
                _ => return text[condition.span.clone()].into(),
            };
            tier_test(left, *operator, right, knowledge)
                .or_else(|| hub_test(left, *operator, right))
                .unwrap_or_else(|| format!("{} {sign} {}", part(left), part(right)))
        }
        _ => text[condition.span.clone()].into(),
    }
}

/// `$enemy_weapons >= 3` as "Enemy weapons: informed".
fn tier_test(left: &Expression, operator: Operator, right: &Expression, knowledge: &Knowledge) -> Option<String> {
    let ExpressionKind::Variable(variable) = &left.kind else { return None };
    let topic = knowledge.topic(variable)?;
    let (tier, _) = topic.tiers.iter().find(|(_, total)| Some(*total) == right.number())?;
    match operator {
        Operator::GreaterOrEqual => Some(format!("{}: {tier}", label(&topic.title))),
        Operator::Less => Some(format!("{}: not yet {tier}", label(&topic.title))),
        _ => None,
    }
}

fn hub_test(left: &Expression, operator: Operator, right: &Expression) -> Option<String> {
    match (&left.kind, operator, &right.kind) {
        (ExpressionKind::Variable(name), Operator::Equal, ExpressionKind::Text(hub)) if name == LAST_HUB => {
            Some(format!("came from {hub}"))
        }
        (ExpressionKind::Variable(name), Operator::NotEqual, ExpressionKind::Text(hub)) if name == LAST_HUB => {
            Some(format!("did not come from {hub}"))
        }
        _ => None,
    }
}

/// One branch of an `<<if>>` or a `<<once>>` in words, by its place among them.
pub fn branch(
    script: &Script,
    branch: &cartouche_formats::yarn::Branch,
    index: usize,
    knowledge: &Knowledge,
) -> String {
    match (branch.condition.as_ref().map(|own| condition(script.text(), own, knowledge)), branch.once) {
        (Some(condition), true) => format!("the first time, if {condition}"),
        (Some(condition), false) => format!("{} {condition}", if index == 0 { "if" } else { "or else, if" }),
        (None, true) => "the first time".into(),
        (None, false) => "otherwise".into(),
    }
}

/// A `when:` header in words.
pub fn guard(script: &Script, guard: &Guard, knowledge: &Knowledge) -> String {
    match (guard.condition.as_ref().map(|own| condition(script.text(), own, knowledge)), guard.once) {
        (Some(condition), true) => format!("once, if {condition}"),
        (Some(condition), false) => format!("if {condition}"),
        (None, true) => "once".into(),
        (None, false) => "always".into(),
    }
}

/// A statement that holds no line, in words. A command of the game's own is given without its brackets.
pub fn statement(script: &Script, statement: &Statement, knowledge: &Knowledge) -> String {
    let written = script.slice(&statement.row.content);
    match (Effect::of(script, statement, knowledge), &statement.kind) {
        (Some(effect), _) => effect.phrase(),
        (_, Kind::Set { variable, operator, value }) => {
            let (name, amount) = (words(script.slice(variable)), condition(script.text(), value, knowledge));
            match (operator, &value.kind) {
                (None, ExpressionKind::Bool(false)) => format!("forgets: {name}"),
                (None, _)
                    if let Some(quest) = knowledge.quests.iter().find(|own| own.variable == script.slice(variable))
                        && let Some(stage) = quest
                            .reached(value.number().map(|own| cartouche_formats::Value::Number(own.into())))
                            .last() =>
                {
                    format!("{name}: {stage}")
                }
                (None, _) => format!("{name} becomes {amount}"),
                (Some(Operator::Add), _) => format!("{name} +{amount}"),
                (Some(Operator::Subtract), _) => format!("{name} −{amount}"),
                _ => script.slice(&(variable.start..value.span.end)).into(),
            }
        }
        (_, Kind::Jump(Destination::Node(title))) => format!("goes on to {}", script.slice(title)),
        (_, Kind::Detour(Destination::Node(title))) => format!("detours through {}", script.slice(title)),
        (_, Kind::Stop) => "the talk ends".into(),
        (_, Kind::Return) => "goes back".into(),
        (_, Kind::Declare { variable, .. }) => format!("introduces: {}", words(script.slice(variable))),
        (_, Kind::Comment) => written.trim_start_matches('/').trim().into(),
        (_, Kind::Invalid) => written.into(),
        _ => written.trim_start_matches("<<").trim_end_matches(">>").trim().into(),
    }
}

/// The text of a line, a command, a branch or a header of a node, in words.
pub(super) fn row(script: &Script, node: &Node, span: &Span, knowledge: &Knowledge) -> String {
    let found = node.statements().find_map(|own| match &own.kind {
        Kind::Branches { branches, .. } => {
            let branch = branches.iter().find(|branch| branch.row.content == *span)?;
            Some(format!("if {}", condition(script.text(), branch.condition.as_ref()?, knowledge)))
        }
        Kind::Line(_) | Kind::Options(_) | Kind::LineGroup(_) => None,
        _ => (own.row.content == *span).then(|| statement(script, own, knowledge)),
    });
    found.unwrap_or_else(|| shown_words(script.slice(span)))
}

/// As [`condition`], for one that stands alone. One that does not parse is given as it is.
pub fn condition_text(text: &str, knowledge: &Knowledge) -> String {
    Expression::parse(text).map_or_else(|_| text.into(), |expression| condition(text, &expression, knowledge))
}

/// The condition, in Yarn, that holds when `first` and `second` both do.
pub fn both(first: Option<&str>, second: &str) -> String {
    let operand = |text: &str| match Expression::parse(text).map(|expression| expression.kind) {
        Ok(ExpressionKind::Binary(_, Operator::Or | Operator::Xor, _)) => format!("({text})"),
        _ => text.into(),
    };
    first.map_or_else(|| second.into(), |first| format!("{} and {}", operand(first), operand(second)))
}
