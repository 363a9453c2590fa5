//! Every colour.

use fairshot::level::Trigger;
use fairshot::math::Vec3;
use fairshot::world::{Player, PlayerId, State};
use macroquad::color::{Color, hsl_to_rgb};

use super::shapes::{Finish, Paint};

pub const CRATE: Color = Color::from_hex(0xc4904f);
pub const COVER: Color = Color::from_hex(0x8fb8c4);
pub const MOVER: Color = Color::from_hex(0xd9c25a);
pub const TANK: Color = Color::from_hex(0x76884f);
pub const METAL: Color = Color::from_hex(0x3a414d);
pub const RUBBER: Color = Color::from_hex(0x23262b);
pub const FIRE: Color = Color::from_hex(0xff8a2b);
pub const FLASH: Color = Color::from_hex(0xffeeb0);
pub const SMOKE: Color = Color::from_hex(0x8c8f96);

/// What the player saw or predicted, wherever that is shown.
pub const SEEN: Color = Color::from_hex(0x3fc8ff);
/// What the server has, wherever that is shown.
pub const SERVER: Color = Color::from_hex(0xff4fd2);
pub const GOOD: Color = Color::from_hex(0x46f07a);
pub const FAIR: Color = Color::from_hex(0xffc53d);
pub const BAD: Color = Color::from_hex(0xff4d4d);
pub const TEXT: Color = Color::from_hex(0xf2f5f9);
pub const FAINT: Color = Color::from_hex(0xa9b4c4);
pub const PANEL: Color = Color::new(0.05, 0.07, 0.11, 0.8);
pub const WELL: Color = Color::new(1.0, 1.0, 1.0, 0.11);

/// Words in the names of materials, and what they suggest. The first match counts.
const SUGGESTIONS: [(&[&str], u32); 9] = [
    (&["lava"], 0xe8672c),
    (&["water", "slime"], 0x5b93b5),
    (&["grass", "moss", "leaf", "leaves", "needles", "foliage"], 0x5f9440),
    (&["wood", "plank", "crate", "bark"], 0xb58a5c),
    (&["brick", "brk", "roof"], 0xbd8770),
    (&["sand", "dirt", "mud"], 0xc4ab7e),
    (&["rock", "cliff"], 0x9c958c),
    (&["metal", "met", "tech"], 0x8c9bab),
    (&["light", "snow"], 0xf5f0dc),
];

/// A player's team's colour, or else one of their own.
pub fn player_colour(state: &State, player: PlayerId) -> Color {
    match state.get::<Player>(player.entity()).map_or(0, |player| player.team) {
        0 => distinct(player.index() as u32),
        team => distinct(2 * u32::from(team) - 2),
    }
}

/// Strong colours, each far in hue from the last few.
pub fn distinct(number: u32) -> Color {
    const GOLDEN_TURN: f32 = 0.382;
    hsl_to_rgb((0.58 + (number % 1000) as f32 * GOLDEN_TURN).fract(), 0.78, 0.56)
}

/// The paint for a material of a level, or `None` if it is a window on the sky.
pub(super) fn material(name: &str) -> Option<impl Fn(Vec3) -> Paint + use<>> {
    let name = name.rsplit('/').next().unwrap_or(name).to_lowercase();
    let suggested = SUGGESTIONS.iter().find(|(words, _)| words.iter().any(|it| name.contains(it)));
    let hash = name.bytes().fold(7_u32, |hash, byte| hash.wrapping_mul(131) ^ u32::from(byte));
    let [hue, lightness] = [hash % 97, hash % 89].map(|part| part as f32 / 96.0);
    // Sandstone or slate, so that any two go together.
    let hue = if hue < 0.6 { 0.04 + 0.15 * hue } else { 0.42 + 0.2 * hue };
    let own = hsl_to_rgb(hue, 0.3, 0.6 + 0.18 * lightness);
    let named = suggested.map_or(own, |(_, hex)| blend(Color::from_hex(*hex), own, 0.35));
    let named = (!name.is_empty()).then_some(named);
    (!name.starts_with("sky")).then_some(move |normal: Vec3| {
        let (by_slope, its_share) = match normal.y.abs() {
            0.98.. => (0x939ca8, 0.5),
            0.6.. => (0x7fa39c, 0.3),
            _ => (0xd2c6b2, 0.1),
        };
        // A brush has one material, so its floor is told from its walls by slope alone.
        let by_slope = Color::from_hex(by_slope);
        Paint(named.map_or(by_slope, |it| blend(it, by_slope, its_share)), Finish::Level)
    })
}

pub(super) fn trigger(trigger: Trigger) -> Color {
    match trigger {
        Trigger::Hurt { .. } => Color::from_hex(0xff5a1f),
        Trigger::Push { .. } => Color::from_hex(0x3ff0b0),
        _ => Color::from_hex(0x9a6bff),
    }
}

pub fn blend(from: Color, to: Color, share: f32) -> Color {
    Color::from_vec(from.to_vec().lerp(to.to_vec(), share.clamp(0.0, 1.0)))
}
