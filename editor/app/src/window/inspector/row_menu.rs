//! The menu at the right of each row, which is also the handle by which the row is dragged.

use cartouche_editor::story::{Block, Symbol, Usage, fresh_title, phrase};
use cartouche_editor::{Place, Spot};
use cartouche_formats::Span;
use cartouche_formats::yarn::{Line, Statement};
use cartouche_runtime::knowledge::label;
use cartouche_runtime::story::Origin;
use cartouche_runtime::world::Start;
use egui::{DragAndDrop, Rect, Response, Ui, UiBuilder, Vec2, vec2};
use egui_phosphor::regular as icon;

use super::conditions;
use super::offers::Addition;
use super::writing::Writing;
use crate::window::command::Command;
use crate::window::dock::Pane;
use crate::window::theme::tokens;
use crate::window::widgets::{Button, Item, open_picker, paint_icon, picker};

pub const MENU_WIDTH: f32 = 20.0;

/// A row's text with that of its neighbours, and where it stands.
#[derive(Clone)]
pub struct Seat<'a> {
    pub span: Span,
    pub before: Option<Span>,
    pub after: Option<Span>,
    /// The statement that the row is, or is a part of, and the block that holds that.
    pub statement: &'a Statement,
    pub block: Block<'a>,
    /// What stands under an option or a branch.
    pub inner: Option<Block<'a>>,
    /// It is an option, and moves only among options.
    pub is_choice: bool,
    /// It is a later branch of an `<<if>>`, and can be neither dragged nor dropped on.
    pub is_branch: bool,
}

/// The row that is being dragged.
struct Dragged {
    span: Span,
    is_choice: bool,
}

pub enum Choice {
    Up,
    Down,
    Delete,
    ShowInScript,
    PlayFrom(Origin),
    TakeMeThere(Origin),
    WhatHolds(Origin),
    /// As an `#assumes` tag names it.
    Assume(String),
    ToggleBreak(Origin),
    /// Moves this row and the rest of its block to a new card.
    Split,
    /// Moves what is under this row to a new card.
    Extract,
    Guard {
        once: bool,
        condition: Option<String>,
    },
    /// By the topic's index.
    Accent(usize),
    FurtherBranch(Option<String>),
    Add(Addition),
}

impl<'a> Seat<'a> {
    /// The same block and statement, for one of the rows that `spans` holds.
    pub fn among(self, spans: &[Span], index: usize) -> Self {
        Self {
            span: spans[index].clone(),
            before: spans[..index].last().cloned(),
            after: spans.get(index + 1).cloned(),
            ..self
        }
    }

    pub fn new(block: Block<'a>, statement: &'a Statement) -> Self {
        Self {
            span: statement.span.clone(),
            before: None,
            after: None,
            statement,
            block,
            inner: None,
            is_choice: false,
            is_branch: false,
        }
    }

    /// Where what is added from this row goes: under an option or a branch, and after anything else.
    pub fn room(&self) -> Block<'a> {
        self.inner.unwrap_or_else(|| self.block.up_to(self.statement))
    }

    /// Whether nothing but effects and a way out follows it in its block.
    pub fn is_last(&self) -> bool {
        self.block.last().is_none_or(|last| last.span.end <= self.room().end())
    }
}

/// Shows a row, and at its right the button that opens its menu.
pub fn with_menu(ui: &mut Ui, name: &str, content: impl FnOnce(&mut Ui)) -> (Response, Response) {
    let room = ui.available_rect_before_wrap();
    let row = ui.scope_builder(UiBuilder::new().max_rect(room.with_max_x(room.right() - MENU_WIDTH)), content).response;
    let corner = Rect::from_min_size(room.right_top() - vec2(MENU_WIDTH, -2.0), Vec2::splat(MENU_WIDTH));
    let button =
        Button::icon(icon::DOTS_SIX_VERTICAL, "Click for conditions, effects and more  (Ctrl+.)\nDrag to move");
    let menu = button.named(&format!("Menu of {name}")).slight().draggable();
    (row, menu.show(&mut ui.new_child(UiBuilder::new().max_rect(corner))))
}

