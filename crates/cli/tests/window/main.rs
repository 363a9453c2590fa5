//! `fairshot play` in a real window, with real key and mouse events.

#![cfg(all(feature = "play", target_os = "linux"))]

mod desk;

use std::net::UdpSocket;
use std::process::Command;

use desk::Desk;

/// The colours of the hit markers, of a reason, and of what the server tested.
const SEEN: u32 = 0x3fc8ff;
const CONFIRMED: u32 = 0x46f07a;
const REASON: u32 = 0xffc53d;
const TESTED: u32 = 0xff4fd2;

/// The player faces a wall that stops them wherever the key is let go. A bot stands to their left.
const RANGE: &str = "
    players = 2
    weapons = ['rifle']
    behaviours = ['snipe']
    shot_damage = 0
    [yard]
    size = 30
    spawns = [[0, 0, 6], [-5, 0, 5]]
    box = [{ centre = [0, 1, 2.5], size = [2, 2, 1] }]
";

#[test]
#[ignore = "needs Xvfb and xdotool"]
fn player_walks_turns_shoots_a_bot_and_sees_the_hit_confirmed() {
    let desk = &mut Desk::open("shot", RANGE, &["--scene", "scene.toml", "--bots-shoot", "never"]);
    desk.until("the player has spawned", |desk| desk.number("/eye/2") > 5.9);
    // The hitboxes are switched off, since they have a marker's colour.
    desk.xdotool("mousemove 200 250 click 1 key b keydown w");
    desk.until("they have walked to the wall", |desk| desk.number("/eye/2") < 3.5);
    desk.xdotool("keyup w");

    // One nudge at a time, each seen to arrive before the next.
    let error = |desk: &Desk| {
        let (east, south) = (-5.0 - desk.number("/eye/0"), 5.0 - desk.number("/eye/2"));
        (-east).atan2(-south).to_degrees() - desk.number("/yaw")
    };
    while error(desk).abs() > 0.5 {
        let (yaw, counts) = (desk.number("/yaw"), (-7.0 * error(desk)).round());
        desk.xdotool(&format!("mousemove_relative -- {counts} 0"));
        desk.until("the mouse has turned them", |desk| desk.number("/yaw") != yaw);
    }
    desk.xdotool("mousemove_relative 0 50");
    desk.until("they look at the bot's chest", |desk| desk.number("/pitch") < -3.0);
    assert_eq!((desk.number("/seen"), desk.pixels_of(CONFIRMED)), (0.0, 0));

    desk.xdotool("mousedown 1");
    desk.until("a hit is seen", |desk| desk.number("/seen") > 0.0 && desk.pixels_of(SEEN) > 8);
    desk.until("it is marked as confirmed", |desk| desk.pixels_of(CONFIRMED) > 30);
    desk.xdotool("mouseup 1");
    desk.until("every hit is confirmed", |desk| desk.number("/confirmed") == desk.number("/seen"));
    assert_eq!(desk.number("/denied"), 0.0);
}

#[test]
#[ignore = "needs Xvfb and xdotool"]
fn silent_server_is_given_as_the_reason_on_screen() {
    let silent = UdpSocket::bind("127.0.0.1:0").unwrap();
    let address = silent.local_addr().unwrap().to_string();
    let desk = &mut Desk::open("silent", "", &["--connect", &address]);
    desk.until("it gives up", |desk| desk.status["failure"].is_string());
    assert!(desk.status["failure"].as_str().unwrap().contains("did not answer"));
    desk.until("the reason is drawn", |desk| desk.pixels_of(REASON) > 10);
}

#[test]
#[ignore = "needs Xvfb and xdotool"]
fn replay_outlines_a_shot_that_is_picked_until_it_is_left() {
    let sample = concat!(env!("CARGO_MANIFEST_DIR"), "/../fairshot/tests/data/format-1.replay");
    let desk = &mut Desk::run("replay", "", &["replay", sample, "--watch", "5"]);
    desk.until("the tested hitboxes are drawn", |desk| desk.pixels_of(TESTED) > 20);
    desk.xdotool("mousemove 300 200 key Escape");
    desk.until("they are gone", |desk| desk.pixels_of(TESTED) == 0);
    desk.xdotool("key n");
    desk.until("they are back", |desk| desk.pixels_of(TESTED) > 20);
}

#[test]
fn with_no_display_it_says_so_and_points_to_match() {
    for display in ["", "not a display"] {
        let mut game = Command::new(env!("CARGO_BIN_EXE_fairshot"));
        game.args(["play", "--scene", "duel"])
            .env("DISPLAY", display)
            .env_remove("WAYLAND_DISPLAY");
        let output = game.output().unwrap();
        let said = String::from_utf8_lossy(&output.stderr);
        assert_eq!(output.status.code(), Some(1), "{said}");
        assert!(said.starts_with("error: there is no display"), "{said}");
        assert!(said.contains("`fairshot match`") && said.lines().count() == 1, "{said}");
    }
}
