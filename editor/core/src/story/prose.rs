//! The words that a player reads, apart from the values and markup among them, and how many there are.

use std::cmp::Reverse;
use std::collections::HashMap;

use cartouche_formats::{FilePath, Project, Span};
use unicode_segmentation::UnicodeSegmentation;

use super::{CardKind, Source};

/// The parts of a line's words that lie outside `{values}` and `[markup]`.
pub fn prose_spans(words: &str) -> Vec<Span> {
    let (mut spans, mut start, mut at): (Vec<Span>, usize, usize) = Default::default();
    while let Some(found) = words[at..].find(['\\', '{', '[']).map(|further| at + further) {
        let closer = match words.as_bytes()[found] {
            b'{' => words[found..].find('}'),
            b'[' => words[found..].find(']'),
            _ => None,
        };
        at = found + 1;
        if let Some(length) = closer {
            spans.push(start..found);
            (start, at) = (at + length, at + length);
        } else if words[found..].starts_with('\\') {
            at += words[at..].chars().next().map_or(0, char::len_utf8);
        }
    }
    spans.push(start..words.len());
    spans
}

/// Each word of a line, by Unicode's rules: a Chinese character counts as one.
pub fn prose_words(words: &str) -> impl Iterator<Item = (Span, &str)> {
    prose_spans(words).into_iter().flat_map(|span| {
        words[span.clone()]
            .unicode_word_indices()
            .map(move |(at, word)| (span.start + at..span.start + at + word.len(), word))
    })
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Count {
    /// Options included.
    pub lines: usize,
    pub words: usize,
}

/// How much has been written in the cards that are played.
#[derive(Debug, Default)]
pub struct Tally {
    pub total: Count,
    /// The most words first. Narration and options that nobody speaks are under `None`.
    pub by_speaker: Vec<(Option<String>, Count)>,
    pub by_file: Vec<(FilePath, Count)>,
}

impl Tally {
    pub fn of(project: &Project) -> Self {
        let (mut tally, mut by_speaker) = (Self::default(), HashMap::<Option<&str>, Count>::new());
        for Source { file, script } in Source::all(project) {
            let mut in_file = Count::default();
            let played = script.nodes().iter().filter(|node| CardKind::of(node).is_played());
            for line in played.flat_map(|node| node.lines()) {
                let (speaker, words) = (
                    line.speaker.as_ref().map(|name| script.slice(name)),
                    prose_words(script.slice(&line.words)).count(),
                );
                for count in [&mut tally.total, &mut in_file, by_speaker.entry(speaker).or_default()] {
                    (count.lines, count.words) = (count.lines + 1, count.words + words);
                }
            }
            tally.by_file.push((file.clone(), in_file));
        }
        tally.by_speaker = by_speaker.into_iter().map(|(name, count)| (name.map(String::from), count)).collect();
        tally.by_speaker.sort_by_key(|(name, count)| (Reverse(count.words), name.clone()));
        tally
    }
}
