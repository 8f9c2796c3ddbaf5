//! The music and the effects of the packs.

use std::sync::Arc;

use cartouche_formats::disk::{self, DiskError};
use cartouche_formats::{FilePath, Project};

use super::{Art, Bytes};

#[doc(hidden)]
pub const SOUND_EXTENSIONS: [&str; 4] = ["ogg", "wav", "mp3", "flac"];

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
#[non_exhaustive]
pub enum Channel {
    Music,
    Effects,
}

/// A sound file, not yet decoded.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Sound {
    pub file: FilePath,
    pub bytes: Bytes,
    pub is_built_in: bool,
}

impl Sound {
    /// A file of a project that lies in no pack, such as a voice.
    pub fn read(project: &Project, file: FilePath) -> Result<Self, DiskError> {
        Ok(Self { bytes: disk::read(&file.under(project.root()))?.into(), file, is_built_in: false })
    }
}

impl Channel {
    pub const BOTH: [Self; 2] = [Self::Music, Self::Effects];

    /// The folder of a pack in which its files lie.
    pub fn folder(self) -> &'static str {
        if self == Self::Music { "music" } else { "sounds" }
    }
}

impl Art {
    pub fn sound(&self, channel: Channel, name: &str) -> Option<&Sound> {
        self.sounds.get(&(channel, name.into()))
    }

    pub fn sounds(&self, channel: Channel) -> impl Iterator<Item = (&str, &Sound)> {
        self.sounds.iter().filter(move |((own, _), _)| *own == channel).map(|((_, name), sound)| (name.as_str(), sound))
    }

    pub(super) fn add_sound(&mut self, file: FilePath, bytes: Bytes, is_built_in: bool) {
        let folder = file.as_str().split('/').nth(2);
        if let Some(channel) = Channel::BOTH.into_iter().find(|channel| folder == Some(channel.folder())) {
            Arc::make_mut(&mut self.sounds).insert((channel, file.stem().into()), Sound { file, bytes, is_built_in });
        }
    }
}
