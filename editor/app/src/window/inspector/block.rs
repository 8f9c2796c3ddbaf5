//! A block of statements as rows: lines, options and branches with what is under them, and effects as chips.

use cartouche_editor::story::phrase::{self, Effect};
use cartouche_editor::story::{Block, Target};
use cartouche_editor::{Place, Spot};
use cartouche_formats::Span;
use cartouche_formats::yarn::{Branch, Destination, Kind, Statement};
use cartouche_runtime::knowledge::{label, words};
use egui::{Color32, Response, Ui, vec2};
use egui_phosphor::regular as icon;

use super::writing::Writing;
use super::{conditions, lists};
use crate::window::theme::tokens;
use crate::window::widgets::{Button, Item, chip, picker, stepper};

/// Past this, rows are indented no further, or no room would be left for their words.
const NARROWEST: f32 = 190.0;

/// A row's text, with that of its neighbours, so that it can be moved or deleted.
#[derive(Clone)]
pub struct Seat {
    pub span: Span,
    pub before: Option<Span>,
    pub after: Option<Span>,
}

/// What every row's menu offers.
#[derive(Clone, Copy)]
pub enum Shift {
    Up,
    Down,
    Delete,
    ShowInScript,
}

impl Seat {
    fn among(spans: &[Span], index: usize) -> Self {
        Self {
            span: spans[index].clone(),
            before: spans[..index].last().cloned(),
            after: spans.get(index + 1).cloned(),
        }
    }

    pub fn items<T>(&self, wrap: impl Fn(Shift) -> T) -> Vec<Item<T>> {
        vec![
            Item::new(icon::ARROW_UP, "Move up", wrap(Shift::Up))
                .blocked(self.before.is_none().then_some("It is the first.")),
            Item::new(icon::ARROW_DOWN, "Move down", wrap(Shift::Down))
                .blocked(self.after.is_none().then_some("It is the last.")),
            Item::new(icon::TRASH, "Delete", wrap(Shift::Delete)),
            Item::new(icon::CODE, "Show in the script", wrap(Shift::ShowInScript)),
        ]
    }
}

/// Rows set in from the left, with a rule beside them.
fn nested(ui: &mut Ui, colour: Color32, content: impl FnOnce(&mut Ui)) {
    let left = if ui.available_width() > NARROWEST { 22 } else { 0 };
    let rect =
        egui::Frame::new().inner_margin(egui::Margin { left, ..Default::default() }).show(ui, content).response.rect;
    if left > 0 {
        ui.painter().rect_filled(
            egui::Rect::from_min_size(rect.min + vec2(11.0, 0.0), vec2(2.0, rect.height())),
            1.0,
            colour.gamma_multiply(0.4),
        );
    }
}

impl<'a> Writing<'a> {
    /// `under` names the option or branch that the block belongs to.
    pub(super) fn block(&mut self, ui: &mut Ui, block: &Block<'a>, under: Option<&str>) {
        // A description belongs to the declaration below it, and moves and goes with it.
        let (mut statements, mut spans): (Vec<&Statement>, Vec<Span>) = Default::default();
        for (index, own) in block.statements.iter().enumerate().filter(|(_, own)| !matches!(own.kind, Kind::Blank)) {
            let start = match own.kind {
                Kind::Declare { .. } => self.source.description(block.statements, index).1.start,
                _ => own.span.start,
            };
            spans.retain(|span| span.start < start);
            statements.truncate(spans.len());
            statements.push(own);
            spans.push(start..own.span.end);
        }
        for (index, statement) in statements.into_iter().enumerate() {
            let seat = Seat::among(&spans, index);
            ui.push_id(index, |ui| match &statement.kind {
                Kind::Line(line) => self.line(ui, statement, line, &seat),
                Kind::Options(choices) | Kind::LineGroup(choices) => {
                    let spans: Vec<Span> = choices.iter().map(|choice| choice.span()).collect();
                    for (index, choice) in choices.iter().enumerate() {
                        ui.push_id(index, |ui| {
                            self.options_drawn += 1;
                            let name = format!("option {}", self.options_drawn);
                            self.option(ui, statement, choice, &name, &Seat::among(&spans, index));
                            nested(ui, tokens(ui).accent, |ui| {
                                self.block(ui, &Block::under(&choice.row, &choice.body), Some(&name))
                            });
                        });
                    }
                }
                Kind::Branches { branches, .. } => {
                    for (index, branch) in branches.iter().enumerate() {
                        ui.push_id(index, |ui| self.branch(ui, branch, index == 0, &seat));
                    }
                }
                _ => self.effect(ui, statement, &seat),
            });
        }
        self.additions(ui, block, under);
    }

    pub(super) fn shift(&mut self, seat: &Seat, shift: Shift) {
        let source = self.source;
        match shift {
            Shift::Up => {
                self.edit("Move a row", seat.before.as_ref().and_then(|before| source.swap(before, &seat.span)))
            }
            Shift::Down => {
                self.edit("Move a row", seat.after.as_ref().and_then(|after| source.swap(&seat.span, after)))
            }
            Shift::Delete => self.edit("Delete a row", [source.remove(&seat.span)]),
            Shift::ShowInScript => {
                let place = Place { file: source.file.clone(), spot: Spot::Offset(seat.span.start) };
                self.later(move |desk| {
                    desk.go_to(place);
                    desk.wishes.needs_script_pane = true;
                });
            }
        }
    }

