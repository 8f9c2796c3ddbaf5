//! Spell checking, with a Hunspell dictionary and the project's own words.

use std::collections::{BTreeMap, HashSet};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use cartouche_formats::disk::{self, DiskError};
use cartouche_formats::{Document, FilePath, Project, Span};
use encoding_rs::{Encoding, WINDOWS_1252};

use crate::story::{CardKind, Source, prose_words};
use crate::{Edit, Place, Spot};

/// Where a project keeps dictionaries of its own, which come before the system's.
pub const DICTIONARY_FOLDER: &str = "dictionaries";
const SYSTEM_FOLDERS: [&str; 6] = [
    "/usr/share/hunspell",
    "/usr/share/myspell",
    "/usr/local/share/hunspell",
    "/Library/Spelling",
    "/Applications/LibreOffice.app/Contents/Resources/extensions",
    "C:\\Program Files\\LibreOffice\\share\\extensions",
];
const MOST_SUGGESTIONS: usize = 6;

#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum SpellingError {
    #[error(
        "There is no dictionary for “{0}”. Put a Hunspell .aff and .dic of that name in the project's dictionaries folder."
    )]
    NoDictionary(String),
    #[error(transparent)]
    Disk(#[from] DiskError),
    #[error("{} is not a Hunspell dictionary that can be read: {cause}", path.display())]
    Damaged { path: PathBuf, cause: String },
}

/// The dictionaries of one language. A word passes if any has it, so `en` takes both British and American spellings.
pub struct Dictionary(Vec<spellbook::Dictionary>);

/// A dictionary, with the project's word list and the names of its cast and locations.
pub struct Speller {
    dictionary: Arc<Dictionary>,
    /// In small letters.
    own_words: HashSet<String>,
}

/// A word that is not known, and each place where it stands.
pub struct Misspelling {
    pub word: String,
    pub places: Vec<Place>,
}

/// Each language tag that has a dictionary, with its `.dic` file.
pub fn dictionaries(project_root: &Path) -> BTreeMap<String, PathBuf> {
    let own =
        [std::env::home_dir().map(|home| home.join("Library/Spelling")), Some(project_root.join(DICTIONARY_FOLDER))];
    let folders = SYSTEM_FOLDERS.into_iter().map(PathBuf::from).chain(own.into_iter().flatten());
    let found = folders.flat_map(|folder| {
        let files = disk::list(&folder, &folder).into_iter().filter(|file| file.has_extension("dic"));
        files.map(move |file| (file.stem().replace('_', "-"), file.under(&folder)))
    });
    found.filter(|(_, path)| path.with_extension("aff").exists()).collect()
}

impl Dictionary {
    /// Loads the dictionary named `language` or else, for a tag with no region, those of all its regions.
    pub fn load(project_root: &Path, language: &str) -> Result<Self, SpellingError> {
        let (all, tag) = (dictionaries(project_root), language.replace('_', "-").to_lowercase());
        let mut found: Vec<&PathBuf> =
            all.iter().filter(|(name, _)| name.to_lowercase() == tag).map(|(_, path)| path).collect();
        if found.is_empty() {
            found.extend(
                all.iter()
                    .filter(|(name, _)| name.to_lowercase().starts_with(&format!("{tag}-")))
                    .map(|(_, path)| path),
            );
        }
        if found.is_empty() {
            return Err(SpellingError::NoDictionary(language.into()));
        }
        found.into_iter().map(|path| read(path)).collect::<Result<_, _>>().map(Self)
    }
}

fn read(path: &Path) -> Result<spellbook::Dictionary, SpellingError> {
    let (rules, words) = (disk::read(&path.with_extension("aff"))?, disk::read(path)?);
    // The rules name the encoding of both files, which is Latin-1 where they do not.
    let named = WINDOWS_1252.decode(&rules).0.lines().find_map(|line| {
        Encoding::for_label(line.strip_prefix("SET")?.trim().trim_start_matches("microsoft-").as_bytes())
    });
    let encoding = named.unwrap_or(WINDOWS_1252);
    spellbook::Dictionary::new(&encoding.decode(&rules).0, &encoding.decode(&words).0)
        .map_err(|error| SpellingError::Damaged { path: path.into(), cause: error.to_string() })
}

