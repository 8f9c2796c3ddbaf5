//! An accent: the variants of one line, side by side from the least knowledge to the most.

use cartouche_editor::story::{Accent, Variant};
use cartouche_runtime::hud::strong_font;
use cartouche_runtime::knowledge::label;
use egui::{Frame, RichText, Ui, vec2};
use egui_phosphor::regular as icon;

use super::row_menu::{Seat, with_menu};
use super::words::Stroke;
use super::writing::Writing;
use crate::window::theme::{RADIUS, SMALL, tokens};
use crate::window::widgets::{self, Item, chip, picker};

const NARROWEST_COLUMN: f32 = 104.0;

fn tier_name<'a>(variant: &Variant<'a>) -> &'a str {
    variant.tier.unwrap_or("unknown")
}

impl<'a> Writing<'a> {
    pub(super) fn accent(&mut self, ui: &mut Ui, accent: &Accent<'a>, seat: &Seat<'a>) {
        let (tokens, title) = (tokens(ui), format!("varies by {}", label(&accent.topic.title)));
        let lines: Vec<_> = accent.variants.iter().map(|variant| variant.line).collect();
        let head = |ui: &mut Ui| {
            ui.spacing_mut().item_spacing.x = 6.0;
            self.portrait(ui, &lines, &title);
            if let Some(speaker) = self.source.speaker(lines[0]) {
                ui.label(RichText::new(speaker).font(strong_font(SMALL)).color(widgets::speaker_colour(
                    ui,
                    self.project,
                    speaker,
                )));
            }
            let keep = |variant: &'_ Variant<'a>| {
                (format!("Keep only “{}”", tier_name(variant)), self.source.keep_variant(seat.statement, variant))
            };
            let items = |_: &Ui, _: &str| {
                let missing = accent
                    .topic
                    .tiers
                    .iter()
                    .filter(|(name, _)| accent.variants.iter().all(|own| own.tier != Some(name)));
                let added = missing.filter_map(|(name, from)| {
                    Some(Item::new(
                        icon::PLUS,
                        format!("Add a variant for “{name}”"),
                        self.source.add_variant(seat.statement, accent, *from)?,
                    ))
                });
                added
                    .chain(accent.variants.iter().map(keep).map(|(name, edit)| Item::new(icon::MINUS, name, edit)))
                    .collect()
            };
            if let Some(edit) = picker(&chip(ui, icon::COLUMNS, &title, tokens.knowledge), "Change its variants", items)
            {
                self.edit("Change an accent", [edit]);
            }
        };
        let row = with_menu(ui, &title, |ui| _ = ui.horizontal(head));
        let rows = accent.variants.len().div_ceil(((ui.available_width() / NARROWEST_COLUMN) as usize).max(1));
        let across = accent.variants.len().div_ceil(rows);
        ui.spacing_mut().item_spacing.x = 3.0;
        for variants in accent.variants.chunks(across) {
            let plates: Vec<_> = variants.iter().map(|_| ui.painter().add(egui::Shape::Noop)).collect();
            let rects = ui.columns(across, |columns| {
                let cells = columns.iter_mut().zip(variants).map(|(ui, variant)| {
                    Frame::new().inner_margin(vec2(2.0, 3.0)).show(ui, |ui| self.variant(ui, variant, seat));
                    ui.min_rect().with_max_x(ui.max_rect().right())
                });
                cells.collect::<Vec<_>>()
            });
            let bottom = rects.iter().map(|rect| rect.bottom()).fold(f32::MIN, f32::max);
            for (plate, rect) in plates.into_iter().zip(rects) {
                ui.painter().set(
                    plate,
                    egui::Shape::rect_filled(rect.with_max_y(bottom), RADIUS, tokens.knowledge.gamma_multiply(0.07)),
                );
            }
        }
        self.row_menu(ui, row, seat, None, |_, _| Vec::new());
    }

    fn variant(&mut self, ui: &mut Ui, variant: &Variant<'a>, seat: &Seat<'a>) {
        let (name, line) = (format!("the {} variant", tier_name(variant)), variant.line);
        ui.spacing_mut().item_spacing.y = 0.0;
        ui.spacing_mut().interact_size.y = 18.0;
        ui.horizontal(|ui| {
            ui.add_space(4.0);
            ui.label(RichText::new(tier_name(variant)).size(SMALL).color(tokens(ui).knowledge));
            if line.speaker.is_some() {
                self.mood(ui, line, &name);
            }
        });
        let next = self.lines_drawn.len() + 1;
        let words = self.words_of(line);
        match ui
            .with_layout(egui::Layout::top_down(egui::Align::Min), |ui| {
                self.words(ui, line, &name, &words, "What is said")
            })
            .inner
        {
            (id, Stroke::Text(text)) => self.type_in(id, self.source.set_words(line, &text)),
            // The variant that is shown last is the first in the text.
            (_, Stroke::Enter)
                if seat
                    .statement
                    .blocks()
                    .next()
                    .is_some_and(|(_, body)| std::ptr::eq(&body[0], variant.statement)) =>
            {
                self.add_words("Add a line", self.source.add_line(&seat.room(), self.next_speaker(seat.span.end)));
            }
            (_, Stroke::Enter) => self.focus_field(next),
            (_, Stroke::Paste(rows)) => self.edit("Paste lines", [self.source.add_rows_after(seat.statement, &rows)]),
            _ => {}
        }
    }
}
