//! Edits to the story that several panels and commands make, and that move the selection.

use cartouche_editor::story::{
    CardId, CardKind, Source, Symbol, add_card, back_to_front, fresh_title, retitle, shown_words, title_from,
    variable_from,
};
use cartouche_editor::{Edit, EditError, checks, operations, story};
use cartouche_formats::yarn::{Kind, Statement};
use cartouche_formats::{Diagnostic, FilePath, yarn};

use super::desk::{Aside, Desk, Reveal};
use super::widgets::counted;

impl Desk {
    /// Gives a project that has no script its first.
    pub fn need_script(&mut self) {
        if self.script.is_none() {
            let edit = operations::add_script(self.editor.project(), "main");
            self.perform("Add the script main", edit.map(|edit| vec![edit]));
            self.forget_what_is_gone();
        }
    }

    /// Adds a card to the open script, after `first`, and selects it. `first` is told the card's title.
    pub fn add_card(
        &mut self,
        kind: CardKind,
        wanted: &str,
        position: Option<[f32; 2]>,
        speaker: Option<&str>,
        first: impl FnOnce(&str) -> Vec<Edit>,
    ) {
        self.need_script();
        let title = fresh_title(self.editor.project(), wanted);
        let attempt = || -> Result<FilePath, EditError> {
            self.editor.begin(&format!("Add {title}"));
            self.editor.apply(first(&title))?;
            let source = self.source().ok_or_else(|| EditError::Refused("No script is open.".into()))?;
            let (file, edit) = (source.file.clone(), add_card(&source, kind, &title, position, speaker));
            self.editor.apply(vec![edit]).map(|()| file)
        };
        let result = attempt();
        self.editor.commit();
        if let Some(file) = self.report(result) {
            self.select_card(CardId::new(&file, &title));
            let has_words = kind.is_played() || kind == CardKind::Note;
            self.wishes.reveal = Some(if has_words { Reveal::Words(0) } else { Reveal::Title });
        }
    }

    /// Selects a card that has just been made, ready for its title to be typed.
    pub fn name_new_card(&mut self, title: &str) {
        if Source::find(self.editor.project(), title).is_some() {
            self.go_to_title(title);
            self.wishes.reveal = Some(Reveal::Title);
        }
    }

    /// Sets a header of each selected card.
    pub fn set_header(&mut self, action: &str, key: &str, value: &str) {
        let Some(source) = self.source() else { return };
        let edits = self
            .cards
            .iter()
            .filter_map(|card| card.node(source.script))
            .map(|node| source.set_header(node, key, value));
        self.perform(&format!("{action} of {}", counted(self.cards.len(), "card")), Ok(back_to_front(edits.collect())));
    }

    /// Whatever is selected, if it is known by a name.
    pub fn symbol(&self) -> Option<Symbol> {
        match &self.aside {
            Some(Aside::Character(name)) => Some(Symbol::Character(name.clone())),
            Some(Aside::Location(name)) => Some(Symbol::Location(name.clone())),
            Some(Aside::Variable(name)) => Some(Symbol::Variable(name.clone())),
            Some(Aside::Project | Aside::Look | Aside::Art(..)) => None,
            None => self
                .card()
                .filter(|_| self.mode == super::desk::Mode::Story)
                .map(|card| Symbol::Card(card.title.clone())),
        }
    }

    /// What is being given a new name, and that name as the project would spell it, once it differs.
    pub fn new_name(&self) -> Option<(Symbol, String)> {
        let (old, typed) = self.retitling.as_ref().map(|(old, typed)| (old, typed.trim()))?;
        let name = match old {
            Symbol::Card(_) => title_from(typed),
            Symbol::Variable(_) if !yarn::is_name(typed.trim_start_matches('$')) => variable_from(typed),
            _ => typed.into(),
        };
        let new = old.named(&name);
        (!typed.is_empty() && new != *old).then(|| (old.clone(), new.name().into()))
    }

    /// Renames whatever was being given a new name, with every reference to it.
    pub fn finish_retitling(&mut self) {
        self.new_name().into_iter().for_each(|(old, name)| self.retitle(&old, &old.named(&name)));
        self.retitling = None;
        self.editor.foresee(None);
    }

