//! Find and replace, across the scripts and the names on maps.

use cartouche_formats::pack::FieldType;
use cartouche_formats::yarn::{Line, Node};
use cartouche_formats::{FilePath, Project, Span};
use cartouche_runtime::art::Art;
use regex::{Regex, RegexBuilder};

use super::editorial::locked_card;
use super::{Passage, Source, back_to_front, prose_spans, shown_words};
use crate::{Edit, Place, Spot};

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Query {
    pub text: String,
    pub matches_case: bool,
    pub whole_words: bool,
    /// Looks at every byte of the scripts, and not only at what the player reads.
    pub in_code: bool,
}

/// A line, a header or a field with at least one match.
#[derive(Clone, Debug)]
pub struct Found {
    pub passage: Passage,
    /// Within the passage's text.
    pub matches: Vec<Span>,
    /// `None` in a locked card.
    pub replacement: Option<Edit>,
}

struct Search<'a> {
    query: &'a Query,
    pattern: Regex,
    new: &'a str,
    found: Vec<Found>,
}

/// Each match, with the edit that would put `new` in its place.
pub fn find(project: &Project, art: &Art, query: &Query, new: &str) -> Vec<Found> {
    // A word processor curls an apostrophe that the search box leaves straight.
    let text = regex::escape(&query.text).replace('’', "'").replace('\'', "['’]");
    let pattern = RegexBuilder::new(&text).case_insensitive(!query.matches_case).build();
    let (Ok(pattern), false) = (pattern, text.is_empty()) else { return Vec::new() };
    let mut search = Search { query, pattern, new, found: Vec::new() };
    for source in Source::all(project) {
        for node in source.script.nodes() {
            if query.in_code {
                search.code(source, node);
                continue;
            }
            let stakes = node.header("stakes").map(|header| header.value.clone());
            stakes.into_iter().for_each(|span| {
                search
                    .text(source, node, &span, source.script.slice(&span), |new| source.set_header(node, "stakes", new))
            });
            let mut lines: Vec<&Line> = node.lines().collect();
            lines.sort_by_key(|line| line.text.start);
            for line in lines {
                let shown = shown_words(source.script.slice(&line.words));
                search.text(source, node, &line.words, &shown, |new| source.set_words(line, new));
            }
        }
    }
    search.maps(project, art);
    search.found
}

/// The edits that replace every match outside the locked cards.
pub fn replace_all(found: &[Found]) -> Vec<Edit> {
    back_to_front(found.iter().filter_map(|found| found.replacement.clone()).collect())
}

impl Search<'_> {
    /// Where case is ignored, a replacement in small letters takes the capitals of the match.
    fn new_for(&self, old: &str) -> String {
        let (capitals, new) = (old.matches(char::is_uppercase).count(), self.new);
        match () {
            () if self.query.matches_case || self.query.in_code || new.contains(char::is_uppercase) => new.into(),
            () if capitals > 1 && !old.contains(char::is_lowercase) => new.to_uppercase(),
            () if old.starts_with(char::is_uppercase) => {
                new.chars().take(1).flat_map(char::to_uppercase).chain(new.chars().skip(1)).collect()
            }
            () => new.into(),
        }
    }

    /// The matches in a text, and the text with them replaced.
    fn matches(&self, text: &str) -> Option<(Vec<Span>, String)> {
        if !self.pattern.is_match(text) {
            return None;
        }
        let is_letter = |c: char| c.is_alphanumeric() || c == '_';
        let stands_alone =
            |span: &Span| !text[..span.start].ends_with(is_letter) && !text[span.end..].starts_with(is_letter);
        let parts = if self.query.in_code { std::iter::once(0..text.len()).collect() } else { prose_spans(text) };
        let found = parts.into_iter().flat_map(|part| {
            self.pattern.find_iter(&text[part.clone()]).map(move |own| part.start + own.start()..part.start + own.end())
        });
        let spans: Vec<Span> = found.filter(|span| !self.query.whole_words || stands_alone(span)).collect();
        let mut replaced = text.to_owned();
        spans.iter().rev().for_each(|span| replaced.replace_range(span.clone(), &self.new_for(&text[span.clone()])));
        (!spans.is_empty()).then_some((spans, replaced))
    }

    fn text(&mut self, source: Source<'_>, node: &Node, span: &Span, text: &str, edit: impl FnOnce(&str) -> Edit) {
        let Some((matches, replaced)) = self.matches(text) else { return };
        let place = Place { file: source.file.clone(), spot: Spot::Offset(span.start) };
        self.found.push(Found {
            passage: Passage { home: node.title().into(), text: text.into(), place },
            matches,
            replacement: locked_card(source.script, span).is_none().then(|| edit(&replaced)),
        });
    }

    fn code(&mut self, source: Source<'_>, node: &Node) {
        let mut start = node.leading.first().map_or(node.span.start, |line| line.start);
        for row in source.script.slice(&(start..node.span.end)).split_inclusive(['\r', '\n']) {
            let from = start + row.len() - row.trim_start().len();
            let span = from..from + row.trim().len();
            self.text(source, node, &span, row.trim(), |new| source.replace(&span, new));
            start += row.len();
        }
    }

    fn maps(&mut self, project: &Project, art: &Art) {
        for (name, map) in project.maps() {
            for (id, entity) in map.entities() {
                let fields = art.entity_kind(&entity.kind).into_iter().flat_map(|kind| &kind.fields);
                let texts = fields
                    .filter(|(_, sort)| **sort == FieldType::Text)
                    .filter_map(|(field, _)| Some((field, entity.text(field)?)));
                let found: Vec<_> =
                    texts.filter_map(|(field, text)| Some((field, text, self.matches(text)?))).collect();
                let changed = found.iter().fold(entity.clone(), |entity, (field, _, (_, new))| entity.with(field, new));
                for (_, text, (matches, _)) in found {
                    let file = FilePath::map(name);
                    let replacement =
                        Some(Edit::Entity { file: file.clone(), id: id.clone(), entity: Some(changed.clone()) });
                    let passage = Passage {
                        home: name.into(),
                        text: text.into(),
                        place: Place { file, spot: Spot::Entity(id.clone()) },
                    };
                    self.found.push(Found { passage, matches, replacement });
                }
            }
        }
    }
}
