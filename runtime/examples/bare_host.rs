//! A game that hosts the runtime with no wgpu and no window. It reads the project's opening talk, and saves.
//!
//! `cargo run -p cartouche-runtime --example bare_host -- PROJECT`

use std::error::Error;
use std::path::Path;

use cartouche_formats::Project;
use cartouche_runtime::save::Save;
use cartouche_runtime::world::{Build, Game, Start};

fn play(folder: &Path, mut show: impl FnMut(String)) -> Result<Save, Box<dyn Error>> {
    let (build, problems) = Build::new(Project::open(folder)?);
    if let Some(error) = problems.iter().find(|problem| problem.is_error()) {
        return Err(error.to_string().into());
    }
    let mut game = Game::new(build, &Start::Beginning, 7);
    while let Some(talk) = game.talk().cloned() {
        game.take_notices().into_iter().for_each(|notice| show(format!("[{}]", notice.text)));
        match talk.options.iter().position(|option| option.open) {
            Some(first) => game.choose(first),
            None => {
                talk.line.iter().for_each(|line| show(line.to_string()));
                game.advance();
            }
        }
    }
    // From here a game would call `walk_to` for a click, and `tick` in each frame.
    Ok(game.save())
}

fn main() -> Result<(), Box<dyn Error>> {
    let folder = std::env::args_os().nth(1).ok_or("Name a project's folder.")?;
    Ok(play(folder.as_ref(), |text| println!("{text}"))?.write("save.json".as_ref())?)
}

#[test]
fn it_reads_the_samples_opening_and_stands_in_the_valley() {
    let (sample, mut shown) = (Path::new(env!("CARGO_MANIFEST_DIR")).join("../samples/games/high-water"), Vec::new());
    let save = play(&sample, |text| shown.push(text)).unwrap();
    assert_eq!(
        shown[..2],
        ["[Hale joins the party]", "Hale: Nine days of rain. I've been in sieges with more variety."]
    );
    assert_eq!(save.state.place().unwrap().0, "valley");
}
