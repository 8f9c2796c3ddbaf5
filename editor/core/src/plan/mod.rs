//! Test plans: what a story must say and offer, step by step.

mod read;

use cartouche_formats::{Diagnostic, FilePath, LineIndex, Span, disk};
use cartouche_runtime::story::{Event, Runner};
use cartouche_runtime::world::Build;
use read::Step;

/// Plays a story against a plan. The error points at the first step that cannot be read or does not hold.
pub fn run(file: &FilePath, bytes: &[u8], build: &Build, seed: u64) -> Result<(), Box<Diagnostic>> {
    let (text, problem) = disk::decode(file, bytes);
    problem.map_or(Ok(()), Err)?;
    let lines = LineIndex::new(&text);
    let fault = |code: &'static str, span: &Span, message: String| {
        Box::new(Diagnostic::error(file, code, message).at(&text, &lines, span.clone()))
    };
    let (mut steps, mut start): (Vec<(Span, Step)>, usize) = Default::default();
    for row in text.split_inclusive(['\r', '\n']) {
        let (span, row) = (start..start + row.trim_end().len(), row);
        let step =
            read::step(row.trim_start_matches('\u{feff}')).map_err(|message| fault("bad-plan", &span, message))?;
        steps.extend(step.map(|step| (span, step)));
        start += row.len();
    }
    let is_unreached = |pair: &&[(Span, Step)]| matches!(pair[0].1, Step::Stop) && !matches!(pair[1].1, Step::NextRun);
    if let Some([_, (span, _)]) = steps.windows(2).find(is_unreached) {
        return Err(fault(
            "bad-plan",
            span,
            "Nothing can follow stop but a line of ---, which begins another run.".into(),
        ));
    }
    let mut runner = Runner::new(build.program.clone(), seed);
    runner.configure(&build.project);
    let first = build.first_node().unwrap_or("Start".into());
    for run in steps.split(|(_, step)| matches!(step, Step::NextRun)) {
        let mut player = Player { runner: &mut runner, unbegun: Some(&first), options: Vec::new() };
        let end = (run.last().map_or(0..0, |(span, _)| span.clone()), Step::Stop);
        for (span, step) in run.iter().chain([&end]) {
            player.take(step).map_err(|message| fault("plan-failed", span, message))?;
        }
    }
    Ok(())
}

struct Player<'a> {
    runner: &'a mut Runner,
    /// The node to start before the first event, unless the plan names another. Variables are set before it.
    unbegun: Option<&'a str>,
    /// Those that the next `select` expects.
    options: Vec<(Option<&'a str>, bool)>,
}

fn shown(text: Option<&str>, is_open: bool) -> String {
    format!("{}{}", text.map_or("any".into(), |text| format!("`{text}`")), if is_open { "" } else { " [disabled]" })
}

fn mismatch(expected: String, event: &Event) -> String {
    let came = match event {
        Event::Line(line) => format!("the line `{line}`"),
        Event::Command(command) => format!("the command `{command}`"),
        Event::Options(choices) => {
            let choices: Vec<String> =
                choices.iter().map(|choice| shown(Some(&choice.line.to_string()), choice.open)).collect();
            format!("the options {}", choices.join(", "))
        }
        Event::Finished => "the end".into(),
    };
    format!("Expected {expected}, but got {came}.")
}

impl<'a> Player<'a> {
    fn next(&mut self) -> Result<Event, String> {
        self.unbegun
            .take()
            .map_or(Ok(()), |node| self.runner.start(node))
            .and_then(|()| self.runner.advance())
            .map_err(|error| error.to_string())
    }

    fn take(&mut self, step: &'a Step) -> Result<(), String> {
        let fits = |wanted: Option<&str>, text: &str| wanted.is_none_or(|wanted| wanted == text);
        if !self.options.is_empty() && !matches!(step, Step::Option { .. } | Step::Select(_)) {
            return Err("Options must be followed by a select step.".into());
        }
        match step {
            Step::Line(text) => match self.next()? {
                Event::Line(line) if fits(text.as_deref(), &line.to_string()) => {}
                other => return Err(mismatch(format!("the line {}", shown(text.as_deref(), true)), &other)),
            },
            Step::Command(text) => match self.next()? {
                Event::Command(command) if fits(text.as_deref(), &command) => {}
                other => return Err(mismatch(format!("the command {}", shown(text.as_deref(), true)), &other)),
            },
            Step::Option { text, is_open } => self.options.push((text.as_deref(), *is_open)),
            Step::Select(number) => {
                let (expected, event) = (std::mem::take(&mut self.options), self.next()?);
                let Event::Options(choices) = &event else { return Err(mismatch("options".into(), &event)) };
                let are_alike = choices
                    .iter()
                    .zip(&expected)
                    .all(|(choice, &(text, is_open))| choice.open == is_open && fits(text, &choice.line.to_string()));
                if choices.len() != expected.len() || !are_alike {
                    let expected: Vec<String> =
                        expected.into_iter().map(|(text, is_open)| shown(text, is_open)).collect();
                    return Err(mismatch(format!("the options {}", expected.join(", ")), &event));
                }
                match number.checked_sub(1) {
                    Some(index) => self
                        .runner
                        .choose(index)
                        .map_err(|_| format!("Option {number} is closed, or there is none."))?,
                    None if choices.iter().any(|choice| choice.open) => {
                        return Err("Select 0 is for when no option is open.".into());
                    }
                    None => {}
                }
            }
            Step::Stop | Step::NextRun => match self.next()? {
                Event::Finished => {}
                other => return Err(mismatch("the end after this step".into(), &other)),
            },
            Step::Set(name, value) => self.runner.set(name, value.clone()).map_err(|error| error.to_string())?,
            Step::Node(title) => self.unbegun = Some(title),
            Step::Saliency(saliency) => self.runner.set_saliency(*saliency),
        }
        Ok(())
    }
}
