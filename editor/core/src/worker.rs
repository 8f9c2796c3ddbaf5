//! A thread that does only the newest job that it has been given.

use std::sync::mpsc::{self, Sender};
use std::thread::JoinHandle;

pub(crate) struct Worker<Job> {
    running: Option<(Sender<Job>, JoinHandle<()>)>,
}

impl<Job: Send + 'static> Worker<Job> {
    pub fn new(mut work: impl FnMut(Job) + Send + 'static) -> Self {
        let (sender, receiver) = mpsc::channel::<Job>();
        let thread = std::thread::spawn(move || {
            while let Ok(job) = receiver.recv() {
                work(receiver.try_iter().last().unwrap_or(job));
            }
        });
        Self { running: Some((sender, thread)) }
    }

    /// Replaces any job that has not been started.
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
