//! The party on a map, and the talks that it walks into.

use cartouche_editor::maps::Tool;
use cartouche_formats::map::{Cell, Grid, LayerId};
use cartouche_runtime::world::{Game, Start, find_path};

use crate::folder::Folder;
use crate::map_tools::{Painter, water};

const PEDLAR: Cell = Cell::new(13, 11);

pub fn spoken(game: &Game) -> Option<&str> {
    Some(&game.talk()?.line.as_ref()?.text)
}

fn meet(game: &mut Game, cell: Cell) {
    assert!(game.walk_to(cell));
    game.tick(60.0);
}

#[test]
fn a_path_goes_round_water_and_never_cuts_its_corner() {
    let folder = Folder::starter();
    let mut painter = Painter::blank(&folder, "new", Grid::Square);
    let deep = cartouche_editor::maps::Paint::Ground { biome: "temperate".into(), name: "deep-water".into() };
    painter.stroke(Tool::Brush, deep.clone(), 1, &[(5, 0), (5, 9)]);
    let path = |painter: &Painter| {
        find_path(painter.map(), painter.editor.art(), Cell::new(4, 0), Cell::new(6, 0), false, |_| false)
    };
    let found = path(&painter).unwrap();
    assert!(found.windows(3).any(|steps| steps == [Cell::new(4, 10), Cell::new(5, 10), Cell::new(6, 10)]), "{found:?}");
    painter.stroke(Tool::Brush, deep, 1, &[(6, 10), (7, 11)]);
    assert_eq!(path(&painter), None);
}

#[test]
fn what_is_learned_counts_once_and_changes_a_later_talk_and_who_is_there() {
    let folder = Folder::starter();
    let script = "title: Start\n---\n===\ntitle: Roads\nkind: topic\n---\n<<declare $ford = false>>\n<<declare $roads = 2 * number($ford)>>\n===\n\
                  title: Pedlar\n---\nPedlar: You know {$roads}.\n<<set $ford to true>>\n===\n";
    folder.write("story/main.yarn", script);
    folder.change(
        "maps/meadow.toml",
        "# row 13\n",
        "# row 13\nw1 = { kind = \"well\", x = 2, y = 13, fields = { when = \"$ford\" } }\n",
    );
    let mut game = Game::new(folder.open().analysis().build.clone(), &Start::Beginning, 1);
    for (line, entities, notices) in [("You know 0.", 2, 1), ("You know 2.", 3, 0), ("You know 2.", 3, 0)] {
        assert_eq!(game.entities().count(), entities);
        meet(&mut game, PEDLAR);
        assert_eq!(spoken(&game), Some(line));
        game.advance();
        assert_eq!((game.take_notices().len(), game.talk()), (notices, None));
    }
}

#[test]
fn an_edit_shows_in_a_running_game_which_keeps_its_place() {
    let folder = Folder::starter();
    let mut game = Game::new(folder.open().analysis().build.clone(), &Start::Map("meadow".into()), 1);
    meet(&mut game, PEDLAR);
    let stood = game.party().unwrap().cell;
    folder.change("story/main.yarn", "but grass", "but weeds");
    let mut painter = Painter::on(&folder, "meadow");
    painter.stroke(Tool::Brush, water(), 1, &[(2, 2)]);
    painter.editor.settle();
    game.reload(painter.editor.analysis().build.clone());
    assert!(spoken(&game).unwrap().contains("but weeds"));
    assert_eq!(
        (game.party().unwrap().cell, &**game.map().unwrap().get(LayerId::GROUND, Cell::new(2, 2))),
        (stood, "water")
    );
}

#[test]
fn everyone_in_the_sample_can_be_walked_to() {
    let folder = Folder::of(cartouche_editor::operations::Template::Sample);
    let game = Game::new(folder.open().analysis().build.clone(), &Start::Map("valley".into()), 1);
    let talkers: Vec<_> = game.map().unwrap().entities().filter(|(_, entity)| game.talk_of(entity).is_some()).collect();
    assert!(talkers.len() >= 4);
    talkers.iter().for_each(|(_, entity)| assert!(game.path_to(entity.cell).is_some(), "{entity:?}"));
}
