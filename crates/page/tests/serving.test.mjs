// What `fairshot serve --web` serves and refuses. No browser is needed.

import assert from "node:assert/strict";
import { execFileSync, spawnSync } from "node:child_process";
import { once } from "node:events";
import { mkdirSync, symlinkSync, writeFileSync } from "node:fs";
import { request } from "node:http";
import { join } from "node:path";
import { test } from "node:test";
import { FAIRSHOT, folderWith, serve } from "./rig.mjs";

function folderWithPage(t) {
  const folder = folderWith(t, { "outside.js": "private" });
  mkdirSync(join(folder, "page"));
  writeFileSync(join(folder, "page/index.html"), "page");
  return folder;
}

test("only the page's own files and the match's are served", async (t) => {
  const folder = folderWithPage(t);
  writeFileSync(join(folder, "page/server.key"), "private");
  symlinkSync("../outside.js", join(folder, "page/link.js"));
  const { url } = await serve(t, folder, "--web", "page", "--open", "--scene", "duel");
  // Unlike `fetch`, this sends a path as it is written.
  const status = async (path, method = "GET") => {
    const [response] = await once(request(url, { path, method, agent: false }).end(), "response");
    return response.resume().statusCode;
  };
  for (const path of ["/", "/?a=b", "/index.html", "/match.json", "/match.toml", "/match.fslevel"]) {
    assert.equal(await status(path), 200, path);
  }
  const outside = ["/../outside.js", "/%2e%2e/outside.js", "/..\\outside.js", `/${folder}/outside.js`];
  for (const path of [...outside, "/link.js", "/server.key"]) assert.equal(await status(path), 404, path);
  assert.equal(await status("/", "POST"), 405);
});

test("settings that cannot work are refused by cause", (t) => {
  const cwd = folderWithPage(t);
  for (const name of ["a", "b"]) {
    const make = `req -x509 -newkey ec -pkeyopt ec_paramgen_curve:P-256 -nodes -subj /CN=test -out ${name}.pem -keyout ${name}.key`;
    execFileSync("openssl", make.split(" "), { cwd, stdio: "ignore" });
  }
  const usual = "serve --scene duel --seconds 1 --bind 127.0.0.1:0 --web-bind 127.0.0.1:0";
  for (const [flags, cause] of [
    ["--web page", /there is no key/],
    ["--open", /need the page's folder/],
    ["--open --web .", /there is no index.html/],
    ["--open --web missing", /missing: /],
    ["--open --web page --matches 2", /one match/],
    ["--open --web page --web-cert a.pem", /go together/],
    ["--open --web page --web-cert a.key --web-key a.key", /a.key: this is no PEM certificate/],
    ["--open --web page --web-cert a.pem --web-key a.pem", /a.pem: this is no PEM private key/],
    ["--open --web page --web-cert a.pem --web-key b.key", /a.pem cannot be used with b.key/],
  ]) {
    const { status, stderr } = spawnSync(FAIRSHOT, `${usual} ${flags}`.split(" "), { cwd, encoding: "utf8" });
    assert.match(stderr, cause);
    assert.equal(status, 1, flags);
  }
});
