//! Conditions and effects in plain words, so that a writer need not read the syntax.

use cartouche_formats::yarn::{Expression, ExpressionKind, Kind, Operator, Script, Statement};
use cartouche_runtime::knowledge::{Knowledge, label, words};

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
