//! The pseudo-language. Text without accents has no id or name to be translated by, and a lost bracket is text cut off.

use crate::story::{Attribute, Line};

fn accented(text: &str) -> impl Iterator<Item = char> {
    const PLAIN: &str = "aceinosuyACEINOSUY";
    text.chars().map(|own| PLAIN.find(own).and_then(|at| "áçéîñöšüýÅÇÉÎÑÖŠÜÝ".chars().nth(at)).unwrap_or(own))
}

pub fn name(text: &str) -> String {
    // Short texts grow the most in translation. The padding is in words, so that it wraps.
    let padding = " ···".chars().cycle().take((text.chars().count() / 3).max(4));
    ['['].into_iter().chain(accented(text)).chain(padding).chain([']']).collect()
}

pub fn line(line: &Line) -> Line {
    let moved = |at: usize| 1 + accented(line.text.get(..at).unwrap_or_default()).map(char::len_utf8).sum::<usize>();
    let markup =
        line.markup.iter().map(|own| Attribute { range: moved(own.range.start)..moved(own.range.end), ..own.clone() });
    line.reworded(line.speaker.clone(), name(&line.text), markup.collect())
}
