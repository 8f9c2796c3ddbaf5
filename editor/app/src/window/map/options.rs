//! The bar over the canvas, with the options of the tool in hand.

use cartouche_editor::maps::{ENTITIES, LARGEST_BRUSH, MapTools, Symmetry, Tip, Tool, Turn};
use cartouche_formats::map::{LayerId, Map};
use cartouche_runtime::art::NO_COVER;
use cartouche_runtime::knowledge::{label, words};
use egui::Ui;
use egui_phosphor::regular as icon;

use super::palette::listed_layers;
use crate::window::command::Command;
use crate::window::desk::Desk;
use crate::window::theme::GAP;
use crate::window::widgets::{self, Button, Item, Slider, counted, picker};

const HEIGHT: f32 = 36.0;

/// Always of one height, so that the map does not jump as the tool changes.
pub fn show(ui: &mut Ui, desk: &mut Desk) {
    let Some(map) = desk.open_map().map(|(_, map)| map.clone()) else { return };
    let (_, rect) = ui.allocate_space(egui::vec2(ui.available_width(), HEIGHT));
    let layout = egui::Layout::left_to_right(egui::Align::Center);
    let ui = &mut ui.new_child(egui::UiBuilder::new().max_rect(rect.shrink2(egui::vec2(GAP, 0.0))).layout(layout));
    egui::ScrollArea::horizontal().id_salt("tool options").show(ui, |ui| {
        ui.spacing_mut().item_spacing.x = 3.0;
        let tool = desk.tools.tool;
        let holds_entity = tool.paints() && desk.tools.paint.is_placed();
        let lays = tool.paints() || matches!(tool, Tool::Erase | Tool::Road | Tool::River | Tool::Wall | Tool::Stamp);
        if lays && desk.tools.area.is_some() {
            let button = Button::new(icon::X, "In the selection")
                .on(true)
                .tip("Paint stays inside the selection. Click to select nothing.");
            if button.show(ui).clicked() {
                desk.tools.deselect();
            }
        }
        if !holds_entity {
            brush(ui, &mut desk.tools);
        }
        if tool == Tool::Select || holds_entity {
            let button = Button::new(icon::MAGNET, "Snap to cells")
                .on(desk.tools.snaps)
                .tip("Hold Ctrl to do the opposite for one move");
            desk.tools.snaps ^= button.show(ui).clicked();
        }
        if desk.tools.can_turn() && (!lays || holds_entity || !desk.tools.has_selection()) {
            for turn in [Turn::FlipAcross, Turn::FlipDown, Turn::Anticlockwise, Turn::Clockwise] {
                Command::Turn(turn).show_tool(ui, desk);
            }
        }
        if !lays && desk.tools.has_selection() {
            let is_alone = desk.tools.area.is_none() && desk.tools.selection.len() == 1;
            let save = if is_alone { "Save as a template" } else { "Save as a stamp" };
            Command::SaveStamp.show_as(ui, desk, Command::SaveStamp.labelled(save));
            desk.tools.area.iter().for_each(|area| _ = ui.weak(counted(area.count(), "cell")));
        }
        if lays {
            symmetry(ui, &mut desk.tools, &map);
        }
        if lays || tool.selects_land() {
            limits(ui, &mut desk.tools, &map);
        }
        match tool {
            Tool::Ruler => widgets::note(ui, "Drag between two cells to see the cheapest walk and its cost."),
            Tool::Tree => widgets::note(ui, "Drag a tree, rock or shrub to pin and move it. Shift+click removes it."),
            Tool::Pick => widgets::note(ui, "Click the map to paint with what is there."),
            _ => {}
        }
    });
}

fn brush(ui: &mut Ui, MapTools { tool, brush, .. }: &mut MapTools) {
    let percent =
        |name: &'static str, least: f32, width: f32| Slider::new(name, least..=1.0).percent().titled().width(width);
    if tool.has_size() {
        Slider::new("Size", 1.0..=LARGEST_BRUSH as f32).titled().width(66.0).show(ui, &mut brush.size);
        for (tip, symbol, name) in [
            (Tip::Round, icon::CIRCLE, "Round tip"),
            (Tip::Square, icon::SQUARE, "Square tip"),
            (Tip::Diamond, icon::DIAMOND, "Diamond tip"),
        ] {
            if Button::icon(symbol, name).on(brush.tip == tip).show(ui).clicked() {
                brush.tip = tip;
            }
        }
    }
    if tool.has_size() || matches!(tool, Tool::Rectangle | Tool::Ellipse) {
        percent("Ragged", 0.0, 98.0).show(ui, &mut brush.ragged);
    }
    if tool.paints() || *tool == Tool::Erase {
        percent("Density", 0.05, 98.0).show(ui, &mut brush.density);
    }
    if matches!(tool, Tool::Rectangle | Tool::Ellipse) {
        brush.is_hollow ^= Button::new(icon::BOUNDING_BOX, "Outline only").on(brush.is_hollow).show(ui).clicked();
    }
}

