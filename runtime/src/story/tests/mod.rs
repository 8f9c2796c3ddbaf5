//! Stories are tested by transcripts: a script goes in, and what the player would see is compared as text.

mod diagnostics;
mod edits;
mod expressions;
mod flow;
mod game;
mod groups;
mod limits;
mod lines;
mod mangled;
mod random;
mod saves;
mod variables;

use std::sync::Arc;

use cartouche_formats::stand_ins::StandIns;
use cartouche_formats::yarn::Script;
use cartouche_formats::{Diagnostic, FilePath};

use super::{Choice, Event, Program, Resumed, Runner, compile};

/// Plays a faultless script from `Start`, once straight through and once with a save and a load after every step.
#[track_caller]
fn plays(script: &str, transcript: &str) {
    Game::new(script).plays(transcript);
    Game { saves_at_each_step: true, ..Game::new(script) }.plays(transcript);
}

struct Game {
    runner: Runner,
    offered: Vec<Choice>,
    saves_at_each_step: bool,
}

impl Game {
    #[track_caller]
    fn new(script: &str) -> Self {
        Self::start(program(script), 0)
    }

    #[track_caller]
    fn start(program: Arc<Program>, seed: u64) -> Self {
        let mut runner = Runner::new(program, seed);
        runner.start("Start").unwrap();
        Self { runner, offered: Vec::new(), saves_at_each_step: false }
    }

    /// Goes on for as long as the transcript does. Its input is `> words`, which takes an option, and `@ Title`,
    /// which starts a node. All else is expected: lines, `-> open`, `-x closed`, `<<command>>`, `! error`, `(end)`.
    #[track_caller]
    fn plays(&mut self, transcript: &str) -> &mut Self {
        let expected: Vec<&str> = transcript.lines().map(str::trim).filter(|row| !row.is_empty()).collect();
        let mut actual: Vec<String> = Vec::new();
        while let Some(&row) = expected.get(actual.len()) {
            let taken = match row.split_once(' ') {
                Some((">", words)) => {
                    let index = self.offered.iter().position(|choice| choice.line.to_string() == words);
                    self.runner.choose(index.unwrap_or(usize::MAX))
                }
                Some(("@", title)) => self.runner.start(title),
                _ => {
                    actual.extend(self.advance());
                    continue;
                }
            };
            actual.push(taken.map_or_else(|error| format!("! {error}"), |()| row.into()));
            self.save_if_asked(None);
        }
        assert_eq!(actual, expected);
        self
    }

    fn advance(&mut self) -> Vec<String> {
        let event = self.runner.advance();
        self.save_if_asked(event.as_ref().ok());
        match event {
            Ok(Event::Line(line)) => vec![line.to_string()],
            Ok(Event::Options(choices)) => {
                self.offered = choices;
                let row = |choice: &Choice| format!("{} {}", if choice.open { "->" } else { "-x" }, choice.line);
                self.offered.iter().map(row).collect()
            }
            Ok(Event::Command(command)) => vec![format!("<<{command}>>")],
            Ok(Event::Finished) => vec!["(end)".into()],
            Err(error) => vec![format!("! {error}")],
        }
    }

    fn save_if_asked(&mut self, shown: Option<&Event>) {
        if self.saves_at_each_step {
            assert_eq!(self.load(self.runner.program().clone()), Resumed::InPlace);
            if let Some(shown @ (Event::Line(_) | Event::Options(_))) = shown {
                assert_eq!(&self.runner.advance().unwrap(), shown);
            }
        }
    }

    /// Saves as JSON, and loads that into `program`.
    fn load(&mut self, program: Arc<Program>) -> Resumed {
        let save = serde_json::to_string(&self.runner.snapshot()).unwrap();
        let (runner, resumed) = Runner::restore(program, &serde_json::from_str(&save).unwrap());
        self.runner = runner;
        resumed
    }

    /// Loads into an edited script, where the place must still be.
    #[track_caller]
    fn edit(&mut self, script: &str) -> &mut Self {
        assert_eq!(self.load(program(script)), Resumed::InPlace);
        self
    }

    /// Loads into an edited script, where the place must be reported as gone.
    #[track_caller]
    fn cut(&mut self, script: &str) -> &mut Self {
        let resumed = self.load(program(script));
        assert!(matches!(&resumed, Resumed::Moved(sentence) if sentence.contains("is gone")), "{resumed:?}");
        self
    }
}

#[track_caller]
fn program(script: &str) -> Arc<Program> {
    let (program, diagnostics) = build(&[script], "");
    assert_eq!(diagnostics, []);
    program
}

/// Compiles the scripts as `a.yarn`, `b.yarn` and so on. The parser's diagnostics come first.
fn build(scripts: &[&str], stand_ins: &str) -> (Arc<Program>, Vec<Diagnostic>) {
    let parse = |(letter, script): (char, &&str)| {
        (FilePath::new(&format!("{letter}.yarn")), Arc::new(Script::parse(complete(script))))
    };
    let scripts: Vec<(FilePath, Arc<Script>)> = ('a'..).zip(scripts).map(parse).collect();
    let (stand_ins, problems) = StandIns::read(&FilePath::manifest(), stand_ins.as_bytes());
    assert_eq!(problems, []);
    let (program, compiled) = compile(scripts.iter().map(|(file, script)| (file, script)), &stand_ins);
    let parsed = scripts.iter().flat_map(|(file, script)| script.diagnostics(file));
    (Arc::new(program), parsed.chain(compiled).collect())
}

/// Takes off a literal's margin, and adds the last `===`. Without a header of its own, the text is the body
/// of `Start`, and begins on line 3.
fn complete(script: &str) -> String {
    let script = script.strip_prefix('\n').unwrap_or(script);
    let margin = &script[..script.len() - script.trim_start_matches(' ').len()];
    let rows: Vec<&str> = script.trim_end().lines().map(|row| row.strip_prefix(margin).unwrap_or(row)).collect();
    let head = if script.trim_start().starts_with("title:") { "" } else { "title: Start\n---\n" };
    format!("{head}{}\n===\n", rows.join("\n"))
}
