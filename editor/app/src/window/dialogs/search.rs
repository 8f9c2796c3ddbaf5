//! The search box, which finds anything in the project and, after `>`, runs any command.

use cartouche_editor::maps::{Paint, SETTLEMENTS, Stamp};
use cartouche_editor::story::{CardKind, Source, shown_words};
use cartouche_editor::{Place, Spot, tiled};
use cartouche_formats::FilePath;
use cartouche_runtime::knowledge::{label, words};
use cartouche_runtime::world::{ENCOUNTER_KIND, name_of};
use egui::{Align2, Context, Frame, Id, Modal, Ui, vec2};
use egui_phosphor::regular as icon;

use super::Answer;
use crate::window::command::{self, Command};
use crate::window::desk::{Aside, Desk, Mode, Reveal};
use crate::window::dock::Pane;
use crate::window::graph::look_of;
use crate::window::widgets::{self, Item, Search};

/// Lines are searched only once this many characters have been typed.
const SHORTEST_PHRASE: usize = 3;

const MOST_LINES: usize = 20_000;

enum Found {
    Command(Command),
    Place(Place),
    /// The cursor goes into it.
    Line(FilePath, usize),
    Aside(Aside),
    /// It is taken up, to be laid on the open map.
    Stamp(&'static Stamp),
    Kind(String),
}

pub fn show(context: &Context, search: &mut Search, desk: &mut Desk) -> Answer {
    let id = Id::new("search");
    let area = Modal::default_area(id).anchor(Align2::CENTER_TOP, vec2(0.0, 80.0)).fade_in(false);
    let shown =
        Modal::new(id).area(area).frame(Frame::window(&context.global_style()).inner_margin(10)).show(context, |ui| {
            ui.set_width(600.0);
            let outer = ui.new_child(egui::UiBuilder::new());
            search.show(ui, "Find a map, card, character or line. Type > for commands", |typed| {
                match typed.strip_prefix('>') {
                    Some(rest) => (commands(context, desk).collect(), rest.trim().into()),
                    None => (
                        things(&outer, desk, typed)
                            .into_iter()
                            .chain(commands(context, desk).filter(|_| !typed.is_empty()))
                            .collect(),
                        typed.into(),
                    ),
                }
            })
        });
    let should_close = shown.should_close();
    match shown.inner {
        Some(Found::Command(command)) => desk.commands.push(command),
        Some(Found::Place(place)) => {
            desk.go_to(place);
            desk.wishes.needs_canvas = true;
        }
        Some(Found::Line(file, offset)) => {
            desk.go_to(Place { file, spot: Spot::Offset(offset) });
            (desk.wishes.needs_canvas, desk.wishes.reveal) = (true, Some(Reveal::Words(offset)));
        }
        Some(Found::Aside(aside)) => desk.inspect(aside),
        Some(Found::Stamp(stamp)) => {
            desk.set_mode(Mode::Map);
            desk.tools.hold_stamp(stamp.clone());
            desk.wishes.pane = Some(Pane::Canvas);
        }
        Some(Found::Kind(kind)) => {
            desk.set_mode(Mode::Map);
            desk.tools.hold_suitably(desk.editor.art(), Paint::Entity { kind, preset: None });
            desk.wishes.pane = Some(Pane::Canvas);
        }
        None if should_close => {}
        None => return Answer::Stay,
    }
    Answer::Close
}

fn commands(context: &Context, desk: &Desk) -> impl Iterator<Item = Item<Found>> {
    command::entries().map(|entry| {
        Item::new(entry.icon, entry.label, Found::Command(entry.command))
            .detail(entry.key_text(context))
            .blocked(entry.command.blocker(desk))
    })
}

fn things(ui: &Ui, desk: &Desk, typed: &str) -> Vec<Item<Found>> {
    let project = desk.editor.project();
    // Only the cards that hold this are read for their lines.
    let longest =
        typed.split(|c: char| !c.is_alphanumeric()).max_by_key(|word| word.len()).unwrap_or_default().to_lowercase();
    let at = |file: &FilePath, spot: Spot| Found::Place(Place { file: file.clone(), spot });
    let (mut items, mut lines): (Vec<Item<Found>>, Vec<Item<Found>>) = Default::default();
    let maps = |are_rooms: bool| {
        let (symbol, sort) = if are_rooms { (icon::DOOR, "room") } else { (icon::MAP_TRIFOLD, "map") };
        let maps = project.maps().filter(move |(_, map)| map.room.is_some() == are_rooms);
        maps.map(move |(name, _)| Item::new(symbol, name, at(&FilePath::map(name), Spot::Whole)).detail(sort))
    };
    items.extend(maps(false));
    items.extend(
        project
            .scripts()
            .map(|(file, _)| Item::new(icon::FILE_TEXT, file.stem(), at(file, Spot::Whole)).detail("script")),
    );
    for Source { file, script } in Source::all(project) {
        for node in script.nodes() {
            let (title, (symbol, ..)) = (node.title(), look_of(ui, CardKind::of(node)));
            items.push(
                Item::new(symbol, title, at(file, Spot::Offset(node.span.start)))
                    .detail(format!("card in {}", file.stem())),
            );
            if typed.chars().count() < SHORTEST_PHRASE
                || lines.len() > MOST_LINES
                || !script.slice(&node.span).to_lowercase().contains(&longest)
            {
                continue;
            }
            let spoken = node.lines();
            lines.extend(spoken.map(|line| {
                Item::new(
                    icon::QUOTES,
                    shown_words(script.slice(&line.text)),
                    Found::Line(file.clone(), line.text.start),
                )
                .detail(title)
            }));
        }
    }
    items.extend(maps(true));
    let face = |name: &str| widgets::face(ui, &desk.stage, project, name);
    items.extend(project.characters().map(|(name, _)| {
        Item::new(face(name), name, Found::Aside(Aside::Character(name.clone()))).detail("character")
    }));
    items.extend(
        project.locations().map(|(name, _)| {
            Item::new(icon::IMAGE, name, Found::Aside(Aside::Location(name.clone()))).detail("location")
        }),
    );
    let variables = desk.editor.analysis().build.program.variables().filter(|_| !typed.is_empty());
    items.extend(variables.map(|own| {
        Item::new(icon::TAG, label(&own.name), Found::Aside(Aside::Variable(own.name.clone()))).detail(&own.name)
    }));
    for (name, map) in project.maps().filter(|_| !typed.is_empty()) {
        let found = |id: &cartouche_formats::Id| at(&FilePath::map(name), Spot::Entity(id.clone()));
        items.extend(
            map.entities()
                .map(|(id, entity)| Item::new(icon::MAP_PIN, name_of(entity), found(id)).detail(format!("on {name}"))),
        );
    }
    items.extend(lines);
    if desk.open_map().is_some() && !typed.is_empty() {
        items.extend(SETTLEMENTS.iter().map(|(name, stamp)| {
            Item::new(icon::STAMP, format!("Stamp a {}", name.to_lowercase()), Found::Stamp(stamp))
        }));
        // The others need a unit or a side, or come only from Tiled.
        let kinds = desk.editor.art().entity_kinds().filter(|(name, kind)| {
            (kind.group != "Battle" || *name == ENCOUNTER_KIND) && !tiled::KINDS.contains(&name.as_str())
        });
        items.extend(kinds.map(|(name, _)| {
            Item::new(icon::CASTLE_TURRET, format!("Place: {}", words(name)), Found::Kind(name.clone()))
        }));
    }
    items
}
