//! Sends the game's music and effects to the sound device, if there is one.

use crate::art::Channel;
use crate::audio::Mixer;
use crate::save::Preferences;
use crate::world::Game;

/// The device is opened when it is first wanted, and its lack is mentioned then alone.
#[derive(Default)]
pub(super) struct Speakers(Option<Option<Mixer>>);

impl Speakers {
    pub fn hush(&mut self) {
        self.0.iter_mut().flatten().for_each(|mixer| drop(mixer.set_music(None)));
    }

    pub fn play(&mut self, game: &mut Game, preferences: &Preferences, effects: Vec<String>) {
        let open = || Mixer::open().map_err(|error| game.mention(error)).ok();
        let Some(mixer) = self.0.get_or_insert_with(open) else { return };
        mixer.set_volume(Channel::Music, preferences.music);
        mixer.set_volume(Channel::Effects, preferences.effects);
        let art = game.build().art.clone();
        let music = mixer.set_music(game.music().and_then(|name| art.sound(Channel::Music, name)));
        let effects =
            effects.iter().filter_map(|name| art.sound(Channel::Effects, name)).map(|sound| mixer.play(sound));
        effects.chain([music]).filter_map(Result::err).for_each(|error| game.complain(error));
    }
}
