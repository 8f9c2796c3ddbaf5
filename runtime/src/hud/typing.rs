//! A line as it types out, with its markup.

use cartouche_formats::Colour;
use egui::text::{LayoutJob, TextFormat};
use egui::{Color32, FontId, Stroke};

use super::look;
use crate::story::{Attribute, Line};

/// A `[pause/]` that names no length, in milliseconds.
const USUAL_PAUSE: f32 = 500.0;

/// The value of `[name=value]`.
fn value(attribute: &Attribute) -> Option<&str> {
    attribute.properties.iter().find(|(name, _)| *name == attribute.name).map(|(_, value)| value.as_str())
}

/// How many bytes of a line show after some seconds. `[pause=500/]` waits, and `[speed=0.5]` slows what it covers.
pub(super) fn typed(line: &Line, mut seconds: f32, letters_per_second: f32) -> usize {
    let number = |attribute: &Attribute| value(attribute)?.parse::<f32>().ok().filter(|number| *number > 0.0);
    for (at, _) in line.text.char_indices() {
        let named = |name: &'static str| line.markup.iter().filter(move |own| own.name == name);
        let pauses = named("pause").filter(|own| own.range.start == at).map(|own| number(own).unwrap_or(USUAL_PAUSE));
        let speed: f32 = named("speed").filter(|own| own.range.contains(&at)).filter_map(number).product();
        seconds -= pauses.sum::<f32>() / 1000.0 + 1.0 / (letters_per_second * speed).max(1.0);
        if seconds < 0.0 {
            return at;
        }
    }
    line.text.len()
}

/// A line with its `[i]`, `[b]`, `[u]` and `[color="rrggbb"]`. The typeface has no bold, so `[b]` is gold.
/// What is not typed yet takes its room unseen, so that no word jumps to the next row.
pub(super) fn marked_up(line: &Line, typed: usize, font: FontId, colour: Color32, width: f32) -> LayoutJob {
    let edges = line.markup.iter().flat_map(|own| [own.range.start, own.range.end]).chain([0, typed, line.text.len()]);
    let mut edges: Vec<usize> = edges.filter(|&edge| line.text.is_char_boundary(edge)).collect();
    edges.sort_unstable();
    edges.dedup();
    let mut job = LayoutJob::default();
    for piece in edges.windows(2) {
        let find = |name: &str| line.markup.iter().rfind(|own| own.name == name && own.range.contains(&piece[0]));
        let named = find("color")
            .or(find("colour"))
            .and_then(value)
            .and_then(|text| format!("#{}", text.trim_start_matches('#')).parse::<Colour>().ok());
        let color = match named {
            _ if piece[0] >= typed => Color32::TRANSPARENT,
            Some(own) => look::of(own),
            None => find("b").map_or(colour, |_| look::GOLD),
        };
        let (italics, underline) = (find("i").is_some(), Stroke::new(f32::from(find("u").is_some()), color));
        job.append(
            &line.text[piece[0]..piece[1]],
            0.0,
            TextFormat { font_id: font.clone(), color, italics, underline, ..TextFormat::default() },
        );
    }
    job.wrap.max_width = width;
    job
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_pause_holds_the_typing_and_a_speed_slows_it() {
        let mark = |name: &str, range, value: &str| Attribute {
            name: name.into(),
            range,
            properties: vec![(name.into(), value.into())],
        };
        let mut line = Line::default();
        (line.text, line.markup) = ("aébcd".into(), vec![mark("pause", 3..3, "1000"), mark("speed", 4..6, "0.5")]);
        assert_eq!([0.05, 0.25, 1.25, 1.35, 1.55, 1.75].map(|seconds| typed(&line, seconds, 10.0)), [0, 3, 3, 4, 5, 6]);
    }
}
