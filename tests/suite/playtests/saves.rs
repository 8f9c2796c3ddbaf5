//! Profiles, checkpoints and the running save, and what becomes of files that are damaged or foreign.

use std::io::{BufRead, BufReader};
use std::process::{Command, Stdio};

use cartouche_formats::map::LayerId;
use cartouche_formats::{FilePath, Value};
use cartouche_runtime::battle::{Command as Order, Side};
use cartouche_runtime::save::{Home, Save, Session};
use cartouche_runtime::world::{Build, Game, Input, Start};

use super::{begin, build, number, play, problems, sample, story, wander};
use crate::folder::{Folder, cases};
use crate::playing::spoken;

fn through_json(save: &Save) -> Save {
    serde_json::from_str(&serde_json::to_string(save).unwrap()).unwrap()
}

#[test]
fn a_game_that_is_saved_and_loaded_after_every_move_plays_as_one_that_is_not() {
    let build = build(&sample());
    for seed in 0..cases(150) {
        let [mut straight, mut loaded] = [(); 2].map(|()| Game::new(build.clone(), &Start::Beginning, seed));
        for _ in 0..700 {
            loaded = Game::load(build.clone(), &through_json(&loaded.save()));
            wander(&mut straight, 1);
            wander(&mut loaded, 1);
            assert!(loaded.save() == straight.save(), "seed {seed} parts at {}", straight.sight());
            assert_eq!(problems(&mut loaded), [""; 0]);
        }
    }
}

/// The player's moves follow from its state, so the save that it leaves must be one of an unbroken game's.
#[test]
fn the_player_is_killed_at_random_moments_and_resumes_each_time() {
    let (folder, random) = (sample(), &mut fastrand::Rng::with_seed(6));
    let (build, path) = (build(&folder), folder.join(".home/saves/Autoplay.json"));
    let mut unbroken = Game::new(build.clone(), &Start::Beginning, 5);
    let (mut in_talks, mut in_battles, kills) = (0, 0, cases(30).clamp(20, 200));
    for _ in 0..kills {
        let mut command = Command::new(env!("CARGO_BIN_EXE_cartouche-player-tested"));
        command.args([".", "--data", ".home", "--seed", "5", "--autoplay", "1000000"]).current_dir(folder.path());
        let mut player = command.stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap();
        let mut lines = BufReader::new(player.stdout.take().unwrap()).lines().map(Result::unwrap);
        let resumed_at = unbroken.profile().statistics.moves;
        let first = lines.next().unwrap();
        assert!([resumed_at, resumed_at + 1].iter().any(|moves| first.starts_with(&format!("{moves}: "))), "{first}");
        crate::folder::eventually(|| path.exists());
        lines.by_ref().take(random.usize(..200)).for_each(drop);
        std::thread::sleep(std::time::Duration::from_micros(random.u64(..30_000)));
        player.kill().unwrap();
        assert_eq!(String::from_utf8(player.wait_with_output().unwrap().stderr).unwrap(), "");

        let save = Save::read(&path, &build.project).unwrap();
        // Waiting is not counted as a move, so several states can have one count.
        let moves = save.profile.statistics.moves;
        while unbroken.profile().statistics.moves < moves || save != through_json(&unbroken.save()) {
            assert!(unbroken.profile().statistics.moves <= moves, "the save is none before {}", unbroken.sight());
            wander(&mut unbroken, 1);
        }
        (in_talks, in_battles) =
            (in_talks + u32::from(save.state.line().is_some()), in_battles + u32::from(save.state.is_in_battle()));
    }
    println!(
        "{kills} kills over {} moves: {in_talks} in a talk, {in_battles} in a battle",
        unbroken.profile().statistics.moves
    );
    assert!(kills < 200 || (in_talks > 0 && in_battles > 0));
    assert!(unbroken.profile().statistics.moves > 0);
}

