import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { existsSync, readdirSync, readFileSync } from "node:fs";
import { createRequire } from "node:module";
import { test } from "node:test";
import { fileURLToPath } from "node:url";

interface Validator {
  validateBytes(bytes: Uint8Array): Promise<{ issues: { messages: { code: string }[] } }>;
}

const validator: Validator = createRequire(import.meta.url)("gltf-validator");
const root = fileURLToPath(new URL("../../", import.meta.url));
const library = `${root}lua/rezmela/library`;

const TO_GLB = `
  package.path, package.cpath = "lua/?.lua", "build/lib/?.so"
  local model = require("rezmela.formats.model")
  io.write(model.to_glb(assert(model.parse(io.read("a"), "model.lua"))))`;

test("every stock model is valid glTF", async () => {
  const names = readdirSync(library).filter((name) => existsSync(`${library}/${name}/model.lua`));
  assert.ok(names.length > 50);
  for (const name of names) {
    const input = readFileSync(`${library}/${name}/model.lua`);
    const glb = execFileSync("lua5.4", ["-e", TO_GLB], { cwd: root, input });
    const { issues } = await validator.validateBytes(new Uint8Array(glb));
    // A panel's texture coordinates are unused until a script gives it a picture.
    const faults = issues.messages.filter((issue) => issue.code !== "UNUSED_OBJECT");
    assert.deepEqual(faults, [], name);
  }
});
