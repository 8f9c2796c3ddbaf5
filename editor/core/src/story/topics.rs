//! Making facts, goals and flags, so that a writer never declares a variable by hand.

use cartouche_formats::yarn::{Expression, ExpressionKind, Kind, Node, Operator, Statement};
use cartouche_formats::{Project, Value};
use cartouche_runtime::knowledge::{Topic, label, words};

use super::{Block, CardKind, Source, add_card, back_to_front, fresh_title, title_from};
use crate::{Edit, EditError};

/// What a writer typed as a variable's name: "Saw the ford" gives `$saw_the_ford`.
pub fn variable_from(typed: &str) -> String {
    let plain = words(typed).replace(|c: char| !c.is_alphanumeric() && !c.is_whitespace(), "");
    let name = plain.split_whitespace().collect::<Vec<_>>().join("_");
    format!("${}{name}", if name.starts_with(|c: char| c.is_ascii_digit()) { "_" } else { "" })
}

pub(super) fn declares<'a>(source: &Source<'_>, node: &'a Node, name: &str) -> Option<&'a Statement> {
    node.statements().find(
        |statement| matches!(&statement.kind, Kind::Declare { variable, .. } if source.script.slice(variable) == name),
    )
}

pub(super) fn is_declared(project: &Project, name: &str) -> bool {
    Source::all(project).any(|source| {
        let mut mentioning = source.script.nodes().iter().filter(|node| source.script.slice(&node.span).contains(name));
        mentioning.any(|node| declares(&source, node, name).is_some())
    })
}

/// The variable for a typed name, if it is a new one.
pub(super) fn claim(project: &Project, typed: &str) -> Result<String, EditError> {
    match variable_from(typed) {
        variable if variable == "$" => Err(EditError::Refused("Type a few words as a name.".into())),
        variable if is_declared(project, &variable) => {
            Err(EditError::Refused(format!("The story already has “{}”. Choose another name.", words(&variable))))
        }
        variable => Ok(variable),
    }
}

fn sum(facts: impl Iterator<Item = (String, f32)>) -> String {
    let term = |(fact, weight): (String, f32)| {
        if weight == 1.0 { format!("number({fact})") } else { format!("{weight} * number({fact})") }
    };
    let terms: Vec<String> = facts.filter(|(_, weight)| *weight != 0.0).map(term).collect();
    if terms.is_empty() { "0".into() } else { terms.join(" + ") }
}

/// Adds a fact to a topic, which is made in `home` if no card has that title. Returns the fact's variable.
/// The edits lie at the end of `home` or inside the topic's card.
pub fn add_fact(
    project: &Project,
    home: &Source<'_>,
    topic: &str,
    typed: &str,
) -> Result<(String, Vec<Edit>), EditError> {
    let fact = claim(project, typed)?;
    let title = title_from(topic);
    if title.is_empty() {
        return Err(EditError::Refused("Name the topic that this fact belongs to.".into()));
    }
    let declaration = format!("<<declare {fact} = false>>");
    let fresh_total = || {
        let names = (1..).map(|number| {
            format!("{}{}", variable_from(&title), if number > 1 { format!("_{number}") } else { String::new() })
        });
        let name = names.into_iter().find(|name| *name != fact && !is_declared(project, name)).unwrap_or_default();
        format!("<<declare {name} = number({fact})>>")
    };
    let found = Source::find(project, &title).filter(|(_, node)| CardKind::of(node) == CardKind::Topic);
    let Some((source, node)) = found else {
        let headers = ["kind: topic", "tiers: rumour 1"];
        let edit = home.append_node(
            &fresh_title(project, &title),
            &headers,
            home.margin_position(),
            vec![declaration, fresh_total()],
        );
        return Ok((fact, vec![edit]));
    };
    let total = Topic::read(source.file, source.script, node).variable.and_then(|name| declares(&source, node, &name));
    let edits = match total.map(|statement| (statement, &statement.kind)) {
        Some((statement, Kind::Declare { value, .. })) => {
            let sum = if value.number().is_some() {
                String::new()
            } else {
                format!("{} + ", source.script.slice(&value.span))
            };
            // The total's own description stands right above it, and must stay there.
            let mut gap = source.gap_before(&statement.row);
            gap.offset = source.with_description(node, statement).start;
            vec![source.replace(&value.span, format!("{sum}number({fact})")), source.insert(&gap, &[declaration])]
        }
        _ => vec![source.insert(&source.gap_at_end(&Block::of(node)), &[declaration, fresh_total()])],
    };
    Ok((fact, edits))
}

