//! A thread that does the jobs that it is given.

use std::sync::mpsc::{self, Receiver, Sender};
use std::thread::JoinHandle;

pub(crate) struct Worker<Job> {
    running: Option<(Sender<Job>, JoinHandle<()>)>,
}

impl<Job: Send + 'static> Worker<Job> {
    /// It skips any job that a newer one has overtaken.
    pub fn new(mut work: impl FnMut(Job) + Send + 'static) -> Self {
        Self::spawn(move |jobs| jobs.iter().for_each(|job| work(jobs.try_iter().last().unwrap_or(job))))
    }

    /// It does every job.
    pub fn thorough(work: impl FnMut(Job) + Send + 'static) -> Self {
        Self::spawn(move |jobs| jobs.iter().for_each(work))
    }

    fn spawn(run: impl FnOnce(Receiver<Job>) + Send + 'static) -> Self {
        let (sender, receiver) = mpsc::channel::<Job>();
        Self { running: Some((sender, std::thread::spawn(move || run(receiver)))) }
    }

    pub fn give(&self, job: Job) {
        if let Some((sender, _)) = &self.running {
            let _ = sender.send(job);
        }
    }
}

/// Waits for the last job, so that nothing is half done when the project closes.
impl<Job> Drop for Worker<Job> {
    fn drop(&mut self) {
        if let Some((sender, thread)) = self.running.take() {
            drop(sender);
            let _ = thread.join();
        }
    }
}
