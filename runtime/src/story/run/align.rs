//! Pairs the landmarks of a node as it was with those of the node as it is.

use crate::story::landmark::{Fingerprint, Role};

/// Bounds the time and memory that comparing the edited stretch may take.
const MOST_COMPARISONS: usize = 16_000_000;

/// For each old landmark, the index of the new one.
pub(super) struct Alignment {
    /// Those that kept their order.
    pub kept: Vec<Option<usize>>,
    /// Those, and the ones that were moved.
    pub found: Vec<Option<usize>>,
}

pub(super) fn align(old: &[Fingerprint], new: &[Fingerprint]) -> Alignment {
    let same = |(a, b): &(&Fingerprint, &Fingerprint)| a.matches(**b);
    let head = old.iter().zip(new).take_while(same).count();
    let tail = old[head..].iter().rev().zip(new[head..].iter().rev()).take_while(same).count();
    let (old_edited, new_edited) = (head..old.len() - tail, head..new.len() - tail);
    let mut kept: Vec<Option<usize>> = (0..head).map(Some).collect();
    kept.resize(old_edited.end, None);
    kept.extend((new_edited.end..new.len()).map(Some));
    if old_edited.len().saturating_mul(new_edited.len()) > MOST_COMPARISONS {
        return Alignment { found: kept.clone(), kept };
    }
    let mut is_taken = vec![false; new.len()];
    for (from, to) in common_subsequence(&old[old_edited.clone()], &new[new_edited.clone()]) {
        kept[head + from] = Some(head + to);
        is_taken[head + to] = true;
    }
    let mut found = kept.clone();
    // One `<<else>>` is like another, so the start of a block is followed only if it has no twin.
    let can_move = |print: Fingerprint| {
        let is_alone = |prints: &[Fingerprint]| prints.iter().filter(|other| other.matches(print)).count() == 1;
        print.role() != Role::Boundary || (print != Fingerprint::join() && is_alone(old) && is_alone(new))
    };
    for from in old_edited.filter(|&from| kept[from].is_none() && can_move(old[from])) {
        found[from] = new_edited
            .clone()
            .find(|&to| !is_taken[to] && old[from].matches(new[to]))
            .inspect(|&to| is_taken[to] = true);
    }
    Alignment { kept, found }
}

fn common_subsequence(old: &[Fingerprint], new: &[Fingerprint]) -> Vec<(usize, usize)> {
    let width = new.len() + 1;
    // The length of the longest one from each pair of starts. The bound on comparisons keeps it small.
    let mut lengths = vec![0_u16; (old.len() + 1) * width];
    for from in (0..old.len()).rev() {
        for to in (0..new.len()).rev() {
            let cell = from * width + to;
            let paired = if old[from].matches(new[to]) { lengths[cell + width + 1] + 1 } else { 0 };
            lengths[cell] = paired.max(lengths[cell + width]).max(lengths[cell + 1]);
        }
    }
    let mut pairs: Vec<(usize, usize)> = Vec::new();
    let (mut from, mut to) = (0, 0);
    while from < old.len() && to < new.len() {
        let cell = from * width + to;
        if old[from].matches(new[to]) {
            pairs.push((from, to));
            (from, to) = (from + 1, to + 1);
        } else if lengths[cell + width] >= lengths[cell + 1] {
            from += 1;
        } else {
            to += 1;
        }
    }
    pairs
}
