// A teacher's whole path, from files of their own to a scene that a visitor walks through.
// The tests are its steps, so each goes on from the one before.
import assert from "node:assert/strict";
import { writeFile } from "node:fs/promises";
import { join } from "node:path";
import { after, afterEach, before, test } from "node:test";
import type { Page } from "playwright-core";
import { rezmela, Server, settled, until, Viewers } from "./harness.ts";
import { named, pixelOf } from "./interface-support.ts";

const SIZE = 512;
const GROUND = 30;
const WALL = [256, 270] as const;
const SCENE = ["Doorway", ...Array(5).fill("Rock"), "Rock Pile"];

/** Level about the middle, and rising to the east of it. */
function hillside(): Uint8Array {
  const heights = new Float32Array(SIZE * SIZE);
  return new Uint8Array(heights.map((_, at) => GROUND + Math.max((at % SIZE) - 320, 0) / 8).buffer);
}

/** A wall 7 m long from west to east, with a doorway in its middle. `unit` is one metre. */
function doorway(unit: number): Buffer {
  const corners = [0, 1, 2, 3, 4, 5, 6, 7].flatMap((at) => [at & 1, (at >> 1) & 1, at >> 2]);
  const triangles = [..."021123456576014154263367042246135375"].map(Number);
  const data = Buffer.concat([
    new Uint8Array(new Float32Array(corners).buffer),
    new Uint8Array(triangles),
  ]);
  const block = (x: number, y: number, width: number, height: number) => ({
    mesh: 0,
    translation: [x, y, -0.1].map((metres) => metres * unit),
    scale: [width, height, 0.2].map((metres) => metres * unit),
  });
  const text = JSON.stringify({
    asset: { version: "2.0" },
    scene: 0,
    scenes: [{ nodes: [0, 1, 2] }],
    nodes: [block(-3.5, 0, 3, 3), block(0.5, 0, 3, 3), block(-0.5, 2.1, 1, 0.9)],
    meshes: [{ primitives: [{ attributes: { POSITION: 0 }, indices: 1 }] }],
    accessors: [
      {
        bufferView: 0,
        componentType: 5126,
        count: 8,
        type: "VEC3",
        min: [0, 0, 0],
        max: [1, 1, 1],
      },
      { bufferView: 1, componentType: 5121, count: 36, type: "SCALAR" },
    ],
    bufferViews: [
      { buffer: 0, byteLength: 96 },
      { buffer: 0, byteOffset: 96, byteLength: 36 },
    ],
    buffers: [{ byteLength: data.length }],
  });
  const word = (value: number) => new Uint8Array(new Uint32Array([value]).buffer);
  const chunk = (type: string, body: Buffer) => [word(body.length), Buffer.from(type), body];
  const json = Buffer.from(text.padEnd(4 * Math.ceil(text.length / 4)));
  const chunks = Buffer.concat([...chunk("JSON", json), ...chunk("BIN\0", data)]);
  return Buffer.concat([Buffer.from("glTF"), word(2), word(12 + chunks.length), chunks]);
}

let server: Server;
let viewers: Viewers;
let teacher: Page;
let visitor: Page;

before(async () => {
  server = await Server.start({ init: ["--size", String(SIZE)] });
  for (const [name, bytes] of Object.entries({
    "land.r32": hillside(),
    "Doorway.glb": doorway(1),
  })) {
    const path = join(server.dir, "..", name);
    await writeFile(path, bytes);
    await rezmela("import", server.dir, path);
  }
  viewers = await Viewers.launch();
  teacher = await viewers.open(await server.invite("builder", "Ana"), {
    viewport: { width: 1100, height: 640 },
  });
  await teacher.getByRole("button", { name: "Board", exact: true }).click();
  visitor = await viewers.open(await server.invite("visitor", "Ben"));
  await settled(visitor);
});

afterEach(() => viewers.check());

after(async () => {
  await server?.close();
  await viewers?.close();
});

function visitorSees(names: string[]): Promise<void> {
  return until(
    visitor,
    (expected) => {
      const objects = window.rezmela.items.filter(({ name }) => name !== "sceneRezzor");
      return `${objects.map(({ name }) => name).sort()}` === expected;
    },
    `${[...names].sort()}`,
  );
}

async function pick(name: string): Promise<void> {
  await named(teacher, "search").locator("input").fill(name);
  await named(teacher, "thumbnails").locator(`[data-id="${name}"]`).click();
  await teacher.getByText(`Click to place: ${name}.`).waitFor();
}

async function clickMap(x: number, y: number): Promise<void> {
  await teacher.mouse.click(...(await pixelOf(named(teacher, "Board"), x, y)));
}

async function answer(button: string): Promise<void> {
  await teacher.getByRole("dialog").getByRole("button", { name: button, exact: true }).click();
}

