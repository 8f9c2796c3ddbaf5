//! A battle fought many times as it is set out, and as many with the sides swapped.

use cartouche_formats::map::Map;
use cartouche_runtime::battle::balance::{Progress, Tally};
use cartouche_runtime::battle::{Battle, Side};
use cartouche_runtime::generate::Site;
use cartouche_runtime::world::{Build, FightError, Matchup};

/// All that the fighting needs, so that it can go to another thread.
pub struct Trial {
    pub map: Map,
    pub battles: [Battle; 2],
}

pub struct Balance {
    pub placed: Tally,
    pub swapped: Tally,
}

impl Trial {
    pub fn new(build: &Build, matchup: &Matchup, site: Option<Site<'_>>) -> Result<Self, FightError> {
        let setup = build.setup(matchup, site)?;
        let battle = Battle::new(&setup, build.art.clone(), 0)?;
        Ok(Self { map: setup.map, battles: [battle.clone(), battle.swapped()?] })
    }

    /// Who fights for a side, in words.
    pub fn line_up(&self, side: Side) -> String {
        let stacks = self.battles[0].stacks().iter().filter(|stack| stack.side == side);
        format!(
            "The {}: {}",
            side.name(),
            stacks.map(|stack| format!("{} {}", stack.count(), stack.kind)).collect::<Vec<String>>().join(", ")
        )
    }

    /// `progress` counts to twice `runs`.
    pub fn run(&self, runs: u32, seed: u64, progress: &Progress) -> Balance {
        let [placed, swapped] = self.battles.each_ref().map(|battle| Tally::of(battle, runs, seed, None, progress));
        Balance { placed, swapped }
    }
}

impl Balance {
    /// How much more often the attacker wins on its own ground than on the defender's, with the half-width of a 95% interval.
    pub fn worth_of_ground(&self) -> (f64, f64) {
        let [own, other] = [&self.placed, &self.swapped].map(|tally| tally.win_rate(Side::Attacker));
        (own.rate - other.rate, (own.high - own.low).hypot(other.high - other.low) / 2.0)
    }

    pub fn verdict(&self) -> String {
        let (worth, doubt) = self.worth_of_ground();
        match worth.abs() > doubt {
            true => format!(
                "The {}'s ground is worth {:.0} ± {:.0} wins in a hundred.",
                if worth > 0.0 { "attacker" } else { "defender" },
                worth.abs() * 100.0,
                doubt * 100.0
            ),
            false => format!(
                "Swapping the sides makes no clear difference: {:+.0} ± {:.0} wins in a hundred.",
                worth * 100.0,
                doubt * 100.0
            ),
        }
    }
}
