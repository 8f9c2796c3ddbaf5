//! The control for each type of an entity's field.

use cartouche_editor::packs::Section;
use cartouche_editor::story::{CardKind, Source, Symbol, phrase, title_from};
use cartouche_editor::{Edit, settings};
use cartouche_formats::map::{Entity, Map};
use cartouche_formats::pack::FieldType;
use cartouche_formats::{Colour, Value};
use cartouche_runtime::battle::Side;
use cartouche_runtime::knowledge::label;
use cartouche_runtime::world::{self, name_of, sprite_of};
use egui::Ui;
use egui_phosphor::regular as icon;

use super::entity::Selected;
use super::{conditions, lists, living, page};
use crate::window::desk::{Aside, Desk};
use crate::window::theme::{TEAM_COLOURS, from_colour};
use crate::window::widgets::{self, Button, Field, Item, picker};

/// An empty text takes the field away.
fn set(entity: &mut Entity, field: &str, value: &Value) {
    match value.as_text() {
        Some("") => entity.fields.remove(field),
        _ => entity.fields.insert(field.into(), value.clone()),
    };
}

pub(super) fn show(ui: &mut Ui, desk: &mut Desk, map: &Map, selected: &Selected, field: &str, sort: FieldType) {
    let (name, project, art) = (label(field), desk.editor.project(), desk.editor.art());
    let shared = selected.shared(|entity| entity.fields.get(field));
    let (value, text) = (shared.flatten(), selected.first().text(field).filter(|_| shared.is_some()));
    let pick =
        |ui: &mut Ui, shown: Option<String>, none: &str, hint: &str, items: &dyn Fn(&Ui, &str) -> Vec<Item<String>>| {
            let shown = shown.unwrap_or(if shared.is_none() { "Mixed" } else { none }.into());
            let button = widgets::property(ui, &name, |ui| Button::choice(&name, &shown).show(ui));
            picker(&button, hint, |ui, typed| lists::or_none(none, items(ui, typed))).as_deref().map(Value::from)
        };
    let (plain, labelled) = (text.map(String::from), text.map(label));
    let named_in = |map: &Map| text.map(|id| map.entity(&id.into()).map_or("One that is gone".into(), name_of));
    let mut edits: Vec<Edit> = Vec::new();
    let new: Option<Value> = match sort {
        FieldType::Character => {
            let items = |ui: &Ui, typed: &str| {
                lists::cast(ui, desk, |name| name)
                    .into_iter()
                    .chain(
                        lists::uncast(desk)
                            .map(|name| Item::new(icon::USER, name, name.clone()).detail("joins the cast")),
                    )
                    .chain(lists::new_name(project, Symbol::Character(typed.into()), |name| name))
                    .collect()
            };
            let picked = pick(ui, plain, "Nobody in the cast", "Find someone, or name someone new", &items);
            edits.extend(picked.as_ref().and_then(|name| settings::add_character(project, art, name.as_text()?).ok()));
            picked
        }
        FieldType::Node => {
            pick(ui, plain, "Nothing to say", "Find a card", &|ui, _| lists::cards(ui, project, "", |title| title))
        }
        FieldType::Map => pick(ui, plain, "None", "Find a map", &|_, _| lists::maps(project)),
        FieldType::Entity => pick(ui, named_in(map), "None", "Find an entity", &|ui, _| {
            lists::entities(ui, desk, map, |id| !desk.tools.selection.contains(id))
        }),
        FieldType::Entrance => {
            let target = selected.shared(|entity| world::field(art.entity_kind(&entity.kind)?, entity, FieldType::Map));
            let Some(target) = target.flatten().and_then(|name| project.map(name)) else { return };
            pick(ui, named_in(target), "Its start", "Find where to arrive", &|ui, _| {
                lists::entities(ui, desk, target, |_| true)
            })
        }
        FieldType::Unit => pick(ui, labelled, "None", "Find a unit", &|ui, _| lists::defined(ui, desk, Section::Units)),
        FieldType::Army => {
            let borrowed = desk.editor.analysis().build.stand_in_army(Side::Defender);
            let borrowed = borrowed.filter(|_| selected.first().kind == world::ENCOUNTER_KIND);
            let none = borrowed.map_or("None".into(), |own| format!("{}, by default", label(own)));
            pick(ui, labelled, &none, "Find an army", &|ui, _| lists::defined(ui, desk, Section::Armies))
        }
        FieldType::Item => {
            let picked = pick(ui, labelled, "Nothing", lists::ITEM_HINT, &|_, typed| lists::items(desk, typed));
            edits.extend(picked.iter().filter_map(Value::as_text).flat_map(|item| lists::declare_item(desk, item)));
            picked
        }
        FieldType::Side => pick(ui, labelled, "Either", "Which side?", &|_, _| {
            Side::BOTH.map(|side| Item::new(icon::FLAG, label(side.name()), side.name().into())).into()
        }),
        FieldType::Battlefield => pick(ui, plain, "From the land", "Find a battle map", &|_, _| {
            project
                .maps()
                .filter(|(_, map)| map.battle.is_some())
                .map(|(name, _)| Item::new(icon::SWORD, name, name.into()))
                .collect()
        }),
        FieldType::Behaviour => pick(ui, labelled, "Stands still", "What does it do?", &|_, _| living::behaviours()),
        FieldType::Route => return living::route(ui, desk, map, selected),
        FieldType::Spawns => {
            pick(ui, plain, "None", "Find a table, or name a new one", &|_, typed| living::tables(project, typed))
        }
        FieldType::Sprite => pick(ui, labelled, "As usual", "Find a sprite", &|ui, _| lists::sprites(ui, desk)),
        FieldType::Emitter => pick(ui, labelled, "None", "Find an emitter", &|_, _| lists::emitters(desk, false)),
        FieldType::Clip => pick(ui, labelled, "Idle", "Find a clip", &|_, _| {
            let clips = desk
                .stage
                .clips(sprite_of(project, art, map, selected.first()))
                .into_iter()
                .filter(|clip| clip != "idle");
            clips.map(|clip| Item::new(icon::FILM_STRIP, label(&clip), clip)).collect()
        }),
        FieldType::Condition => {
            let none = if shared.is_none() { "Mixed" } else { "Always there" };
            let shown = text
                .map_or(none.into(), |text| format!("If {}", phrase::condition_text(text, desk.editor.knowledge())));
            let button = widgets::property(ui, &name, |ui| Button::choice(&name, &shown).show(ui));
            picker(&button, conditions::HINT, |_, typed| conditions::items_or_always(desk, typed))
                .map(|condition| condition.as_deref().unwrap_or_default().into())
        }
        FieldType::Colour => {
            let picked = widgets::property(ui, &name, |ui| team_buttons(ui, text.and_then(|text| text.parse().ok())));
            picked.map(|colour| colour.map(String::from).unwrap_or_default().as_str().into())
        }
        FieldType::Bool => {
            let mut is_set = value == Some(&Value::Bool(true));
            let words = match shared {
                None => "Mixed",
                Some(_) if is_set => "Yes",
                Some(_) => "No",
            };
            widgets::toggle(ui, &name, words, &mut is_set).then_some(Value::Bool(is_set))
        }
        FieldType::Number => {
            let mut number = if let Some(Value::Number(number)) = value {
                *number
            } else if field == "range" {
                world::range_of(selected.first()).into()
            } else {
                0.0
            };
            let drag = egui::DragValue::new(&mut number).prefix(if shared.is_none() { "Mixed: " } else { "" });
            let response = widgets::property(ui, &name, |ui| ui.add(drag));
            ui.ctx().accesskit_node_builder(response.id, |node| node.set_label(name.as_str()));
            (response.changed() && number.is_finite()).then_some(Value::Number(number))
        }
        _ => {
            let input =
                Field::new(egui::Id::new((selected.entities[0].0.as_str(), field)), &name, text.unwrap_or_default());
            widgets::property(ui, &name, |ui| input.hint(if shared.is_none() { "Mixed" } else { "" }).show(ui))
                .text
                .as_deref()
                .map(Value::from)
        }
    };
    let offers = |ui: &mut Ui, symbol: &str, words: &str| {
        widgets::property(ui, "", |ui| Button::new(symbol, words).plain().show(ui)).clicked()
    };
    match (new, sort, text) {
        (Some(new), ..) => {
            edits.extend(selected.edits(|entity| {
                // An entrance belongs to the map that it was chosen on.
                let fields = art.entity_kind(&entity.kind).into_iter().flat_map(|kind| &kind.fields);
                let entrances = fields
                    .filter(|(_, own)| **own == FieldType::Entrance && sort == FieldType::Map && value != Some(&new));
                entrances.for_each(|(entrance, _)| drop(entity.fields.remove(entrance)));
                set(entity, field, &new);
            }));
            selected.perform(desk, field, edits);
        }
        (None, FieldType::Node, _) if shared.is_some() && (text.is_some() || !matches!(field, "won" | "lost")) => {
            widgets::property(ui, "", |ui| talk_button(ui, desk, selected, field))
        }
        (None, FieldType::Entity, _) => {
            let is_on = desk.tools.linking.as_deref() == Some(field);
            let button = Button::new(icon::CROSSHAIR, if is_on { "Click it on the map" } else { "Pick on the map" })
                .plain()
                .on(is_on);
            if widgets::property(ui, "", |ui| button.show(ui)).clicked() {
                (desk.tools.tool, desk.tools.linking) =
                    (cartouche_editor::maps::Tool::Select, (!is_on).then(|| field.into()));
            }
        }
        (None, FieldType::Spawns, Some(name)) => living::table(ui, desk, name),
        (None, FieldType::Army, Some(name)) if offers(ui, icon::PENCIL_SIMPLE, "Edit the army") => {
            desk.inspect(Aside::Art(Section::Armies, name.into()))
        }
        (None, FieldType::Emitter, Some(name)) if offers(ui, icon::PENCIL_SIMPLE, "Edit the emitter") => {
            desk.inspect(Aside::Art(Section::Emitters, name.into()))
        }
        _ => {}
    }
}

