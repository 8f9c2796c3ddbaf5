use cartouche_editor::maps::{MapTools, Paint, Pointer, Tool, Turn};
use cartouche_formats::FilePath;
use cartouche_formats::map::{Cell, Entity, Facing, Grid, LayerId};
use cartouche_runtime::art::Art;
use cartouche_runtime::world::{self, Game, Misfit};

use super::fixtures::meadow;
use super::{build, field, walk};

fn building(kind: &str, x: i32, y: i32, facing: Facing) -> Entity {
    let mut entity = Entity::new(kind, Cell::new(x, y));
    entity.facing = facing;
    entity
}

#[test]
fn a_footprint_lies_behind_its_door_whichever_way_that_faces() {
    let bounds = |kind: &str, facing: Facing| {
        let cells = Vec::from_iter(world::cells_of(&Art::built_in(), Grid::Square, &building(kind, 0, 0, facing)));
        (cells.len(), [cells.iter().min(), cells.iter().max()].map(|own| own.map(|own| (own.x, own.y)).unwrap()))
    };
    let wanted = [[(-1, 0), (1, 1)], [(-1, -1), (0, 1)], [(-1, -1), (1, 0)], [(0, -1), (1, 1)]];
    assert_eq!(Facing::ALL.map(|facing| bounds("longhouse", facing)), wanted.map(|own| (6, own)));
    assert_eq!(
        (bounds("cottage", Facing::South), bounds("well", Facing::South)),
        ((4, [(-1, -1), (0, 0)]), (1, [(0, 0); 2]))
    );
}

#[test]
fn a_building_says_why_it_does_not_fit() {
    let mut map = meadow(24, Cell::new(0, 0), [("old", building("longhouse", 12, 12, Facing::South))]);
    map.set(LayerId::GROUND, Cell::new(3, 3), "water");
    map.set(LayerId::HEIGHT, Cell::new(8, 3), "2");
    map.set(LayerId::COVER, Cell::new(13, 3), "trees");
    let cases = [
        ((18, 18), None),
        ((23, 8), Some(Misfit::Edge)),
        ((4, 4), Some(Misfit::Water)),
        ((9, 4), Some(Misfit::Slope)),
        ((14, 4), Some(Misfit::Overlap("the trees".into()))),
        ((14, 12), Some(Misfit::Overlap("the longhouse".into()))),
        ((13, 2), Some(Misfit::Door)),
        ((12, 10), Some(Misfit::Door)),
        ((12, 14), Some(Misfit::OtherDoor("the longhouse".into()))),
    ];
    for ((x, y), wanted) in cases {
        assert_eq!(
            world::misfit(&map, &Art::built_in(), &building("longhouse", x, y, Facing::South), None).map(|own| own.0),
            wanted
        );
    }
}

#[test]
fn a_footprint_bars_the_party_and_the_prover_alike() {
    let entities = [
        ("own", building("longhouse", 4, 5, Facing::South)),
        ("far", Entity::new("well", Cell::new(4, 1)).with("talk", "Far")),
    ];
    let mut map = meadow(9, Cell::new(4, 8), entities);
    map.cells()
        .filter(|cell| cell.y == 4 && cell.x.abs_diff(4) > 1)
        .for_each(|cell| _ = map.set(LayerId::COVER, cell, "fence"));
    let (folder, game) = field(map, "title: Far\n---\nBehind the house.\n===\n");
    assert!(
        game.path_to(Cell::new(4, 2)).is_none()
            && folder.run("prove . --json").succeeded().contains("unreachable-entity")
    );
}

#[test]
fn walls_are_dragged_with_gates_at_roads_and_buildings_are_turned_and_refused() {
    let mut map = meadow(16, Cell::new(0, 0), []);
    (0..8).for_each(|y| _ = map.set(LayerId::GROUND, Cell::new(6, y), "road"));
    let (folder, _) = field(map, "");
    let (mut editor, mut tools, file) = (folder.open(), MapTools::default(), FilePath::map("field"));
    let mut drag = |tools: &mut MapTools, [from, to]: [(i32, i32); 2], shift: bool| {
        let at = |(x, y): (i32, i32)| Pointer { cell: Cell::new(x, y), shift, ..Pointer::default() };
        let done = tools.press(&mut editor, &file, &at(from)).and_then(|()| tools.drag(&mut editor, &file, &at(to)));
        tools.release(&mut editor, &file);
        tools
            .held_entity(editor.project().map("field").unwrap(), editor.art(), Cell::default())
            .iter()
            .for_each(|_| tools.turn(&mut editor, &file, Turn::Clockwise).unwrap());
        done.map(|()| editor.project().map("field").unwrap().clone()).map_err(|error| error.to_string())
    };
    tools.tool = Tool::Wall;
    drag(&mut tools, [(3, 2), (9, 9)], true).unwrap();
    tools.hold_suitably(&Art::built_in(), Paint::Cover("fence".into()));
    drag(&mut tools, [(10, 5), (14, 7)], false).unwrap();
    tools.tool = Tool::Road;
    let map = drag(&mut tools, [(12, 3), (12, 6)], false).unwrap();
    let row = |y: i32| {
        String::from_iter((2..15).map(|x| match &**map.get(LayerId::COVER, Cell::new(x, y)) {
            "none" => '.',
            "field-gate" => '/',
            other => other.chars().next().unwrap(),
        }))
    };
    assert_eq!([2, 5, 7, 9].map(row), [".wwwgwww.....", ".w.....wff/ff", ".w.....w....f", ".wwwwwww....."]);
    assert!(
        world::find_path(&map, &Art::built_in(), Cell::new(0, 0), Cell::new(5, 7), false, |_| false)
            .unwrap()
            .contains(&Cell::new(6, 2))
    );

    tools.hold(Paint::Entity { kind: "longhouse".into(), preset: None });
    assert_eq!(
        drag(&mut tools, [(6, 10); 2], false).unwrap_err(),
        "The longhouse does not fit there. It overlaps the wall."
    );
    let map = drag(&mut tools, [(6, 12); 2], false).unwrap();
    assert_eq!(map.entities().find(|(_, own)| own.kind == "longhouse").unwrap().1.facing, Facing::West);
}

#[test]
fn the_story_sets_a_building_on_fire_until_it_is_doused() {
    let entities = [("own", building("hall", 5, 5, Facing::South).with("name", "Moot").with("talk", "Fire"))];
    let (folder, mut game) = field(
        meadow(12, Cell::new(5, 9), entities),
        "title: Fire\n---\n<<burn Moot>>\nIt burns.\n<<douse Moot>>\nIt is out.\n===\n",
    );
    let flames = |game: &Game| {
        let (map, id, own) = (game.map().unwrap(), "own".into(), game.build());
        let entity = map.entity(&id).unwrap();
        world::flames(&own.art, &world::figure_of(&own.project, &own.art, map, &id, entity), entity).len()
    };
    assert_eq!(flames(&game), 0);
    walk(&mut game, Cell::new(5, 5));
    assert_eq!(flames(&Game::load(build(&folder), &game.save())), 4);
    game.advance();
    assert_eq!(flames(&game), 0);
}
