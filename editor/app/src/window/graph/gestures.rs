//! What each gesture on the graph does to the script. Cards are numbered as the sheet numbers them.

use cartouche_editor::story::{CardKind, Target, fresh_title};
use egui::{Key, Modifiers, Pos2, Ui, Vec2};

use super::face;
use super::sheet::{Placed, Sheet};
use super::wires::REACH;
use crate::window::command::Command;
use crate::window::desk::{Desk, Reveal};
use crate::window::widgets::counted;

pub enum Gesture {
    /// Each card with its new top left.
    Move(Vec<(usize, Pos2)>),
    /// A wire was let go. With no `exit`, it was drawn backward from the card's entrance.
    Drop {
        card: usize,
        exit: Option<usize>,
        at: Pos2,
    },
    /// A double click on a card.
    Open {
        card: usize,
        at: Pos2,
    },
    SelectWire {
        card: usize,
        exit: usize,
    },
    /// With `adds`, beside those that are selected already.
    Select {
        cards: Vec<usize>,
        adds: bool,
    },
    Unwire,
    NewCard,
}

pub fn answer(desk: &mut Desk, sheet: &Sheet, gesture: Gesture) {
    match gesture {
        Gesture::Move(moves) => {
            let what = if let [(only, _)] = moves[..] {
                sheet.cards[only].card.id.title.clone()
            } else {
                counted(moves.len(), "card")
            };
            move_cards(desk, sheet, &format!("Move {what}"), moves.into_iter());
        }
        Gesture::Drop { card, exit, at } => drop_wire(desk, sheet, card, exit, at),
        Gesture::Open { card, at } => {
            let own = &sheet.cards[card];
            let pointed =
                nearest_exit(own, at).filter(|exit| (own.face.socket(own.rect, *exit).y - at.y).abs() < REACH);
            match pointed
                .map(|exit| &own.card.exits[exit])
                .filter(|exit| sheet.targets(exit).is_empty())
                .and_then(|exit| exit.target.title())
            {
                Some(elsewhere) => desk.go_to_title(elsewhere),
                None if at.y < own.rect.top() + face::HEADER => desk.wishes.reveal = Some(Reveal::Title),
                None => desk.wishes.reveal = Some(Reveal::Words(0)),
            }
        }
        Gesture::SelectWire { card, exit } => select_wire(desk, &sheet.cards[card], exit),
        Gesture::Select { mut cards, adds } => {
            cards.extend(desk.cards.iter().filter(|_| adds).filter_map(|card| sheet.index_of(card)));
            cards.sort_unstable();
            cards.dedup();
            desk.cards = cards.into_iter().map(|index| sheet.cards[index].card.id.clone()).collect();
            (desk.wire, desk.aside) = (None, None);
        }
        Gesture::Unwire => desk.commands.push(Command::Delete),
        Gesture::NewCard => desk.commands.push(Command::NewCard(CardKind::Talk)),
    }
}

pub fn move_cards(desk: &mut Desk, sheet: &Sheet, name: &str, moves: impl Iterator<Item = (usize, Pos2)>) {
    let Some(source) = desk.source() else { return };
    let edits = source.move_cards(moves.map(|(index, corner)| (&source.script.nodes()[index], sheet.stored(corner))));
    desk.perform(name, Ok(edits));
}

fn select_wire(desk: &mut Desk, own: &Placed, exit: usize) {
    if own.card.exits[exit].target != Target::Open {
        (desk.cards, desk.wire, desk.aside) = (Vec::new(), Some((own.card.id.clone(), exit)), None);
    }
}

fn nearest_exit(own: &Placed, point: Pos2) -> Option<usize> {
    let distance = |exit: &usize| (own.face.socket(own.rect, *exit).y - point.y).abs();
    (0..own.card.exits.len()).min_by(|a, b| distance(a).total_cmp(&distance(b)))
}