impl<'a> Writing<'a> {
    /// Answers a row's menu, and a row dropped on it. `more` gives the items that only this row has.
    pub(super) fn row_menu(
        &mut self,
        ui: &Ui,
        (row, button): (Response, Response),
        seat: &Seat<'a>,
        line: Option<&'a Line>,
        more: impl FnOnce(&Self, &str) -> Vec<Item<Choice>>,
    ) {
        self.reveal_row(
            ui,
            &seat
                .inner
                .and_then(|inner| inner.statements.first())
                .map_or(seat.span.clone(), |first| seat.span.start..first.span.start),
            &row,
        );
        let breaks = |line: &Line| {
            self.desk.testing.break_lines.iter().any(|own| own.is(&Origin::of(self.source.script, self.node, line)))
        };
        if line.is_some_and(breaks) {
            paint_icon(ui, row.rect.left_top() + vec2(-6.0, 12.0), icon::PAUSE_CIRCLE, 12.0, tokens(ui).error);
        }
        if std::mem::take(&mut self.opens_menu) {
            open_picker(&button);
        }
        if !seat.is_branch {
            button.dnd_set_drag_payload(Dragged { span: seat.span.clone(), is_choice: seat.is_choice });
            self.take_drop(ui, row.rect.with_max_x(button.rect.right()).expand2(vec2(0.0, 2.0)), seat);
        }
        let items = |ui: &Ui, typed: &str| {
            let own = line.map(|line| self.line_items(line, seat, typed)).unwrap_or_default();
            let added =
                |items: Vec<Item<Addition>>| Vec::from_iter(items.into_iter().map(|item| item.map(Choice::Add)));
            let option = Item::new(icon::CARET_CIRCLE_RIGHT, "Add an option", Addition::Option).detail("Ctrl+Enter");
            let prompts = added(
                [option]
                    .into_iter()
                    .chain(Self::prompts(line.is_some()).into_iter().filter(|_| typed.is_empty()))
                    .collect(),
            );
            let [first, last] = self.all_offers(ui, typed).map(added);
            let lists = match typed.is_empty() {
                true => [more(self, typed), prompts, seat_items(seat), own, first, last],
                false => [more(self, typed), seat_items(seat), first, own, prompts, last],
            };
            lists.into_iter().flatten().collect()
        };
        if let Some(choice) = picker(&button, "Type what to do: teach, serves, go to, only if…", items) {
            self.choose(choice, seat, line);
        }
    }

    fn take_drop(&mut self, ui: &Ui, rect: Rect, seat: &Seat<'_>) {
        let dragged = DragAndDrop::payload::<Dragged>(ui.ctx()).filter(|dragged| dragged.is_choice == seat.is_choice);
        let Some((dragged, pointer)) =
            dragged.zip(ui.ctx().pointer_latest_pos().filter(|pointer| rect.contains(*pointer)))
        else {
            return;
        };
        // Below a row that has others under it is no place that the pointer could name.
        let is_after = pointer.y > rect.center().y && (seat.inner.is_none() || seat.is_choice);
        let Some(edits) = self.source.move_rows(&dragged.span, &seat.span, is_after) else { return };
        ui.painter().hline(rect.x_range(), if is_after { rect.bottom() } else { rect.top() }, (2.0, tokens(ui).accent));
        if ui.input(|input| input.pointer.any_released()) {
            DragAndDrop::clear_payload(ui.ctx());
            self.edit("Move a row", edits);
        }
    }

    fn line_items(&self, line: &Line, seat: &Seat<'_>, typed: &str) -> Vec<Item<Choice>> {
        let once = line.guard.as_ref().is_some_and(|guard| guard.once);
        let written = line.condition().map(|condition| self.source.script.slice(&condition.span));
        let mut items: Vec<Item<Choice>> = Vec::new();
        items.extend((!once).then(|| {
            Item::new(
                icon::NUMBER_CIRCLE_ONE,
                "Only once",
                Choice::Guard { once: true, condition: written.map(String::from) },
            )
        }));
        let topics = self.knowledge.topics.iter().enumerate().filter(|_| !seat.is_choice && line.guard.is_none());
        items.extend(topics.map(|(index, topic)| {
            let blocker = (topic.tiers.is_empty() || topic.variable.is_none())
                .then_some("The topic needs a fact and a tier first.");
            Item::new(icon::COLUMNS, format!("Accent: vary by {}", label(&topic.title)), Choice::Accent(index))
                .blocked(blocker)
        }));
        let origin = Origin::of(self.source.script, self.node, line);
        let breaks = self.desk.testing.break_lines.iter().any(|own| own.is(&origin));
        items.insert(
            0,
            Item::new(
                icon::PAUSE_CIRCLE,
                if breaks { "Do not break here" } else { "Break here in the preview" },
                Choice::ToggleBreak(origin.clone()),
            ),
        );
        let asking = [
            Item::new(icon::PLAY, "Play from this line", Choice::PlayFrom(origin.clone())),
            Item::new(icon::SIGNPOST, "Take me there", Choice::TakeMeThere(origin.clone())).detail("F9"),
            Item::new(icon::QUESTION, "What can be true here?", Choice::WhatHolds(origin)).detail("Shift+F9"),
        ];
        items.splice(0..0, asking);
        let prefix = if written.is_some() { "And only if " } else { "Only if " };
        items.extend(conditions::items(self.desk, typed, prefix, |new| Choice::Guard {
            once,
            condition: Some(phrase::both(written, &new)),
        }));
        items.extend(self.assumable());
        items
    }

