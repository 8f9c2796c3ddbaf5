//! Checks that battles can be fought, and that troops name only what exists.

use std::collections::BTreeSet;

use cartouche_formats::map::{Cell, LayerId, Map};
use cartouche_formats::pack::Effect;

use cartouche_formats::{Diagnostic, FilePath, did_you_mean};
use cartouche_runtime::battle::{Battle, EVENT_KIND, NEXT_PART_KIND, Setup, SetupError, Side};
use cartouche_runtime::world::{Build, Matchup};

use crate::packs::Section;

pub(super) fn check(build: &Build, diagnostics: &mut Vec<Diagnostic>) {
    check_packs(build, diagnostics);
    if let Some((manifest, fault)) =
        build.project.manifest().zip(Setup::army(&build.art, build.project.start().army.as_deref()).err())
    {
        diagnostics.push(
            manifest.locate(
                Diagnostic::error(&FilePath::manifest(), "unknown-army", fault.to_string()),
                &["start", "army"],
            ),
        );
    }
}

pub(super) fn check_map(build: &Build, file: &FilePath, map: &Map, diagnostics: &mut Vec<Diagnostic>) {
    if map.battle.is_none() {
        return;
    }
    let mut report = |is_error: bool, code: &'static str, message: String, cell: Option<Cell>| {
        let fault =
            if is_error { Diagnostic::error(file, code, message) } else { Diagnostic::warning(file, code, message) };
        let fault = fault.at_position(map.cell_position(LayerId::GROUND, cell.unwrap_or_default()));
        diagnostics.push(cell.into_iter().fold(fault, Diagnostic::at_cell));
    };
    for (_, event) in map.entities().filter(|(_, entity)| entity.kind == EVENT_KIND && entity.text("talk").is_none()) {
        report(
            false,
            "bad-battle",
            format!("The battle event at {} has no talk, so it does nothing.", event.cell),
            Some(event.cell),
        );
    }
    let mut seen: BTreeSet<&str> = BTreeSet::new();
    let stage = std::iter::successors(next_part(map), |name| next_part(build.project.map(name)?));
    for name in stage.take_while(|name| seen.insert(name)) {
        if name == file.stem() {
            report(true, "bad-battle", "The parts of this stage lead back to it, so it cannot end.".into(), None);
        }
    }
    if let Some(fault) =
        next_part(map).filter(|name| build.project.map(name).is_some()).and_then(|name| build.battle_map(name).err())
    {
        report(true, "bad-battle", fault.to_string(), None);
    }

    let mut matchup = Matchup::default();
    matchup.map = Some(file.stem().into());
    // An unknown army or unit has a report of its own.
    let Ok(setup) = build.setup(&matchup, None) else { return };
    match Battle::new(&Setup::new(map.clone(), setup.armies), build.art.clone(), 0) {
        Err(SetupError::UnknownUnit { name, .. }) if !name.is_empty() => {}
        Err(SetupError::UnknownUnit { .. }) => {
            report(true, "bad-battle", "A troop has no unit. Choose one in the inspector.".into(), None)
        }
        Err(fault @ SetupError::Misplaced(cell)) => report(true, "bad-battle", fault.to_string(), Some(cell)),
        Err(fault) => report(!matches!(fault, SetupError::Crowded { .. }), "bad-battle", fault.to_string(), None),
        Ok(battle) => {
            let zones = Side::BOTH.into_iter().flat_map(|side| battle.board().deployment(side)).copied();
            let walkers = battle.stacks().iter().filter(|stack| stack.unit.range == 0).map(|stack| stack.cell);
            let cells: Vec<Cell> = zones.chain(walkers).collect();
            if let Some(&cell) = cells.iter().find(|&&cell| battle.board().walk(cells[0], cell).is_none()) {
                report(
                    false,
                    "cut-off",
                    format!("Nobody can walk from {} to {cell}, so the battle may never end.", cells[0]),
                    Some(cell),
                );
            }
        }
    }
}

fn next_part(map: &Map) -> Option<&str> {
    map.entities().filter(|(_, entity)| entity.kind == NEXT_PART_KIND).find_map(|(_, entity)| entity.text("map"))
}

fn check_packs(build: &Build, diagnostics: &mut Vec<Diagnostic>) {
    for (file, settings) in build.project.packs() {
        let (pack, mut uses) = (settings.value(), Vec::<(Section, &String, Section, &String)>::new());
        for (name, faction) in &pack.factions {
            uses.extend(faction.spells.iter().map(|spell| (Section::Factions, name, Section::Spells, spell)));
        }
        for (name, unit) in &pack.units {
            let lists = [
                (Section::Factions, std::slice::from_ref(&unit.faction)),
                (Section::Abilities, &unit.abilities),
                (Section::Traits, &unit.traits),
            ];
            uses.extend(
                lists
                    .into_iter()
                    .flat_map(|(sort, list)| list.iter().map(move |used| (Section::Units, name, sort, used))),
            );
        }
        for (name, own) in &pack.traits {
            uses.extend(
                summoned(&own.on_hit)
                    .chain(summoned(&own.each_turn))
                    .map(|unit| (Section::Traits, name, Section::Units, unit)),
            );
        }
        for (section, powers) in [(Section::Abilities, &pack.abilities), (Section::Spells, &pack.spells)] {
            for (name, power) in powers {
                uses.extend(summoned(&power.effects).map(|unit| (section, name, Section::Units, unit)));
                uses.push((section, name, Section::Emitters, &power.emitter));
            }
        }
        for (name, army) in &pack.armies {
            uses.extend(army.stacks.iter().map(|stack| (Section::Armies, name, Section::Units, &stack.unit)));
        }
        for (name, rules) in &pack.battlefields {
            let lists = [(Section::Covers, &rules.covers), (Section::Entities, &rules.decorations)];
            uses.extend(
                lists
                    .into_iter()
                    .flat_map(|(sort, list)| list.iter().map(move |used| (Section::Battlefields, name, sort, used))),
            );
        }
        for (section, name, sort, used) in
            uses.into_iter().filter(|(.., sort, used)| !used.is_empty() && !sort.has(&build.art, used))
        {
            let guess = did_you_mean(used, sort.names(build.art.definitions()).into_iter().map(String::as_str));
            let message = format!("“{name}” names “{used}”, which is not among the {} of any pack.{guess}", sort.key());
            let code = if sort == Section::Units { "unknown-unit" } else { "bad-setting" };
            diagnostics.push(settings.locate(Diagnostic::error(file, code, message), &[section.key(), name]));
        }
    }
}

fn summoned(effects: &[Effect]) -> impl Iterator<Item = &String> {
    effects.iter().filter_map(|effect| if let Effect::Summon { unit, .. } = effect { Some(unit) } else { None })
}
