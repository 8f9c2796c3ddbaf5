//! Landmarks: the statements of a node, known by what they say, so that a place survives an edit.

use serde::{Deserialize, Serialize};

#[derive(Clone, Debug)]
pub(crate) struct Landmark {
    pub(super) print: Fingerprint,
    /// Its text, where it has no id. A rename changes that, and so its print.
    pub text: Option<Box<str>>,
    /// The index of its instruction. The options of one group share one.
    pub at: usize,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Role {
    Line,
    Option,
    /// A `<<set>>`, a `<<call>>`, a command or a detour: what must not happen twice.
    Effect,
    /// A `<<jump>>`, a `<<return>>` or a `<<stop>>`.
    Exit,
    /// Where an option's block or a branch begins, or where several meet again.
    Boundary,
}

/// A landmark's role, and hashes of its id and its text. Saves hold these, so the layout is fixed.
/// It takes 53 bits, which any reader of JSON keeps exactly.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[serde(transparent)]
pub(super) struct Fingerprint(u64);

const HASH_BITS: u32 = 25;
const HASH_MASK: u64 = (1 << HASH_BITS) - 1;

impl Landmark {
    /// Where play goes on once this is behind it. Options are never behind until one is chosen.
    pub fn after(&self) -> usize {
        self.at + usize::from(!matches!(self.print.role(), Role::Boundary | Role::Option))
    }
}

impl Fingerprint {
    pub fn new(role: Role, id: Option<&str>, text: &str) -> Self {
        Self(((role as u64) << (2 * HASH_BITS)) | (id.map_or(0, hash) << HASH_BITS) | hash(text))
    }

    /// That of every place where the blocks of a group meet again.
    pub fn join() -> Self {
        Self::new(Role::Boundary, None, "")
    }

    pub fn role(self) -> Role {
        let roles = [Role::Line, Role::Option, Role::Effect, Role::Exit];
        roles.into_iter().find(|&role| role as u64 == self.0 >> (2 * HASH_BITS)).unwrap_or(Role::Boundary)
    }

    pub fn has_id(self) -> bool {
        (self.0 >> HASH_BITS) & HASH_MASK != 0
    }

    /// Whether both are one statement: by their ids where both have one, and else by their text.
    pub fn matches(self, other: Self) -> bool {
        let ignored = if self.has_id() && other.has_id() { HASH_MASK } else { HASH_MASK << HASH_BITS };
        (self.0 ^ other.0) & !ignored == 0
    }
}

/// Never zero, which means no id.
fn hash(text: &str) -> u64 {
    let full = full_hash(text.as_bytes());
    ((full ^ (full >> 32)) & HASH_MASK).max(1)
}

/// FNV-1a, because the standard hasher may change between releases.
pub(crate) fn full_hash(bytes: &[u8]) -> u64 {
    bytes.iter().fold(0xcbf2_9ce4_8422_2325_u64, |hash, &byte| (hash ^ u64::from(byte)).wrapping_mul(0x100_0000_01b3))
}
