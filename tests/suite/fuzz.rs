//! Damages sound files at random, and reads and uses each as the program would. A failure leaves its input in a file.

use std::panic::{AssertUnwindSafe, catch_unwind, resume_unwind};
use std::path::Path;

use cartouche_editor::checks::{Analysis, CheckedArt};
use cartouche_formats::map::{Map, wesnoth};
use cartouche_formats::{Document, FilePath, Project};
use cartouche_runtime::save::{Report, Save};
use cartouche_runtime::world::{Build, Game, Start};
use fastrand::Rng;
use serde_json::Value;

use crate::folder::{Folder, cases};
use crate::keeping::fixtures;

#[rustfmt::skip]
const PIECES: [&str; 30] = [
    "\n", "\r\n", "\r", " ", "\t", "\"", "`", "\\", ",", "=", ":", "^", "#", "[", "]", "{", "}", "(", "<<", ">>", "-> ", "===\n", "---\n", "$", "-", ".", "門", "🐉", "\u{feff}", "\0",
];
const NUMBERS: [&str; 12] =
    ["0", "1", "-1", "255", "256", "32767", "-32768", "65535", "2147483647", "4294967295", "1e30", "0.5"];

fn damage(bytes: &mut Vec<u8>, random: &mut Rng) {
    let span = |random: &mut Rng| {
        let start = random.usize(..=bytes.len());
        let longest = 1 << random.u32(..8);
        start..(start + random.usize(..longest)).min(bytes.len())
    };
    let (here, there) = (span(random), span(random));
    let until = |from: usize, wanted: fn(&u8) -> bool| {
        bytes[from..].iter().position(wanted).map_or(bytes.len(), |at| from + at)
    };
    let line = |near: usize| {
        let start = until(near, |own| *own == b'\n');
        start..until((start + 1).min(bytes.len()), |own| *own == b'\n')
    };
    let (range, new): (_, Vec<u8>) = match random.u32(..12) {
        0 => (here, Vec::new()),
        1 => (here, bytes[there].into()),
        2 | 3 => (here.start..here.start, random.choice(PIECES).unwrap().into()),
        4 => (here.start..here.start, vec![random.u8(..)]),
        5 if random.u32(..4) == 0 => (here.start..bytes.len(), Vec::new()),
        5 | 6 => (line(here.start), bytes[line(there.start)].into()),
        7 => (line(here.start), Vec::new()),
        _ => {
            let start = until(here.start, u8::is_ascii_digit);
            (start..until(start, |own| !own.is_ascii_digit()), random.choice(NUMBERS).unwrap().into())
        }
    };
    bytes.splice(range, new);
}

/// Keeps to JSON, so that the damage gets past the parser.
fn damage_json(bytes: &mut Vec<u8>, random: &mut Rng) {
    let Some(mut root) = serde_json::from_slice::<Value>(bytes).ok().filter(|_| random.u32(..10) > 0) else {
        return damage(bytes, random);
    };
    let mut value = &mut root;
    for _ in 0..random.u32(2..12) {
        let count = value.as_object().map(|own| own.len()).or(value.as_array().map(Vec::len));
        let Some(index) = count.and_then(|count| random.choice(0..count)) else { break };
        value = if value.is_array() {
            &mut value[index]
        } else {
            value.as_object_mut().unwrap().values_mut().nth(index).unwrap()
        };
    }
    match value {
        Value::Number(_) => *value = random.choice(NUMBERS).unwrap().parse().unwrap(),
        Value::Bool(own) => *own ^= true,
        Value::String(own) => *own = random.choice(["", "門", "meadow", "Start", "../x", "wolf"]).unwrap().into(),
        Value::Array(own) if random.bool() => own.extend(own.first().cloned()),
        Value::Array(own) => own.truncate(random.usize(..=own.len())),
        Value::Object(own) => drop(random.choice(Vec::from_iter(own.keys().cloned())).map(|key| own.remove(&key))),
        Value::Null => *value = 0.into(),
    }
    *bytes = root.to_string().into();
}

/// `read` is given the index of the sound file, and returns whether it accepted the damaged one.
fn fuzz(
    name: &str,
    weight: u64,
    sound: &[Vec<u8>],
    harm: fn(&mut Vec<u8>, &mut Rng),
    mut read: impl FnMut(usize, &[u8]) -> bool,
) {
    assert!(sound.iter().enumerate().all(|(index, bytes)| read(index, bytes)), "a sound file was refused");
    let (count, mut accepted) = (10 * cases(weight), 0);
    for seed in 0..count {
        let random = &mut Rng::with_seed(seed);
        let index = random.usize(..sound.len());
        let mut bytes = sound[index].clone();
        (0..random.u32(1..4)).for_each(|_| harm(&mut bytes, random));
        accepted += u64::from(catch_unwind(AssertUnwindSafe(|| read(index, &bytes))).unwrap_or_else(|panic| {
            let path = Path::new(env!("CARGO_TARGET_TMPDIR")).join(format!("{name}-{seed}"));
            std::fs::write(&path, &bytes).unwrap();
            eprintln!("The input, made from file {index}, is in {}", path.display());
            resume_unwind(panic)
        }));
    }
    println!("{name}: {accepted} of {count} accepted");
    assert!(0 < accepted && accepted < count);
}

