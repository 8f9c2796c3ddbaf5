//! Checks that each fact is both learned and used, and that each tier can be reached.

use cartouche_formats::{Diagnostic, Project};
use cartouche_runtime::knowledge::{Fact, Knowledge, Topic, label, words};

use crate::story::{References, Source, Usage};

/// `known_at_first` says whether a fact is true from the start, or the game sets it.
pub(super) fn check(
    project: &Project,
    knowledge: &Knowledge,
    references: &References,
    known_at_first: impl Fn(&str) -> bool,
    diagnostics: &mut Vec<Diagnostic>,
) {
    let is_learned = |fact: &str| known_at_first(fact) || references.count(fact, Usage::Sets) > 0;
    let is_tested = |variable: &str| references.count(variable, Usage::Reads) > 0;
    let mut facts: Vec<&str> =
        knowledge.topics.iter().flat_map(|topic| &topic.facts).map(|fact| &*fact.variable).collect();
    facts.sort_unstable();
    facts.dedup();
    for fact in facts {
        let declared = references.of_variable(fact).iter().find(|reference| reference.usage == Usage::Defines);
        let Some((file, span)) = declared.and_then(|own| Some((&own.file, own.span()?))) else { continue };
        let Some(script) = project.script(file) else { continue };
        let mut warn = |code: &'static str, message: String| {
            diagnostics.push(script.locate(Diagnostic::warning(file, code, message), &(span.start - 1..span.end)));
        };
        if !is_learned(fact) {
            warn(
                "fact-never-learned",
                format!("Nothing teaches the fact “{}”. Add it to a talk, or remove it.", words(fact)),
            );
        }
        let counts_in = |topic: &&Topic| {
            !topic.is_plain_sum || topic.facts.iter().any(|own| own.variable == fact && own.weight != 0.0)
        };
        let topics = knowledge.topics.iter().filter(|topic| topic.facts.iter().any(|own| own.variable == fact));
        if !is_tested(fact) && !topics.filter(counts_in).any(|topic| topic.variable.as_deref().is_some_and(is_tested)) {
            warn(
                "fact-never-used",
                format!("Nothing depends on the fact “{}”. Test it, or a tier of its topic.", words(fact)),
            );
        }
    }
    for topic in knowledge.topics.iter().filter(|topic| topic.is_plain_sum && !topic.facts.is_empty()) {
        let Some((source, header)) =
            Source::find(project, &topic.title).and_then(|(source, node)| Some((source, node.header("tiers")?)))
        else {
            continue;
        };
        let gain = |fact: &Fact| if is_learned(&fact.variable) { fact.weight.max(0.0) } else { 0.0 };
        let most = topic.facts.iter().map(gain).fold(0.0, |sum, gain| sum + gain);
        for (tier, from) in topic.tiers.iter().filter(|(_, from)| *from > most) {
            let start = header.value.start + source.script.slice(&header.value).find(tier.as_str()).unwrap_or_default();
            let message = format!(
                "{} never reaches “{tier}”: that takes {from}, and the facts that can be learned add up to {most}.",
                label(&topic.title)
            );
            diagnostics.push(
                source.script.locate(
                    Diagnostic::warning(source.file, "tier-unreachable", message),
                    &(start..start + tier.len()),
                ),
            );
        }
    }
}
