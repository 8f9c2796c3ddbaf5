//! The conditions that can be picked from a list, so that nobody has to type one.

use cartouche_editor::story::phrase;
use cartouche_formats::Value;
use egui_phosphor::regular as icon;

use crate::window::desk::Desk;
use crate::window::widgets::Item;

pub const HINT: &str = "Find a condition, or type one in Yarn";

/// Each fact, tier, remembered choice and goal, both ways round. `wrap` is given the condition in Yarn.
pub fn items<T>(desk: &Desk, typed: &str, prefix: &str, wrap: impl Fn(String) -> T) -> Vec<Item<T>> {
    let (knowledge, program) = (desk.editor.knowledge(), &desk.editor.analysis().build.program);
    let mut conditions: Vec<(&'static str, String)> = Vec::new();
    let either = |symbol: &'static str, flag: &str| [(symbol, flag.to_owned()), (symbol, format!("not {flag}"))];
    let around = |symbol: &'static str, number: &str, edge: f32| {
        [(symbol, format!("{number} >= {edge}")), (symbol, format!("{number} < {edge}"))]
    };
    for topic in &knowledge.topics {
        conditions.extend(topic.facts.iter().flat_map(|fact| either(icon::LIGHTBULB, &fact.variable)));
        if let Some(total) = &topic.variable {
            conditions.extend(topic.tiers.iter().flat_map(|(_, edge)| around(icon::BOOK_OPEN, total, *edge)));
        }
    }
    let flags =
        program.variables().filter(|own| matches!(own.initial, Some(Value::Bool(_))) && !knowledge.is_fact(&own.name));
    conditions.extend(flags.flat_map(|flag| either(icon::BOOKMARK_SIMPLE, &flag.name)));
    conditions.extend(
        knowledge
            .goals
            .iter()
            .flat_map(|goal| [">", "<"].map(|sign| (icon::TARGET, format!("{} {sign} 0", goal.variable)))),
    );

    let item = |(symbol, condition): (&'static str, String)| {
        Item::new(symbol, format!("{prefix}{}", phrase::condition_text(&condition, knowledge)), wrap(condition))
    };
    let mut items: Vec<Item<T>> = conditions.into_iter().map(item).collect();
    if typed.contains(['$', '(']) {
        items.push(item((icon::CODE, typed.into())).blocked(program.check_condition(typed).err()).offer());
    }
    items
}

/// As [`items`], after one that removes the condition.
pub fn items_or_always(desk: &Desk, typed: &str) -> Vec<Item<Option<String>>> {
    std::iter::once(Item::new(icon::INFINITY, "Always", None)).chain(items(desk, typed, "If ", Some)).collect()
}
