//! An open project: its edits, its history, and the background work that follows them.

mod applying;
mod backups;
mod recovery;
mod saving;
mod seat;
mod watching;

use std::collections::{BTreeMap, BTreeSet};
use std::path::Path;
use std::sync::Arc;
use std::sync::mpsc::{self, Receiver};

pub(crate) use applying::apply_all;
pub use backups::{Backup, Restoring, Stock};
use cartouche_formats::stand_ins::StandIns;
use cartouche_formats::yarn::Node;
use cartouche_formats::{FilePath, OpenError, Project};
use cartouche_runtime::art::Art;
use cartouche_runtime::knowledge::Knowledge;
pub use recovery::{Fit, Recovery};
pub use saving::SaveError;

use crate::checks::{Analysis, CheckedArt};
use crate::history::Step;
use crate::worker::Worker;
use crate::{Edit, EditError, History, Place, story};

const ANOTHER_EDITOR: &str = "Another editor has this project open too. Each reloads what the other saves.";

pub struct Editor {
    project: Project,
    /// What the disk held when it was last read or written.
    saved: Project,
    unsaved: BTreeSet<FilePath>,
    saves: u64,
    conflicts: BTreeMap<FilePath, saving::Conflict>,
    history: History,
    transaction: Option<Step>,
    revision: u64,
    art: Arc<CheckedArt>,
    knowledge: Arc<Knowledge>,
    /// The project that `knowledge` is of.
    known_from: Project,
    analysis: Arc<Analysis>,
    analysed_revision: u64,
    checker: Worker<(u64, Project, Arc<CheckedArt>)>,
    pub keeps_backups: bool,
    backups: Worker<[Project; 2]>,
    journal: recovery::Journal,
    renaming: Option<(story::Symbol, String)>,
    other_editors: usize,
    recovery: Option<Recovery>,
    offers_recovery: bool,
    messages: Receiver<Message>,
    /// Files that the system says were touched, and that have not been compared yet.
    touched: BTreeSet<FilePath>,
    notes: Vec<String>,
    /// Goes up when another program touches a recording.
    pub voice_changes: u64,
    _watcher: Option<watching::Watcher>,
}

/// What other threads report.
enum Message {
    Analysed(u64, Arc<Analysis>),
    Touched(Vec<FilePath>),
    /// An editor has come or gone.
    Seats,
    Failed(String),
}

impl Editor {
    /// `stand_ins` are laid over the project's own.
    /// `wake` is called from other threads whenever [`Self::poll`] has something to do.
    pub fn open(path: &Path, stand_ins: StandIns, wake: impl Fn() + Send + Sync + 'static) -> Result<Self, OpenError> {
        Ok(Self::of(Project::open(path)?, stand_ins, true, wake))
    }

    /// As [`Self::open`], for a program that only follows the folder. Editors do not count it as one of them.
    pub fn follow(
        path: &Path,
        stand_ins: StandIns,
        wake: impl Fn() + Send + Sync + 'static,
    ) -> Result<Self, OpenError> {
        Ok(Self::of(Project::open(path)?, stand_ins, false, wake))
    }

