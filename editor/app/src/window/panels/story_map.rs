//! The whole game in one view: hubs, moral choices, battles and endings, and the routes between them.

use std::sync::Arc;

use cartouche_editor::checks::Analysis;
use cartouche_editor::story::{CardKind, Route, Stop, StopKind, StoryMap};
use cartouche_editor::{Place, Spot};
use cartouche_formats::FilePath;
use cartouche_runtime::art::Shelf;
use cartouche_runtime::hud::strong_font;

use egui::{Align2, Color32, FontId, Rect, Sense, Stroke, StrokeKind, Ui, Vec2, WidgetInfo, WidgetType, vec2};
use egui_graph::{LayoutNode, LayoutParams, NodeId};
use egui_phosphor::regular as icon;

use crate::window::background::Background;
use crate::window::desk::Desk;
use crate::window::dock::Pane;
use crate::window::graph::{Camera, look_of};
use crate::window::theme::{BODY, ON_MAP, tokens};
use crate::window::widgets::{self, Button, counted};

const SIZE: Vec2 = vec2(164.0, 54.0);

/// An analysis, compared by its story map.
struct Shape(Arc<Analysis>);

impl PartialEq for Shape {
    fn eq(&self, other: &Self) -> bool {
        Arc::ptr_eq(&self.0, &other.0) || self.0.story_map == other.0.story_map
    }
}

#[derive(Default)]
pub struct Atlas {
    layout: Background<Shape, (StoryMap, Vec<Rect>)>,
    camera: Camera,
    is_fitted: bool,
}

fn look(ui: &Ui, kind: StopKind) -> (&'static str, &'static str, Color32) {
    match kind {
        StopKind::Start => (icon::FLAG, "Start", tokens(ui).good),
        StopKind::Map => (icon::MAP_TRIFOLD, "Map", tokens(ui).good),
        StopKind::Battle => (icon::SWORD, "Battle", tokens(ui).warning),
        StopKind::Hub => look_of(ui, CardKind::Hub),
        StopKind::Dilemma => look_of(ui, CardKind::Dilemma),
        StopKind::Ending => look_of(ui, CardKind::Ending),
    }
}

/// Each stop stands in the column of the fewest routes that reach it, so that the story reads from left to right.
fn lay_out(map: &StoryMap) -> Vec<Rect> {
    let count = map.stops.len();
    let mut depths: Vec<Option<usize>> = vec![None; count];
    let mut roots: Vec<usize> = (0..count).collect();
    roots.sort_by_key(|&stop| {
        (
            map.stops[stop].kind != StopKind::Start,
            map.routes.iter().any(|route| route.to == stop),
            map.stops[stop].kind != StopKind::Map,
        )
    });
    for root in roots {
        let (mut reached, mut depth) = (vec![root], 0);
        while !reached.is_empty() {
            reached.retain(|&stop| depths[stop].is_none() && depths[stop].replace(depth).is_none());
            let from = |stop: usize| {
                map.routes[map.routes.partition_point(|route| route.from < stop)..]
                    .iter()
                    .take_while(move |route| route.from == stop)
            };
            (reached, depth) = (reached.into_iter().flat_map(from).map(|route| route.to).collect(), depth + 1);
        }
    }
    let id = |stop: usize| NodeId(stop as u64);
    let nodes = (0..count).map(|index| (id(index), LayoutNode::new(SIZE)));
    let onward = map
        .routes
        .iter()
        .filter(|route| depths[route.from] < depths[route.to])
        .map(|route| ((id(route.from), 0), (id(route.to), 0)));
    let layout = egui_graph::layout(
        nodes,
        onward,
        LayoutParams::new(egui::Direction::LeftToRight).layer_gap(40.0).node_gap(20.0).component_gap(40.0),
    );
    (0..count).map(|index| Rect::from_min_size(layout.get(&id(index)).copied().unwrap_or_default(), SIZE)).collect()
}

