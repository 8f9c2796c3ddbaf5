//! What testers' runs add up to: how each dilemma split, and the cards that they have seen least of.

use cartouche_runtime::knowledge::label;
use egui::Ui;
use egui_phosphor::regular as icon;

use crate::window::command::Command;
use crate::window::desk::Desk;
use crate::window::theme::{GAP, tokens};
use crate::window::widgets::{self, Button, counted};

pub fn show(ui: &mut Ui, desk: &mut Desk) {
    let Some(coverage) = desk.testing.coverage.clone() else { return };
    if coverage.runs == 0 {
        let advice = "Each sitting in the player leaves a run among its reports. Add testers' runs to see what they found, and how they chose.";
        return widgets::empty(ui, icon::CHART_BAR_HORIZONTAL, advice, |ui| {
            Command::AddReports.show_as(ui, desk, Command::AddReports.labelled("Add reports…").plain().tall());
        });
    }
    let [seen, all] = [1, 2].map(|index| coverage.cards.values().map(|card| card[index]).sum::<usize>());
    widgets::toolbar(ui, |ui| {
        Command::ShowCoverage.show_as(ui, desk, Command::ShowCoverage.labelled("Show on the graph"));
        ui.label(format!("Testers have seen {seen} of {} in {}.", counted(all, "line"), counted(coverage.runs, "run")));
    });
    let mut cards: Vec<(&String, &[usize; 3])> = coverage.cards.iter().collect();
    cards.sort_by_key(|(title, [_, seen, all])| (seen * 1000 / all, *title));
    ui.columns_const(|[left, right]| {
        widgets::scrolled(left, "splits", |ui| {
            ui.spacing_mut().item_spacing.y = 2.0;
            widgets::section(ui, "How each dilemma split");
            if coverage.dilemmas.is_empty() {
                widgets::note(ui, "The story has no moral choice yet.");
            }
            for split in &coverage.dilemmas {
                if Button::new(icon::SCALES, &label(&split.title)).tinted(tokens(ui).dilemma).show(ui).clicked() {
                    desk.go_to_title(&split.title);
                }
                let total: usize = split.options.iter().map(|(_, runs)| runs).sum();
                for (words, runs) in &split.options {
                    let part = *runs as f32 / total.max(1) as f32;
                    widgets::share(ui, words, part, tokens(ui).dilemma, &format!("{:.0}%  ({runs})", part * 100.0));
                }
                ui.add_space(GAP);
            }
        });
        widgets::scrolled(right, "cards", |ui| {
            widgets::section(ui, "Lines seen, the least first");
            widgets::rows(ui, cards.len(), |ui, index| {
                let (title, &[_, seen, all]) = cards[index];
                let colour = tokens(ui).of_share(seen, all);
                if widgets::bar(ui, title, seen as f32 / all as f32, colour, &format!("{seen} of {all}")).clicked() {
                    desk.go_to_title(title);
                }
            });
        });
    });
}