    pub(super) fn choose(&mut self, choice: Choice, seat: &Seat<'a>, line: Option<&'a Line>) {
        let source = self.source;
        let mut moved_to = seat.span.start;
        match choice {
            Choice::Up => {
                moved_to = seat.before.as_ref().map_or(moved_to, |before| before.start);
                self.edit("Move a row", seat.before.as_ref().and_then(|before| source.swap(before, &seat.span)));
            }
            Choice::Down => {
                moved_to = seat.after.as_ref().map_or(moved_to, |after| after.end - seat.span.len());
                self.edit("Move a row", seat.after.as_ref().and_then(|after| source.swap(&seat.span, after)));
            }
            Choice::Delete => return self.edit("Delete a row", [source.remove(&seat.span)]),
            Choice::PlayFrom(line) => return self.later(move |desk| desk.testing.start = Some(Start::Line(line))),
            Choice::TakeMeThere(line) => {
                return self.later(move |desk| {
                    desk.line = Some(line);
                    desk.commands.push(Command::TakeMeThere);
                });
            }
            Choice::WhatHolds(line) => {
                return self.later(move |desk| {
                    desk.line = Some(line);
                    desk.commands.push(Command::Panel(Pane::Here));
                });
            }
            Choice::Assume(name) => {
                let tag = format!("{}{name}", super::assumptions::PREFIX);
                let is_new = |line: &&Line| line.tags.iter().all(|own| source.script.slice(own) != tag);
                self.edit("Add an assumption", line.filter(is_new).map(|line| source.add_tag(line, &tag)))
            }
            Choice::ToggleBreak(line) => return self.later(move |desk| desk.testing.toggle_break(line)),
            Choice::ShowInScript => {
                let place = Place { file: source.file.clone(), spot: Spot::Offset(seat.span.start) };
                return self.later(move |desk| {
                    desk.go_to(place);
                    desk.wishes.pane = Some(Pane::Script);
                });
            }
            Choice::Split => return self.extract(&seat.block, seat.span.start),
            Choice::Extract => return seat.inner.iter().for_each(|inner| self.extract(inner, 0)),
            Choice::Guard { once, condition } => {
                self.edit("Set a condition", line.map(|line| source.set_guard(line, once, condition.as_deref())))
            }
            Choice::Accent(topic) => {
                self.edit("Add an accent", source.make_accent(seat.statement, &self.knowledge.topics[topic]))
            }
            Choice::FurtherBranch(condition) => {
                let edit =
                    source.add_further_branch(seat.statement, condition.as_deref(), self.next_speaker(seat.span.start));
                return edit.into_iter().for_each(|edit| self.add_words("Add a branch", edit));
            }
            Choice::Add(addition) => {
                let is_blank = line.is_some_and(|line| !seat.is_choice && self.words_of(line).is_empty());
                if self.add(&seat.room(), addition, is_blank.then(|| seat.span.clone())) {
                    return;
                }
            }
        }
        if line.is_some() {
            self.focus_from(moved_to);
        }
    }

    fn extract(&mut self, block: &Block<'_>, offset: usize) {
        let (title, analysis) = (fresh_title(self.project, &self.card.title), self.desk.editor.analysis());
        let ways = analysis
            .references
            .of(&Symbol::Card(self.card.title.clone()))
            .iter()
            .filter(|way| way.usage == Usage::Leads);
        let is_detoured_to = ways.clone().any(|way| way.is_detour(&analysis.build.project));
        let place = (title.as_str(), self.source.free_position(Some(self.node)));
        let edits = self.source.extract(self.node, block, offset, place, is_detoured_to);
        self.attempt("Move rows to a new card", edits);
        self.later(move |desk| desk.name_new_card(&title));
    }
}

fn seat_items(seat: &Seat<'_>) -> Vec<Item<Choice>> {
    let mut items = vec![
        Item::new(icon::ARROW_UP, "Move up", Choice::Up)
            .detail("Alt+↑")
            .blocked(seat.before.is_none().then_some("It is the first.")),
        Item::new(icon::ARROW_DOWN, "Move down", Choice::Down)
            .detail("Alt+↓")
            .blocked(seat.after.is_none().then_some("It is the last.")),
        Item::new(icon::TRASH, "Delete", Choice::Delete),
    ];
    items.extend(
        (!seat.is_choice && !seat.is_branch).then(|| Item::new(icon::SCISSORS, "Split the card here", Choice::Split)),
    );
    items.extend(seat.inner.map(|inner| {
        Item::new(icon::ARROW_SQUARE_OUT, "Make this branch a card of its own", Choice::Extract)
            .blocked(inner.last().is_none().then_some("Nothing stands under it yet."))
    }));
    items.push(Item::new(icon::CODE, "Show in the script", Choice::ShowInScript));
    items
}
