//! Seeded random maps, proved and then walked cell by cell in the real game.

use std::collections::{BTreeSet, HashMap};

use cartouche_formats::map::{Cell, Entity, Grid, LayerId, Map};
use cartouche_runtime::battle::{Command, Phase};
use cartouche_runtime::prove::{Control, Kind, Verdict, prove};
use cartouche_runtime::world::{Build, Game, Input, Start};
use fastrand::Rng;
use serde_json::json;

use super::{ids, messages, scope};
use crate::folder::{Folder, cases};
use crate::playtests::build;

const MAPS: [&str; 2] = ["here", "there"];
const TALKS: usize = 6;

fn map(name: &str, random: &mut Rng) -> Map {
    let grid = if random.usize(..4) == 0 { Grid::HexRows(Default::default()) } else { Grid::Square };
    let mut map = Map::new(grid, 5, 3, 0);
    let mut cells: Vec<Cell> = map.cells().collect();
    random.shuffle(&mut cells);
    for &cell in &cells[7..] {
        match random.usize(..6) {
            0..=2 => map.set(LayerId::GROUND, cell, "water"),
            3 => map.set(LayerId::HEIGHT, cell, &random.usize(1..3).to_string()),
            _ => None,
        };
    }
    cells[9..12].iter().for_each(|&cell| drop(map.set(LayerId::REGION, cell, &format!("{name}1"))));
    for (index, &cell) in cells[..6].iter().enumerate() {
        let mut entity = match (index, random.usize(..8)) {
            (0, _) => Entity::new("start", cell),
            (1, _) => Entity::new("region", cell),
            (_, 0) => Entity::new("gate", cell).with("needs", "key"),
            (_, 1) => Entity::new("pickup", cell).with("gives", "key"),
            (_, 2) => Entity::new("cave-mouth", cell).with("map", MAPS[usize::from(name == "here")]),
            (_, 3) => Entity::new("encounter", cell).with("won", &format!("Talk{}", random.usize(..TALKS))),
            (_, 4) => Entity::new("character", cell).with("character", "Pedlar"),
            _ => Entity::new("signpost", cell),
        };
        if index > 0 && random.usize(..3) > 0 {
            entity = entity.with("talk", &format!("Talk{}", random.usize(..TALKS)));
        }
        if index > 0 && random.usize(..3) == 0 {
            entity = entity.with("when", random.choice(["$a", "not $a", "$b", "not $b"]).unwrap());
        }
        map.replace_entity(&format!("{name}{index}").as_str().into(), Some(entity));
    }
    map
}

fn story(random: &mut Rng) -> String {
    let mut text = "title: Key\nkind: item\n---\n<<declare $key = false>>\n===\ntitle: End\ntags: ending\n---\n<<declare $a = false>>\n<<declare $b = false>>\nOver. #line:end\n===\n".to_owned();
    for talk in 0..TALKS {
        let (map, thing) =
            (random.choice(MAPS).unwrap(), format!("{}{}", random.choice(MAPS).unwrap(), random.usize(2..6)));
        let mut effect = || match random.usize(..20) {
            0..=4 => format!("set ${} to {}", random.choice(["a", "b"]).unwrap(), random.usize(..4) > 0),
            5 => random.choice(["give key", "take key"]).unwrap().into(),
            6 => format!("remove {thing}"),
            7 => format!("travel {map}"),
            8 => format!("terrain {map}1 {}", random.choice(["water", "grass"]).unwrap()),
            9 => random.choice(["join Pedlar", "leave Pedlar", "battle"]).unwrap().into(),
            10 => format!("move {} {},1", random.choice([&*thing, "party"]).unwrap(), random.usize(..5)),
            11 => format!("spawn signpost {},2 Talk{}", random.usize(..5), random.usize(..TALKS)),
            12 => "jump End".into(),
            _ => "sound gate".into(),
        };
        let (first, second, test) =
            (effect(), effect(), random.choice(["$a", "$b", "$key", "$battle_won", "not $a"]).unwrap());
        let header = if random.usize(..12) == 0 { format!("kind: hub\nmap: {map}\n") } else { String::new() };
        text += &format!(
            "title: Talk{talk}\n{header}---\nHello. #line:a{talk}\n<<{first}>>\n<<if {test}>>\n    So. #line:b{talk}\n    <<{second}>>\n<<endif>>\n===\n"
        );
    }
    text
}