/// The words that the project adds to its dictionary.
pub fn own_words(project: &Project) -> HashSet<String> {
    let list = project.document(&FilePath::words()).map(Document::text).unwrap_or_default();
    let names = project.characters().map(|(name, _)| name).chain(project.locations().map(|(name, _)| name));
    let texts = names.map(String::as_str).chain([&*list]);
    texts.flat_map(prose_words).map(|(_, word)| word.replace('’', "'").to_lowercase()).collect()
}

/// The edit that adds a word to the project's list, in its place by the alphabet, where two branches seldom clash.
pub fn add_word(project: &Project, word: &str) -> Edit {
    let file = FilePath::words();
    let Some(list) = project.document(&file).map(Document::text) else {
        return Edit::File { document: Document::parse(&file, format!("{word}\n")), file };
    };
    let (end, body) = (if list.contains("\r\n") { "\r\n" } else { "\n" }, list.trim_start_matches('\u{feff}'));
    let earlier = body.split_inclusive('\n').take_while(|other| other.trim().to_lowercase() < word.to_lowercase());
    let offset = list.len() - body.len() + earlier.map(str::len).sum::<usize>();
    let gap = if offset == list.len() && !body.is_empty() && !body.ends_with('\n') { end } else { "" };
    Edit::Text { file, range: offset..offset, text: format!("{gap}{word}{end}") }
}

impl Speller {
    pub fn new(dictionary: Arc<Dictionary>, own_words: HashSet<String>) -> Self {
        Self { dictionary, own_words }
    }

    fn knows(&self, word: &str) -> bool {
        // Hunspell has no use for numbers, or for the scripts of East Asia, which are written without spaces.
        let is_unspelt = |c: char| c.is_numeric() || c == '_' || c >= '\u{2e80}';
        let word = word.replace('’', "'");
        word.contains(is_unspelt)
            || self.dictionary.0.iter().any(|dictionary| dictionary.check(&word))
            || self.own_words.contains(word.to_lowercase().trim_end_matches("'s"))
            || self.own_words.contains(&word.to_lowercase())
    }

    /// The unknown words of a line.
    pub fn faults(&self, words: &str) -> Vec<Span> {
        prose_words(words).filter(|(_, word)| !self.knows(word)).map(|(span, _)| span).collect()
    }

    pub fn suggest(&self, word: &str) -> Vec<String> {
        let mut found: Vec<String> = Vec::new();
        self.dictionary.0.first().into_iter().for_each(|dictionary| dictionary.suggest(word, &mut found));
        found.truncate(MOST_SUGGESTIONS);
        found
    }

    /// Every unknown word of the cards that are played, by the alphabet.
    pub fn check(&self, project: &Project) -> Vec<Misspelling> {
        let mut found: BTreeMap<(String, &str), Vec<Place>> = BTreeMap::new();
        let mut known: HashSet<&str> = HashSet::new();
        for Source { file, script } in Source::all(project) {
            let played = script.nodes().iter().filter(|node| CardKind::of(node).is_played());
            for line in played.flat_map(|node| node.lines()) {
                for (span, word) in prose_words(script.slice(&line.words)) {
                    if known.contains(word) || self.knows(word) {
                        known.insert(word);
                    } else {
                        let place = Place { file: file.clone(), spot: Spot::Offset(line.words.start + span.start) };
                        found.entry((word.to_lowercase(), word)).or_default().push(place);
                    }
                }
            }
        }
        found.into_iter().map(|((_, word), places)| Misspelling { word: word.into(), places }).collect()
    }
}
