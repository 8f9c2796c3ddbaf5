//! The one list of commands, which feeds the menus, the keys, the buttons and the search box.

use cartouche_editor::maps::{Tool, Turn};
use cartouche_editor::story::CardKind;
use cartouche_formats::look::Projection;
use egui::{Event, Key, KeyboardShortcut, Modifiers};
use egui_phosphor::regular as icon;

use super::desk::Mode;
use super::dialogs::Errand;
use super::dock::Pane;
use super::map::Overlay;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Command {
    NewProject,
    Open,
    OpenSample,
    Save,
    Backups,
    NewMap,
    NewScript,
    NewCharacter,
    NewLocation,
    NewRoom,
    ImportMap,
    ExportMap,
    Settings,
    Quit,
    Undo,
    Redo,
    Cut,
    Copy,
    Paste,
    SelectAll,
    Duplicate,
    Rename,
    Delete,
    Replace,
    References,
    Panel(Pane),
    Minimap,
    Pattern,
    AddToGroup,
    Cluster,
    Comment,
    TagLines,
    MarkHubs,
    Find,
    RunAny,
    Show(Mode),
    Fit,
    LightTheme,
    Larger,
    Smaller,
    ActualSize,
    ResetLayout,
    Use(Tool),
    WiderBrush,
    NarrowerBrush,
    Grid,
    Camera(Projection),
    Overlay(Overlay),
    Animate,
    Turn(Turn),
    SaveStamp,
    Resize,
    NewLayer,
    AddPictures,
    Look,
    NewBattleMap,
    KeepBattlefield,
    RerollBattlefield,
    Fight,
    NewCard(CardKind),
    Arrange,
    Play,
    PlayFromHere,
    Stop,
    StepBack,
    SkipSeen,
    Reveal,
    OwnWindow,
    Report,
    AddReports,
    ExportReports,
    ShowCoverage,
    CheckSaves,
    Pack,
    Prove,
    ProveAfterEdits,
    TakeMeThere,
    Simulate,
    NextProblem(bool),
    Send(Errand),
    SetUpGit,
    Pseudo,
}

pub struct Entry {
    pub command: Command,
    pub icon: &'static str,
    pub label: &'static str,
    pub keys: &'static [(Modifiers, Key)],
}

const BARE: Modifiers = Modifiers::NONE;
const CTRL: Modifiers = Modifiers::COMMAND;
const SHIFT: Modifiers = Modifiers::SHIFT;
const CTRL_SHIFT: Modifiers = Modifiers::COMMAND.plus(Modifiers::SHIFT);

const fn entry(command: Command, icon: &'static str, label: &'static str, keys: &'static [(Modifiers, Key)]) -> Entry {
    Entry { command, icon, label, keys }
}

