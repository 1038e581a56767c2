import { element } from "../dom.ts";
import type { Context } from "../elements/widget.ts";
import { icon } from "../icons.ts";

const SMALLEST_PIXELS = 8;
const LARGEST_PIXELS = 1024;
const BADGE_PIXELS = 96;

/** A picture in halving sizes. A canvas that shrinks a large one by itself is slow, and sparkles. */
export class Sprite {
  private readonly sizes: HTMLCanvasElement[] = [];

  /** The smallest copy that is at least that long, once the picture has loaded. */
  at(pixels: number): HTMLCanvasElement | undefined {
    for (const size of this.sizes) if (size.width >= pixels || size.height >= pixels) return size;
    return this.sizes.at(-1);
  }

  fill(picture: HTMLCanvasElement | HTMLImageElement): void {
    let source = picture;
    let factor = Math.min(1, LARGEST_PIXELS / Math.max(source.width, source.height));
    do {
      const [width, height] = [source.width, source.height].map((side) => Math.ceil(side * factor));
      const copy = element("canvas", { width, height });
      copy.getContext("2d")?.drawImage(source, 0, 0, width, height);
      this.sizes.unshift(copy);
      source = copy;
      factor = 0.5;
    } while (Math.max(source.width, source.height) > SMALLEST_PIXELS);
  }
}

/** The pictures of a map's markers, each loaded once. One that fails stays empty. */
export class Sprites {
  private readonly sprites = new Map<string, Sprite>();

  constructor(
    private readonly context: Context,
    private readonly loaded: () => void,
  ) {}

  ofModel(id: number): Sprite {
    const { client, world } = this.context;
    return this.get(`model ${id} ${client.items.get(id)?.URL}`, () => world?.pictures.top(id));
  }

  ofImage(ref: string): Sprite {
    return this.get(`image ${ref}`, () => this.context.client.image(ref));
  }

  ofIcon(name: string): Sprite {
    return this.get(`icon ${name}`, () => badge(name));
  }

  private get(key: string, load: () => Promise<HTMLCanvasElement | HTMLImageElement> | undefined) {
    const known = this.sprites.get(key);
    if (known) return known;
    const sprite = new Sprite();
    this.sprites.set(key, sprite);
    load()?.then(
      (picture) => {
        sprite.fill(picture);
        this.loaded();
      },
      () => {},
    );
    return sprite;
  }
}

/** An icon on a disc. */
async function badge(name: string): Promise<HTMLCanvasElement> {
  const canvas = element("canvas", { width: BADGE_PIXELS, height: BADGE_PIXELS });
  const pen = canvas.getContext("2d") as CanvasRenderingContext2D;
  const middle = BADGE_PIXELS / 2;
  pen.arc(middle, middle, middle - 4, 0, 2 * Math.PI);
  Object.assign(pen, { fillStyle: "#1e293b", strokeStyle: "#ffffff", lineWidth: 6 });
  pen.fill();
  pen.stroke();
  const shape = icon(name);
  if (!shape) return canvas;
  shape.setAttribute("color", "#ffffff");
  const svg = new Blob([new XMLSerializer().serializeToString(shape)], { type: "image/svg+xml" });
  const image = element("img", { src: URL.createObjectURL(svg) });
  await image.decode();
  pen.drawImage(image, 0.22 * BADGE_PIXELS, 0.22 * BADGE_PIXELS, 1.12 * middle, 1.12 * middle);
  URL.revokeObjectURL(image.src);
  return canvas;
}
