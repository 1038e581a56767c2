import assert from "node:assert/strict";
import { readdirSync, statSync } from "node:fs";
import { test } from "node:test";

test("the page and all its scripts and styles are under 400 kB compressed", () => {
  const dist = new URL("../dist/", import.meta.url);
  const names = readdirSync(dist).filter((name) => /\.(html|css|js)\.gz$/.test(name));
  const bytes = names.reduce((sum, name) => sum + statSync(new URL(name, dist)).size, 0);
  assert(names.includes("main.js.gz") && bytes < 400_000, `${bytes} bytes`);
});
