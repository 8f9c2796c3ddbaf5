//! Charts of random playthroughs: how they end, how long they are, and how often each line comes up.

use cartouche_editor::story::plain_words;
use cartouche_runtime::knowledge::label;
use cartouche_runtime::prove::{Simulation, simulate};
use egui::Ui;
use egui_phosphor::regular as icon;

use crate::window::background::Task;
use crate::window::command::Command;
use crate::window::desk::Desk;
use crate::window::theme::{GAP, tokens};
use crate::window::widgets::{self, Button, Item, counted, picker};

const COUNTS: [(usize, &str); 4] = [(200, "200"), (1000, "1,000"), (10_000, "10,000"), (100_000, "100,000")];
const MOST_COLUMNS: usize = 24;

#[derive(Default)]
pub struct Charts {
    /// An index into `COUNTS`.
    count: usize,
    is_for_card: bool,
    running: Option<Task<(u64, Simulation)>>,
    /// With the revision that was played. Its lengths and lines are sorted, the least first.
    result: Option<(u64, Simulation)>,
}

fn percent(part: f32) -> String {
    match part * 100.0 {
        share if share > 0.0 && share < 0.1 => "under 0.1%".into(),
        share if share > 99.9 && part < 1.0 => "over 99.9%".into(),
        share => format!("{share:.1}%"),
    }
}

impl Charts {
    pub fn start(&mut self, context: &egui::Context, desk: &mut Desk) {
        desk.editor.settle();
        let Some(start) = desk.beginning() else { return };
        let (analysis, runs, revision) = (desk.editor.analysis().clone(), COUNTS[self.count].0, desk.editor.revision());
        self.running = Some(Task::start(context, move |control| {
            let mut result = simulate(&analysis.build, &start, runs, fastrand::u64(..), control);
            result.lengths.sort_unstable();
            result.lines.sort_by_key(|(_, count)| *count);
            (revision, result)
        }));
    }

    pub fn show(&mut self, ui: &mut Ui, desk: &mut Desk) {
        self.result = Task::finish(&mut self.running).or(self.result.take());
        widgets::section_with(ui, "Random playthroughs", |ui| self.controls(ui, desk));
        let Some((revision, result)) = self.result.as_ref().filter(|(_, own)| own.runs > 0) else {
            let advice = "Play many times with every choice made at random, to chart how often each ending and line comes up, and how long a playthrough is.";
            return widgets::note(ui, advice);
        };
        if *revision != desk.editor.revision() {
            widgets::note(ui, "The project has changed since these were played.");
        }
        let part = |count: usize| count as f32 / result.runs as f32;
        ui.columns_const(|[left, right]| {
            widgets::section(left, "Endings");
            endings(left, desk, result);
            widgets::section(right, "Length");
            lengths(right, &result.lengths);
        });
        let card = desk.card().map(|card| card.title.clone());
        widgets::section_with(ui, "Lines and options, the rarest first", |ui| {
            let button = Button::new(icon::FUNNEL, "Selected card only").on(self.is_for_card).slight();
            self.is_for_card ^= button.show(ui).clicked();
        });
        let is_shown = |node: &String| !self.is_for_card || card.as_ref() == Some(node);
        let lines = Vec::from_iter(result.lines.iter().filter(|(line, _)| is_shown(&line.node)));
        if lines.is_empty() {
            widgets::note(ui, "Select a card that has lines.");
        }
        widgets::rows(ui, lines.len(), |ui, index| {
            let (line, count) = lines[index];
            let figure =
                format!("{}  ·  {}", line.node, if *count == 0 { "never".into() } else { percent(part(*count)) });
            if widgets::share(ui, &plain_words(&line.text), part(*count), tokens(ui).knowledge, &figure).clicked() {
                desk.go_to_line(line);
            }
        });
    }

    fn controls(&mut self, ui: &mut Ui, desk: &mut Desk) {
        if let Some(task) = &self.running {
            let is_stopped = widgets::progress(ui, "Playing", task.progress());
            return drop(self.running.take_if(|_| is_stopped));
        }
        Command::Simulate.show_as(ui, desk, Command::Simulate.labelled("Play at random").plain());
        let words = |index: usize| format!("{} times", COUNTS[index].1);
        let button = Button::new(icon::CARET_DOWN, &words(self.count)).named("How many playthroughs").show(ui);
        let items =
            |_: &Ui, _: &str| (0..COUNTS.len()).map(|index| Item::new(icon::DICE_FIVE, words(index), index)).collect();
        self.count = picker(&button, "How many playthroughs", items).unwrap_or(self.count);
    }
}

fn endings(ui: &mut Ui, desk: &mut Desk, result: &Simulation) {
    let (tokens, mut rows) = (tokens(ui), Vec::new());
    rows.extend(result.endings.iter().map(|(title, count)| (label(title), &**title, *count, tokens.good)));
    rows.sort_by_key(|(.., count, _)| std::cmp::Reverse(*count));
    let stopped = result.dead_ends.iter();
    rows.extend(stopped.map(|(title, count)| (format!("No ending, after {title}"), &**title, *count, tokens.error)));
    rows.extend(
        (result.unfinished > 0)
            .then(|| ("Going round with no end: see the traps".into(), "", result.unfinished, tokens.warning)),
    );
    widgets::rows(ui, rows.len(), |ui, index| {
        let (name, title, count, colour) = &rows[index];
        let part = *count as f32 / result.runs as f32;
        if widgets::share(ui, name, part, *colour, &percent(part)).clicked() {
            desk.go_to_title(title);
        }
    });
    ui.add_space(GAP);
}

/// `lengths` are in order.
fn lengths(ui: &mut Ui, lengths: &[usize]) {
    if lengths.is_empty() {
        return widgets::note(ui, "No playthrough came to an end.");
    }
    let [least, median, most] = [0, lengths.len() / 2, lengths.len() - 1].map(|index| lengths[index]);
    let width = (most - least + 1).div_ceil(MOST_COLUMNS);
    let column = |from: usize| {
        let count = lengths.partition_point(|own| *own < from + width) - lengths.partition_point(|own| *own < from);
        let steps = if width == 1 { counted(from, "step") } else { format!("{from} to {} steps", from + width - 1) };
        (count, format!("{steps}: {}", counted(count, "playthrough")))
    };
    let columns = Vec::from_iter((least..=most).step_by(width).map(column));
    widgets::columns(ui, &columns, [&least.to_string(), &counted(most, "step")]);
    let runs = counted(lengths.len(), "playthrough");
    widgets::note(ui, &format!("The median of {runs} is {}. A step is a line or a choice.", counted(median, "step")));
}
