//! The dialogue box: a portrait, a line and the choices.

use std::sync::Arc;

use egui::{
    Align2, Color32, Galley, Key, Rect, Response, Sense, Stroke, StrokeKind, Ui, WidgetInfo, WidgetType, pos2, vec2,
};

use super::{Host, Stage, hub, icon_font, look, prose_font, strong_font, typing};
use crate::art::Shelf;
use crate::language::PSEUDO;
use crate::save::Preferences;
use crate::story::Origin;
use crate::world::{Game, Talk};

const DIGITS: [Key; 9] =
    [Key::Num1, Key::Num2, Key::Num3, Key::Num4, Key::Num5, Key::Num6, Key::Num7, Key::Num8, Key::Num9];

/// How long a line that has been read before stays up, while those are skipped.
const SKIPPING_SECONDS: f32 = 0.08;

#[derive(Default)]
pub(super) struct Dialogue {
    /// The profile's counts of moves and of lines when this line came up.
    shown: Option<(u32, u32)>,
    /// Since then.
    seconds: f32,
    /// In a hub, the person whose talks are listed.
    host: Option<String>,
}

/// A choice, laid out.
struct Row {
    /// Among the talk's options.
    index: usize,
    galley: Arc<Galley>,
    /// Why it is closed.
    remark: Option<Arc<Galley>>,
    /// Its place among the open choices.
    number: Option<usize>,
    is_seen: bool,
}

impl Dialogue {
    /// Lets time pass. Returns how much of the line is typed, or `None` if there is nothing to show.
    fn pass_time(&mut self, ui: &Ui, game: &mut Game, host: &Host<'_>, preferences: &Preferences) -> Option<usize> {
        let (talk, statistics) = (game.talk()?, game.profile().statistics);
        let key = Some((statistics.moves, statistics.lines));
        if std::mem::replace(&mut self.shown, key) != key {
            (self.seconds, self.host) = (0.0, None);
        } else if !host.is_held {
            self.seconds += ui.input(|input| input.unstable_dt.min(0.25));
        }
        // A line that play has stopped at is read whole.
        if host.is_held && talk.pause.is_none() {
            self.seconds = f32::INFINITY;
        }
        let is_skipping = preferences.skips_seen && talk.is_seen && talk.options.is_empty();
        let is_instant =
            host.is_glance || is_skipping || !talk.options.is_empty() || preferences.text_speed >= Preferences::INSTANT;
        let (typed, length) = talk.line.as_ref().map(|line| game.phrasebook().line(line)).map_or((0, 0), |line| {
            (
                if is_instant { line.text.len() } else { typing::typed(&line, self.seconds, preferences.text_speed) },
                line.text.len(),
            )
        });
        let is_over = match (talk.pause, &talk.line) {
            _ if host.is_held || !talk.options.is_empty() => return talk.pause.is_none().then_some(typed),
            (Some(seconds), _) => host.is_glance || self.seconds >= seconds,
            (None, Some(line)) if typed == length && line.leads_to_options() => true,
            _ => is_skipping && self.seconds >= SKIPPING_SECONDS,
        };
        let is_pause = talk.pause.is_some();
        if is_over || is_pause || is_skipping || typed < length {
            ui.ctx().request_repaint();
        }
        if is_over {
            game.advance();
            return game
                .talk()
                .filter(|talk| !talk.options.is_empty())
                .map(|talk| talk.line.as_ref().map_or(0, |line| game.phrasebook().line(line).text.len()));
        }
        (!is_pause).then_some(typed)
    }