/// Each menu's name, and its groups of commands.
#[rustfmt::skip]
pub static MENUS: [(&str, &[&[Entry]]); 10] = {
    use Command::*;
    use {cartouche_editor::maps::Turn as Way, super::map::Overlay as Tint};
    [
        ("File", &[
            &[
                entry(NewProject, icon::FOLDER_PLUS, "New project…", &[(CTRL, Key::N)]),
                entry(Open, icon::FOLDER_OPEN, "Open…", &[(CTRL, Key::O)]),
                entry(OpenSample, icon::GAME_CONTROLLER, "Open the sample game", &[]),
            ],
            &[
                entry(Save, icon::FLOPPY_DISK, "Save", &[(CTRL, Key::S)]),
                entry(Backups, icon::CLOCK_COUNTER_CLOCKWISE, "Restore a backup…", &[]),
                entry(Settings, icon::GEAR, "Project settings", &[(CTRL, Key::Comma)]),
            ],
            &[
                entry(Send(Errand::Engine), icon::EXPORT, "Export for an engine…", &[(CTRL, Key::E)]),
                entry(Send(Errand::Json), icon::BRACKETS_CURLY, "Export the project as JSON…", &[]),
                entry(Send(Errand::Screenplay), icon::FILE_HTML, "Export the screenplay…", &[]),
                entry(SetUpGit, icon::GIT_MERGE, "Set up git to merge maps", &[]),
            ],
            &[entry(Quit, icon::SIGN_OUT, "Quit", &[(CTRL, Key::Q)])],
        ]),
        ("Edit", &[
            &[
                entry(Undo, icon::ARROW_COUNTER_CLOCKWISE, "Undo", &[(CTRL, Key::Z)]),
                entry(Redo, icon::ARROW_CLOCKWISE, "Redo", &[(CTRL_SHIFT, Key::Z), (CTRL, Key::Y)]),
            ],
            &[
                entry(Cut, icon::SCISSORS, "Cut", &[(CTRL, Key::X)]),
                entry(Copy, icon::COPY_SIMPLE, "Copy", &[(CTRL, Key::C)]),
                entry(Paste, icon::CLIPBOARD_TEXT, "Paste", &[(CTRL, Key::V)]),
                entry(SelectAll, icon::SELECTION, "Select all", &[(CTRL, Key::A)]),
                entry(Duplicate, icon::COPY, "Duplicate", &[(CTRL, Key::D)]),
                entry(Rename, icon::TEXTBOX, "Rename everywhere", &[(BARE, Key::F2)]),
                entry(Delete, icon::TRASH, "Delete", &[(BARE, Key::Delete), (BARE, Key::Backspace)]),
            ],
            &[
                entry(Turn(Way::FlipAcross), icon::FLIP_HORIZONTAL, "Flip left and right", &[(BARE, Key::X)]),
                entry(Turn(Way::FlipDown), icon::FLIP_VERTICAL, "Flip top and bottom", &[(BARE, Key::Y)]),
                entry(Turn(Way::Clockwise), icon::ARROWS_CLOCKWISE, "Turn clockwise", &[(BARE, Key::Z)]),
                entry(Turn(Way::Anticlockwise), icon::ARROWS_COUNTER_CLOCKWISE, "Turn anticlockwise", &[(SHIFT, Key::Z)]),
                entry(SaveStamp, icon::STAMP, "Save as a stamp or template…", &[]),
            ],
            &[
                entry(Find, icon::MAGNIFYING_GLASS, "Find anything…", &[(CTRL, Key::P)]),
                entry(Replace, icon::SWAP, "Find and replace", &[(CTRL, Key::F), (CTRL, Key::H)]),
                entry(References, icon::LINK_SIMPLE, "Find references", &[(SHIFT, Key::F12)]),
                entry(RunAny, icon::COMMAND, "Run a command…", &[(CTRL_SHIFT, Key::P)]),
            ],
        ]),
        ("View", &[
            &[
                entry(Show(Mode::Map), icon::MAP_TRIFOLD, "Map layout", &[(CTRL, Key::Num1)]),
                entry(Show(Mode::Story), icon::CHATS, "Story layout", &[(CTRL, Key::Num2)]),
                entry(Show(Mode::Play), icon::GAME_CONTROLLER, "Play layout", &[(CTRL, Key::Num3)]),
                entry(ResetLayout, icon::LAYOUT, "Reset the panels", &[]),
            ],
            &[
                entry(Panel(Pane::Graph), icon::GRAPH, "Graph", &[(CTRL, Key::Num4)]),
                entry(Panel(Pane::Script), icon::CODE, "Script text", &[(CTRL, Key::Num5)]),
                entry(Panel(Pane::StoryMap), icon::PATH, "Story map", &[(CTRL, Key::Num6)]),
                entry(Panel(Pane::Facts), icon::LIGHTBULB, "Topics and facts", &[(CTRL, Key::Num7)]),
                entry(Panel(Pane::Variables), icon::TAG, "Variables", &[(CTRL, Key::Num8)]),
                entry(Panel(Pane::Review), icon::EYE, "Statuses and comments", &[(CTRL, Key::Num9)]),
                entry(Panel(Pane::Words), icon::TEXT_A_UNDERLINE, "Spelling and word counts", &[(BARE, Key::F7)]),
            ],
            &[
                entry(Fit, icon::CORNERS_OUT, "Fit to view", &[(BARE, Key::Home)]),
                entry(Minimap, icon::PICTURE_IN_PICTURE, "Minimap", &[]),
            ],
            &[
                entry(LightTheme, icon::SUN, "Light theme", &[]),
                entry(Larger, icon::PLUS, "Larger interface", &[(CTRL, Key::Plus), (CTRL, Key::Equals)]),
                entry(Smaller, icon::MINUS, "Smaller interface", &[(CTRL, Key::Minus)]),
                entry(ActualSize, icon::TEXT_AA, "Usual interface size", &[(CTRL, Key::Num0)]),
            ],
        ]),
        ("Maps", &[
            &[
                entry(NewMap, icon::MAP_TRIFOLD, "New map…", &[]),
                entry(ImportMap, icon::DOWNLOAD_SIMPLE, "Import a Tiled or Wesnoth map…", &[]),
                entry(ExportMap, icon::EXPORT, "Export the map…", &[]),
            ],
            &[
                entry(Resize, icon::FRAME_CORNERS, "Resize the map…", &[]),
                entry(NewLayer, icon::STACK_PLUS, "New layer…", &[]),
            ],
            &[
                entry(NewRoom, icon::DOOR, "New room…", &[]),
                entry(Panel(Pane::Levels), icon::SQUARES_FOUR, "Levels from rooms", &[]),
            ],
            &[
                entry(Panel(Pane::World), icon::GLOBE_HEMISPHERE_WEST, "World view", &[]),
                entry(Panel(Pane::Art), icon::PALETTE, "Art: pack editor and viewer", &[]),
                entry(AddPictures, icon::FILE_IMAGE, "Add pictures…", &[]),
                entry(Look, icon::APERTURE, "Look and quality", &[]),
            ],
            &[
                entry(Grid, icon::GRID_FOUR, "Show the grid", &[(CTRL, Key::G)]),
                entry(Camera(Projection::Tilted), icon::PERSPECTIVE, "Tilted camera", &[]),
                entry(Camera(Projection::Orthographic), icon::CUBE, "Orthographic camera", &[]),
                entry(Camera(Projection::TopDown), icon::DRONE, "Look straight down", &[(BARE, Key::T)]),
                entry(Animate, icon::WIND, "Animate water, trees and smoke", &[]),
            ],
            &[
                entry(Overlay(Tint::Passability), icon::FOOTPRINTS, "Show passability", &[(BARE, Key::Num1)]),
                entry(Overlay(Tint::Height), icon::STAIRS, "Show height", &[(BARE, Key::Num2)]),
                entry(Overlay(Tint::Unreachable), icon::PROHIBIT, "Show what cannot be reached", &[(BARE, Key::Num3)]),
                entry(Overlay(Tint::Regions), icon::POLYGON, "Show regions", &[(BARE, Key::Num4)]),
                entry(Overlay(Tint::Guards), icon::BINOCULARS, "Show routes, and what guards see", &[(BARE, Key::Num9)]),
            ],
        ]),
        ("Tools", &[
            &[
                entry(Use(Tool::Select), icon::CURSOR, "Select", &[(BARE, Key::R)]),
                entry(Use(Tool::Marquee), icon::SELECTION, "Select a rectangle", &[(BARE, Key::M)]),
                entry(Use(Tool::Lasso), icon::LASSO, "Lasso", &[(BARE, Key::Q)]),
                entry(Use(Tool::Wand), icon::MAGIC_WAND, "Wand", &[(BARE, Key::W)]),
            ],
            &[
                entry(Use(Tool::Brush), icon::PAINT_BRUSH, "Brush", &[(BARE, Key::B)]),
                entry(Use(Tool::Line), icon::LINE_SEGMENT, "Line", &[(BARE, Key::L)]),
                entry(Use(Tool::Rectangle), icon::RECTANGLE, "Rectangle", &[(BARE, Key::U)]),
                entry(Use(Tool::Ellipse), icon::CIRCLE, "Ellipse", &[(BARE, Key::O)]),
                entry(Use(Tool::Fill), icon::PAINT_BUCKET, "Fill", &[(BARE, Key::F)]),
                entry(Use(Tool::Replace), icon::SWAP, "Replace all over the map", &[(SHIFT, Key::F)]),
                entry(Use(Tool::Road), icon::ROAD_HORIZON, "Road", &[(BARE, Key::P)]),
                entry(Use(Tool::River), icon::WAVES, "River", &[(BARE, Key::V)]),
                entry(Use(Tool::Wall), icon::WALL, "Wall or fence", &[(BARE, Key::A)]),
            ],
            &[
                entry(Use(Tool::Erase), icon::ERASER, "Erase", &[(BARE, Key::E)]),
                entry(Use(Tool::Tree), icon::TREE, "Pin, move or remove one tree", &[(BARE, Key::J)]),
                entry(Use(Tool::Stamp), icon::STAMP, "Stamp", &[(BARE, Key::S)]),
                entry(Use(Tool::Pick), icon::EYEDROPPER, "Pick", &[(BARE, Key::I)]),
                entry(Use(Tool::Ruler), icon::RULER, "Ruler", &[(BARE, Key::D)]),
            ],
            &[
                entry(WiderBrush, icon::PLUS, "Wider brush", &[(BARE, Key::CloseBracket)]),
                entry(NarrowerBrush, icon::MINUS, "Narrower brush", &[(BARE, Key::OpenBracket)]),
            ],
        ]),
        ("Battles", &[
            &[
                entry(Panel(Pane::Battlefield), icon::HEXAGON, "Battlefield under the pointer", &[]),
                entry(RerollBattlefield, icon::DICE_FIVE, "Reroll the battlefield", &[(BARE, Key::N)]),
                entry(KeepBattlefield, icon::PUSH_PIN, "Keep the battlefield as a map", &[(BARE, Key::K)]),
                entry(NewBattleMap, icon::PLUS, "New battle map…", &[]),
            ],
            &[
                entry(Fight, icon::SWORD, "Fight here", &[(BARE, Key::F6)]),
                entry(Panel(Pane::Battle), icon::SCALES, "Balance and biomes", &[]),
                entry(Panel(Pane::Troops), icon::TABLE, "Troops, spells and armies", &[]),
            ],
            &[
                entry(Overlay(Tint::Movement), icon::PERSON_SIMPLE_WALK, "Show movement range", &[(BARE, Key::Num5)]),
                entry(Overlay(Tint::Sight), icon::EYE, "Show line of sight", &[(BARE, Key::Num6)]),
                entry(Overlay(Tint::HighGround), icon::MOUNTAINS, "Show high ground", &[(BARE, Key::Num7)]),
                entry(Overlay(Tint::Chokes), icon::HOURGLASS, "Show choke points", &[(BARE, Key::Num8)]),
            ],
        ]),
        ("Dialogue", &[
            &[
                entry(NewCard(CardKind::Talk), icon::CHAT_TEARDROP_TEXT, "New talk", &[(BARE, Key::N)]),
                entry(NewCard(CardKind::Dilemma), icon::SCALES, "New moral choice", &[(BARE, Key::M)]),
                entry(Pattern, icon::HANDSHAKE, "Commit, learn, be asked otherwise…", &[]),
                entry(NewCard(CardKind::Hub), icon::CAMPFIRE, "New hub", &[(BARE, Key::H)]),
                entry(NewCard(CardKind::Topic), icon::BOOK_OPEN, "New knowledge topic", &[(BARE, Key::K)]),
                entry(NewCard(CardKind::Goal), icon::TARGET, "New goal", &[]),
                entry(NewCard(CardKind::Item), icon::BACKPACK, "New item", &[]),
                entry(NewCard(CardKind::Quest), icon::SCROLL, "New quest", &[]),
                entry(NewCard(CardKind::Achievement), icon::TROPHY, "New achievement", &[]),
                entry(NewCard(CardKind::Note), icon::NOTE, "New sticky note", &[(BARE, Key::S)]),
                entry(NewCard(CardKind::Ending), icon::FLAG_CHECKERED, "New ending", &[]),
            ],
            &[
                entry(NewScript, icon::FILE_TEXT, "New script…", &[]),
                entry(NewCharacter, icon::USER_PLUS, "New character…", &[]),
                entry(NewLocation, icon::IMAGE, "New location…", &[]),
            ],
            &[
                entry(Arrange, icon::TREE_STRUCTURE, "Arrange the cards", &[]),
                entry(Cluster, icon::SELECTION_ALL, "Gather in a cluster", &[(BARE, Key::G)]),
                entry(AddToGroup, icon::STACK, "Add an alternative card", &[]),
                entry(Comment, icon::CHAT_CIRCLE_DOTS, "Comment", &[(CTRL, Key::M)]),
            ],
            &[
                entry(TagLines, icon::HASH, "Give every line an id", &[]),
                entry(MarkHubs, icon::FOOTPRINTS, "Mark the hubs", &[]),
            ],
        ]),
        ("Proof", &[
            &[
                entry(Panel(Pane::Proof), icon::SEAL_CHECK, "Proof and charts", &[]),
                entry(Prove, icon::ARROWS_CLOCKWISE, "Prove now", &[]),
                entry(ProveAfterEdits, icon::LIGHTNING, "Prove after each edit", &[]),
            ],
            &[
                entry(Panel(Pane::Here), icon::QUESTION, "What can be true here?", &[(SHIFT, Key::F9)]),
                entry(TakeMeThere, icon::SIGNPOST, "Take me there", &[(BARE, Key::F9)]),
            ],
            &[
                entry(NextProblem(true), icon::ARROW_DOWN, "Next problem or finding", &[(BARE, Key::F4)]),
                entry(NextProblem(false), icon::ARROW_UP, "Previous problem or finding", &[(SHIFT, Key::F4)]),
            ],
            &[entry(Simulate, icon::DICE_FIVE, "Play at random", &[])],
        ]),
        ("Languages", &[
            &[
                entry(Panel(Pane::Translation), icon::TRANSLATE, "Translation", &[]),
                entry(Send(Errand::ExportStrings), icon::EXPORT, "Export a string table…", &[]),
                entry(Send(Errand::ImportStrings), icon::DOWNLOAD_SIMPLE, "Import a string table…", &[]),
                entry(Pseudo, icon::BRACKETS_SQUARE, "Preview in the pseudo-language", &[]),
            ],
            &[
                entry(Panel(Pane::Voices), icon::MICROPHONE, "Voices", &[]),
                entry(Send(Errand::RecordingScripts), icon::FILE_HTML, "Export the recording scripts…", &[]),
            ],
        ]),
        ("Game", &[
            &[
                entry(Play, icon::PLAY, "Play from the start", &[(BARE, Key::F5)]),
                entry(PlayFromHere, icon::MAP_PIN, "Play from here", &[(SHIFT, Key::F5)]),
                entry(Stop, icon::STOP_CIRCLE, "Stop playing", &[(CTRL, Key::F5)]),
                entry(OwnWindow, icon::APP_WINDOW, "Play in a window of its own", &[]),
            ],
            &[
                entry(StepBack, icon::SKIP_BACK, "Step back", &[(BARE, Key::F10)]),
                entry(SkipSeen, icon::FAST_FORWARD, "Skip seen text", &[]),
                entry(Reveal, icon::CLOUD_SLASH, "Reveal the map", &[]),
            ],
            &[
                entry(Report, icon::BUG, "Write a report", &[(BARE, Key::F8)]),
                entry(Panel(Pane::Reports), icon::TRAY, "Reports", &[]),
                entry(AddReports, icon::TRAY_ARROW_DOWN, "Add reports…", &[]),
                entry(ExportReports, icon::MARKDOWN_LOGO, "Export the reports…", &[]),
            ],
            &[
                entry(Panel(Pane::Coverage), icon::CHART_BAR_HORIZONTAL, "Coverage and dilemmas", &[]),
                entry(ShowCoverage, icon::GRAPH, "Show coverage on the graph", &[]),
                entry(CheckSaves, icon::FLOPPY_DISK, "Check testers' saves…", &[]),
            ],
            &[entry(Pack, icon::PACKAGE, "Pack for playtesters…", &[])],
        ]),
    ]
};