/// Sets how much a fact counts toward a topic, which may be the first time that it does.
pub fn set_weight(source: &Source<'_>, node: &Node, fact: &str, weight: f32) -> Result<Vec<Edit>, EditError> {
    let topic = Topic::read(source.file, source.script, node);
    let total = topic.variable.as_ref().and_then(|name| declares(source, node, name)).filter(|_| topic.is_plain_sum);
    let Some(Kind::Declare { value, .. }) = total.map(|statement| &statement.kind) else {
        return Err(EditError::Refused(
            "This topic's total is not a plain sum of facts. Change it in the script.".into(),
        ));
    };
    let added = topic.facts.iter().all(|own| own.variable != fact).then(|| (fact.into(), weight));
    let weights = topic
        .facts
        .into_iter()
        .map(|own| (own.variable.clone(), if own.variable == fact { weight } else { own.weight }))
        .chain(added);
    Ok(vec![source.replace(&value.span, sum(weights))])
}

/// Adds the card of a goal, an item, a quest or an achievement at the end of `home`. Returns its variable.
pub fn add_declaring_card(
    project: &Project,
    home: &Source<'_>,
    kind: CardKind,
    typed: &str,
) -> Result<(String, Vec<Edit>), EditError> {
    let variable = claim(project, typed)?;
    let title = fresh_title(project, &title_from(&label(&variable)));
    let mut edit = add_card(home, kind, &title, home.margin_position(), None);
    // The title may have needed a number, which the variable does not.
    if let Edit::Text { text, .. } = &mut edit {
        *text = text.replacen(&format!("<<declare {} ", variable_from(&title)), &format!("<<declare {variable} "), 1);
    }
    Ok((variable, vec![edit]))
}

pub fn add_goal(project: &Project, home: &Source<'_>, typed: &str) -> Result<(String, Vec<Edit>), EditError> {
    add_declaring_card(project, home, CardKind::Goal, typed)
}

/// Declares a variable at the top of a card or, with none, of the card `Variables`. Returns its name.
pub fn add_variable(
    project: &Project,
    source: &Source<'_>,
    node: Option<&Node>,
    typed: &str,
    initial: &Value,
) -> Result<(String, Vec<Edit>), EditError> {
    const HOME: &str = "Variables";
    let variable = claim(project, typed)?;
    let rows = vec![format!("<<declare {variable} = {}>>", literal(initial))];
    let edit = match node.map(|node| (*source, node)).or_else(|| Source::find(project, HOME)) {
        Some((source, node)) => source.insert(&source.gap_at_top(node), &rows),
        None => source.append_node(HOME, &[], source.margin_position(), rows),
    };
    Ok((variable, vec![edit]))
}

/// A value as Yarn writes it.
pub fn literal(value: &Value) -> String {
    match value {
        Value::Text(text) => format!("\"{}\"", text.replace('\\', "\\\\").replace('"', "\\\"")),
        _ => value.to_string().to_lowercase(),
    }
}

/// Sets a topic's tiers. Where one keeps its place in the list and moves its total, the tests of that tier move with it.
pub fn set_tiers(project: &Project, source: &Source<'_>, node: &Node, tiers: &[(String, f32)]) -> Vec<Edit> {
    let topic = Topic::read(source.file, source.script, node);
    let written: Vec<String> =
        tiers.iter().map(|(name, from)| format!("{} {from}", name.replace(',', " ").trim())).collect();
    let mut edits = vec![source.set_header(node, "tiers", &written.join(", "))];
    let moved =
        topic.tiers.iter().zip(tiers).find(|(old, new)| old.1 != new.1).filter(|_| topic.tiers.len() == tiers.len());
    let (Some(((_, old), (_, new))), Some(total)) = (moved, &topic.variable) else { return edits };
    for other in Source::all(project).filter(|other| other.script.text().contains(total.as_str())) {
        for node in other.script.nodes() {
            let conditions = node.conditions.iter().flat_map(|guard| &guard.condition);
            for part in node.statements().flat_map(Statement::expressions).chain(conditions).flat_map(Expression::walk)
            {
                if let ExpressionKind::Binary(left, Operator::GreaterOrEqual | Operator::Less, right) = &part.kind
                    && matches!(&left.kind, ExpressionKind::Variable(name) if name == total)
                    && right.number() == Some(*old)
                {
                    edits.push(other.replace(&right.span, new.to_string()));
                }
            }
        }
    }
    back_to_front(edits)
}
