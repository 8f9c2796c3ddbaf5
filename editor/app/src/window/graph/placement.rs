//! Where cards go: at their stored positions and, lacking those, where a layered layout puts them.

use std::collections::{BTreeMap, HashMap};
use std::ops::Range;

use cartouche_editor::story::CardId;
use egui::{Direction, Pos2, Rect, Vec2, vec2};
use egui_graph::{LayoutNode, LayoutParams, NodeId};

use super::sheet::{Placed, Sheet};
use super::{face, geometry};

const COLUMN_GAP: f32 = 92.0;
const ROW_GAP: f32 = 32.0;
/// The layered layout takes time out of step with its cards, so more than this are laid out in batches.
const MOST_LAID_OUT: usize = 250;

/// Moves each of the `fresh` cards to its place. One with no stored position stays where it was `before`.
pub fn place(sheet: &mut Sheet, fresh: Range<usize>, before: &[Placed]) {
    let earlier: HashMap<&CardId, &Placed> = before.iter().map(|own| (&own.card.id, own)).collect();
    let (is_retitled, mut loose) = (before.len() == fresh.len(), Vec::<usize>::new());
    for (count, index) in fresh.enumerate() {
        let own = &mut sheet.cards[index];
        let stored = own.card.position.map(|position| (Pos2::from(position) * sheet.spread).round());
        // A card whose stored position was undone goes back to the layout's.
        let old = earlier.get(&own.card.id).copied().or(is_retitled.then(|| &before[count]));
        match stored.or(old.filter(|old| old.card.position.is_none()).map(|old| old.rect.min)) {
            Some(corner) => own.rect = own.rect.translate(corner.to_vec2()),
            None => loose.push(index),
        }
    }
    if loose.is_empty() {
        return;
    }
    let placed = sheet.cards.iter().enumerate().filter(|(index, _)| loose.binary_search(index).is_err());
    let taken: Vec<Rect> = placed.map(|(_, own)| own.rect).collect();
    let places = arranged(sheet, &loose);
    let block = loose
        .iter()
        .zip(&places)
        .map(|(&index, place)| sheet.cards[index].rect.translate(place.to_vec2()))
        .fold(Rect::NOTHING, Rect::union);
    let parent = sheet.wires().find(|(from, _, to)| *to == loose[0] && loose.binary_search(from).is_err());
    let beside_parent = parent.map(|(from, ..)| sheet.cards[from].rect.right_top() + vec2(COLUMN_GAP, 0.0));
    let corner = beside_parent.or(taken.last().map(|last| last.min)).unwrap_or_default();
    let shift = clear_of(&taken, block.translate(corner.to_vec2())).min - block.min;
    for (index, place) in loose.into_iter().zip(places) {
        sheet.cards[index].rect = sheet.cards[index].rect.translate(place.to_vec2() + shift);
    }
}

/// `rect`, moved down until it touches none of `taken`.
pub fn clear_of(taken: &[Rect], mut rect: Rect) -> Rect {
    while let Some(other) = taken.iter().find(|other| other.expand(ROW_GAP / 2.0).intersects(rect)) {
        rect = rect.translate(vec2(0.0, other.bottom() + ROW_GAP - rect.top()));
    }
    rect
}

/// Where a third of the cards hide another, their positions were set for smaller ones. This is the smallest factor
/// that parts them best, judged by the first few hundred.
pub fn spread(cards: &[Placed]) -> f32 {
    let stored: Vec<(Pos2, Vec2)> =
        cards.iter().filter_map(|own| Some((own.card.position?.into(), own.rect.size()))).take(300).collect();
    let overlaps = |factor: &f32| {
        let rects: Vec<Rect> =
            stored.iter().map(|&(corner, size)| Rect::from_min_size(corner * *factor, size)).collect();
        let is_hidden =
            |&(index, rect): &(usize, &Rect)| rects[..index].iter().any(|other| other.shrink(4.0).intersects(*rect));
        rects.iter().enumerate().filter(is_hidden).count()
    };
    let is_crowded = overlaps(&1.0) >= (stored.len() / 3).max(2);
    [1.0, 1.25, 1.5, 1.75, 2.0, 2.5].into_iter().filter(|_| is_crowded).min_by_key(overlaps).unwrap_or(1.0)
}

/// Cards that have been laid out among themselves, and move as one.
struct Block {
    size: Vec2,
    /// Each with its top left in the block.
    cards: Vec<(usize, Vec2)>,
}

