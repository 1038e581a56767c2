import { element } from "../dom.ts";
import { recordsOf, textOf } from "../values.ts";

/** A drop-down list whose values keep the type that the script gave them. */
export class Choices {
  readonly node = element("select");
  private ids: unknown[] = [];
  private key = "";

  get value(): unknown {
    return this.ids[this.node.selectedIndex];
  }

  /** Without such a choice, the first is shown. */
  set value(id: unknown) {
    const index = this.ids.findIndex((other) => textOf(other) === textOf(id));
    this.node.selectedIndex = Math.max(index, 0);
  }

  /** The same choices are left alone, so that an open list stays open. */
  offer(choices: unknown): void {
    const entries = recordsOf(choices).map(({ id, text }) => [id ?? text, textOf(text ?? id)]);
    const key = JSON.stringify(entries);
    if (key === this.key) return;
    const chosen = this.value;
    this.key = key;
    this.ids = entries.map(([id]) => id);
    this.node.replaceChildren(...entries.map(([id, text]) => new Option(textOf(text), textOf(id))));
    this.value = chosen;
  }
}
