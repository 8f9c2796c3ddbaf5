//! An editor with no window that edits and saves until it is killed. Each edit puts the next number in many files,
//! and moves one of them to that number's name.

use anyhow::Context;
use cartouche_editor::{Edit, Editor};
use cartouche_formats::map::Map;
use cartouche_formats::{Document, FilePath};

fn main() -> anyhow::Result<()> {
    let mut editor = Editor::open(".".as_ref(), Default::default(), || {})?;
    while editor.recovery().is_some() {
        editor.resolve_recovery(true)?;
    }
    loop {
        let mut map = Map::clone(editor.project().map("meadow").context("no map")?);
        let old: u32 = map.music.as_deref().map_or(Ok(0), str::parse)?;
        let (count, script) = (old + 1, |name: String| FilePath::new(&format!("story/{name}.yarn")));
        map.music = Some(count.to_string().into());
        let mut edits = vec![Edit::map(&FilePath::map("meadow"), map)];
        for file in (0..6).map(|index| format!("part-{index}")).chain([format!("moved-{count}")]).map(script) {
            edits.push(Edit::File { document: Document::parse(&file, format!("// {count}\n").repeat(2000)), file });
        }
        edits.push(Edit::File { file: script(format!("moved-{old}")), document: None });
        editor.perform("Count", edits)?;
        println!("edited {count}");
        if fastrand::bool() {
            editor.save()?;
            println!("saved {count}");
        }
        editor.poll();
        std::thread::sleep(std::time::Duration::from_millis(fastrand::u64(..8)));
    }
}
