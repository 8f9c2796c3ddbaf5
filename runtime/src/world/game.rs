//! One playthrough: a party on a map, and the story that it walks into.

use std::collections::HashSet;
use std::sync::Arc;

use cartouche_formats::map::{Cell, Entity, LayerId, Map};
use cartouche_formats::pack::FieldType;
use cartouche_formats::{Diagnostic, Id, Project};

use super::fight::{Campaign, Matchup};
use super::notice::Standing;
use super::roaming::Roamers;
use super::{
    ENCOUNTER_KIND, Notice, NoticeKind, Party, REGION_KIND, START_KIND, blocks, field, find_path, walking_cost,
};
use crate::art::Art;
use crate::knowledge::Knowledge;
use crate::story::{self, Choice, Event, Line, Program, Resumed, RunError, Runner};

/// Everything that a game is played from.
#[derive(Clone, Debug)]
pub struct Build {
    pub project: Project,
    pub art: Arc<Art>,
    pub program: Arc<Program>,
}

/// Where a playthrough begins.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub enum Start {
    /// The project's own start.
    Beginning,
    Node(String),
    /// Where a map marks its start, with no talk.
    Map(String),
    /// A fight at a cell of an adventure map.
    Fight {
        map: String,
        cell: Cell,
    },
    /// A cell, or the nearest free one.
    Cell {
        map: String,
        cell: Cell,
    },
}

/// What the dialogue box shows.
#[derive(Clone, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct Talk {
    /// The last line spoken, which stays up while the player chooses.
    pub line: Option<Line>,
    pub options: Vec<Choice>,
    pub backdrop: Option<String>,
    /// What a `kind: dilemma` node says is at stake.
    pub stakes: Option<String>,
}

pub struct Game {
    pub(super) build: Build,
    knowledge: Knowledge,
    pub(super) runner: Runner,
    pub(super) party: Option<Party>,
    pub(super) talk: Option<Talk>,
    /// The title of the last ending entered, which closes the game once its talk is over.
    pub(super) ending: Option<String>,
    pub(super) notices: Vec<Notice>,
    /// The map and entrance that the party goes on to once its talk is over.
    departure: Option<(String, Option<Id>)>,
    camera_move: Option<String>,
    pub(super) campaign: Campaign,
    pub(super) roamers: Roamers,
}

impl Build {
    /// Compiles a project as it is on disk. The diagnostics are those of the files, the story and the packs.
    pub fn new(project: Project) -> (Self, Vec<Diagnostic>) {
        let (art, mut diagnostics) = Art::load(&project);
        let (program, story_problems) = story::compile(project.scripts(), &project.stand_ins());
        diagnostics.extend(project.documents().flat_map(|(_, document)| document.diagnostics()).cloned());
        diagnostics.extend(story_problems);
        (Self { project, art: art.into(), program: program.into() }, diagnostics)
    }

    /// The map and cell of the first entity that starts a node.
    fn home_of(&self, node: &str) -> Option<(String, Cell)> {
        let starts_it = |entity: &Entity| {
            self.art.entity_kind(&entity.kind).and_then(|kind| field(kind, entity, FieldType::Node)) == Some(node)
        };
        self.project
            .maps()
            .find_map(|(name, map)| Some((name.into(), map.entities().find(|(_, entity)| starts_it(entity))?.1.cell)))
    }

    /// A party that arrives on a map: at a cell, or else at the map's start, or else in its middle.
    fn party_on(&self, name: &str, cell: Option<Cell>) -> Option<Party> {
        let map = self.project.map(name)?;
        let marked = map.entities().find(|(_, entity)| entity.kind == START_KIND).map(|(_, entity)| entity.cell);
        let wanted = cell.or(marked).unwrap_or(Cell::new(map.width() as i32 / 2, map.height() as i32 / 2));
        Some(Party::new(name, map.grid(), nearest_footing(map, &self.art, wanted)))
    }

    /// The node that plays first: the manifest's, or `Start` where the manifest names no start at all.
    pub fn first_node(&self) -> Option<String> {
        let start = self.project.start();
        start.node.or_else(|| (start.map.is_none() && self.program.has_node("Start")).then(|| "Start".into()))
    }
}

