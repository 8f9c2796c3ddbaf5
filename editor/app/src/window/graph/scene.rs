//! What one frame draws of a sheet: its clusters, the cards in view, and the wires.

use std::collections::BTreeMap;

use cartouche_editor::story::Target;
use cartouche_runtime::hud::strong_font;
use egui::{Color32, Frame, Pos2, Rect, Response, Stroke, StrokeKind, Ui, Vec2, WidgetInfo, WidgetType, vec2};
use egui_graph::node::Node;
use egui_graph::{NodeId, NodesCtx};
use egui_phosphor::regular as icon;

use super::geometry::{self, CLUSTER_HEADER, Wire};
use super::sheet::Sheet;
use super::{face, wires};
use crate::window::desk::Desk;
use crate::window::theme::{DEAD, PADDING, SMALL, tokens};
use crate::window::widgets::{paint_icon, paint_text};

/// A press on a node's frame drags the node, so the frame stops short of the sockets on the card's edges.
pub const INSET: f32 = 9.0;
/// Below this zoom, cards are plain boxes.
const LEGIBLE: f32 = 0.4;

/// The card that a wire is being drawn from, and its exit unless the wire began at the entrance.
pub type Wiring = (usize, Option<usize>);

pub struct Scene<'a> {
    pub desk: &'a Desk,
    pub sheet: &'a Sheet,
    pub is_selected: &'a [bool],
    /// How far the selected cards have been dragged.
    pub shift: Vec2,
    pub view: Rect,
    pub zoom: f32,
    pub pointer: Option<Pos2>,
    /// The cards that were given to the widget.
    pub drawn: BTreeMap<usize, Response>,
    /// The wire under the pointer, and whether the pointer is on the button that removes it.
    pub pointed_wire: Option<(usize, usize, bool)>,
}

/// Names a part of the sheet for screen readers, and says where it is: egui would leave out the pan and zoom.
fn describe(ui: &Ui, response: &Response, on_sheet: Rect, name: impl Fn() -> String) {
    response.widget_info(|| WidgetInfo::labeled(WidgetType::Other, true, name()));
    let Rect { min, max } = ui.ctx().layer_transform_to_global(ui.layer_id()).unwrap_or_default() * on_sheet;
    let bounds = egui::accesskit::Rect::new(min.x.into(), min.y.into(), max.x.into(), max.y.into());
    ui.ctx().accesskit_node_builder(response.id, |node| node.set_bounds(bounds));
}