impl Atlas {
    pub fn show(&mut self, ui: &mut Ui, desk: &mut Desk, has_keys: bool) {
        let (canvas, analysis) = (ui.max_rect(), desk.editor.analysis().clone());
        ui.painter().rect_filled(canvas, 0.0, tokens(ui).canvas);
        let prepare = || {
            let map = analysis.story_map.clone();
            move || (map.clone(), lay_out(&map))
        };
        let laid = self.layout.get(ui.ctx(), Shape(analysis.clone()), prepare);
        let Some((map, rects)) = laid.as_deref().filter(|(map, _)| !map.stops.is_empty()) else {
            let advice = "Hubs, moral choices, battles and endings show here, with the routes between them. Give a card one of those kinds.";
            return widgets::empty(ui, icon::PATH, advice, |_| {});
        };
        let bounds = rects.iter().copied().fold(Rect::NOTHING, Rect::union);
        self.camera.steer(ui, canvas, bounds, rects[0], has_keys);
        let ground = ui.interact(canvas, ui.id().with("story map"), Sense::CLICK | Sense::DRAG);
        self.camera.pan(-ground.drag_delta() / self.camera.zoom());
        let fits = widgets::floating(ui, "story map view", canvas, Align2::RIGHT_TOP, |ui| {
            Button::icon(icon::CORNERS_OUT, "Fit the story map").tall().show(ui).clicked()
        });
        if fits || !std::mem::replace(&mut self.is_fitted, true) {
            self.camera.fit(bounds);
        }
        let (screen, zoom) = (self.camera.sheet_from_screen(canvas).inverse(), self.camera.zoom());
        let rects: Vec<Rect> = rects.iter().map(|rect| screen * *rect).collect();
        let pointed =
            widgets::pointer_in(ui, canvas).and_then(|pointer| rects.iter().position(|rect| rect.contains(pointer)));
        let is_selected = |stop: &Stop| {
            desk.aside.is_none()
                && stop.kind != StopKind::Map
                && desk.card().is_some_and(|card| card.title == stop.name)
        };
        let selected = map.stops.iter().position(is_selected);
        map.routes.iter().for_each(|route| paint_route(ui, route, &rects, pointed.or(selected), zoom));
        for (index, (stop, rect)) in
            map.stops.iter().zip(&rects).enumerate().filter(|(_, (_, rect))| rect.intersects(canvas))
        {
            let response = ui.interact(*rect, ui.id().with(index), Sense::click());
            response.widget_info(|| {
                WidgetInfo::labeled(WidgetType::Button, true, format!("{} {}", look(ui, stop.kind).1, stop.name))
            });
            paint_stop(ui, desk, stop, *rect, zoom);
            if selected == Some(index) || response.hovered() || response.has_focus() {
                let colour = if selected == Some(index) { tokens(ui).accent } else { tokens(ui).faint };
                ui.painter().rect_stroke(*rect, 8.0 * zoom, (1.6, colour), StrokeKind::Outside);
            }
            match (stop.kind, response.double_clicked()) {
                (StopKind::Map, true) => desk.go_to(Place { file: FilePath::map(&stop.name), spot: Spot::Whole }),
                (StopKind::Map, false) => {}
                (_, goes_in) if response.clicked() => {
                    desk.go_to_title(&stop.name);
                    desk.wishes.pane = goes_in.then_some(Pane::Graph);
                }
                _ => {}
            }
            response.on_hover_ui(|ui| routes_of(ui, map, index));
        }
        if desk.status.hint.is_empty() {
            let hint = [
                ("Click", "read the card"),
                ("Double-click", "go in"),
                ("Point", "see its routes"),
                ("Drag", "pan"),
                ("Wheel", "zoom"),
            ];
            desk.status.hint = hint.map(|(gesture, effect)| (gesture, effect.into())).into();
        }
    }
}

fn routes_of(ui: &mut Ui, map: &StoryMap, stop: usize) {
    if !map.stops[stop].detail.is_empty() {
        ui.label(&map.stops[stop].detail);
    }
    for route in map.routes.iter().filter(|route| route.from == stop).take(12) {
        let between = if route.cards_between > 0 {
            format!(", by {}", counted(route.cards_between, "card"))
        } else {
            String::new()
        };
        widgets::note(ui, &format!("→ {}{between}", map.stops[route.to].name));
    }
}

