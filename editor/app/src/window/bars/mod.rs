//! The bars above and below the panels, and the messages that float over them.

mod status;
mod toasts;
mod top;

pub use status::status;
pub use toasts::Toasts;
pub use top::{menu_row, top};

use super::theme::tokens;

pub fn frame(ui: &egui::Ui) -> egui::Frame {
    egui::Frame::new().fill(tokens(ui).chrome).inner_margin(egui::Margin::symmetric(8, 0))
}