    /// Returns the line that was clicked for editing.
    pub fn show(
        &mut self,
        ui: &mut Ui,
        background: &Response,
        (stage, scale): (&Stage, f32),
        game: &mut Game,
        host: &Host<'_>,
        preferences: &Preferences,
    ) -> Option<Origin> {
        let typed = self.pass_time(ui, game, host, preferences)?;
        let (mut talk, has_keys, book) = (game.talk()?.clone(), host.has_keys, game.phrasebook().clone());
        let screen = background.rect;
        let character = talk.line.as_ref().and_then(|line| game.build().project.character(line.speaker.as_ref()?));
        talk.line
            .iter_mut()
            .chain(talk.options.iter_mut().map(|own| std::sync::Arc::make_mut(&mut own.line)))
            .for_each(|line| *line = book.line(line));
        let speaker = talk.line.as_ref().and_then(|line| line.speaker.as_deref());
        let colour = character.and_then(|character| character.colour).map_or(look::GOLD, look::of);

        let (padding, width) = (18.0 * scale, (screen.width() - 24.0 * scale).min(860.0 * scale));
        let portrait_side = if speaker.is_some() { (132.0 * scale).min(width / 5.0) } else { 0.0 };
        let inset = if speaker.is_some() { portrait_side + padding } else { 0.0 };
        let text_width = (width - 2.0 * padding - inset).max(40.0);
        let lay_out = |text: &str, font: egui::FontId, colour: Color32| {
            ui.painter().layout(text.into(), font, colour, text_width)
        };
        let mut paragraphs: Vec<Arc<Galley>> = Vec::new();
        paragraphs.extend(speaker.map(|name| lay_out(name, strong_font(15.0 * scale), colour)));
        let tone = if speaker.is_some() { look::TEXT } else { look::NARRATION };
        paragraphs.extend(talk.line.as_ref().map(|line| {
            ui.painter().layout_job(typing::marked_up(line, typed, prose_font(20.0 * scale), tone, text_width))
        }));
        let stakes = talk.stakes.as_ref().filter(|_| !talk.options.is_empty());
        paragraphs.extend(stakes.map(|stakes| {
            lay_out(&format!("At stake: {}", book.name(stakes)), strong_font(13.0 * scale), look::FAINT)
        }));
        let advice =
            self.host.as_ref().map(|name| format!("Talks with {name}. Click the portrait again for every option."));
        paragraphs.extend(advice.map(|advice| lay_out(&advice, strong_font(13.0 * scale), look::FAINT)));
        let rows = self.rows(ui, game, &talk, host, text_width - 36.0 * scale, scale);

        let row_height =
            |row: &Row| row.galley.size().y + row.remark.as_ref().map_or(0.0, |remark| remark.size().y) + 10.0 * scale;
        let text_height = paragraphs
            .iter()
            .map(|galley| galley.size().y + 6.0 * scale)
            .chain(rows.iter().map(row_height))
            .sum::<f32>();
        let height =
            (text_height.max(portrait_side).max(56.0 * scale) + 2.0 * padding).min(screen.height() - 24.0 * scale);
        let panel =
            Align2::CENTER_BOTTOM.anchor_size(screen.center_bottom() - vec2(0.0, 14.0 * scale), vec2(width, height));
        hub::show(ui, stage, game, &talk, screen.with_max_y(panel.top()), &mut self.host, scale);
        let overflows = book.language() == Some(PSEUDO) && text_height + 2.0 * padding > height + 6.0 * scale;
        let edge =
            if overflows { Stroke::new(2.5, look::BAD) } else { Stroke::new(1.0, look::GOLD.gamma_multiply(0.45)) };
        ui.painter().rect(panel, 10.0 * scale, look::PANEL, edge, StrokeKind::Inside);
        if overflows {
            let corner = panel.right_bottom() - vec2(12.0, 2.0) * scale;
            let note = ui.painter().text(
                corner,
                Align2::RIGHT_BOTTOM,
                "The text overflows",
                strong_font(12.0 * scale),
                look::BAD,
            );
            let response = ui.interact(note, ui.id().with("overflow"), Sense::hover());
            response.widget_info(|| WidgetInfo::labeled(WidgetType::Label, true, "The text overflows"));
        }
        let inner = panel.shrink(padding);
        if let Some(name) = speaker {
            let tags = talk.line.iter().flat_map(|line| &line.tags).map(String::as_str);
            let picture = game.build().art.face(character, tags);
            portrait(
                ui,
                stage,
                Rect::from_min_size(inner.min, egui::Vec2::splat(portrait_side)),
                name,
                picture,
                colour,
            );
        }

        let (mut chosen, mut edited): (Option<usize>, Option<Origin>) = (None, None);
        let is_edit = |response: &Response| {
            host.can_edit
                && (response.secondary_clicked()
                    || (response.clicked() && response.ctx.input(|input| input.modifiers.command)))
        };
        let next = ui.interact(panel, ui.id().with("continue"), Sense::CLICK);
        let mut column = ui
            .new_child(egui::UiBuilder::new().max_rect(inner.with_min_x(inner.left() + inset).expand2(vec2(0.0, 1.0))));
        column.spacing_mut().item_spacing.y = 0.0;
        column.style_mut().interaction.selectable_labels = false;
        egui::ScrollArea::vertical().min_scrolled_height(0.0).show(&mut column, |ui| {
            for galley in paragraphs {
                ui.label(galley);
                ui.add_space(6.0 * scale);
            }
            for row in &rows {
                let key = row.number.and_then(|number| DIGITS.get(number)).filter(|_| has_keys);
                let response = choice(ui, row, vec2(text_width, row_height(row)), scale);
                if is_edit(&response) {
                    edited = Some(talk.options[row.index].line.origin.clone());
                } else if response.clicked() || key.is_some_and(|&key| ui.input(|input| input.key_pressed(key))) {
                    chosen = Some(row.index);
                }
            }
        });

        if let Some(line) = talk.line.as_ref().filter(|_| host.can_edit) {
            let pencil =
                Rect::from_min_size(panel.right_top() + vec2(-32.0, 6.0) * scale, egui::Vec2::splat(26.0 * scale));
            let tip = "Edit this line. Right-click a line or an option to do the same.";
            if super::page::icon_button(ui, pencil, egui_phosphor::regular::PENCIL_SIMPLE, "Edit this line", tip)
                .clicked()
                || is_edit(&next)
            {
                return Some(line.origin.clone());
            }
        }
        if let Some(index) = chosen {
            game.choose(index);
            ui.ctx().request_repaint();
        } else if talk.options.is_empty() {
            let next = next.on_hover_cursor(egui::CursorIcon::PointingHand);
            next.widget_info(|| WidgetInfo::labeled(WidgetType::Button, true, "Continue"));
            let corner = panel.right_bottom() - vec2(if overflows { 140.0 } else { 12.0 }, 9.0) * scale;
            let arrow = ui.painter().text(
                corner,
                Align2::RIGHT_BOTTOM,
                egui_phosphor::regular::CARET_RIGHT,
                icon_font(15.0 * scale),
                look::GOLD,
            );
            ui.painter().text(
                arrow.left_center(),
                Align2::RIGHT_CENTER,
                "Click or Space ",
                egui::FontId::proportional(11.5 * scale),
                look::FAINT,
            );
            let keyed = has_keys && ui.input(|input| input.key_pressed(Key::Space) || input.key_pressed(Key::Enter));
            if next.clicked() || background.clicked() || keyed {
                match talk.line {
                    Some(line) if typed < line.text.len() => self.seconds = f32::INFINITY,
                    _ => game.advance(),
                }
                ui.ctx().request_repaint();
            }
        }
        edited
    }

