//! String tables as gettext PO. An entry's context is its id.
//!
//! It is read here, since a reader must say on which line a fault is, and must not fold two entries of one id together.

use cartouche_formats::strings::{Record, Strings, lock};
use cartouche_formats::{Diagnostic, FilePath, Position, Project};

use super::{Row, State};

/// The lock of an entry that its translator has marked as doubtful, which makes it stale.
pub const FUZZY: &str = "fuzzy";
const ESCAPES: [(char, char); 5] = [('\\', '\\'), ('"', '"'), ('\n', 'n'), ('\t', 't'), ('\r', 'r')];

fn quoted(text: &str) -> String {
    let escaped = |own: char| {
        ESCAPES.iter().find(|(plain, _)| *plain == own).map_or(own.into(), |(_, letter)| format!("\\{letter}"))
    };
    format!("\"{}\"", String::from_iter(text.chars().map(escaped)))
}

fn unquoted(text: &str) -> Option<String> {
    let (mut characters, mut out) = (text.trim().strip_prefix('"')?.strip_suffix('"')?.chars(), String::new());
    while let Some(own) = characters.next() {
        out.push(match own {
            '\\' => characters.next().and_then(|next| ESCAPES.iter().find(|(_, letter)| *letter == next))?.0,
            '"' => return None,
            _ => own,
        });
    }
    Some(out)
}

pub fn write(project: &Project, language: &str, rows: &[Row<'_>]) -> String {
    let one_line = |text: &str| text.replace(['\r', '\n'], " ");
    let fields = [
        format!("Project-Id-Version: {}", one_line(&project.name())),
        format!("Language: {}", language.replace('-', "_")),
        "MIME-Version: 1.0".into(),
        "Content-Type: text/plain; charset=UTF-8".into(),
        "Content-Transfer-Encoding: 8bit".into(),
    ];
    let mut out = fields
        .iter()
        .fold("msgid \"\"\nmsgstr \"\"\n".to_owned(), |out, field| format!("{out}{}\n", quoted(&format!("{field}\n"))));
    for Row { source, text, state } in rows {
        out.push('\n');
        let context = [("Speaker: ", &source.speaker), ("Before: ", &source.before), ("", &source.comment)];
        out.extend(
            context
                .iter()
                .filter(|(_, own)| !own.is_empty())
                .map(|(name, own)| format!("#. {name}{}\n", one_line(own))),
        );
        out.extend(source.place.iter().map(|(file, _, line, _)| format!("#: {}:{line}\n", one_line(file.as_str()))));
        out.extend((*state == State::Stale).then_some("#, fuzzy\n"));
        out += &format!("msgctxt {}\nmsgid {}\nmsgstr {}\n", quoted(&source.id), quoted(&source.text), quoted(text));
    }
    out
}

#[derive(Default)]
struct Message {
    line: usize,
    is_fuzzy: bool,
    /// The context, the source and the translation.
    texts: [String; 3],
    /// Which of them the last line belonged to.
    open: Option<usize>,
}

pub fn read(file: &FilePath, text: &str) -> Result<Strings, Box<Diagnostic>> {
    let mut messages = vec![Message::default()];
    for (line, row) in (1..)
        .zip(text.trim_start_matches('\u{feff}').replace("\r\n", "\n").split(['\n', '\r']).map(str::trim))
        .filter(|(_, row)| !row.is_empty())
    {
        let fault = |message: &str| {
            Box::new(Diagnostic::error(file, "string-table", message).at_position(Position { line, column: 1 }))
        };
        if !row.starts_with('"') && messages.last().is_some_and(|last| last.open == Some(2)) {
            messages.push(Message::default());
        }
        let Some(own) = messages.last_mut() else { continue };
        if let Some(comment) = row.strip_prefix('#') {
            // The flags of an obsolete entry are not the next one's.
            own.is_fuzzy = !comment.starts_with('~')
                && (own.is_fuzzy || comment.strip_prefix(',').is_some_and(|flags| flags.contains(FUZZY)));
            continue;
        }
        let (keyword, rest) = row.split_at(row.find('"').unwrap_or(0));
        own.open = match keyword.trim() {
            "" => own.open,
            "msgctxt" => Some(0),
            "msgid" => Some(1),
            "msgstr" => Some(2),
            "msgid_plural" => {
                return Err(fault(
                    "This entry has plural forms. In a line of Yarn they are markup: [plural value={0} one=… other=… /].",
                ));
            }
            _ => None,
        };
        let read = own.open.zip(unquoted(rest)).ok_or_else(|| {
            fault("This line is not gettext's: it should be msgctxt, msgid or msgstr, with a text in quotation marks.")
        })?;
        own.texts[read.0] += &read.1;
        own.line = if own.line == 0 { line } else { own.line };
    }
    if let Some(cut) = messages.last().filter(|last| matches!(last.open, Some(0 | 1))) {
        let message = "The last entry has no msgstr. The file may be cut short.";
        return Err(Diagnostic::error(file, "string-table", message)
            .at_position(Position { line: cut.line, column: 1 })
            .into());
    }
    let (headers, entries): (Vec<Message>, Vec<Message>) =
        messages.into_iter().partition(|own| own.texts[1].is_empty());
    if entries.iter().all(|own| own.texts[0].is_empty()) {
        let message = "No entry has a msgctxt, which holds its line's id. Begin from a file that Cartouche exported.";
        return Err(Diagnostic::error(file, "string-table", message).into());
    }
    let language = headers.iter().flat_map(|own| own.texts[2].lines()).find_map(|own| own.strip_prefix("Language:"));
    let records = entries.into_iter().map(|Message { line, is_fuzzy, texts: [id, source, text], .. }| -> Record {
        let lock = if is_fuzzy { FUZZY.into() } else { lock(&source) };
        (line, vec![if id.is_empty() { source } else { id }, text, lock, language.unwrap_or_default().into()])
    });
    Strings::from_records(
        file,
        [(0, ["id", "text", "lock", "language"].map(String::from).into())].into_iter().chain(records),
    )
}
