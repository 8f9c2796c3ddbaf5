//! Finds states that play can reach, and from which it can reach no ending.

use std::collections::HashMap;

use super::Doubt;
use super::graph::{Location, Place};
use super::guide::Glance;
use super::inquiry::{Answer, Inquiry, Until};
use super::questions::phrases;
use super::search::Goal;
use super::set::Set;
use super::space::Reading;
use super::term::Variable;
use crate::story::Spot;
use crate::world::Input;

/// The traps that have been found.
#[derive(Default)]
pub struct Known {
    /// Just after the options that lead into one.
    options: Vec<Location>,
    /// Where play waits in one that no option leads straight into.
    rests: Vec<Location>,
}

impl Inquiry<'_> {
    /// For each location, the states in which no ending has been reached, and none is left by this reading.
    fn lost(&mut self, reading: Reading) -> Result<Vec<Set>, Doubt> {
        let graph = &self.model.graph;
        let has_ended = graph.terms.variables.get_index_of(&Variable::Ended).map(|own| self.space.bits[own].start);
        let goal = Goal { stops_early: false, ..Goal::new(graph.endings.iter().map(|&own| (own, Set::All)).collect()) };
        let (plan, is_open) = (self.search(&goal, reading)?, has_ended.map_or(Set::All, |bit| Set::bit(bit).not()));
        // Neighbours mostly share one set.
        let mut last = (Set::Empty, is_open.clone());
        let lost = (0..self.model.graph.steps.len()).map(|location| {
            let saved = plan.states(location);
            if !saved.is(&last.0) {
                last = (saved.clone(), is_open.without(&saved));
            }
            last.1.clone()
        });
        Ok(lost.collect())
    }

    /// Looks for a trap that play falls into otherwise than into the `known` ones, and adds it to them.
    pub fn find_trap(&mut self, known: &mut Known) -> Answer {
        let rests: Vec<Location> =
            self.model.graph.places.iter().filter(|(place, _)| place.is_rest()).map(|(_, own)| *own).collect();
        let answer = self.at_each_grain(|own| {
            // A goal of first traps only: play may not pass through a state that is lost already.
            let goal = |lost: &[Set], at: &mut dyn Iterator<Item = Location>| {
                let barred = rests.iter().chain(&known.options).filter(|&&own| !lost[own].is_empty());
                let within: HashMap<Location, Set> = barred.map(|&own| (own, lost[own].not())).collect();
                let new = at.filter(|own| !known.rests.contains(own) && !known.options.contains(own));
                Goal { within, ..Goal::new(new.map(|own| (own, lost[own].clone())).collect()) }
            };
            let doubtful = own.lost(Reading::Must)?;
            let everywhere = if known.rests.is_empty() { 0..doubtful.len() } else { 0..0 };
            if !own
                .search(&goal(&doubtful, &mut rests.iter().copied().chain(everywhere.clone())), Reading::May)?
                .has_beginning()
            {
                return Ok(Some(Answer::No));
            }
            let strays = Goal::new(own.model.graph.strays.iter().map(|&own| (own, Set::All)).collect());
            // A real game does not show whether the model has lost track of it.
            let astray = own.model.graph.terms.variables.get_index_of(&Variable::Astray);
            let can_stray = own.search(&strays, Reading::May)?.has_beginning();
            let mut lost = own.lost(Reading::May)?;
            for (set, astray) in lost.iter_mut().zip(astray.filter(|_| can_stray).into_iter().cycle()) {
                *set = set.and(&own.space.given(set, astray, 1));
            }
            let until: Until<'_> = &|model, space, table, answer| {
                let is_lost = |location: Location| Glance::new(model, &table.game).is_in(space, &lost[location]);
                answer.is_none()
                    && table.game.world.ending.is_none()
                    && (table.is_caught() || model.locate(table).is_some_and(is_lost))
            };
            // A talk that loops for ever without a line has no place to rest at.
            for goal in [goal(&lost, &mut rests.iter().copied()), goal(&lost, &mut everywhere.clone())] {
                for reading in [Reading::May, Reading::Must] {
                    let plan = own.search(&goal, reading)?;
                    if let Some(mut table) = own.follow(&[(&plan, until)]) {
                        // The start itself is the trap, and the path shows it.
                        if let Some(start) = own.opening.starts.first().filter(|_| !table.has_begun) {
                            known.rests.extend(&rests);
                            table.begin(start);
                        }
                        return Ok(Some(Answer::Yes(table.into())));
                    }
                }
            }
            Ok(None)
        });
        if let Answer::Yes(table) = &answer {
            let chosen =
                table.last_move().and_then(|own| if let Input::Choose(option) = own { Some(option) } else { None });
            let spot = chosen.and_then(|option| phrases(self.build).find(|(_, own)| own.origin().is(option)));
            let spot = spot.and_then(|(spot, _)| {
                if let Spot::Shown(body, at, index) = spot { Some(Spot::Chosen(body, at, index)) } else { None }
            });
            let after =
                spot.and_then(|spot| self.model.graph.probes.get(&spot)).into_iter().flatten().map(|(own, _)| *own);
            let after = Vec::from_iter(after.filter(|own| !known.options.contains(own)));
            if !after.is_empty() {
                known.options.extend(after);
                return answer;
            }
            let (places, body) = (&self.model.graph.places, table.game.runner().frames().last().map(|(body, _)| *body));
            let is_alike = |place: &Place| match place {
                Place::Rest(_, own, _) => Some(*own) == body,
                _ => place.is_rest() && body.is_none(),
            };
            known.rests.extend(places.iter().filter(|(place, _)| is_alike(place)).map(|(_, own)| *own));
        }
        answer
    }
}
