//! One level through the renderer, with its rooms to lock.

use std::collections::BTreeSet;

use cartouche_editor::export::figures_in_play;
use cartouche_formats::look::Projection;
use cartouche_formats::map::Cell;
use cartouche_formats::map::room::Piece;
use cartouche_runtime::generate::rooms::Built;
use cartouche_runtime::hud::{Lens, Viewport};
use cartouche_runtime::render::{Camera, Scene};
use cartouche_runtime::world::NEEDS_FIELD;
use egui::{Color32, Rect, Sense, StrokeKind, Ui, WidgetInfo, WidgetType, vec2};
use egui_phosphor::regular as icon;

use crate::window::desk::Desk;
use crate::window::map::{living, tag};
use crate::window::theme::{ON_MAP, to_colour, tokens};
use crate::window::widgets::paint_icon;

/// The start and the objective, each with its mark.
pub fn ends(built: &Built) -> impl Iterator<Item = (&Piece, &'static str, Color32)> {
    let objective = built.objective.map(|index| (&built.pieces[index], icon::STAR, ON_MAP.accent));
    [(&built.pieces[0], icon::FLAG, ON_MAP.good)].into_iter().chain(objective)
}

pub fn show(ui: &mut Ui, desk: &mut Desk, built: &Built, locked: &mut BTreeSet<Cell>, viewport: &mut Viewport) {
    let (rect, build, mut map) = (ui.max_rect(), desk.build(), built.map.clone());
    ui.shrink_clip_rect(rect);
    map.sky = Default::default();
    let camera = Camera::framing(&map, glam::vec2(rect.width(), rect.height()), Projection::TopDown);
    let (figures, lens, grid) =
        (figures_in_play(&build, &map), Lens { map: &map, art: &build.art, camera, rect }, map.grid());
    let scene = Scene { figures: &figures, background: to_colour(tokens(ui).canvas).0, ..Scene::new(&map, camera) };
    desk.stage.paint(ui.painter(), rect, viewport, &scene);
    let badge = |place: egui::Pos2, symbol: &str, colour: Color32| {
        ui.painter().circle_filled(place, 9.0, ON_MAP.chrome);
        paint_icon(ui, place, symbol, 13.0, colour);
    };
    let is_key = |item: Option<&str>| map.level.iter().flat_map(|own| &own.keys).any(|own| Some(own.as_str()) == item);
    for (_, entity) in map.entities() {
        living::rounds(ui, &lens, entity, &BTreeSet::new(), false, None);
        let symbol =
            entity.text(NEEDS_FIELD).map(|_| icon::KEYHOLE).or(is_key(entity.text("gives")).then_some(icon::KEY));
        symbol.into_iter().for_each(|symbol| badge(lens.screen(grid.centre(entity.cell)), symbol, ON_MAP.knowledge));
    }
    let frame = |piece: &Piece| {
        let [first, last] = built.bounds(piece);
        Rect::from_two_pos(lens.screen(grid.centre(first) - 0.5), lens.screen(grid.centre(last) + 0.5))
    };
    ends(built).for_each(|(piece, symbol, colour)| badge(frame(piece).left_top() + vec2(11.0, 11.0), symbol, colour));
    for piece in &built.pieces {
        let (frame, is_locked) = (frame(piece), locked.contains(&piece.at));
        let response = ui.interact(frame, ui.id().with(piece.at), Sense::click());
        response.widget_info(|| {
            WidgetInfo::selected(WidgetType::Button, true, is_locked, format!("Lock the room at {}", piece.at))
        });
        if is_locked || response.hovered() || response.has_focus() {
            ui.painter().rect_stroke(
                frame,
                3.0,
                (2.0, if is_locked { ON_MAP.accent } else { ON_MAP.strong }),
                StrokeKind::Inside,
            );
            badge(
                frame.right_top() + vec2(-11.0, 11.0),
                if is_locked { icon::LOCK_SIMPLE } else { icon::LOCK_SIMPLE_OPEN },
                ON_MAP.accent,
            );
        }
        response.hovered().then(|| tag(ui, frame.center(), &piece.room, ON_MAP.strong));
        if response.secondary_clicked() {
            super::open(desk, &piece.room);
        } else if response.clicked() && !locked.remove(&piece.at) {
            locked.insert(piece.at);
        }
    }
    desk.status.hint = vec![("Click a room", "lock it".into()), ("Right-click", "edit it".into())];
    desk.status.readout = format!("{} rooms · {} × {} cells", built.pieces.len(), map.width(), map.height());
}
