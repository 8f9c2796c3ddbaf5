//! Reads a `.testplan`, in the format of Yarn Spinner's own tests.

use cartouche_formats::Value;
use cartouche_formats::yarn::{Expression, ExpressionKind};
use cartouche_runtime::story::Saliency;

/// A text that is `None` stands for any.
#[derive(Debug)]
pub(super) enum Step {
    Line(Option<String>),
    Command(Option<String>),
    Option {
        text: Option<String>,
        is_open: bool,
    },
    /// Counting from 1, with closed options; 0 where none is open.
    Select(usize),
    Stop,
    Set(String, Value),
    Node(String),
    Saliency(Saliency),
    /// `---`, after which the story begins again.
    NextRun,
}

/// `None` for a blank line or a comment. The error is a sentence for the user.
pub(super) fn step(row: &str) -> Result<Option<Step>, String> {
    let (head, quoted, tail) = match row.split_once('`').filter(|(head, _)| !head.contains('#')) {
        Some((head, rest)) => rest
            .split_once('`')
            .map(|(text, tail)| (head, Some(text), tail))
            .ok_or("This text has no closing backtick.")?,
        None => (row, None, ""),
    };
    let [head, tail] = [head, tail].map(|part| part.split('#').next().unwrap_or_default().trim());
    let (verb, rest) = head.split_once(':').map_or((head, ""), |(verb, rest)| (verb.trim(), rest.trim()));
    let (is_any, rest) = rest.strip_prefix('*').map_or((false, rest), |rest| (true, rest.trim()));
    let is_closed = verb == "option" && [rest, tail].contains(&"[disabled]");
    let text = || match (quoted, is_any) {
        _ if !(is_closed || (rest.is_empty() && tail.is_empty())) => {
            Err(format!("Write {verb}: `text`, with the text in backticks."))
        }
        (Some(text), false) => Ok(Some(text.to_owned())),
        (None, true) => Ok(None),
        _ => Err(format!("Write {verb}: `text`, or {verb}: * for any.")),
    };
    Ok(Some(match verb {
        "" if head.is_empty() && quoted.is_none() => return Ok(None),
        "---" => Step::NextRun,
        "line" => Step::Line(text()?),
        "command" => Step::Command(text()?),
        "option" => Step::Option { text: text()?, is_open: !is_closed },
        "select" => Step::Select(rest.parse().map_err(|_| format!("“{rest}” is not an option's number."))?),
        "stop" => Step::Stop,
        "node" => Step::Node(rest.into()),
        "set" => {
            let (name, value) = rest.split_once('=').ok_or("Write set: $name = value.")?;
            Step::Set(
                name.trim().into(),
                literal(value)
                    .ok_or_else(|| format!("“{}” is not true, false, a number or a text in quotes.", value.trim()))?,
            )
        }
        "saliency" => Step::Saliency(match rest.replace('-', "_").as_str() {
            "first" => Saliency::First,
            "best" => Saliency::Best,
            "best_least_recently_seen" => Saliency::BestLeastRecentlySeen,
            "random_best_least_recently_seen" => Saliency::RandomBestLeastRecentlySeen,
            "random" => Saliency::Random,
            _ => return Err(format!("“{rest}” is not a saliency strategy, such as first or best.")),
        }),
        _ => {
            return Err(format!(
                "“{verb}” is not a step. Use line, option, select, command, stop, set, node or saliency."
            ));
        }
    }))
}

fn literal(text: &str) -> Option<Value> {
    let expression = Expression::parse(text).ok()?;
    match &expression.kind {
        ExpressionKind::Bool(truth) => Some(Value::Bool(*truth)),
        ExpressionKind::Text(text) => Some(text.as_str().into()),
        _ => Some(Value::Number(expression.number()?.into())),
    }
}
