//! The story as cards and wires. The script is the only truth: every gesture here is a small edit to its text.

mod card;
mod cards;
mod declarations;
mod dilemma;
mod exits;
pub mod phrase;
mod rename;
mod rows;
mod source;
mod topics;

pub use card::{Card, CardId, CardKind};
pub use cards::{add_card, delete_cards, duplicate_cards, fresh_title, title_from};
pub use dilemma::{Consequence, Dilemma};
pub use exits::{Exit, Target};
pub use rename::rename_node;
pub use rows::{Block, EMPTY_WORDS, shown_words};
pub use source::{Source, back_to_front};
pub use topics::{add_fact, add_flag, add_goal, set_weight, variable_from};
