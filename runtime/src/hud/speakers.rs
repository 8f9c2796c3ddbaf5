//! Sends the game's music, effects and voices to the sound device, if there is one.

use crate::art::{Channel, Sound};
use crate::audio::Mixer;
use crate::language::voice_file;
use crate::save::Preferences;
use crate::world::Game;

/// The device is opened when it is first wanted, and its lack is mentioned then alone.
#[derive(Default)]
pub(super) struct Speakers {
    mixer: Option<Option<Mixer>>,
    /// The profile's count of lines when a voice was last begun or stopped, and the language then.
    voiced: Option<(Option<u32>, String)>,
}

impl Speakers {
    pub fn hush(&mut self) {
        self.mixer.iter_mut().flatten().for_each(|mixer| drop((mixer.set_music(None), mixer.speak(None, 0.0))));
        self.voiced = None;
    }

    pub fn play(&mut self, game: &mut Game, preferences: &Preferences, effects: Vec<String>) {
        let open = || Mixer::open().map_err(|error| game.mention(error)).ok();
        let Some(mixer) = self.mixer.get_or_insert_with(open) else { return };
        mixer.set_volume(Channel::Music, preferences.music);
        mixer.set_volume(Channel::Effects, preferences.effects);
        let art = game.build().art.clone();
        let music = mixer.set_music(game.music().and_then(|name| art.sound(Channel::Music, name)));
        let effects =
            effects.iter().filter_map(|name| art.sound(Channel::Effects, name)).map(|sound| mixer.play(sound));
        effects.chain([music]).filter_map(Result::err).for_each(|error| game.complain(error));

        let (project, line) = (game.build().project.clone(), game.talk().and_then(|talk| talk.line.clone()));
        let language = game.phrasebook().language().unwrap_or(project.language()).to_owned();
        let key = (line.as_ref().map(|_| game.profile().statistics.lines), language.clone());
        if self.voiced.replace(key.clone()) != Some(key) {
            let file = line.and_then(|line| voice_file(&project, &language, &line));
            match file.map(|file| Sound::read(&project, file)).transpose() {
                Ok(voice) => mixer
                    .speak(voice.as_ref(), preferences.voices)
                    .err()
                    .into_iter()
                    .for_each(|error| game.complain(error)),
                Err(error) => game.complain(error),
            }
        }
    }
}
