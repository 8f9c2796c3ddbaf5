//! A game in another language. Play itself is always in the scripts' own, so saves and reports hold in any.

mod pseudo;
mod texts;

use std::collections::HashMap;
use std::sync::Arc;

use cartouche_formats::strings::Strings;
use cartouche_formats::{FilePath, Project};
pub use texts::{Sort, Text, names, template};

use crate::art::SOUND_EXTENSIONS;
use crate::story::{Line, markup};
use crate::world::Build;

/// The code of a made-up language that needs no table: the story's own, with accents, a third longer, and in brackets.
pub const PSEUDO: &str = "qps";

/// By default, it translates nothing.
#[derive(Clone, Debug, Default)]
pub struct Phrasebook {
    language: Option<String>,
    strings: Option<Arc<Strings>>,
    /// By what they translate.
    names: HashMap<String, String>,
}

impl Phrasebook {
    /// What a language has no text for stays as the project has it.
    pub fn new(build: &Build, language: &str) -> Self {
        let (code, strings) = build.project.translation(language).unzip();
        let translated = |text: Text| match strings {
            Some(strings) => Some((text.source, strings.get(&text.id)?.text.to_owned())),
            None => Some((text.source.clone(), pseudo::name(&text.source))),
        };
        let language = code.or((language == PSEUDO).then_some(PSEUDO));
        let names = language.into_iter().flat_map(|_| names(build)).filter_map(translated).collect();
        Self { language: language.map(String::from), strings: strings.cloned(), names }
    }

    /// `None` for the story's own.
    pub fn language(&self) -> Option<&str> {
        self.language.as_deref()
    }

    /// The name of a character, a topic, a unit or the like.
    pub fn name<'a>(&'a self, source: &'a str) -> &'a str {
        self.names.get(source).map_or(source, |own| own)
    }

    /// With its speaker's name translated too.
    pub fn line(&self, line: &Line) -> Line {
        let text = self.strings.as_ref().zip(text_id(line)).and_then(|(strings, id)| strings.get(&id));
        let mut own = match (text, self.language()) {
            (Some(entry), Some(language)) => {
                let read = read(entry.text, &line.values, line.speaker.is_some(), language);
                let speaker =
                    line.speaker.as_ref().map(|source| read.speaker.clone().unwrap_or_else(|| source.clone()));
                line.reworded(speaker, read.text, read.markup)
            }
            (None, Some(PSEUDO)) if self.strings.is_none() => pseudo::line(line),
            _ => line.clone(),
        };
        own.speaker = own.speaker.as_deref().map(|name| self.name(name).into());
        own
    }
}

/// A shadow has the text, and the voice, of the line that it repeats.
fn text_id(line: &Line) -> Option<String> {
    let source = line.tags.iter().find_map(|tag| tag.strip_prefix("shadow:"));
    source.map(|id| format!("line:{id}")).or_else(|| line.id.clone())
}

/// A text's pieces, each with the number of the placeholder that follows it, such as `{0}`.
#[doc(hidden)]
pub fn pieces(text: &str) -> impl Iterator<Item = (&str, Option<usize>)> {
    text.split_inclusive('}').map(|piece| {
        let placeholder = piece.strip_suffix('}').and_then(|rest| rest.rsplit_once('{'));
        placeholder.and_then(|(before, number)| Some((before, Some(number.parse().ok()?)))).unwrap_or((piece, None))
    })
}

fn fill(text: &str, values: &[String]) -> String {
    let filled = pieces(text).map(|(before, number)| match number.map(|number| values.get(number).ok_or(number)) {
        Some(Ok(value)) => format!("{before}{value}"),
        Some(Err(number)) => format!("{before}{{{number}}}"),
        None => before.into(),
    });
    filled.collect()
}

/// A string table's text as a line, with its values filled in. A colon in what nobody speaks is only a colon.
#[doc(hidden)]
pub fn read(text: &str, values: &[String], is_spoken: bool, language: &str) -> Line {
    let mut line = markup::read(&format!("{}{}", if is_spoken { "" } else { "_: " }, fill(text, values)), language);
    line.speaker.take_if(|_| !is_spoken);
    line
}

/// The folder of a language's recordings.
#[doc(hidden)]
pub fn voice_folder(language: &str) -> FilePath {
    FilePath::new(&format!("voice/{language}"))
}

/// A line's recording, which is named by its id without `line:`.
pub fn voice_file(project: &Project, language: &str, line: &Line) -> Option<FilePath> {
    let id = text_id(line)?;
    let stem = id.strip_prefix("line:").filter(|stem| cartouche_formats::check_file_name(stem).is_ok())?;
    let files =
        SOUND_EXTENSIONS.map(|extension| FilePath::new(&format!("{}/{stem}.{extension}", voice_folder(language))));
    files.into_iter().find(|file| file.under(project.root()).is_file())
}

/// Whether a language is written from right to left.
#[doc(hidden)]
pub fn is_right_to_left(language: &str) -> bool {
    let parts = Vec::from_iter(language.split(['-', '_']).map(str::to_ascii_lowercase));
    match parts.iter().skip(1).find(|part| part.len() == 4) {
        Some(script) => ["arab", "hebr", "thaa", "syrc", "nkoo", "adlm"].contains(&script.as_str()),
        None => ["ar", "arc", "ckb", "dv", "fa", "he", "iw", "ks", "ps", "sd", "syr", "ug", "ur", "yi"]
            .contains(&parts[0].as_str()),
    }
}

/// A language in its own words where it is a common one, and otherwise its code.
pub fn language_name(code: &str) -> String {
    let (first, rest) = code.split_once(['-', '_']).unwrap_or((code, ""));
    match LANGUAGES.iter().find(|(own, ..)| own.eq_ignore_ascii_case(first)) {
        _ if code == PSEUDO => "Pseudo-language".into(),
        Some((_, name, _)) if rest.is_empty() => (*name).into(),
        Some((_, name, _)) => format!("{name} ({rest})"),
        None => code.into(),
    }
}

/// Each code, the language's own name if the bundled typeface has its script, and its English name.
#[rustfmt::skip]
#[doc(hidden)]
pub const LANGUAGES: [(&str, &str, &str); 26] = [
    ("ar", "Arabic", "Arabic"), ("cs", "Čeština", "Czech"), ("da", "Dansk", "Danish"), ("de", "Deutsch", "German"),
    ("el", "Ελληνικά", "Greek"), ("en", "English", "English"), ("es", "Español", "Spanish"), ("fa", "Persian", "Persian"),
    ("fi", "Suomi", "Finnish"), ("fr", "Français", "French"), ("he", "Hebrew", "Hebrew"), ("hu", "Magyar", "Hungarian"),
    ("id", "Bahasa Indonesia", "Indonesian"), ("it", "Italiano", "Italian"), ("ja", "Japanese", "Japanese"), ("ko", "Korean", "Korean"),
    ("nb", "Norsk", "Norwegian"), ("nl", "Nederlands", "Dutch"), ("pl", "Polski", "Polish"), ("pt", "Português", "Portuguese"),
    ("ro", "Română", "Romanian"), ("ru", "Русский", "Russian"), ("sv", "Svenska", "Swedish"), ("tr", "Türkçe", "Turkish"),
    ("uk", "Українська", "Ukrainian"), ("zh", "Chinese", "Chinese"),
];
