//! `cartouche generate`.

use std::path::PathBuf;

use anyhow::bail;
use cartouche_editor::operations;
use cartouche_formats::map::{Grid, LARGEST_SIDE, Shifted};
use cartouche_formats::{Project, check_file_name};
use cartouche_runtime::art::Art;
use cartouche_runtime::generate::{Recipe, landscape};
use glam::UVec2;

use super::maps::{parse_size, parse_within};
use super::{Outcome, Verdict};

#[derive(clap::Subcommand)]
pub(super) enum Generate {
    /// Adds a map with coasts, ranges, rivers, biomes, towns and roads
    Landscape(Landscape),
    /// Adds a level built from the project's rooms
    Rooms(super::rooms::Rooms),
}

#[derive(clap::Args)]
pub(super) struct Landscape {
    /// The project to add it to
    project: PathBuf,
    /// The new map's name
    #[arg(long)]
    name: String,
    /// Its width and height in cells
    #[arg(long, default_value = "64x64", value_parser = parse_size)]
    size: UVec2,
    /// The shape of its cells
    #[arg(long, value_enum, default_value_t = Cells::Square)]
    grid: Cells,
    /// The same seed and options give the same map [default: a random one]
    #[arg(long)]
    seed: Option<u32>,
    /// The share of the map that is sea, from 0 to 0.9 [default: 0.3]
    #[arg(long, value_parser = |text: &str| parse_within(text, 0.9))]
    sea: Option<f32>,
    /// From 0, snow, to 1, desert [default: 0.5]
    #[arg(long, value_parser = |text: &str| parse_within(text, 1.0))]
    warmth: Option<f32>,
    /// From 0, bare, to 1, thickly wooded [default: 0.5]
    #[arg(long, value_parser = |text: &str| parse_within(text, 1.0))]
    woods: Option<f32>,
    /// From 0, none, to 1, many [default: 0.5]
    #[arg(long, value_parser = |text: &str| parse_within(text, 1.0))]
    mountains: Option<f32>,
}

#[derive(Clone, Copy, clap::ValueEnum)]
enum Cells {
    Square,
    HexRows,
    HexColumns,
}

impl Generate {
    pub fn run(self) -> Outcome {
        match self {
            Self::Landscape(own) => own.run(),
            Self::Rooms(own) => own.run(),
        }
    }
}

impl Landscape {
    fn run(self) -> Outcome {
        let Self { project, name, size, grid, seed, sea, warmth, woods, mountains } = self;
        check_file_name(&name)?;
        if size.min_element() == 0 || size.max_element() > LARGEST_SIDE {
            bail!("--size {}x{}: each side must be from 1 to {LARGEST_SIDE} cells.", size.x, size.y);
        }
        let grid = match grid {
            Cells::Square => Grid::Square,
            Cells::HexRows => Grid::HexRows(Shifted::Odd),
            Cells::HexColumns => Grid::HexColumns(Shifted::Odd),
        };
        let mut recipe = Recipe::new(grid, size.into(), seed.unwrap_or_else(|| fastrand::u32(..1_000_000)));
        for (given, own) in [
            (sea, &mut recipe.sea),
            (warmth, &mut recipe.warmth),
            (woods, &mut recipe.woods),
            (mountains, &mut recipe.mountains),
        ] {
            *own = given.unwrap_or(*own);
        }
        let project = Project::open(&project)?;
        let mut changed = project.clone();
        operations::apply(
            &mut changed,
            operations::add_map(&project, &name, landscape(&Art::load(&project).0, &recipe))?,
        )?;
        operations::write_changes(&project, &changed)?;
        eprintln!("Added the map {name}, {}×{}, from the seed {}.", size.x, size.y, recipe.seed);
        Ok(Verdict::Sound)
    }
}
