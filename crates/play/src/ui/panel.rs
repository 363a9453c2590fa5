//! The netcode panel.

use fairshot::server::Rewind;
use fairshot::weapons::HitMode;
use macroquad::math::{Rect, Vec2};

use super::widgets::{Column, follow_drag};
use super::{Canvas, graph};
use crate::netcode::Netcode;
use crate::render::palette::{BAD, GOOD, PANEL};
use crate::{BotFire, Play};

const WIDTH: f32 = 316.0;
const MARGIN: f32 = 12.0;

const ON_OFF: [(&str, bool); 2] = [("on ", true), ("off", false)];
const REWINDS: [(&str, Rewind); 3] =
    [("exact", Rewind::Exact), ("estimate", Rewind::Estimate), ("off", Rewind::Off)];
const HIT_MODES: [(&str, Option<HitMode>); 4] = [
    ("own", None),
    ("realtime", Some(HitMode::Realtime)),
    ("full-rewind", Some(HitMode::FullRewind)),
    ("hybrid", Some(HitMode::Hybrid)),
];
const BOT_FIRE: [(&str, BotFire); 3] =
    [("never", BotFire::Never), ("sometimes", BotFire::Sometimes), ("always", BotFire::Always)];

#[derive(Default)]
pub(crate) struct Panel {
    drag: Option<Vec2>,
    /// As it came out on the last frame, since its backing is drawn first.
    height: f32,
}

impl Panel {
    /// Draws it and makes the player's changes. Says whether the mouse is over it.
    pub fn draw(&mut self, canvas: &Canvas, play: &mut Play, has_pointer: bool) -> bool {
        let backing = Rect::new(canvas.size().x - WIDTH - MARGIN, MARGIN, WIDTH, self.height);
        canvas.fill(backing, PANEL);
        let pointer = has_pointer.then(|| canvas.pointer());
        self.drag = follow_drag(self.drag, pointer);
        let area = Rect::new(backing.x + MARGIN, 2.0 * MARGIN, WIDTH - 2.0 * MARGIN, 0.0);
        let column = &mut Column { canvas, area, pointer, drag: self.drag };

        let is_hosted = play.connection.is_hosted();
        play.switch(|netcode| switches(column, netcode, is_hosted));
        column.heading("OVERLAYS", "you: blue, server: pink");
        column.toggles(&mut [
            ("G ghosts", &mut play.overlays.shows_ghosts),
            ("B hitboxes", &mut play.overlays.shows_hitboxes),
            ("P projectiles", &mut play.overlays.shows_projectiles),
        ]);
        graph::draw(column, &play.meter);
        self.height = column.area.y - backing.y + 4.0;
        pointer.is_some_and(|pointer| backing.contains(pointer))
    }
}

fn switches(column: &mut Column<'_>, netcode: &mut Netcode, is_hosted: bool) {
    let (label, colour) = match netcode.is_helping() {
        true => ("H  Fairshot's help is ON", GOOD),
        false => ("H  Fairshot's help is OFF", BAD),
    };
    let row = column.row(28.0);
    if column.button(row, label, 15.0, Some(colour)) {
        netcode.toggle_help();
    }

    column.heading("LINK", if is_hosted { "" } else { "added to the real one" });
    column.slider("Round trip", &mut netcode.link.rtt_ms, 500.0, " ms");
    column.slider("Jitter", &mut netcode.link.jitter_ms, 100.0, " ms");
    column.slider("Loss", &mut netcode.link.loss_percent, 50.0, "%");

    column.heading("CLIENT", "");
    column.choice(
        "Neighbours",
        &mut netcode.predicts_neighbours,
        &[("predict", true), ("ignore", false)],
    );
    column.choice("Smoothing", &mut netcode.smooths, &ON_OFF);
    if is_hosted {
        column.heading("SERVER", "");
        column.choice("Rewind", &mut netcode.rewind, &REWINDS);
        column.choice("Bots shoot", &mut netcode.bot_fire, &BOT_FIRE);
        column.heading("HIT MODE", "of projectiles");
        column.choice("", &mut netcode.hit_mode, &HIT_MODES);
    }
}
