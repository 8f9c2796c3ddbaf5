//! A line of dialogue or an option: its words, its condition and its tags.

use smallvec::SmallVec;

use super::Fault;
use super::cursor::Cursor;
use super::expression::{self, Expression, ExpressionKind};
use crate::Span;

/// Most lines have just their id.
type Tags = SmallVec<[Span; 1]>;

#[derive(Clone, Debug, Default)]
#[non_exhaustive]
#[doc(hidden)]
pub struct Line {
    /// The speaker and the words, as written.
    pub text: Span,
    /// The part of `text` before its first colon.
    pub speaker: Option<Span>,
    /// The part of `text` after the speaker.
    pub words: Span,
    /// None, for a line that says just what is written, as most do. See [`super::Script::parts`].
    pub(super) parts: Vec<Part>,
    pub guard: Option<Box<Guard>>,
    /// Each without its `#`.
    pub tags: Tags,
}

#[derive(Clone, Debug)]
#[doc(hidden)]
pub enum Part {
    /// In a line, `\[`, `\]`, `\:` and `\\` keep their backslash, because markup is read when the line plays.
    Text(String),
    Expression(Expression),
}

/// `<<if …>>`, `<<once>>` or `<<once if …>>` after a line, or a `when:` header.
#[derive(Clone, Debug)]
#[non_exhaustive]
#[doc(hidden)]
pub struct Guard {
    pub span: Span,
    pub once: bool,
    pub condition: Option<Expression>,
}

impl Part {
    pub fn expression(&self) -> Option<&Expression> {
        match self {
            Self::Text(_) => None,
            Self::Expression(expression) => Some(expression),
        }
    }

    pub(super) fn push(parts: &mut Vec<Self>, more: &str) {
        match parts.last_mut() {
            Some(Self::Text(text)) => text.push_str(more),
            _ => parts.push(Self::Text(more.into())),
        }
    }
}

impl Line {
    pub fn condition(&self) -> Option<&Expression> {
        self.guard.as_ref()?.condition.as_ref()
    }

    pub fn expressions(&self) -> impl Iterator<Item = &Expression> {
        self.values().chain(self.condition())
    }

    /// Those in braces among its words.
    pub fn values(&self) -> impl Iterator<Item = &Expression> {
        self.parts.iter().filter_map(Part::expression)
    }

    /// Whether it says just what is written, with no value and no escape.
    pub fn is_plain(&self) -> bool {
        self.parts.is_empty()
    }
}

/// The bytes that may mean something in a line's words.
const IS_SIGN: [bool; 256] = {
    let (mut table, mut byte) = ([false; 256], 0);
    while byte < 256 {
        table[byte] = matches!(byte as u8, b'#' | b'<' | b'/' | b'\\' | b'{' | b'[' | b']' | b':');
        byte += 1;
    }
    table
};

/// Reads to the end of the line or its comment. What precedes a fault is kept.
pub(super) fn parse(cursor: &mut Cursor<'_>, faults: &mut Vec<Fault>) -> Line {
    cursor.skip_spaces();
    let start = cursor.at;
    let mut line = Line { text: start..start, ..Line::default() };
    let (mut words_start, mut plain_start) = (start, start);
    let mut in_markup = false;
    loop {
        cursor.at += cursor.rest_bytes().iter().take_while(|&&byte| !IS_SIGN[usize::from(byte)]).count();
        let at = cursor.at;
        let stops = match cursor.rest_bytes() {
            [] | [b'#', ..] | [b'<', b'<', ..] | [b'/', b'/', ..] => true,
            [b'\\' | b'{', ..] => false,
            &[byte, ..] => {
                cursor.at += 1;
                in_markup = byte == b'[' || (in_markup && byte != b']');
                if byte == b':' && !in_markup && words_start == start && at > start {
                    line.speaker = Some(start..start + cursor.slice(&(start..at)).trim_end().len());
                    words_start = cursor.at;
                }
                continue;
            }
        };
        if plain_start < at && !(stops && plain_start == start) {
            Part::push(&mut line.parts, cursor.slice(&(plain_start..at)));
        }
        if stops {
            break;
        }
        special(cursor, &mut line.parts, faults);
        plain_start = cursor.at;
    }
    line.text.end = start + cursor.slice(&(start..cursor.at)).trim_end().len();
    line.words = line.text.end - cursor.slice(&(words_start..line.text.end)).trim_start().len()..line.text.end;
    if let Some(Part::Text(last)) = line.parts.last_mut() {
        last.truncate(last.trim_end().len());
    }
    cursor.at = line.text.end;
    if let Err(fault) = tail(cursor, &mut line) {
        faults.push(fault);
        cursor.take_while(|_| true);
    }
    line
}

