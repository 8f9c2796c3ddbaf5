//! What the mixer would send to a device.

use cartouche_runtime::art::{Art, Channel};
use cartouche_runtime::audio::{self, Mixer};
use kira::backend::{Backend, Renderer};

use super::{begin, build, play, story};
use crate::folder::eventually;

const RATE: u32 = 8000;

struct Ear(Option<Renderer>);

impl Backend for Ear {
    type Settings = ();
    type Error = ();

    fn setup((): (), _: usize) -> Result<(Self, u32), ()> {
        Ok((Self(None), RATE))
    }

    fn start(&mut self, renderer: Renderer) -> Result<(), ()> {
        self.0 = Some(renderer);
        Ok(())
    }
}

/// The last of the next twentieth of a second.
fn level(mixer: &mut Mixer<Ear>) -> f32 {
    let (renderer, mut samples) = (mixer.backend().0.as_mut().unwrap(), [0.0; RATE as usize / 20]);
    renderer.on_start_processing();
    renderer.process(&mut samples, 1);
    samples[samples.len() - 1]
}

/// Ten seconds of one level, which tells one file from another.
fn wav(level: f32) -> Vec<u8> {
    let data = ((level * 32767.0) as i16).to_le_bytes().repeat(RATE as usize * 10);
    let words = |words: &[u32]| Vec::from_iter(words.iter().flat_map(|word| word.to_le_bytes()));
    let (length, format) = (data.len() as u32, words(&[16, 0x1_0001, RATE, RATE * 2, 0x10_0002]));
    [&b"RIFF"[..], &words(&[36 + length]), b"WAVEfmt ", &format, b"data", &words(&[length]), &data].concat()
}

#[test]
fn music_follows_the_scene_and_its_file_and_the_volume() {
    let folder = story("a\n<<music none>>\nb");
    folder.change("story/test.yarn", "---", "music: tone\n---");
    folder.write("packs/ours/music/tone.wav", wav(0.25));
    let (mut game, mut mixer) = (begin(&folder), Mixer::<Ear>::with(Default::default()).unwrap());
    let comes_to = |mixer: &mut Mixer<Ear>, game: &cartouche_runtime::world::Game, wanted: f32| {
        mixer.set_music(game.music().and_then(|name| game.build().art.sound(Channel::Music, name))).unwrap();
        eventually(|| (level(mixer) - wanted).abs() < 0.005);
    };
    comes_to(&mut mixer, &game, 0.25);
    folder.write("packs/ours/music/tone.wav", wav(-0.5));
    game.reload(build(&folder));
    comes_to(&mut mixer, &game, -0.5);
    mixer.set_volume(Channel::Music, 0.5);
    comes_to(&mut mixer, &game, -0.177);
    play(&mut game, &["a"]);
    comes_to(&mut mixer, &game, 0.0);
}

#[test]
fn every_built_in_sound_is_heard_and_a_damaged_one_is_named() {
    let art = Art::built_in();
    assert_eq!(Channel::BOTH.map(|channel| art.sounds(channel).count()), [3, 14]);
    for (_, sound) in Channel::BOTH.into_iter().flat_map(|channel| art.sounds(channel)) {
        let mut mixer = Mixer::<Ear>::with(Default::default()).unwrap();
        audio::check(sound).and_then(|()| mixer.play(sound)).unwrap();
        eventually(|| level(&mut mixer) != 0.0);
    }
    let folder = story("a");
    folder.write("packs/ours/sounds/thud.ogg", "not a sound");
    assert!(folder.run("check .").succeeded().contains("packs/ours/sounds/thud.ogg cannot be played"));
}
