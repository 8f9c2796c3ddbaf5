//! Takes the markup out of a line whose values are filled in, and finds its speaker.

use std::borrow::Cow;
use std::collections::HashMap;

use super::{Attribute, Line, plurals};

/// Keeps a replacement with many `%` signs from multiplying a long value.
const LONGEST_REPLACEMENT: usize = 4096;

/// A tag that is malformed, never closed or never opened stays as text, so “\[sighs\]” is not lost.
pub(crate) fn read(source: &str, language: &str) -> Line {
    let mut reader = Reader { rest: source, language, ..Reader::default() };
    while !reader.rest.is_empty() {
        reader.step();
    }
    let (mut whole, mut starts) = (String::new(), vec![0]);
    for piece in &reader.pieces {
        whole += piece;
        starts.push(whole.len());
    }
    reader.closed.sort_by_key(|(pieces, _)| pieces.start);
    let named = reader.closed.iter().find_map(|(pieces, tag)| {
        Some((
            tag.property("name").filter(|_| tag.name == "character" && starts[pieces.start] == 0)?,
            starts[pieces.end],
        ))
    });
    let mut line = match (named, reader.colon.map(|piece| starts[piece])) {
        (Some((name, end)), _) => Line {
            speaker: Some(name.into()),
            separator: ": ".into(),
            text: whole[end..].trim_start().into(),
            ..Line::default()
        },
        (None, Some(colon)) if !whole[..colon].trim_end().is_empty() => {
            let (speaker, text) = (whole[..colon].trim_end(), whole[colon + 1..].trim_start());
            let separator = whole[speaker.len()..whole.len() - text.len()].into();
            Line { speaker: Some(speaker.into()), separator, text: text.into(), ..Line::default() }
        }
        _ => Line { text: whole.clone(), ..Line::default() },
    };
    let in_text = |piece: usize| starts[piece].saturating_sub(whole.len() - line.text.len());
    let attributes =
        reader.closed.into_iter().filter(|(_, tag)| tag.name != "character").map(|(pieces, tag)| Attribute {
            name: tag.name.into(),
            range: in_text(pieces.start)..in_text(pieces.end),
            properties: tag.properties.into_iter().map(|(key, value)| (key.into(), value)).collect(),
        });
    line.markup = attributes.collect();
    line
}

#[derive(Default)]
struct Reader<'a> {
    rest: &'a str,
    pieces: Vec<Cow<'a, str>>,
    /// The pieces that hold opening tags, which are emptied when they close.
    open: HashMap<&'a str, Vec<(usize, Tag<'a>)>>,
    /// Each tag that is complete, with the pieces that it covers.
    closed: Vec<(std::ops::Range<usize>, Tag<'a>)>,
    language: &'a str,
    /// The piece that is the first colon.
    colon: Option<usize>,
}

impl<'a> Reader<'a> {
    fn keep(&mut self, length: usize) {
        let (kept, rest) = self.rest.split_at(length);
        self.pieces.push(kept.into());
        self.rest = rest;
    }

    fn step(&mut self) {
        match self.rest.as_bytes() {
            [b'\\', b'[' | b']' | b':' | b'\\', ..] => {
                self.rest = &self.rest[1..];
                self.keep(1);
            }
            [b':', ..] => {
                self.colon.get_or_insert(self.pieces.len());
                self.keep(1);
            }
            [b'[', ..] => match Tag::parse(self.rest) {
                Some(tag) => self.tag(tag),
                None => self.keep(1),
            },
            _ => self.keep(self.rest.find(['\\', '[', ':']).unwrap_or(self.rest.len()).max(1)),
        }
    }

