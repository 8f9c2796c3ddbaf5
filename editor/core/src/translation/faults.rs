//! Checks that a translation has the placeholders, the markup and the speaker of its source.

use std::collections::BTreeSet;

use cartouche_runtime::language::{pieces, read};

use super::Source;

/// What is wrong with it, if anything is.
pub fn fault(source: &Source, text: &str, language: &str) -> Option<String> {
    let is_spoken = !source.speaker.is_empty();
    if !is_spoken && [&source.text, text].iter().all(|own| !own.contains(['{', '['])) {
        return None;
    }
    let [wanted, found] =
        [&source.text, text].map(|own| BTreeSet::from_iter(pieces(own).filter_map(|(_, number)| number)));
    if let Some(number) = (&wanted - &found).first() {
        return Some(format!("The placeholder {{{number}}} is missing."));
    } else if let Some(number) = (&found - &wanted).first() {
        return Some(format!("The source has no placeholder {{{number}}}."));
    }
    let values = vec!["1".to_owned(); source.text.len()];
    let [source_line, line] = [&source.text, text].map(|own| read(own, &values[..wanted.len()], is_spoken, language));
    let [wanted, found] = [&source_line, &line].map(|own| BTreeSet::from_iter(own.markup.iter().map(|own| &own.name)));
    // A tag that is not understood stays in the text.
    let brackets = |text: &str, shown: &str| shown.matches('[').count().saturating_sub(text.matches("\\[").count());
    if let Some(name) = (&wanted - &found).first() {
        Some(format!("The markup [{name}] is missing, or is not closed."))
    } else if let Some(name) = (&found - &wanted).first() {
        Some(format!("The source has no markup [{name}]."))
    } else if brackets(text, &line.text) > brackets(&source.text, &source_line.text) {
        Some("Some markup is not closed, or cannot be read. Write \\[ for a bracket that is meant to show.".into())
    } else {
        (source_line.speaker.is_some() && line.speaker.is_none())
            .then(|| format!("It should begin with the speaker and a colon, as in “{}: …”.", source.speaker))
    }
}
