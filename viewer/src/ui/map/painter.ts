import { element } from "../dom.ts";
import { drawLive } from "./live.ts";
import type { MapWidget } from "./map.ts";
import { drawOverlays, drawTexture } from "./overlays.ts";
import { freshPen } from "./pen.ts";
import { Relief } from "./relief.ts";
import type { Point } from "./viewport.ts";

/** With more markers on screen, panning and zooming move the last picture instead of drawing. */
const CROWD = 1000;
/** A crowd is drawn this long after the view came to rest, and never more often. */
const REST_MS = 120;

/** Draws a map on two canvases, at most once a frame and only while it is on screen. */
export class Painter {
  /** Land, overlays and markers. */
  readonly still = element("canvas");
  readonly live = element("canvas");
  private readonly relief: Relief;
  private drawn = { corner: [0, 0] as Point, scale: 1, markers: 0, time: 0 };
  private movedAt = 0;
  private stale = true;
  private requested = false;

  constructor(
    private readonly map: MapWidget,
    private readonly painted: () => void,
  ) {
    this.relief = new Relief(map.context.client);
  }

  /** Only the live layer has changed. */
  refresh(): void {
    if (this.requested) return;
    this.requested = true;
    requestAnimationFrame(() => this.paint());
  }

  repaint(): void {
    this.stale = true;
    this.refresh();
  }

  moved(): void {
    this.movedAt = performance.now();
    this.repaint();
  }

  private paint(): void {
    const { viewport, signal } = this.map;
    this.requested = false;
    if (signal.aborted || this.live.offsetWidth === 0 || viewport.width === 0) return;
    if (this.stale && this.isDue()) this.paintStill();
    if (this.stale) this.refresh();
    const [x, y] = viewport.toScreen(this.drawn.corner).map((pixels) => pixels.toFixed(2));
    this.still.style.transform = `translate(${x}px, ${y}px) scale(${viewport.scale / this.drawn.scale})`;
    drawLive(freshPen(this.live, viewport.width, viewport.height), this.map);
    this.painted();
  }

  private isDue(): boolean {
    const now = performance.now();
    if (this.drawn.markers <= CROWD) return true;
    return now - this.drawn.time > REST_MS && (now - this.movedAt > REST_MS || this.isFarOff());
  }

  /** Whether the last picture has mostly left the screen. */
  private isFarOff(): boolean {
    const { viewport } = this.map;
    const [x, y] = viewport.toScreen(this.drawn.corner);
    return Math.abs(x) > viewport.width / 2 || Math.abs(y) > viewport.height / 2;
  }

  private paintStill(): void {
    const { viewport, item, overlays, markers } = this.map;
    const { Blank, Contours = 0, Texture = "none", Snap = 0 } = item;
    const pen = freshPen(this.still, viewport.width, viewport.height);
    this.still.style.width = `${viewport.width}px`;
    this.still.style.height = `${viewport.height}px`;
    pen.save();
    pen.beginPath();
    pen.rect(...viewport.toRectangle(viewport.area));
    pen.clip();
    this.stale = !Blank && !this.relief.draw(pen, viewport, Contours);
    if (Texture !== "none") drawTexture(pen, viewport, Texture, Snap);
    pen.restore();
    const count = markers.draw(pen, viewport);
    drawOverlays(pen, viewport, overlays);
    const corner = viewport.toWorld([0, 0]);
    this.drawn = { corner, scale: viewport.scale, markers: count, time: performance.now() };
  }
}
