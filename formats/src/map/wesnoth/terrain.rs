//! What each Wesnoth terrain code means in the built-in pack's terms.

pub(super) struct Terrain {
    /// `None` where the surroundings decide.
    pub biome: Option<&'static str>,
    pub ground: &'static str,
    pub height: &'static str,
    pub cover: &'static str,
    pub entity: Option<&'static str>,
    pub impassable: bool,
    /// The code is an add-on's, or of no known family.
    pub guessed: bool,
}

/// Prefix, biome, ground, height and cover. The first prefix that matches wins.
const BASES: &[(&str, &str, &str, &str, &str)] = &[
    ("Gs", "temperate", "grass", "1", "none"),
    ("Gd", "temperate", "meadow", "1", "none"),
    ("Gll", "temperate", "dirt", "1", "none"),
    ("G", "temperate", "grass", "1", "none"),
    ("R", "", "road", "1", "none"),
    ("Dd", "desert", "dunes", "1", "none"),
    ("D", "desert", "sand", "1", "none"),
    ("Ai", "snow", "ice", "1", "none"),
    ("A", "snow", "snow", "1", "none"),
    ("Sm", "swamp", "mud", "1", "none"),
    ("S", "swamp", "bog", "1", "shrubs"),
    ("Wo", "", "deep-water", "0", "none"),
    ("W", "", "water", "0", "none"),
    ("Ha", "snow", "snow", "2", "none"),
    ("Hd", "desert", "dunes", "2", "none"),
    ("H", "temperate", "meadow", "2", "none"),
    ("Ms", "snow", "snow", "2", "mountains"),
    ("Md", "desert", "clay", "2", "mountains"),
    ("Mv", "volcanic", "ash", "2", "mountains"),
    ("M", "temperate", "meadow", "2", "mountains"),
    ("C", "", "stone", "1", "none"),
    ("K", "", "stone", "1", "none"),
    ("Uh", "cave", "rubble", "2", "none"),
    ("Ur", "cave", "stone", "1", "none"),
    ("U", "cave", "rock", "1", "none"),
    ("I", "interior", "boards", "1", "none"),
    ("Xv", "", "void", "1", "none"),
    ("Xu", "cave", "rock", "1", "wall"),
    ("X", "interior", "stone", "1", "wall"),
    ("Ql", "volcanic", "lava", "0", "none"),
    ("Q", "cave", "void", "1", "none"),
    ("_", "", "void", "1", "none"),
];

/// Whether `text` has the form `Base` or `Base^Overlay`.
pub(super) fn is_code(text: &str) -> bool {
    let is_part = |part: &str| {
        (2..=4).contains(&part.len())
            && part.starts_with(|c: char| c.is_ascii_uppercase() || c == '_')
            && part.chars().all(|c| c.is_ascii_alphanumeric() || "_/|\\".contains(c))
    };
    text.splitn(2, '^').all(is_part)
}

impl Terrain {
    pub fn of(code: &str) -> Self {
        let (base, overlay) = code.split_once('^').unwrap_or((code, ""));
        // Add-ons mark their codes with Y or Z; what remains names the nearest family.
        let plain = |part: &str| part.replace(['Y', 'Z', 'y', 'z'], "");
        let (plain_base, plain_overlay) = (plain(base), plain(overlay));
        let family = plain_base.get(..1).map(|first| first.to_uppercase() + &plain_base[1..]);
        let known = BASES.iter().find(|(prefix, ..)| family.as_ref().is_some_and(|base| base.starts_with(prefix)));
        let &(_, biome, ground, height, cover) = known.unwrap_or(&BASES[0]);
        let mut terrain = Self {
            biome: Some(biome).filter(|biome| !biome.is_empty()),
            ground,
            height,
            cover,
            entity: base.starts_with('K').then_some("banner"),
            impassable: false,
            guessed: known.is_none() || plain_base != base || plain_overlay != overlay,
        };
        terrain.lay_over(&plain_overlay);
        terrain
    }

    fn lay_over(&mut self, overlay: &str) {
        let is_mild = self.biome == Some("temperate");
        match overlay.as_bytes() {
            [b'F', b'p' | b'm', ..] if is_mild => {
                (self.biome, self.ground, self.cover) = (Some("conifer"), "moss", "trees")
            }
            [b'F', b't', ..] if is_mild => (self.biome, self.ground, self.cover) = (Some("desert"), "scrub", "trees"),
            [b'F', ..] => self.cover = "trees",
            [b'U' | b'T', b'f', ..] if self.biome == Some("cave") => self.cover = "trees",
            [b'V', ..] => {
                self.entity = Some("house");
                self.cover = "none";
            }
            [b'B', ..] => self.cover = "bridge",
            [b'G', ..] => self.cover = "crops",
            [b'E', b'f', b'm', ..] if is_mild => self.ground = "meadow",
            [b'W', b'm', ..] => self.entity = Some("mill"),
            [b'X', ..] => self.impassable = true,
            [b'D', b'r', ..] if self.cover == "none" => self.cover = "rocks",
            [b'D' | b'E' | b'U' | b'T', ..] if self.cover == "none" => self.cover = "shrubs",
            [] | [b'D' | b'E' | b'U' | b'T' | b'I' | b'P' | b'C' | b'K' | b'Q' | b'W' | b'_', ..] => {}
            _ => self.guessed = true,
        }
    }

    pub fn describe(&self) -> String {
        match self.cover {
            "none" => self.ground.into(),
            cover => format!("{cover} on {}", self.ground),
        }
    }
}
