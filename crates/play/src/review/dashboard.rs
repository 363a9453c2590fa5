//! What is written over a replay: the timeline, the list of shots and the keys.

use fairshot::deathmatch::{Score, Vitals};
use macroquad::input::{
    KeyCode as Key, MouseButton, is_key_pressed, is_mouse_button_down, is_mouse_button_pressed,
};
use macroquad::math::{Rect, Vec2, vec2};

use super::inquiry::{Witness, crosshair, verdict_colour, weapon_name};
use super::theatre::{Request, Theatre};
use super::viewer::LEGEND;
use crate::render::palette::{FAINT, FAIR, PANEL, SEEN, TEXT, WELL};
use crate::ui::{Align, Canvas};

const MARGIN: f32 = 12.0;
const LINE: f32 = 17.0;
const SMALL: f32 = 12.0;
const BAR: f32 = 52.0;
const LISTED: usize = 15;

#[derive(Default)]
pub(super) struct Dashboard {
    is_bare: bool,
    /// The button went down on the timeline, and is still held.
    is_scrubbing: bool,
}

impl Dashboard {
    /// Gives what a click on it asks for.
    pub fn draw(&mut self, canvas: &Canvas, theatre: &Theatre) -> Option<Request> {
        self.is_bare ^= is_key_pressed(Key::K);
        if theatre.viewpoint().1.is_some() {
            crosshair(canvas);
        }
        let called = theatre.inquiry.as_ref().and_then(|(number, inquiry)| {
            let (shot, rules) = (&inquiry.shot, theatre.replay.state().rules());
            let title = format!(
                "Shot {number}: player {}, {}",
                shot.player.index(),
                weapon_name(shot, rules)
            );
            let mut cells = inquiry.caption(canvas, &title, rules).into_iter().zip(Witness::ALL);
            cells.find(|(cell, _)| is_clicked(canvas, *cell)).map(|(_, it)| Request::Call(it))
        });
        if self.is_bare {
            return called;
        }
        keys(canvas);
        called.or(shots(canvas, theatre)).or(self.timeline(canvas, theatre))
    }

    fn timeline(&mut self, canvas: &Canvas, theatre: &Theatre) -> Option<Request> {
        let (size, length) = (canvas.size(), theatre.replay.seconds());
        let area = Rect::new(MARGIN, size.y - MARGIN - BAR, size.x - 2.0 * MARGIN, BAR);
        canvas.fill(area, PANEL);
        let pace =
            if theatre.is_paused { "paused".to_owned() } else { format!("{}x", theatre.speed) };
        let status = format!("{} / {}  {pace}", clock(theatre.time), clock(length));
        let y = area.y + 16.0;
        canvas.text(&status, vec2(area.x + 12.0, y), 14.0, Align::Left, TEXT);
        canvas.text(&subject(theatre), vec2(area.center().x, y), 14.0, Align::Centre, TEXT);
        if theatre.replay.is_cut_short() {
            canvas.text(
                "this file was cut short",
                vec2(area.right() - 12.0, y),
                SMALL,
                Align::Right,
                FAIR,
            );
        }

        let track = Rect::new(area.x + 12.0, area.y + 32.0, area.w - 24.0, 10.0);
        let played = track.w * (theatre.time / length) as f32;
        canvas.fill(track, WELL);
        canvas.fill(Rect { w: played, ..track }, SEEN.with_alpha(0.55));
        canvas.fill(Rect::new(track.x + played - 1.5, track.y - 3.0, 3.0, 16.0), TEXT);
        let is_held = self.is_scrubbing && is_mouse_button_down(MouseButton::Left);
        self.is_scrubbing = is_held || is_clicked(canvas, area);
        let share = (canvas.pointer().x - track.x) / track.w;
        self.is_scrubbing.then(|| Request::Seek(f64::from(share) * length))
    }
}

