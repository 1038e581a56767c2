import { element } from "../dom.ts";
import { icon } from "../icons.ts";
import { messageOf } from "../values.ts";
import type { Context } from "./widget.ts";

/** An image or a model's thumbnail, loaded once it is on screen. The image wins. */
export class Picture {
  readonly node = element("span", { class: "picture", hidden: true });
  private key = "";
  private observer?: IntersectionObserver;

  constructor(private readonly context: Context) {}

  show(image: string | undefined, model: number | undefined): void {
    const url = this.context.client.items.get(model ?? -1)?.URL;
    const key = image || (model === undefined ? "" : `${model} ${url}`);
    if (key === this.key) return;
    this.key = key;
    this.node.hidden = key === "";
    this.node.replaceChildren();
    this.observer?.disconnect();
    if (key === "") return;
    this.observer = new IntersectionObserver(async (entries, observer) => {
      if (!entries.some((entry) => entry.isIntersecting)) return;
      observer.disconnect();
      const content = await this.load(image, model ?? -1).catch((error) =>
        element("span", { "data-tip": messageOf(error) }, icon(image ? "image" : "box")),
      );
      if (key === this.key) this.node.replaceChildren(content);
    });
    this.observer.observe(this.node);
  }

  private async load(image: string | undefined, model: number): Promise<HTMLElement> {
    const { client, world } = this.context;
    if (image) return element("img", { src: (await client.image(image)).src, alt: "" });
    if (!world) throw new Error("Pictures of models need WebGL");
    const source = await world.pictures.thumbnail(model);
    const copy = element("canvas", { width: source.width, height: source.height });
    copy.getContext("2d")?.drawImage(source, 0, 0);
    return copy;
  }
}
