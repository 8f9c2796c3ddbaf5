//! Shapes, limits, symmetry, roads and rivers, and what the map says of walking.

use std::collections::BTreeSet;

use cartouche_editor::maps::{Minimap, Paint, Symmetry, Tip, Tool, survey};
use cartouche_editor::operations;
use cartouche_formats::map::{Cell, Entity, Grid, LayerId};

use super::{GRIDS, cells_with, ground, joined};
use crate::folder::Folder;
use crate::map_tools::{Painter, pointer, trees, water};

#[test]
fn each_shape_covers_its_cells() {
    let folder = Folder::starter();
    let mut painter = Painter::blank(&folder, "new", Grid::Square);
    for (tool, tip, size, is_hollow, path, count) in [
        (Tool::Brush, Tip::Round, 5, false, [(5, 5), (5, 5)], 21),
        (Tool::Brush, Tip::Square, 5, false, [(5, 5), (5, 5)], 25),
        (Tool::Brush, Tip::Diamond, 5, false, [(5, 5), (5, 5)], 13),
        (Tool::Line, Tip::Round, 1, false, [(1, 1), (8, 4)], 8),
        (Tool::Rectangle, Tip::Round, 1, false, [(7, 5), (2, 2)], 24),
        (Tool::Rectangle, Tip::Round, 1, true, [(7, 5), (2, 2)], 16),
        (Tool::Ellipse, Tip::Round, 1, false, [(2, 2), (6, 6)], 21),
        (Tool::Ellipse, Tip::Round, 1, true, [(2, 2), (6, 6)], 16),
    ] {
        (painter.tools.brush.tip, painter.tools.brush.is_hollow) = (tip, is_hollow);
        painter.stroke(tool, trees(), size, &path);
        assert_eq!(painter.woods().len(), count, "{tool:?} {tip:?} {is_hollow}");
        painter.editor.undo();
    }
}

#[test]
fn a_thin_or_ragged_brush_paints_less_evenly_on_every_grid() {
    for grid in GRIDS {
        let folder = Folder::starter();
        let mut painter = Painter::blank(&folder, "new", grid);
        let [whole, thin, ragged] = [(1.0, 0.0), (0.4, 0.0), (1.0, 1.0)].map(|(density, ragged)| {
            (painter.tools.brush.density, painter.tools.brush.ragged) = (density, ragged);
            painter.stroke(Tool::Brush, trees(), 9, &[(6, 6)]);
            let woods = painter.woods();
            painter.editor.undo();
            woods
        });
        assert!(thin.is_subset(&whole) && (whole.len() / 5..whole.len() * 3 / 5).contains(&thin.len()), "{grid:?}");
        assert!(ragged != whole && ragged.contains(&Cell::new(6, 6)), "{grid:?}");
    }
}

#[test]
fn trees_go_on_grass_only_and_a_locked_layer_says_so() {
    let folder = Folder::starter();
    let mut painter = Painter::blank(&folder, "new", Grid::Square);
    painter.stroke(Tool::Rectangle, ground("dirt"), 1, &[(0, 0), (5, 11)]);
    painter.tools.limits.under = Some(("ground".into(), "grass".into()));
    painter.stroke(Tool::Rectangle, trees(), 1, &[(0, 0), (11, 11)]);
    assert_eq!(painter.woods(), cells_with(painter.map(), LayerId::GROUND, "grass"));

    // Water would clear the trees, but for the limit to its own layer.
    painter.tools.limits.layer = Some("ground".into());
    painter.stroke(Tool::Replace, water(), 1, &[(8, 8)]);
    assert_eq!((painter.count(LayerId::GROUND, "water"), painter.woods().len()), (72, 72));
    painter.tools.limits.locked.insert("ground".into());
    let refusal = painter.tools.press(&mut painter.editor, &painter.file, &pointer((1, 1))).unwrap_err();
    assert_eq!(refusal.to_string(), "The ground layer is locked. Unlock it in Layers.");
}

#[test]
fn flatten_spreads_the_first_height_and_smooth_takes_the_edge_off_a_cliff() {
    for grid in GRIDS {
        let folder = Folder::starter();
        let mut painter = Painter::blank(&folder, "new", grid);
        painter.stroke(Tool::Rectangle, Paint::Height(5), 1, &[(0, 0), (5, 11)]);
        painter.stroke(Tool::Brush, Paint::Flatten, 1, &[(4, 0), (9, 0)]);
        assert_eq!(painter.map().level(Cell::new(9, 0)), 5);
        painter.stroke(Tool::Brush, Paint::Smooth, 5, &[(5, 6)]);
        let [high, low] = [5, 6].map(|x| painter.map().level(Cell::new(x, 6)));
        assert!(1 < low && low <= high && high < 5, "{grid:?}: {high} {low}");
    }
}

#[test]
fn every_symmetry_gives_each_player_the_same() {
    for (grid, symmetry) in
        GRIDS.into_iter().flat_map(|grid| Symmetry::all(grid).into_iter().map(move |symmetry| (grid, symmetry)))
    {
        let folder = Folder::starter();
        let mut painter = Painter::blank(&folder, "new", grid);
        painter.tools.symmetry = symmetry;
        painter.stroke(Tool::Brush, trees(), 1, &[(3, 3)]);
        painter.stroke(Tool::Brush, Paint::Entity { kind: "well".into(), preset: None }, 1, &[(7, 3)]);
        let players = match symmetry {
            Symmetry::None => 1,
            Symmetry::FourCorners => 4,
            Symmetry::Round(times) => usize::from(times),
            _ => 2,
        };
        let (centre, woods) = (symmetry.centre(painter.map()), painter.woods());
        let from_centre = |cell: Cell| grid.centre(cell).distance(centre);
        assert_eq!((woods.len(), painter.map().entities().count()), (players, players), "{grid:?} {symmetry:?}");
        assert!(
            woods.iter().all(|&cell| (from_centre(cell) - from_centre(Cell::new(3, 3))).abs() < 1e-3),
            "{grid:?} {symmetry:?}"
        );
    }
}

