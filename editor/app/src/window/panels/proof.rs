//! The prover's verdicts and findings, over the charts of random playthroughs.

use cartouche_editor::checks::Findings;
use cartouche_runtime::hud::strong_font;
use cartouche_runtime::prove::{Kind, Verdict};
use egui::{Color32, FontId, Rect, Sense, Ui, WidgetInfo, WidgetType, vec2};
use egui_phosphor::regular as icon;

use super::problems::Entry;
use super::simulation::Charts;
use crate::window::command::Command;
use crate::window::desk::Desk;
use crate::window::theme::{GAP, HEADING, PADDING, SMALL, tokens};
use crate::window::widgets::{self, counted, paint_galley, paint_icon, paint_text};

/// The rest are under Problems.
const MOST_LISTED: usize = 6;

pub fn show(ui: &mut Ui, desk: &mut Desk, charts: &mut Charts) {
    widgets::scrolled(ui, "proof", |ui| {
        widgets::section_with(ui, "Every playthrough", |ui| {
            Command::ProveAfterEdits.show_as(ui, desk, Command::ProveAfterEdits.labelled("After each edit"));
            match &desk.prover.running {
                Some(task) if widgets::progress(ui, "Proving", task.progress()) => desk.prover.running = None,
                None if !desk.is_proved() => {
                    _ = Command::Prove.show_as(ui, desk, Command::Prove.labelled("Prove now").main())
                }
                _ => {}
            }
        });
        match desk.prover.findings.clone() {
            Some(findings) => {
                ui.scope(|ui| {
                    ui.multiply_opacity(if desk.is_proved() { 1.0 } else { 0.5 });
                    verdicts(ui, &findings);
                });
                let listed = Vec::from_iter(findings.chief().take(MOST_LISTED));
                widgets::rows(ui, listed.len(), |ui, index| Entry::Found(listed[index]).show(ui, desk, desk.editor.analysis().diagnostics.len() + index));
                if !findings.proof.entries.is_empty() {
                    let entries = findings.proof.entries.join(", ");
                    widgets::note(ui, &format!("With no start set, the game is taken to start any of these at any time: {entries}."));
                }
                let more = findings.chief().count() - listed.len();
                if more > 0 {
                    widgets::note(ui, &format!("{more} more under Problems."));
                }
            }
            None => widgets::note(ui, desk.proof_blocker().unwrap_or(
                "The prover finds the lines that no player can reach, the traps that leave no ending, and the secrets that slip out.",
            )),
        }
        ui.add_space(GAP);
        charts.show(ui, desk);
    });
}

struct Tile {
    look: (&'static str, Color32),
    headline: String,
    remark: &'static str,
}

fn verdicts(ui: &mut Ui, findings: &Findings) {
    let (tokens, proof) = (tokens(ui), &findings.proof);
    let count = |kind: Kind| proof.findings.iter().filter(|own| own.kind == kind).count();
    let (good, open) = ((icon::CHECK_CIRCLE, tokens.good), (icon::QUESTION, tokens.faint));
    let claim = |verdict: Option<Verdict>, kind: Kind, [proved, refuted, absent]: [&'static str; 3]| {
        let noun = kind.name();
        let (look, headline, remark) = match (verdict, count(kind)) {
            (None, _) => ((icon::MINUS_CIRCLE, tokens.faint), "Not asked".into(), absent),
            (Some(Verdict::Proved), _) => (good, format!("No {noun}s"), proved),
            (Some(Verdict::Unknown), _) => {
                (open, format!("{}s unknown", cartouche_runtime::knowledge::label(noun)), "The findings say why.")
            }
            (Some(Verdict::Refuted), 0) => ((icon::BELL_SLASH, tokens.faint), "Waived".into(), refuted),
            (Some(Verdict::Refuted), count) => ((icon::WARNING_OCTAGON, tokens.error), counted(count, noun), refuted),
        };
        Tile { look, headline, remark }
    };
    let ([reached, all], unknown) = (proof.lines, findings.chief().filter(|own| own.kind == Kind::Unknown).count());
    let tiles = [
        Tile {
            look: if reached == all { good } else { (icon::GHOST, tokens.warning) },
            headline: format!("{reached} of {all}"),
            remark: "Lines and options that can be reached.",
        },
        claim(
            proof.no_traps,
            Kind::Trap,
            ["Some ending is always left.", "A player can be left with no ending.", "Add an ending to look for traps."],
        ),
        claim(
            proof.no_leaks,
            Kind::Leak,
            [
                "Each line has what it assumes.",
                "A line can come before what it assumes.",
                "Let a line assume a fact to look for leaks.",
            ],
        ),
        match unknown {
            0 => Tile { look: good, headline: "Complete".into(), remark: "No question is left open." },
            _ => Tile { look: open, headline: format!("{unknown} unknown"), remark: "Neither proved nor refuted." },
        },
    ];
    let across = if ui.available_width() < 600.0 { 2 } else { 4 };
    for row in tiles.chunks(across) {
        ui.columns(across, |columns| columns.iter_mut().zip(row).for_each(|(ui, tile)| tile.show(ui)));
    }
}

impl Tile {
    fn show(&self, ui: &mut Ui) {
        let (tokens, (symbol, colour)) = (tokens(ui), self.look);
        let (rect, response): (Rect, _) = ui.allocate_exact_size(vec2(ui.available_width(), 74.0), Sense::hover());
        response.widget_info(|| {
            WidgetInfo::labeled(WidgetType::Label, true, format!("{}. {}", self.headline, self.remark))
        });
        ui.painter().rect_filled(rect, 8.0, tokens.panel.lerp_to_gamma(colour, 0.12));
        paint_icon(ui, rect.min + vec2(PADDING + 9.0, 21.0), symbol, 19.0, colour);
        let left = rect.min + vec2(PADDING + 25.0, 21.0);
        paint_text(ui, left, rect.right() - left.x - 4.0, &self.headline, strong_font(HEADING - 1.0), tokens.strong);
        let remark = widgets::clipped(ui, self.remark, FontId::proportional(SMALL), rect.width() - 2.0 * PADDING, 2);
        paint_galley(ui, rect.min + vec2(PADDING, 37.0), remark, tokens.text);
    }
}
