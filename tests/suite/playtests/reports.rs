//! Reports: replaying them, keeping them as tests, and what they add up to.

use cartouche_editor::playtest::{Coverage, Inbox, Progress};
use cartouche_runtime::save::{Home, Occasion, Report, Session};
use cartouche_runtime::world::{Game, Input, Start};

use super::{begin, build, play, sample, story, wander};
use crate::folder::Folder;

const CHOICE: &str = "a #line:a\n<<jump Gate>>\n===\ntitle: Gate\nkind: dilemma\n---\n\
    -> Spare #line:s\n    <<set $n to 1>>\n    Spared. #line:d\n-> Kill #line:k\n    Killed.\nAfter. #line:z";

fn report(folder: &Folder, steps: &[&str], note: &str) -> Report {
    let mut game = begin(folder);
    play(&mut game, steps);
    Report::new(&game, Occasion::Note, "Ann", note)
}

#[test]
fn a_long_run_with_battles_rewinds_and_steps_back_replays_to_the_same_state() {
    let folder = sample();
    let mut game = begin(&folder);
    for _ in 0..10 {
        wander(&mut game, 300);
        game.input(Input::Back);
    }
    let statistics = game.profile().statistics;
    assert!(statistics.rewinds > 0 && statistics.battles_won + statistics.battles_lost > 0, "{statistics:?}");
    let path = Home::at(folder.join(".home")).file(&Report::new(&game, Occasion::Note, "Ann", "")).unwrap();
    let replay = Report::read(&path, &game.build().project).unwrap().replay(game.build());
    assert!(replay.parting.is_none() && replay.game.save() == game.save(), "{:?}", replay.parting);
}

#[test]
fn a_kept_run_outlasts_harmless_edits_and_says_where_others_part_ways() {
    let folder = story(CHOICE);
    Inbox::keep_as_test(&build(&folder), &report(&folder, &["a", "Spare", "Spared."], ""), "mercy").unwrap();
    folder.change("story/test.yarn", "-> Spare #", "-> Rob\n-> Let him live #");
    ["rename . Gate Door", "rename . $n $mercy", "test ."]
        .into_iter()
        .for_each(|command| drop(folder.run(command).succeeded()));
    let sound = folder.read("story/test.yarn");
    for (old, new, told) in [
        (
            "    Spared.",
            "    Hm.\n    Spared.",
            "input 2 of 3: the tester came to the line “Spared.” in Door, and now it is the line “Hm.” in Door.",
        ),
        (
            " #line:s",
            " <<if false>> #line:s",
            "input 2 of 3: the tester chose “Spare”, which cannot be done at a choice in Door.",
        ),
        ("to 1", "to 2", "input 3 of 3: $mercy ended as 1, and now ends as 2."),
    ] {
        folder.write("story/test.yarn", sound.replace(old, new));
        let ran = folder.run("test tests/mercy.run");
        assert!(ran.status == 1 && ran.out.contains(told), "{}", ran.out);
    }
}

#[test]
fn a_crash_writes_a_report_that_holds_the_input_which_caused_it() {
    let folder = story("a\nb\n{luck()}");
    folder.write("cartouche.toml", folder.read("cartouche.toml") + "[stand-ins.functions]\nluck = { value = 1 }\n");
    let open = || Session::open(build(&folder), Home::at(folder.join(".home")), "Ann", &Start::Beginning, 1);
    let mut session = open();
    session.game.register_function("luck", |_| panic!("out of luck"));
    session.frame(Game::advance).unwrap();
    let path = session.frame(Game::advance).unwrap_err().unwrap();
    let report = Report::read(&path, &session.game.build().project).unwrap();
    assert_eq!((report.occasion, &*report.note, report.moves.len()), (Occasion::Crash, "out of luck", 2));
    assert_eq!(report.replay(&build(&folder)).game.sight().to_string(), "the line “{luck()}” in Test");
    assert_eq!(crate::playing::spoken(&open().game), Some("b"));
}

#[test]
fn runs_add_up_and_a_sitting_counts_once() {
    let folder = story(CHOICE);
    let (home, project) = (Home::at(folder.path().into()), build(&folder).project);
    let mut game = begin(&folder);
    for step in ["a", "Spare", "Spared."] {
        play(&mut game, &[step]);
        home.file(&Report::new(&game, Occasion::Note, "Ann", "")).unwrap();
    }
    [&["a", "Spare"][..], &["a", "Kill"], &[]]
        .into_iter()
        .for_each(|steps| drop(home.file(&report(&folder, steps, "")).unwrap()));
    let coverage = Coverage::of(&project, &Inbox::read(&project, &Inbox::files(&project)));
    assert_eq!((coverage.runs, coverage.cards["Test"], coverage.cards["Gate"]), (4, [4, 1, 1], [3, 5, 5]));
    assert_eq!(coverage.cards["Pedlar"][..2], [0, 0]);
    assert_eq!(coverage.dilemmas[0].options, [("Spare".into(), 2), ("Kill".into(), 1)]);
}

#[test]
fn a_report_is_data_whatever_it_says() {
    let folder = story(CHOICE);
    let mut report = report(&folder, &["a"], "<script>x</script>\n# [a](b) ![c](d)").with_screenshot(b"\x89PNG");
    (report.id, report.tester) = ("../../../out".into(), "`x`\n## y".into());
    report.moves[0].0 = Input::Teleport("../../x".into(), Default::default());
    report.write(&folder.join("sent.report")).unwrap();
    let (build, before) = (build(&folder), folder.files());
    assert_eq!(
        Report::read(&folder.join("sent.report"), &build.project).unwrap().replay(&build).parting.unwrap().number,
        1
    );
    assert_eq!(folder.files(), before);

    Inbox::add(&build.project, &folder.join("sent.report")).unwrap();
    Inbox::set_progress(&build.project, &report, Progress::Fixed).unwrap();
    Inbox::read(&build.project, &Inbox::files(&build.project)).export(&build, &folder.join("out/r.md")).unwrap();
    let name = format!("note-{}-out", report.time);
    let added: Vec<String> = folder.files().into_keys().filter(|file| !before.contains_key(file)).collect();
    assert_eq!(
        added,
        [
            "out/r.md",
            &format!("out/report-pictures/{name}.png"),
            &format!("reports/{name}.report"),
            "reports/status.json"
        ]
    );
    let markdown = folder.read("out/r.md");
    for escaped in [
        "## 1. \\<script\\>x\\<\\/script\\>\n",
        "\n> \\# \\[a\\]\\(b\\)",
        "- Status: Fixed\n- From: \\`x\\` \\#\\# y\n",
    ] {
        assert!(markdown.contains(escaped), "{markdown}");
    }
}
