//! `cartouche play`: in a window, or as text in the terminal.

use std::io::{self, BufRead, IsTerminal, Write};
use std::path::PathBuf;

use anyhow::bail;

use cartouche_formats::FilePath;
use cartouche_runtime::language::Phrasebook;
use cartouche_runtime::player;
use cartouche_runtime::save::{Home, Save, Session};
use cartouche_runtime::story::{Event, Resumed, Runner};
use cartouche_runtime::world::{Build, Start};

use super::source::{self, Source};
use super::{Outcome, Verdict, check};

#[derive(clap::Args)]
pub(super) struct Play {
    #[command(flatten)]
    source: Source,
    /// Plays the story in the terminal
    #[arg(long)]
    text: bool,
    /// The node to begin at. With --load, it begins there with the save's variables
    #[arg(long, value_name = "NODE")]
    start: Option<String>,
    /// Takes these options, counting only open ones from 1, then stops at the next choice
    #[arg(long, value_name = "1,2", requires = "text", num_args = 0..=1, default_missing_value = "", value_parser = parse_choices)]
    choose: Option<Choices>,
    /// Makes the random numbers the same on every run and machine
    #[arg(long, value_name = "N")]
    seed: Option<u64>,
    /// A language that the story is translated into, or qps for the pseudo-language
    #[arg(long, value_name = "CODE")]
    language: Option<String>,
    /// Goes on from a save
    #[arg(long, value_name = "FILE", requires = "text")]
    load: Option<PathBuf>,
    /// Writes where play stopped
    #[arg(long, value_name = "FILE", requires = "text")]
    save: Option<PathBuf>,
}

#[derive(Clone)]
struct Choices(Vec<usize>);

fn parse_choices(text: &str) -> Result<Choices, String> {
    let items = text.split(',').map(str::trim).filter(|item| !item.is_empty());
    let number = |item: &str| {
        item.parse()
            .ok()
            .filter(|&number| number > 0)
            .ok_or(format!("“{item}” is not an option's number, which counts from 1"))
    };
    items.map(number).collect::<Result<_, _>>().map(Choices)
}

impl Play {
    pub fn run(self) -> Outcome {
        let analysis = self.source.analyse()?;
        let build = &analysis.build;
        source::check_language(&build.project, self.language.as_deref())?;
        let table = self
            .language
            .as_deref()
            .and_then(|code| build.project.translation(code))
            .map(|(code, _)| FilePath::strings(code));
        if let Verdict::ContentHasErrors =
            check::mention(analysis.diagnostics.iter().filter(|own| Some(&own.file) == table.as_ref()))
        {
            return Ok(Verdict::ContentHasErrors);
        }
        let seed = self.seed.unwrap_or_else(|| fastrand::u32(..).into());
        source::check_starts(&analysis, &self.start)?;
        if !self.text {
            let verdict = check::mention(analysis.diagnostics.iter().filter(|problem| problem.is_error()));
            let (home, start) = (Home::of(&build.project), self.start.map_or(Start::Beginning, Start::Node));
            let profile = home.preferences().profile;
            let mut session = Session::open(build.clone(), home, &profile, &start, seed);
            session.game.set_language(self.language.as_deref());
            player::play(session)?;
            return Ok(verdict);
        }
        // A transcript with lines missing would pass for the real one.
        if let Verdict::ContentHasErrors = check::mention(analysis.story_errors()) {
            return Ok(Verdict::ContentHasErrors);
        }
        let (loaded, news) = self.load.as_ref().map(|path| Save::open(path, &build.project)).transpose()?.unzip();
        news.iter().flatten().for_each(|news| eprintln!("warning: {news}"));
        let mut runner = self.runner(build, loaded.as_ref(), seed)?;
        let verdict = transcribe(
            &mut runner,
            &Phrasebook::new(build, self.language.as_deref().unwrap_or_default()),
            self.choose.map(|choices| choices.0.into_iter()),
        )?;
        if let (Some(path), Verdict::Sound) = (self.save, verdict) {
            Save::of_story(&build.project, &runner, loaded).write(&path)?;
        }
        Ok(verdict)
    }

    fn runner(&self, build: &Build, save: Option<&Save>, seed: u64) -> anyhow::Result<Runner> {
        let mut runner = Runner::new(build.program.clone(), seed);
        let mut start = self.start.clone();
        if let Some(save) = save {
            let resumed;
            (runner, resumed) = Runner::restore(build.program.clone(), &save.state.story);
            if !runner.is_running() && start.is_none() {
                eprintln!("The save is not in the middle of a talk. Name a node to play with --start.");
            }
            if let (Resumed::Moved(note), None) = (resumed, &start) {
                eprintln!("{note}");
            }
        } else if start.is_none() {
            start = Some(source::first_node(build)?);
        }
        runner.configure(&build.project);
        if let Some(node) = start {
            runner.start(&node)?;
        }
        Ok(runner)
    }
}

/// Prints the story until it ends or the choices run out. Without `choices`, they are read from standard input.
fn transcribe(runner: &mut Runner, book: &Phrasebook, mut choices: Option<impl Iterator<Item = usize>>) -> Outcome {
    let mut output = io::stdout().lock();
    loop {
        match runner.advance() {
            Ok(Event::Line(line)) => writeln!(output, "{}", book.line(&line))?,
            Ok(Event::Command(command)) => writeln!(output, "<<{command}>>")?,
            Ok(Event::Options(options)) => {
                let open: Vec<_> = options.iter().enumerate().filter(|(_, option)| option.open).collect();
                if open.is_empty() {
                    continue;
                }
                for (number, (_, option)) in (1..).zip(&open) {
                    writeln!(output, "  {number}. {}", book.line(&option.line))?;
                }
                let choice = match &mut choices {
                    Some(choices) => choices.next(),
                    None => ask(open.len())?,
                };
                let Some(number) = choice else { return Ok(Verdict::Sound) };
                let Some((index, option)) = open.get(number - 1) else {
                    bail!(
                        "Option {number} was chosen in “{}”, where only 1 to {} are open.",
                        runner.node().unwrap_or_default(),
                        open.len()
                    );
                };
                writeln!(output, "> {}", book.line(&option.line))?;
                runner.choose(*index)?;
            }
            Ok(Event::Finished) => {
                if choices.is_some_and(|mut choices| choices.next().is_some()) {
                    eprintln!("The story ended before every choice was used.");
                }
                return Ok(Verdict::Sound);
            }
            Err(error) => {
                eprintln!("error: {error}");
                return Ok(Verdict::ContentHasErrors);
            }
        }
    }
}

/// Reads an option's number; `None` at the end of the input.
fn ask(count: usize) -> io::Result<Option<usize>> {
    if io::stdin().is_terminal() {
        eprint!("Choose 1 to {count}: ");
    }
    for line in io::stdin().lock().lines() {
        match line?.trim().parse() {
            Ok(number) if (1..=count).contains(&number) => return Ok(Some(number)),
            _ => eprintln!("Type a number from 1 to {count}."),
        }
    }
    Ok(None)
}