fn symmetry(ui: &mut Ui, tools: &mut MapTools, map: &Map) {
    let look = |symmetry: Symmetry| -> (&'static str, String) {
        match symmetry {
            Symmetry::None => (icon::BUTTERFLY, "No symmetry".into()),
            Symmetry::LeftAndRight => (icon::SQUARE_SPLIT_HORIZONTAL, "Mirror left and right".into()),
            Symmetry::TopAndBottom => (icon::SQUARE_SPLIT_VERTICAL, "Mirror top and bottom".into()),
            Symmetry::FourCorners => (icon::SQUARES_FOUR, "Mirror four ways".into()),
            Symmetry::Round(times) => (icon::PINWHEEL, format!("Rotate for {times} players")),
        }
    };
    let all = Symmetry::all(map.grid());
    if !all.contains(&tools.symmetry) {
        tools.symmetry = Symmetry::None;
    }
    let (symbol, name) = look(tools.symmetry);
    let is_on = tools.symmetry != Symmetry::None;
    let button = Button::new(symbol, if is_on { &name } else { "Symmetry" }).named("Symmetry").on(is_on).show(ui);
    let items = |_: &Ui, _: &str| {
        all.into_iter().map(|symmetry| Item::new(look(symmetry).0, look(symmetry).1, symmetry)).collect()
    };
    tools.symmetry = picker(&button, "Repeat each stroke", items).unwrap_or(tools.symmetry);
}

fn limits(ui: &mut Ui, MapTools { limits, .. }: &mut MapTools, map: &Map) {
    let name = |layer: &str, value: &str| match (layer, value) {
        ("cover", NO_COVER) => "On bare ground".into(),
        ("height", _) => format!("At height {value}"),
        ("biome", _) => format!("In {}", words(value)),
        ("ground" | "cover", _) => format!("On {}", words(value)),
        _ => format!("Where {} is {value}", words(layer)),
    };
    let shown = limits.under.as_ref().map_or("On anything".into(), |(layer, value)| name(layer, value));
    let button = Button::new(icon::FUNNEL_SIMPLE, &shown).named("Only on").on(limits.under.is_some());
    let items = |_: &Ui, _: &str| {
        let own = map.layers().filter(|(id, layer)| !id.is_standard() && layer.sheet().is_none()).map(|(id, _)| id);
        let layers = [LayerId::GROUND, LayerId::COVER, LayerId::BIOME, LayerId::HEIGHT]
            .into_iter()
            .chain(own)
            .map(|id| map.layer(id));
        let values = layers.flat_map(|layer| layer.legend().map(|value| (layer.name(), value)));
        let items = values.map(|(layer, value)| {
            Item::new(icon::FUNNEL_SIMPLE, name(layer, value), Some((layer.into(), value.to_string()))).detail(layer)
        });
        [Item::new(icon::X, "On anything", None)].into_iter().chain(items).collect()
    };
    if let Some(under) = picker(&button.tip("Work only on what is already there").show(ui), "Such as: grass", items) {
        limits.under = under;
    }

    let shown = limits.layer.as_deref().map_or("All layers".into(), |layer| format!("{} only", label(layer)));
    let button = Button::new(icon::STACK, &shown).named("Only the layer").on(limits.layer.is_some());
    let items = |_: &Ui, _: &str| {
        let items = listed_layers(map).into_iter().map(|layer| {
            Item::new(
                if layer == ENTITIES { icon::USERS } else { icon::STACK_SIMPLE },
                format!("{} only", label(layer)),
                Some(layer.into()),
            )
        });
        [Item::new(icon::X, "All layers", None)].into_iter().chain(items).collect()
    };
    if let Some(layer) = picker(&button.tip("Change one layer and leave the rest").show(ui), "Find a layer", items) {
        limits.layer = layer;
    }
}
