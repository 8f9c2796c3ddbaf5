//! Battles within a playthrough of the sample.

use cartouche_editor::operations::Template;
use cartouche_formats::Value;
use cartouche_formats::map::Cell;
use cartouche_runtime::battle::{Command, Event, Side};
use cartouche_runtime::world::{Game, Start};

use crate::folder::Folder;
use crate::playing::spoken;

fn game(folder: &Folder, start: Start) -> Game {
    let mut editor = folder.open();
    editor.settle();
    Game::new(editor.analysis().build.clone(), &start, 3)
}

fn at(x: i32, y: i32) -> Start {
    Start::Cell { map: "valley".into(), cell: Cell::new(x, y) }
}

/// Returns what was said, up to the next choice.
fn listen(game: &mut Game) -> String {
    let mut said = String::new();
    while game.talk().is_some_and(|talk| talk.options.is_empty()) {
        said += spoken(game).unwrap();
        game.advance();
    }
    said
}

fn fight_out(game: &mut Game) -> String {
    let mut said = String::new();
    while let Some(command) = game.fight().unwrap().battle.suggestion() {
        for event in game.order(&command).unwrap() {
            if let Event::Talk(node) = event {
                assert_eq!(game.fight().unwrap().talks.front(), Some(&node));
                game.input(cartouche_runtime::world::Input::Interrupt);
                said += &listen(game);
            }
        }
    }
    said
}

fn concede(game: &mut Game, side: Side) -> String {
    game.order(&Command::Concede(side)).unwrap();
    game.leave_fight();
    listen(game)
}

fn named<'a>(game: &'a Game, name: &str) -> Option<&'a cartouche_formats::map::Entity> {
    game.entities().map(|(_, entity)| entity).find(|entity| entity.text("name") == Some(name))
}

#[test]
fn a_stage_carries_its_survivors_over_and_the_story_hears_the_result() {
    let folder = Folder::of(Template::Sample);
    folder.change(
        "maps/first barge.toml",
        "# row 0\n",
        "# row 0\ncue = { kind = \"battle-event\", x = 0, y = 0, fields = { round = 1, talk = \"Shout\" } }\n",
    );
    folder.write(
        "story/shout.yarn",
        "title: Shout\n---\n<<declare $shouted = false>>\n<<set $shouted to true>>\nAhoy.\n===\n",
    );
    for wins in [true, false] {
        let mut game = game(&folder, Start::Node("TheBarges".into()));
        listen(&mut game);
        game.choose(0);
        listen(&mut game);
        assert_eq!(fight_out(&mut game), "Ahoy.");
        let counts = |game: &Game| {
            game.fight()
                .unwrap()
                .battle
                .standing()
                .filter(|(_, stack)| stack.side == Side::Attacker)
                .map(|(_, stack)| stack.count())
                .collect::<Vec<u32>>()
        };
        let survivors = counts(&game);
        game.leave_fight();
        assert!(listen(&mut game).starts_with("One down.") && game.experience() > 0);
        assert!(survivors.iter().sum::<u32>() < 51 && counts(&game) == survivors && game.fight().unwrap().part == 2);
        let said = concede(&mut game, if wins { Side::Defender } else { Side::Attacker });
        assert!(
            said.starts_with(if wins { "That's Ludden's bread" } else { "Everybody out" }) && game.fight().is_none(),
            "{said}"
        );
        assert_eq!(
            ["$battle_won", "$freed_the_barges", "$shouted"].map(|name| game.runner().get(name)),
            [wins, wins, true].map(|value| Some(Value::Bool(value)))
        );
    }
}

