//! Reads each line of a body by itself, before anything is nested.

use std::collections::VecDeque;

use super::cursor::Cursor;
use super::expression::{self, Expression, ExpressionKind, Operator};
use super::{Destination, Fault, Kind, Line, Part, Row, line};
use crate::Span;

pub(super) struct Scanned {
    pub row: Row,
    /// The width of the line's indentation.
    pub indent: usize,
    pub token: Token,
}

pub(super) enum Token {
    Statement(Kind),
    Option(Line),
    GroupItem(Line),
    Open {
        once: bool,
        condition: Option<Expression>,
    },
    /// `<<elseif>>` with a condition, `<<else>>` without.
    Else(Option<Expression>),
    Close {
        once: bool,
    },
    Enum(Span),
    Case(Span, Option<Expression>),
    EndEnum,
}

/// As in Yarn Spinner.
const TAB_WIDTH: usize = 8;

/// Adds the rows of one line, given with its line end.
pub(super) fn scan(text: &str, line: Span, rows: &mut VecDeque<Scanned>, faults: &mut Vec<Fault>) {
    let mut cursor =
        Cursor::new(text, line.start..line.start + text[line.clone()].trim_end_matches(['\r', '\n']).len());
    let margin = cursor.take_while(char::is_whitespace);
    let indent = text[margin].chars().map(|c| if c == '\t' { TAB_WIDTH } else { 1 }).sum();
    let mut row_start = line.start;
    loop {
        let start = cursor.at;
        let token = token(&mut cursor, faults);
        let content = start..cursor.at;
        let is_last = cursor.is_done();
        cursor.skip_spaces();
        let end = if is_last { line.end } else { cursor.at };
        rows.push_back(Scanned { row: Row { span: row_start..end, content }, indent, token });
        if is_last {
            return;
        }
        row_start = end;
    }
}

fn token(cursor: &mut Cursor<'_>, faults: &mut Vec<Fault>) -> Token {
    let start = cursor.at;
    if cursor.is_done() {
        let is_blank = cursor.take_while(|_| true).is_empty();
        return Token::Statement(if is_blank { Kind::Blank } else { Kind::Comment });
    }
    if cursor.eat("<<") {
        // A block's row stays a block's row when it is at fault, so that one slip gives one error.
        let mut fallback = Token::Statement(Kind::Invalid);
        let result = command(cursor, &mut fallback).and_then(|token| {
            cursor.expect(">>")?;
            line::tags(cursor).map(|_| token)
        });
        return result.unwrap_or_else(|fault| {
            faults.push(fault);
            cursor.take_while(|_| true);
            fallback
        });
    }
    let (is_option, is_item) = (cursor.rest().starts_with("->"), cursor.rest().starts_with("=>"));
    cursor.at += if is_option || is_item { 2 } else { 0 };
    let known_faults = faults.len();
    let line = line::parse(cursor, faults);
    if line.text.is_empty() && faults.len() == known_faults {
        let what = if is_option { "This option" } else { "This line" };
        faults.push(Fault::new(start..cursor.at, format!("{what} has no words.")));
    }
    match (is_option, is_item) {
        (true, _) => Token::Option(line),
        (_, true) => Token::GroupItem(line),
        _ => Token::Statement(Kind::Line(line)),
    }
}

