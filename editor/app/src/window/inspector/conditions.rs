//! The conditions that can be picked from a list, so that nobody has to type one.

use cartouche_editor::story::{LAST_HUB, StopKind, is_hub_variable, literal, phrase};
use cartouche_formats::Value;
use egui_phosphor::regular as icon;

use crate::window::desk::Desk;
use crate::window::widgets::Item;

pub const HINT: &str = "Find a condition, or type one in Yarn";

/// The number among some typed words.
pub fn number_in(typed: &str) -> Option<f32> {
    typed.split_whitespace().find_map(|word| word.parse().ok().filter(|number: &f32| number.is_finite()))
}

/// Each condition in Yarn, both ways round. A number or a text to compare with is taken from what was typed.
fn all(desk: &Desk, typed: &str) -> Vec<(&'static str, String)> {
    let (knowledge, analysis) = (desk.editor.knowledge(), desk.editor.analysis());
    let (program, number) = (&analysis.build.program, number_in(typed));
    let mut conditions: Vec<(&'static str, String)> = Vec::new();
    let either = |symbol: &'static str, flag: &str| [(symbol, flag.to_owned()), (symbol, format!("not {flag}"))];
    let compared = |symbol: &'static str, name: &str, signs: [&str; 2], value: &str| {
        signs.map(|sign| (symbol, format!("{name} {sign} {value}")))
    };
    for topic in &knowledge.topics {
        conditions.extend(topic.facts.iter().flat_map(|fact| either(icon::LIGHTBULB, &fact.variable)));
        if let Some(total) = &topic.variable {
            conditions.extend(
                topic
                    .tiers
                    .iter()
                    .flat_map(|(_, edge)| compared(icon::BOOK_OPEN, total, [">=", "<"], &edge.to_string())),
            );
        }
    }
    let is_plain = |name: &str| !knowledge.is_fact(name) && knowledge.topic(name).is_none() && !is_hub_variable(name);
    for variable in program.variables().filter(|own| is_plain(&own.name)) {
        let (name, cases) = (&variable.name, program.cases(&variable.name));
        let symbol = if knowledge.is_goal(name) { icon::TARGET } else { icon::HASH };
        match &variable.initial {
            _ if !cases.is_empty() => {
                conditions.extend(cases.iter().flat_map(|(case, _)| compared(icon::TAG, name, ["==", "!="], case)))
            }
            Some(Value::Text(_)) => {
                let text = typed.rsplit_once(" not ").or(typed.rsplit_once(" is ")).map_or("", |(_, text)| text);
                conditions.extend(compared(icon::TEXT_AA, name, ["==", "!="], &literal(&text.into())));
            }
            _ if program.check_condition(name).is_ok() => conditions.extend(either(icon::BOOKMARK_SIMPLE, name)),
            _ => match number {
                Some(number) => conditions
                    .extend([">=", ">", "<", "<=", "==", "!="].map(|sign| (symbol, format!("{name} {sign} {number}")))),
                None => conditions.extend(compared(symbol, name, [">", "<"], "0")),
            },
        }
    }
    let hubs = analysis.story_map.stops.iter().filter(|stop| stop.kind == StopKind::Hub);
    conditions
        .extend(hubs.flat_map(|hub| compared(icon::CAMPFIRE, LAST_HUB, ["==", "!="], &format!("\"{}\"", hub.name))));
    let titles = program.titles().filter(|_| !typed.is_empty());
    conditions.extend(titles.flat_map(|title| either(icon::FOOTPRINTS, &format!("visited(\"{title}\")"))));
    conditions
}

/// `wrap` is given the condition in Yarn.
pub fn items<T>(desk: &Desk, typed: &str, prefix: &str, wrap: impl Fn(String) -> T) -> Vec<Item<T>> {
    let (knowledge, program) = (desk.editor.knowledge(), &desk.editor.analysis().build.program);
    let item = |(symbol, condition): (&'static str, String)| {
        Item::new(symbol, format!("{prefix}{}", phrase::condition_text(&condition, knowledge)), wrap(condition))
    };
    let mut items: Vec<Item<T>> = all(desk, typed).into_iter().map(item).collect();
    if typed.contains(['$', '(']) {
        items.push(item((icon::CODE, typed.into())).blocked(program.check_condition(typed).err()).offer());
    }
    items
}

/// Conditions to put in the place of `old`, or to join to it.
pub fn changes(desk: &Desk, typed: &str, old: &str) -> Vec<Item<String>> {
    let (both, either) = (
        items(desk, typed, "And ", |new| phrase::both(Some(old), &new)),
        items(desk, typed, "Or ", |new| format!("{old} or {new}")),
    );
    [items(desk, typed, "If ", |new| new), both, either].into_iter().flatten().collect()
}

/// As [`items`], after one that removes the condition.
pub fn items_or_always(desk: &Desk, typed: &str) -> Vec<Item<Option<String>>> {
    std::iter::once(Item::new(icon::INFINITY, "Always", None)).chain(items(desk, typed, "If ", Some)).collect()
}
