//! What the mouse does with each tool, in words.

use super::{MapTools, Tool};

impl MapTools {
    /// Pairs of a gesture and its effect.
    pub fn hint(&self) -> Vec<(&'static str, String)> {
        let (action, erase) = (self.paint.action(), format!("erase {}", self.paint.erases()));
        let (area, all) = (format!("{action} over the whole area"), format!("{action} wherever the map is like this"));
        let own: &[(&'static str, &str)] = match self.tool {
            _ if self.is_busy() => return vec![("Esc", "cancel".into())],
            _ if self.linking.as_deref() == Some(cartouche_formats::map::ROUTE_FIELD) => {
                &[("Click", "add a point"), ("Click the last", "take it back"), ("Esc", "finish")]
            }
            _ if self.linking.is_some() => &[("Click", "the entity to refer to"), ("Esc", "cancel")],
            tool if tool.selects_land() && self.area.is_some() => &[
                ("Drag it", "move"),
                ("Shift", "add"),
                ("Ctrl", "take away"),
                ("X Y Z", "flip, turn"),
                ("Esc", "select nothing"),
            ],
            Tool::Select => &[
                ("Click", "select"),
                ("Shift+click", "add"),
                ("Drag", "move, or select several"),
                ("Ctrl+drag", "place freely"),
            ],
            Tool::Marquee => &[("Drag", "select a rectangle")],
            Tool::Lasso => &[("Drag", "draw round what to select")],
            Tool::Wand => &[("Click", "select a wood, a lake or a field")],
            Tool::Pick => &[("Click", "pick up what is there")],
            Tool::Ruler => &[("Drag", "measure the cheapest walk")],
            Tool::Road => &[("Drag", "draw a road, with bridges where it needs them")],
            Tool::River => &[("Drag", "draw a river, from its source down")],
            Tool::Wall => &[("Drag", "build a wall or a fence, with gates at roads"), ("Shift+drag", "enclose")],
            Tool::Tree => &[("Click", "pin one tree or rock"), ("Drag", "move it"), ("Shift+click", "remove it")],
            Tool::Stamp if self.stamp.is_none() => &[("Ctrl+V", "paste, or choose a stamp in the palette")],
            Tool::Stamp => &[("Click", "stamp"), ("X Y", "flip"), ("Z", "turn"), ("Esc", "put it away")],
            Tool::Erase => &[("Drag", &erase), ("[ ]", "size")],
            _ if self.paint.is_placed() => &[("Click", &action), ("Z", "turn"), ("Ctrl+click", "place freely")],
            Tool::Fill => &[("Click", &area)],
            Tool::Replace => &[("Click", &all)],
            Tool::Brush => &[("Drag", &action), ("Shift+click", "line"), ("[ ]", "size")],
            Tool::Line | Tool::Rectangle | Tool::Ellipse => &[("Drag", &action)],
        };
        let always = [("Right-click", "pick"), ("Space+drag", "pan"), ("Wheel", "zoom")];
        own.iter().chain(&always).map(|&(gesture, effect)| (gesture, effect.into())).collect()
    }
}
