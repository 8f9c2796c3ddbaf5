//! String tables as XLSX.

use std::io::Cursor;

use calamine::{Data, Reader, Xlsx};
use cartouche_formats::strings::Strings;
use cartouche_formats::{Diagnostic, FilePath, Position};
use cartouche_runtime::language::is_right_to_left;
use rust_xlsxwriter::{Format, FormatAlign, Workbook, XlsxError};

use super::exchange::CHANGED;
use super::{Row, State};

/// Each with its width.
const COLUMNS: [(&str, u16); 9] = [
    ("id", 16),
    ("speaker", 12),
    ("before", 40),
    ("source", 50),
    ("text", 50),
    ("comment", 32),
    ("node", 18),
    ("language", 10),
    ("lock", 10),
];
const TEXT: u16 = 4;

pub fn write(language: &str, rows: &[Row<'_>]) -> Result<Vec<u8>, XlsxError> {
    let mut workbook = Workbook::new();
    let sheet = workbook.add_worksheet().set_name("Strings")?.set_freeze_panes(1, 0)?;
    // The format for text, so that what a translator types is no formula or date either.
    let plain = Format::new().set_num_format("@").set_text_wrap().set_align(FormatAlign::Top);
    let target = plain.clone().set_reading_direction(if is_right_to_left(language) { 2 } else { 0 });
    let (context, header, to_do) = (
        plain.clone().set_font_color("#6b6b6b"),
        plain.clone().set_bold(),
        target.clone().set_background_color("#fff3d6"),
    );
    for (column, (name, width)) in (0..).zip(COLUMNS) {
        sheet.set_column_width(column, width)?.write_string_with_format(0, column, name, &header)?;
    }
    for (row, Row { source, text, state }) in (1..).zip(rows) {
        let comment =
            if *state == State::Stale { format!("{CHANGED}. {}", source.comment) } else { source.comment.clone() };
        let node = source.place.as_ref().map_or("", |(_, node, ..)| node);
        for (column, cell) in (0..).zip([
            &*source.id,
            &source.speaker,
            &source.before,
            &source.text,
            text,
            &comment,
            node,
            language,
            &source.lock,
        ]) {
            let format = match column {
                TEXT if *state == State::Done => &target,
                TEXT => &to_do,
                3 => &plain,
                _ => &context,
            };
            sheet.write_string_with_format(row, column, cell, format)?;
        }
    }
    workbook.save_to_buffer()
}

/// The one sheet that is a string table.
pub fn read(file: &FilePath, bytes: &[u8]) -> Result<Strings, Box<Diagnostic>> {
    let fault = |message: String| Box::new(Diagnostic::error(file, "string-table", message));
    let unreadable = |error: calamine::XlsxError| fault(format!("This is not a workbook that can be read: {error}."));
    let (mut workbook, mut tables, mut last) = (Xlsx::new(Cursor::new(bytes)).map_err(unreadable)?, Vec::new(), None);
    for name in workbook.sheet_names() {
        // Cell by cell, since one stray cell far away would make a whole sheet too large to hold.
        let (Ok(mut cells), mut records) = (workbook.worksheet_cells_reader(&name), Vec::<(usize, Vec<String>)>::new())
        else {
            continue;
        };
        while let Some(cell) = cells.next_cell().map_err(unreadable)? {
            let ((row, column), value) = (cell.get_position(), Data::from(cell.get_value().clone()));
            if let Data::Error(error) = &value {
                let message = format!(
                    "A cell of the sheet “{name}” shows {error}: its text was taken for a formula. Type it again after an apostrophe."
                );
                return Err(fault(message)
                    .at_position(Position { line: row as usize + 1, column: column as usize + 1 })
                    .into());
            }
            records.extend(
                records.last().is_none_or(|(own, _)| *own != row as usize + 1).then(|| (row as usize + 1, Vec::new())),
            );
            if let Some((_, record)) = records.last_mut().filter(|_| value != Data::Empty) {
                record.resize(column as usize, String::new());
                record.push(value.to_string().replace("\r\n", "\n"));
            }
        }
        // In a sheet, a note beside the table is no sign of a cell that has been split.
        let width = records.iter().map(|(_, cells)| cells.len()).max().unwrap_or(0);
        records.iter_mut().take(64).for_each(|(_, cells)| cells.resize(width, String::new()));
        match Strings::from_records(file, records) {
            Ok(table) => tables.push((name, table)),
            Err(error) => last = last.or(Some(error)),
        }
    }
    match (tables.pop(), tables.pop()) {
        (Some((second, _)), Some((first, _))) => {
            Err(fault(format!("The sheets “{first}” and “{second}” are both string tables. Keep one.")))
        }
        (Some((_, table)), None) => Ok(table),
        _ => Err(last.unwrap_or_else(|| fault("The workbook has no sheet.".into()))),
    }
}
