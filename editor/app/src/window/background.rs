//! A value that is worked out on another thread, and again whenever what it depends on has changed.

use std::sync::Arc;
use std::sync::mpsc::{self, Receiver, TryRecvError};

pub struct Background<Key, Value> {
    /// That of the job that was started last.
    key: Option<Key>,
    running: Option<Receiver<Value>>,
    latest: Option<Arc<Value>>,
}

impl<Key, Value> Default for Background<Key, Value> {
    fn default() -> Self {
        Self { key: None, running: None, latest: None }
    }
}

impl<Key: PartialEq, Value: Send + 'static> Background<Key, Value> {
    /// The latest value, which may be that of an earlier key. `prepare` gathers what a new job needs.
    pub fn get<Job>(&mut self, context: &egui::Context, key: Key, prepare: impl FnOnce() -> Job) -> Option<Arc<Value>>
    where
        Job: FnOnce() -> Value + Send + 'static,
    {
        match self.running.as_ref().map(Receiver::try_recv) {
            Some(Err(TryRecvError::Empty)) => return self.latest.clone(),
            Some(Ok(value)) => self.latest = Some(value.into()),
            Some(Err(TryRecvError::Disconnected)) | None => {}
        }
        self.running = (self.key.as_ref() != Some(&key)).then(|| {
            let ((sender, receiver), job, context) = (mpsc::channel(), prepare(), context.clone());
            std::thread::spawn(move || {
                let _ = sender.send(job());
                context.request_repaint();
            });
            receiver
        });
        self.key = Some(key);
        self.latest.clone()
    }
}