/// The top left of each of `cards`, when the story flows from left to right. A cluster's cards stay together.
pub fn arranged(sheet: &Sheet, cards: &[usize]) -> Vec<Pos2> {
    let mut clusters: BTreeMap<&str, Vec<Block>> = BTreeMap::new();
    let mut blocks: Vec<Block> = Vec::new();
    for &index in cards {
        let own = &sheet.cards[index];
        let list = own.card.cluster.as_deref().map_or(&mut blocks, |name| clusters.entry(name).or_default());
        list.push(Block { size: own.rect.size(), cards: vec![(index, Vec2::ZERO)] });
    }
    blocks.extend(clusters.into_values().map(|members| {
        let inner = joined(sheet, members);
        let frame = geometry::frame(std::iter::once(Rect::from_min_size(Pos2::ZERO, inner.size)));
        Block {
            size: frame.size(),
            cards: inner.cards.into_iter().map(|(index, at)| (index, at - frame.min.to_vec2())).collect(),
        }
    }));
    blocks.sort_by_key(|block| block.cards.iter().map(|(index, _)| *index).min());
    let places: HashMap<usize, Vec2> = joined(sheet, blocks).cards.into_iter().collect();
    cards.iter().map(|index| places[index].round().to_pos2()).collect()
}

fn joined(sheet: &Sheet, blocks: Vec<Block>) -> Block {
    let (mut cards, mut bounds): (Vec<(usize, Vec2)>, Rect) = (Vec::new(), Rect::ZERO);
    for batch in blocks.chunks(MOST_LAID_OUT) {
        let top = if cards.is_empty() { 0.0 } else { bounds.bottom() + 4.0 * ROW_GAP };
        for (block, corner) in batch.iter().zip(layered(sheet, batch)) {
            let corner = corner + vec2(0.0, top);
            bounds |= Rect::from_min_size(corner, block.size);
            cards.extend(block.cards.iter().map(|(index, at)| (*index, corner.to_vec2() + *at)));
        }
    }
    Block { size: bounds.size(), cards }
}

fn layered(sheet: &Sheet, blocks: &[Block]) -> Vec<Pos2> {
    let id = |index: usize| NodeId(index as u64);
    let homes = blocks.iter().enumerate().flat_map(|(home, block)| {
        block.cards.iter().enumerate().map(move |(socket, (index, _))| (*index, (home, socket)))
    });
    let homes: HashMap<usize, (usize, usize)> = homes.collect();
    let (mut nodes, mut wires) = (Vec::new(), Vec::new());
    for (from, block) in blocks.iter().enumerate() {
        let mut outputs: Vec<f32> = Vec::new();
        for (index, at) in &block.cards {
            let own = &sheet.cards[*index];
            for (number, exit) in own.card.exits.iter().enumerate() {
                let others = sheet.targets(exit).iter().filter_map(|to| homes.get(to)).filter(|(to, _)| *to != from);
                wires.extend(others.map(|&(to, socket)| ((id(from), outputs.len()), (id(to), socket))));
                // Measured from the first exit, so that a chain of cards makes a row and not a stair.
                outputs.push(at.y + face::HEADER / 2.0 + own.face.exit_height(number) - own.face.exit_height(0));
            }
        }
        let inputs = block.cards.iter().map(|(_, at)| at.y + face::HEADER / 2.0).collect();
        nodes.push((id(from), LayoutNode::new(block.size).input_offsets(inputs).output_offsets(outputs)));
    }
    let parameters = LayoutParams::new(Direction::LeftToRight).layer_gap(COLUMN_GAP).node_gap(ROW_GAP);
    let joined = Vec::from_iter(wires.iter().map(|((from, _), (to, _))| [from.0 as usize, to.0 as usize]));
    let layout = egui_graph::layout(nodes, wires, parameters);
    let corner = layout.values().copied().reduce(Pos2::min).unwrap_or_default();
    let place = |index: usize| layout.get(&id(index)).map_or(Pos2::ZERO, |place| (*place - corner).to_pos2());
    let rects = (0..blocks.len()).map(|index| Rect::from_min_size(place(index), blocks[index].size));
    stacked(rects.collect(), &joined)
}

/// Puts the groups that no wire joins one under another in the order of the script, so that its first card leads.
fn stacked(mut rects: Vec<Rect>, wires: &[[usize; 2]]) -> Vec<Pos2> {
    let mut firsts = Vec::from_iter(0..rects.len());
    for ends in wires {
        let [a, b] = ends.map(|end| firsts[end]);
        firsts.iter_mut().filter(|own| **own == a.max(b)).for_each(|own| *own = a.min(b));
    }
    let mut top = 0.0;
    for first in (0..rects.len()).filter(|&index| firsts[index] == index) {
        let members = || (first..firsts.len()).filter(|&index| firsts[index] == first);
        let bounds = members().map(|index| rects[index]).fold(Rect::NOTHING, Rect::union);
        members().for_each(|index| rects[index] = rects[index].translate(vec2(0.0, top - bounds.top())));
        top += bounds.height() + 1.5 * ROW_GAP;
    }
    rects.into_iter().map(|rect| rect.min).collect()
}
