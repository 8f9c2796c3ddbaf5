//! A blow in a skirmish, and what is learned and earned by it.

use cartouche_formats::pack::{Stat, Unit};

use super::step::Moment;
use super::{Happening, Happenings, Skirmish};
use crate::battle::{Blow, height_bonus};

/// The threat of each point of damage.
const THREAT: u32 = 12;

/// Of one soldier: what it can take, times what it can deal.
fn strength(unit: &Unit) -> u64 {
    let [health, offence, defence] = [unit.health, unit.offence, unit.defence].map(u64::from);
    (health * (u64::from(unit.damage[0]) + u64::from(unit.damage[1])) * (offence + defence + 10)).max(1)
}

impl Skirmish {
    pub(super) fn strike(
        &mut self,
        [index, other]: [usize; 2],
        is_pressed: bool,
        now: &Moment<'_>,
        happenings: &mut Happenings,
    ) {
        let [(own, unit), (foe, theirs)] = [index, other].map(|own| (&self.fighters[own], now.units[own]));
        let (from, to, of_foe) = (own.stride.cell, foe.stride.cell, |stat: Stat| foe.stat(theirs, stat, now.level));
        happenings
            .push((index, Happening::Strikes(other, unit.range > 0 && now.land.map.grid().distance(from, to) > 1)));
        let [least, most] = [u16::min, u16::max].map(|end| u32::from(end(unit.damage[0], unit.damage[1])) * 100);
        let mut roll = |sides: u32| self.dice.index(sides as usize) as u32;
        let (is_dodged, is_blocked) = (roll(100) < of_foe(Stat::Dodge), roll(100) < of_foe(Stat::Block));
        let blow = Blow {
            count: own.health.div_ceil(unit.health.max(1).into()),
            hundredths: (least + roll(most - least + 1)).into(),
            offence: own.stat(unit, Stat::Offence, now.level),
            defence: of_foe(Stat::Defence),
            armour: of_foe(Stat::Armour),
            height: height_bonus(now.land.map.level(from), now.land.map.level(to)),
            is_pressed: is_pressed && unit.range > 0,
        };
        let damage = if is_dodged { 0 } else { blow.damage().div_ceil(if is_blocked { 2 } else { 1 }) };
        happenings.push((other, if is_dodged { Happening::Dodges } else { Happening::IsHurt(damage, is_blocked) }));
        for (place, (who, stat)) in [(index, Stat::Offence), (other, Stat::Defence)].into_iter().enumerate() {
            let (own, before) = (&mut self.fighters[who], |own: &super::Fighter| own.skill()[place]);
            let skill = before(own);
            (own.practice[place], own.calm) = (own.practice[place].saturating_add(1), 0);
            happenings.extend((own.skill()[place] > skill).then_some((who, Happening::Improves(stat))));
        }
        self.fighters[index].stride.face(now.land.map.grid(), to);
        let foe = &mut self.fighters[other];
        (foe.health, self.last_blow) = (foe.health.saturating_sub(damage), self.steps);
        foe.add_threat(index, damage.max(1).saturating_mul(THREAT));
        if foe.health == 0 {
            self.share_experience(index, other, now, happenings);
        }
    }

    /// Among the striker and those who stand on the fallen's threat list. A stronger enemy is worth up to three times as much,
    /// and a weaker one as little as a quarter.
    fn share_experience(&mut self, striker: usize, fallen: usize, now: &Moment<'_>, happenings: &mut Happenings) {
        let threats = std::mem::take(&mut self.fighters[fallen].threats).into_iter().map(|(own, _)| own);
        let stands = |own: &usize| *own != striker && self.fighters.get(*own).is_some_and(|own| own.health > 0);
        let sharers = Vec::from_iter(threats.filter(stands).chain([striker]));
        let worth = u64::from(now.units[fallen].experience) * u64::from(self.fighters[fallen].count);
        for &index in &sharers {
            let scale = (strength(now.units[fallen]) * 100 / strength(now.units[index])).clamp(25, 300);
            let (own, share) =
                (&mut self.fighters[index], (worth * scale / sharers.len() as u64).try_into().unwrap_or(u32::MAX));
            let before = own.experience / 100;
            own.experience = own.experience.saturating_add(share);
            happenings.extend(
                Some(own.experience / 100 - before).filter(|own| *own > 0).map(|own| (index, Happening::Earns(own))),
            );
        }
    }
}
