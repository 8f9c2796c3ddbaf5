//! Runs the story from one thing that waits for the player to the next.

use std::sync::Arc;

use cartouche_formats::renames::{Named, Rename};
use cartouche_formats::yarn::{Destination, Kind, Node, Script, Statement};
use serde::{Deserialize, Serialize};

use super::directing::Sequel;
use super::notice::Standing;
use super::{Build, Game};
use crate::story::{Choice, Event, Line, Origin, RunError, Runner};

const LONGEST_BACKLOG: usize = 200;

/// What the dialogue box shows.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
#[non_exhaustive]
pub struct Talk {
    /// The title of the node in play.
    pub node: String,
    /// The last line spoken, which stays up while the player chooses.
    pub line: Option<Line>,
    /// Whether this profile had read the line before.
    pub is_seen: bool,
    #[serde(skip)]
    pub options: Vec<Choice>,
    /// In a hub, whom each option is a talk with.
    #[serde(skip)]
    pub hosts: Vec<Option<String>>,
    /// The seconds of a `<<wait>>` or a `<<fade>>`, after which the screen advances by itself.
    pub pause: Option<f32>,
    pub backdrop: Option<String>,
    pub(super) music: Option<String>,
    /// What a `kind: dilemma` node says is at stake.
    pub stakes: Option<String>,
    pub is_hub: bool,
}

/// An entry of the backlog.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
#[non_exhaustive]
pub struct Said {
    #[serde(skip_serializing_if = "Option::is_none")]
    pub speaker: Option<String>,
    pub text: String,
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub is_choice: bool,
}

impl Talk {
    /// Options are offered afresh from the script.
    pub(super) fn saved(&self) -> Self {
        Self { options: Vec::new(), hosts: Vec::new(), ..self.clone() }
    }

    pub(super) fn follow(&mut self, rename: &Rename) {
        rename.follow(Named::Node, &mut self.node);
        self.line.iter_mut().for_each(|line| line.origin.follow(rename));
    }
}

impl Game {
    /// The last lines and choices, oldest first.
    pub fn backlog(&self) -> impl DoubleEndedIterator<Item = &Said> {
        self.backlog.iter().map(|said| &**said)
    }

    pub(super) fn begin_talk(&mut self, node: &str) {
        self.run(|runner| runner.start(node));
    }

    pub(super) fn take_option(&mut self, index: usize, line: &Line) {
        (!self.is_unseen).then(|| self.note(line, true));
        self.world.last_choice.clone_from(&line.text);
        self.talk.iter_mut().for_each(|talk| talk.line = None);
        self.run(|runner| runner.choose(index));
    }

    /// Does `first`, then runs the story up to the next thing that waits for the player.
    pub(super) fn run(&mut self, first: impl FnOnce(&mut Runner) -> Result<(), RunError>) {
        self.proceed(first);
        if !self.is_unseen
            && let Some(line) = self.line_on_show()
        {
            let is_seen = self.note(&line, false);
            self.talk.iter_mut().for_each(|talk| talk.is_seen = is_seen);
        }
    }

    /// Shows the same line or options again, as the script and the variables now have them.
    pub(super) fn show_again(&mut self) {
        let before = self.talk.as_ref().and_then(|talk| talk.line.clone());
        if self.talk.as_ref().is_some_and(|talk| talk.pause.is_some()) {
            return;
        }
        self.runner.show_again();
        self.proceed(|_| Ok(()));
        if let Some(line) = self.line_on_show().filter(|line| before.is_none_or(|old| old.text != line.text)) {
            self.note(&line, false);
        }
        if let Some(talk) = self.talk.as_mut().filter(|talk| !talk.options.is_empty()) {
            talk.line = talk.line.take().map(|line| self.runner.recite(line));
        }
    }

    fn line_on_show(&self) -> Option<Line> {
        self.talk.as_ref().filter(|talk| talk.options.is_empty())?.line.clone()
    }

    /// Adds to the backlog. Returns whether the profile had read it before.
    fn note(&mut self, line: &Line, is_choice: bool) -> bool {
        self.backlog.drain(..(self.backlog.len() + 1).saturating_sub(LONGEST_BACKLOG));
        let text = self.phrasebook.line(line).text;
        self.backlog.push_back(Arc::new(Said { speaker: line.speaker.clone(), text, is_choice }));
        self.profile.read(&line.origin, is_choice)
    }

