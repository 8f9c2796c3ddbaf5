//! Times what a frame pays for an edit to show in the preview, and for the running save. Each has a peer in the same run.

use std::time::Instant;

use cartouche_editor::playtest::Live;
use cartouche_editor::{Edit, Editor};
use cartouche_formats::map::{Cell, Grid, LayerId, Map};
use cartouche_formats::{FilePath, Project, Value};
use cartouche_runtime::save::{Home, Session};
use cartouche_runtime::story::compile;
use cartouche_runtime::world::{Build, Game, Start};

type Fallible<T> = Result<T, Box<dyn std::error::Error>>;

const CARDS_IN_SCRIPT: usize = 100;

/// Hubs of ten lines, each of which sets one of 200 facts and leads to the next.
fn project(cards: usize) -> Fallible<tempfile::TempDir> {
    let folder = tempfile::tempdir()?;
    let card = |index: usize| {
        let lines: String = (0..9).map(|line| format!("Wren: The river has risen. #line:l{index}x{line}\n")).collect();
        let way_on =
            format!("-> Go on\n    <<set $fact{} to true>>\n    <<jump Card{}>>", index % 200, (index + 1) % cards);
        format!("title: Card{index}\nkind: hub\n---\n{lines}{way_on}\n===\n")
    };
    for first in (0..cards).step_by(CARDS_IN_SCRIPT) {
        std::fs::write(
            folder.path().join(format!("part{first}.yarn")),
            (first..first + CARDS_IN_SCRIPT).map(card).collect::<String>(),
        )?;
    }
    std::fs::write(folder.path().join("cartouche.toml"), "format = 1\n[start]\nnode = \"Card0\"\n")?;
    Ok(folder)
}

fn milliseconds<T>(work: impl FnOnce() -> T) -> (f64, T) {
    let began = Instant::now();
    let result = work();
    (began.elapsed().as_secs_f64() * 1000.0, result)
}

/// The median and the slowest.
fn spread(count: usize, sample: impl FnMut(usize) -> Fallible<f64>) -> Fallible<[f64; 2]> {
    let mut times = (0..count).map(sample).collect::<Fallible<Vec<f64>>>()?;
    times.sort_by(f64::total_cmp);
    Ok([times[count / 2], times[count - 1]])
}

/// Until the game holds a letter typed in the line on show, a new variable, and its change of type; and what compiling the whole story takes.
fn edit(cards: usize) -> Fallible<[f64; 4]> {
    let folder = project(cards)?;
    let (mut editor, file) = (Editor::open(folder.path(), Default::default(), || {})?, FilePath::new("part0.yarn"));
    let mut live = Live::new(&editor);
    let mut game = Game::new(live.build().clone(), &Start::Beginning, 0);
    let at = editor.project().script(&file).and_then(|script| script.text().find("The river")).ok_or("no line")?;
    let mut type_in = |range: std::ops::Range<usize>, text: String, shows: &dyn Fn(&Game) -> bool| {
        let (time, made) = milliseconds(|| {
            let made = editor.perform("Type", vec![Edit::Text { file: file.clone(), range, text }]);
            live.follow(&editor).then(|| game.reload(live.build().clone()));
            made
        });
        let has_shown = made.is_ok() && shows(&game);
        editor.settle();
        live.follow(&editor).then(|| game.reload(live.build().clone()));
        if has_shown { Ok(time) } else { Err("the edit did not show".into()) }
    };
    let [typing, _] = spread(21, |count| {
        let line = |game: &Game| game.talk().and_then(|talk| talk.line.as_ref()).map(|line| line.text.clone());
        type_in(at..at, "x".into(), &|game| line(game).is_some_and(|text| text.starts_with(&"x".repeat(count + 1))))
    })?;
    let row = at - "Wren: ".len();
    let [declaring, _] = spread(21, |count| {
        let name = format!("$new{count}");
        type_in(row..row, format!("<<declare {name} = 0>>\n"), &|game| game.runner().get(&name).is_some())
    })?;
    let [retyping, _] = spread(21, |count| {
        let (value, is_truth) = (row + "<<declare $new20 = ".len(), count % 2 == 0);
        let (old, new) = if is_truth { ("0", "true") } else { ("true", "0") };
        type_in(value..value + old.len(), new.into(), &|game| {
            (game.runner().get("$new20") == Some(Value::Bool(true))) == is_truth
        })
    })?;
    let [whole, _] = spread(3, |_| Ok(milliseconds(|| compile(editor.project().scripts(), &Default::default())).0))?;
    Ok([typing, declaring, retyping, whole])
}

