//! A window that plays a project, with nothing of the editor in it.

use crate::hud::{self, Screen, Stage};
use crate::render::Gpu;
use crate::world::{Build, Game, Start};

/// Why no window could be opened.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum WindowError {
    #[error("There is no display to open a window on: neither DISPLAY nor WAYLAND_DISPLAY is set.")]
    NoDisplay,
    #[error(transparent)]
    Graphics(#[from] crate::render::RenderError),
    #[error("The window could not be opened: {0}")]
    Window(String),
}

/// Opens a window with a wgpu device, and runs until it is closed.
pub fn run_window<App: eframe::App + 'static>(
    viewport: egui::ViewportBuilder,
    create: impl FnOnce(&egui::Context, egui_wgpu::RenderState) -> App,
) -> Result<(), WindowError> {
    let is_unset = |name: &str| std::env::var_os(name).is_none_or(|value| value.is_empty());
    if cfg!(all(unix, not(target_os = "macos")))
        && ["DISPLAY", "WAYLAND_DISPLAY", "WAYLAND_SOCKET"].into_iter().all(is_unset)
    {
        return Err(WindowError::NoDisplay);
    }
    let options = eframe::NativeOptions { viewport, ..eframe::NativeOptions::default() };
    let creator: eframe::AppCreator<'_> = Box::new(|context| {
        let gpu = context.wgpu_render_state.clone().ok_or("there is no graphics device")?;
        Ok(Box::new(create(&context.egui_ctx, gpu)))
    });
    // The renderer's own message for a missing driver says what to install.
    eframe::run_native("Cartouche", options, creator).map_err(|error| {
        Gpu::headless().err().map_or_else(|| WindowError::Window(error.to_string()), WindowError::from)
    })
}

/// Plays until the window is closed.
pub fn play(build: Build, start: Start, seed: u64) -> Result<(), WindowError> {
    let viewport = egui::ViewportBuilder::default().with_title(build.project.name()).with_inner_size([1280.0, 720.0]);
    run_window(viewport, |context, gpu| {
        hud::install_fonts(context);
        let stage = Stage::new(gpu, build.art.clone());
        Player { stage, screen: Screen::default(), game: Game::new(build, &start, seed), start, seed }
    })
}

struct Player {
    stage: Stage,
    screen: Screen,
    game: Game,
    start: Start,
    seed: u64,
}

impl eframe::App for Player {
    fn ui(&mut self, ui: &mut egui::Ui, _: &mut eframe::Frame) {
        if self.screen.show(ui, &self.stage, &mut self.game, true).restart {
            self.seed = self.seed.wrapping_add(1);
            self.game = Game::new(self.game.build().clone(), &self.start, self.seed);
            self.screen.reset();
        }
    }
}
