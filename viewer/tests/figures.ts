// For bench/rows/viewer.lua. Prints the draw calls for a number of objects, the bytes of the viewer
// that a first visit downloads, and the bytes of all that it downloads.
import assert from "node:assert/strict";
import { Server, settled, Viewers } from "./harness.ts";
import { manyObjects } from "./many.ts";

const count = Number(process.argv[2]);
const { options, setup } = manyObjects(count);
const server = await Server.start(options);
const viewers = await Viewers.launch();
try {
  await server.lua(setup);
  const link = await server.invite("visitor", "Ana");
  const page = await viewers.open(link.replace("#", "?quality=high#"));
  await settled(page);
  const { items, calls, files } = await page.evaluate(() => ({
    items: window.rezmela.items.length,
    calls: window.rezmela.drawCalls,
    files: ["navigation", "resource"]
      .flatMap((type) => performance.getEntriesByType(type) as PerformanceResourceTiming[])
      .map(({ name, transferSize }) => ({ name, transferSize })),
  }));
  assert.equal(items, count);
  const bytes = (list: typeof files) => list.reduce((sum, file) => sum + file.transferSize, 0);
  const own = files.filter(({ name }) => !/\/(land|asset)\//.test(name));
  process.stdout.write(`${calls} ${bytes(own)} ${bytes(files)}\n`);
} finally {
  await viewers.close();
  await server.close();
}
