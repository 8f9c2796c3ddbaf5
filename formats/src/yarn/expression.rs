//! Yarn's expressions.

use super::Fault;
use super::cursor::Cursor;
use crate::Span;

#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
#[doc(hidden)]
pub struct Expression {
    pub span: Span,
    pub kind: ExpressionKind,
}

#[derive(Clone, Debug, PartialEq)]
#[doc(hidden)]
pub enum ExpressionKind {
    Bool(bool),
    Number(f32),
    Text(String),
    /// The name has its `$`.
    Variable(String),
    /// `Food.Apple`, or `.Apple` where the enum can be inferred.
    Case {
        enumeration: Option<String>,
        name: String,
    },
    Call {
        function: String,
        arguments: Vec<Expression>,
    },
    Not(Box<Expression>),
    Negate(Box<Expression>),
    Binary(Box<Expression>, Operator, Box<Expression>),
    /// Stands where an expression could not be read.
    Invalid,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[doc(hidden)]
pub enum Operator {
    And,
    Or,
    Xor,
    Equal,
    NotEqual,
    Less,
    LessOrEqual,
    Greater,
    GreaterOrEqual,
    Add,
    Subtract,
    Multiply,
    Divide,
    Remainder,
}

/// From the loosest binding to the tightest. Yarn gives `and`, `or` and `xor` one rank.
const RANKS: [&[(&str, Operator)]; 5] = {
    use Operator::*;
    [
        &[("&&", And), ("and", And), ("||", Or), ("or", Or), ("^", Xor), ("xor", Xor)],
        &[("==", Equal), ("is", Equal), ("eq", Equal), ("!=", NotEqual), ("neq", NotEqual)],
        &[
            ("<=", LessOrEqual),
            ("lte", LessOrEqual),
            (">=", GreaterOrEqual),
            ("gte", GreaterOrEqual),
            ("<", Less),
            ("lt", Less),
            (">", Greater),
            ("gt", Greater),
        ],
        &[("+", Add), ("-", Subtract)],
        &[("*", Multiply), ("/", Divide), ("%", Remainder)],
    ]
};

// Both limits keep every recursive walk of an expression well inside a thread's stack.
const DEEPEST_BRACKETS: usize = 64;
const MOST_OPERATORS: usize = 1000;

impl Expression {
    /// Reads an expression that stands alone, such as an entity's condition.
    pub fn parse(text: &str) -> Result<Self, Fault> {
        let mut cursor = Cursor::new(text, 0..text.len());
        let expression = parse(&mut cursor)?;
        if cursor.rest().trim().is_empty() { Ok(expression) } else { Err(cursor.expected("an operator")) }
    }

    /// This expression and all its parts.
    pub fn walk(&self) -> impl Iterator<Item = &Self> {
        let (mut next, mut pending) = (Some(self), Vec::<&Self>::new());
        std::iter::from_fn(move || {
            let expression = next.take().or_else(|| pending.pop())?;
            match &expression.kind {
                ExpressionKind::Call { arguments, .. } => pending.extend(arguments.iter().rev()),
                ExpressionKind::Not(inner) | ExpressionKind::Negate(inner) => next = Some(inner),
                ExpressionKind::Binary(left, _, right) => {
                    next = Some(left);
                    pending.push(right);
                }
                _ => {}
            }
            Some(expression)
        })
    }

    /// The variables that it reads.
    pub fn variables(&self) -> impl Iterator<Item = &str> {
        self.walk().filter_map(|part| match &part.kind {
            ExpressionKind::Variable(name) => Some(name.as_str()),
            _ => None,
        })
    }

    /// Its value, if it is a plain number, perhaps with a minus.
    pub fn number(&self) -> Option<f32> {
        match &self.kind {
            ExpressionKind::Number(value) => Some(*value),
            ExpressionKind::Negate(inner) => inner.number().map(|value| -value),
            _ => None,
        }
    }
}

pub(super) fn parse(cursor: &mut Cursor<'_>) -> Result<Expression, Fault> {
    Parser { cursor, depth: 0, operators: 0 }.binary(0)
}

struct Parser<'a, 'b> {
    cursor: &'a mut Cursor<'b>,
    depth: usize,
    operators: usize,
}

impl Parser<'_, '_> {
    /// Takes the operator that comes next, with its rank, if that is at least `lowest`.
    fn operator(&mut self, lowest: usize) -> Option<(usize, Operator)> {
        let ahead = self.cursor.ahead();
        let first = ahead.bytes().next().filter(|_| !ahead.starts_with(">>") && !ahead.starts_with("//"))?;
        (lowest..RANKS.len()).find_map(|rank| {
            let found =
                RANKS[rank].iter().find(|(token, _)| token.as_bytes()[0] == first && self.cursor.eat_word(token));
            found.map(|&(_, operator)| (rank, operator))
        })
    }

