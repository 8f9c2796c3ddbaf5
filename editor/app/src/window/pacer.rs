//! Spreads a burst of input over several frames.
//!
//! A slow frame gathers many events, and widgets see them all at once: the text typed after Enter would
//! land in the field that Enter was meant to leave, and a quick click would never be seen held down.

use std::collections::VecDeque;

use egui::{Event, Key, RawInput};

#[derive(Default)]
pub struct Pacer {
    /// Each with the time at which it came.
    waiting: VecDeque<(Event, Option<f64>)>,
    /// Frames for which keys are held back, while what the last step opened appears and takes the focus.
    settling: u8,
}

/// Whether an event may change what the next one means.
fn is_step(event: &Event) -> bool {
    match event {
        Event::PointerButton { .. } => true,
        // It may open a row's menu.
        Event::Text(text) => text == "/",
        Event::Key { pressed: true, key, modifiers, .. } => {
            modifiers.command
                || matches!(key, Key::Enter | Key::Tab | Key::Escape | Key::Delete | Key::Backspace | Key::F2 | Key::F5)
        }
        _ => false,
    }
}

impl Pacer {
    /// Leaves in `input` the events for this frame. Returns whether more are waiting.
    pub fn pace(&mut self, RawInput { events, time, .. }: &mut RawInput) -> bool {
        self.waiting.extend(events.drain(..).map(|event| (event, *time)));
        // The clock waits too, or slow frames would stretch a double click into two single ones.
        *time = self.waiting.front().map_or(*time, |(_, came)| *came);
        self.settling = self.settling.saturating_sub(1);
        while let Some((event, _)) = self.waiting.front() {
            let is_key = matches!(event, Event::Key { pressed: true, .. } | Event::Text(_) | Event::Paste(_));
            let has_typed = events.iter().any(|event| matches!(event, Event::Text(_) | Event::Paste(_)));
            let is_step = is_step(event);
            if (is_key && self.settling > 0) || (is_step && has_typed) {
                break;
            }
            let is_editing = matches!(event, Event::Key { key: Key::Backspace | Key::Delete, .. });
            events.extend(self.waiting.pop_front().map(|(event, _)| event));
            if is_step {
                self.settling = if is_editing { 0 } else { 3 };
                break;
            }
        }
        !self.waiting.is_empty() || self.settling > 0
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn text_on_either_side_of_enter_or_a_slash_comes_in_frames_of_its_own_and_in_order() {
        let enter = Event::Key {
            key: Key::Enter,
            physical_key: None,
            pressed: true,
            repeat: false,
            modifiers: Default::default(),
        };
        let [a, b, c, slash] = ["a", "b", "c", "/"].map(|text| Event::Text(text.into()));
        for step in [enter, slash] {
            let events = vec![a.clone(), b.clone(), step.clone(), c.clone()];
            let mut input = RawInput { events, time: Some(0.0), ..RawInput::default() };
            let (mut pacer, mut frames) = (Pacer::default(), Vec::new());
            while pacer.pace(&mut input) || !input.events.is_empty() {
                assert_eq!(input.time.replace(9.0), Some(0.0));
                frames.push(std::mem::take(&mut input.events));
            }
            assert_eq!(frames, [vec![a.clone(), b.clone()], vec![step], vec![], vec![], vec![c.clone()]]);
        }
    }
}
