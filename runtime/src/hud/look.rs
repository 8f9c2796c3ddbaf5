//! The colours of the game's screen.

use egui::Color32;

pub const NIGHT: Color32 = Color32::from_rgb(16, 19, 26);
pub const PANEL: Color32 = Color32::from_rgba_premultiplied(19, 22, 29, 240);
pub const PLATE: Color32 = Color32::from_rgb(62, 70, 88);
pub const HOVER: Color32 = Color32::from_rgba_premultiplied(46, 36, 20, 50);
pub const VEIL: Color32 = Color32::from_black_alpha(170);
pub const TEXT: Color32 = Color32::from_rgb(240, 234, 220);
pub const NARRATION: Color32 = Color32::from_rgb(200, 204, 212);
pub const FAINT: Color32 = Color32::from_rgb(140, 146, 160);
pub const GOLD: Color32 = Color32::from_rgb(232, 176, 90);
pub const LEARNED: Color32 = Color32::from_rgb(128, 190, 240);
pub const GOOD: Color32 = Color32::from_rgb(140, 205, 140);
pub const BAD: Color32 = Color32::from_rgb(240, 135, 120);
pub const ESSENCE: Color32 = Color32::from_rgb(190, 150, 245);
/// The attacker's and the defender's.
pub const SIDES: [Color32; 2] = [Color32::from_rgb(74, 130, 222), Color32::from_rgb(214, 78, 68)];

pub fn of(cartouche_formats::Colour([red, green, blue]): cartouche_formats::Colour) -> Color32 {
    Color32::from_rgb(red, green, blue)
}
