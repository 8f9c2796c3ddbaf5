//! Tables that go out to translators, and come back.

use std::collections::HashMap;
use std::path::Path;

use cartouche_formats::strings::{self, Entry, Strings};
use cartouche_formats::{Diagnostic, FilePath, Position, disk};
use cartouche_runtime::world::Build;

use super::{Row, Source, State, change, check_code, fault, po, rows, sources, workbook};
use crate::operations::OperationError;
use crate::{Edit, EditError};

pub(super) const CHANGED: &str = "THE SOURCE HAS CHANGED since this was translated";

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Format {
    Csv,
    Xlsx,
    Po,
}

impl Format {
    pub fn extension(self) -> &'static str {
        ["csv", "xlsx", "po"][self as usize]
    }

    fn of(path: &Path, action: &'static str) -> Result<Self, OperationError> {
        let extension = path.extension().unwrap_or_default().to_string_lossy().to_lowercase();
        // Spreadsheets save tabs under these names.
        let as_csv = (action == "imported" && ["tsv", "txt"].contains(&extension.as_str())).then_some(Self::Csv);
        let format = [Self::Csv, Self::Xlsx, Self::Po].into_iter().find(|own| own.extension() == extension).or(as_csv);
        format.ok_or_else(|| OperationError::Format {
            path: path.into(),
            expected: "string tables (.csv, .xlsx or .po)",
            action,
        })
    }

    /// With their header. As in Yarn Spinner, a line that has no translation holds its source, to be typed over.
    pub(crate) fn yarn_rows<'a>(language: &str, rows: impl IntoIterator<Item = Row<'a>>) -> Vec<[String; 8]> {
        let header = ["language", "id", "text", "file", "node", "line_number", "lock", "comment"].map(String::from);
        let cells = rows.into_iter().map(|Row { source, text, state }| {
            let (file, node, line) = source
                .place
                .as_ref()
                .map(|(file, node, line, _)| (file.to_string(), node.clone(), line.to_string()))
                .unwrap_or_default();
            let told = [
                ("Source", if text.is_empty() { "" } else { &source.text }),
                ("Speaker", &source.speaker),
                ("Before", &source.before),
                ("Comment", &source.comment),
            ];
            let context =
                told.into_iter().filter(|(_, own)| !own.is_empty()).map(|(name, own)| format!("{name}: {own}"));
            let comment =
                Vec::from_iter((state == State::Stale).then(|| CHANGED.into()).into_iter().chain(context)).join(" | ");
            [
                language.into(),
                source.id.clone(),
                if text.is_empty() { &source.text } else { text }.into(),
                file,
                node,
                line,
                source.lock.clone(),
                comment,
            ]
        });
        [header].into_iter().chain(cells).collect()
    }
}

/// Writes a language's table in the format that the extension names. Returns how many texts it has.
pub fn export(build: &Build, language: &str, path: &Path) -> Result<usize, OperationError> {
    check_code(language)?;
    let (project, sources, format) = (&build.project, sources(build), Format::of(path, "written")?);
    if let Some(file) = project.translation(language).map(|(code, _)| FilePath::strings(code))
        && let Some(document) = project.document(&file).filter(|own| own.is_partial())
    {
        return Err(EditError::of_partial(&file, document).into());
    }
    let rows = rows(project, &sources, language);
    let bytes = match format {
        Format::Csv => strings::to_csv(Format::yarn_rows(language, rows), true).into(),
        Format::Xlsx => workbook::write(language, &rows)
            .map_err(|error| EditError::Refused(format!("The workbook cannot be made: {error}")))?,
        Format::Po => po::write(project, language, &rows).into(),
    };
    disk::write(path, &bytes)?;
    Ok(sources.len())
}

/// What a table brings. Nothing has been changed yet.
pub struct Taken {
    pub edit: Edit,
    /// How many texts are new or changed, how many were there already, and how many are empty or still the source.
    pub counts: [usize; 3],
    pub warnings: Vec<Diagnostic>,
}

impl Taken {
    pub fn summary(&self) -> String {
        let [new, same, missing] = self.counts;
        format!("Texts new or changed: {new}. As they were: {same}. Not translated: {missing}.")
    }
}

