//! Times the window's frames while a writer pans, drags and types. The peer is the same gesture in a project a
//! hundredth of the size, in the same run.

mod window;

use std::time::{Duration, Instant};

use egui::{Event, Key, Modifiers, PointerButton, Pos2, Vec2, vec2};
use window::{Window, button};

const ROUNDS: usize = 3;
const SAMPLES: usize = 41;
/// With its three options, a card has this many lines.
const LINES_IN_CARD: usize = 10;
/// A quick typist's.
const BETWEEN_KEYS: Duration = Duration::from_millis(80);

type Fallible<T> = Result<T, Box<dyn std::error::Error>>;
/// What was timed, and its milliseconds.
type Timings = Vec<(&'static str, f64)>;

/// Cards in a square grid, each wired to three neighbours, in scripts of `cards_in_file`.
fn project(cards: usize, cards_in_file: usize) -> Fallible<tempfile::TempDir> {
    let (folder, across) = (tempfile::tempdir()?, cards_in_file.isqrt());
    let card = |index: usize| {
        let (column, row) = (index % cards_in_file % across, index % cards_in_file / across);
        let mut text = format!("title: Card{index}\nposition: {},{}\n---\n", column * 400, row * 320);
        for line in 0..LINES_IN_CARD - 3 {
            let speaker = ["Wren", "Osk", "Maud"][line % 3];
            text += &format!("{speaker}: The river has risen by {line} feet since we came. #line:l{index}x{line}\n");
        }
        for (words, step) in [("Go on", 1), ("Go down", across), ("Go round", across + 1)] {
            text += &format!("-> {words} #line:o{index}x{step}\n    <<jump Card{}>>\n", (index + step).min(cards - 1));
        }
        text + "===\n\n"
    };
    for first in (0..cards).step_by(cards_in_file) {
        let text: String = (first..first + cards_in_file).map(card).collect();
        std::fs::write(folder.path().join(format!("part{first:05}.yarn")), text)?;
    }
    Ok(folder)
}

fn median(mut sample: impl FnMut(usize) -> f64) -> f64 {
    let mut times: Vec<f64> = (0..SAMPLES).map(&mut sample).collect();
    times.sort_by(f64::total_cmp);
    times[SAMPLES / 2]
}

/// The median frame of a drag, and the two frames after letting go, in which the edit is made and shown.
fn drag(window: &mut Window, from: Pos2, held: PointerButton) -> (f64, f64) {
    let at = |step: usize| from + vec2(0.7, 0.3) * step as f32 + Vec2::splat(8.0);
    window.frame(vec![Event::PointerMoved(from)]);
    window.frame(vec![button(from, held, true)]);
    let moving = median(|step| window.frame(vec![Event::PointerMoved(at(step))]));
    let dropping = window.frame(vec![button(at(SAMPLES - 1), held, false)]) + window.frame(Vec::new());
    window.settle();
    (moving, dropping)
}

/// Fails unless the gesture has changed something, so that an idle window is never timed in its place.
fn expect(has_worked: bool, gesture: &str) -> Fallible<()> {
    if has_worked { Ok(()) } else { Err(format!("{gesture} had no effect").into()) }
}

fn pan_and_drag(window: &mut Window, card: &str, names: [&'static str; 3]) -> Fallible<Timings> {
    let grip = |window: &mut Window| window.rect(card).map(|rect| rect.lerp_inside(vec2(0.5, 0.1)));
    let (before, revision) = (grip(window)?, window.app.editor().revision());
    let (panning, _) = drag(window, before, PointerButton::Middle);
    let after = grip(window)?;
    expect(after.distance(before) > 20.0, "panning")?;
    let (dragging, dropping) = drag(window, after, PointerButton::Primary);
    expect(window.app.editor().revision() > revision, "dragging")?;
    window.press(Modifiers::COMMAND, Key::Z);
    Ok(names.into_iter().zip([panning, dragging, dropping]).collect())
}

/// The median frame of a keystroke.
fn keystrokes(window: &mut Window) -> Fallible<f64> {
    let revision = window.app.editor().revision();
    let key = |index: usize| vec![Event::Text(char::from(b"so it goes "[index % 11]).into())];
    let typing = median(|index| {
        std::thread::sleep(BETWEEN_KEYS);
        window.frame(key(index))
    });
    expect(window.app.editor().revision() > revision + SAMPLES as u64 / 2, "typing")?;
    Ok(typing)
}

fn time(cards: usize, cards_in_file: usize) -> Fallible<Timings> {
    let folder = project(cards, cards_in_file)?;
    let mut window = Window::open(folder.path())?;
    // The dictionary loads on another thread, which would slow the first frames.
    std::thread::sleep(Duration::from_secs(3));
    let title = format!("Card{}", cards_in_file / 2 + cards_in_file.isqrt() / 2);
    let card = format!("{title} card");
    window.find(&title);
    let (middle, canvas) = (window.rect(&card)?.center(), window.rect("The whole graph")?.min - vec2(420.0, 300.0));
    window.frame(vec![Event::PointerMoved(middle)]);
    window.frame(vec![button(middle, PointerButton::Middle, true)]);
    window.frame(vec![Event::PointerMoved(canvas)]);
    window.frame(vec![button(canvas, PointerButton::Middle, false)]);
    let mut timings = pan_and_drag(&mut window, &card, ["Pan", "Drag a card", "Let go of it"])?;

    let field = window.rect("Words of line 2")?;
    window.click(field.center());
    timings.push(("Keystroke in a card", keystrokes(&mut window)?));
    window.settle();
    window.frame(vec![Event::Text("!".into())]);
    let began = Instant::now();
    window.app.editor().settle();
    timings.push(("Its checks, in the background", began.elapsed().as_secs_f64() * 1000.0));
    timings.push(("The frame that shows them", window.frame(Vec::new())));
    window.press(Modifiers::NONE, Key::Escape);

    window.press(Modifiers::NONE, Key::Home);
    let far = ["Pan, zoomed all the way out", "Drag, zoomed all the way out", "Let go, zoomed all the way out"];
    timings.extend(pan_and_drag(&mut window, &card, far)?);

    window.find(&title);
    window.press(Modifiers::COMMAND, Key::Num5);
    let field = window.rect("Script text")?;
    window.click(Pos2::new(field.right() - 30.0, 400.0));
    timings.push(("Keystroke in the Script tab", keystrokes(&mut window)?));
    Ok(timings)
}

fn main() -> Fallible<()> {
    // The sizes take turns, and each keeps its quickest round, so that a busy moment favours none of them.
    let round = || -> Fallible<[Timings; 3]> { Ok([time(100, 100)?, time(10_000, 10_000)?, time(10_000, 100)?]) };
    let mut quickest = round()?;
    for _ in 1..ROUNDS {
        for ((_, kept), (_, new)) in quickest.iter_mut().flatten().zip(round()?.into_iter().flatten()) {
            *kept = kept.min(new);
        }
    }
    let [small, whole, parted] = quickest;
    println!("| Gesture | 100 cards, ms | 10,000 in one script, ms | Ratio | 10,000 in 100 scripts, ms | Ratio |");
    println!("|---|---|---|---|---|---|");
    for (((name, peer), (_, whole)), (_, parted)) in small.into_iter().zip(whole).zip(parted) {
        println!("| {name} | {peer:.2} | {whole:.2} | {:.1} | {parted:.2} | {:.1} |", whole / peer, parted / peer);
    }
    Ok(())
}
