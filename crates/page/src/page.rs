//! Frames come when the browser draws, which may be seldom or never. So the script also steps a
//! match on a server between them, on a timer and as datagrams come.

use std::cell::RefCell;
use std::error::Error;
use std::sync::Arc;

use fairshot::level::Level;
use fairshot_lab::{Link, MatchSettings, Scene, Standard};
use fairshot_play::macroquad::file::load_file;
use fairshot_play::macroquad::window::next_frame;
use fairshot_play::{BotFire, Play, Screen, open_window};
use fairshot_transport::{Connector, Ending, LinkState};
use serde_json::{Value, json};

use crate::browser::{self, WebConnector};

/// The canvas takes its size from the page's style, whatever is asked for.
const ANY_SIZE: [u16; 2] = [1280, 720];

struct Page {
    play: Play,
    is_joined: bool,
    /// Whether this connection has had a seat. One that never did is not tried again.
    was_seated: bool,
    /// The connection that is being made in place of a lost one.
    next: Option<WebConnector>,
    frames: u32,
}

thread_local! {
    static PAGE: RefCell<Option<Page>> = const { RefCell::new(None) };
}

pub fn open() {
    let opened = open_window(ANY_SIZE, async {
        std::panic::set_hook(Box::new(|panic| browser::complain(&panic.to_string())));
        run().await.unwrap_or_else(|cause| browser::complain(&cause.to_string()));
        Ok(())
    });
    opened.unwrap_or_else(|cause| browser::complain(&cause.to_string()));
}

async fn run() -> Result<(), Box<dyn Error>> {
    let mut screen = Screen::new()?;
    // The built page has an empty one, and a server puts its own in its place.
    let note = String::from_utf8(load_file("match.toml").await.unwrap_or_default())?;
    let is_joined = !note.is_empty();
    let play = if is_joined { join(&note).await? } else { host()? };
    PAGE.set(Some(Page { play, is_joined, was_seated: false, next: None, frames: 0 }));
    loop {
        with_page(|page| {
            screen.frame(&mut page.play, browser::now());
            page.frames += 1;
        });
        next_frame().await;
    }
}

fn host() -> Result<Play, Box<dyn Error>> {
    let mut settings = MatchSettings::new(Scene::load("playground")?);
    settings.link = Link::with_rtt_ms(200.0).rough(10.0, 1.0);
    Ok(Play::host(settings, BotFire::Sometimes)?)
}

async fn join(note: &str) -> Result<Play, Box<dyn Error>> {
    let settings = MatchSettings::of(Standard)?;
    let rules = settings.clone().rules_from_note(note)?;
    let name = "match.fslevel";
    let bytes = load_file(name).await.map_err(|_| "the server's level could not be fetched")?;
    let level = Arc::new(Level::from_bytes(name, &bytes)?);
    // The server's time to answer starts once there is a connection to answer on.
    let connector = WebConnector::open();
    while connector.state() == LinkState::Connecting {
        next_frame().await;
    }
    Ok(Play::join(connector, &settings, move |_| Ok((level.clone(), rules.clone()))))
}

pub fn step() {
    with_page(|page| match browser::is_hidden() {
        // A hosted match steps itself within a frame, and waits while there are none.
        _ if !page.is_joined => {}
        true => page.play.step(browser::now()),
        false => {
            page.play.step_as_held(browser::now());
            page.come_back();
        }
    });
}

/// Gives up the seat.
pub fn leave() {
    PAGE.take();
}

impl Page {
    /// A browser may suspend a hidden tab for longer than the server waits.
    fn come_back(&mut self) {
        self.was_seated |= self.play.status().eye.is_some();
        let is_lost = matches!(self.play.ending(), Some(Ending::TimedOut | Ending::Closed));
        if is_lost && std::mem::take(&mut self.was_seated) {
            self.next = Some(WebConnector::open());
        }
        if let Some(connector) = self.next.take_if(|it| it.state() != LinkState::Connecting) {
            self.play.rejoin(connector);
        }
    }
}

/// What `fairshot.status()` gives in the page.
pub fn report() -> Value {
    let report = with_page(|page| {
        let (mut report, checks) = (page.play.status().json(), page.play.checks());
        report["joined"] = page.is_joined.into();
        report["frames"] = page.frames.into();
        report["exact"] = checks.exact.into();
        report["replayed"] = checks.replayed.into();
        report["unexplained"] = checks.unexplained.into();
        report
    });
    report.unwrap_or_else(|| json!({}))
}

/// A panic leaves the page borrowed, and then nothing more is done.
fn with_page<T>(act: impl FnOnce(&mut Page) -> T) -> Option<T> {
    PAGE.with(|page| page.try_borrow_mut().ok()?.as_mut().map(act))
}