fn is_clicked(canvas: &Canvas, area: Rect) -> bool {
    area.contains(canvas.pointer()) && is_mouse_button_pressed(MouseButton::Left)
}

fn clock(seconds: f64) -> String {
    let hundredths = (100.0 * seconds).round() as u64;
    format!("{}:{:02}.{:02}", hundredths / 6000, hundredths / 100 % 60, hundredths % 100)
}

fn subject(theatre: &Theatre) -> String {
    let (Some(player), state) = (theatre.followed, theatre.replay.state()) else {
        return "free camera".to_owned();
    };
    let vitals = state.viewpoint(player).and_then(|it| it.get::<Vitals>());
    let health = vitals.map(|it| format!("  health {}", it.health.ceil()));
    let frags = state.get::<Score>(player.entity()).map(|it| format!("  frags {}", it.frags));
    format!("Player {}{}{}", player.index(), health.unwrap_or_default(), frags.unwrap_or_default())
}

/// Those around the time, to be clicked on.
fn shots(canvas: &Canvas, theatre: &Theatre) -> Option<Request> {
    const WIDTH: f32 = 330.0;
    let (replay, all) = (&theatre.replay, Vec::from_iter(theatre.listed()));
    let examined = theatre.inquiry.as_ref().map(|(number, _)| *number);
    let present = all.iter().position(|(number, _)| Some(*number) == examined);
    let past = || all.iter().filter(|(_, shot)| replay.time_of(shot.tick) <= theatre.time).count();
    let first = present.unwrap_or_else(past).saturating_sub(LISTED / 2);
    let shown = &all[first.min(all.len().saturating_sub(LISTED))..];
    let shown = &shown[..shown.len().min(LISTED)];

    let height = LINE * (shown.len() + 1) as f32 + 12.0;
    let corner = canvas.size() - vec2(MARGIN + WIDTH, 2.0 * MARGIN + BAR + height - 6.0);
    canvas.fill(Rect::new(corner.x, corner.y, WIDTH, height), PANEL);
    let heading =
        if shown.is_empty() { "No shots around this time" } else { "Click a shot to see why" };
    canvas.text(heading, corner + vec2(10.0, 14.0), SMALL, Align::Left, FAINT);
    let mut picked = None;
    for (index, (number, shot)) in shown.iter().enumerate() {
        let row = Rect::new(corner.x, corner.y + 6.0 + LINE * (index + 1) as f32, WIDTH, LINE);
        if Some(*number) == examined || row.contains(canvas.pointer()) {
            canvas.fill(row, SEEN.with_alpha(0.3));
        }
        let (time, weapon) = (replay.time_of(shot.tick), weapon_name(shot, replay.state().rules()));
        let opacity = if time <= theatre.time { 1.0 } else { 0.55 };
        let text = format!("{} P{:<3} {weapon:.9}", clock(time), shot.player.index());
        let y = row.center().y;
        canvas.text(&text, vec2(row.x + 10.0, y), SMALL, Align::Left, TEXT.with_alpha(opacity));
        let colour = verdict_colour(shot.verdict).with_alpha(opacity);
        canvas.text(shot.verdict.name(), vec2(row.right() - 10.0, y), SMALL, Align::Right, colour);
        picked = picked.or(is_clicked(canvas, row).then_some(Request::Examine(*number)));
    }
    picked
}

fn keys(canvas: &Canvas) {
    let height = LINE * LEGEND.len() as f32 + 12.0;
    let area =
        Rect::new(MARGIN, canvas.size().y - 2.0 * MARGIN - BAR - height + 6.0, 210.0, height);
    canvas.fill(area, PANEL.with_alpha(0.65));
    for (index, (key, action)) in LEGEND.into_iter().enumerate() {
        let at = area.point() + vec2(10.0, 14.0 + LINE * index as f32);
        canvas.text(key, at, SMALL, Align::Left, TEXT);
        canvas.text(action, at + Vec2::X * 72.0, SMALL, Align::Left, FAINT);
    }
}
