//! The crosshair, hit markers, health, ammunition, scores and keys.

use std::cmp::Reverse;

use fairshot::client::Client;
use fairshot::combat::Arms;
use fairshot::deathmatch::{FULL_HEALTH, Score, Vitals};
use fairshot::world::{Entity, Kind, PlayerId};
use macroquad::color::{BLANK, Color};
use macroquad::math::{Rect, Vec2, vec2};
use macroquad::window::clear_background;

use super::{Align, Canvas};
use crate::feedback::freshness;
use crate::hands::own;
use crate::input::LEGEND;
use crate::overlays::LINGER;
use crate::render::palette::{BAD, FAINT, FAIR, GOOD, PANEL, SEEN, TEXT, WELL};
use crate::render::player_colour;
use crate::screen::STAGGER;
use crate::tally::Marker;
use crate::{Hits, Play};

const MARGIN: f32 = 12.0;
const LINE: f32 = 17.0;
const SMALL: f32 = 12.0;
const SIDEBAR: f32 = 204.0;

/// Places on the scoreboard. The last is the player's, if they have no better.
const PLACES: usize = 5;

pub(crate) fn draw(canvas: &Canvas, play: &Play, client: &Client, shows_keys: bool) {
    let Some(me) = own(client) else { return };
    let health = me.get::<Vitals>().map(|vitals| vitals.health);
    shocks(canvas, play, health);
    crosshair(canvas, play);
    let bottom = scores(canvas, client);
    obituaries(canvas, play, client, bottom);
    hits(canvas, play);
    health.into_iter().for_each(|health| health_bar(canvas, health));
    weapons(canvas, client, me);
    if shows_keys {
        keys(canvas);
    }
}

pub(crate) fn invitation(canvas: &Canvas) {
    canvas.paragraph("Click to play", canvas.size() * vec2(0.5, 0.32), 22.0, 400.0, [TEXT, PANEL]);
}

/// Fills the window, for when there is no match to show.
pub(crate) fn announcement(canvas: &Canvas, title: &str, reason: &str) {
    clear_background(PANEL.with_alpha(1.0));
    let middle = canvas.size() * vec2(0.5, 0.42);
    canvas.text(title, middle, 36.0, Align::Centre, TEXT);
    canvas.paragraph(reason, middle + Vec2::Y * 56.0, 22.0, 900.0, [FAIR, BLANK]);
}

/// Tints the view for a wound, a stagger and death.
fn shocks(canvas: &Canvas, play: &Play, health: Option<f32>) {
    let (size, now) = (canvas.size(), play.seconds());
    let tint = |colour: Color| canvas.fill(Rect::new(0.0, 0.0, size.x, size.y), colour);
    let shout =
        |text, colour| canvas.text(text, size * vec2(0.5, 0.4), 24.0, Align::Centre, colour);
    let hurt = freshness(play.feedback.hurt_at, now, 0.35);
    let reeling = freshness(play.feedback.staggered_at, now, STAGGER);
    if health == Some(0.0) {
        tint(Color::new(0.3, 0.0, 0.0, 0.45));
        shout("You died", TEXT);
    } else if reeling > 0.0 {
        tint(TEXT.with_alpha(0.4 * reeling));
        shout("Staggered", FAIR.with_alpha(reeling.sqrt()));
    } else if hurt > 0.0 {
        tint(BAD.with_alpha(0.22 * hurt));
    }
}

/// A hit that the player saw is a small cross at once. The server's word is a larger one.
fn crosshair(canvas: &Canvas, play: &Play) {
    let (middle, now) = (0.5 * canvas.size(), play.seconds());
    let spokes = |first: Vec2, [from, to]: [f32; 2], width: f32, colour: Color| {
        for spoke in [first, first.perp(), -first, -first.perp()] {
            let (from, to) = (middle + spoke * from, middle + spoke * to);
            canvas.line(from - spoke, to + spoke, width + 2.0, PANEL.with_alpha(0.5 * colour.a));
            canvas.line(from, to, width, colour);
        }
    };
    spokes(Vec2::X, [4.0, 9.0], 2.0, TEXT);
    let opacity = |since| (2.5 * freshness(since, now, 0.5)).min(1.0);
    spokes(Vec2::ONE, [7.0, 13.0], 2.5, SEEN.with_alpha(opacity(play.feedback.sighted_at)));
    if let Some((time, marker)) = play.feedback.verdict {
        let colour = if marker == Marker::Confirmed { GOOD } else { BAD };
        spokes(Vec2::ONE, [15.0, 24.0], 4.0, colour.with_alpha(opacity(Some(time))));
    }
}

fn hits(canvas: &Canvas, play: &Play) {
    let Hits { seen, confirmed, denied } = play.feedback.tally.hits;
    let middle = vec2(0.5 * canvas.size().x - 50.0, MARGIN + 15.0);
    canvas.fill(Rect::new(middle.x - 195.0, MARGIN, 390.0, 30.0), PANEL);
    let counts =
        [(seen, "hits seen", SEEN), (confirmed, "confirmed", GOOD), (denied, "denied", BAD)];
    for ((count, name, colour), x) in counts.into_iter().zip([-128.0, 6.0, 132.0]) {
        canvas.text(&format!("{name} {count}"), middle + Vec2::X * x, 14.0, Align::Centre, colour);
    }
    if let Some(shot) = play.overlays.shot.as_ref().filter(|_| play.overlays.shows_hitboxes)
        && play.seconds() - shot.time < LINGER
    {
        canvas.paragraph(&shot.caption, middle + Vec2::Y * 32.0, 13.0, 480.0, [TEXT, PANEL]);
    }
}

