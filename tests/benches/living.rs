//! Times building a level and a step of a skirmish as they grow. The peer is the smallest of each.

#[path = "../suite/living/fixtures.rs"]
mod fixtures;

use std::time::Instant;

use anyhow::ensure;
use cartouche_formats::Project;
use cartouche_formats::map::Cell;
use cartouche_formats::map::room::Level;
use cartouche_runtime::generate::rooms;
use cartouche_runtime::world::{Build, Game, Input, Start};

const COUNTS: [u16; 4] = [50, 100, 200, 500];
const ROUNDS: u32 = 31;

/// Prints the median milliseconds for each count. They take turns, so that a busy moment falls on all alike.
fn race(noun: &str, mut run: impl FnMut(usize, u32) -> anyhow::Result<()>) -> anyhow::Result<()> {
    let mut times: [Vec<f64>; 4] = Default::default();
    for (round, index) in (0..ROUNDS).flat_map(|round| (0..COUNTS.len()).map(move |index| (round, index))) {
        let began = Instant::now();
        run(index, round)?;
        times[index].push(began.elapsed().as_secs_f64() * 1000.0);
    }
    times.iter_mut().for_each(|own| own.sort_by(f64::total_cmp));
    let medians = times.map(|own| own[own.len() / 2]);
    for (count, median) in COUNTS.into_iter().zip(medians) {
        println!("{count} {noun}: {median:.2} ms, {:.1} times that of {}", median / medians[0], COUNTS[0]);
    }
    Ok(())
}

fn main() -> anyhow::Result<()> {
    let folder = tempfile::tempdir()?;
    let build = || anyhow::Ok(Build::new(Project::open(folder.path())?).0);
    fixtures::write(folder.path(), fixtures::rooms(), "")?;
    let (own, mut level) = (build()?, Level::default());
    level.keys = vec!["red_key".into(), "blue_key".into()];
    race("rooms", |index, round| {
        (level.rooms, level.seed) = (COUNTS[index], round);
        Ok(rooms::build(&own, &level).map(drop)?)
    })?;

    let (foe, mut games) = (Cell::new(50, 48), Vec::<Game>::new());
    fixtures::write(
        folder.path(),
        [("field".into(), fixtures::meadow(96, Cell::new(48, 48), [("foe", fixtures::skirmishers(foe))]))],
        "",
    )?;
    for count in COUNTS {
        // They are too hardy to fall while they are timed.
        fixtures::armies(
            folder.path(),
            [count / 2; 2],
            "units.our = { health = 9000 }\nunits.their = { health = 9000, range = 5 }",
        )?;
        let mut game = Game::new(build()?, &Start::Beginning, 1);
        game.walk_to(foe);
        while game.input(Input::Step) {}
        ensure!(game.skirmish().is_some_and(|own| own.fighters.len() == usize::from(count)), "not all of them fight");
        games.push(game);
    }
    race("units, ten steps", |index, _| {
        ensure!(games[index].input(Input::Wait(10)) && games[index].is_in_battle(), "the skirmish is over");
        Ok(())
    })
}
