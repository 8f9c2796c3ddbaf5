//! Other people's games and maps.

use std::collections::HashSet;
use std::path::PathBuf;

use cartouche_formats::map::LayerId;
use egui::{Key, Modifiers, vec2};

use crate::folder::{Folder, Ran};
use crate::window::Window;

fn files(folder: &str, extension: &str) -> Vec<PathBuf> {
    let folder = PathBuf::from(std::env::var("CARTOUCHE_CORPUS").expect("CARTOUCHE_CORPUS")).join(folder);
    let files = folder.read_dir().unwrap().map(|entry| entry.unwrap().path().canonicalize().unwrap());
    files.filter(|file| file.extension().is_some_and(|own| own == extension)).collect()
}

fn wild_space() -> Folder {
    let folder = Folder::with(&[]);
    for file in files("yarn-games/wild-space", "yarn") {
        folder.write(file.file_name().unwrap().to_str().unwrap(), std::fs::read(&file).unwrap());
    }
    folder
}

#[test]
#[ignore = "needs the corpus"]
fn wild_space_checks_and_plays() {
    let folder = wild_space();
    assert!(folder.run("check .").succeeded().lines().last().unwrap().starts_with("0 errors"));
    assert!(folder.run("play . --text --start ConfirmStart").succeeded().lines().count() > 1);
    let [first, second] =
        [1, 2].map(|option| folder.run(&format!("play . --text --start CatIntro --choose {option}")).succeeded());
    assert!(first.contains("\n> ") && second.contains("\n> ") && first != second);
}

/// From `AfterName` the script only leads to `LookAround`, where the game takes over by starting other nodes.
#[test]
#[ignore = "needs the corpus"]
fn wild_space_is_settled_from_after_name_and_from_all_its_entries() {
    let folder = wild_space();
    folder.write("game.toml", "variables = { playerName = \"Al\" }");
    let prove = |start: &str| {
        let report = folder.run(&format!("prove . --stand-ins game.toml --seconds 600 --json{start}")).succeeded();
        let report: serde_json::Value = serde_json::from_str(&report).unwrap();
        assert_eq!(report["complete"], true);
        report["findings"].as_array().unwrap().clone()
    };
    let nodes = |findings: &[serde_json::Value], kind: &str| {
        let own = findings.iter().filter(|own| own["kind"] == kind);
        HashSet::<String>::from_iter(own.map(|own| own["node"].as_str().unwrap().into()))
    };
    let dead = nodes(&prove(" --start AfterName"), "unreachable");
    assert!(dead.contains("CatIntro") && !dead.contains("AfterName") && !dead.contains("LookAround"));

    // These four only lead to one another. The fifth has an `<<else>>` that its option's condition rules out.
    let (findings, circle) = (prove(""), ["TalkToOthers", "DogIntro", "OpossumIntro", "BirdIntro"].map(String::from));
    assert_eq!(nodes(&findings, "dead-node"), circle.clone().into());
    assert_eq!(&nodes(&findings, "unreachable") - &circle.into(), ["OpossumRecurringTreeDay2".to_owned()].into());
}

#[test]
#[ignore = "needs the corpus"]
fn every_card_of_wild_space_opens_in_the_graph_and_saving_changes_no_byte() {
    let folder = wild_space();
    let (before, mut window) = (folder.files(), Window::open(folder.path()));
    let project = window.editor().project().clone();
    assert_eq!(project.scripts().count(), 11);
    for title in project.scripts().flat_map(|(_, script)| script.nodes().iter().map(|node| node.title())) {
        window.find(title);
        assert!(window.has(&format!("{title} card")), "{title}");
    }
    window.press_with(Modifiers::COMMAND, Key::S);
    assert!(folder.files() == before);

    window.find("CatIntro");
    let grip = window.rect("CatIntro card").center_top() + vec2(0.0, 12.0);
    window.drag(&[grip, grip + vec2(40.0, 30.0)]);
    window.press_with(Modifiers::COMMAND, Key::S);
    assert!(folder.files() != before);
    window.press_with(Modifiers::COMMAND, Key::Z);
    window.press_with(Modifiers::COMMAND, Key::S);
    assert!(folder.files() == before);
}

#[test]
#[ignore = "needs the corpus"]
fn all_eight_wesnoth_maps_import_and_render_as_landscapes() {
    let (folder, maps) = (Folder::starter(), files("wesnoth", "map"));
    assert_eq!(maps.len(), 8);
    for (index, file) in maps.iter().enumerate() {
        let name = format!("map{index}");
        Ran::of(&mut folder.command(&["import", file.to_str().unwrap(), "--into", ".", "--name", &name])).succeeded();
        let text = std::fs::read_to_string(file).unwrap();
        let rows: Vec<&str> = text.lines().filter(|line| line.contains(',')).collect();
        let map = folder.open().project().map(&name).unwrap().clone();
        assert_eq!((map.width() as usize, map.height() as usize), (rows[0].split(',').count(), rows.len()));
        for (cell, code) in map.cells().zip(rows.iter().flat_map(|row| row.split(',')).map(str::trim)) {
            let [ground, cover] = [LayerId::GROUND, LayerId::COVER].map(|layer| &**map.get(layer, cell));
            assert!(!code.contains("^F") || cover == "trees", "{file:?} at {cell}");
            assert_eq!(
                code.rsplit(' ').next().unwrap().starts_with('W'),
                ground.ends_with("water"),
                "{file:?} at {cell}"
            );
        }
        folder.run(&format!("render . {name} -o out.png --size 640x480")).succeeded();
        let colours: HashSet<_> =
            image::open(folder.join("out.png")).unwrap().into_rgb8().pixels().map(|pixel| pixel.0).collect();
        assert!(colours.len() > 3000, "{file:?} has {} colours", colours.len());
    }
    assert_eq!(folder.run("check .").succeeded(), "0 errors, 0 warnings.\n");
}