fn name(client: &Client, player: PlayerId) -> String {
    match client.player() == Some(player) {
        true => "You".to_owned(),
        false => format!("Player {}", player.index()),
    }
}

/// Gives where it ends.
fn scores(canvas: &Canvas, client: &Client) -> f32 {
    let players = client.view().of_kind(Kind::PLAYER);
    let mut all: Vec<_> = players.filter_map(|it| it.owner().zip(it.get::<Score>())).collect();
    all.sort_by_key(|(_, score)| (Reverse(score.frags), score.deaths));
    let own_place = all.iter().position(|(player, _)| Some(*player) == client.player());
    let last = own_place.unwrap_or(0).max(PLACES - 1);
    let shown: Vec<_> =
        all.iter().enumerate().filter(|(at, _)| *at < PLACES - 1 || *at == last).collect();
    if shown.is_empty() {
        return MARGIN;
    }

    let area = Rect::new(MARGIN, MARGIN, SIDEBAR, LINE * (shown.len() + 1) as f32 + 12.0);
    canvas.fill(area, PANEL);
    let row = |index: usize, left: &str, right: &str, colours: [Color; 2]| {
        let y = area.y + 14.0 + LINE * index as f32;
        canvas.text(left, vec2(area.x + 10.0, y), SMALL, Align::Left, colours[0]);
        canvas.text(right, vec2(area.right() - 10.0, y), SMALL, Align::Right, colours[1]);
    };
    row(0, "", "frags deaths", [FAINT; 2]);
    for (index, (place, (player, score))) in shown.into_iter().enumerate() {
        let who = format!("{:>2} {}", place + 1, name(client, *player));
        let numbers = format!("{} {:>6}", score.frags, score.deaths);
        row(index + 1, &who, &numbers, [colour_of(client, *player), TEXT]);
    }
    area.bottom()
}

fn colour_of(client: &Client, player: PlayerId) -> Color {
    crate::render::palette::blend(player_colour(client.view(), player), TEXT, 0.35)
}

fn obituaries(canvas: &Canvas, play: &Play, client: &Client, top: f32) {
    let recent = play.feedback.obituaries.iter().filter(|it| play.seconds() - it.time < 5.0);
    for (index, obituary) in recent.enumerate() {
        let mut at = vec2(MARGIN + 10.0, top + 14.0 + LINE * index as f32);
        canvas.fill(Rect::new(MARGIN, at.y - 0.5 * LINE, SIDEBAR, LINE), PANEL);
        let mut write =
            |text: &str, colour| at.x += canvas.text(text, at, SMALL, Align::Left, colour);
        let killer = obituary.killer.filter(|killer| *killer != obituary.victim);
        if let Some(killer) = killer {
            write(&name(client, killer), colour_of(client, killer));
            write(" got ", FAINT);
        }
        write(&name(client, obituary.victim), colour_of(client, obituary.victim));
        write(if killer.is_none() { " died" } else { "" }, FAINT);
    }
}

fn health_bar(canvas: &Canvas, health: f32) {
    let area = Rect::new(MARGIN, canvas.size().y - MARGIN - 44.0, SIDEBAR, 44.0);
    let colour = if health > 0.3 * FULL_HEALTH { GOOD } else { BAD };
    canvas.fill(area, PANEL);
    let number = format!("{}", health.ceil());
    canvas.text(&number, vec2(area.x + 54.0, area.center().y), 24.0, Align::Right, TEXT);
    let bar = Rect::new(area.x + 64.0, area.y + 16.0, area.w - 76.0, 12.0);
    canvas.fill(bar, WELL);
    canvas.fill(Rect { w: bar.w * (health / FULL_HEALTH).min(1.0), ..bar }, colour);
}

fn weapons(canvas: &Canvas, client: &Client, me: Entity<'_>) {
    const SLOT: f32 = 86.0;
    let Some(arms) = me.get::<Arms>() else { return };
    for (slot, ammunition) in arms.carried().enumerate() {
        let Some(weapon) = client.view().rules().settings().weapons.get(ammunition.weapon) else {
            continue;
        };
        let x = SIDEBAR + 2.0 * MARGIN + SLOT * slot as f32;
        let area = Rect::new(x, canvas.size().y - MARGIN - 44.0, SLOT - 3.0, 44.0);
        let is_held = client.weapon() == Some(ammunition.weapon);
        canvas.fill(area, PANEL);
        if is_held {
            canvas.fill(area, SEEN.with_alpha(0.45));
        }
        let rounds = match weapon.reserve {
            _ if is_held && arms.is_reloading(client.predicted().tick()) => "loading".to_owned(),
            Some(_) => format!("{}+{}", ammunition.loaded, ammunition.reserve),
            None => format!("{}/{}", ammunition.loaded, weapon.magazine),
        };
        let (middle, colour) = (area.center(), if is_held { TEXT } else { FAINT });
        let title = format!("{} {:.9}", slot + 1, weapon.name);
        canvas.text(&title, middle - Vec2::Y * 10.0, SMALL, Align::Centre, colour);
        canvas.text(&rounds, middle + Vec2::Y * 9.0, 16.0, Align::Centre, colour);
    }
}

fn keys(canvas: &Canvas) {
    let height = LINE * LEGEND.len() as f32 + 12.0;
    let area = Rect::new(MARGIN, canvas.size().y - 2.0 * MARGIN - 38.0 - height, SIDEBAR, height);
    canvas.fill(area, PANEL.with_alpha(0.65));
    for (index, (key, action)) in LEGEND.into_iter().enumerate() {
        let at = area.point() + vec2(10.0, 14.0 + LINE * index as f32);
        canvas.text(key, at, SMALL, Align::Left, TEXT);
        canvas.text(action, at + Vec2::X * 66.0, SMALL, Align::Left, FAINT);
    }
}