    fn binary(&mut self, lowest: usize) -> Result<Expression, Fault> {
        let mut left = self.operand()?;
        while let Some((rank, operator)) = self.operator(lowest) {
            self.operators += 1;
            if self.operators > MOST_OPERATORS {
                return Err(Fault::new(
                    left.span,
                    format!("An expression can have at most {MOST_OPERATORS} operators."),
                ));
            }
            let right = self.binary(rank + 1)?;
            let span = left.span.start..right.span.end;
            left = Expression { span, kind: ExpressionKind::Binary(left.into(), operator, right.into()) };
        }
        Ok(left)
    }

    fn operand(&mut self) -> Result<Expression, Fault> {
        self.cursor.skip_spaces();
        let start = self.cursor.at;
        if self.depth == DEEPEST_BRACKETS {
            return Err(Fault::new(start..start, format!("An expression can nest at most {DEEPEST_BRACKETS} deep.")));
        }
        self.depth += 1;
        let kind = self.operand_kind()?;
        self.depth -= 1;
        Ok(Expression { span: start..self.cursor.at, kind })
    }

    fn operand_kind(&mut self) -> Result<ExpressionKind, Fault> {
        if self.cursor.eat("-") {
            return Ok(ExpressionKind::Negate(self.operand()?.into()));
        }
        if self.cursor.eat("!") || self.cursor.eat_word("not") {
            return Ok(ExpressionKind::Not(self.operand()?.into()));
        }
        if self.cursor.eat("(") {
            let inner = self.binary(0)?;
            return self.cursor.expect(")").map(|()| inner.kind);
        }
        match self.cursor.peek() {
            Some('$') => self.cursor.variable().map(|name| ExpressionKind::Variable(self.cursor.slice(&name).into())),
            Some('"') => self.text(),
            Some('.') => self.case(None),
            Some('0'..='9') => {
                let digits = self.cursor.take_while(|c| c.is_ascii_digit() || c == '.');
                let number = self.cursor.slice(&digits).parse().ok().filter(|number: &f32| number.is_finite());
                number
                    .map(ExpressionKind::Number)
                    .ok_or_else(|| Fault::new(digits, "This is not a number that Yarn can hold."))
            }
            _ => self.word(),
        }
    }

    fn word(&mut self) -> Result<ExpressionKind, Fault> {
        let span = self.cursor.name().ok_or_else(|| self.cursor.expected("a value"))?;
        match self.cursor.slice(&span) {
            "true" => Ok(ExpressionKind::Bool(true)),
            "false" => Ok(ExpressionKind::Bool(false)),
            name if self.cursor.peek() == Some('.') => self.case(Some(name.into())),
            name if self.cursor.eat("(") => {
                let mut arguments: Vec<Expression> = Vec::new();
                while !self.cursor.eat(")") {
                    if !arguments.is_empty() && !self.cursor.eat(",") {
                        return Err(self.cursor.expected("“,” or “)”"));
                    }
                    arguments.push(self.binary(0)?);
                }
                Ok(ExpressionKind::Call { function: name.into(), arguments })
            }
            name @ ("True" | "False" | "TRUE" | "FALSE") => {
                Err(Fault::new(span, format!("Write “{}” in small letters.", name.to_lowercase())))
            }
            name => Err(Fault::new(
                span,
                format!("“{name}” is not a value. Write ${name} for a variable, or \"{name}\" for a text."),
            )),
        }
    }

    fn case(&mut self, enumeration: Option<String>) -> Result<ExpressionKind, Fault> {
        self.cursor.advance();
        let name = self.cursor.name().ok_or_else(|| self.cursor.expected("the name of an enum's case"))?;
        Ok(ExpressionKind::Case { enumeration, name: self.cursor.slice(&name).into() })
    }

    fn text(&mut self) -> Result<ExpressionKind, Fault> {
        let start = self.cursor.at;
        self.cursor.advance();
        let mut text = String::new();
        loop {
            match self.cursor.advance() {
                Some('"') => return Ok(ExpressionKind::Text(text)),
                Some('\\') if matches!(self.cursor.peek(), Some('"' | '\\')) => text.extend(self.cursor.advance()),
                Some(character) => text.push(character),
                None => return Err(Fault::new(start..self.cursor.at, "This text has no closing quote.")),
            }
        }
    }
}
