import type { Client } from "../../net/client.ts";
import type { Refusal } from "../../net/protocol.ts";
import { button, element } from "../dom.ts";
import { icon } from "../icons.ts";
import { messageOf } from "../values.ts";

const SLOW_MS = 4000;

interface Question {
  label: string;
  submit: string;
  attributes: Record<string, string>;
  answered(text: string): void | Promise<void>;
}

/** Covers the page until the visitor is in, and again if they are sent out. */
export class Entry {
  private readonly card = element("div", { class: "entry-card" });
  private readonly node = element("div", { class: "entry" }, this.card);
  private token = location.hash.slice(1);
  private name?: string;
  private slow?: ReturnType<typeof setTimeout>;

  constructor(
    private readonly client: Client,
    private readonly page: HTMLElement,
  ) {
    document.body.append(this.node);
    addEventListener("hashchange", () => location.reload());
    client.on("status", (status) => {
      if (status === "online") this.cover(false);
      if (status === "refused" && client.refusal) this.explain(client.refusal);
    });
  }

  start(): void {
    if (this.token) this.connect();
    else this.askCode("Join a world", "Type the code that you were given, or open your link.");
  }

  private connect(): void {
    this.show("Entering…", "");
    this.slow = setTimeout(
      () => this.show("Entering…", "The world does not answer yet. Still trying."),
      SLOW_MS,
    );
    this.client.connect(this.token, this.name);
  }

  private explain({ code, text }: Refusal): void {
    if (code === "name") {
      this.askName(this.name === undefined ? "" : text);
    } else if (code === "replaced") {
      const back = button("Continue here", undefined, "primary", () => this.connect());
      this.show("Opened elsewhere", text, back);
      back.focus();
    } else if (code === "crossing") {
      const back = button("Go back", undefined, "primary", () => history.back());
      this.show("You did not get through", text, history.length > 1 ? back : undefined);
    } else if (code === "removed") {
      this.show("You were removed from this world", text);
    } else {
      const advice = "Ask for another, or type a code.";
      this.askCode("You need a new link", `${sentence(text)} ${advice}`);
    }
  }

  private askName(problem: string): void {
    const question = {
      label: "Your name",
      submit: "Enter",
      attributes: { autocomplete: "given-name", value: this.name ?? "" },
      answered: (name: string) => {
        this.name = name;
        this.connect();
      },
    };
    this.ask("Welcome", "The others will see your name above you.", question, problem);
  }

  private askCode(title: string, text: string): void {
    this.ask(title, text, {
      label: "Code",
      submit: "Join",
      attributes: { class: "code", autocomplete: "off", autocapitalize: "characters" },
      answered: async (body) => {
        const response = await fetch("code", { method: "POST", body }).catch(() => {
          throw new Error("The world does not answer. Check your connection, and try again.");
        });
        if (!response.ok) throw new Error(await response.text());
        this.token = (await response.json()).token;
        history.replaceState(null, "", `#${this.token}`);
        this.connect();
      },
    });
  }

  private ask(title: string, text: string, question: Question, firstProblem = ""): void {
    const input = element("input", { required: true, spellcheck: "false", ...question.attributes });
    const problem = element("p", { class: "problem", role: "alert" }, sentence(firstProblem));
    const submit = button(question.submit, undefined, "primary");
    const label = element("span", { class: "field-label" }, question.label);
    const field = element("label", { class: "field" }, label, input);
    const form = element("form", {}, field, problem, submit);
    submit.type = "submit";
    form.addEventListener("submit", async (event) => {
      event.preventDefault();
      submit.disabled = true;
      try {
        await question.answered(input.value.trim());
      } catch (error) {
        problem.textContent = sentence(messageOf(error));
        input.select();
      }
      submit.disabled = false;
    });
    this.show(title, text, form);
    input.focus();
  }

  private show(title: string, text: string, more?: HTMLElement): void {
    this.cover(true);
    this.card.replaceChildren(
      element("div", { class: "logo" }, icon("land")),
      element("h1", {}, title),
      element("p", { role: "status" }, text),
      more ?? "",
    );
  }

  private cover(covered: boolean): void {
    clearTimeout(this.slow);
    this.node.hidden = !covered;
    this.page.inert = covered;
    if (covered) for (const dialog of document.querySelectorAll("dialog")) dialog.close();
  }
}

function sentence(text: string): string {
  const trimmed = text.trim();
  return trimmed && trimmed[0].toUpperCase() + trimmed.slice(1).replace(/[^.!?]$/, "$&.");
}
