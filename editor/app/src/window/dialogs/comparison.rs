//! What putting one version of a file in the place of another would change.

use std::sync::Arc;
use std::time::Duration;

use cartouche_formats::map::Map;
use cartouche_formats::{Document, FilePath};
use egui::{FontId, Rect, Ui, vec2};
use similar::{ChangeTag, TextDiff};

use crate::window::desk::Desk;
use crate::window::theme::{GAP, RADIUS, SMALL, tokens};
use crate::window::widgets;

const HEIGHT: f32 = 136.0;
const LINE_HEIGHT: f32 = 17.0;
const LONGEST_LINE: usize = 200;

#[derive(Clone)]
pub enum Comparison {
    /// As it is now, and as it would be.
    Maps([Option<Arc<Map>>; 2]),
    /// Each with whether it comes, or else goes.
    Lines(Arc<[(bool, String)]>),
    Fault(String),
}

impl Comparison {
    pub fn new(versions: [Option<&Document>; 2]) -> Self {
        let maps = versions.map(|own| own?.map().cloned());
        if maps.iter().any(Option::is_some) {
            return Self::Maps(maps);
        }
        let [old, new] = versions.map(|own| own.map(Document::text).unwrap_or_default());
        let difference = TextDiff::configure().timeout(Duration::from_millis(200)).diff_lines(&*old, &*new);
        let changes =
            difference.iter_all_changes().filter(|own| own.tag() != ChangeTag::Equal && !own.value().trim().is_empty());
        let line = |text: &str| text.trim_end().chars().take(LONGEST_LINE).collect();
        Self::Lines(changes.map(|own| (own.tag() == ChangeTag::Insert, line(own.value()))).collect())
    }

    /// Under its heading, and of one height whatever it holds.
    pub fn section(ui: &mut Ui, desk: &Desk, compared: Option<&(FilePath, Self)>) {
        widgets::section(
            ui,
            &compared.map_or("What changes".into(), |(file, _)| format!("What changes in {}", file.stem())),
        );
        ui.allocate_ui(vec2(ui.available_width(), HEIGHT), |ui| {
            ui.set_min_height(HEIGHT);
            compared.into_iter().for_each(|(_, own)| own.show(ui, desk));
        });
    }

    fn show(&self, ui: &mut Ui, desk: &Desk) {
        let tokens = tokens(ui);
        match self {
            Self::Fault(fault) => widgets::note(ui, fault),
            Self::Maps(maps) => ui.columns_const(|halves: &mut [Ui; 2]| {
                for ((ui, map), caption) in halves.iter_mut().zip(maps).zip(["Now", "Restored"]) {
                    let rect: Rect = ui.allocate_space(vec2(ui.available_width(), HEIGHT)).1;
                    ui.painter().rect_filled(rect, RADIUS, tokens.shade);
                    if let Some(map) = map {
                        let picture = desk.overview(ui, &FilePath::new(caption), map, rect.size());
                        egui::Image::new((picture, rect.size())).corner_radius(RADIUS).paint_at(ui, rect);
                    }
                    let caption = if map.is_some() { caption.into() } else { format!("{caption}: no such map") };
                    let font = FontId::proportional(SMALL);
                    widgets::paint_text(ui, rect.min + vec2(GAP, 12.0), rect.width(), &caption, font, tokens.strong);
                }
            }),
            Self::Lines(lines) => {
                ui.spacing_mut().item_spacing.y = 0.0;
                let area =
                    egui::ScrollArea::vertical().auto_shrink(false).min_scrolled_height(HEIGHT).max_height(HEIGHT);
                area.show_rows(ui, LINE_HEIGHT, lines.len(), |ui, rows| {
                    for (comes, text) in &lines[rows] {
                        let (sign, colour) = if *comes { ('+', tokens.good) } else { ('−', tokens.error) };
                        let text = format!("{sign}  {text}");
                        let galley = widgets::clipped(ui, &text, FontId::monospace(SMALL), ui.available_width(), 1);
                        ui.visuals_mut().override_text_color = Some(colour);
                        ui.add_space(LINE_HEIGHT - galley.size().y);
                        ui.label(galley);
                    }
                });
            }
        }
    }
}