    fn of(project: Project, stand_ins: StandIns, edits: bool, wake: impl Fn() + Send + Sync + 'static) -> Self {
        let seat = seat::Seat::new(&project, edits);
        let (sender, messages) = mpsc::channel::<Message>();
        let report = Arc::new(move |message: Message| {
            let _ = sender.send(message);
            wake();
        });
        let art = Arc::new(CheckedArt::load(&project));
        let analysis = Arc::new(Analysis::new(project.clone(), &art.undecoded(), &stand_ins, None));
        let (mut made, report_analysis) = (vec![analysis.clone()], report.clone());
        let checker = Worker::new(move |(revision, project, art): (u64, Project, Arc<CheckedArt>)| {
            let analysis = Arc::new(Analysis::new(project, &art, &stand_ins, made.last().map(|last| &**last)));
            report_analysis(Message::Analysed(revision, analysis.clone()));
            // Freeing a large analysis takes longer than a frame, so this thread is the last to let go of each.
            made.retain(|old| Arc::strong_count(old) > 1);
            made.push(analysis);
        });
        let (watcher, unwatched) = match watching::watch(project.root(), report.clone()) {
            Ok(watcher) => (Some(watcher), None),
            Err(error) => {
                (None, Some(format!("Changes made by other programs will not show until you reopen: {error}")))
            }
        };
        let mut editor = Self {
            saved: project.clone(),
            unsaved: BTreeSet::new(),
            saves: 0,
            conflicts: BTreeMap::new(),
            history: History::default(),
            transaction: None,
            revision: 0,
            art,
            knowledge: Arc::new(Knowledge::read(&project)),
            known_from: project.clone(),
            analysis,
            analysed_revision: 0,
            checker,
            keeps_backups: true,
            backups: backups::keeper(report.clone()),
            journal: recovery::Journal::new(&project, seat, report),
            renaming: None,
            other_editors: 0,
            recovery: None,
            offers_recovery: edits,
            messages,
            touched: BTreeSet::new(),
            notes: Vec::from_iter(unwatched),
            voice_changes: 0,
            _watcher: watcher,
            project,
        };
        editor.count_editors();
        // The first frame does not wait for pictures and sounds to be checked.
        if editor.art.has_undecoded() {
            editor.changed();
        }
        editor
    }

    /// How many other editors have the project open.
    pub fn other_editors(&self) -> usize {
        self.other_editors
    }

    /// Counts the others afresh, after closing an editor of this same process.
    pub fn recount_editors(&mut self) {
        self.notes.retain(|note| note != ANOTHER_EDITOR);
        self.other_editors = 0;
        self.count_editors();
    }

    fn count_editors(&mut self) {
        let before = std::mem::replace(&mut self.other_editors, self.journal.seat.others());
        self.notes.extend((self.other_editors > before).then(|| ANOTHER_EDITOR.into()));
        self.look_for_recovery();
    }

    pub fn project(&self) -> &Project {
        &self.project
    }

    pub fn art(&self) -> &Arc<Art> {
        &self.art.art
    }

    /// Always in step with the scripts, unlike [`Self::analysis`].
    pub fn knowledge(&self) -> &Arc<Knowledge> {
        &self.knowledge
    }

    /// The latest checks, which follow an edit by a moment.
    pub fn analysis(&self) -> &Arc<Analysis> {
        &self.analysis
    }

    /// Whether [`Self::analysis`] is of the project as it is now.
    pub fn is_analysed(&self) -> bool {
        self.analysed_revision == self.revision
    }

    /// Goes up with every change to the project.
    pub fn revision(&self) -> u64 {
        self.revision
    }

    pub fn history(&self) -> &History {
        &self.history
    }

    /// Takes in what the other threads have finished, and returns what the user should be told.
    pub fn poll(&mut self) -> Vec<String> {
        while let Ok(message) = self.messages.try_recv() {
            self.receive(message);
        }
        // A reload in the middle of a stroke would become part of that stroke.
        if self.transaction.is_none() && !self.touched.is_empty() {
            let touched = std::mem::take(&mut self.touched);
            self.voice_changes += u64::from(touched.iter().any(|file| file.as_str().starts_with("voice")));
            self.compare_with_disk(&touched);
        }
        std::mem::take(&mut self.notes)
    }

    /// Waits until the checks have caught up with the edits.
    pub fn settle(&mut self) {
        while !self.is_analysed()
            && let Ok(message) = self.messages.recv_timeout(std::time::Duration::from_secs(30))
        {
            self.receive(message);
        }
    }

    fn receive(&mut self, message: Message) {
        match message {
            Message::Analysed(revision, analysis) => (self.analysed_revision, self.analysis) = (revision, analysis),
            Message::Touched(files) => self.touched.extend(files),
            Message::Seats => self.count_editors(),
            Message::Failed(note) => self.notes.push(note),
        }
    }

    /// Opens a transaction, whose edits will be one step of the history.
    pub fn begin(&mut self, name: &str) {
        self.commit();
        self.transaction = Some(Step::new(name));
    }

    pub fn is_in_transaction(&self) -> bool {
        self.transaction.is_some()
    }

