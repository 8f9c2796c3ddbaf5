//! Spreads a burst of input over several frames.
//!
//! A slow frame gathers many events, and widgets see them all at once: the text typed after Enter would
//! land in the field that Enter was meant to leave, and a quick click would never be seen held down.

use std::collections::VecDeque;

use egui::{Event, Key};

#[derive(Default)]
pub struct Pacer {
    waiting: VecDeque<Event>,
    /// Frames for which keys are held back, while what the last step opened appears and takes the focus.
    settling: u8,
}

/// Whether an event may change what the next one means.
fn is_step(event: &Event) -> bool {
    match event {
        Event::PointerButton { .. } => true,
        Event::Key { pressed: true, key, modifiers, .. } => {
            modifiers.command
                || matches!(key, Key::Enter | Key::Tab | Key::Escape | Key::Delete | Key::Backspace | Key::F2 | Key::F5)
        }
        _ => false,
    }
}

impl Pacer {
    /// Leaves in `events` those for this frame. Returns whether more are waiting.
    pub fn pace(&mut self, events: &mut Vec<Event>) -> bool {
        self.waiting.extend(events.drain(..));
        self.settling = self.settling.saturating_sub(1);
        while let Some(event) = self.waiting.front() {
            let is_key = matches!(event, Event::Key { pressed: true, .. } | Event::Text(_) | Event::Paste(_));
            let has_typed = events.iter().any(|event| matches!(event, Event::Text(_) | Event::Paste(_)));
            let is_step = is_step(event);
            if (is_key && self.settling > 0) || (is_step && has_typed) {
                break;
            }
            let is_editing = matches!(event, Event::Key { key: Key::Backspace | Key::Delete, .. });
            events.extend(self.waiting.pop_front());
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
    fn text_on_either_side_of_enter_comes_in_frames_of_its_own_and_in_order() {
        let enter = Event::Key {
            key: Key::Enter,
            physical_key: None,
            pressed: true,
            repeat: false,
            modifiers: Default::default(),
        };
        let [a, b, c] = ["a", "b", "c"].map(|text| Event::Text(text.into()));
        let (mut pacer, mut events, mut frames) =
            (Pacer::default(), vec![a.clone(), b.clone(), enter.clone(), c.clone()], Vec::new());
        while pacer.pace(&mut events) || !events.is_empty() {
            frames.push(std::mem::take(&mut events));
        }
        assert_eq!(frames, [vec![a, b], vec![enter], vec![], vec![], vec![c]]);
    }
}
