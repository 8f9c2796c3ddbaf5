//! A command that directs the world, as a row with a picker for each argument; and the list of those to add.

use cartouche_editor::story::{CardKind, command_span};
use cartouche_formats::command::{Signature, Sort, quoted};
use cartouche_runtime::battle::Side;
use cartouche_runtime::knowledge::{label, words};
use cartouche_runtime::world::{Build, Commands};
use egui::Ui;
use egui_phosphor::regular as icon;

use super::lists;
use super::offers::Addition;
use super::row_menu::{Seat, with_menu};
use super::writing::Writing;
use crate::window::theme::tokens;
use crate::window::widgets::{Button, Item, chip, picker};

fn symbol(command: &str) -> &'static str {
    match command {
        "give" | "take" => icon::BACKPACK,
        "join" | "leave" => icon::USERS_THREE,
        "battle" | "unlock" => icon::SWORD,
        "travel" | "terrain" => icon::MAP_TRIFOLD,
        "move" | "spawn" | "remove" => icon::MAP_PIN,
        "pan" | "camera" | "fade" => icon::VIDEO_CAMERA,
        "wait" => icon::HOURGLASS,
        "music" => icon::MUSIC_NOTES,
        "sound" => icon::SPEAKER_HIGH,
        _ => icon::TERMINAL,
    }
}

/// What an argument is before it is picked.
fn first_choice(build: &Build, commands: &Commands<'_>, (name, sort): &(String, Sort)) -> String {
    match sort {
        Sort::Foe if let Some(army) = build.stand_in_army(Side::Defender) => army.into(),
        _ if let Some(first) = commands.choices(*sort).first() => first.clone(),
        Sort::Number => "1".into(),
        _ => name.clone(),
    }
}

fn written(name: &str, arguments: &[String]) -> String {
    arguments.iter().fold(name.into(), |text: String, word| format!("{text} {}", quoted(word)))
}

impl<'a> Writing<'a> {
    /// Returns whether the row is such a command.
    pub(super) fn direction(&mut self, ui: &mut Ui, seat: &Seat<'a>) -> bool {
        let (source, desk) = (self.source, self.desk);
        let Some(span) = command_span(source.script, seat.statement) else { return false };
        let (commands, text) = (Commands::of(&desk.editor.analysis().build), source.script.slice(&span));
        let Some(direction) = commands.parse(text).filter(|own| own.arguments.len() <= own.signature.parameters.len())
        else {
            return false;
        };
        let Signature { name, parameters, required, .. } = direction.signature;
        let mut arguments: Vec<String> = direction.arguments.iter().map(|(word, _)| String::from(*word)).collect();
        let mut picked: Option<(usize, String)> = None;
        let content = |ui: &mut Ui| {
            ui.spacing_mut().item_spacing.x = 3.0;
            chip(ui, symbol(name), &words(name), tokens(ui).text);
            for (index, (parameter, sort)) in parameters.iter().enumerate().take(arguments.len() + 1) {
                let (word, lacking) = (arguments.get(index), format!("{}…", words(parameter)));
                let fault = word.and_then(|word| commands.misfit(*sort, word));
                let shown =
                    word.map(|word| if *sort == Sort::Item { label(word) } else { word.clone() }).unwrap_or_default();
                let button = match word {
                    Some(_) => Button::new(if fault.is_some() { icon::WARNING } else { "" }, &shown)
                        .tinted(tokens(ui).warning)
                        .plain(),
                    None => Button::new("", &lacking).slight(),
                };
                let button = button
                    .named(&format!("{} of {name}", label(parameter)))
                    .tip(fault.unwrap_or_else(|| label(parameter)))
                    .show(ui);
                let items = |_: &Ui, typed: &str| {
                    let mut items = lists::choices(desk, *sort);
                    let fault = commands
                        .misfit(*sort, typed)
                        .or(typed.contains(['"', '<', '>']).then(|| "An argument cannot hold \", < or >.".into()));
                    items.extend((!typed.is_empty()).then(|| {
                        Item::new(icon::KEY_RETURN, format!("Use “{typed}”"), typed.into()).blocked(fault).offer()
                    }));
                    if index >= *required && word.is_some() { lists::or_none("Leave it out", items) } else { items }
                };
                let hint = match sort {
                    Sort::Number => "Type a number",
                    Sort::Text => "Type a text",
                    Sort::Place => "Find an entity, or type a cell as 12,7",
                    _ => "Find",
                };
                picked = picker(&button, hint, items).map(|word| (index, word)).or(picked.take());
            }
        };
        let row = with_menu(ui, text, |ui| _ = ui.horizontal_wrapped(content));
        if let Some((index, word)) = picked {
            let replaced = if word.is_empty() { index..arguments.len() } else { index..arguments.len().min(index + 1) };
            arguments.splice(replaced, (!word.is_empty()).then_some(word));
            self.edit("Change a command", [source.replace(&span, written(name, &arguments))]);
        }
        self.row_menu(ui, row, seat, None, |_, _| Vec::new());
        true
    }

    /// The commands, and what can be done with each item, quest and achievement.
    pub(super) fn directions(&self, typed: &str) -> Vec<Item<Addition>> {
        let build = &self.desk.editor.analysis().build;
        let commands = Commands::of(build);
        let item =
            |symbol: &'static str, label: String, command: String| Item::new(symbol, label, Addition::Command(command));
        let mut items: Vec<Item<Addition>> = Vec::new();
        for own in &commands.signatures {
            let first = |own: &(String, Sort)| first_choice(build, &commands, own);
            let arguments: Vec<String> = own.parameters.iter().take(own.required.max(1)).map(first).collect();
            let title = if own.is_built_in { own.description.into() } else { label(&own.name) };
            items.push(
                item(symbol(&own.name), title, written(&own.name, &arguments)).detail(format!("<<{}>>", own.name)),
            );
        }
        for name in &self.knowledge.items {
            items.extend(["give", "take"].map(|verb| {
                item(icon::BACKPACK, format!("{} {}", label(verb), words(name)), format!("{verb} {}", &name[1..]))
            }));
        }
        for quest in &self.knowledge.quests {
            let stages = (1..).zip(&quest.stages);
            items.extend(stages.map(|(stage, text)| {
                item(
                    icon::SCROLL,
                    format!("Quest {}: {text}", label(&quest.title)),
                    format!("set {} to {stage}", quest.variable),
                )
            }));
        }
        let awards = self.knowledge.achievements.iter();
        items.extend(
            awards.map(|name| item(icon::TROPHY, format!("Award {}", words(name)), format!("set {name} to true"))),
        );
        let sorts = [
            ("give ", "item", icon::BACKPACK, CardKind::Item),
            ("quest ", "quest", icon::SCROLL, CardKind::Quest),
            ("award ", "achievement", icon::TROPHY, CardKind::Achievement),
        ];
        items.extend(sorts.into_iter().filter_map(|(verb, noun, symbol, kind)| {
            let (_, name) = typed.split_at_checked(verb.len()).filter(|(head, _)| head.eq_ignore_ascii_case(verb))?;
            Some(Item::new(symbol, format!("A new {noun}, “{name}”"), Addition::Keepsake(kind, name.into())).offer())
        }));
        items
    }
}
