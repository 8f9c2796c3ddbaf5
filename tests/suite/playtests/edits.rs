//! Random stories, edited at random between a save and its loading.

use std::collections::BTreeSet;

use cartouche_formats::renames::{Named, Rename};
use cartouche_formats::{Document, FilePath, Project};
use cartouche_runtime::world::{Build, Game, Start};
use fastrand::Rng;

use super::number;
use crate::folder::{Folder, cases};

/// Each line, effect and option has a number of its own. The second number counts its rewordings.
#[derive(Clone, Debug)]
enum Row {
    Line(u32, u32),
    Effect(u32),
    Options(Vec<(u32, u32, Vec<Row>)>),
    Jump(usize),
}

#[derive(Default)]
struct Story {
    nodes: Vec<(String, Vec<Row>)>,
    /// By the effect's number.
    variables: Vec<(u32, String)>,
    renames: Vec<Rename>,
    has_ids: bool,
    count: u32,
}

const NODES: usize = 4;

impl Story {
    fn fresh(&mut self) -> u32 {
        self.count += 1;
        self.count
    }

    fn effect(&mut self) -> Row {
        let id = self.fresh();
        self.variables.push((id, format!("$e{id}")));
        Row::Effect(id)
    }

    fn block(&mut self, random: &mut Rng, node: usize, depth: usize) -> Vec<Row> {
        let mut rows: Vec<Row> = Vec::new();
        for _ in 0..random.usize(1..5) {
            match random.u8(..5) {
                0 | 1 => rows.push(Row::Line(self.fresh(), 0)),
                2 if depth < 2 => {
                    let options = (0..random.usize(2..4))
                        .map(|_| (self.fresh(), 0, self.block(random, node, depth + 1)))
                        .collect();
                    // An effect keeps one group from running into the next.
                    rows.extend([Row::Options(options), self.effect()]);
                }
                _ => rows.push(self.effect()),
            }
        }
        rows.extend(
            (node + 1 < NODES && (depth == 0 || random.u8(..4) == 0)).then(|| Row::Jump(random.usize(node + 1..NODES))),
        );
        rows
    }

    fn write(&self, rows: &[Row], indent: &str) -> String {
        let tag = |id: &u32| if self.has_ids { format!(" #line:l{id}") } else { String::new() };
        let row = |row: &Row| match row {
            Row::Line(id, version) => format!("{indent}{id} v{version}{}\n", tag(id)),
            Row::Effect(id) => {
                format!("{indent}<<set {} += 1>>\n", self.variables.iter().find(|own| own.0 == *id).unwrap().1)
            }
            Row::Jump(node) => format!("{indent}<<jump {}>>\n", self.nodes[*node].0),
            Row::Options(options) => (options.iter())
                .map(|(id, version, body)| {
                    format!("{indent}-> {id} v{version}{}\n{}", tag(id), self.write(body, &format!("{indent}    ")))
                })
                .collect(),
        };
        rows.iter().map(row).collect()
    }

    fn text(&self) -> String {
        self.nodes.iter().map(|(title, rows)| format!("title: {title}\n---\n{}===\n", self.write(rows, ""))).collect()
    }

    fn build(&self, mut project: Project) -> Build {
        let declarations: String = self.variables.iter().map(|(_, name)| format!("<<declare {name} = 0>>\n")).collect();
        let script = format!("{}title: Variables\n---\n{declarations}===\n", self.text());
        for (file, text) in
            [(FilePath::new("a.yarn"), script), (FilePath::renames(), self.renames.iter().map(Rename::text).collect())]
        {
            project.replace(&file, Document::parse(&file, text));
        }
        let (build, problems) = Build::new(project);
        assert_eq!(problems, []);
        build
    }

    fn some_block(&mut self, random: &mut Rng) -> &mut Vec<Row> {
        let mut rows = &mut self.nodes[random.usize(..NODES)].1;
        while let Some(index) = rows.iter().position(|row| matches!(row, Row::Options(_))).filter(|_| random.bool()) {
            let Row::Options(options) = &mut rows[index] else { unreachable!() };
            let option = random.usize(..options.len());
            rows = &mut options[option].2;
        }
        rows
    }

    fn insert(&mut self, random: &mut Rng, row: Row) {
        let rows = self.some_block(random);
        rows.insert(random.usize(..=rows.iter().take_while(|row| !matches!(row, Row::Jump(_))).count()), row);
    }

