//! Seeded random stories, proved and then searched state by state on the real runner.

use std::collections::{BTreeSet, HashMap};
use std::sync::Arc;

use cartouche_formats::Value;
use cartouche_runtime::prove::{Control, Kind, Verdict, prove};
use cartouche_runtime::story::{Event, Runner, Snapshot};
use cartouche_runtime::world::{Build, Input, Start};
use fastrand::Rng;
use serde_json::json;

use super::{ids, scope};
use crate::folder::{Folder, cases};
use crate::playtests::build;

const NODES: [&str; 5] = ["Start", "Inn", "Road", "Group", "End"];
const SALIENCIES: [&str; 5] =
    ["first", "best", "best-least-recently-seen", "random-best-least-recently-seen", "random"];
const NAMES: &str = "title: Names\nkind: item\n---\n<<declare $key = false>>\n<<declare $coins = 0>>\n===\n\
    title: More\nstyle: note\n---\n<<enum Tide>>\n<<case Low>>\n<<case Mid>>\n<<case High>>\n<<endenum>>\n<<declare $tide = Tide.Low>>\n\
    <<declare $a = false>>\n<<declare $b = false>>\n<<declare $c = true>>\n<<declare $over = false>>\n<<declare $n = 0>>\n<<declare $m = 1>>\n<<declare $to = \"Inn\">>\n\
    <<declare $sum = number($a) + 2 * number($b)>>\n<<declare $rich = $n + $sum >= 3>>\n===\n";

struct Writer {
    random: Rng,
    lines: usize,
    /// Whether it uses dice, a function of the game's, and a variable that the game sets.
    has_chance: bool,
    has_counters: bool,
}

