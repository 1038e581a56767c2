import type { Item } from "../../net/protocol.ts";
import type { Context } from "../elements/widget.ts";
import { clamp } from "../values.ts";
import { LEAST_PIXELS, Marker } from "./marker.ts";
import { ACCENT, disc, label, trace } from "./pen.ts";
import { Sprites } from "./sprites.ts";
import type { Point, Viewport } from "./viewport.ts";

/** More texts than this on screen could not be read anyway. */
const MOST_TEXTS = 200;
const CROWDED_PIXELS = 4;

/** The markers of one map. */
export class Markers {
  readonly sprites: Sprites;
  private readonly items = new Map<number, Item>();
  private readonly made = new Map<number, Marker>();
  private sorted?: Marker[];
  /** The least length on screen, which is smaller in a crowd. */
  least = LEAST_PIXELS;

  constructor(
    private readonly context: Context,
    private readonly map: number,
    private readonly changed: () => void,
  ) {
    this.sprites = new Sprites(context, changed);
    for (const item of context.client.items.values()) this.put(item);
  }

  /** Lowest first. */
  get all(): Marker[] {
    this.sorted ??= [...this.items.values()]
      .map((item) => this.made.get(item.id) ?? this.make(item))
      .sort((a, b) => b.area - a.area || a.top - b.top || a.item.id - b.item.id);
    return this.sorted;
  }

  /** Takes any item, and keeps it if it is one of this map's markers. */
  put(item: Item): void {
    if (item.URL !== undefined) {
      this.made.clear();
      this.invalidate();
    }
    this.drop(item.id);
    if (item.Map !== this.map || item.Hidden || !item.ables?.includes("Marker")) return;
    this.items.set(item.id, item);
    this.invalidate();
  }

  drop(id: number): void {
    this.made.delete(id);
    if (this.items.delete(id)) this.invalidate();
  }

  /** The topmost marker at a point. One within `slack` pixels beats a larger one beneath it. */
  at(point: Point, scale: number, slack: number): Marker | undefined {
    const margin = (LEAST_PIXELS + slack) / scale;
    const { all } = this;
    let nearest: Marker | undefined;
    let best = slack;
    for (let index = all.length - 1; index >= 0; index--) {
      const marker = all[index];
      if (Math.abs(marker.x - point[0]) > marker.reach + margin || marker.item.Disabled) continue;
      const distance = marker.distance(point, scale, this.least);
      const small = Math.min(...marker.halves(scale, this.least)) < LEAST_PIXELS;
      if (distance === 0) return small ? marker : (nearest ?? marker);
      if (small && distance < best) [nearest, best] = [marker, distance];
    }
    return nearest;
  }

  /** Returns how many are on screen. */
  draw(pen: CanvasRenderingContext2D, viewport: Viewport): number {
    const [x0, y0, x1, y1] = viewport.visible;
    const margin = LEAST_PIXELS / viewport.scale;
    const shown = this.all.filter(({ x, y, reach }) => {
      const far = reach + margin;
      return x + far > x0 && x - far < x1 && y + far > y0 && y - far < y1;
    });
    const room = Math.sqrt((viewport.width * viewport.height) / Math.max(shown.length, 1));
    this.least = clamp(room / 2, CROWDED_PIXELS, LEAST_PIXELS);

    const density = pen.getTransform().a;
    pen.save();
    pen.fillStyle = "#64748b";
    for (const marker of shown) marker.draw(pen, viewport, density, this.least);
    pen.restore();
    for (const marker of shown) if (marker.item.Glow) this.drawGlow(pen, viewport, marker);
    const noted = shown.filter(({ item }) => item.Text || item.Warning);
    for (const marker of noted.slice(-MOST_TEXTS)) this.drawNotes(pen, viewport, marker);
    return shown.length;
  }

  private drawGlow(pen: CanvasRenderingContext2D, viewport: Viewport, marker: Marker): void {
    const { Glow = 0, GlowColor = ACCENT } = marker.item;
    trace(pen, marker.corners(viewport, this.least, 2), true);
    pen.strokeStyle = GlowColor;
    pen.globalAlpha = 0.15 + 0.35 * Glow;
    pen.lineWidth = 6 + 6 * Glow;
    pen.stroke();
    pen.globalAlpha = 1;
    pen.lineWidth = 2;
    pen.stroke();
  }

  private drawNotes(pen: CanvasRenderingContext2D, viewport: Viewport, marker: Marker): void {
    const { Text, TextColor = "#ffffff", TextAlpha = 1, Warning } = marker.item;
    const corners = marker.corners(viewport, this.least, 2);
    const [x] = viewport.toScreen([marker.x, marker.y]);
    const top = Math.min(...corners.map((corner) => corner[1]));
    if (Warning) {
      const badge: Point = [Math.max(...corners.map((corner) => corner[0])), top];
      disc(pen, badge, 7, "#d97706");
      label(pen, "!", badge, "#ffffff", "#d97706");
    }
    if (!Text) return;
    pen.globalAlpha = TextAlpha;
    label(pen, Text, [x, top - 11], TextColor);
    pen.globalAlpha = 1;
  }

  private make(item: Item): Marker {
    const model = this.context.client.items.get(item.Model as number);
    const marker = new Marker(item, model, this.sprites);
    this.made.set(item.id, marker);
    return marker;
  }

  private invalidate(): void {
    this.sorted = undefined;
    this.changed();
  }
}
