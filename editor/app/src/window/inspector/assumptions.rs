//! What a line assumes that the party knows, which the prover holds it to.

use cartouche_formats::yarn::Line;
use cartouche_runtime::knowledge::label;
use cartouche_runtime::prove::Kind;
use egui::Ui;
use egui_phosphor::regular as icon;

use super::row_menu::Choice;
use super::writing::Writing;
use crate::window::theme::tokens;
use crate::window::widgets::{Item, chip, picker};

pub const PREFIX: &str = "assumes:";

fn spell(name: &str) -> String {
    name.split_once('.')
        .map_or_else(|| label(name), |(topic, tier)| format!("{}: {}", label(topic), tier.replace('_', " ")))
}

impl Writing<'_> {
    /// Each fact and each tier, as a tag names it.
    pub(super) fn assumable(&self) -> impl Iterator<Item = Item<Choice>> {
        let names = self.knowledge.topics.iter().flat_map(|topic| {
            let tiers = topic.variable.iter().flat_map(|total| {
                topic
                    .tiers
                    .iter()
                    .map(|(tier, _)| format!("{}.{}", &total[1..], tier.replace(char::is_whitespace, "_")))
            });
            topic.facts.iter().map(|fact| fact.variable[1..].to_owned()).chain(tiers)
        });
        names.map(|name| Item::new(icon::EAR, format!("Assumes {}", spell(&name)), Choice::Assume(name)))
    }

    pub(super) fn assumptions(&mut self, ui: &mut Ui, line: &Line) {
        let source = self.source;
        for tag in &line.tags {
            let Some(names) = source.script.slice(tag).strip_prefix(PREFIX) else { continue };
            let words = format!("assumes {}", Vec::from_iter(names.split(',').map(spell)).join(" and "));
            let is_broken = self.desk.findings_of(self.card).any(|own| {
                matches!(own.kind, Kind::Leak | Kind::BadAssumption)
                    && own.warning.span.as_ref().is_some_and(|span| span.start == line.text.start)
            });
            let (words, colour) = if is_broken {
                (words + ", but may come without", tokens(ui).error)
            } else {
                (words, tokens(ui).faint)
            };
            let button = chip(ui, icon::EAR, &words, colour);
            let items = |_: &Ui, _: &str| {
                let others = self.assumable().map(|item| item.map(Some));
                [Item::new(icon::TRASH, "Assume nothing", None)].into_iter().chain(others).collect()
            };
            match picker(&button, "A fact, or a tier of a topic", items) {
                Some(Some(Choice::Assume(name))) => {
                    self.edit("Change an assumption", [source.replace(tag, format!("{PREFIX}{name}"))])
                }
                Some(_) => self.edit("Remove an assumption", [source.remove_tag(tag)]),
                None => {}
            }
            ui.add_space(3.0);
        }
    }
}
