import { Caption, element, setAttributes, setChildren, uniqueId } from "./dom.ts";

export interface Page {
  name: string;
  title: string;
  icon?: string;
  node: HTMLElement;
}

interface Tab {
  button: HTMLButtonElement;
  caption: Caption;
  body: HTMLElement;
}

/** Shows one page at a time. A lone page gets no strip of tabs. */
export class Tabs {
  private readonly strip = element("div", { class: "tab-strip", role: "tablist" });
  readonly node = element("div", { class: "tabs" }, this.strip);
  private tabs = new Map<HTMLElement, Tab>();
  private pages: Page[] = [];
  private chosen?: { name: string; node?: HTMLElement };

  constructor(private readonly switched?: (name: string) => void) {
    this.strip.addEventListener("keydown", (event) => this.step(event));
  }

  setPages(pages: Page[]): void {
    this.pages = pages;
    this.tabs = new Map(pages.map(({ node }) => [node, this.tabs.get(node) ?? this.makeTab(node)]));
    const tabs = [...this.tabs.values()];
    for (const [index, page] of pages.entries()) {
      tabs[index].caption.set(page.title, page.icon);
      setChildren(tabs[index].body, [page.node]);
      tabs[index].button.dataset.tab = page.name;
    }
    this.strip.hidden = pages.length < 2;
    setChildren(
      this.strip,
      tabs.map((tab) => tab.button),
    );
    setChildren(this.node, [this.strip, ...tabs.map((tab) => tab.body)]);
    this.show();
  }

  /** The page need not exist yet. */
  choose(name: string): void {
    this.chosen = { name };
    this.show();
  }

  /** Whether the node lies in a page other than the one that is shown. */
  hides(node: HTMLElement): boolean {
    return [...this.tabs.values()].some(({ body }) => body.hidden && body.contains(node));
  }

  /** By name if need be, since a script that reloads makes its pages anew. */
  private get current(): Page | undefined {
    return (
      this.pages.find((page) => page.node === this.chosen?.node) ??
      this.pages.find((page) => page.name === this.chosen?.name) ??
      this.pages[0]
    );
  }

  private show(): void {
    for (const [node, { button, body }] of this.tabs) {
      const shown = node === this.current?.node;
      setAttributes(button, { "aria-selected": String(shown), tabindex: shown ? 0 : -1 });
      body.hidden = !shown;
    }
  }

  private makeTab(node: HTMLElement): Tab {
    const id = uniqueId();
    const button = element("button", { type: "button", class: "tab", role: "tab", id });
    const body = element("div", { class: "tab-body", role: "tabpanel", "aria-labelledby": id });
    button.addEventListener("click", () => {
      this.chosen = this.pages.find((page) => page.node === node);
      this.show();
      if (this.chosen) this.switched?.(this.chosen.name);
    });
    return { button, body, caption: new Caption(button) };
  }

  private step(event: KeyboardEvent): void {
    const step = { ArrowLeft: -1, ArrowRight: 1 }[event.key];
    if (!step) return;
    event.preventDefault();
    const buttons = [...this.tabs.values()].map((tab) => tab.button);
    const index = buttons.indexOf(event.target as HTMLButtonElement);
    const next = buttons.at((index + step) % buttons.length);
    next?.focus();
    next?.click();
  }
}
