import type { Client } from "../net/client.ts";
import { Emitter } from "../net/emitter.ts";
import type { Vec } from "../net/protocol.ts";

export type Mode = "overview" | "walk";

/** The avatar when walking; in the overview, the point looked at and the way the camera faces. */
export interface Viewpoint {
  pos: Vec;
  heading: number;
}

/** Pictures of a Displayable. Each canvas is cached and shared: draw it, do not move it. */
export interface Pictures {
  /** A square three-quarter view on a clear background. */
  thumbnail(displayId: number): Promise<HTMLCanvasElement>;
  /** From above with north up, covering exactly the x-y footprint of the `AABB`. */
  top(displayId: number): Promise<HTMLCanvasElement>;
}

export class NoWebGLError extends Error {}

interface Events {
  mode: Mode;
  flying: boolean;
  viewpoint: Viewpoint;
  /** Something that the visitor should be told, such as why a touch was refused. */
  problem: string;
}

/**
 * The 3D world, filling `container`, with its own touch controls. It may be made before or after
 * the client has entered. Throws NoWebGLError. Keys are left alone while the focus is in a form
 * field, a dialog or an element with the attribute `data-keys`.
 */
export class WorldView extends Emitter<Events> {
  mode: Mode = "walk";
  flying = false;
  readonly viewpoint: Viewpoint = { pos: [0, 0, 0], heading: 90 };
  readonly pictures: Pictures = {
    thumbnail: () => new Promise(() => {}),
    top: () => new Promise(() => {}),
  };

  constructor(
    readonly container: HTMLElement,
    readonly client: Client,
  ) {
    super();
  }

  /** Switches to the overview and shows that point. */
  focus(pos: Vec): void {
    this.mode = "overview";
    this.viewpoint.pos = pos;
  }
}
