//! `cartouche battlefield` and `balance`.

use std::io::{IsTerminal, Write};
use std::time::Duration;

use anyhow::bail;
use cartouche_editor::balance::{self, Trial};
use cartouche_editor::operations;
use cartouche_formats::check_file_name;
use cartouche_formats::map::{Cell, Grid, Map};
use cartouche_runtime::battle::Side;
use cartouche_runtime::battle::balance::{Progress, Tally};
use cartouche_runtime::generate::{Site, battlefield};
use cartouche_runtime::world::{FightError, Matchup};
use serde_json::json;

use super::maps::{MapSource, parse_cell};
use super::{Outcome, Verdict};

#[derive(clap::Args)]
pub(super) struct Battlefield {
    #[command(flatten)]
    source: MapSource,
    /// The cell of the fight, such as 20,14
    #[arg(long, value_name = "X,Y", value_parser = parse_cell, allow_hyphen_values = true)]
    at: Cell,
    /// The new map's name
    #[arg(long)]
    name: String,
    /// Another number gives another field of the same character. The game uses 0
    #[arg(long, value_name = "N", default_value_t = 0)]
    seed: u64,
}

#[derive(clap::Args)]
pub(super) struct Balance {
    #[command(flatten)]
    source: MapSource,
    /// On an adventure map, the cell of the fight
    #[arg(long, value_name = "X,Y", value_parser = parse_cell, allow_hyphen_values = true)]
    at: Option<Cell>,
    /// An army [default: the party's]
    #[arg(long, value_name = "ARMY")]
    attacker: Option<String>,
    /// An army [default: the map's troops, or the encounter at the cell]
    #[arg(long, value_name = "ARMY")]
    defender: Option<String>,
    /// Battles as they are set out; as many again are fought with the sides swapped
    #[arg(long, value_name = "N", default_value_t = 1000, value_parser = clap::value_parser!(u32).range(1..=10_000_000))]
    runs: u32,
    /// The same seed gives the same result on any machine
    #[arg(long, value_name = "N", default_value_t = 0)]
    seed: u64,
    /// Prints the result as JSON
    #[arg(long)]
    json: bool,
}

impl Battlefield {
    pub fn run(self) -> Outcome {
        check_file_name(&self.name)?;
        let (analysis, map, verdict) = self.source.open()?;
        if map.battle.is_some() {
            bail!("“{}” is a battle map already. Name an adventure map.", self.source.map);
        }
        let project = &analysis.build.project;
        let field = battlefield(
            &analysis.build.art,
            Site { map: &map, cell: self.at, seed: (self.seed ^ self.seed >> 32) as u32 },
        )?;
        let mut changed = project.clone();
        operations::apply(&mut changed, operations::add_map(project, &self.name, field)?)?;
        operations::write_changes(project, &changed)?;
        eprintln!("Added the battle map {}.", self.name);
        Ok(verdict)
    }
}

impl Balance {
    pub fn run(self) -> Outcome {
        let (analysis, map, verdict) = self.source.open()?;
        let mut matchup = match (map.battle, self.at) {
            (Some(_), None) => Matchup::on_map(&self.source.map),
            (None, Some(cell)) => Matchup::at(&map, cell),
            (Some(_), Some(_)) => bail!("“{}” is a battle map, so leave out --at.", self.source.map),
            (None, None) => bail!("“{}” is not a battle map. Give the cell of the fight with --at.", self.source.map),
        };
        (matchup.attacker, matchup.defender) = (self.attacker.clone(), self.defender.clone().or(matchup.defender));
        let trial = match Trial::new(&analysis.build, &matchup, self.at.map(|cell| Site { map: &map, cell, seed: 0 })) {
            Err(FightError::Setup(fault)) => {
                // The check may have printed the same already.
                if !analysis
                    .diagnostics
                    .iter()
                    .any(|own| own.message == fault.to_string() && own.file.stem() == self.source.map)
                {
                    eprintln!("error: {fault}");
                }
                return Ok(Verdict::ContentHasErrors);
            }
            other => other?,
        };
        Side::BOTH.into_iter().for_each(|side| eprintln!("{}", trial.line_up(side)));
        let balance = self.fight(&trial);
        let mut output = std::io::stdout().lock();
        if self.json {
            let (worth, doubt) = balance.worth_of_ground();
            let [placed, swapped] = [&balance.placed, &balance.swapped].map(|tally| as_json(tally, &trial.map));
            writeln!(
                output,
                "{}",
                json!({"runs": self.runs, "placed": placed, "swapped": swapped, "ground": {"worth": worth, "margin": doubt}})
            )?;
        } else {
            for (title, tally) in [("As set out", &balance.placed), ("Sides swapped", &balance.swapped)] {
                writeln!(output, "{title}\n{}", as_text(tally, &trial.map))?;
            }
            writeln!(output, "{}", balance.verdict())?;
        }
        if balance.placed.stalemates() > 0 {
            eprintln!(
                "warning: {} of the battles could not end, since neither side could finish the other.",
                balance.placed.stalemates()
            );
        }
        Ok(if balance.placed.stalemates() == self.runs { Verdict::ContentHasErrors } else { verdict })
    }

