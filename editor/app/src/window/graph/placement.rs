//! Where cards go: at their stored positions and, lacking those, where a layered layout puts them.

use std::collections::HashMap;

use cartouche_editor::story::CardId;
use egui::{Direction, Pos2, Rect, Vec2, vec2};
use egui_graph::{LayoutNode, LayoutParams, NodeId};

use super::face;
use super::sheet::{Placed, Sheet};

const COLUMN_GAP: f32 = 92.0;
const ROW_GAP: f32 = 32.0;

/// Moves each card to its place. One with no stored position stays where it was `before`.
pub fn place(sheet: &mut Sheet, before: &[Placed]) {
    if before.is_empty() {
        sheet.spread = spread(&sheet.cards);
    }
    let earlier: HashMap<&CardId, Pos2> = before.iter().map(|own| (&own.card.id, own.rect.min)).collect();
    let is_retitled = before.len() == sheet.cards.len();
    let (mut taken, mut loose): (Vec<Rect>, Vec<usize>) = Default::default();
    for (index, own) in sheet.cards.iter_mut().enumerate() {
        let stored = own.card.position.map(|position| (Pos2::from(position) * sheet.spread).round());
        // A card whose stored position was undone goes back to the layout's.
        let kept = || earlier.get(&own.card.id).copied().or(is_retitled.then(|| before[index].rect.min));
        let was_stored = is_retitled && before[index].card.position.is_some();
        match stored.or_else(|| kept().filter(|_| !was_stored)) {
            Some(corner) => {
                own.rect = own.rect.translate(corner.to_vec2());
                taken.push(own.rect);
            }
            None => loose.push(index),
        }
    }
    if loose.is_empty() {
        return;
    }
    let layout = (before.is_empty() || is_retitled).then(|| arranged(sheet));
    let is_all_loose = taken.is_empty();
    for index in loose {
        let parent = || sheet.wires().find(|&(from, _, to)| to == index && from < index);
        let beside_parent = || parent().map(|(from, ..)| sheet.cards[from].rect.right_top() + vec2(COLUMN_GAP, 0.0));
        let corner = layout.as_ref().map(|layout| layout[index]).or_else(beside_parent);
        let corner = corner.unwrap_or_else(|| taken.last().map_or(Pos2::ZERO, |last| last.min));
        let rect = sheet.cards[index].rect.translate(corner.to_vec2());
        sheet.cards[index].rect = if is_all_loose && layout.is_some() { rect } else { clear_of(&taken, rect) };
        taken.push(sheet.cards[index].rect);
    }
}

/// `rect`, moved down until it touches none of `taken`.
pub fn clear_of(taken: &[Rect], mut rect: Rect) -> Rect {
    while let Some(other) = taken.iter().find(|other| other.expand(ROW_GAP / 2.0).intersects(rect)) {
        rect = rect.translate(vec2(0.0, other.bottom() + ROW_GAP - rect.top()));
    }
    rect
}

/// The smallest factor that keeps most cards off each other, judged by the first few hundred.
fn spread(cards: &[Placed]) -> f32 {
    let stored: Vec<(Pos2, Vec2)> =
        cards.iter().filter_map(|own| Some((own.card.position?.into(), own.rect.size()))).take(300).collect();
    let overlaps = |factor: &f32| {
        let rects: Vec<Rect> =
            stored.iter().map(|&(corner, size)| Rect::from_min_size(corner * *factor, size)).collect();
        let is_hidden =
            |&(index, rect): &(usize, &Rect)| rects[..index].iter().any(|other| other.shrink(8.0).intersects(*rect));
        rects.iter().enumerate().filter(is_hidden).count().saturating_sub(rects.len() / 10)
    };
    [1.0, 1.25, 1.5, 1.75, 2.0, 2.5].into_iter().min_by_key(overlaps).unwrap_or(1.0)
}

/// The top left of each card, when the story flows from left to right.
pub fn arranged(sheet: &Sheet) -> Vec<Pos2> {
    let id = |index: usize| NodeId(index as u64);
    let nodes = sheet.cards.iter().enumerate().map(|(index, own)| {
        let exits = (0..own.card.exits.len()).map(|exit| own.face.exit_height(exit)).collect();
        (id(index), LayoutNode::new(own.rect.size()).input_offsets(vec![face::HEADER / 2.0]).output_offsets(exits))
    });
    let wires =
        sheet.wires().filter(|(from, _, to)| from != to).map(|(from, exit, to)| ((id(from), exit), (id(to), 0)));
    let parameters =
        LayoutParams::new(Direction::LeftToRight).layer_gap(COLUMN_GAP).node_gap(ROW_GAP).component_gap(1.5 * ROW_GAP);
    let layout = egui_graph::layout(nodes, wires, parameters);
    let corner = layout.values().fold(Pos2::new(f32::MAX, f32::MAX), |corner, place| corner.min(*place));
    (0..sheet.cards.len())
        .map(|index| layout.get(&id(index)).map_or(Pos2::ZERO, |place| (*place - corner).to_pos2().round()))
        .collect()
}
