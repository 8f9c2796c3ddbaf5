//! `cartouche generate rooms`.

use std::path::PathBuf;

use anyhow::bail;
use cartouche_editor::operations;
use cartouche_formats::command::Sort;
use cartouche_formats::map::room::Level;
use cartouche_formats::{Project, check_file_name};
use cartouche_runtime::generate::rooms::{self, Audit, MOST_ROOMS, RoomError};
use cartouche_runtime::world::{Build, Commands};

use super::maps::parse_cell;
use super::{Outcome, Verdict};
use crate::window::counted;

#[derive(clap::Args)]
pub(super) struct Rooms {
    /// A project folder
    project: PathBuf,
    /// The new map's name
    #[arg(long, required_unless_present = "report")]
    name: Option<String>,
    /// At least so many rooms [default: 16]
    #[arg(long, value_parser = clap::value_parser!(u16).range(1..=MOST_ROOMS.into()))]
    rooms: Option<u16>,
    /// The same seed gives the same level [default: random]
    #[arg(long)]
    seed: Option<u32>,
    /// The set of rooms [default: the only one]
    #[arg(long)]
    set: Option<String>,
    /// An item that opens one lock on the way to the objective. It may be repeated
    #[arg(long = "key", value_name = "ITEM")]
    keys: Vec<String>,
    /// The item that lies at each dead end
    #[arg(long, value_name = "ITEM")]
    treasure: Option<String>,
    /// The game builds it anew on each visit
    #[arg(long)]
    fresh: bool,
    /// A level to reroll, whose locked rooms and settings are kept
    #[arg(long, value_name = "MAP", conflicts_with = "set")]
    from: Option<String>,
    /// Also locks the room of that level that holds a cell. It may be repeated
    #[arg(long, value_name = "X,Y", requires = "from", value_parser = parse_cell)]
    lock: Vec<cartouche_formats::map::Cell>,
    /// Prints what the set lacks and the rooms that are never picked. Without --name, no map is added
    #[arg(long)]
    report: bool,
}

impl Rooms {
    pub fn run(self) -> Outcome {
        self.name.iter().try_for_each(|name| check_file_name(name))?;
        let build = Build::new(Project::open(&self.project)?).0;
        match self.level(&build)?.and_then(|level| self.make(&build, &level)) {
            Ok(outcome) => outcome,
            Err(error) => {
                eprintln!("error: {error}");
                Ok(Verdict::ContentHasErrors)
            }
        }
    }

    fn level(&self, build: &Build) -> anyhow::Result<Result<Level, RoomError>> {
        let mut level = Level::default();
        match (&self.from, &self.set, &rooms::set_names(&build.project)[..]) {
            (Some(name), ..) => {
                let Some(old) = build.project.map(name).and_then(|map| map.level.as_ref()) else {
                    bail!("--from {name}: the project has no level of that name.");
                };
                let built = match rooms::build(build, old) {
                    Ok(built) => built,
                    Err(error) => return Ok(Err(error)),
                };
                if let Some(cell) = self.lock.iter().find(|&&cell| built.piece_at(cell).is_none()) {
                    bail!("--lock {},{}: no room lies there.", cell.x, cell.y);
                }
                level = Level::clone(old);
                level.kept =
                    built.keeping(|own| own.locked || self.lock.iter().any(|&cell| built.piece_at(cell) == Some(own)));
            }
            (_, Some(set), _) => level.set.clone_from(set),
            (.., [only]) => level.set = (*only).into(),
            (.., []) => {}
            (.., all) => bail!("Say which set of rooms with --set: {}.", all.join(", ")),
        }
        if let Some(fault) =
            self.keys.iter().chain(&self.treasure).find_map(|item| Commands::of(build).misfit(Sort::Item, item))
        {
            bail!(fault);
        }
        let plain = |item: &String| item.trim_start_matches('$').to_owned();
        (level.rooms, level.fresh) = (self.rooms.unwrap_or(level.rooms), self.fresh || level.fresh);
        level.seed = self.seed.unwrap_or_else(|| fastrand::u32(..1_000_000));
        level.treasure = self.treasure.as_ref().map(plain).or(level.treasure);
        if !self.keys.is_empty() {
            level.keys = self.keys.iter().map(plain).collect();
        }
        Ok(Ok(level))
    }

    fn make(&self, build: &Build, level: &Level) -> Result<Outcome, RoomError> {
        let report = self.report.then(|| rooms::audit(build, level)).transpose()?;
        let built = self.name.as_ref().map(|name| rooms::build(build, level).map(|built| (name, built))).transpose()?;
        let write = || {
            if let Some((name, built)) = built {
                let (mut changed, size) =
                    (build.project.clone(), format!("{}×{}", built.map.width(), built.map.height()));
                operations::apply(&mut changed, operations::add_map(&build.project, name, built.map)?)?;
                operations::write_changes(&build.project, &changed)?;
                eprintln!(
                    "Added the map {name}, {size}, of {}, from the seed {}.",
                    counted(built.pieces.len(), "room"),
                    level.seed
                );
            }
            report.map_or(Ok(Verdict::Sound), |report| Verdict::Sound.after_printing(&text_of(&report)))
        };
        Ok(write())
    }
}

fn text_of(Audit { lacking, unpicked, .. }: &Audit) -> String {
    let lines = lacking.iter().map(|own| format!("lacking  {}\n", own.words));
    let lines = lines.chain(unpicked.iter().map(|(room, why)| format!("never picked  {room}: {why}\n")));
    format!("{}{} lacking, {} never picked.", String::from_iter(lines), lacking.len(), unpicked.len())
}
