//! The inbox as Markdown, for a tracker or a wiki.

use std::path::Path;

use cartouche_formats::disk::{self, DiskError};
use cartouche_runtime::save::Occasion;
use cartouche_runtime::world::Build;

use super::{Inbox, date};

/// Text that Markdown, and the HTML that it allows, will show as it is, on one line.
fn plain(text: &str) -> String {
    let escaped = text
        .chars()
        .flat_map(|c| [c.is_ascii_punctuation().then_some('\\'), Some(if c.is_control() { ' ' } else { c })]);
    escaped.flatten().collect::<String>().trim().into()
}

impl Inbox {
    /// Writes the notes and crashes to `path`, and their pictures to a folder beside it. Returns how many there were.
    pub fn export(&self, build: &Build, path: &Path) -> Result<usize, DiskError> {
        const PICTURES: &str = "report-pictures";
        let (mut text, stamp) = (format!("# Reports on {}\n", plain(&build.project.name())), build.stamp());
        let letters: Vec<_> = self.letters.iter().filter(|letter| letter.report.occasion != Occasion::Run).collect();
        for (number, letter) in (1..).zip(&letters) {
            let report = &letter.report;
            let place = report.sight.to_string();
            let content = if report.stamp == stamp { "as it is now" } else { "changed since" };
            let headline: String = super::headline(report).chars().take(80).collect();
            text += &format!("\n## {number}. {}\n\n", plain(&headline));
            text.extend(report.note.lines().map(|line| format!("> {}  \n", plain(line))));
            text += &format!(
                "\n- Status: {:?}\n- From: {}\n- Where: {}\n- When: {}\n",
                letter.progress,
                plain(&report.tester),
                plain(&place),
                date(report.time)
            );
            text += &format!(
                "- Content: {}, {content}\n- Seed: {}\n- Inputs: {}\n",
                plain(&report.stamp),
                report.seed,
                report.moves.len()
            );
            if let Some(png) = report.screenshot() {
                let name = format!("{}.png", report.file_stem());
                disk::write(&path.with_file_name(PICTURES).join(&name), &png)?;
                text += &format!("\n![The screen]({PICTURES}/{name})\n");
            }
        }
        disk::write(path, text.as_bytes()).map(|()| letters.len())
    }
}
