//! Tests across the crates. `CARTOUCHE_CASES` sets how many cases the seeded ones try,
//! and the ignored ones read other people's files from the folder in `CARTOUCHE_CORPUS`.

mod bad_input;
mod battles;
mod command_line;
mod corpus;
mod designers;
mod folder;
mod fuzz;
mod keeping;
mod limits;
mod living;
mod map_tools;
mod pictures;
mod pipeline;
mod playing;
mod playtests;
mod proofs;
mod properties;
mod story_edits;
mod window;
mod writers;
