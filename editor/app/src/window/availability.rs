//! Whether each command can run now, and the controls that show it.

use cartouche_editor::maps::LARGEST_BRUSH;
use cartouche_formats::Layout;
use egui::{Response, Ui};

use super::command::Command;
use super::desk::{Aside, Desk, Mode};
use super::widgets::Button;

impl Command {
    /// Why it cannot run, if it cannot.
    pub fn blocker(self, desk: &Desk) -> Option<&'static str> {
        let (project, history) = (desk.editor.project(), desk.editor.history());
        let on_map = desk.mode == Mode::Map && desk.aside.is_none();
        let in_story = desk.mode == Mode::Story && desk.aside.is_none();
        let (has_piece, has_cards) = (on_map && desk.tools.has_selection(), in_story && !desk.cards.is_empty());
        let (is_able, reason) = match self {
            Self::Undo => (history.done().len() > 0 || desk.editor.is_in_transaction(), "There is nothing to undo."),
            Self::Redo => (history.undone().len() > 0, "There is nothing to redo."),
            Self::NewMap
            | Self::NewBattleMap
            | Self::NewRoom
            | Self::NewScript
            | Self::NewCharacter
            | Self::NewLocation
            | Self::ImportMap
            | Self::AddPictures => {
                (*project.layout() == Layout::Folder, "Only one script is open. Open its folder to add to it.")
            }
            Self::Settings | Self::Look => {
                (project.manifest().is_some(), "A folder of scripts has no settings. It gains them with its first map.")
            }
            Self::ExportMap
            | Self::Use(_)
            | Self::Grid
            | Self::Camera(_)
            | Self::Overlay(_)
            | Self::Resize
            | Self::NewLayer => (desk.map.is_some(), "The project has no map yet."),
            Self::Fight if desk.open_map().is_some_and(|(_, map)| map.battle.is_some()) => return None,
            Self::KeepBattlefield | Self::RerollBattlefield | Self::Fight => {
                (desk.fight_site().is_some(), "Point at a cell of an adventure map first.")
            }
            Self::WiderBrush => (desk.tools.brush.size < LARGEST_BRUSH, "The brush is at its widest."),
            Self::NarrowerBrush => (desk.tools.brush.size > 1, "The brush is one cell wide."),
            Self::Turn(_) => {
                (on_map && desk.tools.can_turn(), "Select something on the map, or hold a stamp or a tile, first.")
            }
            Self::SaveStamp => (has_piece, "Select something on the map first."),
            Self::Cut | Self::Copy | Self::Duplicate => {
                (has_piece || has_cards, "Select a card, or something on the map, first.")
            }
            Self::Rename | Self::References => {
                (desk.symbol().is_some(), "Select a card, a variable, a character or a location first.")
            }
            Self::AddToGroup => (
                in_story && desk.selected_kind().is_some_and(|kind| kind.is_played()),
                "Select one card that is played first.",
            ),
            Self::Comment => (in_story && desk.card().is_some(), "Select one card first."),
            Self::Cluster => (has_cards, "Select some cards first."),
            Self::Paste | Self::SelectAll => (desk.mode != Mode::Play, "This works in the Map and Story layouts."),
            Self::Delete => {
                let has_other = (in_story && desk.wire.is_some())
                    || matches!(desk.aside, Some(Aside::Character(_) | Aside::Location(_)));
                (has_piece || has_cards || has_other, "Select something first.")
            }
            Self::Fit => (desk.mode != Mode::Play, "The Play layout has no canvas to fit."),
            Self::Arrange => {
                (desk.source().is_some_and(|source| !source.script.nodes().is_empty()), "The script has no cards yet.")
            }
            Self::PlayFromHere if desk.mode == Mode::Story => (desk.card().is_some(), "Select the card to play from."),
            Self::PlayFromHere => (on_map && desk.map.is_some(), "Point at a map, or select a card, first."),
            Self::StepBack => (desk.testing.can_step_back, "There is no earlier line or choice."),
            Self::Pack => (
                project.manifest().is_some(),
                "Only a project can be packed. A folder of scripts becomes one with its first map.",
            ),
            Self::Prove | Self::Simulate => return desk.proof_blocker(),
            Self::TakeMeThere if desk.proof_blocker().is_some() => return desk.proof_blocker(),
            Self::TakeMeThere => {
                (desk.selected_line().is_some(), "Select a card, or click in one of its lines, first.")
            }
            Self::Stop | Self::Report | Self::Reveal => (desk.is_playing, "Nothing is being played."),
            _ => return None,
        };
        (!is_able).then_some(reason)
    }

    /// For a command that is a switch, whether it is on.
    pub fn is_on(self, ui: &Ui, desk: &Desk) -> Option<bool> {
        match self {
            Self::Show(mode) => Some(desk.mode == mode),
            Self::Use(tool) => Some(desk.tools.tool == tool),
            Self::SkipSeen => Some(desk.testing.skips_seen),
            Self::Reveal => Some(desk.testing.is_revealed),
            Self::OwnWindow => Some(desk.testing.is_detached),
            Self::ShowCoverage => Some(desk.testing.shows_coverage),
            Self::ProveAfterEdits => Some(!desk.prover.is_off),
            Self::Pseudo => Some(desk.testing.language.as_deref() == Some(cartouche_runtime::language::PSEUDO)),
            Self::Minimap => Some(desk.shows_minimap),
            Self::Grid => Some(desk.view.shows_grid),
            Self::Camera(projection) => Some(desk.view.projection(desk.editor.project()) == projection),
            Self::Overlay(overlay) => Some(desk.view.overlay == Some(overlay)),
            Self::Animate => Some(desk.view.animates),
            Self::LightTheme => Some(!ui.visuals().dark_mode),
            _ => None,
        }
    }

    /// Shows `button` as this command's: with its tooltip and state, and running it when clicked.
    pub fn show_as(self, ui: &mut Ui, desk: &mut Desk, button: Button<'_>) -> Response {
        let mut button = button.tip(self.entry().tip(ui.ctx())).blocked(self.blocker(desk));
        if let Some(is_on) = self.is_on(ui, desk) {
            button = button.on(is_on);
        }
        let response = button.show(ui);
        desk.commands.extend(response.clicked().then_some(self));
        response
    }

    pub fn icon_button(self) -> Button<'static> {
        Button::icon(self.entry().icon, self.entry().label)
    }

    pub fn labelled(self, label: &str) -> Button<'_> {
        Button::new(self.entry().icon, label)
    }

    /// Shows it as an icon in a toolbar.
    pub fn show_tool(self, ui: &mut Ui, desk: &mut Desk) {
        self.show_as(ui, desk, self.icon_button().tall());
    }
}