fn drop_wire(desk: &mut Desk, sheet: &Sheet, card: usize, exit: Option<usize>, at: Pos2) {
    let (Some(source), Some(own)) = (desk.source(), sheet.cards.get(card)) else { return };
    // The sheet's own exits hold places in the text as it was when their card was last edited.
    let exits = |own: &Placed| {
        own.card.id.node(source.script).map(|node| source.exits(node, desk.editor.knowledge())).unwrap_or_default()
    };
    let start = exit.map_or(face::entrance(own.rect), |exit| own.face.socket(own.rect, exit));
    let under = sheet.cards.iter().rfind(|other| other.rect.expand(REACH).contains(at));
    let (from, exit, to) = match (exit, under) {
        (Some(exit), _) if start.distance(at) < 2.5 * REACH => return select_wire(desk, own, exit),
        (None, _) if start.distance(at) < 2.5 * REACH => return,
        (Some(exit), None) => {
            let position = sheet.stored(sheet.room_from(at - Vec2::DOWN * face::HEADER / 2.0));
            let speaker = own.card.lines.last().and_then(|(speaker, _)| speaker.as_deref());
            let wire = exits(own).get(exit).map(|exit| source.wire(exit, &fresh_title(desk.editor.project(), "Talk")));
            return desk.add_card(CardKind::Talk, "Talk", Some(position), speaker, |_| wire.into_iter().collect());
        }
        (None, None) => return,
        (Some(exit), Some(other)) => (own, Some(exit), other),
        (None, Some(other)) => (other, nearest_exit(other, at), own),
    };
    let (from_title, to_title) = (&from.card.id.title, &to.card.id.title);
    match exit.filter(|_| to.card.kind.is_played()) {
        Some(exit) => {
            let edit = exits(from).get(exit).map(|exit| source.wire(exit, to_title));
            desk.perform(&format!("Wire {from_title} to {to_title}"), Ok(edit.into_iter().collect()));
        }
        None => desk.say("Topics, goals and notes are never played, so they take no wires."),
    }
}

/// Enter writes in the selected card. Left and right follow wires; up and down go to the nearest card that way.
pub fn follow_keys(ui: &Ui, desk: &mut Desk, sheet: &Sheet) {
    let is_pressed = |key: Key| ui.input_mut(|input| input.consume_key(Modifiers::NONE, key));
    let current = desk.card().and_then(|card| sheet.index_of(card));
    if let Some(index) = current.filter(|_| is_pressed(Key::Enter)) {
        let card = &sheet.cards[index].card;
        desk.wishes.reveal = Some(if card.lines.is_empty() { Reveal::Title } else { Reveal::Words(0) });
        return ui.ctx().request_repaint();
    }
    let arrows = [
        (Key::ArrowLeft, Vec2::LEFT),
        (Key::ArrowRight, Vec2::RIGHT),
        (Key::ArrowUp, Vec2::UP),
        (Key::ArrowDown, Vec2::DOWN),
    ];
    let Some((_, way)) = arrows.into_iter().find(|(key, _)| is_pressed(*key)) else { return };
    let next = current.map_or(Some(0), |current| {
        let wired = sheet.wires().filter(|(from, _, to)| from != to).find_map(|(from, _, to)| match way {
            _ if way == Vec2::RIGHT => (from == current).then_some(to),
            _ if way == Vec2::LEFT => (to == current).then_some(from),
            _ => None,
        });
        let offset = |other: &usize| sheet.cards[*other].rect.min - sheet.cards[current].rect.min;
        let effort = |other: &usize| offset(other).dot(way) + 3.0 * offset(other).dot(way.rot90()).abs();
        let ahead = (0..sheet.cards.len()).filter(|other| offset(other).dot(way) > 0.0);
        wired.or_else(|| ahead.min_by(|a, b| effort(a).total_cmp(&effort(b))))
    });
    if let Some(next) = next {
        desk.select_card(sheet.cards[next].card.id.clone());
        ui.ctx().request_repaint();
    }
}
