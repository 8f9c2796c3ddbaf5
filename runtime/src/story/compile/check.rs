//! Checks an expression's types, and turns it into a formula.

use cartouche_formats::yarn::{Expression, ExpressionKind, Operator};
use cartouche_formats::{Span, Value, did_you_mean};

use crate::story::builtin::{BUILTINS, Builtin};
use crate::story::code::{Formula, Operation};
use crate::story::symbols::{Symbols, Type};

/// The code of a problem that the parser has already reported.
pub(super) const SYNTAX: &str = "syntax";
pub(super) const UNKNOWN_TYPE: &str = "unknown-type";

pub(super) struct Problem {
    pub span: Span,
    pub code: &'static str,
    pub message: String,
}

fn problem<T>(span: &Span, code: &'static str, message: String) -> Result<T, Problem> {
    Err(Problem { span: span.clone(), code, message })
}

pub(super) fn formula(symbols: &Symbols, expression: &Expression, expected: Type) -> Result<Formula, Problem> {
    let mut checker = Checker { symbols, formula: Formula::new() };
    checker.expect(expression, expected)?;
    Ok(checker.formula)
}

/// A formula for a node's title.
pub(super) fn title(symbols: &Symbols, expression: &Expression) -> Result<Formula, Problem> {
    let mut checker = Checker { symbols, formula: Formula::new() };
    checker.argument(expression, Type::Text)?;
    Ok(checker.formula)
}

/// The slot that a `<<set>>` writes, and the formula for its new value.
pub(super) fn assignment(
    symbols: &Symbols,
    (name, span): (&str, &Span),
    operator: Option<Operator>,
    value: &Expression,
) -> Result<(usize, Formula), Problem> {
    let mut formula = formula(symbols, value, symbols.slots.get(name).map_or(Type::Unknown, |slot| slot.holds))?;
    let (slot, holds) = variable(symbols, name, span)?;
    if symbols.slots[slot].is_smart() {
        let message =
            format!("{name} is worked out from its declaration, so it cannot be set. Set what it reads instead.");
        return problem(span, "smart-variable-set", message);
    }
    if let Some(operator) = operator {
        operand(symbols, operator, holds, span)?;
        formula.insert(0, Operation::Load(slot));
        formula.push(Operation::Binary(operator));
    }
    Ok((slot, formula))
}

/// What an operator takes and gives. `Unknown` stands for the type that both sides share.
pub(super) fn operator_types(operator: Operator) -> (Type, Type) {
    use Operator::*;
    match operator {
        And | Or | Xor => (Type::Bool, Type::Bool),
        Equal | NotEqual => (Type::Unknown, Type::Bool),
        Less | LessOrEqual | Greater | GreaterOrEqual => (Type::Number, Type::Bool),
        Add => (Type::Unknown, Type::Unknown),
        Subtract | Multiply | Divide | Remainder => (Type::Number, Type::Number),
    }
}

pub(super) fn agree(symbols: &Symbols, found: Type, expected: Type, span: &Span) -> Result<(), Problem> {
    if found.agrees_with(expected) {
        return Ok(());
    }
    let advice = match (expected, found) {
        (Type::Bool, Type::Number) => " Compare it with something, as in “> 0”.",
        (Type::Text, _) => " Wrap it in string(…) to convert it.",
        (Type::Number, _) => " Wrap it in number(…) to convert it.",
        _ => "",
    };
    let (expected, found) = (symbols.describe(expected), symbols.describe(found));
    problem(span, "type-mismatch", format!("This needs to be {expected}, but it is {found}.{advice}"))
}

/// A case's type and raw value. Without an enum's name, `hint` or the case's own name must tell it.
pub(super) fn case(
    symbols: &Symbols,
    enumeration: Option<&str>,
    name: &str,
    hint: Type,
    span: &Span,
) -> Result<(Type, Value), Problem> {
    let index = match (enumeration, hint) {
        (Some(enumeration), _) => match symbols.enums.get_index_of(enumeration) {
            Some(index) => index,
            None => {
                let hint = did_you_mean(enumeration, symbols.enums.keys().map(String::as_str));
                return problem(span, "unknown-enum", format!("There is no enum “{enumeration}”.{hint}"));
            }
        },
        (None, Type::Enum(index)) => index,
        (None, _) => match symbols.enums_with(name)[..] {
            [only] => only,
            [] => {
                let hint =
                    did_you_mean(name, symbols.enums.values().flat_map(|cases| cases.keys()).map(String::as_str));
                return problem(span, "unknown-case", format!("No enum has a case “{name}”.{hint}"));
            }
            [first, ..] => {
                let first = &symbols.enums.keys()[first];
                let message = format!("Several enums have a case “{name}”. Say which, as in {first}.{name}.");
                return problem(span, "ambiguous-case", message);
            }
        },
    };
    let cases = &symbols.enums[index];
    match cases.get(name) {
        Some(raw) => Ok((Type::Enum(index), raw.clone())),
        None => {
            let hint = did_you_mean(name, cases.keys().map(String::as_str));
            problem(span, "unknown-case", format!("{} has no case “{name}”.{hint}", symbols.enums.keys()[index]))
        }
    }
}