    /// Adds edits to the open transaction. If one is refused, the whole transaction is rolled back.
    pub fn apply(&mut self, edits: Vec<Edit>) -> Result<(), EditError> {
        // What is typed is left as it is typed.
        let marks_hubs =
            self.transaction.as_ref().is_none_or(|step| step.run.is_none()) && edits.iter().any(story::concerns_hubs);
        self.apply_guarded(edits, true)?;
        if marks_hubs {
            self.apply_guarded(story::mark_hubs(&self.project), false)?;
        }
        Ok(())
    }

    fn apply_guarded(&mut self, edits: Vec<Edit>, respects_locks: bool) -> Result<(), EditError> {
        let step = self.transaction.get_or_insert_with(|| Step::new("Edit"));
        let count = step.inverses.len();
        if let Err(error) = apply_all(&mut self.project, edits, respects_locks, &mut step.inverses) {
            self.cancel();
            return Err(error);
        }
        if step.inverses.len() > count {
            step.condense();
            self.changed();
        }
        Ok(())
    }

    pub fn commit(&mut self) {
        if let Some(step) = self.transaction.take() {
            self.history.record(step);
        }
    }

    /// Rolls back the open transaction. Returns whether there was one.
    pub fn cancel(&mut self) -> bool {
        let Some(step) = self.transaction.take() else { return false };
        step.revert(&mut self.project);
        self.changed();
        true
    }

    /// Makes edits as one step, or none of them.
    pub fn perform(&mut self, name: &str, edits: Vec<Edit>) -> Result<(), EditError> {
        self.perform_in_run(name, None, edits)
    }

    /// As [`Self::perform`], but steps with one `run` key join up until [`Self::end_run`], as typing in a field does.
    pub fn perform_in_run(&mut self, name: &str, run: Option<u64>, edits: Vec<Edit>) -> Result<(), EditError> {
        self.commit();
        self.transaction = Some(Step { run, ..Step::new(name) });
        self.apply(edits)?;
        self.commit();
        Ok(())
    }

    /// As [`Self::perform`], for edits that leave the story as it plays, such as a rename. These reach into locked cards.
    pub fn perform_through_locks(&mut self, name: &str, edits: Vec<Edit>) -> Result<(), EditError> {
        self.begin(name);
        self.apply_guarded(edits, false)?;
        self.commit();
        Ok(())
    }

    pub fn end_run(&mut self) {
        self.history.end_run();
    }

    /// Returns the place that changed. In the middle of a transaction, it cancels that instead.
    pub fn undo(&mut self) -> Option<Place> {
        if self.cancel() {
            return None;
        }
        self.history.undo(&mut self.project).inspect(|_| self.changed())
    }

    pub fn redo(&mut self) -> Option<Place> {
        self.cancel();
        self.history.redo(&mut self.project).inspect(|_| self.changed())
    }

    fn changed(&mut self) {
        self.revision += 1;
        let before = std::mem::replace(&mut self.known_from, self.project.clone());
        if may_change_knowledge(&before, &self.project)
            && let knowledge = Knowledge::read(&self.project)
            && knowledge != *self.knowledge
        {
            self.knowledge = Arc::new(knowledge);
        }
        let packs =
            |project: &Project| Vec::from_iter(project.packs().map(|(file, pack)| (file.clone(), Arc::as_ptr(pack))));
        if packs(&before) != packs(&self.project) {
            self.art = Arc::new(self.art.redefined(&self.project));
        }
        self.checker.give((self.revision, self.project.clone(), self.art.clone()));
        self.note_unsaved();
        self.recovery.iter_mut().for_each(|own| own.fit(&self.project, &self.unsaved));
    }
}

/// Whether any card that it is read from differs, told without reading the cards that no edit has touched.
fn may_change_knowledge(old: &Project, new: &Project) -> bool {
    let declares = |nodes: &[Node]| {
        nodes.iter().any(|node| node.value("kind").is_some_and(|kind| Knowledge::KINDS.contains(&kind)))
    };
    old.scripts().count() != new.scripts().count()
        || old.scripts().zip(new.scripts()).any(|((file, old), (other, new))| {
            file != other
                || (!Arc::ptr_eq(old, new) && {
                    let (gone, come) = new.changes_since(old);
                    declares(&old.nodes()[gone]) || declares(&new.nodes()[come])
                })
        })
}
