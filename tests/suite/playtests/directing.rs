//! The commands by which a script directs the world, and the items, gates, quests and fog that rest on them.

use cartouche_editor::operations::{self, rename_map};
use cartouche_editor::story::{Symbol, rename};
use cartouche_formats::FilePath;
use cartouche_formats::map::{Cell, LayerId};
use cartouche_runtime::world::{Game, Input, Start, name_of};

use super::{begin, build, number, play, problems, sample, story};
use crate::folder::text;
use crate::playing::spoken;

const ITEMS: &str = "===\ntitle: Things\nkind: item\n---\n<<declare $coin = 0>>\n<<declare $lamp = false>>";

fn cell_of(game: &Game, name: &str) -> Option<Cell> {
    game.entities().find(|(_, entity)| name_of(entity) == name).map(|(_, entity)| entity.cell)
}

fn meet(game: &mut Game, name: &str) {
    assert!(game.walk_to(cell_of(game, name).unwrap()), "there is no way to {name}");
    game.tick(600.0);
}

fn hear_out(game: &mut Game) {
    while game.talk().is_some_and(|talk| talk.options.is_empty()) {
        game.advance();
    }
}

#[test]
fn entities_are_moved_spawned_and_removed_and_stay_so_in_a_save() {
    let folder = story(
        "<<move Pedlar 9,9>>\n<<spawn well 10,9 Pedlar>>\na\n<<remove well>>\n<<join Pedlar>>\nb\n<<leave Pedlar>>\nc",
    );
    let mut game = begin(&folder);
    let places = |game: &Game| ["Pedlar", "Well"].map(|name| cell_of(&Game::load(build(&folder), &game.save()), name));
    assert_eq!(places(&game), [Some(Cell::new(9, 9)), Some(Cell::new(10, 9))]);
    play(&mut game, &["a"]);
    assert_eq!((places(&game), game.companions()), ([None, None], &["Pedlar".to_owned()][..]));
    play(&mut game, &["b"]);
    assert_eq!((places(&game), problems(&mut game)), ([Some(Cell::new(9, 9)), None], vec![]));
}

#[test]
fn a_fade_and_a_wait_pause_the_talk_and_a_pan_lasts_until_its_end() {
    let mut game = begin(&story("<<fade out 2>>\n<<pan Pedlar>>\n<<wait 1>>\na"));
    assert_eq!((game.is_dark(), game.talk().unwrap().pause, game.focus()), (true, Some(2.0), None));
    game.advance();
    assert_eq!((game.talk().unwrap().pause, game.focus()), (Some(1.0), Some(Cell::new(13, 11))));
    game.advance();
    play(&mut game, &["a"]);
    assert_eq!((game.is_dark(), game.focus()), (false, None));
}

#[test]
fn items_are_variables_in_the_window_and_in_the_terminal() {
    let folder = story(&format!(
        "<<give coin 3>>\n<<take coin>>\n<<give lamp>>\n{{$coin}} {{$lamp}}\n<<take coin 9>>\n{{$coin}}\n{ITEMS}"
    ));
    let mut game = begin(&folder);
    let notices: Vec<String> = game.take_notices().into_iter().map(|notice| notice.text).collect();
    assert_eq!(notices, ["Gained: coin × 2", "Gained: lamp"]);
    play(&mut game, &["2 True", "0"]);
    assert!(folder.run("play . --text").succeeded().ends_with("2 True\n<<take coin 9>>\n0\n"));
}

#[test]
fn a_faulty_argument_is_pointed_at_and_in_play_is_left_out() {
    let folder = story(&format!(
        "<<give coim>>\n<<move Pedlar>>\n<<shake hard>>\n<<music wander now>>\n<<give {{\"coin\"}}>>\na\n{ITEMS}"
    ));
    folder.write("cartouche.toml", folder.read("cartouche.toml") + "[commands]\nshake = { strength = \"number\" }\n");
    let editor = folder.open();
    let found: Vec<_> = editor
        .analysis()
        .diagnostics
        .iter()
        .map(|own| (own.position.line, own.position.column, &*own.message))
        .collect();
    assert_eq!(
        found,
        [
            (3, 8, "There is no item “coim”. Did you mean “coin”?"),
            (4, 3, "<<move WHO TO>> lacks its TO."),
            (5, 9, "“hard” is not a number."),
            (6, 16, "“now” is one word too many for <<music MUSIC>>. Put quotes round a name with spaces."),
        ]
    );
    let mut game = begin(&folder);
    assert_eq!((problems(&mut game).len(), number(&game, "$coin"), spoken(&game)), (4, 1.0, Some("a")));
}

