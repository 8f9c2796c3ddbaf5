//! Opening a project in the window: the first one, and each one after it.

use std::panic::{AssertUnwindSafe, catch_unwind, resume_unwind};
use std::path::{Path, PathBuf};
use std::sync::{Arc, OnceLock};
use std::time::{Duration, Instant};

use cartouche_editor::Editor;
use cartouche_editor::operations::{self, OperationError, Template};
use cartouche_formats::stand_ins::StandIns;
use cartouche_formats::{FilePath, OpenError};
use cartouche_runtime::hud::Stage;
use cartouche_runtime::{player, render};
use eframe::egui_wgpu::RenderState;
use egui::{ViewportBuilder, ViewportCommand};

use super::desk::{Desk, Mode};
use super::dialogs::{Dialog, Leaving};
use super::dock::Pane;
use super::preferences::{self, Preferences};
use super::{App, theme};

/// A project that has been read, so that a bad path is reported before any window shows.
pub struct Launch {
    editor: Editor,
    context: Arc<OnceLock<egui::Context>>,
    preferences_path: Option<PathBuf>,
    /// Why the graphics device was lost, if it was.
    loss: Arc<OnceLock<String>>,
}

/// Runs the window on `path`, or else on the last project, or else on the sample.
pub(crate) fn open(path: Option<PathBuf>, sample: bool, stand_ins: StandIns) -> anyhow::Result<()> {
    let preferences_path = preferences::usual_path();
    let launch = |path: &Path| Launch::new(path, stand_ins.clone(), preferences_path.clone());
    let last = || {
        Preferences::read(preferences_path.as_deref())
            .recent
            .first()
            .filter(|_| !sample)
            .and_then(|path| launch(path).ok())
    };
    let launch = match path {
        Some(path) => launch(&path)?,
        None => last().map_or_else(|| anyhow::Ok(launch(&own_sample()?)?), Ok)?,
    };
    let mut viewport = ViewportBuilder::default()
        .with_app_id("cartouche")
        .with_inner_size([1280.0, 720.0])
        .with_min_inner_size([900.0, 560.0]);
    if let Ok(image) = render::rasterise_svg(include_bytes!("../../icon.svg"), 128) {
        viewport =
            viewport.with_icon(egui::IconData { width: image.width(), height: image.height(), rgba: image.into_raw() });
    }
    let (loss, began) = (launch.loss.clone(), Instant::now());
    // The graphics crates may panic once their device is gone. Unwinding closes the editor, which keeps its edits.
    let ran =
        catch_unwind(AssertUnwindSafe(|| player::run_window(viewport, |context, gpu| launch.start(context, gpu))));
    match loss.get() {
        Some(reason) => reopen(reason, began),
        None => Ok(ran.unwrap_or_else(|panic| resume_unwind(panic))?),
    }
}

/// Opens the last project in a new process, which has a new device and offers the unsaved edits back.
fn reopen(reason: &str, began: Instant) -> anyhow::Result<()> {
    let news = format!(
        "The graphics device was lost ({reason}). Unsaved edits are kept, and are offered when the project next opens."
    );
    // A device that fails at once would fail again.
    anyhow::ensure!(began.elapsed() > Duration::from_secs(10), "{news}");
    eprintln!("{news}");
    std::process::Command::new(std::env::current_exe()?).spawn()?;
    Ok(())
}

/// The user's copy of the sample game, which is made the first time that it is wanted.
pub(super) fn own_sample() -> Result<PathBuf, OperationError> {
    let folder = preferences::sample_folder();
    if !FilePath::manifest().under(&folder).exists() {
        operations::create_project(&folder, Template::Sample)?;
    }
    Ok(folder)
}

impl Launch {
    /// With no `preferences_path`, nothing is remembered between runs.
    pub fn new(path: &Path, stand_ins: StandIns, preferences_path: Option<PathBuf>) -> Result<Self, OpenError> {
        let context: Arc<OnceLock<egui::Context>> = Arc::default();
        let waker = context.clone();
        let editor =
            Editor::open(path, stand_ins, move || waker.get().into_iter().for_each(egui::Context::request_repaint))?;
        Ok(Self { editor, context, preferences_path, loss: Arc::default() })
    }

    pub fn start(self, context: &egui::Context, gpu: RenderState) -> App {
        let preferences = Preferences::read(self.preferences_path.as_deref());
        theme::install(context);

        // Asked for here, since X11 ignores the wish of a window that is not shown yet.
        context.send_viewport_cmd(ViewportCommand::Maximized(true));
        context.set_zoom_factor(preferences.zoom.unwrap_or(1.0).clamp(0.5, 3.0));
        context.options_mut(|options| options.zoom_with_keyboard = false);
        let (loss, waker) = (self.loss.clone(), context.clone());
        gpu.device.set_device_lost_callback(move |sort, message| {
            loss.get_or_init(|| if message.is_empty() { format!("{sort:?}") } else { message });
            waker.request_repaint();
        });
        let mut app = App {
            context: context.clone(),
            loss: self.loss.clone(),
            preferences_path: self.preferences_path.clone(),
            desk: self.into_desk(context, &gpu),
            gpu,
            panels: Default::default(),
            dock: preferences.dock(),
            dialog: None,
            toasts: Default::default(),
            pacer: Default::default(),
            preferences,
            was_typing: false,
            last_typed: f64::MIN,
            may_close: false,
            showed_art: [false; 2],
            title: String::new(),
        };
        app.take_up_project();
        app
    }

    fn into_desk(self, context: &egui::Context, gpu: &RenderState) -> Desk {
        self.context.get_or_init(|| context.clone());
        let stage = Stage::new(gpu.clone(), self.editor.art().clone());
        Desk::new(self.editor, stage)
    }
}

impl App {
    /// A project opens on its map and its graph, whichever tabs the last one had in front.
    fn take_up_project(&mut self) {
        for (mode, pane) in [(Mode::Map, Pane::Canvas), (Mode::Story, Pane::Graph), (Mode::Play, Pane::Preview)] {
            self.dock.raise(mode, pane);
        }
        self.preferences.remember(self.desk.editor.project().path());
        self.keep_preferences();
    }

    /// Leaves the project, after asking about any unsaved edits.
    pub(super) fn leave(&mut self, leaving: Leaving) {
        self.desk.finish_retitling();
        if self.desk.editor.unsaved().is_empty() {
            self.leave_now(leaving);
        } else {
            self.dialog = Some(Dialog::Unsaved(leaving));
        }
    }

    /// Gives up unsaved edits, but only once the next project has opened.
    pub(super) fn leave_now(&mut self, leaving: Leaving) {
        let path = match leaving {
            Leaving::Quit => {
                self.desk.editor.discard();
                self.may_close = true;
                return self.context.send_viewport_cmd(ViewportCommand::Close);
            }
            Leaving::Open(path) => Ok(path),
            Leaving::Create(folder, template) => operations::create_project(&folder, template).map(|()| folder),
        };
        let Some(path) = self.desk.report(path) else { return };
        let Some(launch) = self.desk.report(Launch::new(&path, StandIns::default(), None)) else { return };
        self.desk.editor.discard();
        self.desk = launch.into_desk(&self.context, &self.gpu);
        self.desk.editor.recount_editors();
        self.panels = Default::default();
        self.take_up_project();
    }
}
