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
        let copy = self.copy_of(line);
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

    /// A line's speaker, words and face.
    fn copy_of(&self, line: &Line) -> String {
        let tags = line.tags.iter().map(|tag| self.script.slice(tag));
        let kept = tags.filter(|tag| tag.starts_with("mood:") || tag.starts_with("portrait:"));
        kept.fold(self.script.slice(&line.text).to_owned(), |copy, tag| format!("{copy} #{tag}"))
    }

    /// Gives an accent a variant for the tier that begins at `from`: a copy of what plays there now.
    pub fn add_variant(&self, statement: &Statement, accent: &Accent<'_>, from: f32) -> Option<Edit> {
        let Kind::Branches { branches, end: Some(last) } = &statement.kind else { return None };
        let is_lower = |variant: &Variant<'_>| {
            accent.topic.tiers.iter().all(|(name, own)| variant.tier != Some(name) || *own < from)
        };
        let lower = accent.variants.iter().rev().position(is_lower);
        let (row, copied) = lower.map_or((last, 0), |index| (&branches[index].row, branches.len() - 1 - index));
        let (indent, step, end) = (self.indent(row), self.script.indent_step(), self.script.line_end());
        let (total, copy) = (accent.topic.variable.as_ref()?, self.copy_of(accent.variants[copied].line));
        let branch = format!("{total} >= {from}>>{end}{indent}{step}{copy} #line:{}{end}{indent}", Id::random());
        let start = row.content.start;
        Some(if lower == Some(0) {
            self.replace(&(start..branches[0].condition.as_ref()?.span.start), format!("<<if {branch}<<elseif "))
        } else {
            self.replace(&(start..start), format!("<<elseif {branch}"))
        })
    }

    /// Leaves one variant in the place of the whole accent.
    pub fn keep_variant(&self, accent: &Statement, variant: &Variant<'_>) -> Edit {
        let row = self.script.slice(&(variant.statement.row.content.start..variant.statement.span.end));
        self.replace(&(accent.row.content.start..accent.span.end), row)
    }
}