    fn proceed(&mut self, first: impl FnOnce(&mut Runner) -> Result<(), RunError>) {
        let before = (!self.is_unseen).then(|| Standing::of(self));
        let talk = Talk { pause: None, ..self.talk.take().unwrap_or_default().saved() };
        match first(&mut self.runner).and_then(|()| self.next_talk(talk)) {
            Ok(talk) => self.talk = talk,
            Err(error) => {
                self.runner.stop();
                self.complain(&error);
                self.stopped_by = Some(error);
            }
        }
        before.iter().for_each(|before| self.announce(before));
        if self.talk.is_none() {
            (self.world.focus, self.world.is_dark) = (None, false);
            self.depart();
        }
    }

    fn next_talk(&mut self, mut talk: Talk) -> Result<Option<Talk>, RunError> {
        loop {
            let event = self.runner.advance();
            self.world.ending = self.runner.take_ending().or(self.world.ending.take());
            let event = event?;
            self.dress(&mut talk);
            match event {
                Event::Line(line) => talk.line = Some(std::sync::Arc::unwrap_or_clone(line)),
                Event::Options(options) if options.iter().any(|option| option.open) => {
                    let hosts = options
                        .iter()
                        .filter(|_| talk.is_hub && !self.is_unseen)
                        .map(|option| self.build.host(&option.line.origin));
                    (talk.hosts, talk.options) = (hosts.collect(), options);
                }
                Event::Options(_) => continue,
                Event::Command(text) => match self.direct(&text, &mut talk) {
                    Sequel::GoOn => continue,
                    Sequel::Pause(seconds) => (talk.line, talk.pause) = (None, Some(seconds)),
                    Sequel::Fight => return Ok(None),
                },
                Event::Finished => return Ok(None),
            }
            return Ok(Some(talk));
        }
    }

    /// Applies the headers of the node that is playing.
    fn dress(&mut self, talk: &mut Talk) {
        let Some(title) = self.runner.node().map(String::from) else { return };
        let found = self.build.node(&title);
        let header =
            |key: &str| found.and_then(|node| node.value(key)).filter(|value| !value.is_empty()).map(String::from);
        let of_location = || self.build.project.location(&header("location")?)?.backdrop.clone();
        talk.backdrop = header("backdrop").or_else(of_location).or(talk.backdrop.take());
        (talk.stakes, talk.is_hub) = (header("stakes"), header("kind").as_deref() == Some("hub"));
        let (music, map) = (header("music"), header("map").filter(|_| talk.is_hub));
        if std::mem::replace(&mut talk.node, title) != talk.node {
            self.world.music.take_if(|_| music.is_some());
            let is_elsewhere = |name: &String| {
                self.build.project.map(name).is_some() && self.party().is_none_or(|party| party.map != *name)
            };
            map.filter(is_elsewhere).into_iter().for_each(|name| self.arrive(&name, None));
        }
        talk.music = music.or(talk.music.take());
    }
}

impl Build {
    /// Who speaks first under an option, or in the card that it leads to, apart from the party's leader.
    fn host(&self, option: &Origin) -> Option<String> {
        let (_, script, node, line) = option.find(&self.project)?;
        let choice = node.statements().flat_map(Statement::choices).find(|choice| choice.line.text == line.text)?;
        let leader = self.project.start().leader;
        let speaker = |script: &Script, block: &[Statement]| {
            let lines = Statement::walk(block).flat_map(Statement::lines);
            let mut names = lines.filter_map(|line| Some(script.slice(line.speaker.as_ref()?)));
            names.find(|name| Some(*name) != leader.as_deref()).map(String::from)
        };
        let is_talk = |node: &&Node| node.value("kind") != Some("hub");
        speaker(script, &choice.body).or_else(|| {
            let title = choice.body.iter().find_map(|own| match &own.kind {
                Kind::Jump(Destination::Node(title)) | Kind::Detour(Destination::Node(title)) => {
                    Some(script.slice(title))
                }
                _ => None,
            })?;
            let mut scripts = self.project.scripts();
            scripts.find_map(|(_, script)| {
                speaker(script, &script.nodes().get(*script.titled(title).first()?).filter(is_talk)?.body)
            })
        })
    }
}