impl Scene<'_> {
    pub fn is_far(&self) -> bool {
        self.zoom < LEGIBLE
    }

    pub fn is_dead(&self, index: usize) -> bool {
        self.desk.dead_in(&self.sheet.cards[index].card.id).is_some_and(|dead| dead.is_whole)
    }

    fn is_never_taken(&self, wire: &Wire) -> bool {
        let dead = self.desk.dead_in(&self.sheet.cards[wire.from].card.id);
        dead.is_some_and(|dead| dead.is_whole || dead.exits.get(wire.exit) == Some(&true)) || self.is_dead(wire.to)
    }

    #[inline]
    fn moved(&self, index: usize) -> Vec2 {
        if self.is_selected[index] { self.shift } else { Vec2::ZERO }
    }

    #[inline]
    pub fn rect(&self, index: usize) -> Rect {
        self.sheet.geometry.rects[index].translate(self.moved(index))
    }

    #[inline]
    pub fn ends(&self, wire: &Wire) -> (Pos2, Pos2) {
        (wire.start + self.moved(wire.from), wire.end + self.moved(wire.to))
    }

    pub fn clusters(&self, ui: &Ui) {
        let tokens = tokens(ui);
        for cluster in &self.sheet.geometry.clusters {
            let is_moved = self.shift != Vec2::ZERO && cluster.members.iter().any(|&index| self.is_selected[index]);
            let rect = if is_moved {
                geometry::frame(cluster.members.iter().map(|&index| self.rect(index)))
            } else {
                cluster.rect
            };
            if !rect.intersects(self.view) {
                continue;
            }
            ui.painter().rect(rect, 14.0, tokens.shade, Stroke::new(1.0 / self.zoom, tokens.hover), StrokeKind::Inside);
            if rect.width() * self.zoom > 60.0 {
                let size = (10.0 / self.zoom).max(13.0).round();
                let left = rect.min + vec2(PADDING + 8.0, CLUSTER_HEADER - 4.0 - size * 0.7);
                paint_text(ui, left, rect.width() - 2.0 * PADDING, &cluster.name, strong_font(size), tokens.faint);
            }
        }
    }

    pub fn cards(&mut self, nodes: &mut NodesCtx<'_>, ui: &mut Ui, shown: &[usize], wiring: Option<Wiring>) {
        for &index in shown {
            let (own, mut rect) = (&self.sheet.cards[index], Rect::NOTHING);
            let (has_sockets, title) = (own.card.kind.is_played() && !self.is_far(), &own.card.id.title);
            let outputs = if has_sockets { own.card.exits.len() } else { 0 };
            let node =
                Node::from_id(NodeId(index as u64)).inputs(has_sockets.into()).outputs(outputs).max_width(face::WIDTH);
            let node = node.collapsed(true).animation_time(0.0).socket_color(Color32::TRANSPARENT);
            let response = node.show(nodes, ui, |context| {
                let state = context.interaction();
                context.framed_with(Frame::NONE, |ui, sockets| {
                    rect = ui.allocate_space(own.rect.size() - vec2(2.0 * INSET, 0.0)).1.expand2(vec2(INSET, 0.0));
                    if has_sockets {
                        sockets.input_at(0, face::entrance(rect).y);
                        (0..outputs).for_each(|exit| sockets.output_at(exit, own.face.socket(rect, exit).y));
                    }
                    if !self.is_far() {
                        let is_aimed_at = wiring.is_some_and(|(from, _)| from != index)
                            && has_sockets
                            && self.pointer.is_some_and(|pointer| rect.contains(pointer));
                        self.paint_card(ui, index, rect, is_aimed_at, state.in_selection_rect || state.hovered);
                    }
                })
            });
            describe(ui, &response, rect, || format!("{title} card"));
            for (number, socket) in response.sockets().outputs() {
                let place = Rect::from_center_size(own.face.socket(rect, number), Vec2::splat(INSET));
                describe(ui, socket, place, || format!("Exit {} of {title}", number + 1));
            }
            if self.is_selected[index] {
                // The widget rounds every position, which is no drag.
                self.shift = Some(rect.min - own.rect.min).filter(|shift| shift.length() > 0.9).unwrap_or_default();
            }
            self.drawn.insert(index, response.into_inner().response);
        }
    }

    fn paint_card(&self, ui: &mut Ui, index: usize, rect: Rect, is_aimed_at: bool, is_hovered: bool) {
        let (tokens, own, is_selected) = (tokens(ui), &self.sheet.cards[index], self.is_selected[index]);
        if !self.desk.filter.passes(own.card.status, own.card.open_comments) {
            ui.multiply_opacity(0.25);
        }
        if self.is_dead(index) {
            let (left, font) = (rect.left_bottom() + vec2(8.0, 13.0), egui::FontId::proportional(SMALL));
            paint_icon(ui, left + vec2(6.0, 0.0), icon::GHOST, 13.0, tokens.warning);
            paint_text(ui, left + vec2(17.0, 0.0), rect.width(), "No playthrough reaches it", font, tokens.warning);
            ui.multiply_opacity(if is_selected { 1.0 } else { DEAD });
        }
        let outline = if is_selected || is_aimed_at { Some(tokens.accent) } else { is_hovered.then_some(tokens.line) };
        face::paint(ui, self.desk, self.sheet, index, rect, outline.map(|colour| Stroke::new(1.6 / self.zoom, colour)));
        super::trail::paint(ui, &self.desk.testing, &own.card, rect, self.zoom);
        if own.card.kind.is_played() {
            wires::paint_socket(
                ui,
                face::entrance(rect),
                tokens.faint,
                self.sheet.geometry.is_entered[index],
                self.pointer,
            );
        }
        for (number, exit) in own.card.exits.iter().enumerate() {
            let colour = if is_selected { tokens.accent } else { tokens.faint };
            wires::paint_socket(ui, own.face.socket(rect, number), colour, exit.target != Target::Open, self.pointer);
        }
    }

    /// Far enough out of view that panning seldom moves a wire.
    pub fn cards_near(&self) -> Vec<Rect> {
        let reach = self.view.expand(2.0 * wires::DETOUR.y);
        (0..self.sheet.cards.len()).map(|index| self.rect(index)).filter(|card| card.intersects(reach)).collect()
    }

    /// `held` is the wire being drawn, and where its loose end is.
    pub fn wires(&mut self, ui: &Ui, held: Option<(Wiring, Pos2)>) {
        let (tokens, sheet, width) = (tokens(ui), self.sheet, 1.8_f32.max(1.1 / self.zoom));
        let is_clear = |pointer: &Pos2| {
            held.is_none() && self.drawn.keys().all(|&index| !self.rect(index).expand(4.0).contains(*pointer))
        };
        let pointer = self.pointer.filter(is_clear);
        let reaches = [vec2(wires::DETOUR.x, 4.0), wires::DETOUR].map(|margin| self.view.expand2(margin));
        let mut near: Option<Vec<Rect>> = None;
        let chosen = self.desk.wire.as_ref().and_then(|(card, exit)| Some((sheet.index_of(card)?, *exit)));
        let mut button: Option<(Pos2, bool)> = None;
        for wire in &sheet.geometry.wires {
            let (start, end) = self.ends(wire);
            let leads_back = wires::leads_back(start, end);
            if !Rect::from_two_pos(start, end).intersects(reaches[usize::from(leads_back)])
                || held.is_some_and(|(own, _)| own == (wire.from, Some(wire.exit)))
            {
                continue;
            }
            let course = match leads_back {
                true => wires::course_round(start, end, wire.exit, near.get_or_insert_with(|| self.cards_near())),
                false => wires::course(start, end),
            };
            let is_chosen = chosen == Some((wire.from, wire.exit));
            let is_pointed = self.pointed_wire.is_none()
                && pointer.is_some_and(|pointer| wires::distance(&course, pointer) < 7.0 / self.zoom);
            if is_pointed {
                self.pointed_wire = Some((wire.from, wire.exit, false));
            }
            if is_chosen && button.is_none() {
                let middle = course[course.len() / 2];
                let is_on_button = pointer.is_some_and(|pointer| pointer.distance(middle) < 12.0 / self.zoom);
                self.pointed_wire = is_on_button.then_some((wire.from, wire.exit, true)).or(self.pointed_wire);
                button = Some((middle, is_on_button));
            }
            let stroke = match () {
                () if is_chosen => Stroke::new(1.6 * width, tokens.accent),
                () if is_pointed => Stroke::new(1.4 * width, tokens.strong),
                () if super::trail::has_taken(&self.desk.testing, sheet, wire) => Stroke::new(1.7 * width, tokens.good),
                () if self.is_never_taken(wire) => Stroke::new(width, tokens.faint.gamma_multiply(0.5 * DEAD)),
                () if self.is_selected[wire.from] || self.is_selected[wire.to] => {
                    Stroke::new(width, tokens.accent.gamma_multiply(0.8))
                }
                () => Stroke::new(width, tokens.faint.gamma_multiply(0.5)),
            };
            wires::paint(ui, course, stroke, wire.is_detour);
        }
        if let Some((middle, is_lit)) = button {
            let (fill, ink) = if is_lit { (tokens.accent, tokens.on_accent) } else { (tokens.raised, tokens.strong) };
            ui.painter().circle(middle, 10.0 / self.zoom, fill, Stroke::new(width, tokens.accent));
            paint_icon(ui, middle, icon::X, (12.0 / self.zoom).round(), ink);
        }
        if let Some(((card, exit), end)) = held {
            let rect = self.rect(card);
            let (from, to) =
                exit.map_or((end, face::entrance(rect)), |exit| (sheet.cards[card].face.socket(rect, exit), end));
            wires::paint(ui, wires::course(from, to), Stroke::new(1.4 * width, tokens.accent), false);
        }
    }
}
