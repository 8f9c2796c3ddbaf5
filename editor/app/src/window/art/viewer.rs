//! The asset viewer: one sprite, biome, cover, entity kind, emitter or motion, drawn as the game draws it.

use cartouche_editor::maps::{Paint, sampler};
use cartouche_editor::packs::Section;
use cartouche_formats::Colour;
use cartouche_formats::look::Projection;
use cartouche_formats::map::{Cell, Entity, Facing, Map};
use cartouche_runtime::art::{Art, ROAD, Shelf, WATER};
use cartouche_runtime::hud::Lens;
use cartouche_runtime::knowledge::label;
use cartouche_runtime::render::{Camera, Figure, Scene};
use cartouche_runtime::world::figure_of;
use egui::{Align2, FontId, Rect, Stroke, Ui};
use egui_phosphor::regular as icon;
use glam::{Vec2, vec2};

use crate::window::desk::Desk;
use crate::window::inspector::{facing_buttons, team_buttons};
use crate::window::map::Plinth;
use crate::window::theme::{GAP, ON_MAP, SMALL, to_colour, tokens};
use crate::window::widgets::{self, Button, Item, Slider, picker};

/// Motions are shown on this sprite.
const MODEL: &str = "troop-spearman";

pub struct Viewer {
    plinth: Plinth,
    biome: String,
    ground: String,
    clip: String,
    facing: Facing,
    team: Option<Colour>,
    hour: f32,
    plays: bool,
    shows_points: bool,
}

impl Default for Viewer {
    fn default() -> Self {
        Self {
            plinth: Plinth::default(),
            biome: "temperate".into(),
            ground: "grass".into(),
            clip: String::new(),
            facing: Facing::East,
            team: None,
            hour: 12.0,
            plays: true,
            shows_points: true,
        }
    }
}

impl Viewer {
    pub fn show(&mut self, ui: &mut Ui, desk: &mut Desk, section: Section, name: &str) {
        let art = &desk.editor.art().clone();
        let (mut map, mut figures) = self.cast(desk, art, section, name);
        let sprite = figures
            .first()
            .filter(|_| matches!(section, Section::Sprites | Section::Entities))
            .map(|figure| figure.sprite.as_str());
        ui.horizontal_wrapped(|ui| self.controls(ui, desk, section, sprite));
        let rect = ui.available_rect_before_wrap().with_min_y(ui.cursor().top() + GAP / 2.0);
        if rect.size().min_elem() < 16.0 {
            return;
        }

        map.sky.hour = self.hour;
        let viewport = vec2(rect.width(), rect.height());
        let near = |focus: Vec2, cells: f32| Camera {
            focus: focus - vec2(0.0, 0.7),
            cell_size: viewport.min_element() / cells,
            viewport,
            projection: Projection::Tilted,
        };
        let camera = match section {
            Section::Biomes => Camera::framing(&map, viewport, Projection::Tilted),
            Section::Covers => near(Vec2::splat(4.0), 4.5),
            Section::Emitters | Section::Motions => {
                near(Plinth::MIDDLE, if map.sky.weather.is_some() { 9.0 } else { 3.0 })
            }
            _ => {
                spread(desk, &map, &mut figures, rect);
                Plinth::framing(&desk.stage, art, &map, &figures, rect, 240.0)
            }
        };
        let time = self.plinth.clock.tick(ui, self.plays);
        let scene = Scene {
            figures: &figures,
            time,
            look: desk.editor.project().look(),
            background: to_colour(tokens(ui).canvas).0,
            ..Scene::new(&map, camera)
        };
        self.plinth.paint(ui, rect, &desk.stage, scene);
        if self.shows_points && section == Section::Sprites {
            let lens = Lens { map: &map, art, camera, rect };
            for figure in &figures {
                points(ui, desk, &lens, figure, time);
                drag_anchor(ui, desk, &lens, figure);
            }
        }
    }

    /// The land, and who stands on it.
    fn cast(&self, desk: &Desk, art: &Art, section: Section, name: &str) -> (Map, Vec<Figure>) {
        let mut map = Plinth::plain(art, &self.biome, &self.ground);
        let variants = |model: Figure| -> Vec<Figure> {
            let model = Figure { clip: self.clip.clone(), facing: self.facing, team: self.team, ..model };
            (0..art.variants(Shelf::Sprites, &model.sprite).len().max(1) as u32)
                .map(|variant| Figure { variant, ..model.clone() })
                .collect()
        };
        let figures = match section {
            Section::Biomes => return (sampler(art, name), Vec::new()),
            Section::Covers => return (Paint::Cover(name.into()).swatch(art, &self.biome), Vec::new()),
            Section::Sprites => variants(Figure::new(name, Plinth::MIDDLE)),
            Section::Entities => {
                let entity = Entity::new(name, Cell::new(Plinth::MIDDLE.x as i32, Plinth::MIDDLE.y as i32));
                variants(figure_of(desk.editor.project(), art, &map, &name.into(), &entity))
            }
            Section::Emitters if art.definitions().emitters.get(name).is_some_and(|emitter| emitter.weather) => {
                map.sky.weather = Some(name.into());
                Vec::new()
            }
            Section::Emitters => {
                vec![Figure { emitter: Some(name.into()), opacity: 0.0, ..Figure::new(MODEL, Plinth::MIDDLE) }]
            }
            _ => vec![Figure { clip: name.into(), ..Figure::new(MODEL, Plinth::MIDDLE) }],
        };
        (map, figures)
    }