#[test]
fn a_road_bridges_a_river_and_joins_one_that_it_stops_short_of() {
    for grid in GRIDS {
        let folder = Folder::starter();
        let mut painter = Painter::blank(&folder, "new", grid);
        painter.stroke(Tool::Rectangle, Paint::Height(3), 1, &[(0, 9), (11, 11)]);
        painter.use_tool(Tool::River, &[(4, 0), (6, 11)]);
        let river = cells_with(painter.map(), LayerId::GROUND, "water");
        assert!(
            joined(painter.map(), &river, Cell::new(4, 0)) == river
                && river.iter().all(|&cell| painter.map().level(cell) == 1)
        );

        painter.use_tool(Tool::Road, &[(0, 4), (11, 4)]);
        painter.use_tool(Tool::Road, &[(9, 0), (9, 2)]);
        let bridges = cells_with(painter.map(), LayerId::COVER, "bridge");
        let ways: BTreeSet<Cell> = &cells_with(painter.map(), LayerId::GROUND, "road") | &bridges;
        assert!(
            !bridges.is_empty() && bridges.is_subset(&river) && joined(painter.map(), &ways, Cell::new(0, 4)) == ways,
            "{grid:?}"
        );
    }
}

#[test]
fn the_ruler_counts_travel_cost_and_a_wall_cuts_land_off_from_the_start() {
    let folder = Folder::starter();
    let mut painter = Painter::blank(&folder, "new", Grid::Square);
    let cost = |painter: &Painter| {
        survey::measure(painter.map(), painter.editor.art(), [Cell::new(1, 5), Cell::new(9, 5)]).map(|walk| walk.cost)
    };
    assert_eq!((cost(&painter), survey::reachable(painter.map(), painter.editor.art())), (Some(8.0 * 2.0), None));
    painter.stroke(Tool::Line, Paint::Value { layer: "cost".into(), value: "4".into() }, 1, &[(5, 0), (5, 11)]);
    assert_eq!(cost(&painter), Some(7.0 * 2.0 + 4.0));
    painter.stroke(Tool::Line, Paint::Cover("wall".into()), 1, &[(7, 0), (7, 11)]);
    painter.put("start", Entity::new("start", Cell::new(1, 1)));
    assert_eq!(
        (cost(&painter), survey::reachable(painter.map(), painter.editor.art()).unwrap().count()),
        (None, 7 * 12)
    );
}

/// Tiled's issue 4185. The time itself is in the benchmark.
#[test]
fn a_stroke_redraws_no_more_of_the_minimap_on_a_large_map_than_on_a_small_one() {
    let [small, large] = [64, 1024].map(|side| {
        let folder = Folder::starter();
        let (mut painter, mut minimap) = (Painter::blank(&folder, "new", Grid::Square), Minimap::default());
        painter.change(|map| operations::resized(map, [0, 0, side - 12, side - 12]));
        let before = painter.map().clone();
        minimap.update(&before, painter.editor.art());
        painter.stroke(Tool::Brush, water(), 5, &[(20, 20), (40, 20)]);
        let pixels: usize =
            minimap.update(painter.map(), painter.editor.art()).iter().map(|patch| patch.rgb.len() / 3).sum();
        (painter.map().changed_blocks(&before).len(), pixels)
    });
    assert_eq!((small, large), ((2, 2 * 32 * 32), (2, 2 * 8 * 8)));
}

#[test]
fn a_slanting_road_crosses_a_lake_by_a_bridge_with_one_bend() {
    let folder = Folder::starter();
    let mut painter = Painter::blank(&folder, "new", Grid::Square);
    painter.stroke(Tool::Rectangle, ground("water"), 1, &[(3, 0), (8, 11)]);
    painter.use_tool(Tool::Road, &[(0, 2), (11, 8)]);
    let bridge = cells_with(painter.map(), LayerId::COVER, "bridge");
    let has = |cell: &Cell, x: i32, y: i32| {
        [-1, 1].iter().any(|way| bridge.contains(&Cell::new(cell.x + x * way, cell.y + y * way)))
    };
    assert_eq!(bridge.iter().filter(|cell| has(cell, 1, 0) && has(cell, 0, 1)).count(), 1);
    assert!(survey::measure(painter.map(), painter.editor.art(), [Cell::new(0, 2), Cell::new(11, 8)]).is_some());
}

#[test]
fn a_ragged_rectangle_keeps_its_middle_and_loses_its_straight_edge() {
    let folder = Folder::starter();
    let mut painter = Painter::blank(&folder, "new", Grid::Square);
    painter.tools.brush.ragged = 1.0;
    painter.stroke(Tool::Rectangle, trees(), 1, &[(2, 2), (9, 9)]);
    let (woods, block) =
        (painter.woods(), |low, high| (low..=high).flat_map(|y| (low..=high).map(move |x| Cell::new(x, y))).collect());
    assert!(woods.is_superset(&block(4, 7)) && woods != block(2, 9));
}
