//! Which part of a sheet shows, and panning and zooming it.

use egui::emath::TSTransform;
use egui::{CursorIcon, Key, Pos2, Rangef, Rect, Sense, Ui, Vec2, vec2};

use crate::window::widgets;

pub const ZOOMS: Rangef = Rangef { min: 0.004, max: 1.5 };
/// A script opens no smaller than this, so that its cards can be read.
const READABLE: f32 = 0.8;
/// Room in points around the cards, and for the toolbars above them.
const MARGIN: Vec2 = vec2(36.0, 68.0);

#[derive(Default)]
pub struct Camera {
    /// The middle of the view, on the sheet, and the zoom. `None` until the sheet is first shown.
    aim: Option<(Pos2, f32)>,
    size_points: Vec2,
}

impl Camera {
    pub fn middle(&self) -> Option<Pos2> {
        self.aim.map(|(middle, _)| middle)
    }

    pub fn zoom(&self) -> f32 {
        self.aim.map_or(1.0, |(_, zoom)| zoom)
    }

    /// The part of the sheet that shows.
    pub fn view(&self) -> Rect {
        Rect::from_center_size(self.middle().unwrap_or_default(), self.size_points / self.zoom())
    }

    pub fn look_at(&mut self, view: Rect) {
        self.aim = Some((view.center(), ZOOMS.clamp((self.size_points / view.size()).min_elem())));
    }

    pub fn sheet_from_screen(&self, canvas: Rect) -> TSTransform {
        TSTransform::new(self.view().min.to_vec2() - canvas.min.to_vec2() / self.zoom(), self.zoom().recip())
    }

    pub fn fit(&mut self, bounds: Rect) {
        if self.size_points != Vec2::ZERO && bounds.is_positive() {
            self.aim = Some((
                bounds.center(),
                ((self.size_points - 2.0 * MARGIN) / bounds.size()).min_elem().clamp(ZOOMS.min, 1.0),
            ));
        }
    }

    /// Shows all of `bounds`, or from its top left as much as the `least` zoom allows, with `first` in view.
    pub fn open_on(&mut self, bounds: Rect, first: Rect, least: f32) {
        self.fit(bounds);
        if self.zoom() < least {
            let middle = bounds.min + (self.size_points / 2.0 - MARGIN) / least;
            self.aim = Some((middle.min(bounds.center()), least));
            self.reveal(first);
        }
    }

    pub fn pan(&mut self, on_sheet: Vec2) {
        self.aim = self.aim.map(|(middle, zoom)| (middle + on_sheet, zoom));
    }

    /// Centres a card that is out of view, and else pans no further than it takes to show it.
    /// Of one that is too large, the top left shows.
    pub fn reveal(&mut self, card: Rect) {
        if !self.view().intersects(card) {
            self.pan(card.center() - self.view().center());
        }
        let view = self.view().shrink2(MARGIN.min(self.size_points / 10.0) / self.zoom());
        self.pan((card.max - view.max).max(Vec2::ZERO).min(card.min - view.min));
    }

    /// Answers the wheel and Space+drag. A sheet opens whole if it can be read so, and else on `first`.
    pub fn steer(&mut self, ui: &Ui, canvas: Rect, bounds: Rect, first: Rect, has_keys: bool) {
        let before = std::mem::replace(&mut self.size_points, canvas.size().max(Vec2::splat(1.0)));
        // As a page does, it keeps its top left when its panel is resized.
        self.pan((self.size_points - before) / 2.0 / self.zoom());
        if self.aim.is_none() {
            self.open_on(bounds, first, READABLE);
        }
        if let Some(pointer) = widgets::pointer_in(ui, canvas) {
            // Taken out of the input, since egui's scene would pan by it.
            let scroll = ui.input_mut(|input| std::mem::take(&mut input.smooth_scroll_delta));
            // A sheet can be seen whole, but never shrinks to nothing.
            let least =
                ((self.size_points - 2.0 * MARGIN) / bounds.size()).min_elem().min(self.zoom()).clamp(ZOOMS.min, 0.1);
            let (held, zoom) = (
                self.sheet_from_screen(canvas) * pointer,
                (self.zoom() * (scroll.y / 260.0).exp2()).clamp(least, ZOOMS.max),
            );
            if scroll != Vec2::ZERO {
                self.aim = Some((held + (canvas.center() - pointer - vec2(scroll.x, 0.0)) / zoom, zoom));
            }
        }
        if has_keys && ui.input(|input| input.key_down(Key::Space)) {
            let cover = egui::Area::new(egui::Id::new("graph pan")).fixed_pos(canvas.min).constrain(false);
            let response = cover.show(ui.ctx(), |ui| ui.allocate_response(canvas.size(), Sense::drag())).inner;
            self.pan(-response.on_hover_cursor(CursorIcon::Grabbing).drag_delta() / self.zoom());
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn revealing_a_card_pans_only_when_it_is_out_of_view() {
        let mut camera = Camera { aim: Some((Pos2::ZERO, 1.0)), size_points: vec2(1000.0, 800.0) };
        let card = Rect::from_min_size(Pos2::ZERO, vec2(288.0, 100.0));
        camera.reveal(card);
        assert_eq!(camera.middle(), Some(Pos2::ZERO));
        for far in [vec2(3000.0, -2000.0), vec2(-3000.0, 2000.0)] {
            camera.reveal(card.translate(far));
            assert!(camera.view().contains_rect(card.translate(far)));
        }
    }
}
