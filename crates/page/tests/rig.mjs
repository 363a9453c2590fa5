// Servers on loopback, and a Chromium to visit them. Each wait is for what is expected, and times nothing.

import { spawn } from "node:child_process";
import { once } from "node:events";
import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join, resolve } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { chromium } from "playwright-core";

const TARGET = resolve(import.meta.dirname, "../../../target");
export const FAIRSHOT = join(TARGET, "release/fairshot");
export const PAGE = join(TARGET, "page-tested");

// Only a fault, and no busy machine, makes a wait this long.
const PATIENCE_MS = 180_000;

export async function until(what, find, context = () => "") {
  for (const start = Date.now(); Date.now() - start < PATIENCE_MS; await sleep(50)) {
    const found = await find();
    if (found) return found;
  }
  throw new Error(`it never happened that ${what}\n${await context()}`);
}

export function folderWith(test, files = {}) {
  const folder = mkdtempSync(join(tmpdir(), "fairshot-page-"));
  test.after(() => rmSync(folder, { recursive: true, force: true }));
  for (const [name, text] of Object.entries(files)) writeFileSync(join(folder, name), text);
  return folder;
}

// A process that ends with the test.
export function start(test, program, args, cwd) {
  const child = spawn(program, args, { cwd });
  const exit = once(child, "exit");
  let output = "";
  for (const stream of [child.stdout, child.stderr]) stream.on("data", (more) => (output += more));
  const stop = () => (child.kill(), exit);
  test.after(stop);
  const find = (pattern) => {
    if (child.exitCode !== null) throw new Error(`${program} has ended:\n${output}`);
    return output.match(pattern);
  };
  return { stop, output: () => output, says: (pattern) => until(pattern, () => find(pattern), () => output) };
}

export async function serve(test, folder, ...flags) {
  const anywhere = ["--bind", "--web-bind", "--metrics"].flatMap((flag) => [flag, "127.0.0.1:0"]);
  const server = start(test, FAIRSHOT, ["serve", ...anywhere, ...flags], folder);
  const [, udp] = await server.says(/listening address=(\S+)/);
  const [, url, webtransport] = await server.says(/page="(\S+)" webtransport=(\S+)/);
  const [, metrics] = await server.says(/serving metrics address=(\S+)/);
  const metric = async (name) => {
    const text = await (await fetch(`http://${metrics}/metrics`)).text();
    return Number(text.match(new RegExp(`^fairshot_${name}\\S* (\\S+)$`, "m"))[1]);
  };
  return { ...server, udp, url, webtransport, metric };
}

// Playwright makes every tab seem to be in front, unless it attaches with `noDefaults`. In 1.66 it
// does so even then, which is why an earlier one is pinned.
export async function openBrowser(hooks) {
  const profile = mkdtempSync(join(tmpdir(), "fairshot-chromium-"));
  const program = start(hooks, process.env.CHROMIUM ?? "chromium", [
    ...["--headless", "--use-angle=swiftshader", "--enable-unsafe-swiftshader", "--no-first-run"],
    ...["--disable-background-networking", "--disable-component-update", "--disable-sync"],
    ...["--remote-debugging-port=0", `--user-data-dir=${profile}`],
    ...(process.getuid?.() === 0 ? ["--no-sandbox"] : []),
    "about:blank",
  ]);
  hooks.after(() => rmSync(profile, { recursive: true, force: true, maxRetries: 10 }));
  const [, endpoint] = await program.says(/DevTools listening on (\S+)/);
  const browser = await chromium.connectOverCDP(endpoint, { noDefaults: true, timeout: PATIENCE_MS });
  const [context] = browser.contexts();
  context.setDefaultTimeout(PATIENCE_MS);
  return context;
}

export class Tab {
  errors = [];
  #pointer = [150, 150];