    fn edit(&mut self, random: &mut Rng) {
        let (id, sort, has_variables) = (self.fresh(), random.u8(..11), !self.variables.is_empty());
        let rows = self.some_block(random);
        let index = random.usize(..rows.len().max(1));
        match (sort, rows.get_mut(index)) {
            (0, _) => self.insert(random, Row::Line(id, 0)),
            (1, _) => {
                let node = random.usize(..NODES);
                let old = std::mem::replace(&mut self.nodes[node].0, format!("Renamed{id}"));
                self.renames.push(Rename::new(Named::Node, &old, &self.nodes[node].0));
            }
            (2, _) if has_variables => {
                let variable = random.usize(..self.variables.len());
                let old = std::mem::replace(&mut self.variables[variable].1, format!("$renamed{id}"));
                self.renames.push(Rename::new(Named::Variable, &old, &self.variables[variable].1));
            }
            (3 | 4, Some(Row::Line(_, version))) => *version += 1,
            (5 | 6, Some(Row::Line(..))) => drop(rows.remove(index)),
            (7.., Some(Row::Line(..))) => {
                let line = rows.remove(index);
                self.insert(random, line);
            }
            (3 | 4, Some(Row::Options(options))) => random.shuffle(options),
            (5 | 6, Some(Row::Options(options))) => options.insert(random.usize(..=options.len()), (id, 0, Vec::new())),
            (7 | 8, Some(Row::Options(options))) if options.len() > 1 => {
                drop(options.remove(random.usize(..options.len())))
            }
            (_, Some(Row::Options(options))) => {
                let option = random.usize(..options.len());
                options[option].1 += 1;
            }
            _ => self.edit(random),
        }
    }

    /// Adds what lies on the road of the `taken` options. Returns whether that road leaves the node.
    fn road(&self, rows: &[Row], taken: &BTreeSet<u32>, road: &mut BTreeSet<u32>) -> bool {
        rows.iter().any(|row| match row {
            Row::Line(id, _) | Row::Effect(id) => road.insert(*id) & false,
            Row::Jump(node) => self.road(&self.nodes[*node].1, taken, road) | true,
            Row::Options(options) => {
                road.extend(options.iter().map(|option| option.0));
                options
                    .iter()
                    .find(|option| taken.contains(&option.0))
                    .is_some_and(|option| self.road(&option.2, taken, road))
            }
        })
    }
}

fn id_of(text: &str) -> u32 {
    text.split(' ').next().unwrap().parse().unwrap()
}

/// Returns the lines and options that were shown. No choice that stands may be offered again.
fn play(game: &mut Game, steps: usize, random: &mut Rng, taken: &mut BTreeSet<u32>) -> Result<BTreeSet<u32>, String> {
    let mut shown: BTreeSet<u32> = BTreeSet::new();
    for _ in 0..steps {
        let Some(talk) = game.talk().cloned() else { break };
        let offered: Vec<u32> = talk.options.iter().map(|option| id_of(&option.line.text)).collect();
        if offered.iter().any(|id| taken.contains(id)) {
            return Err(format!("{offered:?} is offered again"));
        } else if offered.is_empty() {
            shown.insert(id_of(&talk.line.unwrap().text));
            game.advance();
        } else {
            let index = random.usize(..offered.len());
            taken.insert(offered[index]);
            shown.extend(offered);
            game.choose(index);
        }
    }
    Ok(shown)
}

fn case(seed: u64, project: &Project) -> Result<(), String> {
    let random = &mut Rng::with_seed(seed);
    let mut story = Story { has_ids: !seed.is_multiple_of(4), ..Story::default() };
    story.nodes = (0..NODES).map(|node| (format!("Node{node}"), story.block(random, node, 0))).collect();
    let (mut game, mut taken) =
        (Game::new(story.build(project.clone()), &Start::Node("Node0".into()), 0), BTreeSet::new());
    play(&mut game, random.usize(..9), random, &mut taken)?;
    let applied =
        |story: &Story, game: &Game| Vec::from_iter(story.variables.iter().map(|(_, name)| number(game, name)));
    let (before, text, place) = (applied(&story, &game), story.text(), game.sight());
    let node = story.nodes.iter().position(|(title, _)| Some(&**title) == game.runner().node());
    let save = serde_json::from_str(&serde_json::to_string(&game.save()).unwrap()).unwrap();

    // Without ids, a line that is both moved and reworded is another line.
    (0..if story.has_ids { random.usize(1..12) } else { 1 }).for_each(|_| story.edit(random));
    let mut game = Game::load(story.build(project.clone()), &save);
    let context = format!(
        "seed {seed}, saved at {place} after {taken:?} in\n{text}\nand loaded at {} in\n{}",
        game.sight(),
        story.text()
    );
    let mut met = play(&mut game, 1000, random, &mut taken).map_err(|fault| format!("{fault}: {context}"))?;
    for (((id, _), before), after) in story.variables.iter().zip(before).zip(applied(&story, &game)) {
        if after > 1.0 || after < before {
            return Err(format!("effect {id} went from {before} to {after}: {context}"));
        }
        met.extend((after > before).then_some(*id));
    }
    let mut road: BTreeSet<u32> = BTreeSet::new();
    node.map(|node| story.road(&story.nodes[node].1, &taken, &mut road));
    met.difference(&road).next().map_or(Ok(()), |id| Err(format!("{id} is off the road: {context}")))
}

#[test]
fn a_save_never_plays_a_wrong_branch_or_applies_an_effect_twice() {
    let folder = Folder::with(&[("a.yarn", "")]);
    let project = Project::open(folder.path()).unwrap();
    let faults: Vec<String> = (0..cases(1) * 10).filter_map(|seed| case(seed, &project).err()).collect();
    assert!(
        faults.is_empty(),
        "{} faults. The shortest: {}",
        faults.len(),
        faults.iter().min_by_key(|own| own.len()).unwrap()
    );
}
