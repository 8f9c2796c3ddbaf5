//! The build that the preview follows, and what it says of closed options.

use std::sync::Arc;

use cartouche_editor::playtest::{Live, why_closed};
use cartouche_editor::story::{Symbol, rename};
use cartouche_editor::{Edit, Editor};
use cartouche_formats::FilePath;
use cartouche_runtime::story::compile;
use cartouche_runtime::world::{Build, Game, Input, Start};

use super::{begin, build, play, sample, story, wander};
use crate::folder::{cases, text};
use crate::playing::spoken;

fn change(editor: &mut Editor, old: &str, new: &str) {
    let (file, before) = (FilePath::new("story/test.yarn"), text(editor, "story/test.yarn"));
    editor.perform("Type", vec![Edit::text_change(&file, &before, &before.replacen(old, new, 1))]).unwrap();
}

#[test]
fn an_edit_shows_before_the_checks_have_run_and_a_faulty_one_never_does() {
    let folder = story("<<set $n += 1>>\na {$n}\nb\n-> Go");
    let mut editor = folder.open();
    let (mut live, mut game) = (Live::new(&editor), begin(&folder));
    let mut follow = |editor: &Editor, game: &mut Game| {
        live.follow(editor).then(|| game.reload(live.build().clone()));
        spoken(game).unwrap().to_owned()
    };
    change(&mut editor, "a {$n}", "A {$n}");
    assert_eq!((follow(&editor, &mut game), editor.is_analysed()), ("A 1".into(), false));
    change(&mut editor, "A {$n}", "A {$n +");
    editor.settle();
    assert_eq!(follow(&editor, &mut game), "A 1");
    change(&mut editor, "A {$n +", "<<declare $m = 2>>\nA {$n + $m}");
    editor.settle();
    assert_eq!(follow(&editor, &mut game), "A 3");
    play(&mut game, &["A 3", "b"]);
    change(&mut editor, "\nb\n-> Go", "\nB\n-> Go\n    <<jump New>>\n===\ntitle: New\n---\nc <<once>>");
    assert_eq!((follow(&editor, &mut game), editor.is_analysed()), ("B".into(), false));
    play(&mut game, &["Go", "c"]);
}

#[test]
fn new_variables_renames_and_deleted_cards_show_before_the_checks_have_run_too() {
    let folder = story(
        "<<declare $a = 1>>\n<<declare $sum = $a + 1>>\n<<set $a to 5>>\n{$sum}\n<<jump Next>>\n===\ntitle: Next\n---\nb",
    );
    let mut editor = folder.open();
    let (mut live, mut game) = (Live::new(&editor), begin(&folder));
    let mut shows = |editor: &Editor, game: &mut Game| {
        assert!(live.follow(editor) && !editor.is_analysed());
        game.reload(live.build().clone());
        spoken(game).unwrap().to_owned()
    };
    change(&mut editor, "<<declare $sum = $a + 1>>", "<<declare $b = 10>>\n<<declare $sum = $a + $b>>");
    assert_eq!(shows(&editor, &mut game), "15");
    for (old, new) in [(Symbol::Variable("$a".into()), "c"), (Symbol::Card("Test".into()), "Trial")] {
        editor.perform("Rename", rename(editor.project(), editor.art(), &old, new).unwrap()).unwrap();
        assert_eq!(shows(&editor, &mut game), "15");
    }
    assert_eq!((game.runner().node(), super::number(&game, "$c")), (Some("Trial"), 5.0));
    change(&mut editor, "<<jump Next>>\n===\ntitle: Next\n---\nb", "Over.");
    assert_eq!(shows(&editor, &mut game), "15");
    play(&mut game, &["15", "Over."]);
    change(&mut editor, "$b = 10", "$b = true");
    assert!(!live.follow(&editor));
}