    fn close(&mut self, (opener, tag): (usize, Tag<'a>)) {
        self.pieces[opener] = "".into();
        self.closed.push((opener..self.pieces.len(), tag));
    }

    fn tag(&mut self, tag: Tag<'a>) {
        let (after, length) = (&self.rest[tag.length..], tag.length);
        match (tag.shape, tag.name) {
            (Shape::Open, "nomarkup") => match after.split_once("[/nomarkup]") {
                Some((plain, rest)) => {
                    self.pieces.push(plain.into());
                    self.rest = rest;
                }
                None => self.keep(self.rest.len()),
            },
            (Shape::Open, name) => {
                self.open.entry(name).or_default().push((self.pieces.len(), tag));
                self.keep(length);
            }
            (Shape::Close, "") => {
                std::mem::take(&mut self.open).into_values().flatten().for_each(|opener| self.close(opener));
                self.rest = after;
            }
            (Shape::Close, name) => match self.open.get_mut(name).and_then(Vec::pop) {
                Some(opener) => {
                    self.close(opener);
                    self.rest = after;
                }
                None => self.keep(tag.length),
            },
            (Shape::Whole, "select" | "plural" | "ordinal") => match tag.replacement(self.language) {
                Some(replacement) => {
                    self.pieces.push(replacement.into());
                    self.rest = after;
                }
                None => self.keep(tag.length),
            },
            (Shape::Whole, _) => {
                // As in Yarn Spinner, “a [pause/] b” is left with one space and not two.
                let follows_space = self.pieces.last().is_none_or(|piece| piece.ends_with(char::is_whitespace));
                let trims = follows_space && tag.property("trimwhitespace") != Some("false");
                self.rest = after.strip_prefix(char::is_whitespace).filter(|_| trims).unwrap_or(after);
                self.closed.push((self.pieces.len()..self.pieces.len(), tag));
            }
        }
    }
}

struct Tag<'a> {
    name: &'a str,
    shape: Shape,
    properties: Vec<(&'a str, String)>,
    /// In bytes, with both brackets.
    length: usize,
}

#[derive(Clone, Copy)]
enum Shape {
    Open,
    Close,
    /// Such as `[pause/]`.
    Whole,
}

impl<'a> Tag<'a> {
    /// Reads the tag that `source` begins with.
    fn parse(source: &'a str) -> Option<Self> {
        let mut rest = source.strip_prefix('[')?;
        let closes = eat(&mut rest, '/');
        let name = word(&mut rest);
        let mut properties: Vec<(&str, String)> = Vec::new();
        if eat(&mut rest, '=') {
            properties.push((name, value(&mut rest)?));
        }
        while let key = word(&mut rest)
            && !key.is_empty()
        {
            eat(&mut rest, '=').then_some(())?;
            properties.push((key, value(&mut rest)?));
        }
        let shape = match (closes, eat(&mut rest, '/')) {
            (true, false) if properties.is_empty() => Shape::Close,
            (false, true) if !name.is_empty() => Shape::Whole,
            (false, false) if !name.is_empty() => Shape::Open,
            _ => return None,
        };
        eat(&mut rest, ']').then(|| Self { name, shape, properties, length: source.len() - rest.len() })
    }

    fn property(&self, key: &str) -> Option<&str> {
        self.properties.iter().find(|(name, _)| name.eq_ignore_ascii_case(key)).map(|(_, value)| value.as_str())
    }

    fn replacement(&self, language: &str) -> Option<String> {
        let value = self.property("value")?;
        let key =
            if self.name == "select" { value } else { plurals::category(value, self.name == "ordinal", language)? };
        let pattern = self.property(key).or_else(|| self.property("other"))?;
        let parts =
            (pattern.matches('%').count() * value.len() <= LONGEST_REPLACEMENT).then(|| pattern.split("\\%"))?;
        Some(parts.map(|part| part.replace('%', value)).collect::<Vec<_>>().join("%"))
    }
}

fn eat(rest: &mut &str, sign: char) -> bool {
    rest.trim_start().strip_prefix(sign).inspect(|after| *rest = after).is_some()
}

fn word<'a>(rest: &mut &'a str) -> &'a str {
    let start = rest.trim_start();
    *rest = start.trim_start_matches(|c: char| c.is_alphanumeric() || "_-.#".contains(c));
    &start[..start.len() - rest.len()]
}

fn value(rest: &mut &str) -> Option<String> {
    if !eat(rest, '"') {
        return Some(word(rest)).filter(|word| !word.is_empty()).map(String::from);
    }
    let mut characters = rest.chars();
    let mut value = String::new();
    loop {
        match characters.next()? {
            '"' => break,
            '\\' if characters.as_str().starts_with(['"', '\\', ':', '[', ']']) => value.extend(characters.next()),
            character => value.push(character),
        }
    }
    *rest = characters.as_str();
    Some(value)
}
