//! Plays Yarn Spinner's conformance plans and compiles other people's games, from the folder in `CARTOUCHE_CORPUS`.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use cartouche_formats::stand_ins::StandIns;
use cartouche_formats::yarn::Script;
use cartouche_formats::{Diagnostic, FilePath, Value};
use cartouche_runtime::story::{Event, Program, Resumed, Runner, compile};
use rand_chacha::ChaCha8Rng;
use rand_chacha::rand_core::{Rng, SeedableRng};

const STAND_INS: &str = include_str!("../../tests/stand-ins.toml");

#[test]
#[ignore = "needs the corpus"]
fn every_plan_plays_the_same_when_reloaded_at_each_step() {
    play_plans();
}

#[test]
#[ignore = "needs the corpus"]
fn the_games_compile_without_errors() {
    let mut stories = vec![scripts_in("yarn-games/wild-space"), scripts_in("yarn-games/space")];
    stories.extend(scripts_in("yarn-games/rust-demo").into_iter().map(|script| vec![script]));
    assert_eq!(stories.iter().map(Vec::len).collect::<Vec<_>>(), [11, 2, 1, 1]);
    let errors: Vec<String> = stories.iter().flat_map(|story| build(story).1).map(|error| error.to_string()).collect();
    assert!(errors.is_empty(), "{errors:#?}");
}

#[test]
#[ignore = "needs the corpus"]
fn wild_space_plays_its_opening() {
    let mut runner = Runner::new(Arc::new(build(&scripts_in("yarn-games/wild-space")).0), 0);
    runner.start("ConfirmStart").unwrap();
    let kinds = (0..12).map(|_| match runner.advance().unwrap() {
        Event::Line(_) => 'L',
        Event::Options(_) => 'O',
        Event::Command(_) => 'C',
        Event::Finished => '.',
    });
    assert_eq!(kinds.collect::<String>(), "CCCCCLLLLLC.");
}

#[test]
#[ignore = "needs the corpus"]
fn wild_space_plays_through_every_option_of_its_first_meeting() {
    let program = Arc::new(build(&scripts_in("yarn-games/wild-space")).0);
    let mut taken: BTreeSet<(Vec<String>, usize)> = BTreeSet::new();
    let mut offered = taken.clone();
    let mut outcomes: BTreeSet<bool> = BTreeSet::new();
    for seed in 0..500 {
        let mut random = ChaCha8Rng::seed_from_u64(seed);
        let mut runner = Runner::new(program.clone(), seed);
        runner.start("CatIntro").unwrap();
        while let event = runner.advance().unwrap()
            && runner.node() == Some("CatIntro")
        {
            let Event::Options(choices) = event else { continue };
            let group: Vec<String> = choices.iter().map(|choice| choice.line.to_string()).collect();
            let open: Vec<usize> = (0..choices.len()).filter(|&index| choices[index].open).collect();
            let index = open[random.next_u32() as usize % open.len()];
            runner.choose(index).unwrap();
            offered.extend((0..choices.len()).map(|index| (group.clone(), index)));
            taken.insert((group, index));
        }
        assert_eq!(runner.node(), Some("ThinkingAfterCatLeaves"));
        outcomes.insert(runner.test("$catSecured").unwrap());
    }
    assert_eq!(taken, offered);
    assert_eq!((taken.len(), outcomes.len()), (24, 2));
}

fn scripts_in(folder: &str) -> Vec<PathBuf> {
    let corpus = std::env::var_os("CARTOUCHE_CORPUS").expect("CARTOUCHE_CORPUS should name the corpus's folder");
    let files = Path::new(&corpus).join(folder).read_dir().unwrap().map(|entry| entry.unwrap().path());
    let mut scripts: Vec<PathBuf> =
        files.filter(|file| file.extension().is_some_and(|ending| ending == "yarn")).collect();
    scripts.sort();
    scripts
}

/// The program, and the errors of both the parser and the compiler.
fn build(files: &[PathBuf]) -> (Program, Vec<Diagnostic>) {
    let read = |file: &PathBuf| {
        let script = Script::parse(std::fs::read_to_string(file).unwrap());
        (FilePath::new(file.file_name().unwrap().to_str().unwrap()), Arc::new(script))
    };
    let scripts: Vec<(FilePath, Arc<Script>)> = files.iter().map(read).collect();
    let (stand_ins, _) = StandIns::read(&FilePath::manifest(), STAND_INS.as_bytes());
    let (program, mut diagnostics) = compile(scripts.iter().map(|(file, script)| (file, script)), &stand_ins);
    diagnostics.extend(scripts.iter().flat_map(|(file, script)| script.diagnostics(file)));
    diagnostics.retain(Diagnostic::is_error);
    (program, diagnostics)
}

