//! Shows a sheet in `egui_graph`, and turns what the pointer does there into gestures.
//! The widget is given only the cards in view, afresh in each frame, so the selection is kept here.

use std::collections::BTreeMap;

use cartouche_editor::story::{CardId, CardKind};
use egui::{PointerButton, Pos2, Rect, Response, Ui, Vec2, WidgetInfo, WidgetType, vec2};
use egui_graph::{NodeId, ResizeBehavior, SocketKind, View};

use super::camera::{Camera, ZOOMS};
use super::geometry::CLUSTER_HEADER;
use super::gestures::Gesture;
use super::scene::{INSET, Scene, Wiring};
use super::sheet::Sheet;
use crate::window::bars::menu_row;
use crate::window::command::Command;
use crate::window::desk::Desk;
use crate::window::widgets;

const CARD_MENU: [Command; 11] = [
    Command::PlayFromHere,
    Command::Rename,
    Command::References,
    Command::Cut,
    Command::Copy,
    Command::Duplicate,
    Command::Cluster,
    Command::AddToGroup,
    Command::Comment,
    Command::Arrange,
    Command::Delete,
];

#[derive(Default)]
pub struct Board {
    /// Part of the widget's id. The widget cannot be told to let go, but a new one holds nothing.
    generation: u32,
    /// The card on which the pointer went down, and how far it has been dragged.
    held: Option<(usize, Vec2)>,
    wiring: Option<Wiring>,
    /// Where a drag on empty space began.
    marquee: Option<Pos2>,
}

fn menu(response: &Response, desk: &mut Desk, commands: &[Command]) {
    response.context_menu(|ui| {
        ui.set_width(290.0);
        ui.spacing_mut().item_spacing.y = 0.0;
        commands.iter().for_each(|command| menu_row(ui, desk, *command));
    });
}

impl Board {
    pub fn cancel(&mut self) -> bool {
        let was_dragging = self.held.take_if(|(_, shift)| *shift != Vec2::ZERO).is_some();
        let was_busy = self.wiring.take().is_some() | self.marquee.take().is_some() | was_dragging;
        self.generation += u32::from(was_busy);
        was_busy
    }

    pub fn is_wiring(&self) -> bool {
        self.wiring.is_some()
    }

