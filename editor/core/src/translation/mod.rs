//! Translating a story: what there is to translate, how far a language has come, and what is wrong with it.

mod exchange;
mod faults;
mod po;
mod workbook;

use cartouche_formats::strings::{Strings, lock};
use cartouche_formats::yarn::{self, Kind, Script, Statement};
use cartouche_formats::{Document, FilePath, Project, is_language_code};
use cartouche_runtime::language::{self, PSEUDO, Sort, template};
use cartouche_runtime::world::Build;
pub use exchange::{Format, Taken, export, import};
pub use faults::fault;

use crate::story::CardKind;
use crate::{Edit, EditError};

/// A text to translate, with its context.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Source {
    pub id: String,
    pub text: String,
    pub lock: String,
    pub speaker: String,
    /// The line that plays before it.
    pub before: String,
    /// The writer's comment, after what the line is, such as an option, and what its placeholders stand for.
    pub comment: String,
    /// Of a line: its script, its card, its line in the file, and its offset there.
    pub place: Option<(FilePath, String, usize, usize)>,
    pub is_option: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum State {
    Missing,
    /// Its source has changed since it was translated.
    Stale,
    /// Its placeholders or its markup do not match its source's.
    Faulty,
    Done,
}

#[derive(Clone, Debug)]
pub struct Row<'a> {
    pub source: &'a Source,
    /// Empty if it is missing.
    pub text: &'a str,
    pub state: State,
}

/// The lines and options that have ids, in the order of the scripts, and then the names.
pub fn sources(build: &Build) -> Vec<Source> {
    let mut all: Vec<Source> = Vec::new();
    for (file, script) in build.project.scripts() {
        for node in script.nodes().iter().filter(|node| CardKind::of(node).is_played()) {
            Gatherer { file, script, title: node.title(), all: &mut all }.block(&node.body, "");
        }
    }
    all.extend(language::names(build).into_iter().map(|own| {
        let comment = match own.sort {
            Sort::Character => "A character's name",
            Sort::Topic => "A topic of the journal",
            Sort::Tier => "How much is known of a topic",
            Sort::Variable => "The name of a fact, a goal, an item or an achievement",
            Sort::Description => "What the journal says of a fact, an item or an achievement",
            Sort::Caption => "The name of a quest, a camp or an ending",
            Sort::Stakes => "What is at stake in a choice",
            Sort::Stage => "A stage of a quest, in the journal",
            Sort::Entity => "The name of something on a map",
            Sort::Unit => "A unit in battle",
            Sort::Effect => "What an ability, a spell or a trait does",
            _ => "An ability, a spell or a trait",
        };
        Source { lock: lock(&own.source), id: own.id, text: own.source, comment: comment.into(), ..Source::default() }
    }));
    all
}

struct Gatherer<'a> {
    file: &'a FilePath,
    script: &'a Script,
    title: &'a str,
    all: &'a mut Vec<Source>,
}

impl Gatherer<'_> {
    /// Returns the last line that it plays.
    fn block(&mut self, block: &[Statement], before: &str) -> String {
        let (mut before, mut comments) = (before.to_owned(), Vec::<&str>::new());
        for statement in block {
            match &statement.kind {
                Kind::Comment => {
                    comments.push(self.script.slice(&statement.span).trim().trim_start_matches('/').trim())
                }
                Kind::Line(line) => {
                    before = self.line(line, &statement.row, &before, &std::mem::take(&mut comments), false)
                }
                Kind::Options(choices) | Kind::LineGroup(choices) => {
                    for choice in choices {
                        let own = self.line(
                            &choice.line,
                            &choice.row,
                            &before,
                            &std::mem::take(&mut comments),
                            matches!(statement.kind, Kind::Options(_)),
                        );
                        self.block(&choice.body, &own);
                        // A comment between two options is parsed as the end of the first.
                        let trailing = choice
                            .body
                            .iter()
                            .rev()
                            .take_while(|own| own.is_trivia())
                            .filter(|own| matches!(own.kind, Kind::Comment));
                        comments.extend(
                            trailing.map(|own| self.script.slice(&own.span).trim().trim_start_matches('/').trim()),
                        );
                    }
                }
                Kind::Blank => {}
                _ => {
                    comments.clear();
                    let lasts = Vec::from_iter(statement.blocks().map(|(_, block)| self.block(block, &before)));
                    before = lasts.into_iter().rfind(|last| *last != before).unwrap_or(before);
                }
            }
        }
        before
    }

    /// Returns its text.
    fn line(&mut self, line: &yarn::Line, row: &yarn::Row, before: &str, above: &[&str], is_option: bool) -> String {
        let (script, text) = (self.script, template(&self.script.parts(line)));
        let Some(id) = script.line_id(line).filter(|_| script.tag(line, "shadow:").is_none() && !text.is_empty())
        else {
            return text;
        };
        let values = line.values().enumerate();
        let values = values.map(|(number, own)| format!("{{{number}}} is {}", script.slice(&own.span)));
        let beside = script.slice(&(row.content.end..row.span.end)).split_once("//").map(|(_, comment)| comment.trim());
        let kind = is_option
            .then(|| "An option".into())
            .into_iter()
            .chain(script.tag(line, "mood:").map(|mood| format!("Mood: {mood}")));
        let remarks = kind
            .chain(values)
            .chain(above.iter().copied().chain(beside).filter(|own| !own.is_empty()).map(String::from));
        self.all.push(Source {
            id: id.into(),
            lock: lock(&text),
            text: text.clone(),
            speaker: line.speaker.as_ref().map_or("", |own| script.slice(own)).into(),
            before: before.into(),
            comment: Vec::from_iter(remarks).join("; "),
            place: Some((
                self.file.clone(),
                self.title.into(),
                script.lines().position(script.text(), line.text.start).line,
                line.text.start,
            )),
            is_option,
        });
        text
    }
}

