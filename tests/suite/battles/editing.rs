//! The tools on a battle map.

use cartouche_editor::maps::{Paint, Symmetry, Tool};
use cartouche_formats::map::Grid;

use crate::folder::Folder;
use crate::map_tools::{Painter, water};

#[test]
fn deployment_is_painted_on_open_ground_and_mirrored_to_the_other_side_as_troops_are() {
    let folder = Folder::starter();
    let mut painter = Painter::blank(&folder, "new", Grid::Square);
    painter.tools.symmetry = Symmetry::LeftAndRight;
    painter.stroke(Tool::Brush, water(), 1, &[(0, 3)]);
    let paint = |kind: &str, preset: &str| Paint::Entity { kind: kind.into(), preset: Some(preset.into()) };
    for _ in 0..2 {
        painter.stroke(Tool::Rectangle, paint("deployment", "attacker"), 1, &[(0, 2), (1, 4)]);
    }
    painter.stroke(Tool::Brush, paint("troop", "archer"), 1, &[(1, 2)]);
    let count = |kind: &str, side: &str, is_west: bool| {
        painter
            .map()
            .entities()
            .filter(|(_, own)| own.kind == kind && own.text("side") == Some(side) && (own.cell.x < 6) == is_west)
            .count()
    };
    assert_eq!(
        [
            count("deployment", "attacker", true),
            count("deployment", "defender", false),
            count("troop", "attacker", true),
            count("troop", "defender", false),
            painter.map().entities().count()
        ],
        [5, 5, 1, 1, 12]
    );
}
