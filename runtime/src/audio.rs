//! Plays a pack's music and effects through kira.

use std::io::Cursor;
use std::time::Duration;

use cartouche_formats::FilePath;
use kira::backend::Backend;
use kira::sound::FromFileError;
use kira::sound::streaming::{StreamingSoundData, StreamingSoundHandle};
use kira::track::{TrackBuilder, TrackHandle};
use kira::{AudioManager, AudioManagerSettings, Decibels, DefaultBackend, Tween};

use crate::art::{Channel, Sound};

/// How long music takes to die away under the next piece, which begins at once.
const FADE: Duration = Duration::from_millis(700);

pub struct Mixer<B: Backend = DefaultBackend> {
    manager: AudioManager<B>,
    /// One for each channel, with its volume.
    tracks: [(TrackHandle, f32); 2],
    /// What was last asked for. It has no handle if it could not be played.
    music: Option<(Sound, Option<StreamingSoundHandle<FromFileError>>)>,
    voice: Option<StreamingSoundHandle<FromFileError>>,
}

#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum AudioError {
    #[error("No sound device was found, so the game is silent.")]
    NoDevice,
    #[error("This build was made without sound, so the game is silent.")]
    NotBuilt,
    #[error("{file} cannot be played: {cause}. Save it as Ogg Vorbis, WAV, MP3 or FLAC.")]
    Unreadable { file: FilePath, cause: String },
}

/// Streamed, so that a long piece begins as soon as a short one.
fn stream(sound: &Sound) -> Result<StreamingSoundData<FromFileError>, AudioError> {
    let data = StreamingSoundData::from_cursor(Cursor::new(sound.bytes.clone()));
    data.map_err(|cause| AudioError::Unreadable { file: sound.file.clone(), cause: cause.to_string() })
}

fn decibels(volume: f32) -> Decibels {
    Decibels((30.0 * volume.min(1.0).log10()).max(Decibels::SILENCE.0))
}

/// Whether a file can be played.
pub fn check(sound: &Sound) -> Result<(), AudioError> {
    stream(sound).map(drop)
}

impl Mixer {
    /// Opens the system's sound device.
    pub fn open() -> Result<Self, AudioError> {
        if cfg!(feature = "speakers") { Self::with(AudioManagerSettings::default()) } else { Err(AudioError::NotBuilt) }
    }
}

impl<B: Backend> Mixer<B> {
    pub fn with(settings: AudioManagerSettings<B>) -> Result<Self, AudioError> {
        let mut manager = AudioManager::new(settings).map_err(|_| AudioError::NoDevice)?;
        let mut track =
            || manager.add_sub_track(TrackBuilder::new()).map(|track| (track, 1.0)).or(Err(AudioError::NoDevice));
        Ok(Self { tracks: [track()?, track()?], manager, music: None, voice: None })
    }

    pub fn backend(&mut self) -> &mut B {
        self.manager.backend_mut()
    }

    /// From 0 to 1.
    pub fn set_volume(&mut self, channel: Channel, volume: f32) {
        let (track, old) = &mut self.tracks[channel as usize];
        if std::mem::replace(old, volume) != volume {
            track.set_volume(decibels(volume), Tween::default());
        }
    }

    /// Call it in every frame. A piece starts from its beginning when it is new or its file has changed, and loops.
    pub fn set_music(&mut self, wanted: Option<&Sound>) -> Result<(), AudioError> {
        let is_same = match (&mut self.music, wanted) {
            (Some((old, _)), Some(new)) if old == new => {
                old.clone_from(new);
                true
            }
            (old, new) => old.is_none() && new.is_none(),
        };
        if is_same {
            return Ok(());
        }
        if let Some((_, Some(mut old))) = std::mem::replace(&mut self.music, wanted.map(|sound| (sound.clone(), None)))
        {
            old.stop(Tween { duration: FADE, ..Tween::default() });
        }
        if let Some((sound, handle)) = &mut self.music {
            *handle = self.tracks[Channel::Music as usize].0.play(stream(sound)?.loop_region(..)).ok();
        }
        Ok(())
    }

    /// Cuts off whoever was speaking. The volume is from 0 to 1.
    pub fn speak(&mut self, voice: Option<&Sound>, volume: f32) -> Result<(), AudioError> {
        self.voice.take().iter_mut().for_each(|old| old.stop(Tween::default()));
        self.voice =
            voice.map(stream).transpose()?.and_then(|voice| self.manager.play(voice.volume(decibels(volume))).ok());
        Ok(())
    }

    /// Past a hundred at once, more would not be heard, and are left out.
    pub fn play(&mut self, effect: &Sound) -> Result<(), AudioError> {
        self.tracks[Channel::Effects as usize].0.play(stream(effect)?).ok();
        Ok(())
    }
}
