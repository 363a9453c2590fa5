// The page in Chromium, with real key and mouse events. `.ci/browser` builds what this needs.

import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { X509Certificate } from "node:crypto";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { after, test } from "node:test";
import { FAIRSHOT, PAGE, Tab, distance, folderWith, openBrowser, serve, start, until } from "./rig.mjs";

// A confirmed hit's marker is all that is green near the crosshair. On a slow frame it is half faded.
const isGreen = (colour) => ((colour >> 8) & 255) > Math.max(colour >> 16, colour & 255) + 40;

// The player has walls to slide along and kerbs to step on, and none of them hides the bot.
const YARD = `
  players = 2
  weapons = ["rifle"]
  behaviours = ["snipe"]
  shot_damage = 0
  home_spawns = true
  [yard]
  size = 16
  spawns = [[0, 0, 5], [-5, 0, -3]]
  box = [{ centre = [0, 0.1, 2], size = [6, 0.2, 1] }, { centre = [3, 0.1, -2], size = [1, 0.2, 6] }]
`;
const BOT_CHEST = [-5, 1.2, -3];
const FILES = { "yard.toml": YARD, "server.toml": "sessions = { timeout = 10, seat_hold = 600 }" };
const FLAGS = ["--web", PAGE, "--scene", "yard.toml", "--config", "server.toml"];

const snapshots = (status) => status.exact + status.replayed;

const endings = [];
after(async () => {
  for (const end of endings) await end();
});
const browser = await openBrowser({ after: (end) => endings.push(end) });

test("on a native server", async (t) => {
  const folder = folderWith(t, FILES);
  const server = await serve(t, folder, ...FLAGS, "--open");
  const tab = await Tab.open(t, browser);
  const { keyboard, mouse } = tab.page;
  await tab.page.goto(server.url);
  await tab.until("the player has joined", (it) => it.joined && it.eye);
  await tab.takePointer();

  // A late input fails at most one snapshot, and the server counts those: with none, none may fail.
  // The state is rounded on each tick, so a difference in the last bit of a float seldom shows.
  await t.test("a player alone is corrected for nothing but late inputs", async (t) => {
    const lateBefore = await server.metric("late_inputs_total");
    const first = await tab.frames(2);
    let [last, exactInMotion] = [first, 0];
    const keys = ["KeyD", "Space", "ShiftLeft", "KeyA", "KeyC", "KeyS"];
    await keyboard.down("KeyW");
    let turn = 0;
    await until("300 snapshots in motion were as predicted", async () => {
      const key = keys[turn++ % keys.length];
      await keyboard.down(key);
      await tab.moveMouse(317, turn % 2 ? 29 : -29);
      const now = await tab.until("snapshots come", (it) => it.eye && snapshots(it) > snapshots(last) + 8);
      await keyboard.up(key);
      if (distance(now.eye, last.eye) > 0.2) exactInMotion += now.exact - last.exact;
      last = now;
      return exactInMotion >= 300;
    }, () => JSON.stringify(last));
    await keyboard.up("KeyW");

    // The server's count is taken once a second, with that of round trips.
    const samples = await server.metric("round_trip_seconds_count");
    await until("it has counted", async () => (await server.metric("round_trip_seconds_count")) > samples + 1);
    const late = (await server.metric("late_inputs_total")) - lateBefore;
    const replayed = last.replayed - first.replayed;
    t.diagnostic(`${last.exact - first.exact} snapshots exact, ${replayed} replayed, ${late} inputs late`);
    assert.equal(last.unexplained - first.unexplained, 0);
    assert.ok(replayed <= late, `${replayed} replays for ${late} late inputs`);
    assert.equal(await server.metric("desyncs_total"), 0);
  });

  await t.test("a shot at a bot that plays over UDP is seen and then confirmed", async (t) => {
    const flags = ["--connect", server.udp, "--scene", "yard.toml", "--players", "1", "--seconds", "900"];
    start(t, FAIRSHOT, ["bots", ...flags], folder);
    await server.says(/seated .*seat=1/);
    await tab.aimAt(BOT_CHEST);
    assert.equal((await tab.status()).seen, 0);
    assert.ok(!(await tab.screenshot("aiming", 20)).some(isGreen));

    await mouse.down();
    await tab.until("a hit is confirmed", (it) => it.seen > 0 && it.confirmed > 0);
    await until("it is marked", async () => (await tab.screenshot("hit", 20)).some(isGreen));
    await mouse.up();
  });

  await t.test("a hidden tab draws nothing, stays in the match and plays on", async () => {
    const other = await browser.newPage();
    await other.bringToFront();
    const hidden = await tab.until("the tab is hidden", (it) => it.isHidden);
    // More than the server's timeout.
    const later = await tab.until("snapshots come", (it) => snapshots(it) > snapshots(hidden) + 400);
    assert.ok(later.frames <= hidden.frames + 1);
    await other.close();
    await tab.page.bringToFront();
    await tab.walkAnywhere();
  });

  await t.test("a tab that is suspended until the server gives up gets its player back", async () => {
    const losses = () => server.output().match(/lost .*name="browser"/g)?.length ?? 0;
    const before = losses();
    const debug = await browser.newCDPSession(tab.page);
    await debug.send("Debugger.enable");
    await debug.send("Debugger.pause");
    await until("the server gives up", () => losses() > before, server.output);
    const seen = server.output().length;
    await debug.send("Debugger.disable");
    const isBack = () => /reconnected .*name="browser" seat=0/.test(server.output().slice(seen));
    await until("the player is back", isBack, server.output);
    await tab.walkAnywhere();
  });
});

