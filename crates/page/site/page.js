// The other side of src/browser.rs. `canvas`, `load`, `miniquad_add_plugin`, `wasm_exports` and
// `wasm_memory` are from gl.js, which is the graphics library's loader.

import { Link } from "./link.js";

// Half of the longest that a client stays silent, so that no input waits for a step.
const STEP_MS = 8;

// The graphics library's number for the key.
const ESCAPE = 256;

// Kept for the life of the page, so that a new connection gets the same player back.
const user = crypto.getRandomValues(new BigUint64Array(1))[0] >> 12n;

let link, report;
let wantsPointer = 0;

globalThis.fairshot = {
  // Called for each connection to a server that is not open. A site may set its own.
  token: async () => decodeURIComponent(location.hash.replace(/^#token=/, "")),
  status() {
    globalThis.wasm_exports?.fairshot_report();
    return JSON.parse(report ?? "{}");
  },
  ...globalThis.fairshot,
};

const bytes = (start, length) => new Uint8Array(wasm_memory.buffer, start >>> 0, length);
const text = (start, length) => new TextDecoder().decode(bytes(start, length));
const complain = (words) => (document.getElementById("complaint").textContent = words);

const imports = {
  page_milliseconds: () => performance.now(),
  page_is_hidden: () => document.hidden,
  page_complain: (start, length) => complain(text(start, length)),
  page_report: (start, length) => (report = text(start, length)),
  link_open() {
    link?.close();
    link = new Link();
    const credentials = (isOpen) => (isOpen ? String(user) : fairshot.token());
    // A hidden tab's timers are slowed to one a second or less, and its datagrams are not.
    const onDatagram = () => document.hidden && wasm_exports.fairshot_step();
    link.run(credentials, onDatagram).catch((error) => complain(`Cannot join: ${error.message}`));
  },
  link_state: () => link.state,
  link_send: (start, length) => link.send(bytes(start, length).slice()),
  link_receive(start, room) {
    const datagram = link.receive()?.subarray(0, room);
    if (datagram) bytes(start, room).set(datagram);
    return datagram?.length ?? -1;
  },
  link_close: () => link.close(),
  // In place of the loader's own, which asks on every frame and so undoes the player's Escape.
  sapp_set_cursor_grab(wants) {
    if (wants === wantsPointer) return;
    wantsPointer = wants;
    if (wants) canvas.requestPointerLock()?.catch(() => {});
    else document.exitPointerLock();
  },
};

// The browser keeps the Escape that frees the pointer to itself.
function notePointer() {
  if (document.pointerLockElement || !wantsPointer) return;
  wasm_exports.key_down(ESCAPE, 0, false);
  wasm_exports.key_up(ESCAPE, 0);
}

function start() {
  setInterval(() => wasm_exports.fairshot_step(), STEP_MS);
  document.addEventListener("pointerlockchange", notePointer);
  document.addEventListener("pointerlockerror", notePointer);
  canvas.addEventListener("contextmenu", (event) => event.preventDefault());
  addEventListener("pagehide", () => wasm_exports.fairshot_leave());
  addEventListener("pageshow", (event) => event.persisted && location.reload());
  addEventListener("hashchange", () => location.reload());
  canvas.focus();
}

if (!canvas.getContext("webgl")) {
  complain("This browser has no WebGL.");
} else {
  const register_plugin = ({ env }) => Object.assign(env, imports);
  miniquad_add_plugin({ name: "fairshot", version: 1, register_plugin, on_init: start });
  load("fairshot.wasm");
}
