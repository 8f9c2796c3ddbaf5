//! Sets of states, as binary decision diagrams that are shared and that cannot outgrow memory.

use std::rc::Rc;

use biodivine_lib_bdd::{Bdd, BddNode, BddPointer, BddVariable, op_function};

/// The nodes of one set.
const LARGEST: usize = 400_000;
/// The most that a diagram can tell apart.
pub const MOST_BITS: usize = u16::MAX as usize - 2;

#[derive(Clone, Default)]
pub enum Set {
    #[default]
    Empty,
    All,
    Some(Rc<Diagram>),
    /// It had too many nodes. So has whatever is made from it.
    TooLarge,
}

pub struct Diagram {
    bdd: Bdd,
    /// The bits that it depends on, in order.
    bits: Vec<u16>,
}

fn variable(bit: u16) -> BddVariable {
    BddVariable::from_index(bit.into())
}

impl Set {
    /// The states in which one bit is set.
    pub fn bit(bit: u16) -> Self {
        let terminals = [BddNode::mk_zero(MOST_BITS as u16), BddNode::mk_one(MOST_BITS as u16)];
        let node = BddNode::mk_node(variable(bit), BddPointer::zero(), BddPointer::one());
        Self::of(Bdd::from_nodes(&[terminals[0], terminals[1], node]).ok())
    }

    fn of(bdd: Option<Bdd>) -> Self {
        let Some(bdd) = bdd else { return Self::TooLarge };
        match bdd.as_bool() {
            Some(true) => Self::All,
            Some(false) => Self::Empty,
            None => {
                let mut bits: Vec<u16> =
                    bdd.pointers().skip(2).map(|node| bdd.var_of(node).to_index() as u16).collect();
                bits.sort_unstable();
                bits.dedup();
                bits.shrink_to_fit();
                Self::Some(Rc::new(Diagram { bdd, bits }))
            }
        }
    }

    pub fn is_empty(&self) -> bool {
        matches!(self, Self::Empty)
    }

    /// Whether both are one and the same, which equal sets need not be.
    pub fn is(&self, other: &Self) -> bool {
        match (self, other) {
            (Self::Some(own), Self::Some(other)) => Rc::ptr_eq(own, other),
            _ => std::mem::discriminant(self) == std::mem::discriminant(other),
        }
    }

    pub fn size(&self) -> usize {
        if let Self::Some(own) = self { own.bdd.size() } else { 0 }
    }

    pub fn bits(&self) -> &[u16] {
        if let Self::Some(own) = self { &own.bits } else { &[] }
    }

    pub fn reads(&self, bits: &std::ops::Range<u16>) -> bool {
        self.bits().get(self.bits().partition_point(|bit| *bit < bits.start)).is_some_and(|bit| *bit < bits.end)
    }

    pub fn not(&self) -> Self {
        Self::All.without(self)
    }

    pub fn and(&self, other: &Self) -> Self {
        match (self, other) {
            (Self::Empty, _) | (_, Self::Empty) => Self::Empty,
            (Self::All, own) | (own, Self::All) => own.clone(),
            _ if self.is(other) => self.clone(),
            _ => self.join(other, op_function::and),
        }
    }

    pub fn or(&self, other: &Self) -> Self {
        match (self, other) {
            (Self::All, _) | (_, Self::All) => Self::All,
            (Self::Empty, own) | (own, Self::Empty) => own.clone(),
            _ if self.is(other) => self.clone(),
            _ => self.join(other, op_function::or),
        }
    }

    pub fn without(&self, other: &Self) -> Self {
        match (self, other) {
            (Self::Empty, _) | (_, Self::All) => Self::Empty,
            (own, Self::Empty) => own.clone(),
            (Self::All, Self::Some(other)) => Self::of(Some(other.bdd.not())),
            _ => self.join(other, op_function::and_not),
        }
    }

    fn join(&self, other: &Self, how: fn(Option<bool>, Option<bool>) -> Option<bool>) -> Self {
        let (Self::Some(own), Self::Some(other)) = (self, other) else { return Self::TooLarge };
        Self::of(Bdd::binary_op_with_limit(LARGEST, &own.bdd, &other.bdd, how))
    }

    /// Joins neighbours first, so that no step but the last is large.
    pub fn union(mut sets: Vec<Self>) -> Self {
        while sets.len() > 1 {
            sets = sets.chunks(2).map(|pair| pair[0].or(&pair[pair.len() - 1])).collect();
        }
        sets.pop().unwrap_or_default()
    }

    /// The states that are in it once these bits have these values.
    pub fn given(&self, bits: impl IntoIterator<Item = (u16, bool)>) -> Self {
        let Self::Some(own) = self else { return self.clone() };
        let read = bits.into_iter().filter(|(bit, _)| own.bits.binary_search(bit).is_ok());
        let values: Vec<(BddVariable, bool)> = read.map(|(bit, value)| (variable(bit), value)).collect();
        if values.is_empty() { self.clone() } else { Self::of(Some(own.bdd.restrict(&values))) }
    }

    /// The states that are in it for some value of these bits.
    pub fn freeing(&self, bits: impl IntoIterator<Item = u16>) -> Self {
        bits.into_iter().fold(self.clone(), |set, bit| set.given([(bit, false)]).or(&set.given([(bit, true)])))
    }

    pub fn contains(&self, mut state: impl FnMut(u16) -> bool) -> bool {
        let Self::Some(own) = self else { return matches!(self, Self::All) };
        let mut node = own.bdd.root_pointer();
        while !node.is_terminal() {
            let is_set = state(own.bdd.var_of(node).to_index() as u16);
            node = if is_set { own.bdd.high_link_of(node) } else { own.bdd.low_link_of(node) };
        }
        node.is_one()
    }
}