#[test]
fn an_encounter_can_be_paid_off_or_fought_on_its_pinned_map_until_it_is_beaten() {
    let folder = Folder::of(Template::Sample);
    let meet = |game: &mut Game, choice: usize| {
        assert!(game.walk_to(Cell::new(11, 23)));
        game.tick(30.0);
        listen(game);
        game.choose(choice);
        listen(game);
    };
    let mut paid = game(&folder, at(12, 21));
    meet(&mut paid, 0);
    assert!(paid.fight().is_none() && named(&paid, "Gurney's toll").is_none());

    let mut game = game(&folder, at(12, 21));
    meet(&mut game, 1);
    assert!(game.fight().unwrap().map.entity(&"tollman1".into()).is_some() && !game.walk_to(Cell::new(12, 20)));
    assert!(concede(&mut game, Side::Attacker).contains("a survey of their strength") && game.experience() == 0);
    meet(&mut game, 1);
    assert!(concede(&mut game, Side::Defender).starts_with("Road's open.") && named(&game, "Gurney's toll").is_none());
    assert_eq!((game.experience(), game.level()), (111, 1));
}

#[test]
fn wolves_roam_near_their_place_and_attack_a_party_that_comes_close() {
    let folder = Folder::of(Template::Sample);
    let mut game = game(&folder, at(12, 15));
    let mut places = std::collections::BTreeSet::new();
    for turn in 0..20 {
        game.walk_to(Cell::new([17, 13][turn % 2], 14));
        game.tick(30.0);
        places.insert(named(&game, "Flood wolves").unwrap().cell);
    }
    assert!(
        game.fight().is_none()
            && places.len() > 2
            && places.iter().all(|cell| cell.x.abs_diff(4).max(cell.y.abs_diff(17)) <= 2),
        "{places:?}"
    );
    for goal in [(7, 16), (2, 18), (7, 16), (2, 18)] {
        game.walk_to(Cell::new(goal.0, goal.1));
        game.tick(30.0);
    }
    assert_eq!(game.fight().unwrap().battle.stacks().iter().filter(|stack| &*stack.kind == "wolf").count(), 3);

    for (from, is_west) in [(7, true), (1, false)] {
        let folder = Folder::of(Template::Sample);
        folder.change("maps/valley.toml", "roams = 2", "roams = 0");
        let mut game = self::game(&folder, at(from, if is_west { 17 } else { 19 }));
        game.walk_to(Cell::new(4, 17));
        game.tick(30.0);
        let stacks = game.fight().unwrap().battle.stacks();
        assert_eq!(stacks[stacks.len() - 1].cell.x < stacks[0].cell.x, is_west);
    }
}

#[test]
fn a_battle_command_takes_its_names_with_or_without_quotes() {
    let art = game(&Folder::of(Template::Sample), Start::Beginning).build().art.clone();
    let read = |text| cartouche_runtime::world::Matchup::of_command(&art, text).map(|own| (own.defender, own.map));
    for text in ["battle wolf-pack first barge", r#" battle  "wolf-pack" "first barge" "#] {
        assert_eq!(read(text), Some((Some("wolf-pack".into()), Some("first barge".into()))));
    }
    assert_eq!(read("battle first barge"), Some((None, Some("first barge".into()))));
    assert_eq!([read("battle"), read("battles")], [Some((None, None)), None]);
}

#[test]
fn a_region_pins_a_map_and_a_battle_that_cannot_begin_says_why() {
    let folder = Folder::of(Template::Sample);
    folder.write(
        "story/more.yarn",
        "title: Ambush\n---\n<<battle wolf-pak>>\nWon: {$battle_won}\n<<battle wolf-pack>>\n===\n",
    );
    let mut painter = crate::map_tools::Painter::on(&folder, "valley");
    let mut map = painter.map().clone();
    map.replace_entity(
        &"all".into(),
        Some(cartouche_formats::map::Entity::new("region", Cell::new(0, 19)).with("battlefield", "first barge")),
    );
    map.fill(cartouche_formats::map::LayerId::REGION, "all");
    painter.editor.perform("Pin", vec![cartouche_editor::Edit::map(&painter.file, map)]).unwrap();
    painter.editor.save().unwrap();
    let mut game = game(&folder, Start::Node("Ambush".into()));
    assert_eq!(listen(&mut game).to_lowercase(), "false");
    let notices: Vec<String> = game.take_notices().into_iter().map(|notice| notice.text).collect();
    assert!(
        notices[0].starts_with("The battle cannot begin. There is no army or battle map “wolf-pak”.")
            && notices[0].contains("wolf-pack")
    );
    assert!(notices[1].contains("The defender has no deployment cells"), "{notices:?}");
}
