//! Times the window's frames while a writer pans, drags and types. The peer is the same gesture in a project a
//! hundredth of the size, in the same run.

mod window;

use std::time::{Duration, Instant};

use egui::{Event, Key, Modifiers, PointerButton, Pos2, Vec2, vec2};
use window::{Window, button};

const ROUNDS: usize = 7;
const SAMPLES: usize = 21;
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
    let at = |step: usize| from + vec2(1.0, 0.3) * step as f32 + Vec2::splat(8.0);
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

/// A project in its window, with a card from the middle of its first script in view.
struct Subject {
    window: Window,
    title: String,
    card: String,
    _folder: tempfile::TempDir,
}

impl Subject {
    fn open(cards: usize, cards_in_file: usize) -> Fallible<Self> {
        let folder = project(cards, cards_in_file)?;
        let mut window = Window::open(folder.path())?;
        let title = format!("Card{}", cards_in_file / 2 + cards_in_file.isqrt() / 2);
        window.find(&title);
        Ok(Self { window, card: format!("{title} card"), title, _folder: folder })
    }
}

/// Prints a row for each thing that `time` times. The subjects take turns, and each keeps its quickest round,
/// so that a busy moment favours none of them.
fn compare(subjects: &mut [Subject; 3], time: impl Fn(&mut Subject) -> Fallible<Timings>) -> Fallible<()> {
    let mut quickest: Vec<(&str, [f64; 3])> = Vec::new();
    for _ in 0..ROUNDS {
        for (column, subject) in subjects.iter_mut().enumerate() {
            let timings = time(subject)?;
            subject.window.settle();
            quickest.resize(timings.len(), ("", [f64::MAX; 3]));
            for (row, (name, new)) in quickest.iter_mut().zip(timings) {
                (row.0, row.1[column]) = (name, row.1[column].min(new));
            }
        }
    }
    for (name, [peer, whole, parted]) in quickest {
        println!("| {name} | {peer:.1} | {whole:.1} | {:.1} | {parted:.1} | {:.1} |", whole / peer, parted / peer);
    }
    Ok(())
}

fn main() -> Fallible<()> {
    let subjects = &mut [Subject::open(100, 100)?, Subject::open(10_000, 10_000)?, Subject::open(10_000, 100)?];
    println!("| Gesture | 100 cards, ms | 10,000 in one script, ms | Ratio | 10,000 in 100 scripts, ms | Ratio |");
    println!("|---|---|---|---|---|---|");
    compare(subjects, |own| pan_and_drag(&mut own.window, &own.card, ["Pan", "Drag a card", "Let go of it"]))?;
    compare(subjects, |Subject { window, .. }| {
        let field = window.rect("Words of line 2")?;
        window.click(field.center());
        let typing = keystrokes(window)?;
        window.settle();
        let began = Instant::now();
        window.frame(vec![Event::Text("!".into())]);
        window.app.editor().settle();
        let checks = began.elapsed().as_secs_f64() * 1000.0;
        let shown = window.frame(Vec::new());
        window.press(Modifiers::NONE, Key::Escape);
        Ok(vec![
            ("Keystroke in a card", typing),
            ("From it until its checks are done", checks),
            ("The frame that shows them", shown),
        ])
    })?;
    compare(subjects, |own| {
        own.window.press(Modifiers::NONE, Key::Home);
        pan_and_drag(&mut own.window, &own.card, ["Pan, zoomed all the way out", "Drag, likewise", "Let go, likewise"])
    })?;
    compare(subjects, |Subject { window, title, .. }| {
        window.press(Modifiers::COMMAND, Key::Num5);
        window.find(title);
        window.press(Modifiers::NONE, Key::ArrowUp);
        window.frame(vec![Event::Text("// ".into())]);
        Ok(vec![("Keystroke in the Script tab", keystrokes(window)?)])
    })
}
