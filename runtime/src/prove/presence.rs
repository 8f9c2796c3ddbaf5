//! Terms for whether a thing is in the world, and where.

use cartouche_formats::pack::FieldType;

use super::Doubt;
use super::formulas::Formulas;
use super::term::{Term, Variable};
use super::things::Things;
use crate::world::{Build, NEEDS_FIELD, blocks, name_of};

#[derive(Clone)]
pub struct Presence {
    /// It has been spawned, or not removed.
    pub exists: Term,
    /// Its own condition holds.
    pub is_due: Term,
    /// It shows on its map.
    pub is_there: Term,
    pub blocks: Term,
    /// It is there, and meeting it does something.
    pub responds: Term,
    /// For each of its sites. Where a command has sent it, its very cell is not known.
    pub is_at: Vec<Term>,
    pub is_sent_to: Vec<Term>,
}

pub fn presence(build: &Build, things: &Things<'_>, index: usize, formulas: &mut Formulas<'_>) -> Presence {
    let (thing, entity) = (&things.all[index], &things.all[index].entity);
    let condition = build.field_of(entity, FieldType::Condition).and_then(|text| build.program.condition(text).ok());
    let holds = formulas.looked_at(&condition.unwrap_or_default());
    let terms = &mut formulas.terms;
    let mut flag = |is_real: bool, variable: Variable| if is_real { terms.read(variable) } else { Term::FALSE };
    let is_toggled = flag(thing.can_go || thing.spawn.is_some(), Variable::Toggled(index));
    let has_joined = flag(thing.joins.is_some(), Variable::Joined(thing.joins.unwrap_or(0)));
    let is_unlocked = flag(entity.text(NEEDS_FIELD).is_some(), Variable::Unlocked(index));
    let exists = if thing.spawn.is_some() { is_toggled } else { terms.not(is_toggled) };
    // A condition that cannot be worked out hides nothing.
    let fails = terms.fails(holds);
    let is_due = terms.or(fails, holds);
    let is_there = [exists, is_due, terms.not(has_joined)];
    let (is_there, is_locked) = (terms.all(is_there), terms.not(is_unlocked));
    let mut opened = entity.clone();
    opened.fields.remove(NEEDS_FIELD);
    let responds = match () {
        () if build.responds(&opened) => is_there,
        () if build.responds(entity) => terms.and(is_there, is_locked),
        () => Term::FALSE,
    };
    let sites = 0..thing.sites.len();
    let is_sent_to: Vec<Term> = sites
        .map(|site| if thing.sites.len() == 1 { Term::TRUE } else { terms.is(Variable::Site(index), site) })
        .collect();
    let maybe = terms.maybe(Doubt::Whereabouts(name_of(entity)));
    let is_at = is_sent_to
        .iter()
        .zip(&thing.sites)
        .map(|(&own, site)| if site.is_some() { terms.and(own, maybe) } else { own })
        .collect();
    Presence {
        exists,
        is_due,
        is_there,
        blocks: if blocks(&build.art, entity) { is_locked } else { Term::FALSE },
        responds,
        is_at,
        is_sent_to,
    }
}