pub fn rows<'a>(project: &'a Project, sources: &'a [Source], language: &str) -> Vec<Row<'a>> {
    let strings = project.translation(language).map(|(_, strings)| strings);
    sources.iter().map(|source| row(strings.map(|own| &**own), source, language)).collect()
}

pub fn row<'a>(strings: Option<&'a Strings>, source: &'a Source, language: &str) -> Row<'a> {
    let entry = strings.and_then(|strings| strings.get(&source.id));
    let state = match entry {
        None => State::Missing,
        Some(entry) if !entry.lock.is_empty() && entry.lock != source.lock => State::Stale,
        Some(entry) if fault(source, entry.text, language).is_some() => State::Faulty,
        Some(_) => State::Done,
    };
    Row { source, text: entry.map_or("", |entry| entry.text), state }
}

/// How many rows are missing, stale, faulty and done.
pub fn tally(states: impl IntoIterator<Item = State>) -> [usize; 4] {
    let mut counts = [0; 4];
    states.into_iter().for_each(|state| counts[state as usize] += 1);
    counts
}

pub fn check_code(language: &str) -> Result<(), EditError> {
    match is_language_code(language) && language != PSEUDO {
        true => Ok(()),
        false => Err(EditError::Refused(format!(
            "“{language}” is not the code of a language. Write one such as de or pt-BR."
        ))),
    }
}

/// Gives ids their texts and locks in a language's table, which is made if there is none. An empty text takes one out.
pub fn change<'a>(
    project: &Project,
    language: &str,
    changes: impl IntoIterator<Item = [&'a str; 3]>,
) -> Result<Edit, EditError> {
    check_code(language)?;
    let (code, strings) = project.translation(language).unzip();
    let (code, none) = (code.unwrap_or(language), Strings::default());
    let (file, text) = (FilePath::strings(code), strings.map_or(&none, |own| own).csv_with(code, changes));
    match project.document(&file) {
        Some(old) if old.is_partial() => Err(EditError::of_partial(&file, old)),
        Some(old) => Ok(Edit::text_change(&file, &old.text(), &text)),
        None => Ok(Edit::File { document: Document::parse(&file, text), file }),
    }
}

/// A line's speaker and words as someone would read them out: translated, with no markup, and its values named in braces.
pub fn readable(
    script: &Script,
    line: &yarn::Line,
    strings: Option<&Strings>,
    language: &str,
) -> (Option<String>, String) {
    let id = script.tag(line, "shadow:").map(|id| format!("line:{id}")).or(script.line_id(line).map(String::from));
    let text = strings
        .zip(id)
        .and_then(|(strings, id)| Some(strings.get(&id)?.text.into()))
        .unwrap_or_else(|| template(&script.parts(line)));
    let values = Vec::from_iter(line.values().map(|own| format!("{{{}}}", script.slice(&own.span))));
    let own = language::read(&text, &values, line.speaker.is_some(), language);
    (own.speaker.or(line.speaker.as_ref().map(|name| script.slice(name).into())), own.text)
}
