//! A virtual screen with `fairshot play` on it.

use std::io::{BufRead, BufReader};
use std::path::PathBuf;
use std::process::{Child, Command, Stdio};
use std::sync::mpsc::{Receiver, TryRecvError, channel};
use std::time::{Duration, Instant};

use serde_json::Value;

const SIZE: &str = "640x420";

/// How long anything may take. Only a failing test waits for it.
const PATIENCE: Duration = Duration::from_secs(240);

struct Process(Child);

impl Drop for Process {
    fn drop(&mut self) {
        self.0.kill().ok();
        self.0.wait().ok();
    }
}

pub struct Desk {
    /// The last that the game has printed.
    pub status: Value,
    lines: Receiver<String>,
    display: String,
    folder: PathBuf,
    _running: [Process; 2],
}

impl Desk {
    /// Starts the game in a folder that has `scene.toml`.
    pub fn open(name: &str, scene: &str, flags: &[&str]) -> Self {
        Self::run(name, scene, &[&["play", "--json"], flags].concat())
    }

    pub fn run(name: &str, scene: &str, words: &[&str]) -> Self {
        let folder = PathBuf::from(env!("CARGO_TARGET_TMPDIR")).join(name);
        std::fs::create_dir_all(&folder).unwrap();
        std::fs::write(folder.join("scene.toml"), scene).unwrap();

        let mut xvfb = Command::new("Xvfb");
        xvfb.args(["-displayfd", "1", "-nolisten", "tcp", "-screen", "0", &format!("{SIZE}x24")]);
        let (xvfb, numbers) = start(xvfb.arg("-fbdir").arg(&folder));
        let display = format!(":{}", numbers.recv_timeout(PATIENCE).expect("a display"));

        let mut game = Command::new(env!("CARGO_BIN_EXE_fairshot"));
        game.args(words).args(["--window", SIZE]).current_dir(&folder);
        let (game, lines) = start(game.env("DISPLAY", &display).env_remove("FAIRSHOT_KEY"));
        Self { status: Value::Null, lines, display, folder, _running: [game, xvfb] }
    }

    /// Sends real events through the X server.
    pub fn xdotool(&self, words: &str) {
        let mut xdotool = Command::new("xdotool");
        let status = xdotool.args(words.split(' ')).env("DISPLAY", &self.display).status();
        assert!(status.expect("xdotool is installed").success(), "xdotool {words}");
    }

    pub fn number(&self, pointer: &str) -> f64 {
        self.status.pointer(pointer).and_then(Value::as_f64).unwrap_or(f64::NAN)
    }

    /// Waits until `holds`, which may also act.
    pub fn until(&mut self, what: &str, mut holds: impl FnMut(&Self) -> bool) {
        let deadline = Instant::now() + PATIENCE;
        loop {
            match self.lines.try_recv() {
                Ok(line) => self.status = serde_json::from_str(&line).unwrap(),
                Err(TryRecvError::Disconnected) => panic!("the game ended before {what}"),
                Err(TryRecvError::Empty) if holds(self) => return,
                Err(TryRecvError::Empty) => std::thread::sleep(Duration::from_millis(30)),
            }
            assert!(Instant::now() < deadline, "gave up before {what}: {}", self.status);
        }
    }

    /// How many pixels in the middle ninth of the screen have this colour, give or take their edges.
    pub fn pixels_of(&self, colour: u32) -> usize {
        // An XWD file: a header of big-endian words, a colour map, and then the rows.
        let file = std::fs::read(self.folder.join("Xvfb_screen0")).unwrap();
        let word = |at: usize| u32::from_be_bytes(file.as_chunks().0[at]) as usize;
        let (width, height, row_bytes) = (word(4), word(5), word(12));
        let rows = file[word(0) + 12 * word(19)..].chunks(row_bytes);
        let middle = rows.skip(height / 3).take(height / 3);
        let pixels = middle.flat_map(|row| &row.as_chunks().0[width / 3..2 * width / 3]);
        let is_near = |pixel: &&[u8; 4]| {
            pixel[..3].iter().zip(colour.to_le_bytes()).all(|(one, other)| one.abs_diff(other) < 32)
        };
        pixels.filter(is_near).count()
    }
}

fn start(command: &mut Command) -> (Process, Receiver<String>) {
    let child = command.stdout(Stdio::piped()).spawn();
    let mut child = child.unwrap_or_else(|cause| panic!("{command:?}: {cause}"));
    let (output, (sender, lines)) = (BufReader::new(child.stdout.take().unwrap()), channel());
    std::thread::spawn(move || {
        output.lines().map_while(Result::ok).try_for_each(|it| sender.send(it))
    });
    (Process(child), lines)
}
