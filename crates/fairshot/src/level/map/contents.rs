//! What a brush is made of, as its textures and flags tell.

use self::Contents::{Clip, Lava, Nothing, Slime, Solid};
use super::syntax::{Brush, Face};

/// A brush is what most of its faces say. On a tie, the earlier of these wins.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Contents {
    Lava,
    Slime,
    /// Water, fog, and notes to the compiler such as hints and origins.
    Nothing,
    /// Stops characters but not shots.
    Clip,
    Solid,
}

/// What one face says.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Vote {
    For(Contents),
    /// A face that is never drawn. It counts only if the brush has no other kind.
    Otherwise(Contents),
}

// The content flags that Quake 2 and Quake 3 share.
const SOLID_OR_WINDOW: u32 = 0x3;
const LAVA: u32 = 0x8;
const SLIME: u32 = 0x10;
const WATER_OR_MIST: u32 = 0x60;
const AREA_PORTAL: u32 = 0x8000;
const PLAYER_CLIP: u32 = 0x1_0000;
const MONSTER_CLIP: u32 = 0x2_0000;
const ORIGIN: u32 = 0x100_0000;
// And their surface flags.
const HINT: u32 = 0x100;
const SKIP: u32 = 0x200;

impl Contents {
    pub(super) fn of(brush: &Brush) -> Self {
        let vote = |face| Vote::by_flags(face).unwrap_or_else(|| Vote::by_name(face.texture));
        let mut votes: Vec<Vote> = brush.faces.iter().map(vote).collect();
        votes.sort_unstable();
        let weight = |run: &&[Vote]| (matches!(run[0], Vote::For(_)), run.len());
        match votes.chunk_by(|a, b| a == b).rev().max_by_key(weight) {
            Some([Vote::For(contents) | Vote::Otherwise(contents), ..]) => *contents,
            _ => Solid,
        }
    }
}

impl Vote {
    fn by_flags(face: &Face) -> Option<Self> {
        let flags = face.flags?;
        let has = |bits| flags.contents & bits != 0;
        let meanings = [
            (has(LAVA), Self::For(Lava)),
            (has(SLIME), Self::For(Slime)),
            (has(PLAYER_CLIP) && !has(SOLID_OR_WINDOW), Self::For(Clip)),
            (has(WATER_OR_MIST | AREA_PORTAL | ORIGIN), Self::For(Nothing)),
            (has(MONSTER_CLIP) && !has(SOLID_OR_WINDOW), Self::For(Nothing)),
            (flags.surface & HINT != 0, Self::For(Nothing)),
            (flags.surface & SKIP != 0, Self::Otherwise(Nothing)),
        ];
        meanings.into_iter().find_map(|(applies, vote)| applies.then_some(vote))
    }

    fn by_name(texture: &str) -> Self {
        let texture = texture.to_ascii_lowercase();
        let (folder, name) = texture.rsplit_once(['/', '\\']).unwrap_or(("", &texture));
        // Quake 2 and 3 keep textures in folders. Quake 1 has none, and marks its liquids.
        let in_folder = !folder.is_empty();
        let stem = name.trim_end_matches(|c: char| c.is_ascii_digit() || c == '_');
        let is_liquid = name.starts_with(['*', '!'])
            || folder.contains("liquid")
            || (in_folder && QUAKE_2_LIQUIDS.contains(&stem));
        match name {
            _ if is_liquid && name.contains("lava") => Self::For(Lava),
            _ if is_liquid && (name.contains("slime") || name.contains("sewer")) => {
                Self::For(Slime)
            }
            _ if is_liquid => Self::For(Nothing),
            "clip" | "playerclip" | "player_clip" | "fullclip" | "full_clip" => Self::For(Clip),
            "origin" | "hint" | "hintskip" | "subtlehint" => Self::For(Nothing),
            _ if in_folder && COMPILER_NOTES.contains(&name) => Self::For(Nothing),
            _ if folder.ends_with("fogs") || (folder.ends_with("sfx") && name.contains("fog")) => {
                Self::For(Nothing)
            }
            "skip" | "nodraw" | "nodrawnonsolid" if in_folder => Self::Otherwise(Nothing),
            // In Quake 1, a brush of `skip` is an invisible wall.
            "skip" | "caulk" => Self::Otherwise(Solid),
            _ => Self::For(Solid),
        }
    }
}

/// Their flags are in the texture files, which editors often leave out of the map.
const QUAKE_2_LIQUIDS: [&str; 8] =
    ["water", "bluwter", "brwater", "lava", "brlava", "tlava", "slime", "sewer"];

const COMPILER_NOTES: [&str; 11] = [
    "antiportal",
    "areaportal",
    "botclip",
    "clip_mon",
    "clusterportal",
    "donotenter",
    "hintlocal",
    "lightgrid",
    "monsterclip",
    "nodrop",
    "trigger",
];

/// The texture on most faces of a brush, leaving out those that are never drawn if it can.
pub(super) fn main_texture(brush: &Brush) -> String {
    let mut names: Vec<String> =
        brush.faces.iter().map(|face| face.texture.to_ascii_lowercase()).collect();
    names.sort_unstable();
    let is_drawn =
        |name: &str| !["skip", "caulk", "nodraw"].iter().any(|tool| name.ends_with(tool));
    let runs = names.chunk_by(|a, b| a == b);
    runs.max_by_key(|run| (is_drawn(&run[0]), run.len()))
        .map(|run| run[0].clone())
        .unwrap_or_default()
}