    fn retitle(&mut self, old: &Symbol, new: &Symbol) {
        let (from, to) = (old.name(), new.name());
        let edits = retitle(self.editor.project(), self.editor.art(), old, to);
        let made = edits.and_then(|edits| self.editor.perform_through_locks(&format!("Rename {from} to {to}"), edits));
        if self.report(made).is_none() {
            return;
        }
        match (old, &mut self.aside) {
            (Symbol::Card(_), _) => {
                self.cards.iter_mut().filter(|own| own.title == from).for_each(|own| own.title = to.into())
            }
            (_, Some(Aside::Character(name) | Aside::Location(name) | Aside::Variable(name))) if name == from => {
                *name = to.into()
            }
            _ => {}
        }
        self.finding.symbol.iter_mut().filter(|own| *own == old).for_each(|own| *own = new.clone());
    }

    /// Takes out the empty lines that were left beside a card's new effects, once the writer has gone on.
    pub fn clear_spare_rows(&mut self) {
        let is_open = self.mode == super::desk::Mode::Story && self.card() == self.spare_rows.as_ref();
        let Some(card) = self.spare_rows.take_if(|_| !is_open && !self.editor.is_in_transaction()) else { return };
        let Some(script) = self.editor.project().script(&card.file) else { return };
        let is_empty = |own: &Statement| matches!(&own.kind, Kind::Line(line) if shown_words(script.slice(&line.words)).is_empty());
        let is_effect = |own: &Statement| matches!(own.kind, Kind::Set { .. } | Kind::Command(_) | Kind::Detour(_));
        let rows = Vec::from_iter(card.node(script).into_iter().flat_map(|node| node.statements()));
        let spare = rows.windows(2).filter(|pair| is_empty(pair[0]) && is_effect(pair[1]));
        let edits = Vec::from_iter(spare.map(|pair| Source { file: &card.file, script }.remove(&pair[0].span)));
        // After an undo, it would cut off what can be redone.
        if !edits.is_empty() && self.editor.history().undone().len() == 0 {
            self.perform(&format!("Clear empty lines in {}", card.title), Ok(back_to_front(edits)));
        }
    }

    /// Waives a warning or, with no reason, brings it back.
    pub fn waive(&mut self, warning: &Diagnostic, reason: Option<&str>) {
        // The warning's place may have moved since it was found.
        self.editor.settle();
        let analysis = self.editor.analysis();
        let waived = analysis.waived.iter().chain(self.prover.findings.iter().flat_map(|own| &own.waived));
        let found = analysis.diagnostics.iter().chain(self.findings().map(|own| &own.warning));
        let all: Vec<&Diagnostic> = found.chain(waived.map(|waived| &waived.warning)).collect();
        let mut all = all.into_iter();
        let is_alike = |other: &&Diagnostic| (&other.file, &other.message) == (&warning.file, &warning.message);
        let Some(current) = all.clone().find(|other| *other == warning).or_else(|| all.find(is_alike)) else { return };
        let edit = checks::waive(self.editor.project(), current, reason);
        self.perform(
            if reason.is_some() { "Waive a warning" } else { "Bring back a warning" },
            edit.map(|edit| vec![edit]),
        );
    }

    pub fn tag_lines(&mut self) {
        let edits = story::tag_lines(self.editor.project());
        self.tidy(&format!("Give ids to {}", counted(edits.len(), "line")), edits, "Every line has an id already.");
    }

    pub fn mark_hubs(&mut self) {
        let edits = story::mark_hubs(self.editor.project());
        self.tidy(
            "Mark the hubs",
            edits,
            "No hub needs it: each is marked, or nothing asks where the party came from.",
        );
    }

    /// Makes edits that change nothing on show, and so says what was done.
    fn tidy(&mut self, name: &str, edits: Vec<Edit>, if_none: &str) {
        let news = if edits.is_empty() { if_none.into() } else { format!("{name}: done.") };
        let made = self.editor.perform_through_locks(name, edits);
        self.report(made).into_iter().for_each(|()| self.say(&news));
    }
}