/// From a cell painted beside the party to the game's holding it.
fn paint(side: u32) -> Fallible<f64> {
    let folder = project(CARDS_IN_SCRIPT)?;
    let (mut editor, file) = (Editor::open(folder.path(), Default::default(), || {})?, FilePath::map("land"));
    editor.perform(
        "Add",
        vec![Edit::File { file: file.clone(), document: Some(Map::new(Grid::Square, side, side, 0).into()) }],
    )?;
    editor.settle();
    let mut live = Live::new(&editor);
    let mut game = Game::new(live.build().clone(), &Start::Beginning, 0);
    let [painting, _] = spread(9, |count| {
        let (mut map, cell) = (Map::clone(game.map().ok_or("no map")?), Cell::new(count as i32, 0));
        let (time, made) = milliseconds(|| {
            map.set(LayerId::COVER, cell, "trees");
            let made = editor.perform("Paint", vec![Edit::map(&file, map)]);
            live.follow(&editor).then(|| game.reload(live.build().clone()));
            made
        });
        let shows = game.map().is_some_and(|map| &**map.get(LayerId::COVER, cell) == "trees");
        editor.settle();
        if made.is_ok() && shows { Ok(time) } else { Err("the paint did not show".into()) }
    })?;
    Ok(painting)
}

fn saving() -> Fallible<()> {
    let folder = project(200)?;
    let (build, home) = (Build::new(Project::open(folder.path())?).0, Home::at(folder.path().join(".home")));
    let mut session = Session::open(build, home, "Bench", &Start::Beginning, 0);
    let step = |session: &mut Session| session.frame(|game| game.input(game.whim())).map_err(|_| "the game crashed");
    while session.game.profile().checkpoints.len() < 60 {
        step(&mut session)?;
    }
    let frame = spread(301, |_| {
        std::thread::sleep(std::time::Duration::from_millis(16));
        let (time, stepped) = milliseconds(|| step(&mut session));
        Ok(stepped.map(|_| time)?)
    })?;
    let path = folder.path().join("direct.json");
    let direct = spread(51, |_| {
        let (time, written) = milliseconds(|| session.game.save().write(&path));
        Ok(written.map(|()| time)?)
    })?;
    let (checkpoints, size) = (session.game.profile().checkpoints.len(), std::fs::metadata(&path)?.len() / 1000);
    println!(
        "A move with its running save, {checkpoints} checkpoints, {size} KB: median {:.3} ms, slowest {:.3} ms",
        frame[0], frame[1]
    );
    println!(
        "Writing the same save in the frame: median {:.1} ms, slowest {:.1} ms; ratio {:.4}",
        direct[0],
        direct[1],
        frame[0] / direct[0]
    );
    Ok(session.close()?)
}

fn main() -> Fallible<()> {
    let small = edit(100)?;
    for (cards, [typing, declaring, retyping, whole]) in [(100, small), (1000, edit(1000)?), (10_000, edit(10_000)?)] {
        let ratios = [typing / small[0], declaring / small[1], retyping / small[2]];
        println!(
            "{cards} cards: a letter {typing:.3} ms, a variable {declaring:.3} ms, its type {retyping:.3} ms, ratios {ratios:.1?}; compiling them all {whole:.1} ms"
        );
    }
    let (small, large) = (paint(64)?, paint(2048)?);
    println!("A painted cell: {small:.3} ms on 64 by 64, {large:.3} ms on 2048 by 2048; ratio {:.1}", large / small);
    saving()
}