    fn fight(&self, trial: &Trial) -> balance::Balance {
        let (progress, (done, waiting)) = (Progress::default(), std::sync::mpsc::channel::<()>());
        std::thread::scope(|scope| {
            let (progress, runs) = (&progress, self.runs);
            scope.spawn(move || {
                // A log gets a line now and then, and a terminal one that counts up.
                let (pause, end) = if std::io::stderr().is_terminal() { (200, '\r') } else { (5000, '\n') };
                while waiting.recv_timeout(Duration::from_millis(pause))
                    == Err(std::sync::mpsc::RecvTimeoutError::Timeout)
                {
                    eprint!("Fought {} of {}{end}", progress.fought(), 2 * runs);
                }
                eprintln!("Fought {} of {}", progress.fought(), 2 * runs);
            });
            let balance = trial.run(self.runs, self.seed, progress);
            drop(done);
            balance
        })
    }
}

/// Cells are those of the field, as its export has them.
fn as_json(tally: &Tally, map: &Map) -> serde_json::Value {
    let [first, _] = map.field();
    let fallen = tally.fallen.iter().map(|(cell, fallen)| json!({"x": cell.x - first.x, "y": cell.y - first.y, "attacker": fallen[0], "defender": fallen[1]}));
    json!({"attacker": tally.win_rate(Side::Attacker), "defender": tally.win_rate(Side::Defender), "stalemates": tally.stalemates(), "mean_rounds": tally.mean_rounds(), "rounds": tally.rounds, "fallen": fallen.collect::<Vec<serde_json::Value>>()})
}

fn as_text(tally: &Tally, map: &Map) -> String {
    let mut text = String::new();
    for side in Side::BOTH {
        let rate = tally.win_rate(side);
        text += &format!(
            "  The {} wins {:.1}% (95% interval {:.1} to {:.1})\n",
            side.name(),
            rate.rate * 100.0,
            rate.low * 100.0,
            rate.high * 100.0
        );
    }
    text += &format!(
        "  {:.1} rounds on average. Stalemates: {}\n  Where soldiers fall, from 1 to 9:\n",
        tally.mean_rounds(),
        tally.stalemates()
    );
    let ([first, last], most) = (map.field(), tally.fallen.values().map(|[a, b]| a + b).max().unwrap_or(0).max(1));
    for y in first.y..=last.y {
        let is_shifted = matches!(map.grid(), Grid::HexRows(_)) && map.grid().centre(Cell::new(0, y)).x > 0.0;
        let digit = |x: i32| {
            tally
                .fallen
                .get(&Cell::new(x, y))
                .map(|[a, b]| ((a + b) * 9).div_ceil(most))
                .filter(|&digit| digit > 0)
                .map_or(".".into(), |digit| digit.to_string())
        };
        text += &format!(
            "    {}{}\n",
            if is_shifted { " " } else { "" },
            (first.x..=last.x).map(digit).collect::<Vec<String>>().join(" ")
        );
    }
    text
}
