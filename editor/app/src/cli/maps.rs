//! `cartouche render`.

use std::io::Cursor;
use std::path::PathBuf;
use std::sync::Arc;

use anyhow::{anyhow, bail};
use cartouche_editor::checks::Analysis;
use cartouche_editor::export::figures_in_play;
use cartouche_formats::look::Projection;
use cartouche_formats::map::{Cell, Map};
use cartouche_formats::stand_ins::StandIns;
use cartouche_formats::{FilePath, Project, did_you_mean, disk};
use cartouche_runtime::art::Art;
use cartouche_runtime::render::{Camera, Gpu, Renderer, Scene};
use cartouche_runtime::world::Build;
use glam::UVec2;

use super::{Outcome, Verdict, check, source};

const BACKGROUND: [u8; 3] = [20, 23, 30];

#[derive(clap::Args)]
pub(super) struct MapSource {
    /// A project folder
    pub project: PathBuf,
    /// The name of one of its maps
    pub map: String,
}

#[derive(clap::Args)]
pub(super) struct Render {
    #[command(flatten)]
    source: MapSource,
    /// The picture to write
    #[arg(short, long, value_name = "FILE.png")]
    output: PathBuf,
    /// Its width and height in pixels
    #[arg(long, default_value = "1280x720", value_parser = parse_size)]
    size: UVec2,
    /// Looks straight down
    #[arg(long)]
    top_down: bool,
    /// Draws without perspective
    #[arg(long, conflicts_with = "top_down")]
    orthographic: bool,
    /// The cell to look at, such as 20,14 [default: the middle]
    #[arg(long, value_name = "X,Y", value_parser = parse_cell)]
    at: Option<Cell>,
    /// How many cells to show from side to side [default: all]
    #[arg(long, value_name = "CELLS", value_parser = clap::value_parser!(u32).range(1..))]
    across: Option<u32>,
    /// The time of day, from 0 to 24 [default: the map's]
    #[arg(long, value_parser = |text: &str| parse_within(text, 24.0))]
    hour: Option<f32>,
    /// A motion of a pack, in which the camera is caught at --time
    #[arg(long, value_name = "MOTION")]
    camera_move: Option<String>,
    /// Draws at one and a half times the size, and scales down
    #[arg(long)]
    supersample: bool,
    /// The moment to draw, for water and wind
    #[arg(long, value_name = "SECONDS", default_value_t = 0.0)]
    time: f32,
}

pub(super) fn parse_size(text: &str) -> Result<UVec2, String> {
    let sides = text
        .split_once(['x', 'X', '×'])
        .and_then(|(width, height)| Some(UVec2::new(width.trim().parse().ok()?, height.trim().parse().ok()?)));
    sides.ok_or_else(|| "write the width and height as in 1280x720".into())
}

pub(super) fn parse_cell(text: &str) -> Result<Cell, String> {
    let cell = text.split_once(',').and_then(|(x, y)| Some(Cell::new(x.trim().parse().ok()?, y.trim().parse().ok()?)));
    cell.ok_or_else(|| "write the column and row as in 20,14".into())
}

pub(super) fn parse_within(text: &str, most: f32) -> Result<f32, String> {
    text.trim()
        .parse()
        .ok()
        .filter(|number| (0.0..=most).contains(number))
        .ok_or_else(|| format!("write a number from 0 to {most}"))
}

impl MapSource {
    /// Reads the map, and prints what is wrong with it and with the art.
    pub fn open(&self) -> anyhow::Result<(Analysis, Arc<Map>, Verdict)> {
        let project = Project::open(&self.project)?;
        let names: Vec<&str> = project.maps().map(|(name, _)| name).collect();
        let map = project.map(&self.map).cloned().ok_or_else(|| {
            let known = if names.is_empty() {
                "It has no maps.".into()
            } else {
                format!("Its maps are: {}.", names.join(", "))
            };
            anyhow!(
                "{} has no map “{}”.{} {known}",
                self.project.display(),
                self.map,
                did_you_mean(&self.map, names.iter().copied())
            )
        })?;
        let analysis = source::analyse(project, StandIns::default());
        let is_relevant = |file: &FilePath| file.map_name() == Some(&self.map) || file.as_str().starts_with("packs/");
        let verdict = check::mention(analysis.diagnostics.iter().filter(|problem| is_relevant(&problem.file)));
        Ok((analysis, map, verdict))
    }
}

impl Render {
    pub fn run(self) -> Outcome {
        if !self.output.extension().is_some_and(|extension| extension.eq_ignore_ascii_case("png")) {
            bail!("{}: only PNG pictures (.png) can be written.", self.output.display());
        }
        if !self.time.is_finite() {
            bail!("--time must be a number of seconds.");
        }
        let (analysis, map, verdict) = self.source.open()?;
        let Build { project, art, .. } = &analysis.build;
        let is_staged = map.battle.is_some() && self.at.is_none();
        let map = if is_staged { cartouche_runtime::generate::dressed(art, &map, None).into() } else { map };
        let figures = figures_in_play(&analysis.build, &map);
        let (mut map, mut look) = (Map::clone(&map), project.look());
        map.sky.hour = self.hour.unwrap_or(map.sky.hour);
        look.supersample |= self.supersample;
        let camera = self.camera(&map, art, look.camera)?;
        let scene =
            Scene { figures: &figures, time: self.time, background: BACKGROUND, look, ..Scene::new(&map, camera) };
        let gpu = Gpu::headless()?;
        let (image, _) = gpu.capture(&mut Renderer::new(&gpu.device, &gpu.queue, art.clone()), &scene, self.size)?;
        let mut png = Cursor::new(Vec::new());
        image.write_to(&mut png, image::ImageFormat::Png)?;
        disk::write(&self.output, png.get_ref())?;
        Ok(verdict)
    }

    fn camera(&self, map: &Map, art: &Art, usual: Projection) -> anyhow::Result<Camera> {
        let projection = if self.top_down {
            Projection::TopDown
        } else if self.orthographic {
            Projection::Orthographic
        } else {
            usual
        };
        let size = self.size.as_vec2();
        let mut camera = match map.battle {
            Some(_) => Camera::on_field(map, size, [size * 0.13, size * 0.9], projection),
            None => Camera::framing(map, size, projection),
        };
        camera.cell_size = self.across.map_or(camera.cell_size, |cells| self.size.x as f32 / cells as f32);
        if let Some(cell) = self.at {
            if !map.contains(cell) {
                bail!("--at {},{} lies outside the map, which is {}×{}.", cell.x, cell.y, map.width(), map.height());
            }
            camera.focus = map.grid().centre(cell);
        }
        let (Some(name), motions) = (&self.camera_move, &art.definitions().motions) else { return Ok(camera) };
        let motion = motions.get(name).ok_or_else(|| {
            anyhow!("No pack has the motion “{name}”.{}", did_you_mean(name, motions.keys().map(String::as_str)))
        })?;
        Ok(camera.moved(motion.pose(self.time)))
    }
}