pub fn entries() -> impl Iterator<Item = &'static Entry> {
    MENUS.iter().flat_map(|(_, groups)| groups.iter()).flat_map(|group| group.iter())
}

impl Command {
    pub fn entry(self) -> &'static Entry {
        static UNLISTED: Entry = entry(Command::Find, icon::QUESTION, "", &[]);
        entries().find(|entry| entry.command == self).unwrap_or(&UNLISTED)
    }

    /// The layout in which its bare key works, where that is only one.
    fn home(self) -> Option<Mode> {
        match self {
            Self::Use(_)
            | Self::WiderBrush
            | Self::NarrowerBrush
            | Self::Camera(_)
            | Self::Overlay(_)
            | Self::KeepBattlefield
            | Self::RerollBattlefield
            | Self::Turn(_) => Some(Mode::Map),
            Self::NewCard(_) | Self::Cluster => Some(Mode::Story),
            _ => None,
        }
    }

    /// Takes the keys of commands out of this frame's input, before any text field sees them.
    pub fn take_keys(context: &egui::Context, mode: Mode, bare_keys_are_taken: bool) -> Vec<Self> {
        let mut commands: Vec<Self> = Vec::new();
        let find = |pressed: Key, held: Modifiers| {
            let is_typing = if held.command {
                matches!(pressed, Key::A | Key::C | Key::X | Key::V)
            } else {
                !matches!(
                    pressed,
                    Key::F2 | Key::F4 | Key::F5 | Key::F6 | Key::F7 | Key::F8 | Key::F9 | Key::F10 | Key::F12
                )
            };
            // On many keyboards these signs need Shift or AltGr.
            let is_sign = matches!(pressed, Key::Plus | Key::Equals | Key::OpenBracket | Key::CloseBracket);
            let fits = |&(modifiers, key): &(Modifiers, Key)| {
                key == pressed
                    && if is_sign { held.matches_logically(modifiers) } else { held.matches_exact(modifiers) }
            };
            let is_at_home = |entry: &&Entry| entry.command.home().is_none_or(|home| home == mode);
            let command = entries().filter(is_at_home).find(|entry| entry.keys.iter().any(fits))?.command;
            (!(is_typing && bare_keys_are_taken)).then_some(command)
        };
        context.input_mut(|input| {
            input.events.retain(|event| match event {
                Event::Key { key, pressed: true, modifiers, .. } => {
                    find(*key, *modifiers).map(|command| commands.push(command)).is_none()
                }
                _ => true,
            });
            // The letter of a command must not be typed into the field that the command opens.
            if !commands.is_empty() && !bare_keys_are_taken {
                input.events.retain(|event| !matches!(event, Event::Text(_)));
            }
        });
        commands
    }
}

