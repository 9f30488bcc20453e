// node wasm.mjs FOLDER: `operations`, built for WebAssembly, must print what native.fnv holds, and
// surftool.wasm must give one of those digests to a JavaScript caller.
import assert from 'node:assert/strict';
import fs from 'node:fs';
import path from 'node:path';
import { WASI } from 'node:wasi';

const inFolder = (name) => path.join(process.argv[2], name);

async function load(name, options) {
  const wasi = new WASI({ version: 'preview1', returnOnExit: true, ...options });
  const imports = { wasi_snapshot_preview1: wasi.wasiImport };
  const { instance } = await WebAssembly.instantiate(fs.readFileSync(inFolder(name)), imports);
  return { wasi, instance };
}

const program = await load('operations', { stdout: fs.openSync(inFolder('wasm.fnv'), 'w') });
assert.equal(program.wasi.start(program.instance) ?? 0, 0);
const native = fs.readFileSync(inFolder('native.fnv'), 'utf8');
assert.equal(fs.readFileSync(inFolder('wasm.fnv'), 'utf8'), native);

const library = await load('surftool.wasm', {});
library.wasi.initialize(library.instance);
const surf = library.instance.exports;
const out = surf.malloc(4);
const made = (status) => {
  assert.equal(status, 0);
  return new DataView(surf.memory.buffer).getUint32(out, true);
};
const SIDE = 96;
const RGBA8 = 3;
const ctx = made(surf.surf_context_create(0, out, 0));
const grey = made(surf.surf_image_create(SIDE, SIDE, RGBA8, out, 0));
new Uint8Array(surf.memory.buffer, surf.surf_image_pixels(grey), 4 * SIDE * SIDE).fill(200);
const worn = made(surf.surf_wear(ctx, grey, 0, 0.5, out, 0));
const digest = BigInt.asUintN(64, surf.surf_image_digest(worn)).toString(16).padStart(16, '0');
assert.ok(native.includes(`${digest}  wear grey`), 'the module wears otherwise than the native library');
console.log(`wasm: ${native.trim().split('\n').length} digests are those of the native library`);