test("a server with a key and a certificate admits a token once, and nobody without", async (t) => {
  const folder = folderWith(t, { ...FILES, "server.key": execFileSync(FAIRSHOT, ["token", "--new-key"]) });
  const request = "req -x509 -newkey ec -pkeyopt ec_paramgen_curve:P-256 -nodes -days 2 -subj /CN=test -out c.pem -keyout k.pem";
  execFileSync("openssl", request.split(" "), { cwd: folder, stdio: "ignore" });
  const server = await serve(t, folder, ...FLAGS, "--key-file", "server.key", "--web-cert", "c.pem", "--web-key", "k.pem");

  // No authority signs for a test, so the browser is told to trust just this certificate.
  const directions = await (await fetch(`${server.url}match.json`)).json();
  assert.equal(directions.hash, null);
  const { fingerprint256 } = new X509Certificate(readFileSync(join(folder, "c.pem")));
  directions.hash = fingerprint256.split(":").map((it) => parseInt(it, 16));
  const tab = await Tab.open(t, browser);
  await tab.page.route("**/match.json", (route) => route.fulfill({ json: directions }));

  await tab.page.goto(server.url);
  await tab.until("it is refused", (it) => it.complaint?.includes("wants a fresh token"));
  assert.doesNotMatch(server.output(), /seated/);

  const issue = ["token", "--key-file", "server.key", "--server", server.webtransport, "--user", "42"];
  const token = execFileSync(FAIRSHOT, issue, { cwd: folder, encoding: "utf8" }).trim();
  await tab.page.goto("about:blank");
  await tab.page.goto(`${server.url}#token=${token}`);
  await server.says(/seated user=42/);
  await tab.page.reload();
  await tab.until("it is refused", (it) => it.complaint?.includes("has been used"));
});

test("on a static site the page hosts its own bots", async (t) => {
  const site = start(t, "python3", ["-u", "-m", "http.server", "0", "--bind", "127.0.0.1"], PAGE);
  const [, port] = await site.says(/port (\d+)/);
  const tab = await Tab.open(t, browser);
  await tab.page.goto(`http://127.0.0.1:${port}/`);
  assert.equal((await tab.until("the player has spawned", (it) => it.eye)).joined, false);
  await tab.walkAnywhere();
  await tab.page.setViewportSize({ width: 1280, height: 720 });
  await tab.frames(2);
  assert.ok((await tab.screenshot("hosted", 300)).length > 1000, "a lit level has many colours");
});
