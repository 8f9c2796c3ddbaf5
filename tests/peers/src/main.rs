//! Compiles the prover's campaign and plays it at random, in Cartouche and in the `yarnspinner` crate by turns.

#[allow(dead_code, reason = "only the script is wanted here")]
#[path = "../../benches/proofs/campaign.rs"]
mod campaign;

use std::hash::{DefaultHasher, Hasher};
use std::hint::black_box;
use std::sync::Arc;
use std::time::Instant;

use anyhow::{Context, Result, ensure};
use cartouche_formats::FilePath;
use cartouche_formats::yarn::Script;
use cartouche_runtime::story::{Event, Program, Runner, compile};
use yarnspinner::prelude::{Compilation, Dialogue, DialogueEvent, YarnCompiler, YarnFile};
use yarnspinner::runtime::{MemoryVariableStorage, StringTableTextProvider};

const ROUNDS: usize = 5;
/// Whole playthroughs in a round. Ours are more, so that they take long enough to time.
const RUNS: [u64; 2] = [2000, 40];

/// Is told of the words of each line and option, as the parts that a game would show.
type Reader<'a> = &'a mut dyn FnMut(&[&str]);

/// From text to a program, with every diagnostic.
fn compile_ours(text: &str) -> Result<Program> {
    let (file, script) = (FilePath::new("campaign.yarn"), Arc::new(Script::parse(text.into())));
    let (program, faults) = compile([(&file, &script)], &Default::default());
    ensure!(faults.is_empty() && script.diagnostics(&file).is_empty(), "the campaign has faults");
    Ok(program)
}

fn compile_theirs(text: &str) -> Result<Compilation> {
    Ok(YarnCompiler::new().add_file(YarnFile { file_name: "campaign.yarn".into(), source: text.into() }).compile()?)
}

/// Returns the steps, each a line or a choice.
fn play_ours(program: &Arc<Program>, runs: u64, read: Reader<'_>) -> Result<usize> {
    let (mut dice, mut steps) = (fastrand::Rng::with_seed(1), 0);
    for seed in 0..runs {
        let mut runner = Runner::new(program.clone(), seed);
        runner.start("Start")?;
        loop {
            match runner.advance()? {
                Event::Line(line) => match &line.speaker {
                    Some(speaker) => read(&[speaker, ": ", &line.text]),
                    None => read(&[&line.text]),
                },
                Event::Options(options) => {
                    options.iter().for_each(|own| read(&[&own.line.text]));
                    let open = Vec::from_iter((0..options.len()).filter(|&index| options[index].open));
                    runner.choose(dice.choice(open).context("no open option")?)?;
                }
                Event::Command(_) => continue,
                Event::Finished => break,
            }
            steps += 1;
        }
    }
    Ok(steps)
}

fn dialogue(compiled: &Compilation) -> Result<Dialogue> {
    let mut texts = StringTableTextProvider::new();
    texts.extend_base_language(compiled.string_table.iter().map(|(id, own)| (id.clone(), own.text.clone())));
    let mut dialogue = Dialogue::new(Box::new(MemoryVariableStorage::new()), Box::new(texts));
    dialogue.add_program(compiled.program.clone().context("no program")?);
    Ok(dialogue)
}

/// Each dialogue is one playthrough, and has been set up outside the timing.
fn play_theirs(dialogues: &mut [Dialogue], read: Reader<'_>) -> Result<usize> {
    let (mut dice, mut steps) = (fastrand::Rng::with_seed(1), 0);
    for dialogue in dialogues {
        dialogue.set_node("Start")?;
        'run: loop {
            for event in dialogue.continue_()? {
                match event {
                    DialogueEvent::Line(line) => read(&[&line.text]),
                    DialogueEvent::Options(options) => {
                        options.iter().for_each(|own| read(&[&own.line.text]));
                        let open = Vec::from_iter(options.iter().filter(|own| own.is_available));
                        dialogue.set_selected_option(dice.choice(open).context("no open option")?.id)?;
                    }
                    DialogueEvent::DialogueComplete => break 'run,
                    _ => continue,
                }
                steps += 1;
            }
        }
    }
    Ok(steps)
}

fn timed<T>(work: impl FnOnce() -> Result<T>) -> Result<(T, f64)> {
    let began = Instant::now();
    work().map(|value| (value, began.elapsed().as_secs_f64()))
}

/// The steps of some play, and a hash of all that it showed.
fn transcript(play: impl FnOnce(Reader<'_>) -> Result<usize>) -> Result<(usize, u64)> {
    let mut hash = DefaultHasher::new();
    Ok((play(&mut |parts| hash.write(parts.concat().as_bytes()))?, hash.finish()))
}

fn main() -> Result<()> {
    let (text, mut rounds) = (campaign::campaign(40, false, 1)?.script, Vec::<[f64; 4]>::new());
    for _ in 0..ROUNDS {
        let ((program, ours), (compiled, theirs)) = (timed(|| compile_ours(&text))?, timed(|| compile_theirs(&text))?);
        let dialogues = |count: u64| (0..count).map(|_| dialogue(&compiled)).collect::<Result<Vec<Dialogue>>>();
        let (program, mut ready) = (Arc::new(program), dialogues(RUNS[1])?);
        let (steps, seconds) = timed(|| play_ours(&program, RUNS[0], &mut |parts| _ = black_box(parts)))?;
        let (their_steps, their_seconds) = timed(|| play_theirs(&mut ready, &mut |parts| _ = black_box(parts)))?;
        rounds.push([ours, theirs, steps as f64 / seconds, their_steps as f64 / their_seconds]);
        let shown = transcript(|read| play_ours(&program, 3, read))?;
        ensure!(shown == transcript(|read| play_theirs(&mut dialogues(3)?, read))?, "the two showed different lines");
    }
    let [ours, theirs, speed, their_speed] = std::array::from_fn(|column| {
        rounds.sort_by(|a, b| a[column].total_cmp(&b[column]));
        rounds[ROUNDS / 2][column]
    });
    println!("Compiling: {:.1} ms against {:.0} ms, {:.0} times as fast.", ours * 1e3, theirs * 1e3, theirs / ours);
    println!("Playing: {speed:.0} steps a second against {their_speed:.0}, {:.0} times as fast.", speed / their_speed);
    Ok(())
}
