//! The ways out of a card, and wiring them.

use cartouche_formats::Span;
use cartouche_formats::yarn::{Choice, Destination, Expression, Kind, Node, Statement};
use cartouche_runtime::knowledge::Knowledge;

use super::source::Gap;
use super::{Block, Source, phrase, shown_words};
use crate::Edit;

/// One output socket of a card.
#[derive(Clone, Debug, PartialEq)]
pub struct Exit {
    /// The words of the option that leads here, if one does.
    pub option: Option<String>,
    /// When it is taken, in words.
    pub condition: Option<String>,
    /// What the option adds to each goal.
    pub goals: Vec<(String, f32)>,
    pub target: Target,
    site: Site,
}

#[derive(Clone, Debug, PartialEq)]
pub enum Target {
    /// The talk ends here, until something is wired to it.
    Open,
    Jump(String),
    /// Plays the node, then comes back.
    Detour(String),
    /// The node is worked out in play, by this expression.
    Computed(String),
}

#[derive(Clone, Debug, PartialEq)]
enum Site {
    Statement { span: Span, content: Span },
    Gap(Gap),
}

impl Exit {
    /// A place inside the block that it leaves from.
    pub(crate) fn offset(&self) -> usize {
        match &self.site {
            Site::Statement { content, .. } => content.start,
            Site::Gap(gap) => gap.offset.saturating_sub(1),
        }
    }
}

impl Target {
    pub fn title(&self) -> Option<&str> {
        match self {
            Self::Jump(title) | Self::Detour(title) => Some(title),
            Self::Open | Self::Computed(_) => None,
        }
    }

    /// The command that leads there, without its brackets.
    pub fn command(&self) -> Option<String> {
        Some(format!("{} {}", if matches!(self, Self::Detour(_)) { "detour" } else { "jump" }, self.title()?))
    }
}

impl Source<'_> {
    /// Every jump and detour, and each place where the card can come to its end.
    pub fn exits(&self, node: &Node, knowledge: &Knowledge) -> Vec<Exit> {
        let mut finder = Finder { source: *self, knowledge, exits: Vec::new() };
        finder.block(&Block::of(node), true, &Route::default());
        finder.exits
    }

    /// The options that serve or cost a goal but have none of `exits`, since the card goes on after them.
    pub(super) fn weighty_options(&self, node: &Node, exits: &[Exit], knowledge: &Knowledge) -> Vec<Exit> {
        let finder = Finder { source: *self, knowledge, exits: Vec::new() };
        let options = node.statements().flat_map(Statement::choices).map(|choice| {
            let Route { option, condition, goals } = finder.route(choice);
            let site = Site::Gap(self.gap_at_end(&Block::under(&choice.row, &choice.body)));
            Exit { option, condition, goals, target: Target::Open, site }
        });
        options.filter(|own| !own.goals.is_empty() && exits.iter().all(|exit| exit.option != own.option)).collect()
    }

    /// Makes an exit lead to a node.
    pub fn wire(&self, exit: &Exit, title: &str) -> Edit {
        let verb = if matches!(exit.target, Target::Detour(_)) { "detour" } else { "jump" };
        match &exit.site {
            Site::Statement { content, .. } => self.replace(content, format!("<<{verb} {title}>>")),
            Site::Gap(gap) => self.insert(gap, &[format!("<<jump {title}>>")]),
        }
    }

    /// Removes an exit's jump or detour, if it has one.
    pub fn unwire(&self, exit: &Exit) -> Option<Edit> {
        let Site::Statement { span, content } = &exit.site else { return None };
        // A comment beside the jump is the writer's, and stays.
        let has_comment = self.script.slice(&(content.end..span.end)).contains("//");
        Some(if has_comment { self.replace(content, "") } else { self.remove(span) })
    }
}

/// How the walk came to a block.
#[derive(Clone, Default)]
struct Route {
    option: Option<String>,
    condition: Option<String>,
    goals: Vec<(String, f32)>,
}

struct Finder<'a> {
    source: Source<'a>,
    knowledge: &'a Knowledge,
    exits: Vec<Exit>,
}

fn leaves(statement: &Statement) -> bool {
    matches!(statement.kind, Kind::Jump(_) | Kind::Options(_))
}

impl Finder<'_> {
    fn push(&mut self, route: &Route, target: Target, site: Site) {
        let Route { option, condition, goals } = route.clone();
        self.exits.push(Exit { option, condition, goals, target, site });
    }

    fn phrase(&self, condition: &Expression) -> String {
        phrase::condition(self.source.script.text(), condition, self.knowledge)
    }

    fn route(&self, choice: &Choice) -> Route {
        Route {
            option: Some(shown_words(self.source.script.slice(&choice.line.text))),
            condition: choice.line.condition().map(|condition| self.phrase(condition)),
            goals: phrase::goal_changes(self.source.script, &choice.body, self.knowledge),
        }
    }

    /// `is_tail` says that nothing of the card plays after this block.
    fn block(&mut self, block: &Block<'_>, is_tail: bool, route: &Route) {
        let mut ends_open = is_tail;
        for statement in block.statements {
            let is_last = is_tail && block.last().is_some_and(|last| std::ptr::eq(last, statement));
            match &statement.kind {
                Kind::Jump(destination) | Kind::Detour(destination) => {
                    let is_jump = matches!(statement.kind, Kind::Jump(_));
                    let target = match destination {
                        Destination::Node(title) if is_jump => Target::Jump(self.source.script.slice(title).into()),
                        Destination::Node(title) => Target::Detour(self.source.script.slice(title).into()),
                        Destination::Computed(title) => Target::Computed(self.source.script.slice(&title.span).into()),
                    };
                    self.push(
                        route,
                        target,
                        Site::Statement { span: statement.span.clone(), content: statement.row.content.clone() },
                    );
                    ends_open &= !is_jump;
                }
                Kind::Stop | Kind::Return => ends_open = false,
                Kind::Options(choices) | Kind::LineGroup(choices) => {
                    let is_last = is_last && leaves(statement);
                    for choice in choices {
                        let route = self.route(choice);
                        self.block(&Block::under(&choice.row, &choice.body), is_last, &route);
                    }
                    ends_open &= !is_last;
                }
                Kind::Branches { branches, .. } => {
                    // Branches that only vary the words share the one way out that follows them.
                    let is_last = is_last && Statement::walk(std::slice::from_ref(statement)).any(leaves);
                    for branch in branches {
                        let condition = match &branch.condition {
                            Some(condition) => self.phrase(condition),
                            None => if branch.once { "the first time" } else { "otherwise" }.into(),
                        };
                        self.block(
                            &Block::under(&branch.row, &branch.body),
                            is_last,
                            &Route { condition: Some(condition), ..route.clone() },
                        );
                    }
                    ends_open &=
                        !(is_last && branches.last().is_some_and(|last| !last.once && last.condition.is_none()));
                }
                _ => {}
            }
        }
        if ends_open {
            self.push(route, Target::Open, Site::Gap(self.source.gap_at_end(block)));
        }
    }
}
