import type { Client } from "../../net/client.ts";

/** Each region has a page of its own, so a crossing is a step in the browser's history. */
export function followCrossings(client: Client): void {
  client.on("cross", ({ url }) => {
    if (/^https?:\/\//.test(url)) location.assign(url);
  });
  // A page that was kept for the Back button has lost its connection, and may hold keys as pressed.
  addEventListener("pageshow", ({ persisted }) => {
    if (persisted) location.reload();
  });
}
