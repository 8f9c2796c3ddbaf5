//! Colours Yarn by its parse tree, and underlines what is wrong with it.

use cartouche_formats::Span;
use cartouche_formats::yarn::{Destination, Expression, ExpressionKind, Kind, Script};
use egui::text::{LayoutJob, TextFormat};
use egui::{Color32, FontId, Stroke};

use crate::window::theme::{BODY, Tokens};

/// `faults` gives the colour of each underline.
pub fn colour(script: &Script, faults: impl Iterator<Item = (Span, Color32)>, tokens: &Tokens) -> LayoutJob {
    let text = script.text();
    let mut looks: Vec<(Color32, Option<Color32>)> = vec![(tokens.faint, None); text.len()];
    let mut paint = |span: &Span, colour: Color32| looks[span.clone()].iter_mut().for_each(|look| look.0 = colour);
    for node in script.nodes() {
        for header in &node.headers {
            paint(&header.value, if header.key == "title" { tokens.accent } else { tokens.text });
        }
        for statement in node.statements().filter(|statement| !statement.is_trivia()) {
            let end = if let Kind::Branches { end, .. } = &statement.kind { end.as_ref() } else { None };
            for row in statement.blocks().map(|(row, _)| row).chain([&statement.row]).chain(end) {
                paint(&row.content, tokens.knowledge);
            }
            for line in statement.lines() {
                paint(&line.text, tokens.strong);
                line.speaker.iter().for_each(|speaker| paint(speaker, tokens.good));
                line.tags.iter().for_each(|tag| paint(&(tag.start - 1..tag.end), tokens.faint.gamma_multiply(0.6)));
            }
            match &statement.kind {
                Kind::Set { variable, .. } | Kind::Declare { variable, .. } => paint(variable, tokens.dilemma),
                Kind::Jump(Destination::Node(title)) | Kind::Detour(Destination::Node(title)) => {
                    paint(title, tokens.accent)
                }
                _ => {}
            }
            for part in statement.expressions().into_iter().flat_map(Expression::walk) {
                match part.kind {
                    ExpressionKind::Variable(_) => paint(&part.span, tokens.dilemma),
                    ExpressionKind::Bool(_) | ExpressionKind::Number(_) | ExpressionKind::Text(_) => {
                        paint(&part.span, tokens.warning)
                    }
                    _ => {}
                }
            }
        }
    }
    for (span, colour) in faults {
        let span =
            if span.is_empty() { text.floor_char_boundary(span.start.saturating_sub(1))..span.end } else { span };
        looks.get_mut(span).into_iter().flatten().for_each(|look| look.1 = Some(colour));
    }
    let (mut job, mut start) = (LayoutJob::default(), 0);
    let format = |(color, fault): (Color32, Option<Color32>)| {
        let underline = fault.map_or(Stroke::NONE, |colour| Stroke::new(1.5, colour));
        TextFormat {
            font_id: FontId::monospace(BODY),
            color,
            underline,
            line_height: Some(19.0),
            ..TextFormat::default()
        }
    };
    for (at, _) in text.char_indices().filter(|(at, _)| *at > 0 && looks[*at] != looks[at - 1]) {
        job.append(&text[start..at], 0.0, format(looks[start]));
        start = at;
    }
    job.append(&text[start..], 0.0, format(looks.get(start).copied().unwrap_or((tokens.text, None))));
    job
}