/// A route that leads back, or across, is faint until one of its ends is the `lit` stop.
fn paint_route(ui: &Ui, route: &Route, rects: &[Rect], lit: Option<usize>, zoom: f32) {
    let (from, to, tokens) = (rects[route.from], rects[route.to], tokens(ui));
    let is_onward = to.left() > from.right();
    let stroke = match () {
        () if lit == Some(route.from) => Stroke::new(2.0, tokens.accent),
        () if lit == Some(route.to) => Stroke::new(1.6, tokens.knowledge),
        () => Stroke::new(1.4, tokens.faint.gamma_multiply(if is_onward { 0.65 } else { 0.28 })),
    };
    if !from.union(to).expand(60.0).intersects(ui.clip_rect()) {
        return;
    }
    // Any other route leaves and arrives by the sides that face it, so that it does not run behind its own stops.
    let swing = vec2((from.top() - to.top()).abs().sqrt() * 2.4 + 8.0, 0.0);
    let (start, end, way) = match () {
        () if is_onward => (from.right_center(), to.left_center(), 1.0),
        () if to.right() < from.left() => {
            (from.left_center() + vec2(0.0, 10.0 * zoom), to.right_center() + vec2(0.0, 10.0 * zoom), -1.0)
        }
        () => (from.right_center() - vec2(0.0, 10.0 * zoom), to.right_center() - vec2(0.0, 10.0 * zoom), -1.0),
    };
    let bend = vec2((end.x - start.x) / 2.0, 0.0);
    let handles = if bend.x.abs() < 1.0 { [start + swing, end + swing] } else { [start + bend, end - bend] };
    let curve = [start, handles[0], handles[1], end - vec2(5.0 * way, 0.0)];
    ui.painter().add(egui::epaint::CubicBezierShape::from_points_stroke(curve, false, Color32::TRANSPARENT, stroke));
    ui.painter().add(egui::Shape::convex_polygon(
        vec![end, end + vec2(-6.0, 4.0) * way, end + vec2(-6.0, -4.0) * way],
        stroke.color,
        Stroke::NONE,
    ));
}

fn paint_stop(ui: &Ui, desk: &Desk, stop: &Stop, rect: Rect, zoom: f32) {
    let (tokens, (symbol, sort, colour), radius) = (tokens(ui), look(ui, stop.kind), 8.0 * zoom);
    ui.painter().rect_filled(rect, radius, tokens.raised.lerp_to_gamma(colour, 0.18));
    let mut ink = (tokens.strong, tokens.text, colour);
    if let Some(picture) =
        stop.backdrop.as_ref().and_then(|name| desk.stage.picture(ui.ctx(), Shelf::Backdrops, name, 256.0))
    {
        let band = Rect::from_x_y_ranges(0.0..=1.0, 0.1..=0.1 + SIZE.y / SIZE.x * picture.aspect_ratio());
        egui::Image::new(&picture).uv(band).corner_radius(radius).paint_at(ui, rect);
        ui.painter().rect_filled(rect, radius, ON_MAP.chrome.gamma_multiply(0.55));
        ink = (ON_MAP.strong, ON_MAP.strong, if stop.kind == StopKind::Ending { ON_MAP.error } else { ON_MAP.accent });
    }
    // Names stay readable as the map shrinks, for as long as they fit.
    let size = ((BODY * zoom).max(11.5) * 2.0).round() / 2.0;
    let (has_detail, left) = (rect.height() > 2.7 * size, 0.5 * size);
    if rect.height() < size {
        return;
    }
    let middle = rect.left_center() - vec2(0.0, if has_detail { 0.62 * size } else { 0.0 });
    widgets::paint_icon(ui, middle + vec2(size, 0.0), symbol, size + 1.0, ink.2);
    widgets::paint_text(
        ui,
        middle + vec2(1.8 * size, 0.0),
        rect.width() - 2.0 * size,
        &stop.name,
        strong_font(size),
        ink.0,
    );
    if has_detail {
        let detail = if zoom < 1.2 || stop.detail.is_empty() { sort } else { &stop.detail };
        widgets::paint_text(
            ui,
            middle + vec2(left, 1.3 * size),
            rect.width() - size,
            detail,
            FontId::proportional(size - 1.5),
            ink.1,
        );
    }
}
