//! Going to things: which layout, file and selection show a place.

use cartouche_editor::story::{CardId, Source};
use cartouche_editor::{Place, Spot};
use cartouche_formats::{Diagnostic, FilePath};
use cartouche_runtime::story::Origin;

use super::desk::{Aside, Desk, Mode, Reveal};
use super::dock::Pane;

impl Desk {
    pub fn set_mode(&mut self, mode: Mode) {
        (self.mode, self.aside) = (mode, None);
    }

    pub fn inspect(&mut self, aside: Aside) {
        if matches!(aside, Aside::Look | Aside::Art(..)) {
            self.mode = Mode::Map;
        } else if self.mode == Mode::Play {
            self.mode = Mode::Story;
        }
        self.aside = Some(aside);
    }

    pub fn select_card(&mut self, card: CardId) {
        self.set_mode(Mode::Story);
        (self.script, self.wire) = (Some(card.file.clone()), None);
        self.wishes.card_in_view = Some(card.clone());
        self.cards = vec![card];
    }

    pub fn go_to_title(&mut self, title: &str) {
        if let Some((source, _)) = Source::find(self.editor.project(), title) {
            self.select_card(CardId::new(source.file, title));
        }
    }

    /// Shows a place, and selects what is there.
    pub fn go_to(&mut self, Place { file, spot }: Place) {
        let Some(document) = self.editor.project().document(&file).cloned() else { return };
        if let Some(map) = document.map().filter(|_| file.map_name().is_some()) {
            self.set_mode(Mode::Map);
            if self.map.replace(file.clone()) != Some(file) || spot == Spot::Whole {
                self.tools.leave_map();
            }
            match &spot {
                Spot::Entity(id) if !self.tools.selection.contains(id) => {
                    (self.tools.selection, self.tools.area) = ([id.clone()].into(), None)
                }
                // An area that was moved back is no longer where its outline is. One that is painted in stays.
                Spot::Cell(_) if self.tools.area.is_some() && !self.tools.tool.paints() => self.tools.deselect(),
                _ => {}
            }
            self.wishes.pane = Some(Pane::Canvas);
            self.wishes.cell_in_view = match spot {
                Spot::Cell(cell) => Some(cell),
                Spot::Entity(id) => map.entity(&id).map(|entity| entity.cell),
                _ => None,
            };
        } else if let Some(script) = document.script() {
            self.set_mode(Mode::Story);
            self.script = Some(file.clone());
            self.wishes.needs_canvas = spot == Spot::Whole;
            let Spot::Offset(offset) = spot else { return };
            (self.wishes.reveal, self.wishes.script_offset) = (Some(Reveal::Row(offset)), Some(offset));
            let node = script.node_near(offset).map(|index| &script.nodes()[index]);
            let lines = node.into_iter().flat_map(|node| node.lines().map(move |line| (node, line)));
            let line = lines.filter(|(_, line)| line.text.end >= offset).min_by_key(|(_, line)| line.text.start);
            self.line = line.map(|(node, line)| Origin::of(script, node, line));
            CardId::at(&file, script, offset).into_iter().for_each(|card| self.select_card(card));
        } else if file == FilePath::manifest() && self.aside != Some(Aside::Look) {
            self.inspect(Aside::Project);
        }
    }

    /// Shows what undo or redo has changed, without breaking off a game.
    pub fn go_to_change(&mut self, place: Place) {
        if self.mode != Mode::Play {
            self.go_to(place);
        }
    }

    pub fn go_to_problem(&mut self, problem: &Diagnostic) {
        let project = self.editor.project();
        let entities = project
            .document(&problem.file)
            .and_then(|document| document.map())
            .into_iter()
            .flat_map(|map| map.entities());
        let entity = entities
            .into_iter()
            .find(|(_, entity)| Some(entity.cell) == problem.cell)
            .map(|(id, _)| Spot::Entity(id.clone()));
        let spot =
            entity.or(problem.cell.map(Spot::Cell)).or(problem.span.as_ref().map(|span| Spot::Offset(span.start)));
        // The cast's table for a character is the last whose name stands before the fault.
        let before = project.cast().zip(problem.span.as_ref()).and_then(|(cast, span)| cast.text().get(..span.start));
        let character = before.filter(|_| problem.file == FilePath::cast()).and_then(|text| {
            project.characters().filter_map(|(name, _)| Some((text.rfind(name.as_str())?, name.clone()))).max()
        });
        let needs_text = problem.file.is_script() && matches!(problem.code, "syntax" | "indentation" | "encoding");
        self.wishes.pane = needs_text.then_some(Pane::Script);
        match character {
            Some((_, name)) => self.inspect(Aside::Character(name)),
            None => self.go_to(Place { file: problem.file.clone(), spot: spot.unwrap_or(Spot::Whole) }),
        }
    }
}
