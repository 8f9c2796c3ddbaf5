//! One script's cards, each with its face and its place. It is built again only when the story changes.

use std::collections::HashMap;
use std::sync::Arc;

use cartouche_editor::story::{Card, CardId, Exit, Source};
use cartouche_formats::FilePath;
use cartouche_formats::yarn::Script;
use cartouche_runtime::knowledge::Knowledge;
use egui::{Pos2, Rect, vec2};

use super::face::{self, Face};
use super::placement;

#[derive(Default)]
pub struct Sheet {
    built_from: Option<(Arc<Script>, Arc<Knowledge>)>,
    pub cards: Vec<Placed>,
    /// The first card of each title.
    by_title: HashMap<String, usize>,
    /// Stored positions are shown this many times further apart, where another editor set them for smaller cards.
    pub spread: f32,
}

pub struct Placed {
    pub card: Card,
    pub face: Face,
    pub rect: Rect,
}

impl Sheet {
    pub fn refresh(&mut self, file: &FilePath, script: &Arc<Script>, knowledge: &Arc<Knowledge>) {
        if self
            .built_from
            .as_ref()
            .is_some_and(|(old, known)| Arc::ptr_eq(old, script) && Arc::ptr_eq(known, knowledge))
        {
            return;
        }
        self.built_from = Some((script.clone(), knowledge.clone()));
        let cards = Source { file, script }.cards(knowledge).into_iter().zip(script.nodes()).map(|(card, node)| {
            let face = Face::new(&card, script.header(node, "stakes"), knowledge);
            Placed { rect: Rect::from_min_size(Pos2::ZERO, face.size()), card, face }
        });
        let before = std::mem::replace(&mut self.cards, cards.collect());
        self.by_title =
            self.cards.iter().enumerate().rev().map(|(index, own)| (own.card.id.title.clone(), index)).collect();
        placement::place(self, &before);
    }

    pub fn index_of(&self, card: &CardId) -> Option<usize> {
        let first = *self.by_title.get(&card.title)?;
        self.cards[first..].iter().position(|own| own.card.id == *card).map(|further| first + further)
    }

    /// The card of this sheet that an exit leads to.
    pub fn target(&self, exit: &Exit) -> Option<usize> {
        self.by_title.get(exit.target.title()?).copied()
    }

    /// Each wire within the sheet: its card, its exit and the card that it leads to.
    pub fn wires(&self) -> impl Iterator<Item = (usize, usize, usize)> {
        self.cards.iter().enumerate().flat_map(move |(from, own)| {
            own.card.exits.iter().enumerate().filter_map(move |(index, exit)| Some((from, index, self.target(exit)?)))
        })
    }

    pub fn bounds(&self) -> Rect {
        self.cards.iter().fold(Rect::NOTHING, |bounds, own| bounds | own.rect)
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
        let taken: Vec<Rect> = self.cards.iter().map(|own| own.rect).collect();
        placement::clear_of(&taken, Rect::from_min_size(corner, vec2(face::WIDTH, 130.0))).min
    }
}
