import type { Client } from "../../net/client.ts";
import { Emitter } from "../../net/emitter.ts";
import type { Item } from "../../net/protocol.ts";
import { parseModel } from "./gltf.ts";
import type { Model } from "./model.ts";

/** What a Displayable looks like. While a new version loads, it is still the old one. */
export interface Display {
  model?: Model;
  /** Why there is no model. */
  fault?: string;
}

interface Entry extends Display {
  version: string;
  done: Promise<Model>;
}

interface Events {
  /** That Displayable must be looked up again. */
  change: number;
  /** Nothing will draw this model any more. */
  retire: Model;
}

/** The models of the Displayables, each fetched when it is first needed. */
export class Library extends Emitter<Events> {
  private readonly entries = new Map<number, Entry>();
  private loads = 0;

  constructor(private readonly client: Client) {
    super();
    client.on("item", ({ item }) => {
      if (item.ables?.includes("Displayable") || item.URL) this.emit("change", item.id);
    });
    client.on("gone", ({ id }) => this.forget(id));
    // The cause may have been the lost connection.
    client.on("ready", () => {
      for (const [id, entry] of this.entries) if (entry.fault) this.forget(id);
    });
  }

  get loading(): boolean {
    return this.loads > 0;
  }

  display(id: number): Display {
    return this.entry(id) ?? {};
  }

  model(id: number): Promise<Model> {
    return this.entry(id)?.done ?? Promise.reject(new Error(`There is no model ${id}`));
  }

  private entry(id: number): Entry | undefined {
    const item = this.client.items.get(id);
    if (!item) return undefined;
    const version = `${item.URL} ${item._State === "FAILED"}`;
    const old = this.entries.get(id);
    if (old?.version === version) return old;

    const entry: Entry = { version, model: old?.model, done: this.load(item) };
    const finish = (model?: Model, fault?: string) => {
      this.loads--;
      if (this.entries.get(id) !== entry) return;
      const retired = entry.model;
      Object.assign(entry, { model, fault });
      this.emit("change", id);
      if (retired) this.emit("retire", retired);
    };
    this.loads++;
    this.entries.set(id, entry);
    entry.done.then(finish, (error) => finish(undefined, causeOf(error)));
    return entry;
  }

  private async load({ URL, AssetAuth }: Item): Promise<Model> {
    if (!URL) throw new Error("it has no model");
    const headers = AssetAuth ? { Authorization: `Bearer ${AssetAuth}` } : undefined;
    const response = await this.client.fetch(URL, { headers });
    return parseModel(await response.arrayBuffer());
  }

  private forget(id: number): void {
    const entry = this.entries.get(id);
    if (!entry) return;
    this.entries.delete(id);
    this.emit("change", id);
    if (entry.model) this.emit("retire", entry.model);
  }
}

function causeOf(error: unknown): string {
  const damaged = error instanceof SyntaxError || error instanceof RangeError;
  if (damaged || !(error instanceof Error)) return "its file is damaged, or is not glTF";
  return error.message.replace(/^THREE\.\w+: /, "");
}
