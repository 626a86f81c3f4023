// The listings, and the highlights that link their lines.

const LINES_PER_FILE = 1_000_000;
const KEYWORDS = new Set(`abstract as async await base bool break byte case catch char checked class const continue decimal default
  delegate do double else enum event false finally float for foreach get goto if in init int interface internal is lock long
  namespace new null object operator out override params private protected public readonly record ref return sbyte sealed set
  short static string struct switch this throw true try typeof uint ulong unchecked ushort using var virtual void when where
  while with yield`.split(/\s+/));

/** @param {string} text */
function colourCSharp(text) {
  return text.split(/(\/\/.*|"(?:\\.|[^"\\])*"|'(?:\\.|[^'\\])'|\w+)/).map(token => {
    const kind = token.startsWith("//") ? "comment" : /^["']/.test(token) ? "string" : KEYWORDS.has(token) ? "keyword" : "";
    return kind ? element("span", kind, token) : token;
  });
}

/** @param {string} text */
function colourInstruction(text) {
  const parts = /^(\s*(?:IL_)?[0-9a-f]{4,} {2})([^\s;]+)(.*)$/.exec(text);
  if (parts) return [element("span", "label", parts[1]), element("span", "opcode", parts[2]), parts[3]];
  return [text.startsWith(";") ? element("span", "comment", text) : text];
}

class Pane {
  /**
   * @param {string} title
   * @param {Line[]} lines
   * @param {(text: string) => (Node | string)[]} colour
   */
  constructor(title, lines, colour) {
    this.title = title;
    this.lines = lines;
    this.colour = colour;
    this.heading = element("h2", "", title);
    this.scroller = element("div", "scrolls");
    this.root = element("section", "pane", this.heading, this.scroller);
    this.button = element("button", "", title);
    /** @type {Map<number, HTMLElement[]>} */
    this.bySource = new Map();
    /** @type {Map<number, HTMLElement[]>} */
    this.byInstruction = new Map();
    /** @type {Record<string, HTMLElement[]>} The lines that carry each highlight. */
    this.lit = {};
    this.isBuilt = false;
  }

  /** A pane is built only when it is first shown, since machine code can be long. */
  show(isShown = true) {
    this.root.hidden = !isShown;
    this.button.setAttribute("aria-pressed", String(isShown));
    if (isShown && !this.isBuilt) this.fill(this.lines);
  }

  /** @param {Line[]} lines */
  fill(lines) {
    this.isBuilt = true;
    this.bySource.clear();
    this.byInstruction.clear();
    const list = element("div", "lines");
    for (const [text, source, instruction] of lines) {
      const line = instruction < 0 ? element("div", "line heading", text) : element("div", "line", ...this.colour(text));
      if (source) {
        line.classList.add("has-source");
        line.dataset.source = String(source);
        if (lines === data.panes.source) line.dataset.number = String(source % LINES_PER_FILE);
      }
      for (const [index, key] of /** @type {const} */ ([[this.bySource, source], [this.byInstruction, instruction]])) {
        if (key > 0 && !index.get(key)?.push(line)) index.set(key, [line]);
      }
      list.append(line);
    }
    this.scroller.replaceChildren(list);
  }

  /**
   * @param {string} highlight
   * @param {HTMLElement[] | undefined} lines
   */
  light(highlight, lines = []) {
    for (const line of this.lit[highlight] ?? []) line.classList.remove(highlight);
    for (const line of lines) line.classList.add(highlight);
    this.lit[highlight] = lines;
  }

  /** @param {HTMLElement | undefined} line */
  reveal(line) {
    if (!line || this.root.hidden) return;
    const { scrollTop, clientHeight } = this.scroller;
    if (line.offsetTop < scrollTop || line.offsetTop + 2 * line.offsetHeight > scrollTop + clientHeight) {
      this.scroller.scrollTop = line.offsetTop - clientHeight / 3;
    }
  }
}

class Panes {
  /** @param {() => void} onChange Called when a pane has new lines to highlight. */
  constructor(onChange) {
    const { source, lowered, il, cranelift, machine } = data.panes;
    const loweredPane = new Pane("Lowered C#", lowered.at(-1)?.lines ?? [], colourCSharp);
    const passes = element("select", "", ...lowered.map(pass => element("option", "", `after ${pass.name}`)));
    if (passes instanceof HTMLSelectElement) {
      passes.ariaLabel = "Lowering pass";
      passes.selectedIndex = lowered.length - 1;
      passes.onchange = () => {
        loweredPane.fill(lowered[passes.selectedIndex].lines);
        onChange();
      };
    }
    loweredPane.heading.append(passes);
    this.all = [
      new Pane(lowered.length ? "C#" : "Source", source, colourCSharp),
      loweredPane,
      new Pane("IL", il, colourInstruction),
      new Pane("Cranelift IR", cranelift, colourInstruction),
      new Pane("Machine code", machine, colourInstruction),
    ];
    this.all.forEach((pane, index) => {
      pane.show(index < 3 && pane.lines.length > 0);
      pane.button.hidden = pane.lines.length === 0;
      pane.button.title = `Show or hide (${index + 1})`;
      pane.button.onclick = () => {
        pane.show(Boolean(pane.root.hidden));
        onChange();
      };
      pane.root.onmouseover = event => this.link(sourceAt(event), pane);
      pane.root.onmouseleave = () => this.link(0, pane);
      byId("toggles").append(pane.button);
      byId("panes").append(pane.root);
    });
  }

  /**
   * Lights up all that came from one source line.
   * @param {number} source
   * @param {Pane} pointedAt
   */
  link(source, pointedAt) {
    for (const pane of this.all) {
      pane.light("linked", pane.bySource.get(source));
      if (pane !== pointedAt) pane.reveal(pane.bySource.get(source)?.[0]);
    }
  }

  /** @param {Site} site */
  follow([, source, instruction]) {
    for (const pane of this.all) {
      pane.light("running", pane.bySource.get(source));
      pane.light("current", pane.byInstruction.get(instruction));
      pane.reveal((pane.byInstruction.get(instruction) ?? pane.bySource.get(source))?.[0]);
    }
  }
}

/** @param {Event} event */
function sourceAt(event) {
  const line = event.target instanceof Element ? event.target.closest(".line") : null;
  return line instanceof HTMLElement ? Number(line.dataset.source ?? 0) : 0;
}
