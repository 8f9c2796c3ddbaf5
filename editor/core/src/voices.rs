//! Recordings: which lines have one, which have changed since, and each actor's script.

use std::collections::{BTreeMap, HashMap};
use std::io::Read;

use cartouche_formats::disk::{self, DiskError};
use cartouche_formats::strings::{self, Strings};
use cartouche_formats::{FilePath, Project};
use cartouche_runtime::art::SOUND_EXTENSIONS;
use cartouche_runtime::language::{self, voice_folder};
use cartouche_runtime::world::Build;
use indexmap::IndexMap;

use crate::export::markup::{escaped, page};
use crate::export::{Export, Files};
use crate::operations::slug;
use crate::translation::{self, Source};

/// Who reads the lines that have no speaker.
pub const NARRATOR: &str = "Narrator";

#[derive(Clone, Debug, PartialEq)]
pub enum Take {
    Missing,
    /// With the words that were recorded.
    Changed(String),
    Recorded,
}

#[derive(Clone, Debug)]
pub struct Cue {
    pub source: Source,
    /// In the language of the recordings.
    pub words: String,
    pub file: Option<FilePath>,
    pub take: Take,
}

pub struct Voices {
    pub language: String,
    /// Every line that has an id. Options are not spoken.
    pub cues: Vec<Cue>,
    /// The files that are not played, each with why.
    pub strays: Vec<(FilePath, &'static str)>,
    /// The changes that [`Self::note`] writes.
    ledger: Strings,
    news: Vec<[String; 3]>,
}

/// For each recording, it has the words that its line had when it came, and in `lock` a mark of the recording.
fn ledger_file(language: &str) -> FilePath {
    FilePath::new(&format!("{}/takes.csv", voice_folder(language)))
}

/// Tells one take from the next by its length and its beginning.
fn mark(project: &Project, file: &FilePath) -> String {
    let (mut start, opened) = (Vec::new(), std::fs::File::open(file.under(project.root())));
    let length = opened
        .and_then(|own| (&own).take(1 << 16).read_to_end(&mut start).and_then(|_| own.metadata()))
        .map_or(0, |own| own.len());
    format!("{length}x{}", strings::lock(start))
}

impl Cue {
    pub fn actor(&self) -> &str {
        if self.source.speaker.is_empty() { NARRATOR } else { &self.source.speaker }
    }

    /// What its recording is called, without the extension.
    pub fn stem(&self) -> &str {
        self.source.id.trim_start_matches("line:")
    }
}

impl Voices {
    pub fn survey(build: &Build, language: &str) -> Result<Self, Box<cartouche_formats::Diagnostic>> {
        let (project, book) = (&build.project, ledger_file(language));
        let ledger = match disk::read(&book.under(project.root())).map(|bytes| disk::decode(&book, &bytes)) {
            Ok((_, Some(problem))) => return Err(problem.into()),
            Ok((text, None)) => Strings::from_csv(&book, &text)?,
            Err(_) => Strings::default(),
        };
        let (folder, mut files, mut strays) = (voice_folder(language), HashMap::<String, FilePath>::new(), Vec::new());
        let mut listed = disk::list(project.root(), &folder.under(project.root()));
        let rank = |file: &FilePath| {
            SOUND_EXTENSIONS.iter().position(|own| file.as_str() == format!("{folder}/{}.{own}", file.stem()))
        };
        listed.sort_by_cached_key(rank);
        for file in listed.into_iter().filter(|file| *file != book) {
            let id = format!("line:{}", file.stem());
            match rank(&file) {
                None if SOUND_EXTENSIONS.iter().any(|own| file.has_extension(own)) => {
                    strays.push((file, "It must lie in the folder itself, with its extension in small letters."))
                }
                None => strays.push((file, "It is not Ogg Vorbis, WAV, FLAC or MP3.")),
                _ if files.contains_key(&id) => {
                    strays.push((file, "Its line has two takes, and the other is played. Remove one."))
                }
                _ if file.under(project.root()).metadata().is_ok_and(|own| own.len() == 0) => {
                    strays.push((file, "It is empty."))
                }
                _ => _ = files.insert(id, file),
            }
        }
        let (strings, mut news) = (project.translation(language).map(|(_, own)| &**own), Vec::new());
        let cues =
            translation::sources(build).into_iter().filter(|own| own.place.is_some() && !own.is_option).map(|source| {
                let text = strings.and_then(|own| own.get(&source.id)).map_or(&*source.text, |own| own.text);
                let (words, file) =
                    (language::read(text, &[], !source.speaker.is_empty(), language).text, files.remove(&source.id));
                let take = match (file.as_ref().map(|file| mark(project, file)), ledger.get(&source.id)) {
                    (None, _) => Take::Missing,
                    (Some(mark), Some(noted)) if noted.lock == mark && noted.text != words.trim() => {
                        Take::Changed(noted.text.into())
                    }
                    (Some(mark), noted) => {
                        news.extend(
                            noted.is_none_or(|own| own.lock != mark).then(|| [source.id.clone(), words.clone(), mark]),
                        );
                        Take::Recorded
                    }
                };
                Cue { source, words, file, take }
            });
        let cues = cues.collect();
        strays.extend(files.into_values().map(|file| (file, "No line has this id.")));
        strays.sort();
        Ok(Self { language: language.into(), cues, strays, ledger, news })
    }

