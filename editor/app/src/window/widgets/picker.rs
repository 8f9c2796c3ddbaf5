//! A list to pick from, which typing narrows and can add to.

use egui::{Id, Key, Modifiers, Popup, PopupCloseBehavior, Response, Ui};

use super::{Field, Lead, Row, note};

const MOST_SHOWN: usize = 200;

pub struct Item<T> {
    lead: Lead,
    label: String,
    detail: String,
    blocker: Option<String>,
    /// It stands below the matches, whatever is typed.
    is_offer: bool,
    /// What picking it gives, or else types.
    value: Result<T, &'static str>,
}

/// What has been typed, and which row the arrow keys have reached.
#[derive(Clone, Default)]
pub struct Search {
    pub typed: String,
    cursor: usize,
}

impl<T> Item<T> {
    pub fn new(lead: impl Into<Lead>, label: impl Into<String>, value: T) -> Self {
        Self {
            lead: lead.into(),
            label: label.into(),
            detail: String::new(),
            blocker: None,
            is_offer: false,
            value: Ok(value),
        }
    }

    /// A row that begins the typing for the user.
    pub fn prompt(symbol: &'static str, label: &str, words: &'static str) -> Self {
        let (lead, detail) = (symbol.into(), words.trim().into());
        Self { lead, label: label.into(), detail, blocker: None, is_offer: false, value: Err(words) }
    }

    pub fn detail(self, detail: impl Into<String>) -> Self {
        Self { detail: detail.into(), ..self }
    }

    pub fn map<U>(self, wrap: impl FnOnce(T) -> U) -> Item<U> {
        let Self { lead, label, detail, blocker, is_offer, value } = self;
        Item { lead, label, detail, blocker, is_offer, value: value.map(wrap) }
    }

    pub fn blocked(self, blocker: Option<impl Into<String>>) -> Self {
        Self { blocker: blocker.map(Into::into), ..self }
    }

    /// Marks an offer to make something of what was typed.
    pub fn offer(self) -> Self {
        Self { is_offer: true, ..self }
    }

    pub fn is_offer(&self) -> bool {
        self.is_offer
    }

    /// Lower is better; `None` is no match.
    fn rank(&self, typed: &str) -> Option<u8> {
        let label = self.label.to_lowercase();
        match () {
            () if self.is_offer => Some(4),
            () if label == typed => Some(0),
            () if label.starts_with(typed) => Some(1),
            () if !typed.split([' ', '_', '-', '$']).all(|word| label.contains(word)) => None,
            () if typed
                .split_whitespace()
                .all(|word| label.split(|c: char| !c.is_alphanumeric()).any(|own| own.starts_with(word))) =>
            {
                Some(2)
            }
            () => Some(3),
        }
    }
}

impl Search {
    pub fn new(typed: &str) -> Self {
        Self { typed: typed.into(), cursor: 0 }
    }

