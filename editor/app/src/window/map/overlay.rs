//! Tints over the map for what its picture does not show, and their legend.

use std::collections::HashSet;
use std::sync::Arc;

use cartouche_editor::maps::{Area, Paint, Tool, survey};
use cartouche_formats::FilePath;
use cartouche_formats::map::{Cell, LayerId, Map};
use cartouche_runtime::art::Art;
use cartouche_runtime::hud::Lens;
use cartouche_runtime::render::Wash;
use cartouche_runtime::world::{GROUND_COST, name_of, walking_cost};
use egui::{Align2, Color32, Rect, Ui};
use image::{Rgba, RgbaImage};

use super::marks;
use crate::window::background::Background;
use crate::window::desk::Desk;
use crate::window::theme::{CARD_COLOURS, HEIGHT_COLOURS, ON_MAP, SMALL};
use crate::window::widgets;

/// A wider view is tinted by samples.
const MOST_PIXELS: u32 = 256;
const MOST_IN_LEGEND: usize = 8;
const OPEN: Color32 = CARD_COLOURS[3].1;
const SLOW: Color32 = CARD_COLOURS[2].1;
const BLOCKED: Color32 = CARD_COLOURS[0].1;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Overlay {
    Passability,
    Height,
    Unreachable,
    Regions,
    Guards,
    Movement,
    Sight,
    HighGround,
    Chokes,
}

#[derive(Clone, Copy, PartialEq)]
enum Subject {
    /// What bears on a fight. With no overlay, the deployment cells.
    Field(Option<Overlay>),
    Passability,
    Height,
    Unreachable,
    Values(LayerId),
}

/// All that a wash is made from, beside what can be reached.
#[derive(PartialEq)]
struct Key {
    subject: Option<Subject>,
    file: FilePath,
    revision: u64,
    block: [Cell; 2],
    area: Option<Area>,
}

#[derive(Default)]
pub struct Tinter {
    tactics: super::tactics::Tactics,
    search: Background<(FilePath, u64), (FilePath, Option<Area>)>,
    reached: Option<Arc<(FilePath, Option<Area>)>>,
    made: Option<(Key, Wash)>,
}

/// Paint that leaves no mark of its own brings its overlay with it, as does a selected region.
fn subject(desk: &Desk, map: &Map) -> Option<Subject> {
    let is_painting = desk.tools.tool.paints() || desk.tools.tool == Tool::Erase;
    let held = map
        .find_layer(desk.tools.paint.layer_name())
        .filter(|_| is_painting && matches!(desk.tools.paint, Paint::Value { .. }));
    let has_region = desk.entity().is_some_and(|(.., entity)| entity.kind == cartouche_runtime::world::REGION_KIND);
    match (desk.view.overlay, held) {
        (Some(Overlay::Passability), _) | (None, Some(LayerId::PASSABLE | LayerId::COST)) => Some(Subject::Passability),
        (Some(Overlay::Height), _) => Some(Subject::Height),
        (Some(Overlay::Unreachable), _) => Some(Subject::Unreachable),
        (Some(Overlay::Regions), _) => Some(Subject::Values(LayerId::REGION)),
        (Some(Overlay::Guards), _) => None,
        (overlay @ Some(_), _) => Some(Subject::Field(overlay)),
        (None, held) => held
            .or(has_region.then_some(LayerId::REGION))
            .map(Subject::Values)
            .or(map.battle.map(|_| Subject::Field(None))),
    }
}

/// The colour of a layer's value, by its place in the layer's legend.
pub fn value_colour(index: usize) -> Color32 {
    CARD_COLOURS[(index + 4) % CARD_COLOURS.len()].1
}

impl Subject {
    fn tint(
        self,
        map: &Map,
        art: &Art,
        cell: Cell,
        occupied: &HashSet<Cell>,
        reached: Option<&Area>,
    ) -> Option<Color32> {
        let cost = || walking_cost(map, art, cell).filter(|_| !occupied.contains(&cell));
        match self {
            Self::Passability => Some(cost().map_or(BLOCKED, |cost| if cost > GROUND_COST { SLOW } else { OPEN })),
            Self::Field(_) => None,
            Self::Height => Some(HEIGHT_COLOURS[usize::from(map.level(cell))]),
            Self::Unreachable => (!reached?.contains(cell) && cost().is_some()).then_some(BLOCKED),
            Self::Values(layer) => {
                (&**map.get(layer, cell) != layer.blank()).then(|| value_colour(map.layer(layer).index(cell)))
            }
        }
    }
}

