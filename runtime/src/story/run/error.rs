//! Why a story cannot go on, or why a runner refuses a request.

#[derive(Clone, Debug, PartialEq, thiserror::Error)]
#[non_exhaustive]
pub enum RunError {
    #[error("There is no node “{0}”.")]
    UnknownNode(String),
    #[error("The line “{0}” is gone.")]
    UnknownLine(String),
    #[error("No script has a variable {0}.")]
    UnknownVariable(String),
    #[error("{0} is worked out from its declaration, so it cannot be set.")]
    SmartVariable(String),
    #[error("{variable} holds {expected}, so it cannot be set to “{value}”.")]
    WrongType { variable: String, expected: String, value: String },
    #[error("No option is on offer.")]
    NoOptions,
    #[error("Option {0}, counting from 0, is closed or does not exist.")]
    ClosedOption(usize),
    /// A condition that stands alone cannot be read or worked out.
    #[error("{0}")]
    Condition(String),
    /// A statement cannot be carried out, as when it divides by zero.
    #[error("The story stopped in “{node}”: {cause}")]
    Failed { node: String, cause: Cause },
    #[error("The story goes round for ever and shows nothing, in {}.", list(.nodes))]
    SilentLoop { nodes: Vec<String> },
    #[error("The story detours without ever returning, in {}.", list(.nodes))]
    EndlessDetours { nodes: Vec<String> },
    #[error("The story goes on for ever and offers no choice, in {}.", list(.nodes))]
    EndlessLines { nodes: Vec<String> },
}

/// The end of a sentence that says why an expression has no value.
pub(super) type Cause = String;

fn list(nodes: &[String]) -> String {
    nodes.iter().map(|node| format!("“{node}”")).collect::<Vec<_>>().join(", ")
}
