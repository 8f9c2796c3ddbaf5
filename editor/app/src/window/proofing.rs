//! Keeps the spell check in step with the project's language and its own words.

use std::sync::{Arc, Weak};

use cartouche_editor::Editor;
use cartouche_editor::checks::Analysis;
use cartouche_editor::spelling::{self, Dictionary, Speller};

use super::background::Background;

type Loaded = Result<Arc<Dictionary>, String>;

#[derive(Default)]
pub struct Proofing {
    /// By language, and by how often the user has asked for it to be looked for again.
    dictionary: Background<(String, u32), Loaded>,
    pub attempts: u32,
    built_from: Option<(Arc<Loaded>, Weak<Analysis>)>,
    /// `None` while the dictionary loads, or if it cannot.
    pub speller: Option<Arc<Speller>>,
}

impl Proofing {
    pub fn follow(&mut self, context: &egui::Context, editor: &Editor) {
        let (project, analysis) = (editor.project(), Arc::downgrade(editor.analysis()));
        let prepare = || {
            let (root, language) = (project.root().to_owned(), project.language().to_owned());
            move || Dictionary::load(&root, &language).map(Arc::new).map_err(|error| error.to_string())
        };
        let Some(loaded) = self.dictionary.get(context, (project.language().into(), self.attempts), prepare) else {
            return;
        };
        if !self.built_from.as_ref().is_some_and(|(old, of)| Arc::ptr_eq(old, &loaded) && of.ptr_eq(&analysis)) {
            let dictionary = loaded.as_ref().as_ref().ok().cloned();
            self.speller = dictionary.map(|dictionary| Speller::new(dictionary, spelling::own_words(project)).into());
            self.built_from = Some((loaded, analysis));
        }
    }

    /// Why there is no spell check, if there is none.
    pub fn fault(&self) -> Option<&str> {
        self.built_from.as_ref()?.0.as_ref().as_ref().err().map(String::as_str)
    }
}