impl Tinter {
    /// Covers only the cells in view, so that it costs the same on any map.
    pub fn wash(&mut self, ui: &Ui, desk: &Desk, lens: &Lens<'_>, pointed: Option<Cell>) -> Option<&Wash> {
        let ((file, map), art) = (desk.open_map()?, desk.editor.art());
        let (subject, area, revision) = (subject(desk, map), desk.tools.area.clone(), desk.editor.revision());
        if subject.is_none() && area.is_none() {
            return None;
        }
        if let Some(Subject::Field(overlay)) = subject
            && area.is_none()
        {
            return self.tactics.wash(desk, overlay, pointed);
        }
        if subject == Some(Subject::Unreachable) {
            let found = self.search.get(ui.ctx(), (file.clone(), revision), || {
                let (file, map, art) = (file.clone(), map.clone(), art.clone());
                move || (file, survey::reachable(&map, &art))
            });
            let found = found.filter(|found| found.0 == *file);
            if found.as_ref().map(Arc::as_ptr) != self.reached.as_ref().map(Arc::as_ptr) {
                (self.reached, self.made) = (found, None);
            }
        }
        let on_map =
            |x: i32, y: i32| Cell::new(x.clamp(0, map.width() as i32 - 1), y.clamp(0, map.height() as i32 - 1));
        let [first, last] = marks::cells_in_view(lens, 4);
        let block @ [first, last] = [on_map(first.x & !15, first.y & !15), on_map(last.x | 15, last.y | 15)];
        let key = Key { subject, file: file.clone(), revision, block, area };
        self.made.take_if(|(own, _)| *own != key);

        let make = || {
            let sides = [last.x - first.x + 1, last.y - first.y + 1].map(|side| side as u32);
            let (stride, occupied) = (sides[0].max(sides[1]).div_ceil(MOST_PIXELS), survey::occupied(map, art));
            let reached = self.reached.as_ref().and_then(|found| found.1.as_ref());
            let colours = RgbaImage::from_fn(sides[0].div_ceil(stride), sides[1].div_ceil(stride), |x, y| {
                let cell = Cell::new(first.x + (x * stride) as i32, first.y + (y * stride) as i32);
                let selected = key.area.as_ref().is_some_and(|area| area.contains(cell)).then_some((ON_MAP.accent, 60));
                let tint = subject.and_then(|subject| subject.tint(map, art, cell, &occupied, reached));
                let (colour, opacity) = tint
                    .map(|tint| (tint, if subject == Some(Subject::Height) { 205 } else { 150 }))
                    .or(selected)
                    .unwrap_or_default();
                Rgba([colour.r(), colour.g(), colour.b(), opacity])
            });
            (key, Wash { first, stride, colours, is_board: false, is_soft: false })
        };
        Some(&self.made.get_or_insert_with(make).1)
    }

    pub fn legend(&self, ui: &Ui, desk: &Desk, canvas: Rect) {
        let Some((map, subject)) = desk.open_map().and_then(|(_, map)| Some((map, subject(desk, map)?))) else {
            return;
        };
        let mut entries: Vec<(Option<Color32>, String)> = match subject {
            Subject::Field(overlay) => self.tactics.legend(overlay),
            Subject::Passability => [(OPEN, "Open"), (SLOW, "Slow"), (BLOCKED, "Blocked")]
                .map(|(colour, name)| (Some(colour), name.into()))
                .into(),
            Subject::Height => {
                HEIGHT_COLOURS.iter().enumerate().map(|(level, &colour)| (Some(colour), level.to_string())).collect()
            }
            Subject::Unreachable => vec![match self.reached.as_deref() {
                None => (None, "Searching…".into()),
                Some((_, None)) => (None, "The map has no start. Place one from Entities in the palette.".into()),
                Some(_) => (Some(BLOCKED), "Open ground that cannot be reached from the start".into()),
            }],
            Subject::Values(layer) => {
                let name = |value: &str| {
                    if layer == LayerId::REGION { map.entity(&value.into()).map(name_of) } else { Some(value.into()) }
                };
                let values = map.layer(layer).legend().enumerate().filter(|(_, value)| &***value != layer.blank());
                values
                    .filter_map(|(index, value)| Some((Some(value_colour(index)), name(value)?)))
                    .take(MOST_IN_LEGEND)
                    .collect()
            }
        };
        if entries.is_empty() {
            entries.push((None, "Nothing is painted on this layer yet.".into()));
        }
        widgets::floating(ui, "map legend", canvas, Align2::LEFT_BOTTOM, |ui| {
            ui.horizontal(|ui| {
                for (colour, name) in entries {
                    ui.add_space(4.0);
                    if let Some(colour) = colour {
                        let (_, key) = ui.allocate_space(egui::Vec2::splat(13.0));
                        ui.painter().rect_filled(key.shrink(1.0), 3.0, colour);
                    }
                    ui.add(egui::Label::new(egui::RichText::new(name).size(SMALL)).extend());
                    ui.add_space(4.0);
                }
            })
        });
    }
}