#[test]
fn a_rename_reaches_the_arguments_of_commands_and_the_presets() {
    let folder = story(&format!("<<give coin>>\n<<join Pedlar>>\n<<travel meadow Pedlar>>\n{ITEMS}"));
    folder.write("cartouche.toml", folder.read("cartouche.toml") + "[presets]\na = { coin = 1 }\nb = { coin = 2 }\n");
    let mut editor = folder.open();
    for (old, new) in [(Symbol::Variable("$coin".into()), "pennies"), (Symbol::Character("Pedlar".into()), "Old Tom")] {
        editor.perform("Rename", rename(editor.project(), editor.art(), &old, new).unwrap()).unwrap();
    }
    editor
        .perform("Rename", rename_map(editor.project(), editor.art(), &FilePath::map("meadow"), "the lea").unwrap())
        .unwrap();
    assert!(
        text(&editor, "story/test.yarn")
            .contains("<<give pennies>>\n<<join \"Old Tom\">>\n<<travel \"the lea\" \"Old Tom\">>")
    );
    assert!(text(&editor, "cartouche.toml").ends_with("a = { pennies = 1 }\nb = { pennies = 2 }\n"));
}

#[test]
fn a_key_opens_the_way_to_a_map_under_fog() {
    let folder = sample();
    let mut game = Game::new(build(&folder), &Start::Map("valley".into()), 1);
    meet(&mut game, "The inspection door");
    assert_eq!(game.take_notices().pop().unwrap().text, "Locked. It needs the gallery key.");
    meet(&mut game, "Osk's box of spares");
    hear_out(&mut game);
    assert_eq!(
        (number(&game, "$gallery_key"), cell_of(&game, "Osk's box of spares"), game.music()),
        (1.0, None, Some("wander"))
    );
    meet(&mut game, "The inspection door");
    hear_out(&mut game);
    let (start, end) = (game.party().unwrap().cell, cell_of(&game, "A tin box").unwrap());
    assert_eq!(
        (&*game.party().unwrap().map, game.has_seen(start), game.has_seen(end), game.music()),
        ("gallery", true, false, None)
    );
    meet(&mut game, "A tin box");
    let loaded = Game::load(build(&folder), &game.save());
    assert!(loaded.has_seen(start) && loaded.has_seen(end) && !loaded.has_seen(Cell::new(0, 0)));
    assert_eq!(game.profile().achievements, ["$due_diligence"]);
    hear_out(&mut game);
    play(&mut game, &["Run."]);
    hear_out(&mut game);
    assert_eq!((problems(&mut game), &*game.party().unwrap().map), (vec![], "valley"));
}

#[test]
fn a_flooded_region_stays_flooded_when_its_map_is_repainted_and_renamed() {
    let folder = sample();
    let mut game = Game::new(build(&folder), &Start::Node("SpillwayOpen".into()), 1);
    let ground = |game: &Game| game.map().unwrap().get(LayerId::GROUND, Cell::new(29, 23)).to_string();
    assert_ne!(ground(&game), "water");
    game.advance();
    let (mut project, art) = (game.build().project.clone(), game.build().art.clone());
    let party = game.party().unwrap().cell;
    let map = project.document_mut(&FilePath::map("valley")).unwrap().map_mut().unwrap();
    map.set(LayerId::GROUND, party, "deep-water");
    let edits = rename_map(&project, &art, &FilePath::map("valley"), "dale").unwrap();
    operations::apply(&mut project, edits).unwrap();
    let mut loaded = Game::load(cartouche_runtime::world::Build::new(project).0, &game.save());
    assert_eq!((ground(&loaded), problems(&mut loaded)), ("water".into(), vec![]));
    assert_eq!(loaded.map().unwrap().grid().distance(party, loaded.party().unwrap().cell), 1);
}

#[test]
fn an_unlocked_ability_goes_to_one_unit_and_into_its_battles() {
    let mut game = begin(&story("a\n<<unlock volley>>\nb\n<<battle war-band>>"));
    let equip = |unit: &str| Input::Equip(unit.into(), Some("volley".into()));
    assert!(!game.input(equip("knight")));
    play(&mut game, &["a"]);
    assert!(game.input(equip("knight")) && game.input(equip("spearman")));
    play(&mut game, &["b"]);
    let game = Game::load(game.build().clone(), &game.save());
    let stacks =
        game.fight().unwrap().battle.stacks().iter().filter(|stack| stack.unit.abilities.contains(&"volley".into()));
    let kinds: Vec<&str> = stacks.map(|stack| &*stack.kind).filter(|kind| *kind != "archer").collect();
    assert_eq!((kinds, game.music()), (vec!["spearman"], Some("battle")));
}
