//! Shares jobs out among the cores.

use std::sync::atomic::{AtomicUsize, Ordering};

/// The results, in the order of the jobs.
pub fn map<Job: Sync, Done: Send>(jobs: &[Job], work: impl Fn(&Job) -> Done + Sync) -> Vec<Done> {
    map_on(std::thread::available_parallelism().map_or(1, usize::from), jobs, work)
}

pub fn map_on<Job: Sync, Done: Send>(threads: usize, jobs: &[Job], work: impl Fn(&Job) -> Done + Sync) -> Vec<Done> {
    let next = AtomicUsize::new(0);
    let take = || {
        let index = next.fetch_add(1, Ordering::Relaxed);
        jobs.get(index).map(|job| (index, work(job)))
    };
    let drain = || std::iter::from_fn(&take).collect::<Vec<(usize, Done)>>();
    let mut done = std::thread::scope(|scope| {
        let helpers: Vec<_> = (1..threads.min(jobs.len())).map(|_| scope.spawn(drain)).collect();
        let mut done = drain();
        done.extend(
            helpers
                .into_iter()
                .flat_map(|helper| helper.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic))),
        );
        done
    });
    done.sort_unstable_by_key(|(index, _)| *index);
    done.into_iter().map(|(_, result)| result).collect()
}
