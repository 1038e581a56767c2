// A scene with many objects of 50 kinds, for the test and the benchmark that count draw calls.
import type { WorldOptions } from "./harness.ts";

/** A world without a board, and the console code that fills it. */
export function manyObjects(count: number): { options: WorldOptions; setup: string } {
  const files: Record<string, string> = { "scripts/startup.lua": "" };
  for (let kind = 1; kind <= 50; kind++) {
    files[`library/Kind ${kind}/model.lua`] = `return {
      box { size = { 1, 1, ${1 + kind / 50} }, base = { 0, 0, 0 }, color = "wood" },
      panel { name = "lamp", size = { 1, 1 }, pos = { 0, 0, 3 }, color = "white", glow = true },
    }`;
  }
  const setup = `local across = ${Math.ceil(Math.sqrt(count))}
    for index = 0, ${count - 1} do
      local column, row = index % across, index // across
      local pos = vec(3, 3, world.terrain:height(1, 1)) + vec(column, row, 0) * (250 / across)
      local item = world:rez("Kind " .. (index + row) % 50 + 1, { pos = pos })
      if index % 3 == 0 then item:part("lamp"):set { Color = "#ff0000", Turn = vec(0, 0, index) } end
    end`;
  return { options: { init: ["--size", "256", "--terrain", "flat"], files }, setup };
}
