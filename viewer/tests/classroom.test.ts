// What happens to one person's page during a class, on a phone. Each test goes on from the last.
import assert from "node:assert/strict";
import { join } from "node:path";
import { after, afterEach, before, test } from "node:test";
import type { Page, WebSocketRoute } from "playwright-core";
import { Server, until, Viewers } from "./harness.ts";
import { named } from "./interface-support.ts";

const NAME = "<b>=Ана|^</b>";
const SCREEN = { width: 360, height: 640 };

let server: Server;
let viewers: Viewers;
let page: Page;
let connection: WebSocketRoute;
let asleep = false;
let upgraded = false;

const ana = (code: string) => server.lua(`local ana = world:visitors()[1] ${code}`);
const tab = (name: string) => page.getByRole("tab", { name, exact: true }).tap();

before(async () => {
  server = await Server.start({ init: ["--terrain", "flat"] });
  viewers = await Viewers.launch();
  page = await viewers.open(await server.invite("visitor", NAME), {
    viewport: SCREEN,
    hasTouch: true,
    isMobile: true,
  });
  await page.routeWebSocket(/socket$/, (socket) => {
    connection = socket;
    socket.connectToServer().onMessage((text) => {
      if (asleep) return;
      socket.send(upgraded ? String(text).replace('"build":"', '"build":"next') : text);
    });
  });
  await page.reload();
  await page.getByRole("button", { name: "Got it" }).tap();
});

afterEach(() => viewers.check());

after(async () => {
  await viewers?.close().finally(() => server.close());
});

test("a frozen visitor is told so for as long as it lasts", async () => {
  const note = page.getByText("You have been frozen");
  await ana("ana.frozen = true");
  await note.waitFor();
  await ana("ana.frozen = false");
  await page.getByRole("note").waitFor({ state: "hidden" });
});

test("a briefing leaves most of the screen free, and no other notice lies on it", async () => {
  await ana(`ana:tell(("Find them all. "):rep(10), "announcement") ana:tell("Careful", "error")`);
  const briefing = await page.locator(".toast[data-kind=announcement]").boundingBox();
  const other = await page.locator(".toast[data-kind=error]").boundingBox();
  assert(briefing && other);
  assert(briefing.height < SCREEN.height / 4);
  assert(other.y >= briefing.y + briefing.height);
  await page.getByRole("button", { name: "Dismiss" }).evaluateAll((buttons) => {
    for (const button of buttons) (button as HTMLElement).click();
  });
});

test("one who is promoted gets the roster, where a name stays text", async () => {
  await ana(`ana.role = "builder"`);
  await tab("Class");
  await named(page, "roster").getByText(NAME).waitFor();
  assert.equal(await page.locator("b").count(), 0);
});

test("a scene that was downloaded can be uploaded and loaded", async () => {
  await server.lua(`assert(board:place("Rock", vec(100, 100, 21)))`);
  await tab("Board");
  await tab("Scenes");
  const path = join(server.dir, "../Yard.rmscene");
  const saving = page.waitForEvent("download");
  await named(page, "download scene").tap();
  await (await saving).saveAs(path);
  await server.lua("board:clear()");
  await until(page, () => !window.rezmela.items.some(({ name }) => name === "Rock"));

  const choosing = page.waitForEvent("filechooser");
  await named(page, "upload scene").tap();
  await (await choosing).setFiles(path);
  await page.getByRole("button", { name: "Load it now" }).tap();
  await until(page, () => window.rezmela.items.some(({ name }) => name === "Rock"));
});

test("one who is demoted is left with the world alone", async () => {
  await ana(`ana.role = "visitor"`);
  await named(page, "Board").waitFor({ state: "detached" });
  await page.getByRole("button", { name: "Walk", exact: true }).waitFor();
  assert.equal(await named(page, "roster").count(), 0);
});

test("a phone that slept through changes wakes to them, as one avatar", async () => {
  asleep = true;
  await ana(`board:clear()
    assert(board:place("Cow", vec(120, 120, 21)))
    world.terrain:set(125, 125, 33)`);
  await connection.close();
  asleep = false;
  await until(page, () => {
    const names = window.rezmela.items.map(({ name }) => name);
    return (
      names.includes("Cow") && !names.includes("Rock") && window.rezmela.height(125, 125) === 33
    );
  });
  assert.equal(await server.lua("print(#world:visitors())"), "1");
});

test("a page that outlives an upgrade is told to reload", async () => {
  const banner = page.getByText("The server was upgraded");
  await server.stop();
  upgraded = true;
  await server.serve();
  await banner.waitFor();
  await page.getByRole("button", { name: "Reload" }).tap();
  await banner.waitFor({ state: "detached" });
  await until(page, () => window.rezmela?.synced);
  assert.equal(await banner.count(), 0);
});