impl Game {
    pub fn new(build: Build, start: &Start, seed: u64) -> Self {
        let first_map = build
            .project
            .start()
            .map
            .or_else(|| build.project.maps().find(|(_, map)| map.battle.is_none()).map(|(name, _)| name.into()));
        let (map, cell, node) = match start {
            Start::Beginning => (first_map, None, build.first_node()),
            Start::Node(node) => {
                let (map, cell) = build.home_of(node).unzip();
                (map.or(first_map), cell, Some(node.clone()))
            }
            Start::Map(map) => (Some(map.clone()), None, None),
            Start::Cell { map, cell } | Start::Fight { map, cell } => (Some(map.clone()), Some(*cell), None),
        };
        let (arena, map): (Vec<String>, Vec<String>) =
            map.into_iter().partition(|name| build.project.map(name).is_some_and(|map| map.battle.is_some()));
        let party = map.first().and_then(|name| build.party_on(name, cell));
        let (knowledge, runner) = (Knowledge::read(&build.project), Runner::new(build.program.clone(), seed));
        let mut game = Self {
            build,
            knowledge,
            runner,
            party,
            talk: None,
            ending: None,
            notices: Vec::new(),
            departure: None,
            camera_move: None,
            campaign: Campaign::new(seed),
            roamers: Roamers::new(seed),
        };
        game.runner.configure(&game.build.project);
        match (node, arena.into_iter().next()) {
            (Some(node), _) => game.begin_talk(&node),
            (None, Some(map)) => _ = game.begin_fight(Matchup::on_map(&map), None),
            (None, None) => {
                if let Start::Fight { cell, .. } = *start
                    && let Some(map) = game.map().cloned()
                {
                    let encounter =
                        map.entities().find(|(_, entity)| entity.cell == cell && entity.kind == ENCOUNTER_KIND);
                    game.begin_fight(Matchup::at(&map, cell), Some((encounter.map(|(id, _)| id.clone()), cell)));
                }
            }
        }
        game
    }

    /// Carries on with edited content, keeping the party's place and the story's.
    pub fn reload(&mut self, build: Build) {
        let story_changed = !Arc::ptr_eq(&build.program, &self.build.program);
        self.build = build;
        self.runner.configure(&self.build.project);
        let map = self.map().cloned();
        self.party = self.party.take().zip(map).map(|(mut party, map)| {
            if walking_cost(&map, &self.build.art, party.cell).is_none() {
                party = Party::new(&party.map, map.grid(), nearest_footing(&map, &self.build.art, party.cell));
            } else if party.path.iter().any(|&cell| walking_cost(&map, &self.build.art, cell).is_none()) {
                party = Party::new(&party.map, map.grid(), party.cell);
            }
            party
        });
        if story_changed {
            self.knowledge = Knowledge::read(&self.build.project);
            self.campaign.paused.iter_mut().for_each(|paused| drop(paused.reload(self.build.program.clone())));
            if let Resumed::Moved(text) = self.runner.reload(self.build.program.clone()) {
                self.notices.push(Notice { kind: NoticeKind::Problem, text });
            }
            if self.talk.is_some() {
                self.run(|_| Ok(()));
            }
        }
    }

    pub fn build(&self) -> &Build {
        &self.build
    }

    pub fn knowledge(&self) -> &Knowledge {
        &self.knowledge
    }

    pub fn runner(&self) -> &Runner {
        &self.runner
    }

    /// `None` in a story that has no map.
    pub fn party(&self) -> Option<&Party> {
        self.party.as_ref()
    }

    pub fn map(&self) -> Option<&Arc<Map>> {
        self.build.project.map(&self.party.as_ref()?.map)
    }

    pub fn talk(&self) -> Option<&Talk> {
        self.talk.as_ref()
    }

    /// The ending that closed the game, if one has.
    pub fn ending(&self) -> Option<&str> {
        self.ending.as_deref().filter(|_| self.talk.is_none() && self.fight().is_none())
    }

    /// What has happened since this was last called.
    pub fn take_notices(&mut self) -> Vec<Notice> {
        std::mem::take(&mut self.notices)
    }

    /// The motion that a `<<camera>>` command has asked for since this was last called.
    pub fn take_camera_move(&mut self) -> Option<String> {
        self.camera_move.take()
    }

    /// The entities of the party's map whose conditions hold.
    pub fn entities(&self) -> impl Iterator<Item = (&Id, &Entity)> {
        let map = self.party.as_ref().map_or("", |party| &party.map);
        let placed = self
            .map()
            .into_iter()
            .flat_map(|map| map.entities())
            .map(move |(id, entity)| (id, self.roamers.now(map, id, entity)));
        placed.filter(move |(id, entity)| {
            self.is_there(entity) && (entity.kind != ENCOUNTER_KIND || !self.campaign.has_beaten(map, id))
        })
    }

    pub(super) fn is_there(&self, entity: &Entity) -> bool {
        self.field(entity, FieldType::Condition).is_none_or(|condition| self.runner.test(condition).unwrap_or(true))
    }

