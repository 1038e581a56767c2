import type { Client } from "../../net/client.ts";

/** Each region has a page of its own, so a crossing is a step in the browser's history. */
export function followCrossings(client: Client): void {
  client.on("cross", ({ url }) => {
    if (/^https?:\/\//.test(url)) location.assign(url);
  });
  // A page that is kept for the Back button must not keep its visitor in the world.
  addEventListener("pagehide", ({ persisted }) => {
    if (persisted) client.close();
  });
  addEventListener("pageshow", ({ persisted }) => {
    if (persisted) location.reload();
  });
}
