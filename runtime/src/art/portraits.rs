//! Which face a character shows for a line.

use cartouche_formats::cast::Character;

use super::{Art, Shelf};

impl Art {
    /// The portraits that a character can be given. One named `miller.angry` is a mood of `miller`, and is left out.
    pub fn portraits(&self) -> impl Iterator<Item = &str> {
        let is_mood = |name: &str| name.rsplit_once('.').is_some_and(|(plain, _)| self.has_portrait(plain));
        self.pictures(Shelf::Portraits).map(|(name, _)| name).filter(move |name| !is_mood(name))
    }

    fn has_portrait(&self, name: &str) -> bool {
        !self.variants(Shelf::Portraits, name).is_empty()
    }

    /// Each mood that a character has a face for, with that portrait.
    pub fn moods<'a>(&'a self, character: &'a Character) -> Vec<(&'a str, &'a str)> {
        let drawn = self.pictures(Shelf::Portraits).filter_map(|(name, _)| {
            Some((name.strip_prefix(character.portrait.as_deref()?)?.strip_prefix('.')?, name))
        });
        let chosen = character.moods.iter().map(|(mood, portrait)| (mood.as_str(), portrait.as_str()));
        drawn.filter(|(mood, _)| !character.moods.contains_key(*mood)).chain(chosen).collect()
    }

    /// The portrait that a line's `#portrait:` tag names, or else that of its `#mood:`, or else the speaker's own.
    pub fn face<'a>(
        &'a self,
        speaker: Option<&'a Character>,
        tags: impl IntoIterator<Item = &'a str> + Clone,
    ) -> Option<&'a str> {
        let tag = |prefix: &str| tags.clone().into_iter().find_map(|tag| tag.strip_prefix(prefix));
        let in_mood = || {
            let wanted = tag("mood:")?;
            self.moods(speaker?).into_iter().find(|(mood, _)| *mood == wanted).map(|(_, portrait)| portrait)
        };
        tag("portrait:").or_else(in_mood).or(speaker.and_then(|speaker| speaker.portrait.as_deref()))
    }
}
