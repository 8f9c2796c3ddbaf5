//! `cartouche prove` and `cartouche simulate`.

use serde_json::{Value, json};

use super::script;
use crate::folder::Folder;

fn run(folder: &Folder, arguments: &str) -> (i32, Value) {
    let ran = folder.run(arguments);
    (ran.status, serde_json::from_str(&ran.out).unwrap_or_else(|_| panic!("{}{}", ran.out, ran.err)))
}

fn found(report: &Value) -> Vec<Value> {
    report["findings"]
        .as_array()
        .unwrap()
        .iter()
        .map(|own| json!([own["kind"], own["node"], own["line_id"], own["choices"]]))
        .collect()
}

#[test]
fn a_leak_fails_the_proof_and_its_choices_suit_play() {
    let folder = script(
        "<<declare $told = false>>\n-> Shut <<if $told>> #line:a1\n-> Ask\n    <<set $told to true>>\n-> Pass\nThe secret. #assumes:told #line:b2",
    );
    let (status, report) = run(&folder, "prove . --start Start --json");
    let wanted = [
        json!(["leak", "Start", "line:b2", [2]]),
        json!(["always-false", "Start", null, []]),
        json!(["unreachable", "Start", "line:a1", []]),
    ];
    assert_eq!((status, &report["complete"], found(&report)), (1, &json!(true), wanted.into()));
    let advice = folder.run("prove . --start Start").out;
    let command = advice.lines().find_map(|row| row.trim().strip_prefix("To see it: play")).unwrap();
    assert!(folder.run(&format!("play .{command}")).succeeded().ends_with("> Pass\nThe secret.\n"));
    folder.change("a.yarn", "---", "waive: leak The secret. -- She guesses.\n---");
    assert!(folder.run("prove . --start Start").succeeded().ends_with("1 finding, 0 unknown, 1 waived.\n"));
    assert_eq!(folder.run("prove . --start Start --strict").status, 1);
}

#[test]
fn in_a_bare_folder_each_node_that_nothing_leads_to_is_open_at_any_time() {
    let folder = script(
        "Again. <<if $lit>> #line:a\n===\ntitle: Lamp\n---\n<<set $lit to true>>\nHi, Bo. <<if $name == \"Bo\">> #line:b",
    );
    let dead = |arguments: &str| {
        let found = found(&run(&folder, &format!("prove . --json{arguments}")).1);
        Vec::from_iter(
            found.iter().filter(|own| own[0] == "unreachable").map(|own| own[2].as_str().unwrap().to_owned()),
        )
    };
    folder.write("game.toml", "variables = { name = \"Al\" }");
    assert_eq!(dead(" --start Start"), ["line:a", "line:b"]);
    assert_eq!((dead(""), dead(" --start Start --start Lamp")), (vec!["line:b".into()], vec!["line:b".into()]));
    assert!(dead(" --stand-ins game.toml").is_empty());
}

#[test]
fn bad_input_is_refused_and_no_time_gives_unknown() {
    let folder = script("-> A\n-> B");
    folder.run("prove . --start Stat").failed(2, "There is no node “Stat”. Did you mean “Start”?");
    folder.run("prove . --seconds soon").failed(2, "give a number of seconds");
    folder.run("simulate . --runs 0").failed(2, "--runs");
    assert_eq!(run(&folder, "prove . --seconds 0 --json").1["complete"], false);
    folder.change("a.yarn", "-> B", "<<jump Nowhere>>");
    assert_eq!(run(&folder, "prove . --json"), (1, json!({ "complete": false, "findings": [] })));
    folder.run("simulate . --runs 1").failed(1, "There is no node “Nowhere”");
}

#[test]
fn random_playthroughs_follow_the_seed_and_count_each_end() {
    let folder = script(
        "Hello.\n-> A\n    <<jump Good>>\n-> B\n    -> C\n        <<jump Bad>>\n    -> D\n===\ntitle: Good\ntags: ending\n---\nYes.\n===\ntitle: Bad\ntags: ending\n---",
    );
    let (_, report) = run(&folder, "simulate . --runs 4000 --seed 5 --json");
    let [good, bad, none] = [&report["endings"]["Good"], &report["endings"]["Bad"], &report["dead_ends"]["Start"]]
        .map(|own| own.as_u64().unwrap());
    assert_eq!((good + bad + none, &report["runs"], &report["steps"]), (4000, &json!(4000), &json!(12_000)));
    assert!(good.abs_diff(2000) < 120 && bad.abs_diff(1000) < 120, "{report}");
    assert_eq!(report, run(&folder, "simulate . --runs 4000 --seed 5 --json").1);
    assert_ne!(report["endings"], run(&folder, "simulate . --runs 4000 --seed 6 --json").1["endings"]);
}
