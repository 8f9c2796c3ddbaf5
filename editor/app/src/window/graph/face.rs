//! What a card shows. Its size is known without laying out text, so that only cards in view cost anything.

use cartouche_editor::story::phrase::Effect;
use cartouche_editor::story::{Card, CardKind, Exit, Source, Status, Symbol, Target, Usage, plain_words};
use cartouche_formats::FilePath;
use cartouche_runtime::hud::{prose_font, strong_font};
use cartouche_runtime::knowledge::{Knowledge, label};
use egui::text::{LayoutJob, TextFormat};
use egui::{Align2, Color32, CornerRadius, FontId, Pos2, Rect, Stroke, StrokeKind, Ui, Vec2, pos2, vec2};
use egui_phosphor::regular as icon;

use super::sheet::Sheet;
use crate::window::desk::Desk;
use crate::window::panels::{finding_mark, problem_mark};
use crate::window::theme::{BODY, DEAD, GAP, PADDING, SMALL, Tokens, card_colour, tokens};
use crate::window::widgets::{self, Lead, counted, paint_galley, paint_icon, paint_text};

pub const WIDTH: f32 = 288.0;
pub const HEADER: f32 = 36.0;
const CORNER: u8 = 10;
const MOST_LINES: usize = 3;
const MOST_FACTS: usize = 6;
/// A line with more characters than this is given two rows.
const SHORT_LINE: usize = 36;
const MOST_NOTE_ROWS: usize = 12;

pub struct Face {
    /// Each with its top.
    strips: Vec<(f32, Strip)>,
    exit_heights: Vec<f32>,
    height: f32,
}