fn play_plans() {
    let mut scripts = scripts_in("yarn-conformance");
    scripts.retain(|script| script.with_extension("testplan").exists());
    assert_eq!(scripts.len(), 33);
    let failed: Vec<_> = scripts.iter().filter(|script| std::panic::catch_unwind(|| play(script)).is_err()).collect();
    let names: Vec<_> = failed.iter().map(|script| script.file_stem().unwrap()).collect();
    let needing_plurals: &[&str] = if cfg!(feature = "plurals") { &[] } else { &["FormatFunctions"] };
    assert_eq!(names, needing_plurals);
}

fn play(script: &Path) {
    let (program, errors) = build(&[script.into()]);
    assert_eq!(errors, []);
    let mut runner = Runner::new(Arc::new(program), 0);
    register_functions(&mut runner);
    let plan = std::fs::read_to_string(script.with_extension("testplan")).unwrap();
    let steps: Vec<&str> = plan.trim_start_matches('\u{feff}').lines().map(str::trim).collect();
    for run in steps.split(|&step| step == "---") {
        play_run(&mut runner, run);
    }
}

fn play_run(runner: &mut Runner, steps: &[&str]) {
    let next = |runner: &mut Runner| {
        let event = runner.advance().unwrap();
        assert_eq!(runner.reload(runner.program().clone()), Resumed::InPlace);
        if let Event::Line(_) | Event::Options(_) = event {
            assert_eq!(runner.advance().unwrap(), event);
        }
        event
    };
    runner.start("Start").unwrap();
    let mut options: Vec<(String, bool)> = Vec::new();
    for step in steps.iter().filter(|step| !step.is_empty() && !step.starts_with('#')) {
        let (verb, rest) = step.split_once(':').map_or((*step, ""), |(verb, rest)| (verb, rest.trim()));
        let (quoted, after) = rest.strip_prefix('`').and_then(|rest| rest.rsplit_once('`')).unwrap_or((rest, ""));
        match verb {
            "line" => match next(runner) {
                Event::Line(line) => assert!(rest == "*" || line.to_string() == quoted, "{step}, but got: {line}"),
                other => panic!("{step}, but got {other:?}"),
            },
            "option" => options.push((quoted.into(), !after.contains("[disabled]"))),
            "select" => {
                let Event::Options(choices) = next(runner) else { panic!("expected {options:?}") };
                let offered: Vec<_> = choices.iter().map(|choice| (choice.line.to_string(), choice.open)).collect();
                assert_eq!(offered, std::mem::take(&mut options));
                if let Some(index) = rest.parse::<usize>().unwrap().checked_sub(1) {
                    runner.choose(index).unwrap();
                }
            }
            "command" => assert_eq!(next(runner), Event::Command(quoted.into())),
            "set" => {
                let (variable, value) = rest.split_once(" = ").unwrap();
                runner.set(variable, serde_json::from_str(value).unwrap()).unwrap();
            }
            "node" => runner.start(rest).unwrap(),
            "saliency" => runner.set_saliency(serde_json::from_value(rest.replace('_', "-").into()).unwrap()),
            "stop" => return assert_eq!(next(runner), Event::Finished),
            _ => panic!("unknown step: {step}"),
        }
    }
    assert_eq!(next(runner), Event::Finished);
}

fn register_functions(runner: &mut Runner) {
    runner.register_function("assert", |values| match values {
        [Value::Bool(true)] => Ok(Value::Bool(true)),
        _ => Err("it does not hold".into()),
    });
    runner.register_function("add_three_operands", |values| match values {
        [Value::Number(a), Value::Number(b), Value::Number(c)] => Ok(Value::Number(a + b + c)),
        _ => Err("it takes three numbers".into()),
    });
    runner.register_function("dummy_bool", |_| Ok(Value::Bool(true)));
    runner.register_function("dummy_number", |_| Ok(Value::Number(1.0)));
    runner.register_function("dummy_string", |_| Ok("string".into()));
}
