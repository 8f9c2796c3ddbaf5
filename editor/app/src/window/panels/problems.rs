//! What the checks and the prover have found, and then what has been waived. Clicking a problem goes to it.

use cartouche_editor::checks::Waived;
use cartouche_formats::{Diagnostic, Position};
use cartouche_runtime::prove::{Finding, Kind};
use egui::{Color32, Ui};
use egui_phosphor::regular as icon;

use crate::window::desk::Desk;
use crate::window::theme::{ROW, tokens};
use crate::window::widgets::{self, Button, Lead, Row};

/// A narrower panel shows only the messages.
const ROOM_FOR_PLACE: f32 = 380.0;

/// The icon and colour of a problem.
pub fn mark(ui: &Ui, problem: &Diagnostic) -> (&'static str, Color32) {
    if problem.is_error() { (icon::WARNING_OCTAGON, tokens(ui).error) } else { (icon::WARNING, tokens(ui).warning) }
}

pub fn finding_mark(ui: &Ui, finding: &Finding) -> (&'static str, Color32) {
    let tokens = tokens(ui);
    match finding.kind {
        Kind::Trap => (icon::PROHIBIT, tokens.error),
        Kind::Leak => (icon::EAR, tokens.error),
        Kind::Keyword => (icon::EAR, tokens.warning),
        Kind::LockedGate => (icon::LOCK_KEY, tokens.warning),
        Kind::LostEnding => (icon::FLAG_CHECKERED, tokens.warning),
        Kind::AlwaysTrue | Kind::AlwaysFalse => (icon::GIT_BRANCH, tokens.warning),
        Kind::Unreachable | Kind::DeadNode | Kind::UnreachableEntity => (icon::GHOST, tokens.warning),
        Kind::Unknown => (icon::QUESTION, tokens.faint),
        _ => mark(ui, &finding.warning),
    }
}

/// Shows a button beside a warning. Returns the reason that was given for waiving it.
pub fn waive_button(ui: &mut Ui, problem: &Diagnostic, is_labelled: bool) -> Option<String> {
    let button = if is_labelled {
        Button::new(icon::BELL_SLASH, "Waive")
    } else {
        Button::icon(icon::BELL_SLASH, "Waive this warning")
    };
    let button = (!problem.is_error()).then(|| button.named(&format!("Waive {}", problem.code)).slight().show(ui))?;
    widgets::ask(&button, "Why is this as it should be?", |reason| format!("Waive it: {reason}"))
}

pub fn show(ui: &mut Ui, desk: &mut Desk) {
    let (analysis, proved) = (desk.editor.analysis().clone(), desk.prover.findings.clone());
    let findings = proved.iter().flat_map(|own| own.chief()).map(Entry::Found);
    let waived = analysis.waived.iter().chain(proved.iter().flat_map(|own| &own.waived)).map(Entry::Waived);
    let entries: Vec<Entry<'_>> =
        analysis.diagnostics.iter().map(Entry::Checked).chain(findings).chain(waived).collect();
    if entries.is_empty() && desk.is_proving() && !desk.is_proved() && desk.proof_blocker().is_none() {
        return widgets::empty(ui, icon::SEAL, "The checks have found nothing. The prover is still at work.", |_| {});
    } else if entries.is_empty() {
        return widgets::empty(ui, icon::CHECK_CIRCLE, "No problems. The project is checked after every edit.", |_| {});
    }
    egui::Frame::new().inner_margin(4).show(ui, |ui| {
        egui::ScrollArea::vertical()
            .auto_shrink(false)
            .show(ui, |ui| widgets::rows(ui, entries.len(), |ui, index| entries[index].show(ui, desk, index)));
    });
}

#[derive(Clone, Copy)]
pub(super) enum Entry<'a> {
    Checked(&'a Diagnostic),
    Found(&'a Finding),
    Waived(&'a Waived),
}

impl Entry<'_> {
    /// `index` is its place among all the problems.
    pub fn show(self, ui: &mut Ui, desk: &mut Desk, index: usize) {
        let (problem, (symbol, colour)) = match self {
            Self::Checked(problem) => (problem, mark(ui, problem)),
            Self::Found(finding) => (&finding.warning, finding_mark(ui, finding)),
            Self::Waived(waiver) => (&waiver.warning, (icon::BELL_SLASH, tokens(ui).faint)),
        };
        let (Position { line, column }, has_room) = (problem.position, ui.available_width() > ROOM_FOR_PLACE);
        let (detail, is_faint) = match self {
            Self::Waived(waiver) => (format!("waived: {}", waiver.reason), true),
            _ => (format!("{}:{line}:{column}", problem.file), matches!(self, Self::Found(_)) && !desk.is_proved()),
        };
        let row = Row::new(Lead::Tinted(symbol, colour), &problem.message).faint(is_faint);
        let row = row.detail(if has_room { &detail } else { "" }).selected(desk.prover.problem == Some(index));
        let (replayed, mut is_large) = (if let Self::Found(finding) = self { Some(finding) } else { None }, false);
        let buttons = |ui: &mut Ui| {
            ui.spacing_mut().item_spacing.x = 2.0;
            if let Self::Waived(_) = self {
                let button = Button::icon(icon::ARROW_COUNTER_CLOCKWISE, "Warn again");
                return button.slight().show(ui).clicked().then_some(None);
            }
            let reason = waive_button(ui, problem, false);
            let replay = Button::icon(icon::PLAY, "Replay it in the Play layout").slight();
            is_large = replayed.is_some_and(|own| own.path.is_some()) && replay.show(ui).clicked();
            reason.map(Some)
        };
        let sides = egui::Sides::new().height(ROW).spacing(2.0).shrink_left();
        let (is_clicked, waiver) = sides.show(ui, |ui| row.show(ui).clicked(), buttons);
        if let Some(reason) = waiver {
            desk.waive(problem, reason.as_deref());
        } else if is_clicked || is_large {
            desk.prover.problem = Some(index);
            desk.go_to_problem(problem);
            replayed.into_iter().for_each(|finding| desk.replay_finding(finding, is_large));
        }
    }
}
