//! `cartouche simulate`.

use cartouche_runtime::prove::{Control, simulate};
use cartouche_runtime::world::Start;
use serde_json::json;

use super::source::{self, Source};
use super::{Outcome, Verdict, check};
use crate::window::counted;

#[derive(clap::Args)]
pub(super) struct Simulate {
    #[command(flatten)]
    source: Source,
    /// How many playthroughs
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u32).range(1..=100_000_000))]
    runs: u32,
    /// The node to begin at
    #[arg(long, value_name = "NODE")]
    start: Option<String>,
    /// Makes the result the same on every run and machine
    #[arg(long, value_name = "N")]
    seed: Option<u64>,
    /// Prints the counts as JSON
    #[arg(long)]
    json: bool,
}

impl Simulate {
    pub fn run(self) -> Outcome {
        let analysis = self.source.analyse()?;
        source::check_starts(&analysis, &self.start)?;
        if let Verdict::ContentHasErrors = check::mention(analysis.story_errors()) {
            return Ok(Verdict::ContentHasErrors);
        }
        let (build, seed) = (&analysis.build, self.seed.unwrap_or_else(|| fastrand::u32(..).into()));
        let start = match self.start {
            Some(node) => Start::Node(node),
            None if build.project.maps().next().is_some() => Start::Beginning,
            None => Start::Node(source::first_node(build)?),
        };
        let mut result = simulate(build, &start, self.runs as usize, seed, &Control::default());
        let (runs, steps) = (result.runs, result.steps);
        if self.json {
            result.endings.retain(|_, count| *count > 0);
            let report = json!({ "runs": runs, "steps": steps, "endings": result.endings, "dead_ends": result.dead_ends, "unfinished": result.unfinished, "seed": seed });
            return Verdict::Sound.after_printing(&serde_json::to_string_pretty(&report)?);
        }
        let mut rows: Vec<(String, usize)> = result.endings.into_iter().collect();
        rows.sort_by_key(|(_, count)| std::cmp::Reverse(*count));
        rows.extend(result.dead_ends.into_iter().map(|(node, count)| (format!("no ending, after {node}"), count)));
        rows.extend((result.unfinished > 0).then(|| ("given up".into(), result.unfinished)));
        result.lengths.sort_unstable();
        let rows: String = rows
            .iter()
            .map(|(name, count)| format!("{:6.1}%  {name}\n", *count as f64 * 100.0 / runs as f64))
            .collect();
        let [least, median, most] = [0, result.lengths.len() / 2, result.lengths.len().saturating_sub(1)]
            .map(|index| result.lengths.get(index).unwrap_or(&0));
        let never = result.lines.iter().filter(|(_, count)| *count == 0).count();
        Verdict::Sound.after_printing(&format!(
            "{rows}{} with seed {seed}, of {least} to {most} steps; the median is {median}. {never} of {} lines and options never came up.",
            counted(runs, "playthrough"),
            result.lines.len(),
        ))
    }
}
