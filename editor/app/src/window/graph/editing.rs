//! The commands that add, copy and arrange cards, all of which need to know where there is room.

use cartouche_editor::story::{CardId, CardKind, EMPTY_WORDS, fresh_title, manuscript_rows};
use cartouche_formats::Id;
use egui::{Pos2, Rect, Vec2, vec2};

use super::{Graph, Page, gestures, open, placement};
use crate::window::desk::{Desk, Mode, Reveal};
use crate::window::widgets::counted;

/// Arranging zooms out no further, so that the cards keep their words.
const ARRANGED_ZOOM: f32 = 0.5;

impl Graph {
    /// Where a new card goes: at the pointer, or else in the middle of the view.
    fn room(&mut self, desk: &Desk) -> [f32; 2] {
        open(&mut self.pages, desk).map_or([0.0, 0.0], |page| {
            page.sheet.stored(page.sheet.room_near(self.spot.or(page.camera.middle()).unwrap_or_default()))
        })
    }

    /// A place below every card, for several at once.
    fn room_below(&mut self, desk: &Desk) -> [f32; 2] {
        let page = open(&mut self.pages, desk).filter(|page| !page.sheet.cards.is_empty());
        page.map_or([0.0, 0.0], |page| page.sheet.stored(page.sheet.geometry.bounds.left_bottom() + vec2(0.0, 90.0)))
    }

    pub fn add_card(&mut self, desk: &mut Desk, kind: CardKind) {
        let title = if kind == CardKind::Dilemma { "Choice".into() } else { format!("{kind:?}") };
        let position = self.room(desk);
        desk.add_card(kind, &title, Some(position), None, |_| Vec::new());
    }

    /// Pastes cards, or makes one of the lines of a manuscript.
    pub fn paste(&mut self, desk: &mut Desk, text: &str) {
        let position = self.room(desk);
        if !self.paste_at(desk, "Paste", text, position) {
            let (title, rows) =
                (fresh_title(desk.editor.project(), "Talk"), manuscript_rows(desk.editor.project(), text));
            if !rows.is_empty() {
                self.paste_at(desk, "Paste", &format!("title: {title}\n---\n{}\n===\n", rows.join("\n")), position);
            }
        }
    }

    pub fn add_pattern(&mut self, desk: &mut Desk, cards: &str) {
        let position = self.room_below(desk);
        self.paste_at(desk, "Lay out", cards, position);
        desk.cards.truncate(1);
    }

    /// Returns whether the text held any card.
    fn paste_at(&mut self, desk: &mut Desk, verb: &str, text: &str, position: [f32; 2]) -> bool {
        desk.need_script();
        let Some((cards, edit)) =
            desk.source().and_then(|source| source.paste_cards(desk.editor.project(), text, Some(position)))
        else {
            return false;
        };
        if desk.perform(&format!("{verb} {}", counted(cards.len(), "card")), Ok(vec![edit])) {
            desk.select_card(cards[0].clone());
            desk.cards = cards;
        }
        true
    }

    /// The place for copies of the selected cards: below them, where the whole group fits.
    fn room_for_copies(&mut self, desk: &Desk) -> Option<[f32; 2]> {
        let sheet = &open(&mut self.pages, desk)?.sheet;
        let bounds = desk
            .cards
            .iter()
            .filter_map(|card| sheet.index_of(card))
            .map(|index| sheet.cards[index].rect)
            .reduce(Rect::union)?;
        Some(sheet.stored(placement::clear_of(&sheet.geometry.rects, bounds).min))
    }

    pub fn duplicate(&mut self, desk: &mut Desk) {
        if let Some((position, source)) = self.room_for_copies(desk).zip(desk.source()) {
            let text = source.copy_cards(&desk.cards);
            self.paste_at(desk, "Duplicate", &text, position);
        }
    }

    /// Adds a card of the same title, so that the game plays whichever of them suits the moment.
    pub fn add_to_group(&mut self, desk: &mut Desk) {
        let (Some([x, y]), Some(source), Some(card)) = (self.room_for_copies(desk), desk.source(), desk.card()) else {
            return;
        };
        let Some(node) = card.node(source.script) else { return };
        let (end, added) =
            (source.script.text().len(), CardId { nth: source.script.titled(&card.title).len(), ..card.clone() });
        let headers = format!("title: {}\nwhen: once\nposition: {x:.0},{y:.0}", card.title);
        let text = format!("\n{headers}\n---\n{} #line:{}\n===\n", EMPTY_WORDS, Id::random());
        let mut edits = vec![source.replace(&(end..end), text.replace('\n', source.script.line_end()))];
        edits.extend(node.value("when").is_none().then(|| source.add_header(node, "when", "always")));
        if desk.perform(&format!("Add another {}", added.title), Ok(edits)) {
            desk.select_card(added);
            desk.wishes.reveal = Some(Reveal::Words(end));
        }
    }

    /// Lays out the selected cards if there are several, and else all.
    pub fn arrange(&mut self, desk: &mut Desk) {
        desk.set_mode(Mode::Story);
        let Some(page) = open(&mut self.pages, desk) else { return };
        let sheet = &page.sheet;
        let mut chosen: Vec<usize> = desk.cards.iter().filter_map(|card| sheet.index_of(card)).collect();
        let is_part = chosen.len() > 1 && chosen.len() < sheet.cards.len();
        if !is_part {
            chosen = (0..sheet.cards.len()).collect();
        }
        let corner = chosen.iter().map(|&index| sheet.cards[index].rect.min).reduce(Pos2::min).filter(|_| is_part);
        let places = placement::arranged(sheet, &chosen)
            .into_iter()
            .map(|place| place + corner.map_or(Vec2::ZERO, Pos2::to_vec2));
        if !is_part {
            page.sheet.spread = 1.0;
        }
        gestures::move_cards(desk, &page.sheet, "Arrange the cards", chosen.into_iter().zip(places));
        if let Some(Page { sheet, camera, .. }) = open(&mut self.pages, desk).filter(|_| !is_part)
            && let Some(first) = sheet.cards.get(desk.card().and_then(|card| sheet.index_of(card)).unwrap_or(0))
        {
            camera.open_on(sheet.geometry.bounds, first.rect, ARRANGED_ZOOM);
        }
    }
}