fn project() -> Project {
    Project::open(&fixtures(1).join("project")).unwrap()
}

fn play_on(game: &mut Game) {
    (0..30).for_each(|_| _ = game.input(game.whim()));
    game.save();
}

/// Checks and plays the project with each damaged file in it.
fn fuzz_documents(name: &str, is_wanted: fn(&FilePath) -> bool) {
    let project = project();
    let (art, files) =
        (CheckedArt::load(&project), Vec::from_iter(project.documents().filter(|(file, _)| is_wanted(file))));
    let sound = Vec::from_iter(files.iter().map(|(_, document)| document.text().as_bytes().to_vec()));
    fuzz(name, 10, &sound, damage, |index, bytes| {
        let (file, mut project) = (files[index].0, project.clone());
        let document = Document::decode(file, bytes.to_vec()).unwrap();
        assert!(std::str::from_utf8(bytes).ok().is_none_or(|text| text == document.text()));
        let is_sound = !document.diagnostics().iter().any(|own| own.is_error());
        document.map().filter(|_| is_sound).into_iter().for_each(|map| assert_reads_back(map));
        project.replace(file, Some(document));
        let start = file.map_name().map_or(Start::Beginning, |name| Start::Map(name.into()));
        play_on(&mut Game::new(Analysis::new(project, &art, &Default::default(), None).build, &start, 1));
        is_sound
    });
}

fn assert_reads_back(map: &Map) {
    let (again, faults) = Map::read(&FilePath::map("again"), map.detached().text().into());
    assert!(faults.is_empty() && again == *map, "{faults:?}");
}

#[test]
fn scripts() {
    fuzz_documents("script", FilePath::is_script);
}

#[test]
fn maps() {
    fuzz_documents("map", |file| file.map_name().is_some());
}

#[test]
fn test_plans() {
    let script =
        "title: Start\n---\n<<declare $n = 0>>\nAnn: One {$n}\n<<wave>>\n-> A\n-> B <<if $n > 3>>\n=> Two\n===\n";
    let plan = "# Both ways\nsaliency: first\nset: $n = 2\nline: `Ann: One 2`\ncommand: `wave`\noption: `A`\noption: `B` [disabled]\n\
        select: 1\nline: *\nstop\n---\nnode: Start\nline: *\ncommand: `wave`\noption: `A`\noption: `B` [disabled]\nselect: 1\nline: *\n";
    let build = Build::new(Project::open(Folder::with(&[("a.yarn", script)]).path()).unwrap()).0;
    fuzz("plan", 1, &[plan.into()], damage, |_, bytes| {
        cartouche_editor::plan::run(&FilePath::new("a.testplan"), bytes, &build, 1).is_ok()
    });
}

#[test]
fn wesnoth_maps() {
    let sound = "border_size=1\nusage=map\n\nWw, Wo, Gg^Fp, Hh\nMm^Xm, 1 Ke, Ch, Ww^Bw|\nDd^Do, camp Rr, Aa^Vha, Ss\n";
    fuzz("wesnoth", 1, &[sound.into()], damage, |_, bytes| {
        wesnoth::import(&FilePath::new("a.map"), bytes).inspect(|(map, _)| assert_reads_back(map)).is_ok()
    });
}

#[test]
fn saves() {
    let (build, folder) = (Build::new(project()).0, Folder::with(&[]));
    let mut game = Game::new(build.clone(), &Start::Beginning, 1);
    let later = |_| {
        play_on(&mut game);
        serde_json::to_vec(&game.save()).unwrap()
    };
    fuzz("save", 2, &Vec::from_iter((0..40).map(later)), damage_json, |_, bytes| {
        folder.write("a.json", bytes);
        Save::read(&folder.join("a.json"), &build.project)
            .map(|save| play_on(&mut Game::load(build.clone(), &save)))
            .is_ok()
    });
}

#[test]
fn reports() {
    let (build, folder) = (Build::new(project()).0, Folder::with(&[]));
    fuzz("report", 5, &[std::fs::read(fixtures(1).join("played.report")).unwrap()], damage_json, |_, bytes| {
        folder.write("a.report", bytes);
        let Ok(report) = Report::read(&folder.join("a.report"), &build.project) else { return false };
        let mut replay = report.replay(&build);
        assert!(replay.parting.is_none_or(|own| !own.reason.contains("crashes")));
        play_on(&mut replay.game);
        true
    });
}