    fn rows(&self, ui: &Ui, game: &Game, talk: &Talk, host: &Host<'_>, width: f32, scale: f32) -> Vec<Row> {
        let lay_out =
            |text: String, font: egui::FontId| ui.painter().layout(text, font, Color32::PLACEHOLDER, width.max(20.0));
        let is_listed = |index: &usize| self.host.is_none() || talk.hosts.get(*index) == Some(&self.host);
        let mut numbers = 0..;
        let rows = (0..talk.options.len()).filter(is_listed).map(|index| {
            let option = &talk.options[index];
            Row {
                index,
                galley: lay_out(option.line.to_string(), prose_font(17.5 * scale)),
                remark: host
                    .remarks
                    .get(index)
                    .cloned()
                    .flatten()
                    .map(|text| lay_out(text, egui::FontId::proportional((13.0 * scale).max(11.5)))),
                number: option.open.then(|| numbers.next()).flatten(),
                is_seen: talk.is_hub && game.profile().has_seen(&option.line.origin),
            }
        });
        rows.collect()
    }
}

fn choice(ui: &mut Ui, row: &Row, size: egui::Vec2, scale: f32) -> Response {
    let is_open = row.number.is_some();
    let (rect, response) = ui.allocate_exact_size(size, Sense::CLICK);
    response.widget_info(|| WidgetInfo::labeled(WidgetType::Button, is_open, row.galley.text()));
    let is_lit = is_open && response.hovered();
    if is_lit {
        ui.painter().rect_filled(rect, 5.0 * scale, look::HOVER);
        ui.ctx().set_cursor_icon(egui::CursorIcon::PointingHand);
    }
    let mark = pos2(rect.left() + 14.0 * scale, rect.top() + 17.0 * scale);
    match row.number {
        Some(number) => {
            ui.painter().text(mark, Align2::CENTER_CENTER, number + 1, strong_font(14.0 * scale), look::GOLD)
        }
        None => ui.painter().text(
            mark,
            Align2::CENTER_CENTER,
            egui_phosphor::regular::LOCK_SIMPLE,
            icon_font(14.0 * scale),
            look::FAINT,
        ),
    };
    let colour = if is_lit {
        look::GOLD
    } else if is_open && row.is_seen {
        look::NARRATION.gamma_multiply(0.85)
    } else if is_open {
        look::TEXT
    } else {
        look::FAINT
    };
    ui.painter().galley(rect.min + vec2(32.0, 5.0) * scale, row.galley.clone(), colour);
    if let Some(remark) = &row.remark {
        let place =
            Rect::from_min_size(rect.min + vec2(32.0 * scale, 4.0 * scale + row.galley.size().y), remark.size());
        ui.interact(place, response.id.with("remark"), Sense::hover())
            .widget_info(|| WidgetInfo::labeled(WidgetType::Label, true, remark.text()));
        ui.painter().galley(place.min, remark.clone(), look::LEARNED);
    }
    response
}

/// A speaker with no picture gets an initial.
pub(super) fn portrait(ui: &Ui, stage: &Stage, rect: Rect, name: &str, picture: Option<&str>, colour: Color32) {
    let radius = rect.width() / 14.0;
    ui.painter().rect_filled(rect, radius, look::PLATE.lerp_to_gamma(colour, 0.18));
    match picture.and_then(|picture| stage.picture(ui.ctx(), Shelf::Portraits, picture, rect.width())) {
        Some(texture) => egui::Image::new(&texture).corner_radius(radius).paint_at(ui, rect),
        None => {
            let initial: String = name.chars().take(1).collect();
            ui.painter().text(rect.center(), Align2::CENTER_CENTER, initial, prose_font(rect.height() / 2.0), colour);
        }
    }
}
