//! What could finish the name that is being typed.

use super::Symbol;
use crate::checks::Analysis;

const MOST_OFFERED: usize = 8;
const KEYWORDS: [&str; 12] = [
    "jump ",
    "detour ",
    "set ",
    "if ",
    "elseif ",
    "else>>",
    "endif>>",
    "once>>",
    "endonce>>",
    "declare ",
    "return>>",
    "stop>>",
];

#[derive(Clone, Debug, PartialEq)]
pub struct Completion {
    /// How many bytes before the cursor an offer replaces.
    pub typed: usize,
    pub offers: Vec<String>,
}

/// `row` and `rest` are the row's text before and after the cursor: Yarn if `is_code`, and else a line's words.
pub fn complete(analysis: &Analysis, row: &str, rest: &str, is_code: bool) -> Option<Completion> {
    let program = &analysis.build.program;
    let head = row.trim_end_matches(|c: char| c.is_alphanumeric() || c == '_');
    let closer = |closer: &'static str| if rest.trim_start().starts_with(closer) { "" } else { closer };
    let ending = |names: &mut dyn Iterator<Item = &str>, end: &str| {
        names.map(|name| format!("{name}{end}")).collect::<Vec<String>>()
    };
    let (typed, mut offers) = match () {
        () if head.ends_with('$') && (is_code || head.ends_with("{$")) => {
            let end = if head.ends_with("{$") { closer("}") } else { "" };
            (&row[head.len() - 1..], ending(&mut program.variables().map(|variable| variable.name.as_str()), end))
        }
        () if is_code
            && ["<<jump", "<<detour"].iter().any(|verb| head.ends_with(' ') && head.trim_end().ends_with(verb)) =>
        {
            (&row[head.len()..], ending(&mut program.titles(), closer(">>")))
        }
        () if is_code && ["visited(\"", "visited_count(\"", "_hub == \""].iter().any(|call| head.ends_with(call)) => {
            (&row[head.len()..], ending(&mut program.titles(), closer("\"")))
        }
        () if is_code && head.ends_with("<<") => (&row[head.len()..], ending(&mut KEYWORDS.into_iter(), "")),
        () if !(row.trim().is_empty() || (is_code && rest.contains(':'))) => {
            let speakers = analysis.references.symbols().filter(|symbol| matches!(symbol, Symbol::Character(_)));
            (row.trim_start(), ending(&mut speakers.map(Symbol::name), ": "))
        }
        () => return None,
    };
    let lower = typed.to_lowercase();
    offers.retain(|offer| offer != typed && offer.to_lowercase().starts_with(&lower));
    offers.sort();
    offers.truncate(MOST_OFFERED);
    (!offers.is_empty()).then_some(Completion { typed: typed.len(), offers })
}
