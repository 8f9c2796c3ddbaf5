//! Fights the open battle a thousand times, and shows who wins, how soon, and where soldiers fall.

use std::collections::HashMap;
use std::sync::Arc;
use std::thread::JoinHandle;

use cartouche_editor::balance::{Balance, Trial};
use cartouche_editor::packs::Section;
use cartouche_formats::FilePath;
use cartouche_formats::map::Cell;
use cartouche_runtime::battle::Side;
use cartouche_runtime::battle::balance::{Progress, Tally};
use cartouche_runtime::knowledge::label;
use cartouche_runtime::render::Wash;
use cartouche_runtime::world::{FightError, Matchup, SIDE_COLOURS};
use egui::{Align2, FontId, Rect, RichText, Ui, vec2};
use egui_phosphor::regular as icon;

use crate::window::desk::Desk;
use crate::window::inspector::{defined, or_none};
use crate::window::map::{Plinth, tactics};
use crate::window::theme::{GAP, ON_MAP, SMALL, from_colour, tokens};
use crate::window::widgets::{self, Button, picker};

const RUNS: u32 = 1000;

#[derive(Default)]
pub struct Panel {
    /// In place of the usual armies.
    armies: [String; 2],
    made: Option<(Key, Result<Arc<Trial>, FightError>)>,
    running: Option<Running>,
    result: Option<(Key, Arc<Trial>, Balance)>,
    plinths: [Plinth; 2],
}

type Key = (FilePath, u64, Matchup, Option<(Cell, u32)>);

struct Running {
    key: Key,
    trial: Arc<Trial>,
    progress: Arc<Progress>,
    thread: Option<JoinHandle<Balance>>,
}

impl Drop for Running {
    fn drop(&mut self) {
        self.progress.cancel();
    }
}

impl Panel {
    pub fn show(&mut self, ui: &mut Ui, desk: &mut Desk) {
        let site = desk.fight_site();
        let Some((file, _)) = desk.open_map().filter(|(_, map)| map.battle.is_some() || site.is_some()) else {
            return widgets::empty(
                ui,
                icon::SCALES,
                "Open a battle map, or click a cell or an encounter on an adventure map.",
                |_| {},
            );
        };
        let mut matchup = site.map_or_else(|| Matchup::on_map(file.stem()), |site| Matchup::at(site.map, site.cell));
        let [attacker, defender] = self.armies.clone().map(|name| Some(name).filter(|name| !name.is_empty()));
        (matchup.attacker, matchup.defender) = (attacker, defender.or(matchup.defender));
        let key = (file.clone(), desk.editor.revision(), matchup, site.map(|site| (site.cell, site.seed)));
        self.made.take_if(|(own, _)| *own != key);
        let trial = self
            .made
            .get_or_insert_with(|| (key.clone(), Trial::new(&desk.build(), &key.2, site).map(Arc::new)))
            .1
            .clone();
        if let Some(mut done) =
            self.running.take_if(|running| running.thread.as_ref().is_some_and(JoinHandle::is_finished))
        {
            self.result = done
                .thread
                .take()
                .and_then(|thread| thread.join().ok())
                .map(|balance| (done.key.clone(), done.trial.clone(), balance));
        }
        self.result.take_if(|(own, ..)| own.0 != key.0);
        widgets::scrolled(ui, "balance", |ui| {
            ui.horizontal_wrapped(|ui| self.controls(ui, desk, &key, trial.as_ref().ok()));
            let shown = match (&self.result, &trial) {
                (_, Err(fault)) => {
                    return widgets::callout(ui, icon::WARNING, tokens(ui).error, &fault.to_string(), |_| {});
                }
                (Some((own, trial, balance)), _) => {
                    ui.label(RichText::new(balance.verdict()).color(tokens(ui).strong));
                    if *own != key {
                        widgets::note(ui, "Something has changed since these were fought.");
                    }
                    [Some(&balance.placed), Some(&balance.swapped)].map(|tally| (trial, tally))
                }
                (None, Ok(trial)) => {
                    widgets::note(
                        ui,
                        "The computer plays both sides: as they are set out, and again on each other's ground.",
                    );
                    [(trial, None); 2]
                }
            };
            Side::BOTH.into_iter().for_each(|side| widgets::note(ui, &shown[0].0.line_up(side)));
            ui.columns(2, |columns| {
                for (index, ((ui, (trial, tally)), plinth)) in
                    columns.iter_mut().zip(shown).zip(&mut self.plinths).enumerate()
                {
                    widgets::section(ui, ["As set out", "Sides swapped"][index]);
                    tally.into_iter().for_each(|tally| figures(ui, tally));
                    heat_map(ui, desk, plinth, trial, index, tally);
                }
            });
        });
    }