/// The usual teams, and a well for any other colour. Clicking the chosen one gives no colour.
pub fn team_buttons(ui: &mut Ui, team: Option<Colour>) -> Option<Option<Colour>> {
    let mut picked: Option<Option<Colour>> = None;
    ui.allocate_ui_with_layout(
        egui::vec2(156.0, crate::window::theme::ROW),
        egui::Layout::left_to_right(egui::Align::Center),
        |ui| {
            ui.spacing_mut().item_spacing.x = 5.0;
            for (name, colour) in TEAM_COLOURS {
                let (rect, is_clicked) =
                    page::swatch(ui, egui::Vec2::splat(16.0), &format!("{name} team"), team == Some(colour));
                ui.painter().rect_filled(rect, 5.0, from_colour(colour));
                picked = is_clicked.then(|| (team != Some(colour)).then_some(colour)).or(picked);
            }
            let mut own = team.unwrap_or(Colour([128; 3]));
            ui.spacing_mut().interact_size = egui::vec2(24.0, 16.0);
            if ui.color_edit_button_srgb(&mut own.0).on_hover_text("Any colour").changed() {
                picked = Some(Some(own));
            }
        },
    );
    picked
}

fn talk_button(ui: &mut Ui, desk: &mut Desk, selected: &Selected, field: &str) {
    let title = selected.first().text(field);
    if let Some(title) = title.filter(|title| Source::find(desk.editor.project(), title).is_some()) {
        if Button::new(icon::PENCIL_SIMPLE, "Edit the talk").plain().show(ui).clicked() {
            desk.go_to_title(title);
        }
    } else if Button::new(icon::CHAT_TEARDROP_TEXT, "Write a talk").plain().show(ui).clicked() {
        let wanted = Some(title_from(&title.map_or_else(|| name_of(selected.first()), String::from)))
            .filter(|title| !title.is_empty());
        let position = desk.source().map_or(Some([0.0, 0.0]), |source| source.free_position(None));
        let speaker = selected.first().text("character");
        desk.add_card(CardKind::Talk, wanted.as_deref().unwrap_or("Talk"), position, speaker, |title| {
            selected.edits(|entity| set(entity, field, &title.into()))
        });
    }
}