  static async open(test, browser) {
    const tab = Object.assign(new Tab(), { page: await browser.newPage() });
    test.after(() => tab.page.close());
    tab.page.on("pageerror", (error) => tab.errors.push(error.message));
    // The graphics library says this for one frame when its sheet of letters grows.
    const isFault = (it) => it.type() === "error" && !it.text().includes("already deleted texture");
    tab.page.on("console", (it) => isFault(it) && tab.errors.push(it.text()));
    await tab.page.setViewportSize({ width: 640, height: 360 });
    return tab;
  }

  status() {
    return this.page.evaluate(() => ({
      ...globalThis.fairshot?.status(),
      complaint: document.getElementById("complaint")?.textContent,
      isHidden: document.hidden,
      isLocked: !!document.pointerLockElement,
    }));
  }

  // Gives the status at which it was so.
  until(what, isSo) {
    const find = async () => {
      const status = await this.status();
      if (isSo(status)) return status;
      if (status.complaint || this.errors.length) throw new Error(`${status.complaint} ${this.errors}`);
    };
    return until(what, find, async () => JSON.stringify(await this.status()));
  }

  async frames(count) {
    const { frames } = await this.status();
    return this.until("frames are drawn", (it) => it.frames >= frames + count);
  }

  async takePointer() {
    await this.page.mouse.click(...this.#pointer);
    await this.until("the pointer is locked", (it) => it.isLocked);
    await this.frames(2);
  }

  moveMouse(right, down) {
    this.#pointer = [this.#pointer[0] + right, this.#pointer[1] + down];
    return this.page.mouse.move(...this.#pointer);
  }

  // Each way in turn, since a wall may be in front.
  async walkAnywhere() {
    const { eye } = await this.until("the player is in the match", (it) => it.eye);
    let turn = 0;
    await until("they have walked", async () => {
      const key = ["KeyW", "KeyD", "KeyS", "KeyA"][(turn++ >> 2) % 4];
      await this.page.keyboard.down(key);
      const now = await this.frames(3);
      await this.page.keyboard.up(key);
      return now.eye && distance(now.eye, eye) > 1;
    });
  }

  // One nudge at a time, each seen to arrive before the next.
  async aimAt(target) {
    const COUNTS_PER_DEGREE = 15;
    return until("they aim at the target", async () => {
      const { eye, yaw, pitch } = await this.frames(2);
      if (!eye) return false;
      const [east, up, south] = target.map((it, axis) => it - eye[axis]);
      const left = ((degrees(-east, -south) - yaw + 900) % 360) - 180;
      const rise = degrees(up, Math.hypot(east, south)) - pitch;
      if (Math.hypot(left, rise) < 0.3) return true;
      await this.moveMouse(...[left, rise].map((it) => Math.round(-COUNTS_PER_DEGREE * it)));
    });
  }

  // Saves it to be looked at, and gives the colours within `reach` pixels of the crosshair.
  async screenshot(name, reach) {
    mkdirSync(join(TARGET, "screenshots"), { recursive: true });
    const png = await this.page.screenshot({ path: join(TARGET, `screenshots/${name}.png`) });
    const read = async ([url, reach]) => {
      const image = await createImageBitmap(await (await fetch(url)).blob());
      const paper = new OffscreenCanvas(image.width, image.height).getContext("2d", { willReadFrequently: true });
      paper.drawImage(image, 0, 0);
      const middle = paper.getImageData(image.width / 2 - reach, image.height / 2 - reach, 2 * reach, 2 * reach);
      const pixels = new DataView(middle.data.buffer);
      return [...new Set(Array.from({ length: pixels.byteLength / 4 }, (_, at) => pixels.getUint32(4 * at) >>> 8))];
    };
    return this.page.evaluate(read, [`data:image/png;base64,${png.toString("base64")}`, reach]);
  }
}

const degrees = (y, x) => (Math.atan2(y, x) * 180) / Math.PI;
export const distance = (one, other) => Math.hypot(...one.map((it, axis) => it - other[axis]));
