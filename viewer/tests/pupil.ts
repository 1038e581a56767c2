// A visitor without a browser, who speaks the protocol.
import { once } from "node:events";
import { WebSocket } from "ws";
import type { Vec } from "../src/net/protocol.ts";

type Message = { t: string } & Record<string, unknown>;

export class Pupil {
  /** All that has come since the last `enter`. */
  heard: Message[] = [];
  private socket?: WebSocket;
  private token: string;
  private requests = 0;

  constructor(
    private readonly link: string,
    readonly name: string,
  ) {
    this.token = new URL(link).hash.slice(1);
  }

  /** Comes in by the link, or comes back as the same person. */
  async enter(): Promise<void> {
    this.heard = [];
    this.socket = new WebSocket(new URL("socket", this.link.replace(/^http/, "ws")));
    this.socket.on("message", (frame) => this.heard.push(...JSON.parse(String(frame))));
    await once(this.socket, "open");
    // A test may kill the server.
    this.socket.on("error", () => {});
    this.socket.send(JSON.stringify({ t: "hello", token: this.token, name: this.name }));
    await this.hears(({ t }) => t === "ready");
    this.token = String(this.latest("welcome").pass);
  }

  latest(...kinds: string[]): Message {
    const message = this.heard.filter(({ t }) => kinds.includes(t)).at(-1);
    if (!message) throw new Error(`${this.name} has had no ${kinds}`);
    return message;
  }

  /** Resolves to the first such message, whether it has come or is yet to. */
  async hears(test: (message: Message) => unknown): Promise<Message> {
    const signal = AbortSignal.timeout(30_000);
    for (;;) {
      const message = this.heard.find(test);
      if (message) return message;
      await once(this.socket as WebSocket, "message", { signal });
    }
  }

  /** Resolves, once the world has dealt with it, to why it was refused, if it was. */
  async request(message: Message): Promise<unknown> {
    const number = ++this.requests;
    this.socket?.send(JSON.stringify({ ...message, n: number }));
    return (await this.hears(({ t, n }) => t === "ack" && n === number)).error;
  }

  move(pos: Vec): Promise<unknown> {
    const { trip } = this.latest("welcome", "teleport");
    return this.request({ t: "move", pos, heading: 90, flying: false, trip });
  }

  leave(): void {
    this.socket?.terminate();
  }
}
