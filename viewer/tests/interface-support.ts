// Uses interface elements as a visitor does, by the names of their items.
import assert from "node:assert/strict";
import type { Locator, Page } from "playwright-core";
import { type Server, until } from "./harness.ts";

/** A script that keeps each touch as a line of text, for `Touches`. */
export const RECORDER = `
local function show(value)
  if math.type(value) then return ("%g"):format(value) end
  if type(value) ~= "table" then return tostring(value) end
  local entries = {}
  for key, entry in pairs(value) do
    entries[#entries + 1] = (value[1] and "" or key .. "=") .. show(entry)
  end
  if not value[1] then table.sort(entries) end
  return "{" .. table.concat(entries, ",") .. "}"
end

function on.touch(touch)
  local pos = touch.pos and { touch.pos.x, touch.pos.y, touch.pos.z }
  local line = show {
    action = touch.action, value = touch.value, pos = pos, shift = touch.shift or nil,
    face = touch.face > 0 and touch.face or nil,
    st = touch.st.x >= 0 and { touch.st.x, touch.st.y } or nil,
  }
  touch.visitor:tell(touch.part .. " " .. line)
end
`;

/** A page's first script, which makes its browser one without WebGL. */
export const WITHOUT_WEBGL = `
const { getContext } = HTMLCanvasElement.prototype;
HTMLCanvasElement.prototype.getContext = function (kind, options) {
  return kind === "2d" ? getContext.call(this, kind, options) : null;
};`;

/** The touches that RECORDER has told a page about. */
export class Touches {
  private readonly lines: string[] = [];
  private wake?: () => void;

  /** Reloads the page, to hear its connection from the start. */
  static async of(page: Page): Promise<Touches> {
    const touches = new Touches();
    page.on("websocket", (socket) =>
      socket.on("framereceived", ({ payload }) => {
        for (const { t, text } of JSON.parse(String(payload))) {
          if (t === "notice") touches.lines.push(text);
        }
        touches.wake?.();
      }),
    );
    await page.reload();
    return touches;
  }

  async next(): Promise<string> {
    const deadline = AbortSignal.timeout(60_000);
    while (this.lines.length === 0) {
      assert(!deadline.aborted, "no touch arrived");
      await new Promise<void>((resolve) => {
        this.wake = resolve;
        deadline.onabort = () => resolve();
      });
    }
    return this.lines.shift() as string;
  }

  async expect(line: string | RegExp): Promise<void> {
    if (typeof line === "string") assert.equal(await this.next(), line);
    else assert.match(await this.next(), line);
  }
}

export function named(page: Page, name: string): Locator {
  return page.locator(`[data-name=${JSON.stringify(name)}]`);
}

/** Sets properties, given as Lua, of the item with that `unique`. */
export function set(server: Server, unique: string, properties: string): Promise<string> {
  return server.lua(`assert(world:item("${unique}"):set { ${properties} })`);
}

/** Where on the page a map shows a point of the region. */
export async function pixelOf(map: Locator, x: number, y: number): Promise<[number, number]> {
  await map.and(map.page().locator("[data-view]")).waitFor();
  return map.evaluate(
    async (node, [east, north]): Promise<[number, number]> => {
      await new Promise(requestAnimationFrame);
      const [x0, y0, x1, y1] = (node.dataset.view ?? "").split(" ").map(Number);
      const { left, top, width, height } = node.getBoundingClientRect();
      return [left + (width * (east - x0)) / (x1 - x0), top + (height * (y1 - north)) / (y1 - y0)];
    },
    [x, y],
  );
}

/** Waits until the map's land and markers show a point mostly in that primary colour. */
export async function untilColor(map: Locator, x: number, y: number, color: string): Promise<void> {
  const at = await pixelOf(map, x, y);
  const node = await map.locator("canvas").first().elementHandle();
  await until(
    map.page(),
    (given) => {
      const canvas = given.node as unknown as HTMLCanvasElement;
      const { left, top } = canvas.getBoundingClientRect();
      const pixel = canvas
        .getContext("2d")
        ?.getImageData(given.at[0] - left, given.at[1] - top, 1, 1);
      const channels = [...(pixel?.data.slice(0, 3) ?? [])];
      const [first, second] = [...channels].sort((a, b) => b - a);
      const strongest = ["red", "green", "blue"][channels.indexOf(first)];
      return strongest === given.color && first - second > 10;
    },
    { node, at, color },
  );
}