impl Writer {
    fn pick<'a>(&mut self, all: &[&'a str]) -> &'a str {
        all[self.random.usize(..all.len())]
    }

    fn atom(&mut self) -> String {
        let (number, node, compare) =
            (self.random.i32(0..4), self.pick(&NODES), self.pick(&["<", "<=", "==", "!=", ">", ">="]));
        match self.random.usize(..if self.has_chance { 17 } else { 14 }) {
            0..=2 => self.pick(&["$a", "$b", "$c", "$key", "$rich"]).into(),
            3..=5 => format!("{} {compare} {number}", self.pick(&["$n", "$m", "$sum", "$coins"])),
            6 => format!(
                "{} {compare} {}",
                self.pick(&["$n * 1.5", "$n - $m", "-$m", "floor($n / 2)", "$n % 2", "max($n, $m)"]),
                self.pick(&["$m", "1"])
            ),
            7 => format!("$tide == .{}", self.pick(&["Low", "Mid", "High"])),
            8 => format!("$to == \"{node}\""),
            9 => format!("visited(\"{node}\")"),
            10 => format!("visited_count(\"{node}\") {compare} {}", number.min(2)),
            11 => self.pick(&["has_any_content(\"Group\")", "visited($to)", "visited(\"Group.first\")"]).into(),
            12 => self.pick(&["2 / $m > 1", "string($n) == \"2\"", "bool($n)"]).into(),
            13 => self.pick(&["$a", "$n > $m", "$n > $m"]).into(),
            14 => self.pick(&["dice(2) == 1", "random() < 0.5", "random_range(0, 1) == $n"]).into(),
            15 => "luck()".into(),
            _ => "$game".into(),
        }
    }

    fn condition(&mut self) -> String {
        match self.random.usize(..6) {
            0 => format!("not ({})", self.atom()),
            1 | 2 => format!("({}) {} ({})", self.atom(), self.pick(&["and", "and", "or", "xor"]), self.atom()),
            _ => self.atom(),
        }
    }

    fn line(&mut self, lead: &str, guards: usize) -> String {
        let guard = match self.random.usize(..guards) {
            0 | 1 => format!(" <<if {}>>", self.condition()),
            2 => " <<once>>".into(),
            3 => format!(" <<once if {}>>", self.condition()),
            _ => String::new(),
        };
        self.lines += 1;
        let (extra, tag) = (
            self.pick(&["", "", "", "", "", "", "", "", " {$n}", " {1 / $m}"]),
            self.pick(&["", "", "", "", "", " #assumes:a"]),
        );
        format!("{lead}Line {0}{extra}{guard} #line:l{0}{tag}\n", self.lines)
    }

    fn block(&mut self, depth: usize) -> String {
        (0..self.random.usize(1..4)).map(|_| self.statement(depth)).collect()
    }

    fn nested(&mut self, depth: usize) -> String {
        self.block(depth + 1).lines().map(|row| format!("    {row}\n")).collect()
    }

    fn statement(&mut self, depth: usize) -> String {
        let command = match self.random.usize(if depth > 1 { 7 } else { 0 }..21) {
            0..=2 => {
                return self.line("", 20)
                    + &(0..self.random.usize(2..4))
                        .map(|_| self.line("-> ", 8) + &self.nested(depth))
                        .collect::<String>();
            }
            3 => {
                return self.line("", 20)
                    + &(0..2).map(|_| self.line("=> ", 8) + &self.nested(depth)).collect::<String>();
            }
            4 | 5 => {
                let first =
                    format!("<<if {}>>\n{}{}", self.condition(), self.line("    ", usize::MAX), self.nested(depth));
                let second = if self.random.bool() {
                    format!("<<elseif {}>>\n{}", self.condition(), self.nested(depth))
                } else {
                    String::new()
                };
                return format!("{first}{second}<<else>>\n{}<<endif>>\n", self.line("    ", 9));
            }
            6 => return format!("<<once>>\n{}<<else>>\n{}<<endonce>>\n", self.nested(depth), self.line("    ", 9)),
            7..=9 => return self.line("", 9),
            10..=12 => format!(
                "set {} to {}",
                self.pick(&["$a", "$b", "$c"]),
                if self.random.bool() { "true".into() } else { self.condition() }
            ),
            13 if self.has_counters => {
                self.pick(&["set $n += 1", "set $m -= 1", "set $n += $m", "give coins 2", "set $m += 0.5"]).into()
            }
            13 | 14 => self
                .pick(&[
                    "set $n to min($n + 1, 3)",
                    "set $m to ($m + 1) % 3",
                    "set $n to $sum",
                    "set $m to 0",
                    "set $coins to 2",
                ])
                .into(),
            15 => self
                .pick(&["set $tide to .High", "set $tide to .Mid", "give key", "take key", "take coins {$m}", "wave"])
                .into(),
            16 if self.has_chance => self.pick(&["set $n to dice(2)", "call luck()"]).into(),
            16 => format!("set $to to \"{}\"", self.pick(&["Road", "End", "Nowhere"])),
            17 => format!("detour {}", self.pick(&["Inn", "Road", "Group", "{$to}"])),
            _ if depth == 0 => "wave".into(),
            18 => self.pick(&["return", "stop", "jump {$to}"]).into(),
            _ => format!("jump {}", self.pick(&NODES)),
        };
        format!("<<{command}>>\n")
    }

    fn story(&mut self) -> String {
        let mut text = NAMES.to_owned();
        for title in ["Start", "Inn", "Road", "Group", "Group", "End"] {
            let header = match title {
                "End" => "tags: ending\n".into(),
                "Group" if text.contains("subtitle") => format!("when: {}\n", self.pick(&["always", "once", "$b"])),
                "Group" => format!(
                    "subtitle: first\nwhen: {}{}\n",
                    self.pick(&["", "once if "]),
                    self.condition().replace("has_any_content", "visited")
                ),
                _ => String::new(),
            };
            let next = self.pick(&NODES);
            let last = format!(
                "-> On #line:{title}a{0}\n    <<jump {next}>>\n-> Out #line:{title}b{0}\n    <<jump End>>\n",
                self.lines
            );
            let last =
                if title != "End" && self.random.usize(..4) > 0 { self.line("", 99) + &last } else { String::new() };
            text += &format!(
                "title: {title}\n{header}---\n{}{}{last}===\n",
                if title == "End" { "<<set $over to true>>\n" } else { "" },
                self.block(if title == "End" { 2 } else { 0 })
                    .replace("<<jump", if title == "End" { "<<wave" } else { "<<jump" })
            );
        }
        text
    }
}

#[derive(Default)]
struct Truth {
    reached: BTreeSet<String>,
    leaked: BTreeSet<String>,
    has_trap: bool,
    /// Whether every state was listed.
    is_whole: bool,
}

