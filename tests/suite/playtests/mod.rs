//! Playing, saving, reporting and packing, without a window.

mod directing;
mod edits;
mod live;
mod packing;
mod reports;
mod saves;
mod sound;

use cartouche_editor::operations::Template;
use cartouche_formats::{Project, Value};
use cartouche_runtime::world::{Build, Game, NoticeKind, Start};

use crate::folder::Folder;

pub fn build(folder: &Folder) -> Build {
    Build::new(Project::open(folder.path()).unwrap()).0
}

pub fn sample() -> Folder {
    Folder::of(Template::Sample)
}

/// The starter project, with other nodes beside its own. Play begins at `Test`.
pub fn story(script: &str) -> Folder {
    let folder = Folder::starter();
    folder.write("story/test.yarn", format!("title: Test\n---\n{script}\n===\n"));
    folder.change("cartouche.toml", "node = \"Start\"", "node = \"Test\"");
    folder
}

pub fn begin(folder: &Folder) -> Game {
    Game::new(build(folder), &Start::Beginning, 1)
}

/// Reads on, or takes the option with these words.
#[track_caller]
pub fn play(game: &mut Game, steps: &[&str]) {
    for step in steps {
        match game.talk().unwrap().options.iter().position(|option| option.line.text == *step) {
            Some(index) => game.choose(index),
            None => {
                assert_eq!(crate::playing::spoken(game), Some(*step));
                game.advance();
            }
        }
    }
}

pub fn wander(game: &mut Game, moves: usize) {
    (0..moves).for_each(|_| assert!(game.input(game.whim()), "{:?} at {}", game.whim(), game.sight()));
}

pub fn problems(game: &mut Game) -> Vec<String> {
    game.take_notices()
        .into_iter()
        .filter(|notice| notice.kind == NoticeKind::Problem)
        .map(|notice| notice.text)
        .collect()
}

pub fn number(game: &Game, variable: &str) -> f64 {
    let Some(Value::Number(number)) = game.runner().get(variable) else { panic!("{variable} is no number") };
    number
}
