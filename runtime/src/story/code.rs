//! The instructions that nodes and expressions compile to.

use std::sync::{Arc, OnceLock};

use cartouche_formats::yarn::Operator;
use cartouche_formats::{Span, Value};

use super::builtin::Builtin;
use super::{Line, Origin};

/// One step of a node. Every target is an index into the same node's instructions.
#[derive(Clone, Debug)]
pub(crate) enum Instruction {
    Line(Box<Phrase>, Guard),
    Options(Vec<(Phrase, Way)>),
    /// Takes the most salient open way of a line group, or else goes on.
    Pick(Vec<Way>),
    /// Goes on if the guard lets it, or else to `otherwise`.
    Test {
        guard: Guard,
        otherwise: usize,
    },
    Goto(usize),
    Set {
        slot: usize,
        value: Formula,
    },
    Call(Formula),
    Command(Vec<Piece>),
    Jump(Target),
    Detour(Target),
    Return,
    Stop,
}

impl Instruction {
    /// The line or the options that it shows.
    pub fn phrases(&self) -> impl Iterator<Item = &Phrase> {
        let (line, options) = match self {
            Self::Line(phrase, _) => (Some(&**phrase), &[][..]),
            Self::Options(options) => (None, &options[..]),
            _ => (None, &[][..]),
        };
        line.into_iter().chain(options.iter().map(|(phrase, _)| phrase))
    }
}

/// A node's title and text, which its phrases share so that compiling copies no line by itself.
#[derive(Debug)]
pub(crate) struct Wording {
    pub title: String,
    pub text: String,
}

/// A line or an option, before its values are filled in.
#[derive(Clone, Debug)]
pub(crate) struct Phrase {
    /// None, for a line that says just what is written.
    pub pieces: Vec<Piece>,
    pub tags: Vec<String>,
    pub node: Arc<Wording>,
    /// Where its text and its id stand, from the start of its node.
    pub span: Span,
    pub id_span: Option<Span>,
    /// How many lines of its node stand before it with the same text.
    pub twins: usize,
    pub origin: OnceLock<Box<Origin>>,
    /// The line that it shows, once it has been shown, if that is the same each time.
    pub shown: OnceLock<Arc<Line>>,
}

impl Phrase {
    /// As the script has it.
    pub fn text(&self) -> &str {
        &self.node.text[self.span.clone()]
    }

    pub fn id(&self) -> Option<&str> {
        self.id_span.clone().map(|span| &self.node.text[span])
    }

    pub fn origin(&self) -> &Origin {
        self.origin.get_or_init(|| Origin::new(&self.node.title, self.id(), self.text(), self.twins).into())
    }
}

#[derive(Clone, Debug)]
pub(crate) enum Piece {
    Text(String),
    Value(Formula),
}

#[derive(Clone, Debug, Default)]
pub(crate) struct Guard {
    /// All must hold.
    pub conditions: Vec<Formula>,
    /// Whether it closes once its mark is made.
    pub once: bool,
    /// Counts how often it was passed, where anything needs to know.
    pub mark: Option<usize>,
    /// How many things it asks. Of two ways seen equally often, the more demanding is taken.
    pub complexity: usize,
    /// Where its first condition stands, from the start of its node.
    pub span: Span,
}

/// An option or an item of a line group, which leads to an instruction; or a member of a node group,
/// which leads to a body.
#[derive(Clone, Debug)]
pub(crate) struct Way {
    pub guard: Guard,
    pub to: usize,
}

#[derive(Clone, Debug)]
pub(crate) enum Target {
    Title(usize),
    Computed(Formula),
}

/// An expression in postfix order, so that evaluating it needs no recursion.
pub(crate) type Formula = Vec<Operation>;

#[derive(Clone, Debug)]
pub(crate) enum Operation {
    Push(Value),
    Load(usize),
    Not,
    Negate,
    Binary(Operator),
    /// Skips the rest of an `and` or an `or` if its left side, which stays on the stack, decides it.
    Decide {
        when: bool,
        skip: usize,
    },
    Builtin(&'static Builtin),
    /// Calls one of the game's functions.
    Call(usize),
}
