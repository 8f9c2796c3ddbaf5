//! Work on other threads: a value that follows what it depends on, and a task that can be stopped.

use std::sync::Arc;
use std::sync::mpsc::{self, Receiver, TryRecvError};

use cartouche_runtime::prove::Control;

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

/// Dropping it stops the work.
pub struct Task<Value> {
    control: Arc<Control>,
    receiver: Receiver<Value>,
}

impl<Value> Drop for Task<Value> {
    fn drop(&mut self) {
        self.control.cancel();
    }
}

impl<Value: Send + 'static> Task<Value> {
    pub fn start(context: &egui::Context, job: impl FnOnce(&Control) -> Value + Send + 'static) -> Self {
        let ((sender, receiver), control) = (mpsc::channel(), Arc::new(Control::default()));
        let (own, context) = (control.clone(), context.clone());
        context.request_repaint();
        std::thread::spawn(move || {
            let _ = sender.send(job(&own));
            context.request_repaint();
        });
        Self { control, receiver }
    }

    pub fn progress(&self) -> f32 {
        self.control.progress()
    }

    /// Empties the slot once its task is over, and returns what that made.
    pub fn finish(slot: &mut Option<Self>) -> Option<Value> {
        let outcome = slot.as_ref()?.receiver.try_recv();
        slot.take_if(|_| !matches!(outcome, Err(TryRecvError::Empty)));
        outcome.ok()
    }
}