#[test]
fn types_enums_groups_and_stand_ins_change_before_the_checks_have_run_too() {
    let folder = story(
        "<<jump Show>>\n===\ntitle: Show\nwhen: always\n---\n{$a} {$mood == .Sad} {string(Mood.Sad)} {luck() + 1} {$loose}\n===\n\
         title: Names\n---\n<<declare $a = 1>>\n<<declare $mood = Mood.Glad>>\n<<set $loose to 1>>\n===\n\
         title: Enums\n---\n<<enum Mood>>\n<<case Glad>>\n<<case Sad>>\n<<endenum>>",
    );
    let mut editor = folder.open();
    let (mut live, mut game) = (Live::new(&editor), begin(&folder));
    let mut shows = |editor: &Editor| {
        assert!(live.follow(editor) && !editor.is_analysed());
        game.reload(live.build().clone());
        let anew = Game::new(live.build().clone(), &Start::Node("Test".into()), 0);
        [&game, &anew].map(|game| spoken(game).unwrap().to_owned())
    };
    change(&mut editor, "$a = 1", "$a = \"one\"");
    assert_eq!(shows(&editor), ["one False 1 1 0"; 2]);
    change(&mut editor, "<<case Glad>>", "<<case Calm>>\n<<case Glad>>");
    assert_eq!(shows(&editor), ["one False 2 1 0"; 2]);
    change(&mut editor, "$loose to 1", "$loose to true");
    assert_eq!(shows(&editor), ["one False 2 1 False"; 2]);
    let (file, manifest) = (FilePath::manifest(), text(&editor, "cartouche.toml"));
    let stand_ins = "\n[stand-ins]\nvariables = { a = \"two\" }\nfunctions = { luck = { value = 6 } }\n";
    editor.perform("Type", vec![Edit::text_change(&file, &manifest, &(manifest.clone() + stand_ins))]).unwrap();
    assert_eq!(shows(&editor), ["two False 2 7 False"; 2]);
    change(&mut editor, "title: Names", "title: Show\nwhen: $a == \"two\"\n---\nRather this.\n===\ntitle: Names");
    assert_eq!(shows(&editor), ["two False 2 7 False", "Rather this."]);
    change(&mut editor, "<<case Sad>>\n", "");
    assert!(!live.follow(&editor));
}

#[test]
fn a_patched_program_plays_as_one_that_is_compiled_whole() {
    let (whole, mut patched_count) = (build(&sample()), 0);
    for seed in 0..cases(5) {
        let (random, mut project) = (&mut fastrand::Rng::with_seed(seed), whole.project.clone());
        let (file, script) = random.choice(whole.project.scripts().collect::<Vec<_>>()).unwrap();
        let rows: Vec<&str> = script.text().split_inclusive('\n').collect();
        let (row, other) = (random.usize(..rows.len()), rows[random.usize(..rows.len())]);
        let start = rows[..row].concat().len();
        let new = if random.bool() { String::new() } else { crate::folder::without_ids(other) };
        project.replace(file, project.document(file).unwrap().spliced(file, start..start + rows[row].len(), &new));
        let (compiled, problems) = compile(project.scripts(), &project.stand_ins());
        // A preview never plays a whole story that has errors.
        if problems.iter().any(|problem| problem.is_error())
            || project.documents().flat_map(|(_, own)| own.diagnostics()).any(|problem| problem.is_error())
        {
            continue;
        }
        let program = whole.program.patched(&whole.project, &project).unwrap_or_else(|| panic!("seed {seed}"));
        patched_count += 1;
        let compiled = Arc::new(compiled);
        let start = Start::Node(script.nodes()[script.node_near(start).unwrap()].title().into());
        let [one, other] = [program, compiled].map(|program| {
            let mut game = Game::new(
                Build::of(project.clone(), whole.art.clone(), program, whole.knowledge.clone()),
                &start,
                seed,
            );
            wander(&mut game, 40);
            game.save()
        });
        assert!(one == other, "seed {seed}");
    }
    assert!(patched_count > cases(5) / 4);
}

#[test]
fn a_closed_option_names_the_part_that_failed_until_the_variable_is_set() {
    let folder =
        story("<<declare $gold = 1>>\n<<declare $met = true>>\na\n-> Buy <<if $met and $gold >= 3>>\n-> Leave");
    let mut game = begin(&folder);
    play(&mut game, &["a"]);
    let why = |game: &Game| why_closed(game, &game.talk().unwrap().options[0]);
    assert_eq!(why(&game).unwrap(), "Only if gold ≥ 3 (gold is 1)");
    assert!(game.input(Input::Set("$gold".into(), cartouche_formats::Value::Number(3.0))));
    assert_eq!((why(&game), spoken(&game)), (None, Some("a")));
}
