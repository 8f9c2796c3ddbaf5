//! A block of statements as rows: lines, options and branches with what is under them, and effects as chips.

use cartouche_editor::story::phrase::{self, Effect};
use cartouche_editor::story::{Accent, Block, is_arrival};
use cartouche_formats::Span;
use cartouche_formats::yarn::{Branch, Destination, Kind, Statement};
use cartouche_runtime::knowledge::label;
use egui::{Color32, Ui, vec2};
use egui_phosphor::regular as icon;

use super::row_menu::{Choice, Seat, with_menu};
use super::writing::Writing;
use super::{conditions, lists};
use crate::window::desk::Aside;
use crate::window::theme::tokens;
use crate::window::widgets::{Button, Item, chip, picker, stepper};

/// Past this, rows are indented no further, or no room would be left for their words.
const NARROWEST: f32 = 190.0;

/// Rows set in from the left, with a rule beside them.
fn nested(ui: &mut Ui, colour: Color32, content: impl FnOnce(&mut Ui)) {
    let left = if ui.available_width() > NARROWEST { 22 } else { 0 };
    let rect =
        egui::Frame::new().inner_margin(egui::Margin { left, ..Default::default() }).show(ui, content).response.rect;
    if left > 0 {
        let rule = egui::Rect::from_min_size(rect.min + vec2(11.0, 0.0), vec2(2.0, rect.height()));
        ui.painter().rect_filled(rule, 1.0, colour.gamma_multiply(0.4));
    }
}

impl<'a> Writing<'a> {
    /// `under` names the option or branch that the block belongs to.
    pub(super) fn block(&mut self, ui: &mut Ui, block: &Block<'a>, under: Option<&str>) {
        let is_hidden = |own: &Statement| {
            matches!(own.kind, Kind::Blank | Kind::Declare { .. }) || is_arrival(self.source.script, own)
        };
        // Declarations do not play, so they are listed apart. A description belongs to the one below it.
        let (mut statements, mut spans): (Vec<&Statement>, Vec<Span>) = Default::default();
        for (index, own) in block.statements.iter().enumerate() {
            let start = match own.kind {
                Kind::Declare { .. } => self.source.description(block.statements, index).1.start,
                _ => own.span.start,
            };
            spans.truncate(spans.partition_point(|span| span.start < start));
            statements.truncate(spans.len());
            if !is_hidden(own) {
                statements.push(own);
                spans.push(start..own.span.end);
            }
        }
        for (index, statement) in statements.into_iter().enumerate() {
            let seat = Seat::new(*block, statement).among(&spans, index);
            ui.push_id(index, |ui| match &statement.kind {
                Kind::Line(line) => self.line(ui, line, &seat),
                Kind::Options(_) | Kind::LineGroup(_) => self.choices(ui, &seat),
                Kind::Branches { branches, .. } => match Accent::of(statement, self.knowledge) {
                    Some(accent) => self.accent(ui, &accent, &seat),
                    None => (0..branches.len())
                        .for_each(|index| _ = ui.push_id(index, |ui| self.branch(ui, branches, index, &seat))),
                },
                _ => self.effect(ui, &seat),
            });
        }
        self.additions(ui, block, under);
    }

    fn choices(&mut self, ui: &mut Ui, group: &Seat<'a>) {
        let choices = group.statement.choices();
        let spans: Vec<Span> = choices.iter().map(|choice| choice.span()).collect();
        for (index, choice) in choices.iter().enumerate() {
            let inner = Block::under(&choice.row, &choice.body);
            let seat = Seat { inner: Some(inner), is_choice: true, ..group.clone().among(&spans, index) };
            ui.push_id(index, |ui| {
                self.options_drawn += 1;
                let name = format!("option {}", self.options_drawn);
                self.option(ui, choice, &name, &seat);
                let outer = self.choice.replace((choice, choices.get(index + 1)));
                nested(ui, tokens(ui).accent, |ui| self.block(ui, &inner, Some(&name)));
                self.choice = outer;
            });
        }
    }