impl Entry {
    pub fn key_text(&self, context: &egui::Context) -> String {
        let shortcut = self.keys.first().map(|&(modifiers, key)| KeyboardShortcut::new(modifiers, key));
        let is_mac = context.os().is_mac();
        let text = shortcut.map(|shortcut| shortcut.format(&egui::ModifierNames::NAMES, is_mac)).unwrap_or_default();
        [("OpenBracket", "["), ("CloseBracket", "]"), ("Comma", ","), ("Plus", "+"), ("Minus", "−")]
            .iter()
            .fold(text, |text, (name, sign)| text.replace(name, sign))
    }

    /// Its label with its key, for a tooltip.
    pub fn tip(&self, context: &egui::Context) -> String {
        if self.keys.is_empty() { self.label.into() } else { format!("{}  ({})", self.label, self.key_text(context)) }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn no_two_commands_share_a_label_or_a_key_in_one_layout() {
        let all: Vec<&Entry> = entries().collect();
        for (index, first) in all.iter().enumerate() {
            for second in &all[index + 1..] {
                assert!(first.label != second.label && first.command != second.command, "{}", first.label);
                let are_apart = first.command.home().zip(second.command.home()).is_some_and(|(a, b)| a != b);
                assert!(
                    are_apart || first.keys.iter().all(|key| !second.keys.contains(key)),
                    "{} and {}",
                    first.label,
                    second.label
                );
            }
        }
    }
}