    fn controls(&mut self, ui: &mut Ui, desk: &Desk, section: Section, sprite: Option<&str>) {
        ui.spacing_mut().item_spacing.x = 3.0;
        let (symbol, action) =
            if self.plays { (icon::PAUSE, "Pause the viewer") } else { (icon::PLAY, "Play the viewer") };
        self.plays ^= Button::icon(symbol, action).show(ui).clicked();
        Slider::new("Hour", 0.0..=24.0).decimals(1).titled().width(84.0).show(ui, &mut self.hour);
        if section != Section::Biomes {
            let button = Button::new(icon::PLANT, &format!("{}, {}", label(&self.biome), self.ground))
                .named("Ground to show it on")
                .plain()
                .show(ui);
            let items = |_: &Ui, _: &str| {
                let grounds = desk.editor.art().biomes().flat_map(|(biome, own)| {
                    own.grounds.keys().map(String::as_str).chain([ROAD, WATER]).map(move |ground| (biome, ground))
                });
                grounds
                    .map(|(biome, ground)| {
                        Item::new(icon::PLANT, format!("{}, {ground}", label(biome)), (biome.clone(), ground.into()))
                    })
                    .collect()
            };
            if let Some(picked) = picker(&button, "Find a biome or a ground", items) {
                (self.biome, self.ground) = picked;
            }
        }
        let Some(sprite) = sprite else { return };
        let clips = desk.stage.clips(sprite);
        if !clips.contains(&self.clip) {
            self.clip.clear();
        }
        let button = Button::new(icon::FILM_STRIP, &label(if self.clip.is_empty() { "idle" } else { &self.clip }))
            .named("Clip to show")
            .plain()
            .show(ui);
        let items =
            |_: &Ui, _: &str| clips.into_iter().map(|clip| Item::new(icon::FILM_STRIP, label(&clip), clip)).collect();
        if let Some(clip) = picker(&button, "Find a clip", items) {
            self.clip = clip;
        }
        if section == Section::Sprites {
            self.shows_points ^= Button::icon(icon::CROSSHAIR, "Show the anchor and attachment points")
                .on(self.shows_points)
                .show(ui)
                .clicked();
        }
        self.facing = facing_buttons(ui, Some(self.facing)).unwrap_or(self.facing);
        self.team = team_buttons(ui, self.team).unwrap_or(self.team);
    }
}

/// Stands the variants apart, in as many rows as suit the room.
fn spread(desk: &Desk, map: &Map, figures: &mut [Figure], rect: Rect) {
    let camera =
        Camera { focus: Plinth::MIDDLE, cell_size: 1.0, viewport: Vec2::ONE, projection: Projection::Orthographic };
    let lens = Lens { map, art: desk.editor.art(), camera, rect };
    let at_rest =
        |figure: &Figure| desk.stage.figure_rect(&lens, &Figure { clip: String::new(), ..figure.clone() }).size();
    let size = figures.iter().map(at_rest).fold(egui::Vec2::splat(0.2), egui::Vec2::max) * egui::vec2(1.08, 1.45);
    let columns = (figures.len() as f32 * rect.aspect_ratio() * size.y / size.x)
        .sqrt()
        .ceil()
        .clamp(1.0, figures.len().max(1) as f32);
    let rows = (figures.len() as f32 / columns).ceil();
    let columns = (figures.len() as f32 / rows).ceil();
    for (index, figure) in figures.iter_mut().enumerate() {
        let slot = vec2(index as f32 % columns, (index as f32 / columns).floor());
        figure.position += (slot - (vec2(columns, rows) - 1.0) / 2.0) * vec2(size.x, size.y);
    }
}

fn drag_anchor(ui: &Ui, desk: &mut Desk, lens: &Lens<'_>, figure: &Figure) {
    let cross = Rect::from_center_size(lens.screen(figure.position), egui::Vec2::splat(18.0));
    let response = ui.interact(cross, ui.id().with(("anchor", figure.variant)), egui::Sense::DRAG);
    response.widget_info(|| egui::WidgetInfo::labeled(egui::WidgetType::Other, true, "Anchor handle"));
    let response = response.on_hover_cursor(egui::CursorIcon::Move).on_hover_text("Drag the anchor");
    let by = response.drag_delta() / desk.stage.figure_rect(lens, figure).size();
    if by != egui::Vec2::ZERO && by.is_finite() {
        let mut sprite = lens.art.sprite(&figure.sprite).clone();
        let across = if figure.facing == Facing::West { -by.x } else { by.x };
        sprite.anchor = [sprite.anchor[0] + across, sprite.anchor[1] + by.y]
            .map(|part| (part.clamp(0.0, 1.0) * 1000.0).round() / 1000.0);
        desk.define(Section::Sprites, &figure.sprite, &sprite);
    }
}

fn points(ui: &Ui, desk: &Desk, lens: &Lens<'_>, figure: &Figure, time: f32) {
    let (painter, anchor) = (ui.painter_at(lens.rect), lens.screen(figure.position));
    for stroke in [Stroke::new(3.5, ON_MAP.shadow), Stroke::new(1.5, ON_MAP.strong)] {
        [egui::Vec2::X, egui::Vec2::Y]
            .into_iter()
            .for_each(|way| _ = painter.line_segment([anchor - way * 7.0, anchor + way * 7.0], stroke));
    }
    for (name, place) in desk.stage.outline(lens, figure, time).points {
        let place = lens.rect.min + egui::vec2(place.x, place.y);
        painter.circle(place, 3.5, ON_MAP.accent, Stroke::new(1.0, ON_MAP.chrome));
        let galley = widgets::clipped(ui, &name, FontId::proportional(SMALL), 120.0, 1);
        let tag = Align2::LEFT_CENTER.anchor_size(place + egui::vec2(10.0, 0.0), galley.size());
        painter.rect_filled(tag.expand2(egui::vec2(4.0, 1.0)), 4.0, ON_MAP.chrome.gamma_multiply(0.8));
        painter.galley(tag.min, galley, ON_MAP.accent);
    }
}
