//! Accents: one line, with a variant for each tier of a topic. In Yarn, that is an `<<if>>` with a line in each branch.

use cartouche_formats::Id;
use cartouche_formats::yarn::{Branch, ExpressionKind, Kind, Line, Operator, Statement};
use cartouche_runtime::knowledge::{Knowledge, Topic};

use super::Source;
use crate::Edit;

pub struct Accent<'a> {
    pub topic: &'a Topic,
    /// From the least knowledge to the most.
    pub variants: Vec<Variant<'a>>,
}

pub struct Variant<'a> {
    /// `None` below the first tier.
    pub tier: Option<&'a str>,
    pub statement: &'a Statement,
    pub line: &'a Line,
}

impl<'a> Accent<'a> {
    pub fn of(statement: &'a Statement, knowledge: &'a Knowledge) -> Option<Self> {
        let Kind::Branches { branches, .. } = &statement.kind else { return None };
        let test = |branch: &'a Branch| match &branch.condition.as_ref().filter(|_| !branch.once)?.kind {
            ExpressionKind::Binary(left, Operator::GreaterOrEqual, right) => match &left.kind {
                ExpressionKind::Variable(name) => Some((knowledge.topic(name)?, right.number()?)),
                _ => None,
            },
            _ => None,
        };
        let (topic, _) = test(branches.first()?)?;
        let variant = |branch: &'a Branch| {
            let tier = match branch.condition {
                None => None,
                Some(_) => {
                    let (_, total) = test(branch).filter(|(own, _)| std::ptr::eq(*own, topic))?;
                    Some(topic.tiers.iter().find(|(_, from)| *from == total)?.0.as_str())
                }
            };
            let [statement @ Statement { kind: Kind::Line(line), .. }] = &branch.body[..] else { return None };
            line.guard.is_none().then_some(Variant { tier, statement, line })
        };
        let variants: Vec<Variant<'a>> = branches.iter().rev().map(variant).collect::<Option<_>>()?;
        (variants.len() > 1).then_some(Self { topic, variants })
    }
}

impl Source<'_> {
    /// Gives a line a copy for each tier of a topic. `None` if the topic has no tiers or no total yet.
    pub fn make_accent(&self, statement: &Statement, topic: &Topic) -> Option<Edit> {
        let (Kind::Line(line), Some(total), false) = (&statement.kind, &topic.variable, topic.tiers.is_empty()) else {
            return None;
        };
        let (script, indent) = (self.script, self.indent(&statement.row));
        let (step, end) = (script.indent_step(), script.line_end());
        let kept = line
            .tags
            .iter()
            .map(|tag| script.slice(tag))
            .filter(|tag| tag.starts_with("mood:") || tag.starts_with("portrait:"));
        let copy = kept.fold(script.slice(&line.text).to_owned(), |copy, tag| format!("{copy} #{tag}"));
        let mut text = String::new();
        for (index, (_, from)) in topic.tiers.iter().rev().enumerate() {
            let keyword = if index == 0 { "if" } else { "elseif" };
            text += &format!(
                "{indent}<<{keyword} {total} >= {from}>>{end}{indent}{step}{copy} #line:{}{end}",
                Id::random()
            );
        }
        text += &format!("{indent}<<else>>{end}{step}{}{indent}<<endif>>{end}", script.slice(&statement.span));
        (self.starts_line(statement.span.start) && self.starts_line(statement.span.end))
            .then(|| self.replace(&statement.span, text))
    }

    /// Leaves one variant in the place of the whole accent.
    pub fn keep_variant(&self, accent: &Statement, variant: &Variant<'_>) -> Edit {
        let row = self.script.slice(&(variant.statement.row.content.start..variant.statement.span.end));
        self.replace(&(accent.row.content.start..accent.span.end), row)
    }
}
