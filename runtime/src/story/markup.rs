//! Takes the markup out of a line whose values are filled in, and finds its speaker.

use std::borrow::Cow;
use std::collections::HashMap;

use super::Line;

/// Keeps a replacement with many `%` signs from multiplying a long value.
const LONGEST_REPLACEMENT: usize = 4096;

/// A tag that is malformed, never closed or never opened stays as text, so “\[sighs\]” is not lost.
pub(super) fn read(source: &str) -> Line {
    let mut reader = Reader { rest: source, ..Reader::default() };
    while !reader.rest.is_empty() {
        reader.step();
    }
    let whole = reader.pieces.concat();
    let colon = reader.colon.map(|count| reader.pieces[..count].iter().map(|piece| piece.len()).sum());
    match colon.map(|at| (whole[..at].trim_end(), whole[at + 1..].trim_start())) {
        Some((speaker, text)) if !speaker.is_empty() => Line {
            speaker: Some(speaker.into()),
            separator: whole[speaker.len()..whole.len() - text.len()].into(),
            text: text.into(),
            ..Line::default()
        },
        _ => Line { text: whole, ..Line::default() },
    }
}

#[derive(Default)]
struct Reader<'a> {
    rest: &'a str,
    pieces: Vec<Cow<'a, str>>,
    /// The pieces that hold opening tags, which are emptied when they close.
    open: HashMap<&'a str, Vec<usize>>,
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
                Some(tag) => self.tag(&tag),
                None => self.keep(1),
            },
            _ => self.keep(self.rest.find(['\\', '[', ':']).unwrap_or(self.rest.len()).max(1)),
        }
    }

    fn tag(&mut self, tag: &Tag<'a>) {
        let after = &self.rest[tag.length..];
        match (tag.shape, tag.name) {
            (Shape::Open, "nomarkup") => match after.split_once("[/nomarkup]") {
                Some((plain, rest)) => {
                    self.pieces.push(plain.into());
                    self.rest = rest;
                }
                None => self.keep(self.rest.len()),
            },
            (Shape::Open, name) => {
                self.open.entry(name).or_default().push(self.pieces.len());
                self.keep(tag.length);
            }
            (Shape::Close, "") => {
                std::mem::take(&mut self.open)
                    .into_values()
                    .flatten()
                    .for_each(|opener| self.pieces[opener] = "".into());
                self.rest = after;
            }
            (Shape::Close, name) => match self.open.get_mut(name).and_then(Vec::pop) {
                Some(opener) => (self.pieces[opener], self.rest) = ("".into(), after),
                None => self.keep(tag.length),
            },
            (Shape::Whole, "select" | "plural" | "ordinal") => match tag.replacement() {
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

    fn replacement(&self) -> Option<String> {
        let value = self.property("value")?;
        let key = if self.name == "select" { value } else { plural_category(value, self.name == "ordinal")? };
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

/// By the rules of English, since a story does not say which language it is in.
#[cfg(feature = "plurals")]
fn plural_category(number: &str, is_ordinal: bool) -> Option<&'static str> {
    use icu_plurals::{PluralCategory, PluralRules};

    let number = number.parse::<f64>().ok().filter(|number| number.is_finite())?;
    if number.fract() != 0.0 {
        return Some("other");
    }
    let english = icu_locale_core::locale!("en").into();
    let rules = if is_ordinal { PluralRules::try_new_ordinal(english) } else { PluralRules::try_new_cardinal(english) };
    Some(match rules.ok()?.category_for(number.abs() as u64) {
        PluralCategory::Zero => "zero",
        PluralCategory::One => "one",
        PluralCategory::Two => "two",
        PluralCategory::Few => "few",
        PluralCategory::Many => "many",
        PluralCategory::Other => "other",
    })
}

#[cfg(not(feature = "plurals"))]
fn plural_category(_number: &str, _is_ordinal: bool) -> Option<&'static str> {
    None
}
