// Runs a bare wasm32 program, and exits with its status.
import { readFileSync } from "node:fs";

const { instance } = await WebAssembly.instantiate(readFileSync(process.argv[2]));
const status = instance.exports.main(0, 0);
console.log(status === 0 ? "as pinned" : "error: not the pinned hash");
process.exit(status);
