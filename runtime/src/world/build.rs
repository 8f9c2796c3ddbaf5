//! A project, compiled and ready to play.

use std::collections::HashSet;
use std::sync::Arc;

use cartouche_formats::map::{Cell, Entity, Grid, Map};
use cartouche_formats::pack::FieldType;
use cartouche_formats::yarn::Node;
use cartouche_formats::{Diagnostic, FilePath, Project};

use super::{blocks, field, walking_cost};
use crate::art::Art;
use crate::knowledge::{Knowledge, label};
use crate::story::{self, Program, full_hash};

/// Everything that a game is played from.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Build {
    pub project: Project,
    pub art: Arc<Art>,
    pub program: Arc<Program>,
    pub knowledge: Arc<Knowledge>,
}

impl Build {
    /// Compiles a project as it is on disk. The diagnostics are those of the files, the story and the packs.
    pub fn new(project: Project) -> (Self, Vec<Diagnostic>) {
        let (art, mut diagnostics) = Art::load(&project);
        let (program, story_problems) = story::compile(project.scripts(), &project.stand_ins());
        diagnostics.extend(project.documents().flat_map(|(_, document)| document.diagnostics()).cloned());
        diagnostics.extend(story_problems);
        let (program, knowledge) = (program.with_renames(project.renames()).into(), Knowledge::read(&project).into());
        (Self { project, art: art.into(), program, knowledge }, diagnostics)
    }

    #[doc(hidden)]
    pub fn of(project: Project, art: Arc<Art>, program: Arc<Program>, knowledge: Arc<Knowledge>) -> Self {
        Self { project, art, program, knowledge }
    }

    /// The map and cell of the first entity that starts a node.
    pub(crate) fn home_of(&self, node: &str) -> Option<(String, Cell)> {
        let starts_it = |entity: &Entity| {
            self.art.entity_kind(&entity.kind).and_then(|kind| field(kind, entity, FieldType::Node)) == Some(node)
        };
        self.project
            .maps()
            .filter(|(_, map)| map.room.is_none())
            .find_map(|(name, map)| Some((name.into(), map.entities().find(|(_, entity)| starts_it(entity))?.1.cell)))
    }

    /// The adventure map on which play begins.
    pub(crate) fn first_map(&self) -> Option<String> {
        let first = || self.project.maps().find(|(_, map)| map.is_land()).map(|(name, _)| name.into());
        self.project.start().map.or_else(first)
    }

    pub(crate) fn node(&self, title: &str) -> Option<&Node> {
        self.project.scripts().find_map(|(_, script)| script.nodes().get(*script.titled(title).first()?))
    }

    /// What players see for a node: its `caption:` header, or else its title in words.
    pub fn caption(&self, title: &str) -> String {
        self.node(title)
            .and_then(|node| node.value("caption"))
            .filter(|own| !own.is_empty())
            .map_or_else(|| label(title), String::from)
    }

    /// The project's documents that a game needs.
    #[doc(hidden)]
    pub fn documents(&self) -> impl Iterator<Item = (&FilePath, &cartouche_formats::Document)> {
        self.project.documents().filter(|(file, _)| file.stamp_name().is_none() && **file != FilePath::words())
    }

    /// A few letters that change whenever the content does, but for its line ends.
    pub fn stamp(&self) -> String {
        let texts = self
            .documents()
            .map(|(file, document)| full_hash(format!("{file}\n{}", document.text().replace("\r\n", "\n")).as_bytes()));
        let assets = self.art.own_files().map(|(_, bytes)| full_hash(bytes));
        let hashes: Vec<u8> = texts.chain(assets).flat_map(u64::to_le_bytes).collect();
        format!("{:012x}", full_hash(&hashes) >> 16)
    }

    /// The node that plays first: the manifest's, or `Start` where the manifest names no start at all.
    pub fn first_node(&self) -> Option<String> {
        let start = self.project.start();
        start.node.or_else(|| (start.map.is_none() && self.program.has_node("Start")).then(|| "Start".into()))
    }
}

pub(crate) const SEARCHED_CELLS: f32 = 48.0;

/// The nearest comes first. Of equally near cells, one in front hides nothing.
pub(crate) fn footing_rank(grid: Grid, wanted: Cell, cell: Cell) -> (u32, u32, i32) {
    ((grid.centre(cell).distance_squared(grid.centre(wanted)) * 4.0).round() as u32, cell.y.abs_diff(wanted.y), -cell.y)
}

/// The free, passable cell nearest to `wanted`, or `wanted` itself if there is none nearby.
pub(super) fn nearest_footing(map: &Map, art: &Art, wanted: Cell) -> Cell {
    let grid = map.grid();
    let blocking = map.entities().filter(|(_, entity)| blocks(art, entity));
    let occupied: HashSet<Cell> = blocking.flat_map(|(_, entity)| super::cells_of(art, grid, entity)).collect();
    let nearest = |radius: f32| {
        let free = grid
            .disc(wanted, radius)
            .filter(|&cell| walking_cost(map, art, cell).is_some() && !occupied.contains(&cell));
        free.min_by_key(|&cell| footing_rank(grid, wanted, cell))
    };
    nearest(2.0).or_else(|| nearest(SEARCHED_CELLS)).unwrap_or(wanted)
}
