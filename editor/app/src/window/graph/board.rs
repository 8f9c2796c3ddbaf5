//! Shows a sheet in `egui_graph`, and turns what the pointer does there into gestures.
//! The widget is given only the cards in view, afresh in each frame.

use std::collections::{BTreeMap, HashSet};

use cartouche_editor::story::{CardKind, Target};
use egui::{Color32, Frame, PointerButton, Pos2, Rect, Response, Stroke, Ui, WidgetInfo, WidgetType, vec2};
use egui_graph::node::Node;
use egui_graph::{NodeId, NodesCtx, ResizeBehavior, SocketKind, View};
use egui_phosphor::regular as icon;

use super::camera::{Camera, ZOOMS};
use super::gestures::Gesture;
use super::sheet::Sheet;
use super::{face, wires};
use crate::window::bars::menu_row;
use crate::window::command::Command;
use crate::window::desk::Desk;
use crate::window::theme::tokens;
use crate::window::widgets::{self, paint_icon};

/// A press on a node's frame drags the node, so the frame stops short of the sockets on the card's edges.
const INSET: f32 = 9.0;

#[derive(Default)]
pub struct Board {
    /// Part of the widget's id. The widget cannot be told to let go, but a new one holds nothing.
    generation: u32,
    is_dragging: bool,
    /// The card that a wire is being drawn from, and its exit unless the wire began at the entrance.
    wiring: Option<(usize, Option<usize>)>,
}

/// What one frame's drawing shares.
struct Pass<'a> {
    desk: &'a Desk,
    sheet: &'a Sheet,
    zoom: f32,
    pointer: Option<Pos2>,
    /// Where each card in view was drawn.
    drawn: BTreeMap<usize, (Rect, Response)>,
    /// The wire under the pointer, and whether the pointer is on the button that removes it.
    pointed_wire: Option<(usize, usize, bool)>,
}

fn node_id(index: usize) -> NodeId {
    NodeId(index as u64)
}

impl Board {
    pub fn cancel(&mut self) -> bool {
        let was_busy = self.wiring.take().is_some() | std::mem::take(&mut self.is_dragging);
        self.generation += u32::from(was_busy);
        was_busy
    }

    pub fn is_wiring(&self) -> bool {
        self.wiring.is_some()
    }

