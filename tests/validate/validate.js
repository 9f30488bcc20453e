// Runs Khronos' validator on every .glb and .gltf under the given folders, and fails on any error.
"use strict";
const fs = require("fs");
const path = require("path");
const validator = require("gltf-validator");

function modelsUnder(place) {
  if (!fs.statSync(place).isDirectory()) return /\.gl(b|tf)$/i.test(place) ? [place] : [];
  return fs.readdirSync(place).sort().flatMap((name) => modelsUnder(path.join(place, name)));
}

async function errorsOf(file) {
  const read = (name) => new Uint8Array(fs.readFileSync(name));
  const report = await validator.validateBytes(read(file), {
    maxIssues: 0,
    externalResourceFunction: async (uri) => read(path.join(path.dirname(file), decodeURIComponent(uri))),
  });
  return report.issues.messages.filter((message) => message.severity === 0);
}

async function main() {
  const files = process.argv.slice(2).flatMap(modelsUnder);
  let invalid = 0;
  for (const file of files) {
    const errors = await errorsOf(file);
    for (const { code, pointer, message } of errors.slice(0, 10)) console.log(`${file}: ${pointer}: ${code}: ${message}`);
    if (errors.length) invalid++;
  }
  console.log(`${files.length - invalid} of ${files.length} models are valid`);
  process.exitCode = invalid || !files.length ? 1 : 0;
}

main();
