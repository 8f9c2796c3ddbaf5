//! Drives the editor's window with a mouse and a keyboard, finding controls by the names that screen readers get.

mod designing;
mod fighting;
mod files;
mod finish;
mod journey;
mod living;
mod monkey;
mod painting;
mod pipeline;
mod playtesting;
mod proving;
mod screenplay;
mod story_panels;
mod writing;

use std::path::Path;

use cartouche::{App, Launch};
use cartouche_editor::Editor;
use cartouche_formats::map::Cell;
use egui::{Event, Key, Modifiers, PointerButton, Pos2, Rect, Vec2, vec2};
use egui_kittest::Harness;
use egui_kittest::kittest::{NodeT, Queryable};

pub struct Window(Harness<'static, App>);

/// A failed test leaves a picture of the window.
impl Drop for Window {
    fn drop(&mut self) {
        let name = std::thread::current().name().unwrap_or("window").replace("::", "-");
        let path = Path::new(env!("CARGO_TARGET_TMPDIR")).join(name + ".png");
        if std::thread::panicking() && self.0.render().is_ok_and(|picture| picture.save(&path).is_ok()) {
            eprintln!("The window is pictured in {}", path.display());
        }
    }
}

impl Window {
    pub fn open(project: &Path) -> Self {
        Self::sized(project, None, vec2(1400.0, 900.0), 1.0)
    }

    pub fn sized(project: &Path, preferences: Option<&Path>, size: Vec2, scale: f32) -> Self {
        let launch = Launch::new(project, Default::default(), preferences.map(Into::into)).unwrap();
        let builder = Harness::builder().with_size(size).with_pixels_per_point(scale).with_step_dt(0.1).wgpu();
        let mut window = Self(
            builder.build_eframe(|context| launch.start(&context.egui_ctx, context.wgpu_render_state.clone().unwrap())),
        );
        // Findings that come when they will would move what a test is about to click.
        window.0.state_mut().prove_after_edits(false);
        window.settle();
        window
    }

    pub fn editor(&mut self) -> &mut Editor {
        self.0.state_mut().editor()
    }

    /// Draws until what the last input began has shown, with its checks.
    pub fn settle(&mut self) {
        self.0.run_steps(2);
        self.editor().settle();
        self.0.run_steps(2);
    }

    pub fn names(&self) -> Vec<String> {
        let nodes = self.0.root().children_recursive();
        nodes.filter_map(|node| node.accesskit_node().label().or(node.accesskit_node().value())).collect()
    }

    pub fn has(&self, name: &str) -> bool {
        self.0.query_all_by_label(name).next().is_some()
    }

    pub fn shows(&self, part: &str) -> bool {
        self.names().iter().any(|name| name.contains(part))
    }

    /// Draws until something that another thread works out has shown.
    #[track_caller]
    pub fn wait_for(&mut self, part: &str) {
        crate::folder::eventually(|| {
            self.0.step();
            self.shows(part)
        });
        self.settle();
    }

    /// Of several controls with one name, the last drawn, which is the one in front.
    #[track_caller]
    pub fn rect(&self, name: &str) -> Rect {
        self.0.query_all_by_label(name).last().unwrap_or_else(|| panic!("no {name:?} among {:?}", self.names())).rect()
    }

    pub fn cell(&self, x: i32, y: i32) -> Pos2 {
        self.0.state().cell_on_screen(Cell::new(x, y)).unwrap()
    }

    fn button(&self, pos: Pos2, button: PointerButton, pressed: bool) {
        self.0.event(Event::PointerButton { pos, button, pressed, modifiers: Modifiers::NONE });
    }

    pub fn hold_down(&mut self, path: &[Pos2]) {
        self.0.hover_at(path[0]);
        self.button(path[0], PointerButton::Primary, true);
        path[1..].iter().for_each(|point| self.0.hover_at(*point));
        self.0.step();
    }

    pub fn let_go(&mut self, at: Pos2) {
        self.button(at, PointerButton::Primary, false);
        self.settle();
    }

    pub fn drag(&mut self, path: &[Pos2]) {
        self.hold_down(path);
        self.let_go(path[path.len() - 1]);
    }

    pub fn click_at(&mut self, pos: Pos2, button: PointerButton, times: usize) {
        self.0.hover_at(pos);
        [true, false].repeat(times).into_iter().for_each(|pressed| self.button(pos, button, pressed));
        self.settle();
    }

    #[track_caller]
    pub fn click(&mut self, name: &str) {
        self.click_at(self.rect(name).center(), PointerButton::Primary, 1);
    }

    pub fn press_with(&mut self, modifiers: Modifiers, key: Key) {
        self.0.key_press_modifiers(modifiers, key);
        self.settle();
    }

    pub fn press(&mut self, key: Key) {
        self.0.key_press(key);
        self.settle();
    }

    pub fn write(&mut self, text: &str) {
        self.0.event(Event::Text(text.into()));
        self.settle();
    }

    pub fn enter(&mut self, text: &str) {
        self.write(text);
        self.press(Key::Enter);
    }

    /// Opens a list, types in it, and takes the best match.
    #[track_caller]
    pub fn pick(&mut self, button: &str, typed: &str) {
        self.click(button);
        self.enter(typed);
    }

    /// Goes to something, or with `>` runs a command, by the search box.
    pub fn find(&mut self, typed: &str) {
        self.press_with(Modifiers::COMMAND, Key::P);
        self.enter(typed);
    }

    pub fn fill_in(&mut self, field: &str, text: &str) {
        self.click(field);
        self.press_with(Modifiers::COMMAND, Key::A);
        self.write(text);
    }

    /// Lets the line on show type itself out.
    pub fn read_line(&mut self) {
        self.0.run_steps(25);
    }

    /// Reads the line on show, and goes on.
    pub fn read_on(&mut self) {
        self.read_line();
        self.press(Key::Space);
    }

    pub fn spoken(&self) -> Option<&str> {
        crate::playing::spoken(self.0.state().game()?)
    }

    /// Clicks someone in the game, and waits until the party has walked there and they speak.
    #[track_caller]
    pub fn walk_up_to(&mut self, x: i32, y: i32) {
        self.0.run_steps(8);
        self.click_at(self.cell(x, y) - vec2(0.0, 12.0), PointerButton::Primary, 1);
        for _ in 0..60 {
            if self.spoken().is_some() {
                return self.settle();
            }
            self.0.step();
        }
        panic!("nobody spoke");
    }
}
