//! Times making battlefields and fighting on them.

use std::hint::black_box;
use std::sync::Arc;
use std::time::Instant;

use cartouche_formats::map::{Cell, Grid};
use cartouche_runtime::art::Art;
use cartouche_runtime::battle::balance::{Progress, Tally};
use cartouche_runtime::battle::{Battle, Setup};
use cartouche_runtime::generate::{Recipe, Site, battlefield, landscape};

fn milliseconds<T>(work: impl FnOnce() -> T) -> (T, f64) {
    let began = Instant::now();
    (black_box(work()), began.elapsed().as_secs_f64() * 1000.0)
}

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let art = Arc::new(Art::built_in());
    let land = landscape(&art, &Recipe::new(Grid::Square, [96; 2], 3));
    let site = |cell: Cell| Site { map: &land, cell, seed: 0 };
    let (mut fields, mut peers): (Vec<f64>, Vec<f64>) = Default::default();
    for cell in land.cells().step_by(7) {
        if let (Ok(map), time) = milliseconds(|| battlefield(&art, site(cell))) {
            fields.push(time);
            peers.push(
                milliseconds(|| landscape(&art, &Recipe::new(map.grid(), [map.width(), map.height()], map.seed()))).1,
            );
        }
    }
    [&mut fields, &mut peers].into_iter().for_each(|times| times.sort_by(f64::total_cmp));
    let (count, middle) = (fields.len(), fields.len() / 2);
    println!(
        "{count} battlefields with scenery: median {:.2} ms, 99 in 100 within {:.2} ms, slowest {:.2} ms.",
        fields[middle],
        fields[count * 99 / 100],
        fields[count - 1]
    );
    println!(
        "The median is {:.2} times that of the peer, a generated landscape of as many cells.\n",
        fields[middle] / peers[middle]
    );

    let armies = [Setup::army(&art, Some("escort"))?, Setup::army(&art, Some("war-band"))?];
    let start = land.entities().find(|(_, entity)| entity.kind == "start").ok_or("there is no start")?.1.cell;
    let battle = Battle::new(&Setup::new(battlefield(&art, site(start))?, armies), art.clone(), 0)?;
    println!(
        "| Threads | 1,000 battles of {} stacks, s | Times as fast as one | Rounds in each |\n|---|---|---|---|",
        battle.stacks().len()
    );
    let (cores, mut alone) = (std::thread::available_parallelism()?.get(), None);
    for threads in (1..=cores).filter(|threads| threads.is_power_of_two() || *threads == cores) {
        let (tally, time) = milliseconds(|| Tally::of(&battle, 1000, 0, Some(threads), &Progress::default()));
        println!(
            "| {threads} | {:.2} | {:.2} | {:.1} |",
            time / 1000.0,
            *alone.get_or_insert(time) / time,
            tally.mean_rounds()
        );
    }
    Ok(())
}
