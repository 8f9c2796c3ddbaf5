//! The ways in and out of a project: Tiled, engines, git, translators and actors.

mod engines;
mod merging;
mod rasterizer;
mod strings;
pub mod tiled;
mod voices;

use crate::folder::Folder;

pub const STORY: &str = r#"title: Start
---
<<declare $coins = 3>>
// Said with a smile.
Ann: Good morning. #line:a
Bob: You have [b]{$coins}[/b] coins; "spend" them, café-goer. #line:b
-> Pay #line:c
    =SUM(A1) is what the sign says. #line:d
-> +1 for me #line:e
    @home, <b>& "all"</b> that. #line:f
===
"#;

/// A project in the folder `game`, with room around it for what goes out and comes in.
pub fn studio() -> Folder {
    let folder = Folder::with(&[]);
    folder.run("new game").succeeded();
    folder
}

/// The same, with [`STORY`] and no maps.
pub fn short_story() -> Folder {
    Folder::with(&[("game/cartouche.toml", "format = 1\nname = \"Short\"\n"), ("game/story/main.yarn", STORY)])
}

pub fn json(text: &str) -> serde_json::Value {
    serde_json::from_str(text).unwrap()
}
