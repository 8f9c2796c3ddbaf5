//! Checks the names of commands, once the stand-ins list the game's.

use cartouche_formats::stand_ins::StandIns;
use cartouche_formats::yarn::{Kind, Part};
use cartouche_formats::{command, did_you_mean};

use super::{Report, Source, statements};

pub(super) fn check(sources: &[Source<'_>], stand_ins: &StandIns, report: &mut Report) {
    if stand_ins.commands.is_empty() {
        return;
    }
    let known =
        || stand_ins.commands.iter().map(String::as_str).chain(command::built_in_names().map(|name| -> &str { name }));
    for (source, statement) in statements(sources) {
        if let Kind::Command(parts) = &statement.kind
            && let Some(name) = name(parts)
            && !known().any(|other| other == name)
        {
            let hint = did_you_mean(name, known());
            let message = format!("“{name}” is not among the stand-ins' commands. List it if the game has it.{hint}");
            report.warning(source, &statement.row.content, "unknown-command", message);
        }
    }
}

/// `None` if a value makes up some of it.
fn name(parts: &[Part]) -> Option<&str> {
    let [Part::Text(text), rest @ ..] = parts else { return None };
    text.split_once(char::is_whitespace).map(|(name, _)| name).or(rest.is_empty().then_some(text))
}