/// Reads from after `<<` to before `>>`.
fn command(cursor: &mut Cursor<'_>, fallback: &mut Token) -> Result<Token, Fault> {
    let start = cursor.clone();
    let keyword = cursor.name().map_or("", |name| cursor.slice(&name));
    let stands_alone = cursor.peek().is_none_or(|c| c.is_whitespace() || ">$(!".contains(c));
    let unread = Some(Expression { span: cursor.at..cursor.at + cursor.rest().len(), kind: ExpressionKind::Invalid });
    let kind = match if stands_alone { keyword } else { "" } {
        "if" => {
            *fallback = Token::Open { once: false, condition: unread };
            return Ok(Token::Open { once: false, condition: Some(expression::parse(cursor)?) });
        }
        "once" => {
            *fallback = Token::Open { once: true, condition: unread };
            let condition = cursor.eat_word("if").then(|| expression::parse(cursor)).transpose()?;
            return Ok(Token::Open { once: true, condition });
        }
        "elseif" => {
            *fallback = Token::Else(unread);
            return Ok(Token::Else(Some(expression::parse(cursor)?)));
        }
        "else" if cursor.eat_word("if") => {
            *fallback = Token::Else(unread);
            return Err(Fault::new(start.at..cursor.at, "Yarn spells this as one word: elseif."));
        }
        "else" => {
            *fallback = Token::Else(None);
            return Ok(Token::Else(None));
        }
        "endif" | "endonce" => {
            *fallback = Token::Close { once: keyword == "endonce" };
            return Ok(Token::Close { once: keyword == "endonce" });
        }
        "enum" => return cursor.name().map(Token::Enum).ok_or_else(|| cursor.expected("the enum's name")),
        "case" => {
            let name = cursor.name().ok_or_else(|| cursor.expected("the case's name"))?;
            return Ok(Token::Case(name, cursor.eat("=").then(|| expression::parse(cursor)).transpose()?));
        }
        "endenum" => return Ok(Token::EndEnum),
        "set" => set(cursor)?,
        "declare" => declare(cursor)?,
        "jump" => Kind::Jump(destination(cursor)?),
        "detour" => Kind::Detour(destination(cursor)?),
        "return" => Kind::Return,
        "stop" if cursor.rest().trim_start().starts_with(">>") => Kind::Stop,
        "call" => match expression::parse(cursor)? {
            call @ Expression { kind: ExpressionKind::Call { .. }, .. } => Kind::Call(call),
            other => return Err(Fault::new(other.span, "<<call>> needs a function, such as <<call ring_bell()>>.")),
        },
        _ => {
            *cursor = start;
            game_command(cursor)?
        }
    };
    Ok(Token::Statement(kind))
}

fn set(cursor: &mut Cursor<'_>) -> Result<Kind, Fault> {
    const ASSIGNMENTS: [(&str, Option<Operator>); 7] = [
        ("to", None),
        ("=", None),
        ("+=", Some(Operator::Add)),
        ("-=", Some(Operator::Subtract)),
        ("*=", Some(Operator::Multiply)),
        ("/=", Some(Operator::Divide)),
        ("%=", Some(Operator::Remainder)),
    ];
    let variable = cursor.variable()?;
    let found = ASSIGNMENTS.iter().find(|(token, _)| cursor.eat_word(token));
    let &(_, operator) = found.ok_or_else(|| cursor.expected("“to”, “=”, “+=” or “-=”"))?;
    Ok(Kind::Set { variable, operator, value: expression::parse(cursor)? })
}

fn declare(cursor: &mut Cursor<'_>) -> Result<Kind, Fault> {
    let variable = cursor.variable()?;
    if !cursor.eat("=") && !cursor.eat_word("to") {
        return Err(cursor.expected("“=” and the variable's first value"));
    }
    let value = expression::parse(cursor)?;
    let type_name = cursor.eat_word("as").then(|| cursor.name().ok_or_else(|| cursor.expected("a type")));
    Ok(Kind::Declare { variable, value, type_name: type_name.transpose()? })
}

fn destination(cursor: &mut Cursor<'_>) -> Result<Destination, Fault> {
    if cursor.eat("{") {
        return line::inline(cursor).map(Destination::Computed);
    }
    cursor.name().map(Destination::Node).ok_or_else(|| cursor.expected("a node's title"))
}

fn game_command(cursor: &mut Cursor<'_>) -> Result<Kind, Fault> {
    let start = cursor.at - 2;
    let mut parts: Vec<Part> = Vec::new();
    cursor.skip_spaces();
    while !cursor.rest().starts_with(">>") {
        match cursor.advance() {
            Some('{') => parts.push(Part::Expression(line::inline(cursor)?)),
            Some(character) => Part::push(&mut parts, character.encode_utf8(&mut [0; 4])),
            None => {
                return Err(Fault::new(
                    start..cursor.at,
                    "This command has no “>>”. A command must end on its own line.",
                ));
            }
        }
    }
    if parts.is_empty() {
        return Err(Fault::new(start..cursor.at + 2, "This command is empty."));
    }
    Ok(Kind::Command(parts))
}
