import { element, setChildren } from "../dom.ts";

const PLACES = ["top-left", "top", "top-right", "bottom-left", "bottom", "bottom-right"];

/** Six places where panels float over the world or a map. */
export class Corners {
  private readonly places = PLACES.map((name) => ({
    name,
    node: element("div", { class: "corner", "data-place": name }),
    own: [] as HTMLElement[],
  }));
  readonly node = element(
    "div",
    { class: "corners" },
    element("div", {}, ...this.places.slice(0, 3).map((place) => place.node)),
    element("div", {}, ...this.places.slice(3).map((place) => place.node)),
  );

  static has(dock: string): boolean {
    return PLACES.includes(dock);
  }

  /** Adds something of the viewer's own, which stays ahead of the scripts' panels. */
  keep(dock: string, node: HTMLElement): void {
    const place = this.places[PLACES.indexOf(dock)];
    place.own.push(node);
    place.node.append(node);
  }

  /** A panel with another `dock` goes to the top left. */
  fill(panels: { dock: string; node: HTMLElement }[]): void {
    for (const { name, node, own } of this.places) {
      const here = panels.filter(({ dock }) => (Corners.has(dock) ? dock : PLACES[0]) === name);
      setChildren(node, [...own, ...here.map((panel) => panel.node)]);
    }
  }
}