/// Reads an escape or a `{value}`.
fn special(cursor: &mut Cursor<'_>, parts: &mut Vec<Part>, faults: &mut Vec<Fault>) {
    let at = cursor.at;
    match cursor.advance() {
        Some('{') => match inline(cursor) {
            Ok(value) => parts.push(Part::Expression(value)),
            Err(fault) => {
                faults.push(fault);
                cursor.at = at + 1;
                Part::push(parts, "{");
            }
        },
        _ => match cursor.advance() {
            Some('[' | ']' | ':' | '\\') => Part::push(parts, cursor.slice(&(at..cursor.at))),
            Some('<' | '>' | '{' | '}' | '#' | '/') => Part::push(parts, cursor.slice(&(at + 1..cursor.at))),
            _ => faults.push(Fault::new(at..cursor.at, "A backslash by itself is written \\\\.")),
        },
    }
}

/// The rest of `{expression}`, after its opening brace.
pub(super) fn inline(cursor: &mut Cursor<'_>) -> Result<Expression, Fault> {
    let value = expression::parse(cursor)?;
    cursor.expect("}").map(|()| value)
}

fn tail(cursor: &mut Cursor<'_>, line: &mut Line) -> Result<(), Fault> {
    if cursor.eat("<<") {
        let start = cursor.at - 2;
        let once = cursor.eat_word("once");
        let has_condition = cursor.eat_word("if");
        if !once && !has_condition {
            let message = "Only <<if …>> or <<once>> can follow a line's words. Put a command on a line of its own.";
            return Err(Fault::new(start..cursor.at, message));
        }
        // A guard that cannot be read still guards the line.
        let rest = cursor.at..cursor.at + cursor.rest().len();
        let unread = Expression { span: rest.clone(), kind: ExpressionKind::Invalid };
        line.guard = Some(Guard { span: start..rest.end, once, condition: Some(unread) }.into());
        let condition = has_condition.then(|| expression::parse(cursor)).transpose()?;
        cursor.expect(">>")?;
        line.guard = Some(Guard { span: start..cursor.at, once, condition }.into());
    }
    line.tags = tags(cursor)?;
    match line.tags.last() {
        _ if cursor.is_done() => Ok(()),
        Some(tag) => Err(Fault::new(
            tag.start - 1..tag.end,
            "A # begins a tag, and only tags can follow it. Write \\# to show the sign.",
        )),
        None => Err(cursor.expected("the end of the line")),
    }
}

pub(super) fn tags(cursor: &mut Cursor<'_>) -> Result<Tags, Fault> {
    let mut tags = Tags::new();
    while cursor.eat("#") {
        let mut tag = cursor.take_while(|c| !c.is_whitespace() && !matches!(c, '#' | '$' | '<'));
        if let Some(comment) = cursor.slice(&tag).as_bytes().array_windows().position(|pair| pair == b"//") {
            tag.end = tag.start + comment;
            cursor.at = tag.end;
        }
        if tag.is_empty() {
            return Err(Fault::new(
                tag.start - 1..tag.end,
                "A # begins a tag, which needs a name. Write \\# to show the sign.",
            ));
        }
        tags.push(tag);
    }
    Ok(tags)
}

/// Turns what a writer typed into the words of one line. Markup and well-formed `{expressions}`
/// keep their meaning; whatever else Yarn would take for syntax gets a backslash.
#[doc(hidden)]
pub fn escape(typed: &str) -> String {
    let typed = typed.replace(['\r', '\n'], " ");
    let mut cursor = Cursor::new(&typed, 0..typed.len());
    let mut escaped = String::new();
    while let Some(character) = cursor.advance() {
        let (start, next) = (cursor.at - character.len_utf8(), cursor.peek());
        let mut ahead = cursor.clone();
        let keeps_meaning = match character {
            '{' => inline(&mut ahead).is_ok(),
            '\\' => matches!(ahead.advance(), Some('[' | ']' | ':' | '\\' | '<' | '>' | '{' | '}' | '#' | '/')),
            _ => false,
        };
        if keeps_meaning {
            cursor = ahead;
        } else if "\\{}#".contains(character) || ("</".contains(character) && next == Some(character)) {
            escaped.push('\\');
        }
        escaped.push_str(&typed[start..cursor.at]);
    }
    escaped
}