    /// The first branch's menu moves and deletes them all; a later one's only itself.
    fn branch(&mut self, ui: &mut Ui, branches: &'a [Branch], index: usize, whole: &Seat<'a>) {
        let (source, colour, branch) = (self.source, tokens(ui).knowledge, &branches[index]);
        let text = phrase::branch(source.script, branch, index, self.knowledge);
        let row = with_menu(ui, &text, |ui| {
            let button = ui.horizontal(|ui| chip(ui, icon::GIT_BRANCH, &text, colour)).inner;
            if let Some(old) = &branch.condition
                && let Some(new) = picker(&button, conditions::HINT, |_, typed| {
                    conditions::changes(self.desk, typed, source.script.slice(&old.span))
                })
            {
                self.edit("Change a condition", [source.replace(&old.span, new)]);
            }
        });
        let extent = |branch: &Branch| {
            branch.row.span.start..branch.body.last().map_or(branch.row.span.end, |last| last.span.end)
        };
        let inner = Block::under(&branch.row, &branch.body);
        let mut seat = Seat { inner: Some(inner), ..whole.clone() };
        if index > 0 {
            // Only the `<<elseif>>`s can change places.
            let peer = |other: usize| {
                branches
                    .get(other)
                    .filter(|own| other > 0 && own.condition.is_some() && branch.condition.is_some())
                    .map(extent)
            };
            (seat.span, seat.before, seat.after, seat.is_branch) =
                (extent(branch), peer(index - 1), peer(index + 1), true);
        }
        self.row_menu(ui, row, &seat, None, |writing, typed| {
            let has_else = branches[1..].iter().any(|own| own.condition.is_none());
            let otherwise = (!has_else).then(|| Item::new(icon::GIT_BRANCH, "Otherwise", Choice::FurtherBranch(None)));
            let further =
                conditions::items(writing.desk, typed, "Or else, if ", |new| Choice::FurtherBranch(Some(new)));
            otherwise
                .into_iter()
                .chain(further.into_iter().filter(|_| !branches[0].once && !typed.is_empty()))
                .collect()
        });
        let outer = self.choice.take();
        nested(ui, colour, |ui| self.block(ui, &inner, Some(&text)));
        self.choice = outer;
    }

    fn effect(&mut self, ui: &mut Ui, seat: &Seat<'a>) {
        let (source, tokens, statement) = (self.source, tokens(ui), seat.statement);
        let (effect, text) = (
            Effect::of(source.script, statement, self.knowledge),
            phrase::statement(source.script, statement, self.knowledge),
        );
        if self.direction(ui, seat) {
            return;
        }
        let (symbol, colour) = match (&effect, &statement.kind) {
            (Some(Effect::Learns(_)), _) => (icon::LIGHTBULB, tokens.knowledge),
            (Some(Effect::Goal(_, amount)), _) => {
                (icon::TARGET, if *amount < 0.0 { tokens.error } else { tokens.good })
            }
            (_, Kind::Set { .. }) => (icon::BOOKMARK_SIMPLE, tokens.dilemma),
            (_, Kind::Jump(_)) => (icon::ARROW_RIGHT, tokens.accent),
            (_, Kind::Detour(_)) => (icon::ARROW_U_DOWN_LEFT, tokens.accent),
            (_, Kind::Stop) => (icon::STOP, tokens.text),
            (_, Kind::Return) => (icon::ARROW_U_UP_LEFT, tokens.text),
            (_, Kind::Comment) => (icon::NOTE, tokens.faint),
            (_, Kind::Invalid) => (icon::WARNING_OCTAGON, tokens.error),
            _ => (icon::TERMINAL, tokens.text),
        };
        let content = |ui: &mut Ui| {
            let button = chip(ui, symbol, &text, colour);
            let rewritten = |command: String| [source.replace(&statement.row.content, format!("<<{command}>>"))];
            match (&effect, &statement.kind) {
                (Some(Effect::Goal(goal, amount)), _) => {
                    if let Some(new) = stepper(ui, &label(goal), *amount) {
                        // An effect of nothing is no effect, so the count steps over it.
                        self.edit(
                            "Weigh a goal",
                            rewritten(Effect::Goal(goal, if new == 0.0 { -amount } else { new }).command()),
                        );
                    }
                }
                (_, Kind::Jump(Destination::Node(span)) | Kind::Detour(Destination::Node(span))) => {
                    let title = source.script.slice(span).to_owned();
                    if let Some(new) =
                        picker(&button, "Another card", |ui, _| lists::cards(ui, self.project, "", |title| title))
                    {
                        self.edit("Rewire", [source.replace(span, new)]);
                    }
                    if Button::icon(icon::ARROW_SQUARE_OUT, &format!("Open {title}")).slight().show(ui).clicked() {
                        self.later(move |desk| desk.go_to_title(&title));
                    }
                }
                (_, Kind::Set { variable, .. }) => {
                    let name = source.script.slice(variable).to_owned();
                    if button.on_hover_text("Open its page").clicked() {
                        self.later(move |desk| desk.inspect(Aside::Variable(name)));
                    }
                }
                _ if button.on_hover_text("Show in the script").clicked() => {
                    self.choose(Choice::ShowInScript, seat, None)
                }
                _ => {}
            }
        };
        let row = with_menu(ui, &text, |ui| _ = ui.horizontal(content));
        self.row_menu(ui, row, seat, None, |_, _| Vec::new());
    }
}