    pub fn show(&mut self, ui: &mut Ui, desk: &mut Desk, sheet: &Sheet, camera: &mut Camera) -> Option<Gesture> {
        let canvas = ui.max_rect();
        let selected: HashSet<usize> = desk.cards.iter().filter_map(|card| sheet.index_of(card)).collect();
        let near = camera.view().expand(40.0);
        let is_shown = |index: &usize| {
            near.intersects(sheet.cards[*index].rect)
                || selected.contains(index)
                || self.wiring.is_some_and(|(from, _)| from == *index)
        };
        let shown: Vec<usize> = (0..sheet.cards.len()).filter(is_shown).collect();
        let layout =
            shown.iter().map(|&index| (node_id(index), sheet.cards[index].rect.min + vec2(INSET, 0.0))).collect();
        let mut view = View { scene_rect: camera.view(), layout };
        let pointer = widgets::pointer_in(ui, canvas).map(|pointer| camera.sheet_from_screen(canvas) * pointer);
        let mut pass = Pass { desk, sheet, zoom: camera.zoom(), pointer, drawn: BTreeMap::new(), pointed_wire: None };

        let graph = egui_graph::Graph::new((desk.script.as_ref().map(|file| file.as_str()), self.generation))
            .background(false)
            .dot_grid(pass.zoom > 0.5)
            .dot_grid_step(32.0)
            .zoom_range(ZOOMS)
            .resize_behavior(ResizeBehavior::MaintainView)
            .selected_nodes(selected.iter().map(|&index| node_id(index)).collect());
        let was_wiring = self.wiring.take();
        let output = graph.show(&mut view, ui, |ui, show| {
            let show = show.nodes(ui, |nodes, ui| pass.cards(nodes, ui, &shown, was_wiring));
            show.edges(ui, |edges, ui| {
                let held = edges.in_progress(ui).map(|wire| (wire.start.socket, wire.end_pos));
                self.wiring = held.map(|(socket, _)| {
                    (socket.node.0 as usize, (socket.kind == SocketKind::Output).then_some(socket.index))
                });
                pass.wires(ui, self.wiring.zip(held.map(|(_, end)| end)));
            });
        });
        let Pass { drawn, pointed_wire, .. } = pass;
        if view.scene_rect != camera.view() {
            camera.look_at(view.scene_rect);
        }
        let background = output.response;
        background.widget_info(|| WidgetInfo::labeled(WidgetType::Other, true, "Story graph"));
        self.is_dragging = drawn.iter().any(|(index, (rect, _))| rect.min.distance(sheet.cards[*index].rect.min) > 0.5)
            && !output.nodes_moved;
        if let Some(nodes) = output.selection_changed.filter(|_| was_wiring.is_none()) {
            let chosen = drawn.keys().filter(|index| nodes.contains(&node_id(**index)));
            (desk.cards, desk.wire, desk.aside) =
                (chosen.map(|&index| sheet.cards[index].card.id.clone()).collect(), None, None);
            ui.ctx().request_repaint();
        }
        for (index, (_, response)) in &drawn {
            if response.dragged_by(PointerButton::Middle) {
                camera.pan(-response.drag_delta());
            }
            if response.clicked() || (response.secondary_clicked() && !selected.contains(index)) {
                desk.aside = None;
                if !ui.input(|input| input.modifiers.command) {
                    (desk.cards, desk.wire) = (vec![sheet.cards[*index].card.id.clone()], None);
                }
            }
            menu(response, desk, &[Command::PlayFromHere, Command::Rename, Command::Duplicate, Command::Delete]);
        }
        let kinds = [CardKind::Talk, CardKind::Dilemma, CardKind::Topic, CardKind::Goal, CardKind::Ending];
        menu(&background, desk, &kinds.map(Command::NewCard));

        if let Some((card, exit)) = was_wiring.filter(|_| self.wiring.is_none()) {
            Some(Gesture::Drop { card, exit, at: pointer? })
        } else if output.nodes_moved {
            Some(Gesture::Move(
                drawn
                    .iter()
                    .filter(|(index, _)| selected.contains(index))
                    .map(|(index, (rect, _))| (*index, rect.min))
                    .collect(),
            ))
        } else if let Some((index, _)) = drawn.iter().find(|(_, (_, response))| response.double_clicked()) {
            Some(Gesture::Open { card: *index, at: pointer? })
        } else if let Some((card, exit, removes)) = pointed_wire.filter(|_| background.clicked()) {
            Some(if removes { Gesture::Unwire } else { Gesture::SelectWire { card, exit } })
        } else if background.double_clicked() && desk.cards.is_empty() {
            Some(Gesture::NewCard)
        } else {
            background.clicked().then_some(Gesture::SelectNothing)
        }
    }
}

/// Names a part of the sheet for screen readers, and says where it is: egui would leave out the pan and zoom.
fn describe(ui: &Ui, response: &Response, on_sheet: Rect, name: impl Fn() -> String) {
    response.widget_info(|| WidgetInfo::labeled(WidgetType::Other, true, name()));
    let Rect { min, max } = ui.ctx().layer_transform_to_global(ui.layer_id()).unwrap_or_default() * on_sheet;
    let bounds = egui::accesskit::Rect::new(min.x.into(), min.y.into(), max.x.into(), max.y.into());
    ui.ctx().accesskit_node_builder(response.id, |node| node.set_bounds(bounds));
}

fn menu(response: &Response, desk: &mut Desk, commands: &[Command]) {
    response.context_menu(|ui| {
        ui.set_width(250.0);
        ui.spacing_mut().item_spacing.y = 0.0;
        commands.iter().for_each(|command| menu_row(ui, desk, *command));
    });
}

