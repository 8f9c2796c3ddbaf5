//! How the designer is looking at maps. None of it is saved in the project.

use cartouche_formats::Project;
use cartouche_formats::look::Projection;
use cartouche_runtime::hud::Stage;
use egui::Ui;

use super::Overlay;

/// Water and trees move for this long after the last input, so that a window left alone costs nothing.
const LIVELY_SECONDS: f32 = 20.0;

pub struct MapView {
    pub shows_grid: bool,
    pub overlay: Option<Overlay>,
    pub animates: bool,
    /// In place of the project's own.
    camera: Option<Projection>,
}

impl MapView {
    pub fn new(stage: &Stage) -> Self {
        Self { shows_grid: false, overlay: None, animates: !stage.is_software(), camera: None }
    }

    pub fn projection(&self, project: &Project) -> Projection {
        self.camera.unwrap_or(project.look().camera)
    }

    /// Choosing the camera that is on goes back to the project's own.
    pub fn switch_camera(&mut self, project: &Project, projection: Projection) {
        self.camera =
            Some(projection).filter(|&wanted| wanted != self.projection(project) && wanted != project.look().camera);
    }
}

/// The time by which a scene moves.
#[derive(Default)]
pub struct Clock {
    seconds: f32,
    lively_for: f32,
}

impl Clock {
    pub fn tick(&mut self, ui: &Ui, runs: bool) -> f32 {
        let (step, had_input) = ui.input(|input| (input.stable_dt.min(0.1), !input.events.is_empty()));
        self.lively_for = if had_input { LIVELY_SECONDS } else { self.lively_for - step };
        if runs && self.lively_for > 0.0 {
            self.seconds += step;
            ui.ctx().request_repaint();
        }
        self.seconds
    }
}