fn variable(symbols: &Symbols, name: &str, span: &Span) -> Result<(usize, Type), Problem> {
    let hint = || did_you_mean(name, symbols.slots.keys().map(String::as_str).filter(|&other| other != name));
    match symbols.slots.get_full(name) {
        None => problem(span, "unknown-variable", format!("No script has a variable {name}.{}", hint())),
        // A declared variable lacks a type only through a fault in its declaration, which is reported there.
        Some((_, _, slot)) if slot.holds == Type::Unknown && !slot.variable.declared => {
            let message =
                format!("Nothing shows what {name} holds. Declare it, as in <<declare {name} = 0>>.{}", hint());
            problem(span, UNKNOWN_TYPE, message)
        }
        Some((index, _, slot)) => Ok((index, slot.holds)),
    }
}

fn operand(symbols: &Symbols, operator: Operator, found: Type, span: &Span) -> Result<(), Problem> {
    if operator == Operator::Add && matches!(found, Type::Bool | Type::Enum(_)) {
        let message = format!("Only numbers and texts can be added, but this is {}.", symbols.describe(found));
        return problem(span, "type-mismatch", message);
    }
    agree(symbols, found, operator_types(operator).0, span)
}

struct Checker<'a> {
    symbols: &'a Symbols,
    formula: Formula,
}

impl Checker<'_> {
    fn expect(&mut self, expression: &Expression, expected: Type) -> Result<Type, Problem> {
        let found = self.expression(expression, expected)?;
        agree(self.symbols, found, expected, &expression.span).map(|()| found)
    }

    /// As [`Self::expect`], but an enum passes for its raw value.
    fn argument(&mut self, expression: &Expression, expected: Type) -> Result<(), Problem> {
        let found = self.expression(expression, expected)?;
        if matches!(found, Type::Enum(_)) && Type::of(&self.symbols.default_value(found)) == expected {
            return Ok(());
        }
        agree(self.symbols, found, expected, &expression.span)
    }

    fn expression(&mut self, expression: &Expression, hint: Type) -> Result<Type, Problem> {
        let span = &expression.span;
        let (operation, found) = match &expression.kind {
            ExpressionKind::Invalid => return problem(span, SYNTAX, String::new()),
            ExpressionKind::Bool(value) => (Operation::Push(Value::Bool(*value)), Type::Bool),
            ExpressionKind::Number(value) => (Operation::Push(Value::Number((*value).into())), Type::Number),
            ExpressionKind::Text(text) => (Operation::Push(text.as_str().into()), Type::Text),
            ExpressionKind::Variable(name) => {
                variable(self.symbols, name, span).map(|(slot, holds)| (Operation::Load(slot), holds))?
            }
            ExpressionKind::Case { enumeration, name } => case(self.symbols, enumeration.as_deref(), name, hint, span)
                .map(|(found, raw)| (Operation::Push(raw), found))?,
            ExpressionKind::Call { function, arguments } => self.call(function, arguments, span)?,
            ExpressionKind::Not(inner) => self.expect(inner, Type::Bool).map(|_| (Operation::Not, Type::Bool))?,
            ExpressionKind::Negate(inner) => {
                self.expect(inner, Type::Number).map(|_| (Operation::Negate, Type::Number))?
            }
            ExpressionKind::Binary(left, operator, right) => return self.binary(left, *operator, right),
        };
        self.formula.push(operation);
        Ok(found)
    }

    fn binary(&mut self, left: &Expression, operator: Operator, right: &Expression) -> Result<Type, Problem> {
        let (takes, gives) = operator_types(operator);
        // In `.Apple == $food`, it is the right side that tells the enum.
        let swaps = matches!(operator, Operator::Equal | Operator::NotEqual)
            && matches!(left.kind, ExpressionKind::Case { enumeration: None, .. });
        let (left, right) = if swaps { (right, left) } else { (left, right) };
        let shared = self.expression(left, takes)?;
        operand(self.symbols, operator, shared, &left.span)?;
        let right_start = self.formula.len();
        self.expect(right, if takes == Type::Unknown { shared } else { takes })?;
        self.formula.push(Operation::Binary(operator));
        if let Operator::And | Operator::Or = operator {
            let skip = self.formula.len() - right_start;
            self.formula.insert(right_start, Operation::Decide { when: operator == Operator::Or, skip });
        }
        Ok(if gives == Type::Unknown { shared } else { gives })
    }

    fn call(&mut self, name: &str, arguments: &[Expression], span: &Span) -> Result<(Operation, Type), Problem> {
        let functions = &self.symbols.functions;
        let (operation, parameters, gives) = match (functions.get_full(name), Builtin::named(name)) {
            (Some((index, _, signature)), builtin) if builtin.is_none() || !signature.is_untyped() => {
                (Operation::Call(index), &signature.parameters[..], signature.gives)
            }
            (_, Some(builtin)) => (Operation::Builtin(builtin), builtin.parameters, builtin.gives),
            (_, None) => {
                let known = functions.keys().map(String::as_str).chain(BUILTINS.iter().map(|builtin| builtin.name));
                return problem(
                    span,
                    "unknown-function",
                    format!("There is no function “{name}”.{}", did_you_mean(name, known)),
                );
            }
        };
        if arguments.len() != parameters.len() {
            let values = if parameters.len() == 1 { "value" } else { "values" };
            let message =
                format!("“{name}” takes {} {values}, but is given {} here.", parameters.len(), arguments.len());
            return problem(span, "argument-count", message);
        }
        arguments.iter().zip(parameters).try_for_each(|(argument, &parameter)| self.argument(argument, parameter))?;
        Ok((operation, gives))
    }
}