#[test]
fn every_one_of_sixty_hubs_can_be_gone_back_to_and_the_other_road_is_kept() {
    let hub = |index: usize| {
        format!(
            "===\ntitle: H{index}\nkind: hub\n---\n-> Left\n    <<set $lefts += 1>>\n-> Right\n<<jump H{}>>\n",
            index + 1
        )
    };
    let hubs: String = (0..60).map(hub).collect();
    let folder =
        story(&format!("<<declare $lefts = 0>>\n<<jump H0>>\n{hubs}===\ntitle: H60\ntags: ending\n---\nOver."));
    let mut game = begin(&folder);
    play(&mut game, &["Left"; 60]);
    play(&mut game, &["Over."]);
    assert!(game.input(Input::Rewind(10)));
    play(&mut game, &["Right"; 2]);
    let mut game = Game::load(build(&folder), &through_json(&game.save()));
    let road: Vec<usize> = game.profile().road(game.checkpoint()).collect();
    assert_eq!((&road[..4], number(&game, "$lefts")), (&[62, 61, 10, 9][..], 10.0));
    for index in 0..60 {
        assert!(game.input(Input::Rewind(index)));
        assert_eq!((game.runner().node(), number(&game, "$lefts")), (Some(&*format!("H{index}")), index as f64));
    }
    play(&mut game, &["Left", "Over."]);
    assert_eq!((game.profile().checkpoints.len(), game.input(Input::Rewind(60))), (63, false));
}

#[test]
fn a_battle_goes_on_over_a_repainted_field_and_can_be_fought_again_apart_from_the_story() {
    let folder = sample();
    let mut game = Game::new(build(&folder), &Start::Map("the ford".into()), 1);
    wander(&mut game, 12);
    let healths = |game: &Game| Vec::from_iter(game.fight().unwrap().battle.stacks().iter().map(|stack| stack.health));
    let (before, mut project) = (healths(&game), game.build().project.clone());
    let map = project.document_mut(&FilePath::map("the ford")).unwrap().map_mut().unwrap();
    map.cells().filter(|cell| cell.x % 3 == 0).for_each(|cell| drop(map.set(LayerId::PASSABLE, cell, "no")));
    let mut game = Game::load(Build::new(project).0, &through_json(&game.save()));
    assert_eq!((healths(&game), problems(&mut game)), (before, vec![]));

    let mut game = begin(&story("<<battle war-band>>\n{$battle_won}\n<<declare $battle_won = false>>"));
    let end =
        |game: &mut Game, loser: Side| game.input(Input::Order(Order::Concede(loser))) && game.input(Input::LeaveFight);
    assert!(end(&mut game, Side::Attacker) && game.input(Input::Refight(0)) && game.talk().is_none());
    let mut game = Game::load(game.build().clone(), &through_json(&game.save()));
    assert!(end(&mut game, Side::Defender));
    assert_eq!((spoken(&game), game.experience(), game.profile().battles[0].is_won), (Some("False"), 0, true));
}

#[test]
fn a_save_follows_only_the_renames_that_it_has_not_seen() {
    let script = "title: Start\n---\n<<set $a to 1>>\n<<set $b to 2>>\n-> Go\n{$a} {$b}\n===\n";
    let folder = Folder::with(&[("a.yarn", script)]);
    folder.run("play . --text --choose= --save old.json").succeeded();
    ["rename . $a $c", "rename . $b $a", "rename . Start Door"]
        .into_iter()
        .for_each(|command| drop(folder.run(command).succeeded()));
    folder.run("play . --text --choose= --load old.json --save new.json").succeeded();
    folder.run("rename . $c $b").succeeded();
    for save in ["old.json", "new.json"] {
        let ran = folder.run(&format!("play . --text --choose 1 --load {save}"));
        assert_eq!((ran.out.lines().last(), &*ran.err), (Some("1 2"), ""));
    }
    folder.change("renames.toml", "variable", "Variable");
    folder.run("play . --text --load old.json").failed(1, "renames.toml:5");
}

#[test]
fn the_terminal_and_the_player_go_on_from_each_others_saves() {
    let folder = story("<<join Pedlar>>\na\n-> One\n-> Two\nb\n-> Three\n    <<set $n to 3>>");
    begin(&folder).save().write(&folder.join("s.json")).unwrap();
    assert!(folder.run("play . --text --load s.json --choose 2 --save s.json").succeeded().starts_with("a\n  1. One"));
    let build = build(&folder);
    let mut game = Game::load(build.clone(), &Save::read(&folder.join("s.json"), &build.project).unwrap());
    play(&mut game, &["Three"]);
    assert_eq!((game.runner().get("$n"), game.companions().len()), (Some(Value::Number(3.0)), 1));
}

