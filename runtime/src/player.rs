//! A window that plays a project, with nothing of the editor in it.

use crate::hud::{self, Host, Screen, Stage};
use crate::render::Gpu;
use crate::save::{Preferences, Session};
use crate::world::{Input, Start};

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
#[doc(hidden)]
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
pub fn play(session: Session) -> Result<(), WindowError> {
    let title = session.game.build().project.name();
    let viewport = egui::ViewportBuilder::default()
        .with_title(title)
        .with_inner_size([1280.0, 720.0])
        .with_min_inner_size([640.0, 420.0]);
    run_window(viewport, |context, gpu| Player::new(context, gpu, session))
}

/// The player's window, for a program that opens it by itself.
#[doc(hidden)]
pub struct Player {
    stage: Stage,
    screen: Screen,
    session: Session,
    /// What the player is told after a crash.
    crash: Option<String>,
    /// As they were last written.
    kept: Preferences,
}

impl Player {
    pub fn new(context: &egui::Context, gpu: egui_wgpu::RenderState, session: Session) -> Self {
        hud::install_fonts(context);
        context.set_theme(egui::Theme::Dark);
        let mut screen = Screen::default();
        screen.preferences = session.home().preferences();
        screen.preferences.profile = session.profile().into();
        screen.preferences.language =
            session.game.phrasebook().language().map(String::from).or(screen.preferences.language);
        Self {
            stage: Stage::new(gpu, session.game.build().art.clone()),
            kept: screen.preferences.clone(),
            screen,
            session,
            crash: None,
        }
    }

    pub fn game(&self) -> &crate::world::Game {
        &self.session.game
    }

    /// Goes on from a profile's running save.
    fn open(&mut self, profile: &str) {
        let (build, home) = (self.session.game.build().clone(), self.session.home().clone());
        let closed = self.session.close();
        self.session = Session::open(build, home, profile, &Start::Beginning, self.session.game.seed().wrapping_add(1));
        closed.unwrap_or_else(|error| self.session.game.complain(error));
        (self.screen.preferences.profile, self.crash) = (profile.into(), None);
        self.screen.reset();
    }
}

impl eframe::App for Player {
    fn ui(&mut self, ui: &mut egui::Ui, _: &mut eframe::Frame) {
        if let Some(news) = &self.crash {
            if hud::apology(ui, news) {
                self.open(&self.screen.preferences.profile.clone());
            }
            return;
        }
        let home = self.session.home().clone();
        let host = Host { has_keys: true, home: Some(&home), ..Host::default() };
        let played = self.session.frame(|game| {
            let response = self.screen.show(ui, &self.stage, game, &host);
            if response.restart && game.input(Input::Restart) {
                self.screen.reset();
            }
            response
        });
        match played {
            Ok(response) if response.quit => ui.ctx().send_viewport_cmd(egui::ViewportCommand::Close),
            Ok(response) => response.profile.iter().for_each(|profile| self.open(profile)),
            Err(Ok(path)) => self.crash = Some(format!("Please send the team this report: {}", path.display())),
            Err(Err(error)) => self.crash = Some(format!("No report could be written. {error}")),
        }
        if self.crash.is_some() {
            self.screen.hush();
            ui.ctx().request_repaint();
        }
        // A slider's value is written once it is let go.
        if self.screen.preferences != self.kept && !ui.input(|input| input.pointer.any_down()) {
            self.kept = self.screen.preferences.clone();
            home.keep(&self.kept).unwrap_or_else(|error| self.session.game.complain(error));
        }
    }

    fn on_exit(&mut self) {
        self.session.close().unwrap_or_else(|error| eprintln!("error: {error}"));
    }
}
