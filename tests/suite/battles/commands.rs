//! `cartouche battlefield`, `balance`, and the checks.

use cartouche_editor::operations::Template;
use serde_json::Value;

use crate::folder::Folder;

#[test]
fn a_battlefield_is_added_and_exported_without_its_scenery() {
    let folder = Folder::of(Template::Sample);
    ["one", "two"].into_iter().for_each(|name| {
        drop(folder.run(&format!("battlefield . valley --at 17,14 --name {name} --seed 4")).succeeded())
    });
    assert_eq!(folder.read("maps/one.toml"), folder.read("maps/two.toml"));
    folder.run("export . one -o one.json").succeeded();
    folder.run("check .").succeeded();
    let json: Value = serde_json::from_str(&folder.read("one.json")).unwrap();
    assert_eq!(
        (&json["width"], &json["height"], json["layers"]["passable"]["cells"].as_array().unwrap().len()),
        (&15.into(), &11.into(), 165)
    );
    let entities = json["entities"].as_array().unwrap();
    assert_eq!(
        ["attacker", "defender"].map(|side| entities
            .iter()
            .filter(|own| own["kind"] == "deployment"
                && own["fields"]["side"] == side
                && own["x"].as_u64().unwrap() < 15)
            .count()),
        [12; 2]
    );

    let before = folder.files();
    for (at, message) in [
        ("36,2", "lies outside the map, which is 36×26"),
        ("-1,2", "lies outside the map"),
        ("18,4", "is in deep water"),
    ] {
        folder.run(&format!("battlefield . valley --at {at} --name bad")).failed(2, message);
    }
    assert!(folder.files() == before);
}

#[test]
fn balance_reports_rates_lengths_and_the_fallen() {
    let folder = Folder::of(Template::Sample);
    let run = |seed: u32| {
        folder
            .run(&format!(
                "balance . valley --at 17,14 --attacker escort --defender war-band --runs 40 --seed {seed} --json"
            ))
            .succeeded()
    };
    let json: Value = serde_json::from_str(&run(1)).unwrap();
    assert!(run(1) == run(1) && run(1) != run(2));
    for tally in [&json["placed"], &json["swapped"]] {
        let number = |side: &str, key: &str| tally[side][key].as_f64().unwrap();
        assert!(
            (number("attacker", "rate") + number("defender", "rate") - 1.0).abs() < 1e-9
                && number("attacker", "low") < number("attacker", "high")
        );
        assert_eq!(tally["rounds"].as_object().unwrap().values().map(|count| count.as_u64().unwrap()).sum::<u64>(), 40);
        assert!(tally["fallen"].as_array().unwrap().len() > 10);
    }
    folder.run("balance . valley").failed(2, "Give the cell of the fight with --at");
    folder.run("balance . valley --at 17,14 --defender war-bend").failed(1, "There is no army “war-bend”");
}

#[test]
fn faulty_battles_are_named_and_never_hang() {
    let folder = Folder::starter();
    folder.write("packs/ours/pack.toml", "[armies.lost]\nstacks = [{ unit = \"wulf\", count = 1 }]\n");
    let write = |name: &str, rows: &[&str], troops: &[(&str, bool, i32)]| {
        let mut map = super::field(cartouche_formats::map::Grid::Square, rows);
        for &(unit, attacks, x) in troops {
            map.replace_entity(
                &format!("t{x}").as_str().into(),
                Some(super::troop(unit, attacks, cartouche_formats::map::Cell::new(x, 0))),
            );
        }
        folder.write(&format!("maps/{name}.toml"), map.text().as_bytes());
    };
    write("moat", &["..~~.."], &[("knight", true, 0), ("knight", false, 5)]);
    write("bare", &["......"], &[("wolf", false, 5)]);
    write("typo", &["......"], &[("knight", true, 0), ("wulf", false, 5)]);
    folder.write("packs/ours/pack.toml", folder.read("packs/ours/pack.toml") + "[factions.crown]\n");
    folder.run("balance . moat --runs 3").failed(1, "3 of the battles could not end");
    folder.run("balance . bare").failed(1, "The attacker has no deployment cells");
    folder.run("balance . typo").failed(1, "There is no unit “wulf”");
    let mut editor = folder.open();
    editor.settle();
    let found: Vec<String> =
        editor.analysis().diagnostics.iter().map(|own| format!("{} {}", own.file, own.code)).collect();
    assert_eq!(
        found,
        [
            "maps/bare.toml bad-battle",
            "maps/typo.toml unknown-unit",
            "packs/ours/pack.toml unknown-unit",
            "maps/moat.toml cut-off"
        ]
    );
}