enum Strip {
    /// A line of the card, and how many rows it has.
    Line(usize, usize),
    Remark(&'static str, String),
    Knowledge(&'static str, String),
    Weighed(usize),
    Exit(usize),
}

/// The icon and colour of a status.
pub fn status_look(ui: &Ui, status: Status) -> (&'static str, Color32) {
    let tokens = tokens(ui);
    match status {
        Status::Draft => (icon::CIRCLE_DASHED, tokens.faint),
        Status::Review => (icon::EYE, tokens.warning),
        Status::Final => (icon::CHECK_CIRCLE, tokens.good),
        Status::Locked => (icon::LOCK_SIMPLE, tokens.strong),
    }
}

/// The colour that a card was given, or else that of its kind.
pub fn colour_of(tokens: &Tokens, card: &Card) -> Color32 {
    card.colour.as_deref().and_then(card_colour).unwrap_or(kind_look(tokens, card.kind).2)
}

/// The icon, name and colour of a kind of card.
pub fn look_of(ui: &Ui, kind: CardKind) -> (&'static str, &'static str, Color32) {
    kind_look(tokens(ui), kind)
}

fn kind_look(tokens: &Tokens, kind: CardKind) -> (&'static str, &'static str, Color32) {
    match kind {
        CardKind::Talk => (icon::CHAT_TEARDROP_TEXT, "Talk", tokens.faint),
        CardKind::Dilemma => (icon::SCALES, "Moral choice", tokens.dilemma),
        CardKind::Topic => (icon::BOOK_OPEN, "Topic", tokens.knowledge),
        CardKind::Goal => (icon::TARGET, "Goal", tokens.good),
        CardKind::Item => (icon::BACKPACK, "Item", tokens.good),
        CardKind::Quest => (icon::SCROLL, "Quest", tokens.good),
        CardKind::Achievement => (icon::TROPHY, "Achievement", tokens.good),
        CardKind::Hub => (icon::CAMPFIRE, "Hub", tokens.accent),
        CardKind::Ending => (icon::FLAG_CHECKERED, "Ending", tokens.error),
        CardKind::Note => (icon::NOTE, "Note", tokens.warning),
    }
}

fn has_details(exit: &Exit) -> bool {
    !exit.goals.is_empty() || (exit.option.is_some() && exit.condition.is_some())
}

impl Face {
    pub fn new(card: &Card, knowledge: &Knowledge) -> Self {
        if card.kind == CardKind::Note {
            let rows = card
                .lines
                .iter()
                .map(|(_, words)| words.chars().count() / (SHORT_LINE - 2) + 1)
                .sum::<usize>()
                .clamp(3, MOST_NOTE_ROWS);
            return Self { strips: Vec::new(), exit_heights: Vec::new(), height: HEADER + GAP + rows as f32 * 19.0 };
        }
        let mut strips: Vec<Strip> =
            card.when.iter().map(|when| Strip::Knowledge(icon::STACK, format!("plays {when}"))).collect();
        strips.extend(card.stakes.clone().map(|stakes| Strip::Remark(icon::SCALES, stakes)));
        strips.extend(card.lines.iter().take(MOST_LINES).enumerate().map(|(index, (speaker, words))| {
            let length = speaker.iter().chain([words]).map(|text| text.chars().count()).sum::<usize>();
            Strip::Line(index, if length > SHORT_LINE { 2 } else { 1 })
        }));
        if card.lines.len() > MOST_LINES {
            strips.push(Strip::Remark(icon::DOTS_THREE, counted(card.lines.len() - MOST_LINES, "more line")));
        }
        if !card.learns.is_empty() {
            let facts: Vec<String> = card.learns.iter().map(|fact| label(fact)).collect();
            strips.push(Strip::Knowledge(icon::LIGHTBULB, facts.join(", ")));
        }
        strips.extend(card.battles.iter().map(|foe| {
            let foe = if foe.is_empty() { String::new() } else { format!(": {}", label(&foe.replace('"', ""))) };
            Strip::Remark(icon::SWORD, format!("A battle{foe}"))
        }));
        if let Some(topic) = knowledge.topics.iter().find(|topic| topic.title == card.id.title) {
            let facts = topic.facts.iter().take(MOST_FACTS);
            strips.extend(
                facts.map(|fact| {
                    Strip::Knowledge(icon::LIGHTBULB, format!("{}  +{}", label(&fact.variable), fact.weight))
                }),
            );
            if topic.facts.len() > MOST_FACTS {
                strips.push(Strip::Remark(icon::DOTS_THREE, counted(topic.facts.len() - MOST_FACTS, "more fact")));
            }
            let tiers: Vec<String> = topic.tiers.iter().map(|(name, total)| format!("{name} at {total}")).collect();
            strips.extend((!tiers.is_empty()).then(|| Strip::Remark(icon::STEPS, tiers.join(", "))));
        }
        strips.extend(match card.kind {
            CardKind::Item => Some(Strip::Remark(icon::HAND_GRABBING, "Something that the party can hold".into())),
            CardKind::Achievement => Some(Strip::Remark(icon::MEDAL, "Earned once, and kept by the profile".into())),
            _ => None,
        });
        let goals = knowledge.goals.iter().filter(|goal| goal.title == card.id.title);
        strips.extend(goals.map(|goal| {
            Strip::Remark(icon::PLUS_MINUS, format!("{}, which choices serve and cost", label(&goal.variable)))
        }));
        strips.extend((0..card.weighed.len()).map(Strip::Weighed).chain((0..card.exits.len()).map(Strip::Exit)));

        let mut face = Self { strips: Vec::new(), exit_heights: Vec::new(), height: HEADER + GAP };
        for strip in strips {
            face.height += if matches!(strip, Strip::Weighed(0) | Strip::Exit(0)) { 4.0 } else { 0.0 };
            let top = face.height;
            face.height += match strip {
                Strip::Line(_, rows) => rows as f32 * 17.0 + 4.0,
                Strip::Remark(..) | Strip::Knowledge(..) => 20.0,
                Strip::Weighed(_) => 43.0,
                Strip::Exit(index) => {
                    face.exit_heights.push(top + 12.0);
                    if has_details(&card.exits[index]) { 43.0 } else { 27.0 }
                }
            };
            face.strips.push((top, strip));
        }
        face.height += 5.0;
        face
    }

    pub fn size(&self) -> Vec2 {
        vec2(WIDTH, self.height)
    }

    /// How far below the card's top an exit's socket is.
    pub fn exit_height(&self, exit: usize) -> f32 {
        self.exit_heights[exit]
    }

    pub fn socket(&self, rect: Rect, exit: usize) -> Pos2 {
        rect.right_top() + vec2(0.0, self.exit_height(exit))
    }
}

/// Where wires come in.
pub fn entrance(rect: Rect) -> Pos2 {
    rect.min + vec2(0.0, HEADER / 2.0)
}

/// Paints a card in `rect`, which differs from its own while it is dragged.
pub fn paint(ui: &mut Ui, desk: &Desk, sheet: &Sheet, index: usize, rect: Rect, outline: Option<Stroke>) {
    let (tokens, painter, own) = (tokens(ui), ui.painter(), &sheet.cards[index]);
    let (card, is_note) = (&own.card, own.card.kind == CardKind::Note);
    let (symbol, colour) = (look_of(ui, card.kind).0, colour_of(tokens, card));
    let tint = tokens.raised.lerp_to_gamma(colour, if card.colour.is_some() || is_note { 0.3 } else { 0.2 });
    painter.add(egui::Shadow { offset: [0, 3], blur: 10, spread: 0, color: tokens.shadow }.as_shape(rect, CORNER));
    painter.rect_filled(rect, CORNER, if is_note { tint } else { tokens.raised });
    if let Some(stroke) = outline {
        painter.rect_stroke(rect, CORNER, stroke, StrokeKind::Outside);
    }
    if is_note {
        let lines: Vec<String> = card
            .lines
            .iter()
            .map(|(speaker, words)| speaker.iter().fold(words.clone(), |words, head| format!("{head}: {words}")))
            .collect();
        let text = widgets::clipped(
            ui,
            &lines.join("\n"),
            prose_font(BODY),
            WIDTH - 2.0 * PADDING,
            ((rect.height() - HEADER) / 18.0) as usize,
        );
        paint_galley(ui, rect.min + vec2(PADDING, HEADER), text, tokens.strong);
    } else if card.kind.is_played() && !sheet.geometry.is_entered[index] {
        paint_origin(ui, desk, card, rect);
    }
    let header = rect.with_max_y(rect.top() + HEADER);
    painter.rect_filled(header, CornerRadius { nw: CORNER, ne: CORNER, sw: 0, se: 0 }, tint);
    paint_icon(ui, header.left_center() + vec2(21.0, 0.0), symbol, 16.0, colour);
    let right = paint_badges(ui, desk, card, header.right_center() - vec2(GAP, 0.0));
    let title = if card.id.title.is_empty() { "(no title)" } else { &card.id.title };
    paint_text(
        ui,
        header.left_center() + vec2(35.0, 0.0),
        right - header.left() - 38.0,
        title,
        strong_font(BODY + 0.5),
        tokens.strong,
    );

    let (left, width) = (rect.left() + PADDING, WIDTH - 2.0 * PADDING);
    let (dead, opacity) = (desk.dead_in(&card.id), ui.opacity());
    for (top, strip) in &own.face.strips {
        let corner = pos2(left, rect.top() + top);
        let mark = dead.and_then(|dead| match strip {
            Strip::Line(index, _) => dead.lines.get(*index),
            Strip::Weighed(index) => dead.weighed.get(*index),
            Strip::Exit(index) => dead.exits.get(*index),
            _ => None,
        });
        ui.set_opacity(opacity);
        if mark == Some(&true) {
            paint_icon(ui, pos2(rect.left() - 9.0, corner.y + 10.0), icon::GHOST, 12.0, tokens.warning);
            ui.multiply_opacity(DEAD);
        }
        match strip {
            Strip::Line(index, rows) => paint_line(ui, desk, &card.lines[*index], corner, *rows),
            Strip::Remark(symbol, text) | Strip::Knowledge(symbol, text) => {
                let ink = if matches!(strip, Strip::Remark(..)) { tokens.faint } else { tokens.knowledge };
                paint_icon(ui, corner + vec2(6.0, 9.0), symbol, 13.0, ink);
                paint_text(ui, corner + vec2(18.0, 9.0), width - 18.0, text, FontId::proportional(SMALL + 0.5), ink);
            }
            Strip::Weighed(option) => paint_exit(ui, &card.weighed[*option], None, corner),
            Strip::Exit(exit) => {
                let exit = &card.exits[*exit];
                paint_exit(ui, exit, whither(ui, desk, sheet.targets(exit), index, exit), corner)
            }
        }
    }
    ui.set_opacity(opacity);
}

/// Says above a card which other script or map leads to it.
fn paint_origin(ui: &Ui, desk: &Desk, card: &Card, rect: Rect) {
    let analysis = desk.editor.analysis();
    let mut ways =
        analysis.references.of(&Symbol::Card(card.id.title.clone())).iter().filter(|own| own.usage == Usage::Leads);
    let Some(way) = ways.find(|own| own.file != card.id.file && own.file != FilePath::manifest()) else { return };
    let text = match way.node(&analysis.build.project) {
        Some(node) => format!("from {} in {}", node.title(), way.file.stem()),
        None => format!("met on {}", way.file.stem()),
    };
    let galley = widgets::clipped(ui, &text, FontId::proportional(SMALL - 0.5), WIDTH * 0.6, 1);
    paint_galley(ui, rect.right_top() - galley.size() - vec2(GAP, 2.0), galley, tokens(ui).faint);
}

/// Paints leftward from `end`, and returns where the room for the title ends.
fn paint_badges(ui: &Ui, desk: &Desk, card: &Card, mut end: Pos2) -> f32 {
    let project = desk.editor.project();
    let mut speakers: Vec<&str> = Vec::new();
    for speaker in card.lines.iter().filter_map(|(speaker, _)| speaker.as_deref()) {
        speakers.extend((speakers.len() < 2 && !speakers.contains(&speaker)).then_some(speaker));
    }
    for speaker in speakers.into_iter().rev() {
        if let portrait @ Lead::Picture(_) = widgets::face(ui, &desk.stage, project, speaker) {
            portrait.paint_plate(ui, Align2::RIGHT_CENTER.anchor_size(end, Vec2::splat(26.0)));
            end.x -= 28.0;
        }
    }
    let start = (project.start().node.as_ref() == Some(&card.id.title)).then(|| (icon::FLAG, tokens(ui).good));
    for (symbol, colour) in desk
        .problems_of(&card.id)
        .next()
        .map(|problem| problem_mark(ui, problem))
        .or_else(|| desk.findings_of(&card.id).next().map(|finding| finding_mark(ui, finding)))
        .into_iter()
        .chain(start)
        .chain((card.open_comments > 0).then(|| (icon::CHAT_CIRCLE_DOTS, tokens(ui).accent)))
        .chain((card.status != Status::Draft).then(|| status_look(ui, card.status)))
    {
        paint_icon(ui, end - vec2(10.0, 0.0), symbol, 15.0, colour);
        end.x -= 20.0;
    }
    end.x
}

/// Words without their markup, or a sign that there are none yet.
fn readable(words: &str) -> String {
    if words.is_empty() { "…".into() } else { plain_words(words) }
}

fn paint_line(ui: &Ui, desk: &Desk, (speaker, words): &(Option<String>, String), corner: Pos2, rows: usize) {
    let format = |font_id: FontId, color: Color32| TextFormat {
        font_id,
        color,
        line_height: Some(17.0),
        ..TextFormat::default()
    };
    let mut job = LayoutJob::default();
    if let Some(speaker) = speaker {
        job.append(
            &format!("{speaker}  "),
            0.0,
            format(strong_font(SMALL + 0.5), widgets::speaker_colour(ui, desk.editor.project(), speaker)),
        );
    }
    job.append(&readable(words), 0.0, format(prose_font(SMALL + 1.0), tokens(ui).text));
    (job.wrap.max_width, job.wrap.max_rows) = (WIDTH - 2.0 * PADDING, rows);
    paint_galley(ui, corner, ui.painter().layout_job(job), tokens(ui).text);
}

/// Where an exit of `card` leads, unless a wire to one of `targets` shows it.
fn whither(ui: &Ui, desk: &Desk, targets: &[usize], card: usize, exit: &Exit) -> Option<(String, Color32)> {
    let tokens = tokens(ui);
    match &exit.target {
        _ if targets == [card] => Some(("again".into(), tokens.faint)),
        _ if !targets.is_empty() => None,
        Target::Open => Some(("ends".into(), tokens.faint)),
        Target::Computed(expression) => Some((format!("→ {{{expression}}}"), tokens.knowledge)),
        Target::Jump(title) | Target::Detour(title) => Some(match Source::find(desk.editor.project(), title) {
            Some(_) => (format!("↗ {title}"), tokens.accent),
            None => (format!("no {title}"), tokens.error),
        }),
    }
}

fn paint_exit(ui: &Ui, exit: &Exit, whither: Option<(String, Color32)>, corner: Pos2) {
    let (tokens, small) = (tokens(ui), FontId::proportional(SMALL));
    let plate = Rect::from_min_size(
        corner - vec2(6.0, 0.0),
        vec2(WIDTH - PADDING + 6.0, if has_details(exit) { 40.0 } else { 24.0 }),
    );
    let mut right = plate.right() - 14.0;
    if exit.option.is_some() {
        ui.painter().rect_filled(plate, CornerRadius { nw: 6, sw: 6, ne: 0, se: 0 }, tokens.hover);
    }
    if let Some((text, colour)) = whither {
        let galley = widgets::clipped(ui, &text, small.clone(), 120.0, 1);
        right -= galley.size().x + GAP;
        paint_galley(ui, pos2(right + GAP, corner.y + 12.0 - galley.size().y / 2.0), galley, colour);
    }
    let (text, font, ink) = match (&exit.option, &exit.condition, &exit.target) {
        (Some(words), ..) => (readable(words), FontId::proportional(BODY - 0.5), tokens.strong),
        (None, Some(condition), _) => (condition.clone(), small.clone(), tokens.knowledge),
        (None, None, Target::Detour(_)) => ("detours, and comes back".into(), small.clone(), tokens.faint),
        (None, None, _) => ("then".into(), small.clone(), tokens.faint),
    };
    paint_text(ui, corner + vec2(2.0, 12.0), right - corner.x, &text, font, ink);
    let goals = exit.goals.iter().map(|(goal, amount)| {
        (Effect::Goal(goal, *amount).phrase(), if *amount < 0.0 { tokens.error } else { tokens.good })
    });
    let condition = exit
        .condition
        .iter()
        .filter(|_| exit.option.is_some())
        .map(|condition| (format!("if {condition}"), tokens.knowledge));
    let mut left = corner + vec2(2.0, 29.0);
    for (text, colour) in goals.chain(condition) {
        if left.x < plate.right() - 40.0 {
            left.x = paint_text(ui, left, plate.right() - GAP - left.x, &text, small.clone(), colour).right() + 10.0;
        }
    }
}
