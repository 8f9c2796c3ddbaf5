//! Where a sheet's cards, wires and clusters lie, packed closely so that a frame can skip what is out of view.

use std::collections::BTreeMap;
use std::ops::Range;

use cartouche_editor::story::Target;
use egui::{Pos2, Rect, vec2};

use super::face;
use super::sheet::{Placed, Sheet};

/// The room for a cluster's name, above its cards.
pub const CLUSTER_HEADER: f32 = 30.0;

pub struct Geometry {
    /// Goes up whenever any of this changes.
    pub revision: u64,
    pub rects: Vec<Rect>,
    pub is_entered: Vec<bool>,
    pub wires: Vec<Wire>,
    pub clusters: Vec<Cluster>,
    pub bounds: Rect,
}

#[derive(Clone, Copy)]
pub struct Wire {
    pub from: usize,
    pub to: usize,
    pub exit: usize,
    pub start: Pos2,
    pub end: Pos2,
    pub is_detour: bool,
}

pub struct Cluster {
    pub name: String,
    pub rect: Rect,
    pub members: Vec<usize>,
}

impl Default for Geometry {
    fn default() -> Self {
        Self {
            revision: 0,
            rects: Vec::new(),
            is_entered: Vec::new(),
            wires: Vec::new(),
            clusters: Vec::new(),
            bounds: Rect::NOTHING,
        }
    }
}

/// The frame around some cards.
pub fn frame(cards: impl Iterator<Item = Rect>) -> Rect {
    let mut rect = cards.fold(Rect::NOTHING, Rect::union).expand2(vec2(20.0, 14.0));
    rect.min.y -= CLUSTER_HEADER - 10.0;
    rect
}

impl Geometry {
    pub fn of(sheet: &Sheet) -> Self {
        let mut is_entered = vec![false; sheet.cards.len()];
        // An exit that leads back to its own card says so, and needs no wire.
        let wires = sheet.wires().filter(|(from, _, to)| from != to).map(|(from, exit, to)| {
            is_entered[to] = true;
            let is_detour = matches!(sheet.cards[from].card.exits[exit].target, Target::Detour(_));
            Wire { from, to, exit, start: Pos2::ZERO, end: Pos2::ZERO, is_detour }
        });
        let wires: Vec<Wire> = wires.collect();
        let mut members: BTreeMap<&str, Vec<usize>> = BTreeMap::new();
        for (index, own) in sheet.cards.iter().enumerate() {
            own.card.cluster.iter().for_each(|name| members.entry(name).or_default().push(index));
        }
        let cluster = |(name, members): (&str, Vec<usize>)| Cluster { name: name.into(), rect: Rect::NOTHING, members };
        let (clusters, rects) = (members.into_iter().map(cluster).collect(), vec![Rect::NOTHING; sheet.cards.len()]);
        let mut geometry =
            Self { revision: sheet.geometry.revision, rects, is_entered, wires, clusters, bounds: Rect::NOTHING };
        geometry.follow(&sheet.cards, 0..sheet.cards.len());
        geometry
    }

    /// Takes in the places and sizes of some cards, whose wires and clusters are as they were.
    pub fn follow(&mut self, cards: &[Placed], changed: Range<usize>) {
        changed.clone().for_each(|index| self.rects[index] = cards[index].rect);
        for wire in self.wires.iter_mut().filter(|wire| changed.contains(&wire.from) || changed.contains(&wire.to)) {
            wire.start = cards[wire.from].face.socket(self.rects[wire.from], wire.exit);
            wire.end = face::entrance(self.rects[wire.to]);
        }
        for cluster in &mut self.clusters {
            cluster.rect = frame(cluster.members.iter().map(|&index| self.rects[index]));
        }
        self.bounds =
            self.rects.iter().copied().chain(self.clusters.iter().map(|own| own.rect)).fold(Rect::NOTHING, Rect::union);
        self.revision += 1;
    }
}
