//! `cartouche desktop-entry`: puts the editor in a Linux desktop's application menu.

use anyhow::Context;
use cartouche_formats::disk;

use super::{Outcome, Verdict};

#[derive(clap::Args)]
pub(super) struct Entry {
    /// Takes it out again
    #[arg(long)]
    remove: bool,
}

/// As the Desktop Entry Specification has it: quoted as an argument, then escaped as a value.
fn quoted(program: &str) -> String {
    let argument =
        ["\\", "\"", "`", "$"].iter().fold(program.to_owned(), |text, sign| text.replace(sign, &format!("\\{sign}")));
    format!("\"{}\"", argument.replace('\\', "\\\\").replace('\n', "\\n").replace('%', "%%"))
}

impl Entry {
    pub fn run(self) -> Outcome {
        let data = directories::BaseDirs::new().context("There is no home folder.")?.data_dir().to_owned();
        let program = std::env::current_exe()?;
        let program = program.to_str().context("The program's path is not UTF-8, which a desktop entry needs.")?;
        let entry =
            include_str!("../../cartouche.desktop").replace("Exec=cartouche", &format!("Exec={}", quoted(program)));
        for (file, text) in [
            ("icons/hicolor/scalable/apps/cartouche.svg", include_str!("../../icon.svg")),
            ("applications/cartouche.desktop", &entry),
        ] {
            let path = data.join(file);
            if self.remove { disk::remove(&path) } else { disk::write(&path, text.as_bytes()) }?;
            eprintln!("{} {}.", if self.remove { "Removed" } else { "Wrote" }, path.display());
        }
        Ok(Verdict::Sound)
    }
}

#[cfg(test)]
mod tests {
    #[test]
    fn a_path_stays_one_argument() {
        assert_eq!(super::quoted(r#"/my games/100%/$"a\b"#), r#""/my games/100%%/\\$\\"a\\\\b""#);
    }
}
