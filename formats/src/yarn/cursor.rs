//! Steps through one line of a script.

use super::Fault;
use crate::Span;

#[derive(Clone)]
pub(super) struct Cursor<'a> {
    /// The script up to the end of this line, so that offsets are the script's own.
    text: &'a str,
    pub at: usize,
}

pub(super) fn is_name_character(c: char) -> bool {
    // Yarn takes nearly everything beyond ASCII, emoji included, but no spaces or typographic punctuation.
    c.is_ascii_alphanumeric()
        || c == '_'
        || (c > '\u{a7}' && !c.is_whitespace() && !('\u{2010}'..='\u{2029}').contains(&c))
}

impl<'a> Cursor<'a> {
    pub fn new(text: &'a str, span: Span) -> Self {
        Self { text: &text[..span.end], at: span.start }
    }

    pub fn rest(&self) -> &'a str {
        &self.text[self.at..]
    }

    /// Unlike [`Self::rest`], this may be read from inside a character.
    pub fn rest_bytes(&self) -> &'a [u8] {
        &self.text.as_bytes()[self.at..]
    }

    /// The rest, after any spaces.
    pub fn ahead(&self) -> &'a str {
        let rest = self.rest().trim_ascii_start();
        if rest.as_bytes().first().is_some_and(u8::is_ascii_graphic) { rest } else { rest.trim_start() }
    }

    pub fn slice(&self, span: &Span) -> &'a str {
        &self.text[span.clone()]
    }

    pub fn peek(&self) -> Option<char> {
        self.rest().chars().next()
    }

    pub fn advance(&mut self) -> Option<char> {
        self.peek().inspect(|c| self.at += c.len_utf8())
    }

    pub fn take_while(&mut self, wanted: impl Fn(char) -> bool) -> Span {
        let start = self.at;
        self.at = self.text.len() - self.rest().trim_start_matches(wanted).len();
        start..self.at
    }

    pub fn skip_spaces(&mut self) {
        self.at = self.text.len() - self.ahead().len();
    }

    /// Takes `token`, and the spaces before it, if it comes next.
    #[inline]
    pub fn eat(&mut self, token: &str) -> bool {
        let after = self.ahead().strip_prefix(token);
        after.inspect(|after| self.at = self.text.len() - after.len()).is_some()
    }

    /// As [`Self::eat`], but a word must not be merely the start of a longer one.
    #[inline]
    pub fn eat_word(&mut self, word: &str) -> bool {
        let Some(after) = self.ahead().strip_prefix(word) else { return false };
        !(word.ends_with(is_name_character) && after.starts_with(is_name_character)) && self.eat(word)
    }

    pub fn name(&mut self) -> Option<Span> {
        self.skip_spaces();
        let is_name = self.peek().is_some_and(|c| is_name_character(c) && !c.is_ascii_digit());
        is_name.then(|| self.take_while(is_name_character))
    }

    /// A variable's name, with its `$`.
    pub fn variable(&mut self) -> Result<Span, Fault> {
        self.skip_spaces();
        let start = self.at;
        if self.rest().strip_prefix('$').is_some_and(|name| name.starts_with(is_name_character)) {
            self.at += 1;
            return Ok(start..self.take_while(is_name_character).end);
        }
        Err(self.expected("a variable, such as $trust"))
    }

    pub fn expect(&mut self, token: &str) -> Result<(), Fault> {
        if self.eat(token) { Ok(()) } else { Err(self.expected(&format!("“{token}”"))) }
    }

    /// Whether only spaces and a comment remain.
    pub fn is_done(&self) -> bool {
        let rest = self.ahead();
        rest.is_empty() || rest.starts_with("//")
    }

    /// A fault at whatever comes next.
    pub fn expected(&self, what: &str) -> Fault {
        let mut ahead = self.clone();
        ahead.skip_spaces();
        let start = ahead.at;
        if !ahead.eat(">>") && ahead.take_while(is_name_character).is_empty() {
            ahead.advance();
        }
        let message = match &self.text[start..ahead.at] {
            "" => format!("Expected {what}, but the line ends here."),
            "“" | "”" | "„" | "‘" | "’" | "'" => {
                format!("Expected {what}. A text needs straight double quotes: \"like this\".")
            }
            found => format!("Expected {what}, but found “{found}”."),
        };
        Fault::new(start..ahead.at, message)
    }
}
