//! Which rooms of a set are never picked, and which it lacks, each with its plan.

use cartouche_editor::maps::rooms;
use cartouche_editor::operations;
use cartouche_formats::map::room::{Connector, DOOR};
use cartouche_runtime::generate::rooms::{Audit, Lack};
use egui::{Rect, Stroke, StrokeKind, Ui, Vec2, vec2};
use egui_phosphor::regular as icon;

use super::open;
use crate::window::desk::Desk;
use crate::window::map::connector_colour;
use crate::window::theme::{GAP, tokens};
use crate::window::widgets::{self, Button, Row};

const PLAN_SIDE: f32 = 52.0;

pub fn show(ui: &mut Ui, desk: &mut Desk, set: &str, audit: &Audit) {
    widgets::section(ui, "Never picked");
    audit.unpicked.is_empty().then(|| widgets::note(ui, "Every room comes up."));
    for (room, why) in &audit.unpicked {
        if Row::new(widgets::Lead::Tinted(icon::DOOR, tokens(ui).warning), room).show(ui).clicked() {
            open(desk, room);
        }
        widgets::note(ui, why);
    }
    widgets::section(ui, "The set lacks");
    audit.lacking.is_empty().then(|| widgets::note(ui, "Nothing that a level has wanted."));
    for lack in &audit.lacking {
        ui.horizontal_top(|ui| {
            plan(ui, &lack.connectors);
            ui.vertical(|ui| {
                widgets::note(ui, &format!("{}.", lack.words.replacen('a', "A", 1)));
                // Whether another kind is walked through depends on what is painted behind it.
                lack.connectors.iter().all(|own| own.kind == DOOR).then(|| offer(ui, desk, set, lack));
            });
        });
        ui.add_space(GAP / 2.0);
    }
}

/// The room from above. A connector stands further out the higher it is.
fn plan(ui: &mut Ui, connectors: &[Connector]) {
    let (floor, tokens) = (ui.allocate_space(Vec2::splat(PLAN_SIDE)).1.shrink(9.0), tokens(ui));
    ui.painter().rect(floor, 3.0, tokens.shade, Stroke::new(2.0, tokens.line), StrokeKind::Middle);
    for own in connectors {
        let out = own.wall.way() * (floor.width() / 2.0 + 3.0 * f32::from(own.height as u8));
        let offset = out + own.wall.way().perp() * floor.width() * 0.3 * (f32::from(own.place as u8) - 1.0);
        let slot = Rect::from_center_size(floor.center() + vec2(offset.x, offset.y), Vec2::splat(8.0));
        ui.painter().rect_filled(slot, 2.0, connector_colour(&own.kind));
    }
}

fn offer(ui: &mut Ui, desk: &mut Desk, set: &str, lack: &Lack) {
    let button = Button::new(icon::PLUS, "Add it…").named(&format!("Add {}", lack.words)).slight().show(ui);
    if let Some(name) = widgets::ask(&button, "The room's name", |name| format!("Add the room “{name}”")) {
        let (project, art) = (desk.editor.project(), desk.editor.art());
        let mut room = rooms::blank(project, art, set, Default::default());
        lack.connectors.iter().for_each(|own| rooms::toggle(&mut room, art, own.clone()));
        if desk.perform(&format!("Add the room {name}"), operations::add_map(project, &name, room)) {
            open(desk, &name);
        }
    }
}