    /// The node that meeting an entity starts.
    pub fn talk_of<'a>(&self, entity: &'a Entity) -> Option<&'a str> {
        if entity.kind == ENCOUNTER_KIND { entity.text("talk") } else { self.field(entity, FieldType::Node) }
    }

    fn field<'a>(&self, entity: &'a Entity, wanted: FieldType) -> Option<&'a str> {
        field(self.build.art.entity_kind(&entity.kind)?, entity, wanted)
    }

    /// The walk that [`Self::walk_to`] would take.
    pub fn path_to(&self, cell: Cell) -> Option<Vec<Cell>> {
        let occupied: HashSet<Cell> = self
            .entities()
            .filter(|(_, entity)| blocks(&self.build.art, entity))
            .map(|(_, entity)| entity.cell)
            .collect();
        let from = self.party.as_ref()?.next_cell();
        find_path(self.map()?, &self.build.art, from, cell, occupied.contains(&cell), |cell| occupied.contains(&cell))
    }

    /// Sets off for a cell, or for whoever stands there. Returns whether there is a way.
    pub fn walk_to(&mut self, cell: Cell) -> bool {
        let path =
            self.path_to(cell).filter(|_| self.talk.is_none() && self.ending.is_none() && self.fight().is_none());
        let meeting = self.talker_at(cell).map(|(id, _)| id.clone());
        let (Some(path), Some(party)) = (path, &mut self.party) else { return false };
        party.path = [party.next_cell()].into_iter().chain(path).collect();
        party.meeting = meeting;
        true
    }

    fn talker_at(&self, cell: Cell) -> Option<(&Id, &Entity)> {
        self.entities().find(|(_, entity)| entity.cell == cell && entity.kind != REGION_KIND && self.responds(entity))
    }

    /// Whether meeting an entity starts a talk or a fight, or leads to another map.
    pub fn responds(&self, entity: &Entity) -> bool {
        self.talk_of(entity).or(self.field(entity, FieldType::Map)).is_some() || entity.kind == ENCOUNTER_KIND
    }

    /// The region with something to say that a step leads into.
    fn region_entered(&self, from: Cell, to: Cell) -> Option<(&Id, &Entity)> {
        let map = self.map()?;
        let region = Some(map.get(LayerId::REGION, to)).filter(|region| *region != map.get(LayerId::REGION, from))?;
        self.entities().find(|(id, entity)| id.as_str() == &**region && self.responds(entity))
    }

    /// Lets time pass: the party walks, and talks to whom it meets.
    pub fn tick(&mut self, mut seconds: f32) {
        let Some(grid) = self.map().map(|map| map.grid()) else { return };
        self.roamers.glide(seconds);
        while let Some(party) = &mut self.party {
            let left = party.cell;
            let Some(spare) = party.step(grid, seconds) else { return };
            seconds = spare;
            let (cell, meeting) = (party.cell, party.meeting.take_if(|_| party.path.is_empty()));
            let sought = meeting.and_then(|id| {
                self.entities().find(|(own, entity)| **own == id && grid.distance(entity.cell, cell) <= 1)
            });
            let trodden = self.talker_at(cell).filter(|_| cell != left);
            let met = sought
                .or(trodden)
                .or_else(|| self.region_entered(left, cell))
                .map(|(id, entity)| (id.clone(), entity.clone()));
            if let Some((id, entity)) = met.or_else(|| (cell != left).then(|| self.roam()).flatten()) {
                self.meet(id, &entity, grid.centre(entity.cell));
            }
        }
    }

    fn meet(&mut self, id: Id, entity: &Entity, place: glam::Vec2) {
        self.campaign.challenger = (entity.kind == ENCOUNTER_KIND).then_some(id);
        if let Some(party) = &mut self.party {
            party.path.clear();
            party.meeting = None;
            if entity.kind != REGION_KIND {
                party.face(place);
            }
        }
        let entrance = self.field(entity, FieldType::Entrance).map(Id::from);
        self.departure = self.field(entity, FieldType::Map).map(|map| (map.into(), entrance));
        match self.talk_of(entity) {
            Some(node) => self.begin_talk(node),
            None => self.depart(),
        }
    }

    /// Does what waits for a talk to be over.
    pub(super) fn depart(&mut self) {
        if self.fight().is_some() || self.answer_challenge() {
            return;
        }
        let Some((name, entrance)) = self.departure.take().filter(|_| self.ending.is_none()) else { return };
        let cell = entrance.and_then(|id| Some(self.build.project.map(&name)?.entity(&id)?.cell));
        match self.build.party_on(&name, cell) {
            Some(party) => self.party = Some(party),
            None => self
                .notices
                .push(Notice { kind: NoticeKind::Problem, text: format!("There is no map “{name}” to go to.") }),
        }
    }

    pub(super) fn begin_talk(&mut self, node: &str) {
        self.run(|runner| runner.start(node));
    }

    /// Moves past the line that is showing. It does nothing while there are options to choose from.
    pub fn advance(&mut self) {
        if self.talk.as_ref().is_some_and(|talk| talk.options.is_empty()) {
            self.run(|_| Ok(()));
        }
    }

    /// Takes one of [`Talk::options`], if it is open.
    pub fn choose(&mut self, index: usize) {
        if self.talk.as_ref().and_then(|talk| talk.options.get(index)).is_some_and(|option| option.open) {
            self.talk.iter_mut().for_each(|talk| talk.line = None);
            self.run(|runner| runner.choose(index));
        }
    }

    /// Does `first`, then runs the story up to the next thing that waits for the player.
    pub(super) fn run(&mut self, first: impl FnOnce(&mut Runner) -> Result<(), RunError>) {
        let before = Standing::of(&self.knowledge, &self.runner);
        let talk = Talk { options: Vec::new(), ..self.talk.take().unwrap_or_default() };
        match first(&mut self.runner).and_then(|()| self.next_talk(talk)) {
            Ok(talk) => self.talk = talk,
            Err(error) => {
                self.runner.stop();
                self.notices.push(Notice { kind: NoticeKind::Problem, text: error.to_string() });
            }
        }
        self.notices.extend(Standing::of(&self.knowledge, &self.runner).changes_since(&before, &self.runner));
        if self.talk.is_none() {
            self.depart();
        }
    }

    fn next_talk(&mut self, mut talk: Talk) -> Result<Option<Talk>, RunError> {
        loop {
            match self.runner.advance()? {
                Event::Line(line) => talk.line = Some(line),
                Event::Options(options) if options.iter().any(|option| option.open) => talk.options = options,
                Event::Options(_) => continue,
                Event::Command(text) if let Some(matchup) = Matchup::of_command(&self.build.art, &text) => {
                    if self.begin_fight(matchup, None) {
                        self.campaign.paused = Some(self.runner.clone());
                        self.runner.stop();
                        return Ok(None);
                    }
                    continue;
                }
                Event::Command(text) => {
                    let motion = text.strip_prefix("camera ").map(str::trim);
                    match motion.filter(|name| self.build.art.definitions().motions.contains_key(*name)) {
                        Some(name) => self.camera_move = Some(name.into()),
                        None => self.notices.push(Notice { kind: NoticeKind::Command, text }),
                    }
                    continue;
                }
                Event::Finished => return Ok(None),
            }
            self.dress(&mut talk);
            return Ok(Some(talk));
        }
    }

    /// Applies the headers of the node that is playing.
    fn dress(&mut self, talk: &mut Talk) {
        let title = self.runner.node().unwrap_or_default();
        let project = &self.build.project;
        let found = project.scripts().find_map(|(_, script)| script.nodes().get(*script.titled(title).first()?));
        let header = |key: &str| found.and_then(|node| node.value(key)).filter(|value| !value.is_empty());
        let of_location = || project.location(header("location")?)?.backdrop.as_deref();
        talk.backdrop = header("backdrop").or_else(of_location).map(String::from).or(talk.backdrop.take());
        talk.stakes = header("stakes").map(String::from);
        if header("tags").is_some_and(|tags| tags.split([' ', ',']).any(|tag| tag == "ending")) {
            self.ending = Some(title.into());
        }
    }
}

/// The free, passable cell nearest to `wanted`, or `wanted` itself if there is none nearby.
fn nearest_footing(map: &Map, art: &Art, wanted: Cell) -> Cell {
    const SEARCHED_CELLS: f32 = 48.0;
    let grid = map.grid();
    let blocking = map.entities().filter(|(_, entity)| blocks(art, entity));
    let occupied: HashSet<Cell> = blocking.map(|(_, entity)| entity.cell).collect();
    let nearest = |radius: f32| {
        let free = grid
            .disc(wanted, radius)
            .filter(|&cell| walking_cost(map, art, cell).is_some() && !occupied.contains(&cell));
        // Of equally near cells, one in front hides nothing.
        free.min_by_key(|&cell| {
            (
                (grid.centre(cell).distance_squared(grid.centre(wanted)) * 4.0).round() as u32,
                cell.y.abs_diff(wanted.y),
                -cell.y,
            )
        })
    };
    nearest(2.0).or_else(|| nearest(SEARCHED_CELLS)).unwrap_or(wanted)
}
