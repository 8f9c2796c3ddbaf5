//! The compiler: a list of passes from parsed scripts to a program.

mod check;
mod commands;
mod declarations;
mod enums;
mod infer;
mod lines;
mod lower;
mod marks;
mod nodes;
mod patch;
mod redeclare;
mod smart;

use std::collections::HashSet;
use std::sync::Arc;

use cartouche_formats::stand_ins::StandIns;
use cartouche_formats::yarn::{Expression, Node, Script, Statement};
use cartouche_formats::{Diagnostic, FilePath, Span};

use super::Program;
use super::code::Formula;
use super::symbols::{Symbols, Type};

/// Always gives a program that plays, leaving out whatever is invalid.
/// Faults of syntax are not among the diagnostics: [`Script::diagnostics`] has those.
pub fn compile<'a>(
    scripts: impl IntoIterator<Item = (&'a FilePath, &'a Arc<Script>)>,
    stand_ins: &StandIns,
) -> (Program, Vec<Diagnostic>) {
    let sources: Vec<Source<'a>> = scripts
        .into_iter()
        .flat_map(|(file, script)| script.nodes().iter().map(move |node| Source { file, script, node }))
        .collect();
    let mut program = Program::default();
    let mut report = Report::default();

    nodes::collect(&sources, &mut program, &mut report);
    let symbols = Arc::make_mut(&mut program.symbols);
    enums::collect(&sources, symbols, &mut report);
    let smart_variables = declarations::collect(&sources, stand_ins, symbols, &mut report);
    infer::infer(&sources, &smart_variables, symbols, &mut report);
    declarations::supply(stand_ins, symbols);
    smart::define(&smart_variables, symbols, &mut report);
    lines::check(&sources, &mut report);
    commands::check(&sources, stand_ins, &mut report);
    lower::lower(sources.iter().copied().enumerate(), &mut program, &mut report);

    let mut diagnostics = report.diagnostics;
    diagnostics.sort_by(|a, b| (&a.file, a.position).cmp(&(&b.file, b.position)));
    (program, diagnostics)
}

/// Compiles a condition that stands alone, against a finished program's names.
pub(super) fn condition(symbols: &Symbols, expression: &Expression) -> Result<Formula, String> {
    check::formula(symbols, expression, Type::Bool).map_err(|problem| problem.message)
}

/// A node, and where it is written. Its index among the sources is that of its body in the program.
#[derive(Clone, Copy)]
struct Source<'a> {
    file: &'a FilePath,
    script: &'a Script,
    node: &'a Node,
}

impl<'a> Source<'a> {
    fn slice(self, span: &Span) -> &'a str {
        self.script.slice(span)
    }

    /// A place as a sentence names it.
    fn place(self, span: &Span) -> String {
        format!("{}, line {}", self.file, self.script.lines().position(self.script.text(), span.start).line)
    }
}

/// Every statement of every node.
fn statements<'a>(sources: &[Source<'a>]) -> impl Iterator<Item = (Source<'a>, &'a Statement)> {
    sources.iter().flat_map(|&source| source.node.statements().map(move |statement| (source, statement)))
}

#[derive(Default)]
struct Report {
    diagnostics: Vec<Diagnostic>,
    /// The messages about variables of unknown type, which are given once and not at every use.
    untyped: HashSet<String>,
}

impl Report {
    fn error(&mut self, source: Source<'_>, span: &Span, code: &'static str, message: impl Into<String>) {
        self.diagnostics.push(source.script.locate(Diagnostic::error(source.file, code, message), span));
    }

    fn warning(&mut self, source: Source<'_>, span: &Span, code: &'static str, message: impl Into<String>) {
        self.diagnostics.push(source.script.locate(Diagnostic::warning(source.file, code, message), span));
    }

    /// Reports the problem, if there is one that is news.
    fn accept<T>(&mut self, source: Source<'_>, checked: Result<T, check::Problem>) -> Option<T> {
        let problem = match checked {
            Ok(value) => return Some(value),
            Err(problem) => problem,
        };
        let is_repeat = problem.code == check::UNKNOWN_TYPE && !self.untyped.insert(problem.message.clone());
        if problem.code != check::SYNTAX && !is_repeat {
            self.error(source, &problem.span, problem.code, problem.message);
        }
        None
    }
}