    /// Shows the field and the list, and returns what was picked. `items` is given what has been typed,
    /// and returns the items with the part of it that narrows them.
    pub fn show<T>(
        &mut self,
        ui: &mut Ui,
        hint: &str,
        items: impl FnOnce(&str) -> (Vec<Item<T>>, String),
    ) -> Option<T> {
        let id = Id::new("search field");
        let step = |key: Key| isize::from(ui.input_mut(|input| input.consume_key(Modifiers::NONE, key)));
        let moved = step(Key::ArrowDown) - step(Key::ArrowUp);
        let has_focus = ui.memory(|memory| memory.has_focus(id));
        let field = Field::new(id, "Search", &self.typed).hint(hint).focus(!has_focus && !ui.is_sizing_pass()).show(ui);
        let is_retyped = field.text.is_some();
        if let Some(text) = field.text {
            *self = Self::new(&text);
        }
        let (items, needle) = items(self.typed.trim());
        let needle = needle.to_lowercase();
        let mut ranked: Vec<(u8, Item<T>)> =
            items.into_iter().filter_map(|item| Some((item.rank(&needle)?, item))).collect();
        ranked.sort_by_key(|(rank, _)| *rank);
        let offers = ranked.partition_point(|(_, item)| !item.is_offer);
        ranked.drain(MOST_SHOWN.min(offers)..offers);
        self.cursor = self.cursor.saturating_add_signed(moved).min(ranked.len().saturating_sub(1));

        let mut picked = field.entered.then_some(self.cursor);
        let height = (ranked.len() as f32 * super::ROW).min(12.5 * super::ROW);
        egui::ScrollArea::vertical().min_scrolled_height(height).max_height(height).show(ui, |ui| {
            ui.spacing_mut().item_spacing.y = 0.0;
            for (index, (_, item)) in ranked.iter().enumerate() {
                let row =
                    Row::new(item.lead.clone(), &item.label).detail(&item.detail).blocked(item.blocker.as_deref());
                let response = row.selected(index == self.cursor).show(ui);
                if index == self.cursor && (moved != 0 || is_retyped) {
                    response.scroll_to_me(None);
                }
                picked = picked.or(response.clicked().then_some(index));
            }
        });
        match ranked.get(self.cursor) {
            None => {
                note(ui, if needle.is_empty() { "Type a few words, then press Enter." } else { "Nothing matches." })
            }
            Some((_, item)) => item.blocker.iter().for_each(|reason| note(ui, reason)),
        }
        let (_, item) = ranked.into_iter().nth(picked?).filter(|(_, item)| item.blocker.is_none())?;
        let begin = |words: &str| {
            *self = Self::new(words);
            Field::continue_with(ui, id, words);
            ui.ctx().request_repaint();
        };
        item.value.map_err(begin).ok()
    }
}

/// Opens a list under a button when it is clicked. `items` is given what has been typed.
pub fn picker<T>(button: &Response, hint: &str, items: impl FnOnce(&Ui, &str) -> Vec<Item<T>>) -> Option<T> {
    let id = Id::new("picker");
    let popup = Popup::from_toggle_button_response(button).close_behavior(PopupCloseBehavior::CloseOnClickOutside);
    let shown = popup.gap(2.0).show(|ui| {
        ui.set_width(310.0);
        let mut search: Search = ui.data(|data| data.get_temp(id)).filter(|_| !button.clicked()).unwrap_or_default();
        let outer = ui.new_child(egui::UiBuilder::new());
        let picked = search.show(ui, hint, |typed| (items(&outer, typed), typed.into()));
        ui.data_mut(|data| data.insert_temp(id, search));
        picked.inspect(|_| ui.close())
    });
    // Without its field, the next letters would be taken for the graph's keys.
    let back = Popup::default_response_id(button).with("back");
    if shown.is_some()
        && button.ctx.input(|input| input.key_pressed(Key::Escape))
        && let Some(field) = button.ctx.data_mut(|data| data.remove_temp::<Option<Id>>(back)).flatten()
    {
        button.ctx.memory_mut(|memory| memory.request_focus(field));
    } else if button.clicked() {
        button.ctx.data_mut(|data| data.remove::<Option<Id>>(back));
    }
    shown?.inner
}

/// Opens a button's list from the field that has the keys, to which Escape goes back.
pub fn open_picker(button: &Response) {
    button.ctx.data_mut(|data| data.remove::<Search>(Id::new("picker")));
    let field = button.ctx.memory(|memory| memory.focused());
    button.ctx.data_mut(|data| data.insert_temp(Popup::default_response_id(button).with("back"), field));
    Popup::open_id(&button.ctx, Popup::default_response_id(button));
}

/// Asks for a few words under a button when it is clicked. `offer` says what will be done with them.
pub fn ask(button: &Response, hint: &str, offer: impl Fn(&str) -> String) -> Option<String> {
    picker(button, hint, |_, typed| {
        let item = Item::new(egui_phosphor::regular::KEY_RETURN, offer(typed), typed.to_owned()).offer();
        (!typed.is_empty()).then_some(item).into_iter().collect()
    })
}