fn stand_ins() -> String {
    concat!(env!("CARGO_MANIFEST_DIR"), "/stand-ins.toml").into()
}

#[test]
#[ignore = "needs the corpus"]
fn all_33_conformance_plans_pass() {
    let mut command = Folder::with(&[]).command(&["test", "--stand-ins", &stand_ins()]);
    let report = Ran::of(command.current_dir(env!("CARGO_MANIFEST_DIR")).args(files("yarn-conformance", "testplan")))
        .succeeded();
    assert!(report.ends_with("33 passed, 0 failed.\n"), "{report}");
}

const REASONS: [(&str, &str); 34] = [
    ("Commands-NewlinesNotPermittedInCommands", "A command must end on its own line"),
    ("Declarations-MustHaveValues", "the variable's first value"),
    ("DuplicateLineTags", "already has this id"),
    ("Enums-CannotBeComparedAcrossTypes", "a case of Food, but it is a case of DayOfWeek"),
    ("Enums-FunctionsAcceptingStringCannotAcceptNumberEnums", "a text, but it is a case of EnumA"),
    ("Enums-MemberReferenceWithoutTypesMustBeResolvable", "No enum has a case"),
    ("Enums-MustHaveConstantRawValues", "must be a plain number or a text"),
    ("Enums-MustHaveUniqueCases", "already has a case"),
    ("Enums-MustHaveUniqueRawValues", "Another case has this value"),
    ("Enums-MustNotBeEmpty", "has no cases"),
    ("Enums-RawValuesCannotBeEnums", "must be a plain number or a text"),
    ("Enums-RawValuesMustAllBeOfSameType", "all numbers or all texts"),
    ("Enums-StringRawValuesMustAllBeDefined", "Give this case a value"),
    ("IncorrectIndentation-IndentedLinesFollowingOptionsMustHaveContent", "indented under an option, but empty"),
    ("Inference-FunctionsAndVarsCannotBeSolelyImplicit", "Nothing shows what $a holds"),
    ("Inference-FunctionsCannotChangeType", "true or false, but it is a number"),
    ("Inference-FunctionsMustHaveSameNumberOfParams", "takes 1 value, but is given 2"),
    ("Inference-MemberReferencesMustBeUnambiguous", "Several enums have a case"),
    ("Jumps-ExpressionsMustBeStrings", "a text, but it is a number"),
    ("Nodes-MustHaveNodeBody", "Expected a line of “---”"),
    ("Nodes-MustHaveUniqueNameAcrossNodesAndGroups", "There is already a node"),
    ("Nodes-MustHaveUniqueNames", "There is already a node"),
    ("Nodes-MustHaveUniqueSubtitles", "has the subtitle"),
    ("Nodes-NodeGroupsMustAllHaveWhenClauses", "Give every node of the group a “when:” header"),
    ("Notes-WhenHeadersMustHaveExpressions", "a condition after “when:”"),
    ("Operators-AdditionsRequireNumbersOrStrings", "Only numbers and texts can be added"),
    ("OptionConditions-MustHaveExpressions", "Expected a value"),
    ("SetStatements-MustHaveValues", "Expected a value"),
    ("ShadowLines-MustBeIdenticalToSourceLines", "exactly what its source says"),
    ("ShadowLines-MustHaveValidSourceLine", "No line has the id"),
    ("ShadowLines-MustNotHaveExpressions", "cannot be a shadow"),
    ("SmartVariables-MustNotContainLoops", "depends on itself"),
    ("Variables-CannotBeAssignedConflictingTypes", "true or false, but it is a number"),
    ("Variables-MustBeAbleToInferDefinition", "Nothing shows what $myVar holds"),
];

#[test]
#[ignore = "needs the corpus"]
fn all_34_bad_scripts_are_refused_for_the_reasons_in_their_names() {
    let mut scripts = [files("yarn-conformance", "yarn"), files("yarn-conformance/ParseFailures", "yarn")].concat();
    scripts.retain(|script| !script.with_extension("testplan").exists());
    assert_eq!(scripts.len(), REASONS.len());
    let folder = Folder::with(&[]);
    for script in scripts {
        let (name, reason) = REASONS.iter().find(|(name, _)| script.file_stem().unwrap() == *name).unwrap();
        let ran = Ran::of(folder.command(&["check", "--json", "--stand-ins", &stand_ins()]).arg(&script));
        let first = &serde_json::from_str::<serde_json::Value>(&ran.out).unwrap()["diagnostics"][0];
        assert!(ran.status == 1 && first["line"].as_u64() > Some(0), "{name}: {first}");
        assert!(first["message"].as_str().unwrap().contains(reason), "{name}: {first}");
    }
}