/// Tries every option from every state and, `with_chance`, many rolls and both values of what the game supplies.
fn search(build: &Build, with_chance: bool) -> Truth {
    const MOST_STATES: usize = 600;
    let (mut truth, mut states) = (Truth::default(), vec![(None::<Snapshot>, false)]);
    let (mut known, mut sources) = (HashMap::<String, usize>::new(), vec![Vec::<usize>::new()]);
    let mut next = 0;
    while let Some((snapshot, had_ended)) = states.get(next).cloned().filter(|_| next < MOST_STATES) {
        for seed in 0..if with_chance { 6 } else { 1 } {
            let mut runner = match &snapshot {
                None => Runner::new(build.program.clone(), seed),
                Some(snapshot) => {
                    let mut saved = json!(snapshot);
                    saved["random"] = json!({ "seed": seed + 6 * next as u64, "draws": 0 });
                    Runner::restore(build.program.clone(), &serde_json::from_value(saved).unwrap()).0
                }
            };
            runner.configure(&build.project);
            runner.register_function("luck", move |_| Ok(Value::Bool(seed % 3 == 0)));
            runner.set("$game", Value::Bool(seed % 2 == 1)).unwrap();
            let (mut event, mut has_ended) = (
                snapshot.as_ref().map_or_else(|| runner.start("Start"), |_| Ok(())).and_then(|()| runner.advance()),
                had_ended,
            );
            let mut successors: Vec<Runner> = Vec::new();
            for _ in 0..300 {
                has_ended |= runner.test("$over") == Ok(true);
                let shown = match &event {
                    Ok(Event::Line(line)) => vec![(0, line)],
                    Ok(Event::Options(all)) => all
                        .iter()
                        .enumerate()
                        .filter(|(_, own)| own.open)
                        .map(|(index, own)| (index, &own.line))
                        .collect(),
                    Ok(Event::Command(_)) => Vec::new(),
                    _ => break,
                };
                for (index, line) in shown {
                    truth.reached.extend(line.id.clone());
                    truth.leaked.extend(
                        line.id
                            .clone()
                            .filter(|_| line.tags.contains(&"assumes:a".into()) && runner.test("$a") == Ok(false)),
                    );
                    let mut chosen = runner.clone();
                    successors.extend(chosen.choose(index).is_ok().then_some(chosen));
                }
                if !successors.is_empty() {
                    break;
                }
                event = runner.advance();
            }
            if successors.is_empty()
                && runner.is_running()
                && matches!(event, Ok(Event::Line(_) | Event::Command(_) | Event::Options(_)))
            {
                // It goes on and on with no choice, so what is left of it is not seen.
                return Truth { is_whole: false, ..truth };
            }
            for snapshot in
                successors.iter().map(Runner::snapshot).map(Some).chain(successors.is_empty().then_some(None))
            {
                let mut key = json!([snapshot, has_ended]);
                if snapshot.is_some() {
                    key[0]["random"] = json!(null);
                    // No story compares a count of visits with more than 2.
                    key[0]["visits"]
                        .as_object_mut()
                        .unwrap()
                        .values_mut()
                        .for_each(|count| *count = json!(count.as_u64().min(Some(3))));
                }
                let index = *known.entry(key.to_string()).or_insert_with(|| {
                    states.push((Some(snapshot.unwrap_or_default()), has_ended));
                    sources.push(Vec::new());
                    states.len() - 1
                });
                sources[index].push(next);
            }
        }
        next += 1;
    }
    let mut saved: Vec<usize> = (0..states.len()).filter(|&own| states[own].1).collect();
    let mut is_saved = vec![false; states.len()];
    while let Some(own) = saved.pop() {
        saved.extend(sources[own].iter().filter(|_| !is_saved[own]));
        is_saved[own] = true;
    }
    Truth { has_trap: is_saved.contains(&false), is_whole: next == states.len(), ..truth }
}

