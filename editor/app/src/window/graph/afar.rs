//! The sheet from far off: plain boxes and straight lines in one mesh, with no widget for any of them.

use cartouche_runtime::hud::strong_font;
use egui::epaint::{Vertex, WHITE_UV};
use egui::{Color32, Mesh, Pos2, Rect, Ui, Vec2};

use super::face::{self, WIDTH};
use super::scene::Scene;
use super::wires::{course_round, leads_back};
use crate::window::theme::{DEAD, PADDING, tokens};
use crate::window::widgets;

/// Below this zoom a title would be a smudge.
const TITLED: f32 = 0.16;
/// A wire shorter than this many points is lost between its cards.
const SHORTEST_WIRE: f32 = 5.0;
/// More wires than this would hide the cards, so only the selection's are drawn.
const MOST_WIRES: usize = 4000;
/// Among more cards than this, a wire that leads back is straight too.
const MOST_GONE_ROUND: usize = 60;

fn add_quad(mesh: &mut Mesh, corners: [Pos2; 4], color: Color32) {
    let first = mesh.vertices.len() as u32;
    mesh.vertices.extend_from_slice(&corners.map(|pos| Vertex { pos, uv: WHITE_UV, color }));
    mesh.indices.extend_from_slice(&[first, first + 1, first + 2, first, first + 2, first + 3]);
}

/// A title on two rows, parted before the word that begins nearest to its middle.
fn halved(title: &str) -> String {
    let starts = title.char_indices().skip(1).filter(|(_, own)| own.is_uppercase() || *own == '_');
    let middle = starts.map(|(at, _)| at).min_by_key(|at| at.abs_diff(title.len() / 2));
    middle.map_or(title.into(), |at| format!("{}\n{}", &title[..at], &title[at..]))
}

impl Scene<'_> {
    pub(super) fn paint_from_afar(&self, ui: &Ui) {
        let (tokens, geometry, mut mesh) = (tokens(ui), &self.sheet.geometry, Mesh::default());
        let shortest = (SHORTEST_WIRE / self.zoom).powi(2);
        let mut wires: Vec<(Pos2, Pos2, bool)> = Vec::new();
        let cards = (self.zoom >= TITLED && geometry.rects.len() <= MOST_GONE_ROUND).then(|| self.cards_near());
        for wire in &geometry.wires {
            let (start, end) = self.ends(wire);
            if start.distance_sq(end) > shortest && Rect::from_two_pos(start, end).intersects(self.view) {
                let is_lit = self.is_selected[wire.from] || self.is_selected[wire.to];
                match cards.as_ref().filter(|_| leads_back(start, end)) {
                    Some(cards) => {
                        let course = course_round(start, end, wire.exit, cards);
                        wires.extend(course.windows(2).map(|piece| (piece[0], piece[1], is_lit)))
                    }
                    None => wires.push((start, end, is_lit)),
                }
            }
        }
        if wires.len() > MOST_WIRES {
            wires.retain(|(.., is_lit)| *is_lit);
            wires.truncate(MOST_WIRES);
        }
        let plain = tokens.faint.gamma_multiply(0.45);
        for (start, end, is_lit) in wires {
            let side = (end - start).normalized().rot90() * 0.6 / self.zoom;
            add_quad(
                &mut mesh,
                [start + side, end + side, end - side, start - side],
                if is_lit { tokens.accent } else { plain },
            );
        }
        let shown: Vec<usize> =
            (0..geometry.rects.len()).filter(|&index| self.rect(index).intersects(self.view)).collect();
        mesh.reserve_vertices(4 * shown.len());
        mesh.reserve_triangles(2 * shown.len());
        let strength = if self.zoom < TITLED { 0.6 } else { 0.3 };
        for &index in &shown {
            let (rect, card) = (self.rect(index), &self.sheet.cards[index].card);
            let corners = |rect: Rect| [rect.min, rect.right_top(), rect.max, rect.left_bottom()];
            if self.is_selected[index] {
                add_quad(&mut mesh, corners(rect.expand(1.6 / self.zoom)), tokens.accent);
            }
            if self.desk.testing.trail.current.as_ref() == Some(&card.id.title) {
                add_quad(&mut mesh, corners(rect.expand(3.0 / self.zoom)), tokens.good);
            }
            let strength = if self.desk.filter.passes(card.status, card.open_comments) { strength } else { 0.0 };
            let fill = tokens.raised.lerp_to_gamma(face::colour_of(tokens, card), strength);
            add_quad(
                &mut mesh,
                corners(rect),
                if self.is_dead(index) { tokens.canvas.lerp_to_gamma(fill, DEAD) } else { fill },
            );
        }
        ui.painter().add(mesh);
        for index in shown.into_iter().filter(|_| self.zoom >= TITLED) {
            let (rect, title) = (self.rect(index), &self.sheet.cards[index].card.id.title);
            let size = (10.0 / self.zoom).clamp(32.0, 48.0).round();
            let set = |text: &str, rows: usize| widgets::clipped(ui, text, strong_font(size), WIDTH - PADDING, rows);
            let whole = Some(set(title, 1)).filter(|own| !own.elided || rect.height() < 2.6 * size);
            let title = whole.unwrap_or_else(|| set(&halved(title), 2));
            let corner = rect.center() - title.size() * Vec2::splat(0.5);
            widgets::paint_galley(ui, corner, title, if self.is_dead(index) { tokens.faint } else { tokens.strong });
        }
    }
}