impl Pass<'_> {
    fn cards(
        &mut self,
        nodes: &mut NodesCtx<'_>,
        ui: &mut Ui,
        shown: &[usize],
        wiring: Option<(usize, Option<usize>)>,
    ) {
        let (tokens, sheet) = (tokens(ui), self.sheet);
        let entered: HashSet<usize> = sheet.wires().map(|(.., to)| to).collect();
        for &index in shown {
            let (own, mut rect) = (&sheet.cards[index], Rect::NOTHING);
            let (is_played, exits, title) = (own.card.kind.is_played(), &own.card.exits, &own.card.id.title);
            let node =
                Node::from_id(node_id(index)).inputs(is_played.into()).outputs(exits.len()).max_width(face::WIDTH);
            let node = node.collapsed(true).animation_time(0.0).socket_color(Color32::TRANSPARENT);
            let response = node.show(nodes, ui, |context| {
                let state = context.interaction();
                context.framed_with(Frame::NONE, |ui, sockets| {
                    rect = ui.allocate_space(own.rect.size() - vec2(2.0 * INSET, 0.0)).1.expand2(vec2(INSET, 0.0));
                    let is_aimed_at = wiring.is_some_and(|(from, _)| from != index)
                        && is_played
                        && self.pointer.is_some_and(|pointer| rect.contains(pointer));
                    let outline = match () {
                        () if state.selected || is_aimed_at => Some(tokens.accent),
                        () => (state.in_selection_rect || state.hovered).then_some(tokens.line),
                    };
                    face::paint(ui, self.desk, sheet, own, rect, self.zoom, outline);
                    if is_played {
                        sockets.input_at(0, face::entrance(rect).y);
                        wires::paint_socket(
                            ui,
                            face::entrance(rect),
                            tokens.faint,
                            entered.contains(&index),
                            self.pointer,
                        );
                    }
                    for (number, exit) in exits.iter().enumerate() {
                        sockets.output_at(number, own.face.socket(rect, number).y);
                        let colour = if state.selected { tokens.accent } else { tokens.faint };
                        wires::paint_socket(
                            ui,
                            own.face.socket(rect, number),
                            colour,
                            exit.target != Target::Open,
                            self.pointer,
                        );
                    }
                })
            });
            describe(ui, &response, rect, || format!("{title} card"));
            for (number, socket) in response.sockets().outputs() {
                let place = Rect::from_center_size(own.face.socket(rect, number), egui::Vec2::splat(INSET));
                describe(ui, socket, place, || format!("Exit {} of {title}", number + 1));
            }
            self.drawn.insert(index, (rect, response.into_inner().response));
        }
    }

    /// `held` is the wire being drawn, and where its loose end is.
    fn wires(&mut self, ui: &Ui, held: Option<((usize, Option<usize>), Pos2)>) {
        let (tokens, sheet, view) = (tokens(ui), self.sheet, ui.clip_rect());
        let rect = |index: usize| self.drawn.get(&index).map_or(sheet.cards[index].rect, |(rect, _)| *rect);
        let socket = |card: usize, exit: usize| sheet.cards[card].face.socket(rect(card), exit);
        let width = 1.8_f32.max(1.1 / self.zoom);
        let is_clear = |pointer: &Pos2| {
            held.is_none() && self.drawn.values().all(|(rect, _)| !rect.expand(4.0).contains(*pointer))
        };
        let pointer = self.pointer.filter(is_clear);
        let mut button: Option<(Pos2, bool)> = None;
        for (from, exit, to) in
            sheet.wires().filter(|&(from, exit, _)| held.is_none_or(|(wire, _)| wire != (from, Some(exit))))
        {
            let Some(course) = wires::course(socket(from, exit), face::entrance(rect(to)), view) else { continue };
            let card = &sheet.cards[from].card;
            let is_selected = self.desk.wire.as_ref().is_some_and(|(own, index)| *own == card.id && *index == exit);
            let is_pointed = self.pointed_wire.is_none()
                && pointer.is_some_and(|pointer| wires::distance(&course, pointer) < 7.0 / self.zoom);
            if is_pointed {
                self.pointed_wire = Some((from, exit, false));
            }
            if is_selected {
                let middle = course[course.len() / 2];
                let is_on_button = pointer.is_some_and(|pointer| pointer.distance(middle) < 12.0 / self.zoom);
                self.pointed_wire = is_on_button.then_some((from, exit, true)).or(self.pointed_wire);
                button = Some((middle, is_on_button));
            }
            let stroke = match () {
                () if is_selected => Stroke::new(1.6 * width, tokens.accent),
                () if is_pointed => Stroke::new(1.4 * width, tokens.strong),
                () if [from, to].iter().any(|end| self.desk.cards.contains(&sheet.cards[*end].card.id)) => {
                    Stroke::new(width, tokens.accent.gamma_multiply(0.8))
                }
                () => Stroke::new(width, tokens.faint.gamma_multiply(0.6)),
            };
            wires::paint(ui, course, stroke, matches!(card.exits[exit].target, Target::Detour(_)));
        }
        if let Some((middle, is_lit)) = button {
            ui.painter().circle(
                middle,
                10.0 / self.zoom,
                if is_lit { tokens.accent } else { tokens.raised },
                Stroke::new(width, tokens.accent),
            );
            paint_icon(
                ui,
                middle,
                icon::X,
                (12.0 / self.zoom).round(),
                if is_lit { tokens.on_accent } else { tokens.strong },
            );
        }
        if let Some(((card, exit), end)) = held {
            let (from, to) = exit.map_or((end, face::entrance(rect(card))), |exit| (socket(card, exit), end));
            wires::paint(
                ui,
                wires::course(from, to, view).unwrap_or_default(),
                Stroke::new(1.4 * width, tokens.accent),
                false,
            );
        }
    }
}