#[test]
fn the_prover_agrees_with_an_exhaustive_search_of_the_real_runner() {
    let (mut whole, mut settled, mut dead, mut traps, mut leaks) = (0, 0, 0, 0, 0);
    let (first, count) = std::env::var("CARTOUCHE_SEED").map_or((0, cases(2)), |seed| (seed.parse().unwrap(), 1));
    for seed in first..first + count {
        let mut writer =
            Writer { random: Rng::with_seed(seed), lines: 0, has_chance: seed % 4 == 3, has_counters: seed % 3 == 2 };
        let (story, saliency) = (writer.story(), SALIENCIES[seed as usize % if writer.has_chance { 5 } else { 3 }]);
        let manifest = format!(
            "format = 1\nsaliency = \"{saliency}\"\n[start]\nnode = \"Start\"\n[stand-ins]\nvariables = {{ game = false }}\nfunctions = {{ luck = {{ value = true }} }}\n"
        );
        let folder = Folder::with(&[("a.yarn", &story), ("cartouche.toml", &manifest)]);
        let (build, problems) = Build::new(build(&folder).project);
        assert!(problems.iter().all(|own| !own.is_error()), "{problems:?}\n{story}");
        // A story that takes longer is left partly unknown, and what was said of it must still be true.
        let mut scope = scope(&build);
        scope.time = std::time::Duration::from_secs(4);
        let (proof, truth) = (prove(&build, &scope, &Control::default()), search(&build, writer.has_chance));
        let context = format!("seed {seed}, {saliency}\n{story}\n{:#?}", super::messages(&proof));
        let (unreachable, unknown, leaked) =
            (ids(&proof, Kind::Unreachable), ids(&proof, Kind::Unknown), ids(&proof, Kind::Leak));
        assert_eq!(&unreachable & &truth.reached, BTreeSet::new(), "{context}");
        assert_eq!(&(&truth.leaked - &leaked) - &unknown, BTreeSet::new(), "{context}");
        for finding in &proof.findings {
            let row = |offset: usize| story.lines().nth(finding.warning.position.line - 1 + offset).unwrap();
            if finding.kind == Kind::AlwaysFalse && row(0).trim().starts_with("<<if") {
                assert!(
                    !truth.reached.contains(row(1).split(['#', ' ']).find(|own| own.starts_with("line:")).unwrap()),
                    "{context}"
                );
            }
            assert!(finding.path.is_some() || ![Kind::Trap, Kind::Leak].contains(&finding.kind), "{context}");
            if let Some(path) =
                finding.path.as_ref().filter(|path| finding.kind == Kind::Leak && path.is_only_choices())
            {
                let mut runner = Runner::new(Arc::clone(&build.program), path.seed);
                runner.configure(&build.project);
                runner.start("Start").unwrap();
                let (mut choices, mut has_leaked) = (path.choices.iter(), false);
                while !has_leaked {
                    let (event, is_secret) = (runner.advance().unwrap(), runner.test("$a") == Ok(false));
                    has_leaked = is_secret
                        && choices.len() == 0
                        && match &event {
                            Event::Line(line) => line.id == finding.line_id,
                            Event::Options(all) => all.iter().any(|own| own.open && own.line.id == finding.line_id),
                            _ => false,
                        };
                    assert!(event != Event::Finished, "{context}");
                    if let (Event::Options(all), false) = (event, has_leaked) {
                        let open: Vec<usize> = (0..all.len()).filter(|&own| all[own].open).collect();
                        open.first()
                            .into_iter()
                            .for_each(|_| runner.choose(open[choices.next().unwrap() - 1]).unwrap());
                    }
                }
                assert!(path.start == Start::Beginning && !path.inputs.contains(&Input::Restart));
            }
        }
        if truth.is_whole && !writer.has_chance {
            assert_eq!(proof.lines[0], (&truth.reached - &unknown).len(), "{context}");
            assert_eq!(&leaked - &truth.leaked, BTreeSet::new(), "{context}");
            assert_ne!(
                proof.no_traps,
                Some(if truth.has_trap { Verdict::Proved } else { Verdict::Refuted }),
                "{context}"
            );
            (whole, settled) = (whole + 1, settled + u64::from(proof.is_complete));
        }
        (dead, leaks) = (dead + unreachable.len(), leaks + leaked.len());
        traps += u64::from(proof.no_traps == Some(Verdict::Refuted));
    }
    println!(
        "{count} stories: {whole} searched whole, {settled} of those settled; {dead} dead lines, {leaks} leaks, {traps} with traps"
    );
    assert!(
        count == 1 || (whole > count / 4 && settled * 10 > whole * 9 && (count / 10..count * 9 / 10).contains(&traps))
    );
}
