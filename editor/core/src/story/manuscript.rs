//! Reads text from a word processor, with a `Name: words` on each line, as lines of dialogue.

use cartouche_formats::yarn::Statement;
use cartouche_formats::{Id, Project};

use super::rows::written_line;
use super::{Block, Source, tag_from};
use crate::{Edit, settings};

/// More words than this before a colon are a sentence.
const LONGEST_NAME: usize = 3;

pub struct Speech<'a> {
    pub speaker: Option<String>,
    /// From `Name (angry): words`.
    pub mood: Option<&'a str>,
    pub words: &'a str,
}

impl<'a> Speech<'a> {
    /// A name is one of the cast, in any case, or else a few words that each begin with a capital.
    pub fn read(project: &Project, row: &'a str) -> Self {
        let spoken = || {
            let (head, words) = row.split_once([':', '：'])?;
            let aside = head.trim().strip_suffix(')').and_then(|head| head.split_once('('));
            let (name, mood) = aside.map_or((head.trim(), None), |(name, mood)| (name.trim(), Some(mood.trim())));
            let known = project.characters().map(|(own, _)| own).find(|own| own.to_lowercase() == name.to_lowercase());
            let is_name = settings::check_name(name).is_ok()
                && name.starts_with(char::is_alphabetic)
                && !words.starts_with(|c: char| c.is_ascii_digit() || c == '/')
                && name.split_whitespace().count() <= LONGEST_NAME
                && name.split_whitespace().all(|word| !word.starts_with(char::is_lowercase));
            let speaker = known.cloned().or(is_name.then(|| name.into()))?;
            Some(Self { speaker: Some(speaker), mood: mood.filter(|mood| !mood.is_empty()), words: words.trim() })
        };
        spoken().unwrap_or(Self { speaker: None, mood: None, words: row })
    }
}

/// The rows of Yarn for a text: a line for each of its paragraphs, or an option for one that begins with an arrow.
pub fn manuscript_rows(project: &Project, text: &str) -> Vec<String> {
    let paragraphs = text.split(['\r', '\n', '\u{b}', '\u{c}', '\u{85}', '\u{2028}', '\u{2029}']);
    let paragraphs =
        paragraphs.map(|row| row.trim_matches(|c: char| c.is_whitespace() || "\u{feff}\u{200b}".contains(c)));
    let row = |paragraph: &str| {
        let option = paragraph.strip_prefix("->").or(paragraph.strip_prefix('→')).map(str::trim);
        let words = option.unwrap_or(paragraph);
        // An option is seldom spoken, so it takes a name only from the cast.
        let is_meant = |speech: &Speech<'_>| {
            option.is_none() || speech.speaker.as_ref().is_some_and(|name| project.character(name).is_some())
        };
        let Speech { speaker, mood, words } =
            Some(Speech::read(project, words)).filter(is_meant).unwrap_or(Speech { speaker: None, mood: None, words });
        let (arrow, mood) = (
            if option.is_some() { "-> " } else { "" },
            mood.map(|mood| format!(" #mood:{}", tag_from(&mood.to_lowercase()))),
        );
        format!("{arrow}{}{} #line:{}", written_line(speaker.as_deref(), words), mood.unwrap_or_default(), Id::random())
    };
    paragraphs.filter(|paragraph| !paragraph.is_empty()).map(row).collect()
}

impl Source<'_> {
    /// Adds rows to a block.
    pub fn add_rows(&self, block: &Block<'_>, rows: &[String]) -> Edit {
        self.insert(&self.gap_before_exit(block), rows)
    }

    /// Adds rows after a statement.
    pub fn add_rows_after(&self, statement: &Statement, rows: &[String]) -> Edit {
        self.insert(&self.gap_after(statement), rows)
    }
}
