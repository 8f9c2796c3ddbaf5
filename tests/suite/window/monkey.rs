//! Seeded random input, after which undoing everything must give back the files.

use cartouche_editor::operations::Template;
use egui::accesskit::Role;
use egui::{Key, Modifiers, PointerButton, Pos2, pos2, vec2};
use egui_kittest::kittest::NodeT;

use super::Window;
use crate::folder::{Folder, cases, texts};

const ACTIONS_PER_SEED: u64 = 100;
/// These leave the project or write outside it, and so do the menu and the search box that hold them.
const OUT_OF_BOUNDS: [&str; 7] =
    ["Languages menu", "Recording scripts", "File menu", "Find anything", "Run a command", "Import", "Export"];

#[test]
fn random_input_never_panics_and_can_all_be_undone() {
    let mut longest_history = 0;
    for seed in 0..cases(60) {
        let (folder, mut random) = (
            Folder::of(if seed % 4 == 0 { Template::Sample } else { Template::Starter }),
            fastrand::Rng::with_seed(seed),
        );
        let mut window = Window::sized(folder.path(), None, vec2(1000.0, 640.0), 0.5);
        window.0.state_mut().prove_after_edits(seed % 4 != 0);
        let before = texts(window.editor());
        window.press_with(Modifiers::COMMAND, if seed % 2 == 0 { Key::Num2 } else { Key::Num1 });
        for _ in 0..ACTIONS_PER_SEED {
            let nodes = window
                .0
                .root()
                .children_recursive()
                .filter(|node| !matches!(node.accesskit_node().role(), Role::Label | Role::TextRun));
            let (barred, allowed): (Vec<_>, Vec<_>) = nodes
                .filter(|node| node.accesskit_node().bounding_box().is_some())
                .filter_map(|node| Some((node.accesskit_node().label()?, node.rect())))
                .partition(|(name, _)| OUT_OF_BOUNDS.iter().any(|barred| name.starts_with(barred)));
            let mut point = || -> Pos2 {
                let anywhere = pos2(random.f32() * 1000.0, 50.0 + random.f32() * 590.0);
                let point =
                    random.choice(&allowed).filter(|_| random.u32(..4) > 0).map_or(anywhere, |(_, rect)| rect.center());
                if point.y < 45.0 || barred.iter().any(|(_, rect)| rect.expand(8.0).contains(point)) {
                    anywhere
                } else {
                    point
                }
            };
            let [from, to] = [point(), point()];
            match random.u32(..12) {
                0..5 => window.click_at(from, PointerButton::Primary, 1 + usize::from(random.u32(..5) == 0)),
                5 => window.click_at(from, PointerButton::Secondary, 1),
                6 | 7 => window.drag(&[from, from.lerp(to, 0.5), to]),
                8 if random.u32(..4) == 0 => window.paste("Ann (sad): So.\r\n-> 門"),
                8 => {
                    window.write(random.choice(["word ", "/", "Guard:", "門", "<<", "{$", "#", "\\", "a\nb"]).unwrap())
                }
                9 => window.press_with(
                    Modifiers::COMMAND,
                    random
                        .choice([
                            Key::Z,
                            Key::Y,
                            Key::D,
                            Key::Num1,
                            Key::Num2,
                            Key::Num4,
                            Key::Num5,
                            Key::Num6,
                            Key::Num7,
                            Key::Num8,
                            Key::Num9,
                            Key::Enter,
                            Key::Period,
                            Key::F,
                            Key::A,
                        ])
                        .unwrap(),
                ),
                _ => {
                    let keys = [
                        Key::Enter,
                        Key::Enter,
                        Key::Escape,
                        Key::Delete,
                        Key::Backspace,
                        Key::ArrowRight,
                        Key::F2,
                        Key::F5,
                        Key::B,
                        Key::F,
                        Key::N,
                        Key::M,
                        Key::K,
                        Key::H,
                        Key::G,
                        Key::S,
                        Key::Tab,
                        Key::ArrowDown,
                        Key::F7,
                        Key::W,
                        Key::Q,
                        Key::P,
                        Key::V,
                        Key::J,
                        Key::X,
                        Key::Z,
                        Key::D,
                        Key::R,
                        Key::Num1,
                        Key::Num3,
                    ];
                    window.press(random.choice(keys).unwrap());
                }
            }
            longest_history = longest_history.max(window.editor().history().done().len());
        }
        while window.editor().undo().is_some() {}
        assert!(texts(window.editor()) == before, "seed {seed}");
    }
    assert!(longest_history > 0);
}