/** Sets the visitor down south of the wall, and says how far north a second's walk takes them. */
async function walkNorth(x: number): Promise<number> {
  const y = WALL[1] - 2;
  await server.lua(`for _, each in ipairs(world:visitors()) do
    if each.name == "Ben" then each:teleport(vec(${x}, ${y}, world.terrain:height(${x}, ${y})), 90) end
  end`);
  await until(visitor, (at) => `${window.rezmela.position.slice(0, 2)}` === at, `${x},${y}`);
  await settled(visitor);
  return visitor.evaluate(async () => {
    // The events' own clock makes it a second, however slow the machine is.
    const down = new KeyboardEvent("keydown", { code: "KeyW", bubbles: true });
    const up = new KeyboardEvent("keyup", { code: "KeyW", bubbles: true });
    Object.defineProperty(up, "timeStamp", { value: down.timeStamp + 1000 });
    document.body.dispatchEvent(down);
    document.body.dispatchEvent(up);
    await new Promise((resolve) => setTimeout(resolve, 1000));
    return window.rezmela.position[1];
  });
}

const objectCount = async () => Number(await server.lua("print(#board:objects())"));

test("a visitor stands on the imported land", async () => {
  assert.equal(await visitor.evaluate(() => window.rezmela.position[2]), GROUND);
  await until(visitor, (height) => window.rezmela.height(400, 256) === height, GROUND + 10);
});

test("a visitor sees the imported model and a rock pile as they are placed", async () => {
  await named(teacher, "snap").locator("select").selectOption("1");
  await pick("Doorway");
  await clickMap(...WALL);
  await visitorSees(["Doorway"]);
  await pick("Rock Pile");
  await clickMap(240, 275);
  await visitorSees(SCENE);
  assert.equal(await objectCount(), 2);
});

test("a scene is saved, cleared and loaded before the visitor's eyes", async () => {
  await named(teacher, "save").click();
  await teacher.getByRole("dialog").getByLabel("Name").fill("Yard");
  await answer("Save");
  await teacher.getByText('Saved "Yard".').waitFor();

  await teacher.getByRole("button", { name: "Board menu" }).click();
  await named(teacher, "clear").click();
  await answer("Clear");
  await visitorSees([]);

  await teacher.getByRole("tab", { name: "Scenes" }).click();
  await named(teacher, "scenes").locator('[data-id="Yard"]').click();
  await visitorSees(SCENE);
});

test("the visitor walks through the doorway, and not through the wall", async () => {
  assert((await walkNorth(WALL[0])) > WALL[1] + 2);
  assert((await walkNorth(WALL[0] + 2)) < WALL[1]);
});

test("a visitor's link has no board, and cannot press its buttons", async () => {
  assert.equal(await named(visitor, "Board").count(), 0);
  const undo = Number(await server.lua(`print(world:item("board"):part("undo").id)`));
  const token = new URL(await server.invite("visitor", "Cy")).hash.slice(1);
  const refusal = await visitor.evaluate(
    ({ token, item }) =>
      new Promise((resolve) => {
        const socket = new WebSocket(`ws://${location.host}/socket`);
        socket.onopen = () => socket.send(JSON.stringify({ t: "hello", token }));
        socket.onclose = () => resolve("closed");
        socket.onmessage = ({ data }) => {
          for (const { t, error } of JSON.parse(data)) {
            if (t === "welcome") socket.send(JSON.stringify({ t: "touch", n: 1, item }));
            if (t === "ack") resolve(error);
          }
        };
      }),
    { token, item: undo },
  );
  assert.equal(refusal, "That is no longer there.");
  assert.equal(await objectCount(), 2);
});

test("a dropped model of an absurd size is corrected, and can be placed", async () => {
  await teacher.evaluate(
    (bytes) => {
      const dataTransfer = new DataTransfer();
      dataTransfer.items.add(new File([new Uint8Array(bytes)], "Gate.glb"));
      dispatchEvent(new DragEvent("drop", { dataTransfer }));
    },
    [...doorway(1000)],
  );
  const question = teacher.getByRole("dialog", { name: "Is this the right size?" });
  assert.match(await question.innerText(), /Gate is 7000 × 200 m, 3000 m high/);
  assert.equal(await question.getByLabel("Longest side (m)").inputValue(), "7");
  await answer("Resize");
  await named(teacher, "preview").getByText("7 × 0.2 m, 3 m high").waitFor();
  await named(teacher, "Board").click({ position: { x: 60, y: 150 } });
  await until(visitor, () => {
    const gate = window.rezmela.items.find(({ name }) => name === "Gate");
    const box = gate && window.rezmela.model(gate.id);
    return typeof box === "object" && Math.abs(box.max[0] - box.min[0] - 7) < 0.01;
  });
});

test("an edit that was acknowledged is there after the server is killed", async () => {
  await pick("Cow");
  // The server is killed at the acknowledgement of the next request, with no time for more.
  const acknowledged = teacher.evaluate(
    () =>
      new Promise<void>((resolve) => {
        const { send } = WebSocket.prototype;
        WebSocket.prototype.send = function (text) {
          if (String(text).includes('"touch"')) {
            this.addEventListener("message", ({ data }) => data.includes('"ack"') && resolve());
          }
          send.call(this, text);
        };
      }),
  );
  await named(teacher, "Board").click({ position: { x: 60, y: 300 } });
  await acknowledged;
  await server.stop("SIGKILL");
  await until(visitor, () => !window.rezmela.synced);

  await server.serve();
  assert.equal(await objectCount(), 4);
  await until(visitor, () => window.rezmela.synced);
  await visitorSees([...SCENE, "Gate", "Cow"]);
});
