//! Checks the headers and tags that Cartouche adds to Yarn.

use cartouche_formats::yarn::{Kind, Line, Node, Statement};
use cartouche_formats::{Diagnostic, Span, did_you_mean};
use cartouche_runtime::art::Shelf;
use cartouche_runtime::knowledge::Topic;
use cartouche_runtime::world::Build;

use super::missing_picture;
use crate::story::{EMPTY_WORDS, LAST_HUB, References, Source, Status, Usage, is_exit, is_unmarked_hub};

type Fault = (&'static str, String);

pub(super) fn check(build: &Build, references: &References, diagnostics: &mut Vec<Diagnostic>) {
    let asks_for_hub = references.count(LAST_HUB, Usage::Reads) > 0;
    for Source { file, script } in Source::all(&build.project) {
        let mut warn = |fault: Option<Fault>, span: &Span| {
            diagnostics
                .extend(fault.map(|(code, message)| script.locate(Diagnostic::warning(file, code, message), span)));
        };
        for node in script.nodes() {
            for header in node.headers.iter().filter(|header| !header.value.is_empty()) {
                let is_unmarked = header.key == "title" && asks_for_hub && is_unmarked_hub(script, node);
                warn(
                    is_unmarked
                        .then(|| unmarked(node))
                        .or_else(|| header_fault(build, &header.key, script.slice(&header.value))),
                    &header.value,
                );
            }
            let nested = node.statements().flat_map(|statement| statement.blocks()).map(|(_, block)| block);
            for stranded in nested.chain([&node.body[..]]).filter_map(after_exit) {
                warn(
                    Some((
                        "never-played",
                        "This comes after a way out of the card, so it never plays. Move it above that.".into(),
                    )),
                    &stranded.row.content,
                );
            }
            let is_blank = |line: &&Line| script.slice(&line.words) == EMPTY_WORDS;
            // A card that has only just been made has nothing else.
            if build.project.manifest().is_some() && !node.lines().all(|line| is_blank(&line)) {
                for line in node.lines().filter(is_blank) {
                    let message = "This has no words yet, so the player sees “…”. Write them, or delete it.";
                    warn(Some(("no-words", message.into())), &line.text);
                }
            }
            for tag in node.lines().flat_map(|line| &line.tags) {
                let message = script
                    .slice(tag)
                    .strip_prefix("portrait:")
                    .and_then(|name| missing_picture(&build.art, Shelf::Portraits, name));
                warn(message.map(|message| ("missing-picture", message)), tag);
            }
        }
    }
}

/// The first statement of a block that would do something, if play had not left before it.
fn after_exit(block: &[Statement]) -> Option<&Statement> {
    let mut rest = block.iter().skip_while(|own| !is_exit(own)).skip(1);
    rest.find(|own| !own.is_trivia() && !matches!(own.kind, Kind::Declare { .. } | Kind::Enum { .. }))
}

fn unmarked(node: &Node) -> Fault {
    let message = format!(
        "{} does not note the party's arrival, so a condition on where it came from would miss it. Choose Dialogue → Mark the hubs.",
        node.title()
    );
    ("hub-unmarked", message)
}

fn header_fault(build: &Build, key: &str, value: &str) -> Option<Fault> {
    match key {
        "backdrop" => Some(("missing-picture", missing_picture(&build.art, Shelf::Backdrops, value)?)),
        "tiers" => {
            let item =
                value.split(',').map(str::trim).find(|item| !item.is_empty() && Topic::parse_tier(item).is_none())?;
            Some((
                "bad-tier",
                format!("“{item}” is not a tier. Write names with totals, as in “rumour 1, informed 3”."),
            ))
        }
        // Another tool's script may use these two headers for something else.
        "location" if build.project.location_settings().is_some() && build.project.location(value).is_none() => {
            let guess = did_you_mean(value, build.project.locations().map(|(name, _)| name.as_str()));
            Some(("unknown-location", format!("There is no location “{value}”.{guess}")))
        }
        "status" if Status::named(value).is_none() => {
            let guess = did_you_mean(value, Status::ALL.map(Status::name));
            (!guess.is_empty())
                .then(|| ("unknown-status", format!("“{value}” is no status, so the card counts as a draft.{guess}")))
        }
        _ => None,
    }
}
