//! String tables: a translation's texts by id, in Yarn Spinner's columns.

use std::collections::HashMap;

use crate::{Diagnostic, FilePath, LineIndex, Position};

const DELIMITERS: [u8; 3] = [b',', b';', b'\t'];
/// How far down the header is looked for.
const MOST_ROWS_ABOVE: usize = 50;
const OWN_COLUMNS: [&str; 4] = ["language", "id", "text", "lock"];

/// A row of cells, with the line of its file or the row of its sheet, from 1.
pub type Record = (usize, Vec<String>);

/// A table as a file or a sheet has it. Columns that mean nothing here are kept.
#[derive(Clone, Debug, PartialEq)]
pub struct Strings {
    header: Vec<String>,
    rows: Vec<Record>,
    /// Those of `OWN_COLUMNS`.
    columns: [Option<usize>; 4],
    /// The last row of each id.
    by_id: HashMap<String, usize>,
}

#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Entry<'a> {
    pub id: &'a str,
    pub text: &'a str,
    /// The [`lock`] of the source that it translates. It may be empty, like the language.
    pub lock: &'a str,
    pub language: &'a str,
    pub line: usize,
}

/// Tells one wording of a source from another, as Yarn Spinner does.
pub fn lock(source: impl AsRef<[u8]>) -> String {
    crate::disk::digest(source.as_ref())[..8].into()
}

fn is_formula(cell: &str) -> bool {
    cell.trim_start_matches('\'').starts_with(['=', '+', '-', '@', '\t', '\r'])
}

/// CSV. With `is_guarded`, an apostrophe keeps a spreadsheet from taking a cell for a formula; reading takes it off.
pub fn to_csv<Row: IntoIterator<Item: AsRef<str>>>(rows: impl IntoIterator<Item = Row>, is_guarded: bool) -> String {
    let mut writer = csv::WriterBuilder::new().flexible(true).from_writer(Vec::new());
    let guarded = |cell: &str| format!("{}{cell}", if is_guarded && is_formula(cell) { "'" } else { "" });
    // Writing text to memory cannot fail.
    rows.into_iter().for_each(|row| drop(writer.write_record(row.into_iter().map(|cell| guarded(cell.as_ref())))));
    writer.into_inner().ok().and_then(|bytes| String::from_utf8(bytes).ok()).unwrap_or_default()
}

fn is_column(cell: &str, name: &str) -> bool {
    cell.trim().eq_ignore_ascii_case(name)
}

fn is_header(cells: &[String]) -> bool {
    ["id", "text"].iter().all(|name| cells.iter().any(|cell| is_column(cell, name)))
}

fn fault(file: &FilePath, line: usize, message: impl Into<String>) -> Box<Diagnostic> {
    Diagnostic::error(file, "string-table", message).at_position(Position { line, column: 1 }).into()
}

impl Default for Strings {
    fn default() -> Self {
        let (header, columns) = (OWN_COLUMNS.map(String::from).into(), [0, 1, 2, 3].map(Some));
        Self { header, rows: Vec::new(), columns, by_id: HashMap::new() }
    }
}

impl Strings {
    /// The cells are parted by whichever of a comma, a semicolon and a tab parts the header's.
    pub fn from_csv(file: &FilePath, text: &str) -> Result<Self, Box<Diagnostic>> {
        let (text, lines) = (text.trim_start_matches('\u{feff}'), LineIndex::new(text.trim_start_matches('\u{feff}')));
        let records = |delimiter: u8| {
            let reader = csv::ReaderBuilder::new()
                .delimiter(delimiter)
                .has_headers(false)
                .flexible(true)
                .from_reader(text.as_bytes());
            reader.into_records().flatten().map(|record| {
                let start = record.position().map_or(0, |position| position.byte() as usize);
                let unguarded = |cell: &str| {
                    cell.trim_start_matches(' ')
                        .strip_prefix('\'')
                        .filter(|rest| is_formula(rest))
                        .unwrap_or(cell)
                        .replace("\r\n", "\n")
                };
                (
                    text.len() - text[start..].trim_start_matches(['\r', '\n']).len(),
                    Vec::from_iter(record.iter().map(unguarded)),
                )
            })
        };
        let has_header = |delimiter: &u8| records(*delimiter).take(MOST_ROWS_ABOVE).any(|(_, cells)| is_header(&cells));
        let delimiter = DELIMITERS.into_iter().find(has_header).unwrap_or(b',');
        let all = Vec::from_iter(records(delimiter));
        // The reader takes all that follows a stray quotation mark for one cell.
        for (index, (start, cells)) in all.iter().enumerate() {
            let raw = &text[*start..all.get(index + 1).map_or(text.len(), |(next, _)| *next)];
            let runs_on = cells.iter().any(|cell| {
                cell.contains('\n')
                    && !raw.replace("\r\n", "\n").contains(&format!("\"{}\"", cell.replace('"', "\"\"")))
                    && !is_formula(cell)
            });
            if runs_on {
                let message = "A quotation mark opens a cell in this row and is not closed. Close it, or double it.";
                return Err(fault(file, lines.position(text, *start).line, message));
            }
        }
        Self::from_records(file, all.into_iter().map(|(start, cells)| (lines.position(text, start).line, cells)))
    }

