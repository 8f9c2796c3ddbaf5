//! One script's cards, each with its face and its place. An edit builds again only the cards that it touched.

use std::sync::Arc;

use cartouche_editor::story::{Card, CardId, Exit, Source};
use cartouche_formats::FilePath;
use cartouche_formats::yarn::Script;
use cartouche_runtime::knowledge::Knowledge;
use egui::{Pos2, Rect, vec2};

use super::face::{self, Face};
use super::geometry::Geometry;
use super::placement;

#[derive(Default)]
pub struct Sheet {
    built_from: Option<(Arc<Script>, Arc<Knowledge>)>,
    pub cards: Vec<Placed>,
    pub geometry: Geometry,
    /// Stored positions are shown this many times further apart, where another editor set them for smaller cards.
    pub spread: f32,
}

pub struct Placed {
    pub card: Card,
    pub face: Face,
    pub rect: Rect,
}

impl Placed {
    /// Whether both have the same wires and cluster.
    fn has_links_of(&self, other: &Self) -> bool {
        let (a, b) = (&self.card, &other.card);
        (&a.id, &a.cluster) == (&b.id, &b.cluster)
            && a.exits.iter().map(|exit| &exit.target).eq(b.exits.iter().map(|exit| &exit.target))
    }

    /// Whether both look the same from afar, with their sockets in the same places.
    fn has_shape_of(&self, other: &Self) -> bool {
        (self.rect, self.card.kind, &self.card.colour) == (other.rect, other.card.kind, &other.card.colour)
            && (0..self.card.exits.len()).all(|exit| self.face.exit_height(exit) == other.face.exit_height(exit))
    }
}

impl Sheet {
    pub fn refresh(&mut self, file: &FilePath, script: &Arc<Script>, knowledge: &Arc<Knowledge>) {
        let (gone, come) = match &self.built_from {
            Some((old, known)) if Arc::ptr_eq(known, knowledge) && Arc::ptr_eq(old, script) => return,
            Some((old, known)) if Arc::ptr_eq(known, knowledge) => script.changes_since(old),
            _ => (0..self.cards.len(), 0..script.nodes().len()),
        };
        let is_first = self.built_from.replace((script.clone(), knowledge.clone())).is_none();
        let fresh = come.clone().map(|index| {
            let card = Source { file, script }.card(index, knowledge);
            let face = Face::new(&card, knowledge);
            Placed { rect: Rect::from_min_size(Pos2::ZERO, face.size()), card, face }
        });
        let before: Vec<Placed> = self.cards.splice(gone, fresh).collect();
        if is_first {
            self.spread = placement::spread(&self.cards);
        }
        placement::place(self, come.clone(), &before);
        let now = &self.cards[come.clone()];
        if now.len() != before.len() || now.iter().zip(&before).any(|(new, old)| !new.has_links_of(old)) {
            // A member of a node group is known by how many came before it.
            for (index, own) in self.cards.iter_mut().enumerate() {
                own.card.id.nth = script.titled(&own.card.id.title).partition_point(|&other| other < index);
            }
            self.geometry = Geometry::of(self);
        } else if now.iter().zip(&before).any(|(new, old)| !new.has_shape_of(old)) {
            self.geometry.follow(&self.cards, come);
        }
    }

    fn titled(&self, title: &str) -> &[usize] {
        self.built_from.as_ref().map_or(&[], |(script, _)| script.titled(title))
    }

    pub fn index_of(&self, card: &CardId) -> Option<usize> {
        self.titled(&card.title).get(card.nth).copied()
    }

    /// The cards of this sheet that an exit leads to: one, or each of a node group.
    pub fn targets(&self, exit: &Exit) -> &[usize] {
        exit.target.title().map_or(&[], |title| self.titled(title))
    }

    /// Each wire within the sheet: its card, its exit and the card that it leads to.
    pub fn wires(&self) -> impl Iterator<Item = (usize, usize, usize)> {
        self.cards.iter().enumerate().flat_map(move |(from, own)| {
            let exits = own.card.exits.iter().enumerate();
            exits.flat_map(move |(index, exit)| self.targets(exit).iter().map(move |&to| (from, index, to)))
        })
    }

    /// The frontmost card at a point.
    pub fn card_at(&self, point: Pos2) -> Option<usize> {
        self.geometry.rects.iter().rposition(|rect| rect.contains(point))
    }

    /// A place on the sheet as a `position:` header holds it.
    pub fn stored(&self, place: Pos2) -> [f32; 2] {
        (place / self.spread.max(1.0)).into()
    }

    /// The top left of a new card that is wanted around `point`.
    pub fn room_near(&self, point: Pos2) -> Pos2 {
        self.room_from(point - vec2(face::WIDTH / 2.0, face::HEADER / 2.0))
    }

    /// The top left of a new card, at `corner` or as little below it as there is room.
    pub fn room_from(&self, corner: Pos2) -> Pos2 {
        placement::clear_of(&self.geometry.rects, Rect::from_min_size(corner, vec2(face::WIDTH, 130.0))).min
    }
}
