//! Writes a campaign of hubs, in which the lines that can never be shown are known.

use std::collections::BTreeSet;
use std::fmt::Write;

const TALKS: usize = 5;

pub struct Campaign {
    pub script: String,
    /// The ids of the lines whose tests can never hold.
    pub planted: BTreeSet<String>,
}

/// A variable of an earlier hub, and whether it is wanted true. Exits come after the talks.
type Literal = (usize, usize, bool);

fn variable(hub: usize, index: usize) -> String {
    if index < TALKS { format!("$fact_{hub}_{index}") } else { format!("$exit_{hub}_{}", index - TALKS) }
}

fn spell(literals: &[Literal]) -> String {
    let each = literals
        .iter()
        .map(|&(hub, index, truth)| format!("{}{}", if truth { "" } else { "not " }, variable(hub, index)));
    each.collect::<Vec<String>>().join(" and ")
}

/// Each hub has five talks that set a fact, in any order, and two exits that set a flag. Talks test three variables of
/// earlier hubs, twice. With `gates`, a hub's last two talks are open only after talks and exits of earlier hubs.
pub fn campaign(hubs: usize, gates: bool, seed: u64) -> Result<Campaign, std::fmt::Error> {
    let (mut random, mut text, mut planted) = (fastrand::Rng::with_seed(seed), String::new(), BTreeSet::new());
    let mut ids = (0..).map(|number: usize| format!("line:l{number}"));
    let mut id = || ids.next().unwrap_or_default();
    writeln!(
        text,
        "title: Start\n---\n<<jump Hub0>>\n===\ntitle: Hub{hubs}\ntags: ending\n---\nIt is over. #{}\n===",
        id()
    )?;
    for hub in 0..hubs {
        // Of three different hubs, so that no literal rules out another. A gated fact is only ever wanted false.
        // A gated talk's tests hold for a player who has had every free talk, and always left by the first exit.
        let test = |random: &mut fastrand::Rng, talk: usize| {
            let literal = |hub: usize, random: &mut fastrand::Rng| {
                let index = random.usize(..TALKS + 2);
                let truth = if gates && talk >= 3 { index <= TALKS } else { random.bool() };
                (hub, index, truth && !(gates && (3..TALKS).contains(&index)))
            };
            Vec::from_iter(random.choose_multiple(0..hub, 3).into_iter().map(|hub| literal(hub, random)))
        };
        writeln!(text, "title: Hub{hub}\nkind: hub\n---")?;
        (0..TALKS + 2).try_for_each(|index| writeln!(text, "<<declare {} = false>>", variable(hub, index)))?;
        writeln!(text, "The party rests. #{}", id())?;
        for talk in 0..TALKS {
            let gate = match gates && talk >= 3 && hub > 1 {
                true => {
                    let [near, far] = [hub - 1, random.usize(..hub - 1)];
                    format!(
                        " and {} and ({} or {})",
                        variable(near, random.usize(..3)),
                        variable(far, random.usize(..TALKS)),
                        variable(far, TALKS)
                    )
                }
                false => String::new(),
            };
            writeln!(
                text,
                "-> Talk {talk} <<if not {}{gate}>> #{}\n    <<jump Talk{hub}x{talk}>>",
                variable(hub, talk),
                id()
            )?;
        }
        for exit in [TALKS, TALKS + 1] {
            writeln!(
                text,
                "-> Leave {exit} #{}\n    <<set {} to true>>\n    <<jump Hub{}>>",
                id(),
                variable(hub, exit),
                hub + 1
            )?;
        }
        writeln!(text, "===")?;
        for talk in 0..TALKS {
            writeln!(text, "title: Talk{hub}x{talk}\n---")?;
            (0..9).try_for_each(|_| writeln!(text, "Wren: The river is rising. #{}", id()))?;
            for _ in (0..2).filter(|_| hub > 0) {
                writeln!(
                    text,
                    "<<if {}>>\n    Wren: I remember. #{}\n    Hale: So do I. #{}\n<<endif>>",
                    spell(&test(&mut random, talk)),
                    id(),
                    id()
                )?;
            }
            if hub % 4 == 3 && talk == hub % TALKS {
                // Both exits of a hub, neither, or a fact that is still to come.
                let (mut literals, other) = (test(&mut random, talk), random.usize(..hub));
                literals.extend(match hub / 4 % 3 {
                    0 => [(other, TALKS, true), (other, TALKS + 1, true)],
                    1 => [(other, TALKS, false), (other, TALKS + 1, false)],
                    _ => [(hub, TALKS, true), (other, 0, true)],
                });
                let line = id();
                writeln!(text, "<<if {}>>\n    Wren: This cannot be. #{line}\n<<endif>>", spell(&literals))?;
                planted.insert(line);
            }
            writeln!(text, "<<set {} to true>>\n<<jump Hub{hub}>>\n===", variable(hub, talk))?;
        }
    }
    Ok(Campaign { script: text, planted })
}