    /// What stands above the header, and empty rows, are left out.
    pub fn from_records(file: &FilePath, records: impl IntoIterator<Item = Record>) -> Result<Self, Box<Diagnostic>> {
        let mut records = records.into_iter().filter(|(_, cells)| cells.iter().any(|cell| !cell.trim().is_empty()));
        let Some((line, header)) = records.by_ref().take(MOST_ROWS_ABOVE).find(|(_, cells)| is_header(cells)) else {
            return Err(fault(
                file,
                1,
                "No row names the columns. A string table needs a header with “id” and “text”.",
            ));
        };
        if let Some(name) =
            OWN_COLUMNS.iter().find(|name| header.iter().filter(|cell| is_column(cell, name)).count() > 1)
        {
            return Err(fault(file, line, format!("Two columns are called “{name}”. Rename or remove one.")));
        }
        let columns = OWN_COLUMNS.map(|name| header.iter().position(|cell| is_column(cell, name)));
        let mut strings = Self { header, rows: records.collect(), columns, by_id: HashMap::new() };
        let width = strings.header.len();
        if let Some((line, cells)) =
            strings.rows.iter().find(|(_, cells)| cells.iter().skip(width).any(|cell| !cell.trim().is_empty()))
        {
            let count = cells.len();
            return Err(fault(
                file,
                *line,
                format!(
                    "This row has {count} cells, and the header {width}. Put quotation marks around a text that holds the separator."
                ),
            ));
        }
        strings.index();
        Ok(strings)
    }

    fn index(&mut self) {
        self.by_id = self.entries().enumerate().map(|(index, entry)| (entry.id.into(), index)).collect();
    }

    fn entry<'a>(&self, (line, cells): &'a Record) -> Entry<'a> {
        let [language, id, text, lock] =
            self.columns.map(|column| column.and_then(|column| cells.get(column)).map_or("", |cell| cell.trim()));
        Entry { id, text, lock, language, line: *line }
    }

    pub fn entries(&self) -> impl Iterator<Item = Entry<'_>> {
        self.rows.iter().map(|row| self.entry(row))
    }

    /// An entry with no text is none.
    pub fn get(&self, id: &str) -> Option<Entry<'_>> {
        Some(self.entry(&self.rows[*self.by_id.get(id)?])).filter(|entry| !entry.text.is_empty())
    }

    /// The table's CSV, with each id given a text and a lock, or taken out where the text is empty.
    /// Rows stand in the order of their ids, which are random, so that two branches seldom add at one place.
    pub fn csv_with<'a>(&self, language: &str, changes: impl IntoIterator<Item = [&'a str; 3]>) -> String {
        let (mut header, mut rows) =
            (self.header.clone(), Vec::from_iter(self.rows.iter().map(|(_, cells)| cells.clone())));
        let columns: [usize; 4] = std::array::from_fn(|index| {
            self.columns[index].unwrap_or_else(|| {
                header.push(OWN_COLUMNS[index].into());
                header.len() - 1
            })
        });
        let mut removed: Vec<&str> = Vec::new();
        for [id, text, lock] in changes {
            let index = self.by_id.get(id).copied().unwrap_or_else(|| {
                rows.push(Vec::new());
                rows.len() - 1
            });
            rows[index].resize(header.len(), String::new());
            columns
                .into_iter()
                .zip([language, id, text, lock])
                .for_each(|(column, cell)| rows[index][column] = cell.into());
            removed.extend(text.is_empty().then_some(id));
        }
        rows.iter_mut().for_each(|row| row.resize(header.len(), String::new()));
        rows.retain(|row| !removed.contains(&row[columns[1]].trim()));
        rows.sort_by(|a, b| a[columns[1]].cmp(&b[columns[1]]));
        to_csv([header].into_iter().chain(rows), true)
    }
}