    pub fn show(&mut self, ui: &mut Ui, desk: &mut Desk, sheet: &Sheet, camera: &mut Camera) -> Option<Gesture> {
        let (canvas, count) = (ui.max_rect(), sheet.cards.len());
        let mut is_selected = vec![false; count];
        desk.cards.iter().filter_map(|card| sheet.index_of(card)).for_each(|index| is_selected[index] = true);
        let pointer = widgets::pointer_in(ui, canvas).map(|pointer| camera.sheet_from_screen(canvas) * pointer);
        let (held, was_wiring) = (self.held.take().filter(|(index, _)| *index < count), self.wiring.take());
        let mut scene = Scene {
            desk,
            sheet,
            is_selected: &is_selected,
            shift: held.map_or(Vec2::ZERO, |(_, shift)| shift),
            view: camera.view().expand(40.0),
            zoom: camera.zoom(),
            pointer,
            drawn: BTreeMap::new(),
            pointed_wire: None,
        };
        let mut shown: Vec<usize> = match scene.is_far() {
            true => pointer.and_then(|pointer| sheet.card_at(pointer)).into_iter().collect(),
            false => (0..count).filter(|&index| scene.rect(index).intersects(scene.view)).collect(),
        };
        let anchors = [
            held.map(|(index, _)| index),
            was_wiring.map(|(index, _)| index),
            desk.card().and_then(|card| sheet.index_of(card)),
        ];
        shown.extend(anchors.into_iter().flatten().filter(|index| *index < count));
        shown.sort_unstable();
        shown.dedup();

        let layout = shown.iter().map(|&index| (NodeId(index as u64), sheet.cards[index].rect.min + vec2(INSET, 0.0)));
        let mut view = View { scene_rect: camera.view(), layout: layout.collect() };
        let graph = egui_graph::Graph::new((desk.script.as_ref().map(|file| file.as_str()), self.generation))
            .background(false)
            .dot_grid(scene.zoom > 0.5)
            .dot_grid_step(32.0)
            .zoom_range(ZOOMS)
            .resize_behavior(ResizeBehavior::MaintainView)
            .selected_nodes(
                shown.iter().filter(|index| is_selected[**index]).map(|&index| NodeId(index as u64)).collect(),
            );
        let output = graph.show(&mut view, ui, |ui, show| {
            scene.clusters(ui);
            show.nodes(ui, |nodes, ui| scene.cards(nodes, ui, &shown, was_wiring)).edges(ui, |edges, ui| {
                let loose = edges.in_progress(ui).map(|wire| (wire.start.socket, wire.end_pos));
                self.wiring = loose.map(|(socket, _)| {
                    (socket.node.0 as usize, (socket.kind == SocketKind::Output).then_some(socket.index))
                });
                if scene.is_far() {
                    scene.paint_from_afar(ui)
                } else {
                    scene.wires(ui, self.wiring.zip(loose.map(|(_, end)| end)))
                }
            });
        });
        let Scene { drawn, pointed_wire, shift, .. } = scene;
        if view.scene_rect != camera.view() {
            camera.look_at(view.scene_rect);
        }
        let (background, is_down) = (output.response, ui.input(|input| input.pointer.primary_down()));
        background.widget_info(|| WidgetInfo::labeled(WidgetType::Other, true, "Story graph"));
        self.held = held.filter(|_| is_down).map(|(index, _)| (index, shift));
        for (index, response) in &drawn {
            self.answer_card(ui, desk, &sheet.cards[*index].card.id, *index, response);
            if response.dragged_by(PointerButton::Middle) {
                camera.pan(-response.drag_delta());
            }
        }
        let kinds = [
            CardKind::Talk,
            CardKind::Dilemma,
            CardKind::Hub,
            CardKind::Ending,
            CardKind::Topic,
            CardKind::Goal,
            CardKind::Item,
            CardKind::Quest,
            CardKind::Achievement,
            CardKind::Note,
        ];
        menu(&background, desk, &[&kinds.map(Command::NewCard)[..], &[Command::Paste, Command::SelectAll]].concat());

        let in_canvas =
            ui.input(|input| input.pointer.latest_pos()).map(|point| camera.sheet_from_screen(canvas) * point);
        if background.is_pointer_button_down_on()
            && ui.input(|input| input.pointer.primary_pressed())
            && self.wiring.is_none()
        {
            self.marquee = pointer;
        }
        let swept = self.marquee.take_if(|_| !is_down).zip(in_canvas).map(|(from, to)| Rect::from_two_pos(from, to));
        let adds = ui.input(|input| input.modifiers.command || input.modifiers.shift);
        let select = |cards: Vec<usize>| Some(Gesture::Select { cards, adds });
        if let Some((card, exit)) = was_wiring.filter(|_| self.wiring.is_none()) {
            Some(Gesture::Drop { card, exit, at: pointer? })
        } else if output.nodes_moved {
            Some(Gesture::Move(
                (0..count)
                    .filter(|index| is_selected[*index])
                    .map(|index| (index, sheet.cards[index].rect.min + shift))
                    .collect(),
            ))
        } else if let Some((index, _)) = drawn.iter().find(|(_, response)| response.double_clicked() && !adds) {
            Some(Gesture::Open { card: *index, at: pointer? })
        } else if let Some((card, exit, removes)) = pointed_wire.filter(|_| background.clicked()) {
            Some(if removes { Gesture::Unwire } else { Gesture::SelectWire { card, exit } })
        } else if let Some(at) = pointer.filter(|_| background.clicked()) {
            let mut clusters = sheet.geometry.clusters.iter();
            match (
                sheet.card_at(at),
                clusters.find(|own| own.rect.with_max_y(own.rect.top() + CLUSTER_HEADER).contains(at)),
            ) {
                (Some(card), _) => select(vec![card]),
                (_, Some(cluster)) => select(cluster.members.clone()),
                _ if background.double_clicked() && desk.cards.is_empty() => Some(Gesture::NewCard),
                _ => select(Vec::new()),
            }
        } else {
            let swept = swept?;
            select((0..count).filter(|index| sheet.geometry.rects[*index].intersects(swept)).collect())
        }
    }

    /// A press selects a card, unless it is one of several that are about to be dragged. Ctrl and Shift add and remove.
    fn answer_card(&mut self, ui: &Ui, desk: &mut Desk, card: &CardId, index: usize, response: &Response) {
        let (adds, is_pressed) =
            ui.input(|input| (input.modifiers.command || input.modifiers.shift, input.pointer.primary_pressed()));
        let is_pressed = is_pressed && response.is_pointer_button_down_on();
        if is_pressed || response.clicked() || response.secondary_clicked() {
            let was_selected = desk.cards.contains(card);
            match (is_pressed && adds, was_selected) {
                (true, true) => desk.cards.retain(|other| other != card),
                (true, false) => desk.cards.push(card.clone()),
                (false, _) if !adds && (!was_selected || response.clicked()) => desk.cards = vec![card.clone()],
                (false, _) => {}
            }
            (desk.wire, desk.aside, self.held) = (None, None, is_pressed.then_some((index, Vec2::ZERO)));
            ui.ctx().request_repaint();
        }
        menu(response, desk, &CARD_MENU);
    }
}