    /// Notes each new recording as one of the words that its line has now, and the same of those that are `accepted`.
    pub fn note(&self, project: &Project, accepted: impl Fn(&Cue) -> bool) -> Result<(), DiskError> {
        let changed = self.cues.iter().filter(|cue| matches!(cue.take, Take::Changed(_)) && accepted(cue));
        let accepted = changed
            .filter_map(|cue| Some([cue.source.id.clone(), cue.words.clone(), mark(project, cue.file.as_ref()?)]));
        let news = Vec::from_iter(self.news.iter().cloned().chain(accepted).filter(|[_, words, _]| !words.is_empty()));
        let text = || self.ledger.csv_with(&self.language, news.iter().map(|own| own.each_ref().map(String::as_str)));
        if news.is_empty() {
            Ok(())
        } else {
            disk::write(&ledger_file(&self.language).under(project.root()), text().as_bytes())
        }
    }

    /// Each actor's cues, the actors by name.
    pub fn by_actor(&self) -> BTreeMap<&str, Vec<&Cue>> {
        let mut actors: BTreeMap<&str, Vec<&Cue>> = BTreeMap::new();
        self.cues.iter().for_each(|cue| actors.entry(cue.actor()).or_default().push(cue));
        actors
    }

    /// A page for each actor.
    pub fn scripts(&self, project: &Project) -> Export {
        let mut files = Files::new();
        for (actor, cues) in self.by_actor() {
            let name = (1..)
                .map(|number: u32| {
                    format!("{}{}.html", slug(actor), if number > 1 { format!("_{number}") } else { String::new() })
                })
                .find(|name| !files.contains_key(name));
            let title = format!("{}: {actor}", project.name());
            files.insert(
                name.unwrap_or_default(),
                page(&title, &self.language, &self.script(project, actor, &cues)).into(),
            );
        }
        Export { files, notes: Vec::new() }
    }

    fn script(&self, project: &Project, actor: &str, cues: &[&Cue]) -> String {
        let about =
            project.character(actor).into_iter().flat_map(|own| [&own.theme, &own.notes]).filter(|own| !own.is_empty());
        let mut body: String = about.map(|own| format!("<p class=\"told\">{}</p>\n", escaped(own))).collect();
        let due = cues.iter().filter(|cue| cue.take != Take::Recorded).count();
        body += &format!(
            "<p class=\"aside\">Lines: {}. To record: {due}. Save each take under its name, as Ogg Vorbis, WAV, FLAC or MP3. They go in {}.</p>\n",
            cues.len(),
            escaped(voice_folder(&self.language).as_str()),
        );
        let mut scenes: IndexMap<&str, Vec<&Cue>> = IndexMap::new();
        cues.iter().for_each(|cue| {
            scenes.entry(cue.source.place.as_ref().map_or("", |(_, node, ..)| node)).or_default().push(cue)
        });
        for (scene, cues) in scenes {
            body += &format!("<h2>{}</h2>\n<table>\n", escaped(&cartouche_runtime::knowledge::label(scene)));
            for cue in cues {
                let status = match cue.take {
                    Take::Missing => "<small class=\"todo\">to record</small>",
                    Take::Changed(_) => "<small class=\"todo\">changed: record again</small>",
                    Take::Recorded => "<small>recorded</small>",
                };
                let small = |lead: &str, text: &str| {
                    if text.is_empty() {
                        String::new()
                    } else {
                        format!("<small dir=\"auto\">{lead}{}</small>", escaped(text))
                    }
                };
                let (before, comment) = (
                    small("After: ", &language::read(&cue.source.before, &[], false, "en").text),
                    small("", &cue.source.comment),
                );
                let (stem, words) = (escaped(cue.stem()), escaped(&cue.words));
                body += &format!(
                    "<tr><td><code>{stem}</code>{status}</td><td>{before}<div dir=\"auto\">{words}</div>{comment}</td></tr>\n"
                );
            }
            body += "</table>\n";
        }
        body
    }
}