#[test]
fn a_damaged_save_falls_back_and_is_never_overwritten() {
    let folder = story("a\nb\nc\nd");
    let open = || Session::open(build(&folder), Home::at(folder.join(".home")), "Ann", &Start::Beginning, 1);
    let step = |session: &mut Session| session.frame(Game::advance).map(|()| session.close().unwrap()).unwrap();
    step(&mut open());
    step(&mut open());
    let damaged = folder.read(".home/saves/Ann.json")[..200].to_owned();
    folder.write(".home/saves/Ann.json", &damaged);
    let mut session = open();
    let told = problems(&mut session.game).concat();
    assert!(told.contains("Ann.json is damaged") && told.ends_with("Play goes on from the save before it."), "{told}");
    assert_eq!(spoken(&session.game), Some("b"));
    step(&mut session);
    step(&mut open());
    assert_eq!((folder.read(".home/saves/Ann.json.damaged-1"), spoken(&open().game)), (damaged, Some("d")));
}

#[test]
fn a_save_of_another_project_or_a_newer_format_is_refused_by_name_and_kept() {
    let (folder, other) = (story("a"), sample());
    begin(&other).save().write(&folder.join("saves/theirs.json")).unwrap();
    begin(&folder).save().write(&folder.join("saves/ours.json")).unwrap();
    folder.write("saves/newer.json", folder.read("saves/ours.json").replacen("\"format\":1", "\"format\":9", 1));
    let before = folder.files();
    for flag in ["--load", "--save"] {
        folder
            .run(&format!("play . --text {flag} saves/theirs.json"))
            .failed(2, "theirs.json is a save of another project, “High Water”");
        folder.run(&format!("play . --text {flag} saves/newer.json")).failed(2, "newer.json was saved in format 9");
    }
    let mut session = Session::open(build(&folder), Home::at(folder.path().into()), "newer", &Start::Beginning, 1);
    assert!(problems(&mut session.game).concat().contains("newer.json was saved in format 9"));
    session.close().unwrap();
    assert_eq!(folder.files(), before);

    let verdicts = || Vec::from_iter(folder.run("saves . saves").out.lines().map(|line| line[..7].trim().to_owned()));
    assert_eq!(verdicts(), ["REFUSED", "ok", "REFUSED"]);
    folder.write("story/test.yarn", "title: Other\n---\nz\n===\n");
    assert_eq!(verdicts(), ["REFUSED", "moved", "REFUSED"]);
}

#[test]
fn a_save_with_any_number_changed_loads_or_is_refused_and_never_panics() {
    let (folder, random) = (sample(), &mut fastrand::Rng::with_seed(3));
    let mut game = Game::new(
        build(&folder),
        &Start::Fight { map: "valley".into(), cell: cartouche_formats::map::Cell::new(4, 17) },
        1,
    );
    for _ in 0..cases(1) {
        wander(&mut game, 1);
        let mut text =
            serde_json::to_string(&Save::of_story(&game.build().project, game.runner(), Some(game.save()))).unwrap();
        let starts = text
            .match_indices([':', '[', ','])
            .map(|(at, _)| at + 1)
            .filter(|&at| text.as_bytes()[at].is_ascii_digit());
        let start = random.choice(starts.take(400).collect::<Vec<_>>()).unwrap();
        let end = start + text[start..].find(|c: char| !c.is_ascii_digit()).unwrap();
        text.replace_range(start..end, ["0", "77", "32767", "65535", "4294967295", "-32768"][random.usize(..6)]);
        if let Ok(save) = serde_json::from_str::<Save>(&text) {
            let mut loaded = Game::load(game.build().clone(), &save);
            (0..5).for_each(|_| _ = loaded.input(loaded.whim()));
            assert!(loaded.party().is_some());
        }
    }
}
