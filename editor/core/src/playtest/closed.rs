//! Says which part of a closed option's condition has failed.

use cartouche_formats::Value;
use cartouche_formats::yarn::{Expression, ExpressionKind, Operator};
use cartouche_runtime::knowledge::words;
use cartouche_runtime::story::Choice;
use cartouche_runtime::world::Game;

use crate::story::phrase;

/// The parts that must all hold.
fn parts(condition: &Expression) -> Vec<&Expression> {
    match &condition.kind {
        ExpressionKind::Binary(left, Operator::And, right) => [parts(left), parts(right)].concat(),
        _ => vec![condition],
    }
}

pub fn why_closed(game: &Game, option: &Choice) -> Option<String> {
    let (_, script, _, line) = Some(option).filter(|option| !option.open)?.line.origin.find(&game.build().project)?;
    let has_failed = |part: &&Expression| game.runner().test(script.slice(&part.span)) == Ok(false);
    let explain = |part: &Expression| {
        let values = part.walk().filter_map(|own| match &own.kind {
            ExpressionKind::Variable(name) => {
                Some((name, game.runner().get(name).filter(|value| !matches!(value, Value::Bool(_)))?))
            }
            _ => None,
        });
        let wanted = phrase::condition(script.text(), part, game.knowledge());
        values.fold(wanted, |text, (name, value)| format!("{text} ({} is {value})", words(name)))
    };
    let failed: Vec<String> =
        line.condition().map(parts).unwrap_or_default().into_iter().filter(has_failed).map(explain).collect();
    match line.guard.as_ref()?.once {
        _ if !failed.is_empty() => Some(format!("Only if {}", failed.join(", and if "))),
        is_once => is_once.then(|| "It is offered once, and has been taken".into()),
    }
}