    /// A row of chips, with its menu at the right.
    fn chip_row(
        &mut self,
        ui: &mut Ui,
        name: &str,
        seat: Option<&Seat>,
        content: impl FnOnce(&mut Self, &mut Ui),
    ) -> Response {
        let (row, menu) = super::line::with_menu(ui, seat.map(|_| name), |ui| {
            ui.horizontal(|ui| content(self, ui));
        });
        if let Some((menu, seat)) = menu.zip(seat)
            && let Some(shift) = picker(&menu, "Do what?", |_, _| seat.items(|shift| shift))
        {
            self.shift(seat, shift);
        }
        row
    }

    fn branch(&mut self, ui: &mut Ui, branch: &'a Branch, is_first: bool, seat: &Seat) {
        let (source, colour) = (self.source, tokens(ui).knowledge);
        let condition = branch
            .condition
            .as_ref()
            .map(|condition| phrase::condition(source.script.text(), condition, self.knowledge));
        let text = match (condition, branch.once) {
            (Some(condition), true) => format!("the first time, if {condition}"),
            (Some(condition), false) => format!("{} {condition}", if is_first { "if" } else { "or else, if" }),
            (None, true) => "the first time".into(),
            (None, false) => "otherwise".into(),
        };
        let row = self.chip_row(ui, &text, is_first.then_some(seat), |writing, ui| {
            let button = chip(ui, icon::GIT_BRANCH, &text, colour);
            if let Some(old) = &branch.condition
                && let Some(new) =
                    picker(&button, conditions::HINT, |_, typed| conditions::items(writing.desk, typed, "", |new| new))
            {
                writing.edit("Change a condition", [source.replace(&old.span, new)]);
            }
        });
        self.reveal_row(&branch.row.span, &row);
        nested(ui, colour, |ui| self.block(ui, &Block::under(&branch.row, &branch.body), Some(&text)));
    }

    fn effect(&mut self, ui: &mut Ui, statement: &Statement, seat: &Seat) {
        let (source, tokens) = (self.source, tokens(ui));
        let (effect, written) =
            (Effect::of(source.script, statement, self.knowledge), source.script.slice(&statement.row.content));
        let bare = written.trim_start_matches("<<").trim_end_matches(">>").trim();
        let (symbol, text, colour) = match (&effect, &statement.kind) {
            (Some(effect @ Effect::Learns(_)), _) => (icon::LIGHTBULB, effect.phrase(), tokens.knowledge),
            (Some(effect @ Effect::Remembers(_)), _) => (icon::BOOKMARK_SIMPLE, effect.phrase(), tokens.dilemma),
            (Some(effect @ Effect::Goal(_, amount)), _) => {
                (icon::TARGET, effect.phrase(), if *amount < 0.0 { tokens.error } else { tokens.good })
            }
            (_, Kind::Jump(Destination::Node(title))) => {
                (icon::ARROW_RIGHT, format!("goes on to {}", source.script.slice(title)), tokens.accent)
            }
            (_, Kind::Detour(Destination::Node(title))) => {
                (icon::ARROW_U_DOWN_LEFT, format!("detours through {}", source.script.slice(title)), tokens.accent)
            }
            (_, Kind::Stop) => (icon::STOP, "the talk ends".into(), tokens.text),
            (_, Kind::Return) => (icon::ARROW_U_UP_LEFT, "goes back".into(), tokens.text),
            (_, Kind::Declare { variable, .. }) => {
                (icon::TAG, format!("introduces: {}", words(source.script.slice(variable))), tokens.faint)
            }
            (_, Kind::Comment) => (icon::NOTE, written.trim_start_matches('/').trim().into(), tokens.faint),
            (_, Kind::Invalid) => (icon::WARNING_OCTAGON, written.into(), tokens.error),
            _ => (icon::TERMINAL, bare.into(), tokens.text),
        };
        let row = self.chip_row(ui, &text, Some(seat), |writing, ui| {
            let button = chip(ui, symbol, &text, colour);
            let mut rewrite = |action: &str, command: String| {
                writing.edit(action, [source.replace(&statement.row.content, format!("<<{command}>>"))])
            };
            match (&effect, &statement.kind) {
                (Some(Effect::Goal(goal, amount)), _) => {
                    if let Some(new) = stepper(ui, &label(goal), *amount) {
                        // An effect of nothing is no effect, so the count steps over it.
                        rewrite("Weigh a goal", Effect::Goal(goal, if new == 0.0 { -amount } else { new }).command());
                    }
                }
                (_, Kind::Jump(Destination::Node(title)) | Kind::Detour(Destination::Node(title))) => {
                    let title = source.script.slice(title).to_owned();
                    let target = if let Kind::Jump(_) = statement.kind { Target::Jump } else { Target::Detour };
                    if let Some(new) =
                        picker(&button, "Another card", |ui, _| lists::cards(ui, writing.project, "", target))
                    {
                        writing.edit(
                            "Rewire",
                            new.command()
                                .map(|command| source.replace(&statement.row.content, format!("<<{command}>>"))),
                        );
                    }
                    if Button::icon(icon::ARROW_SQUARE_OUT, &format!("Open {title}")).slight().show(ui).clicked() {
                        writing.later(move |desk| desk.go_to_title(&title));
                    }
                }
                (Some(Effect::Learns(fact)), _) => {
                    let topic = writing
                        .knowledge
                        .topics
                        .iter()
                        .find(|topic| topic.facts.iter().any(|own| own.variable == *fact));
                    if let Some(title) = topic
                        .map(|topic| topic.title.clone())
                        .filter(|_| button.on_hover_text("Open its topic").clicked())
                    {
                        writing.later(move |desk| desk.go_to_title(&title));
                    }
                }
                _ if button.on_hover_text("Show in the script").clicked() => writing.shift(seat, Shift::ShowInScript),
                _ => {}
            }
        });
        self.reveal_row(&statement.span, &row);
    }
}
