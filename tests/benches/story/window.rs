//! The editor's window with no screen: input goes in, and each frame is timed up to its finished triangles.

use std::path::Path;
use std::time::Instant;

use cartouche::{App, Launch};
use eframe::App as _;
use egui::{Context, Event, Key, Modifiers, PointerButton, Pos2, RawInput, Rect, pos2, vec2};

use crate::Fallible;

pub struct Window {
    pub app: App,
    context: Context,
    frames: u32,
}

pub fn button(pos: Pos2, button: PointerButton, pressed: bool) -> Event {
    Event::PointerButton { pos, button, pressed, modifiers: Modifiers::NONE }
}

impl Window {
    pub fn open(project: &Path) -> Fallible<Self> {
        let (context, setup) = (Context::default(), egui_kittest::wgpu::default_wgpu_setup());
        let gpu = egui_kittest::wgpu::create_render_state(setup, Default::default());
        let mut app = Launch::new(project, Default::default(), None)?.start(&context, gpu);
        // The proof of one project would take the processor from the frames of the others.
        app.prove_after_edits(false);
        let mut window = Self { app, context, frames: 0 };
        window.settle();
        Ok(window)
    }

    fn run(&mut self, events: Vec<Event>) -> egui::FullOutput {
        self.frames += 1;
        let input = RawInput {
            screen_rect: Some(Rect::from_min_size(Pos2::ZERO, vec2(1920.0, 1080.0))),
            time: Some(f64::from(self.frames) / 60.0),
            events,
            ..RawInput::default()
        };
        let mut output = self.context.run_ui(input, |ui| self.app.ui(ui, &mut eframe::Frame::_new_kittest()));
        output.textures_delta.clear();
        output
    }

    /// Returns the milliseconds that the frame took.
    pub fn frame(&mut self, events: Vec<Event>) -> f64 {
        let began = Instant::now();
        let output = self.run(events);
        std::hint::black_box(self.context.tessellate(output.shapes, output.pixels_per_point));
        began.elapsed().as_secs_f64() * 1000.0
    }

    /// Waits for the checks, and for anything that is scrolling or fading.
    pub fn settle(&mut self) {
        self.app.editor().settle();
        (0..40).for_each(|_| _ = self.frame(Vec::new()));
    }

    pub fn press(&mut self, modifiers: Modifiers, key: Key) {
        for pressed in [true, false] {
            self.frame(vec![Event::Key { key, physical_key: None, pressed, repeat: false, modifiers }]);
        }
        self.settle();
    }

    /// Goes to something by the search box.
    pub fn find(&mut self, typed: &str) {
        self.press(Modifiers::COMMAND, Key::P);
        self.frame(vec![Event::Text(typed.into())]);
        self.press(Modifiers::NONE, Key::Enter);
    }

    /// Where a control is, by the name that a screen reader gets.
    pub fn rect(&mut self, name: &str) -> Fallible<Rect> {
        self.context.enable_accesskit();
        let tree = self.run(Vec::new()).platform_output.accesskit_update;
        self.context.disable_accesskit();
        let found = tree.into_iter().flat_map(|tree| tree.nodes).find(|(_, node)| node.label() == Some(name));
        let bounds = found.and_then(|(_, node)| node.bounds()).ok_or(format!("nothing is called {name}"))?;
        Ok(Rect::from_min_max(pos2(bounds.x0 as f32, bounds.y0 as f32), pos2(bounds.x1 as f32, bounds.y1 as f32)))
    }

    pub fn click(&mut self, pos: Pos2) {
        self.frame(vec![Event::PointerMoved(pos)]);
        for pressed in [true, false] {
            self.frame(vec![button(pos, PointerButton::Primary, pressed)]);
        }
        self.settle();
    }
}