    fn controls(&mut self, ui: &mut Ui, desk: &Desk, key: &Key, trial: Option<&Arc<Trial>>) {
        for (side, army) in Side::BOTH.into_iter().zip(&mut self.armies) {
            let words = format!(
                "{}: {}",
                label(side.name()),
                if army.is_empty() { "as in the game".into() } else { label(army) }
            );
            let button = Button::new(icon::FLAG, &words)
                .named(&format!("Army of the {}", side.name()))
                .tinted(from_colour(SIDE_COLOURS[side as usize]))
                .plain()
                .tall()
                .show(ui);
            picker(&button, "Find an army", |ui, _| or_none("As in the game", defined(ui, desk, Section::Armies)))
                .into_iter()
                .for_each(|picked| *army = picked);
        }
        if let Some(running) = &self.running {
            let fought = running.progress.fought();
            ui.add(
                egui::ProgressBar::new(fought as f32 / (2 * RUNS) as f32)
                    .desired_width(160.0)
                    .fill(tokens(ui).selected)
                    .text(format!("{fought} of {}", 2 * RUNS)),
            );
            ui.ctx().request_repaint_after_secs(0.15);
            self.running.take_if(|_| Button::new(icon::STOP_CIRCLE, "Stop").tall().show(ui).clicked());
        } else if Button::new(icon::SWORD, "Fight this 1,000 times")
            .main()
            .tall()
            .blocked(trial.is_none().then_some("The battle cannot begin."))
            .show(ui)
            .clicked()
            && let Some(trial) = trial.cloned()
        {
            let progress = Arc::new(Progress::default());
            let (own, watched) = (trial.clone(), progress.clone());
            self.running = Some(Running {
                key: key.clone(),
                trial,
                progress,
                thread: Some(std::thread::spawn(move || own.run(RUNS, 0, &watched))),
            });
            ui.ctx().request_repaint();
        }
    }
}

fn figures(ui: &mut Ui, tally: &Tally) {
    let tokens = tokens(ui);
    for side in Side::BOTH {
        let rate = tally.win_rate(side);
        let words =
            RichText::new(format!("{} wins {:.1}%", label(side.name()), rate.rate * 100.0)).color(tokens.strong);
        let interval = RichText::new(format!("95%: {:.1} to {:.1}", rate.low * 100.0, rate.high * 100.0))
            .size(SMALL)
            .color(tokens.faint);
        egui::Sides::new().show(ui, |ui| ui.label(words), |ui| ui.label(interval));
        let (_, bar) = ui.allocate_space(vec2(ui.available_width(), 8.0));
        let at = |share: f64| bar.left() + bar.width() * share as f32;
        ui.painter().rect_filled(bar, 4.0, tokens.field);
        ui.painter().rect_filled(bar.with_max_x(at(rate.rate)), 4.0, from_colour(SIDE_COLOURS[side as usize]));
        ui.painter().hline(at(rate.low)..=at(rate.high), bar.center().y, (2.0, tokens.strong));
    }
    if tally.stalemates() > 0 {
        widgets::callout(
            ui,
            icon::WARNING,
            tokens.warning,
            &format!("{} could not end: neither side could finish the other.", tally.stalemates()),
            |_| {},
        );
    }
    ui.label(format!("{:.1} rounds on average", tally.mean_rounds()));
    let (_, chart) = ui.allocate_space(vec2(ui.available_width(), 46.0));
    let (last, most) =
        (tally.rounds.keys().max().copied().unwrap_or(0).max(10), tally.rounds.values().max().copied().unwrap_or(1));
    let width = chart.width() / last as f32;
    for round in 1..=last {
        let foot = chart.left_bottom() + vec2(width * (round as f32 - 0.5), -13.0);
        let height = tally.rounds.get(&round).map_or(0.0, |&count| 1.0 + 32.0 * count as f32 / most as f32);
        ui.painter().rect_filled(
            Rect::from_min_max(foot - vec2(width * 0.4, height), foot + vec2(width * 0.4, 0.0)),
            1.0,
            tokens.accent,
        );
        if round % last.div_ceil(14) == 0 {
            ui.painter().text(foot, Align2::CENTER_TOP, round, FontId::proportional(10.0), tokens.faint);
        }
    }
}

fn heat_map(ui: &mut Ui, desk: &Desk, plinth: &mut Plinth, trial: &Trial, index: usize, tally: Option<&Tally>) {
    let (_, rect) = ui.allocate_space(vec2(ui.available_width(), ui.available_width() * 0.64));
    let (battle, fallen) = (
        &trial.battles[index],
        tally
            .into_iter()
            .flat_map(|tally| &tally.fallen)
            .map(|(&cell, [a, b])| (cell, (a + b) as f32))
            .collect::<HashMap<Cell, f32>>(),
    );
    let most = fallen.values().copied().fold(1.0, f32::max);
    let posts: HashMap<Cell, egui::Color32> = battle
        .stacks()
        .iter()
        .filter(|_| tally.is_none())
        .map(|stack| (stack.cell, from_colour(SIDE_COLOURS[stack.side as usize])))
        .collect();
    let wash = Wash::board(&trial.map, |cell| {
        match fallen.get(&cell).map(|count| (count / most).sqrt()).filter(|&heat| heat > 0.1) {
            Some(heat) => {
                let colour = ON_MAP.accent.lerp_to_gamma(from_colour(SIDE_COLOURS[1]), heat);
                [colour.r(), colour.g(), colour.b(), (60.0 + heat * 190.0) as u8]
            }
            None => tactics::tint(battle.board(), &posts, cell, 200),
        }
    });
    let mut bare = trial.map.clone();
    battle.stacks().iter().filter_map(|stack| stack.entity.as_ref()).for_each(|id| drop(bare.replace_entity(id, None)));
    if rect.width() > 24.0 {
        super::paint(ui, desk, plinth, rect.shrink(GAP / 4.0), &bare, Some(&wash));
    }
    widgets::note(
        ui,
        if tally.is_some() { "Where soldiers fall: the redder, the more." } else { "Where the stacks begin." },
    );
}
