//! The battlefield for the cell under the pointer, live.

use cartouche_editor::{Place, operations};
use cartouche_formats::FilePath;
use cartouche_formats::map::{Cell, Map};
use cartouche_runtime::battle::Board;
use cartouche_runtime::generate::Site;
use cartouche_runtime::render::Wash;
use cartouche_runtime::world::{Build, FightError, Matchup};
use egui::{Ui, WidgetInfo, WidgetType};
use egui_phosphor::regular as icon;

use crate::window::command::Command;
use crate::window::desk::Desk;
use crate::window::map::{Plinth, tactics};
use crate::window::theme::GAP;
use crate::window::widgets;

/// The cell whose fight is being looked at: the one under the pointer, or else the one last clicked, or else last pointed at.
#[derive(Default)]
pub struct Spot {
    file: Option<FilePath>,
    pointed: Cell,
    clicked: Option<Cell>,
    pub is_pointed: bool,
    pub is_shown: bool,
    pub seed: u32,
}

impl Spot {
    pub fn point(&mut self, file: &FilePath, cell: Cell, is_click: bool) {
        if self.file.replace(file.clone()).as_ref() != Some(file) {
            (self.clicked, self.seed) = (None, 0);
        }
        (self.pointed, self.is_pointed, self.clicked) = (cell, true, is_click.then_some(cell).or(self.clicked));
    }
}

impl Desk {
    pub fn fight_site(&self) -> Option<Site<'_>> {
        let (_, map) =
            self.open_map().filter(|(file, map)| map.battle.is_none() && self.site.file.as_ref() == Some(file))?;
        Some(Site {
            map,
            cell: self.site.clicked.filter(|_| !self.site.is_pointed).unwrap_or(self.site.pointed),
            seed: self.site.seed,
        })
    }

    /// The project as it is now, which the last analysis may lag behind.
    pub fn build(&self) -> Build {
        let mut build = self.editor.analysis().build.clone();
        (build.project, build.art) = (self.editor.project().clone(), self.editor.art().clone());
        build
    }

    fn battlefield(&self, site: Site<'_>) -> Result<Map, FightError> {
        self.build().field(&Matchup::at(site.map, site.cell), Some(site))
    }

    pub fn keep_battlefield(&mut self) {
        let Some(((file, _), site)) = self.open_map().zip(self.fight_site()) else { return };
        let (name, field) = (format!("{} {}-{}", file.stem(), site.cell.x, site.cell.y), self.battlefield(site));
        let Some(field) = self.report(field) else { return };
        let edits = operations::add_map_like(self.editor.project(), &name, field.detached());
        let added = edits.as_ref().ok().and_then(|edits| edits.first()).map(|edit| edit.file().clone());
        if self.perform(&format!("Keep the battlefield {name}"), edits) {
            added.into_iter().for_each(|file| self.go_to(Place { file, spot: cartouche_editor::Spot::Whole }));
        }
    }
}

#[derive(Default)]
pub struct Battlefield {
    plinth: Plinth,
    made: Option<(Key, Made)>,
}

type Key = (Option<FilePath>, u64, Cell, u32);
type Made = Result<(Map, Option<Wash>), FightError>;

impl Battlefield {
    pub fn show(&mut self, ui: &mut Ui, desk: &mut Desk) {
        let Some(site) = desk.fight_site() else {
            return widgets::empty(
                ui,
                icon::HEXAGON,
                "Point at an adventure map to see the battlefield for that cell.",
                |_| {},
            );
        };
        let (key, cell) = ((desk.map.clone(), desk.editor.revision(), site.cell, site.seed), site.cell);
        self.made.take_if(|(own, _)| *own != key);
        let with_zones = |map: Map| {
            let wash = Board::new(&map, desk.editor.art()).map(|board| {
                let zones = tactics::zones(&board);
                Wash::board(&map, |cell| tactics::tint(&board, &zones, cell, 110))
            });
            (map, wash)
        };
        let (_, made) = self.made.get_or_insert_with(|| (key, desk.battlefield(site).map(with_zones)));
        widgets::toolbar(ui, |ui| {
            for (command, name) in
                [(Command::RerollBattlefield, "Reroll"), (Command::KeepBattlefield, "Keep"), (Command::Fight, "Fight")]
            {
                command.show_as(ui, desk, command.labelled(name));
            }
            ui.weak(cell.to_string())
                .on_hover_text("Click a cell with the Select tool, and it stays here when the pointer leaves the map");
        });
        match made {
            Ok((map, wash)) => {
                let rect = ui.available_rect_before_wrap().shrink(GAP / 2.0);
                ui.interact(rect, ui.id().with("field"), egui::Sense::hover())
                    .widget_info(|| WidgetInfo::labeled(WidgetType::Image, true, format!("The battlefield at {cell}")));
                if rect.size().min_elem() > 16.0 {
                    super::paint(ui, desk, &mut self.plinth, rect, map, wash.as_ref());
                }
            }
            Err(fault) => widgets::empty(ui, icon::PROHIBIT, &fault.to_string(), |_| {}),
        }
    }
}