/// The lines that can be shown and whether there is a trap, if the states are few enough to list.
fn search(build: &Build) -> (BTreeSet<String>, Option<bool>) {
    let mut states = vec![Game::new(build.clone(), &Start::Beginning, 0).save()];
    let (mut known, mut sources, mut ended, mut reached) =
        (HashMap::new(), vec![Vec::<usize>::new()], Vec::<usize>::new(), BTreeSet::new());
    for next in 0..500 {
        let Some(save) = states.get(next).cloned() else {
            let mut is_saved = vec![false; states.len()];
            while let Some(own) = ended.pop() {
                ended.extend(sources[own].iter().filter(|_| !is_saved[own]));
                is_saved[own] = true;
            }
            return (reached, Some(is_saved.contains(&false)));
        };
        let game = Game::load(build.clone(), &save);
        reached.extend(game.talk().and_then(|talk| talk.line.as_ref()?.id.clone()));
        ended.extend(game.ending().map(|_| next));
        let inputs: Vec<Input> = match (game.talk(), game.fight(), game.party().zip(game.map())) {
            (Some(_), ..) => vec![Input::Advance],
            (_, Some(_), _) => vec![Input::Settle(true), Input::Settle(false)],
            (.., Some((party, map))) => map.grid().steps(party.cell).chain([party.cell]).map(Input::Walk).collect(),
            _ => Vec::new(),
        };
        for input in inputs {
            let mut game = Game::load(build.clone(), &save);
            if !game.input(input) {
                continue;
            }
            while game.input(Input::Step) {}
            if game.fight().is_some_and(|fight| fight.battle.phase() == Phase::Deploying) {
                game.input(Input::Order(Command::Begin));
            }
            let mut key = json!(game.state());
            for path in [
                "/backlog",
                "/fight/battle",
                "/fight/venue/site",
                "/fight/venue/unlocked",
                "/story/visits",
                "/world/paused/visits",
                "/world/party/facing",
                "/world/truce",
                "/world/fought",
                "/world/checkpoint",
                "/talk/is_seen",
            ] {
                key.pointer_mut(path).map(serde_json::Value::take);
            }
            let index = *known.entry(key.to_string()).or_insert_with(|| {
                states.push(game.save());
                sources.push(Vec::new());
                states.len() - 1
            });
            sources[index].push(next);
        }
    }
    (reached, None)
}

#[test]
fn the_prover_agrees_with_an_exhaustive_walk_of_the_real_game() {
    let (mut whole, mut settled, mut dead, mut traps) = (0, 0, 0, 0);
    let (first, count) = std::env::var("CARTOUCHE_SEED").map_or((0, cases(5)), |seed| (seed.parse().unwrap(), 1));
    for seed in first..first + count {
        let random = &mut Rng::with_seed(seed);
        let (story, [here, there]) = (story(random), MAPS.map(|name| map(name, random).text().into_owned()));
        let files = [
            ("a.yarn", &*story),
            ("maps/here.toml", &here),
            ("maps/there.toml", &there),
            ("characters.toml", "[Pedlar]\n"),
            ("cartouche.toml", "format = 1\n[start]\nmap = \"here\"\n"),
        ];
        let (build, problems) = Build::new(build(&Folder::with(&files)).project);
        assert!(problems.iter().all(|own| !own.is_error()), "{problems:?}");
        let (proof, (reached, has_trap)) = (prove(&build, &scope(&build), &Control::default()), search(&build));
        let context = format!("seed {seed}\n{story}\n{here}\n{there}\n{:#?}", messages(&proof));
        assert_eq!(&ids(&proof, Kind::Unreachable) & &reached, BTreeSet::new(), "{context}");
        if let Some(has_trap) = has_trap {
            assert_eq!(proof.lines[0], (&reached - &ids(&proof, Kind::Unknown)).len(), "{context}");
            assert_ne!(proof.no_traps, Some(if has_trap { Verdict::Proved } else { Verdict::Refuted }), "{context}");
            (whole, settled, traps) = (whole + 1, settled + u64::from(proof.is_complete), traps + u64::from(has_trap));
        }
        dead += ids(&proof, Kind::Unreachable).len();
    }
    println!("{count} worlds: {whole} walked whole, {settled} of those settled; {dead} dead lines, {traps} with traps");
    assert!(count == 1 || (whole > count / 2 && settled * 10 > whole * 8 && traps < whole));
}