pub fn import(build: &Build, language: &str, path: &Path) -> Result<Taken, OperationError> {
    check_code(language)?;
    let (file, format) = (FilePath::new(&path.to_string_lossy()), Format::of(path, "imported")?);
    let table = read(&file, &disk::read(path)?, format).map_err(OperationError::Content)?;
    let (project, sources) = (&build.project, sources(build));
    let (by_id, held) = (
        HashMap::<&str, &Source>::from_iter(sources.iter().map(|own| (own.id.as_str(), own))),
        project.translation(language),
    );
    let at =
        |entry: &Entry<'_>, diagnostic: Diagnostic| diagnostic.at_position(Position { line: entry.line, column: 1 });
    let refuse = |entry: &Entry<'_>, code: &'static str, message: String| {
        Err(OperationError::Content(
            at(entry, Diagnostic::error(&file, code, format!("Nothing was imported. {message}"))).into(),
        ))
    };
    let primary = |code: &str| code.split(['-', '_']).next().unwrap_or_default().to_lowercase();
    if let Some(other) =
        table.entries().find(|own| !own.language.is_empty() && primary(own.language) != primary(language))
    {
        let message = format!(
            "The table says that it is in “{}”, not “{language}”. Import it as that, or change what it says.",
            other.language
        );
        return refuse(&other, "other-language", message);
    }
    if let Some(own) =
        table.entries().find(|own| own.text.contains(|own: char| own.is_control() && !own.is_whitespace()))
    {
        return refuse(&own, "string-table", "This text holds a control character. Type it again.".into());
    }
    let is_spoken_source = |own: &Entry<'_>| {
        own.lock.is_empty() && by_id.get(own.id).is_some_and(|source| source.place.is_some() && source.text == own.text)
    };
    if let Some(own) = table
        .entries()
        .find(is_spoken_source)
        .filter(|_| 2 * table.entries().filter(is_spoken_source).count() > table.entries().count())
    {
        return refuse(
            &own,
            "string-table",
            "The column “text” holds the source. Give that name to the column of translations.".into(),
        );
    }
    let (mut changes, mut counts, mut warnings, mut clashes) = (Vec::new(), [0; 3], Vec::new(), Vec::new());
    let mut seen: HashMap<&str, Entry<'_>> = HashMap::new();
    for entry in table.entries() {
        let mut warn =
            |code: &'static str, message: String| warnings.push(at(&entry, Diagnostic::warning(&file, code, message)));
        let Some(source) = by_id.get(entry.id).or(by_id.get(&*format!("line:{}", entry.id))) else {
            let message = format!("The story has no text with the id “{}”, so this row is left out.", entry.id);
            (!entry.id.is_empty() || !entry.text.is_empty()).then(|| warn("unknown-id", message));
            continue;
        };
        match seen.insert(&source.id, entry) {
            Some(first) if first.text != entry.text => clashes.push((entry, first.line)),
            Some(first) => warn(
                "duplicate-id",
                format!("The id “{}” is also in row {}, with the same text.", entry.id, first.line),
            ),
            None => {
                let old = held.and_then(|(_, strings)| strings.get(&source.id));
                // A spreadsheet turns a lock that looks like a number into one.
                let is_lock = entry.lock == po::FUZZY
                    || (entry.lock.len() == 8 && entry.lock.bytes().all(|own| own.is_ascii_hexdigit()));
                let lock = if is_lock { entry.lock } else { &source.lock };
                // Only in Yarn Spinner's columns does a text that is still to translate hold its source.
                let is_source = format == Format::Csv
                    && !entry.lock.is_empty()
                    && (entry.text == source.text || strings::lock(entry.text) == lock);
                if old.is_some_and(|old| {
                    old.text == entry.text && (format != Format::Po || lock == po::FUZZY || old.lock == lock)
                }) {
                    counts[1] += 1;
                } else if entry.text.is_empty() || (is_source && old.is_none()) {
                    counts[2] += 1;
                } else if old.is_some() && (is_source || entry.text == source.text) {
                    counts[1] += 1;
                    warn(
                        "mismatch",
                        format!("{}: The text is the source's, so the translation is left as it was.", source.id),
                    );
                } else {
                    counts[0] += 1;
                    fault(source, entry.text, language)
                        .into_iter()
                        .for_each(|fault| warn("mismatch", format!("{}: {fault}", source.id)));
                    changes.push([source.id.as_str(), entry.text, lock]);
                }
            }
        }
    }
    if let Some((first, _)) = clashes.first() {
        let listed =
            Vec::from_iter(clashes.iter().map(|(own, other)| format!("“{}” (rows {other} and {})", own.id, own.line)))
                .join(", ");
        let unknown = warnings
            .iter()
            .filter(|own| own.code == "unknown-id")
            .map(|own| format!("\nRow {}: {}", own.position.line, own.message));
        let message = format!(
            "Nothing was imported, since these ids are duplicated with different texts: {listed}. Keep one row of each.{}",
            String::from_iter(unknown)
        );
        return Err(OperationError::Content(at(first, Diagnostic::error(&file, "duplicate-id", message)).into()));
    }
    Ok(Taken { edit: change(project, language, changes)?, counts, warnings })
}

fn read(file: &FilePath, bytes: &[u8], format: Format) -> Result<Strings, Box<Diagnostic>> {
    if format == Format::Xlsx {
        return workbook::read(file, bytes);
    }
    let (text, problem) = disk::decode(file, bytes);
    if let Some(mut problem) = problem {
        problem.message = "This file is in a legacy encoding, and not UTF-8 or UTF-16. Save it as UTF-8: in a spreadsheet, as “CSV UTF-8”.".into();
        return Err(problem.into());
    }
    if format == Format::Po { po::read(file, &text) } else { Strings::from_csv(file, &text) }
}
