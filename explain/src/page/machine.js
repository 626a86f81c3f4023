// The state of the machine at one step: calls, stack, variables and heap, with an arrow for each reference.

const { run } = data;
const STEP_SIZE = 6;
const STEP_COUNT = run.steps.length / STEP_SIZE;
const MOST_OBJECTS = 24;
const MOST_CALLS = 50;
const MOST_OUTPUT = 20_000;

/** @param {number} index */
function stepAt(index) {
  const [site, frame, before, after, changes, printed] = run.steps.slice(index * STEP_SIZE, (index + 1) * STEP_SIZE);
  return { site: run.sites[site], frame, before, after, changes, printed };
}

/**
 * The values on a stack, from the bottom up.
 * @param {number} top
 */
function stackValues(top) {
  const values = [];
  for (let node = top; node; node = run.stacks[2 * node + 1]) values.push(run.stacks[2 * node]);
  return values.reverse();
}

/** Applies the recorded changes to the cells, forwards or backwards. */
class Playhead {
  constructor() {
    this.cells = new Uint32Array(run.cellCount);
    this.step = -1;
    this.nextChange = 0;
  }

  /** @param {number} wanted */
  seek(wanted) {
    const { changes, steps } = run;
    while (this.step < wanted) {
      for (let left = steps[++this.step * STEP_SIZE + 4]; left > 0; left--, this.nextChange += 3) {
        this.cells[changes[this.nextChange]] = changes[this.nextChange + 2];
      }
    }
    while (this.step > wanted) {
      for (let left = steps[this.step-- * STEP_SIZE + 4]; left > 0; left--) {
        this.nextChange -= 3;
        this.cells[changes[this.nextChange]] = changes[this.nextChange + 1];
      }
    }
  }

  /** The cells that this step changed, with what they held before. */
  changed() {
    /** @type {Map<number, number>} */
    const before = new Map();
    for (let at = this.nextChange - 3 * stepAt(this.step).changes; at < this.nextChange; at += 3) before.set(run.changes[at], run.changes[at + 1]);
    return before;
  }
}

/**
 * @param {string} className
 * @param {number} value
 */
function valueElement(className, value) {
  const made = element("div", className, run.texts[value]);
  if (run.referents[value]) {
    made.classList.add("reference");
    made.dataset.target = String(run.referents[value]);
  }
  return made;
}

/**
 * @param {string} name
 * @param {number} value
 * @param {boolean} hasChanged
 */
function row(name, value, hasChanged) {
  return element("div", hasChanged ? "row changed" : "row", element("span", "name", name), valueElement("value", value));
}

/**
 * @param {Playhead} playhead
 * @param {boolean} animates
 */
function drawMachine(playhead, animates) {
  const step = stepAt(playhead.step);
  const [method, firstCell] = run.frames[step.frame];
  const changed = playhead.changed();
  const variables = run.methods[method].variables.map((name, index) => {
    const cell = firstCell + index;
    return row(name, playhead.cells[cell], Boolean(changed.get(cell)));
  });
  byId("variables").replaceChildren(...variables);
  variables.find(each => each.classList.contains("changed"))?.scrollIntoView({ block: "nearest" });
  drawStack(step, animates);
  drawCalls(step.frame);
  const roots = [...playhead.cells.slice(firstCell, firstCell + variables.length), ...stackValues(step.after)];
  drawHeap(playhead, roots, changed);
  const printed = playhead.step === STEP_COUNT - 1 ? run.output.length : step.printed;
  byId("output").textContent = run.output.slice(Math.max(0, printed - MOST_OUTPUT), printed);
  byId("output").scrollTop = byId("output").scrollHeight;
  drawArrows();
}

/**
 * @param {ReturnType<typeof stepAt>} step
 * @param {boolean} animates
 */
function drawStack({ site: [, , , pops, pushes], before, after }, animates) {
  const stack = byId("stack");
  // What was popped leaves from where it lay, so its place is measured before the stack is redrawn.
  const leaving = animates && pops > 0 ? [...stack.querySelectorAll(".slot:not(.popped)")].slice(-pops) : [];
  const ghosts = leaving.filter(slot => slot instanceof HTMLElement).map(slot => {
    const ghost = element("div", "slot popped", slot.textContent ?? "");
    ghost.style.top = `${slot.offsetTop}px`;
    return ghost;
  });
  const values = stackValues(after);
  const slots = values.map((value, index) => valueElement(index >= values.length - pushes ? "slot pushed" : "slot", value));
  stack.classList.toggle("animates", animates);
  stack.replaceChildren(...slots, ...(before === after && pushes === 0 ? [] : ghosts));
}

/** @param {number} innermost */
function drawCalls(innermost) {
  const calls = [];
  for (let frame = innermost, line = 0; frame >= 0 && calls.length < MOST_CALLS; [, , , frame, line] = run.frames[frame]) {
    calls.push(element("li", "", run.methods[run.frames[frame][0]].name, element("span", "label", line ? ` line ${line}` : "")));
  }
  byId("calls").replaceChildren(...calls);
}

/**
 * Objects stand in columns, by how many references away from the frame they are.
 * @param {Playhead} playhead
 * @param {number[]} roots
 * @param {Map<number, number>} changed
 */
function drawHeap(playhead, roots, changed) {
  const columns = [];
  const seen = new Set([0]);
  for (let values = roots; values.length > 0 && seen.size <= MOST_OBJECTS;) {
    const column = element("div", "generation");
    const numbers = values.map(value => run.referents[value]).sort((a, b) => a - b);
    values = [];
    for (const number of numbers) {
      const cell = run.objectCells[number];
      if (seen.has(number) || seen.size > MOST_OBJECTS || !playhead.cells[cell]) continue;
      seen.add(number);
      const [title, parts] = run.objects[playhead.cells[cell]];
      const earlier = run.objects[changed.get(cell) ?? 0][1];
      const rows = parts.map(([name, value], index) => row(run.texts[name], value, earlier.length > 0 && earlier[index]?.[1] !== value));
      const card = element("div", "object", element("h3", "", run.texts[title]), ...rows);
      card.id = `object-${number}`;
      column.append(card);
      values.push(...parts.map(([, value]) => value));
    }
    if (column.hasChildNodes()) columns.push(column);
  }
  byId("heap").replaceChildren(...columns);
}

/**
 * Where an element is, unless it has been scrolled out of sight.
 * @param {Element | null | undefined} of
 */
function visibleBox(of) {
  const [box, frame] = [of?.getBoundingClientRect(), of?.closest(".scrolls")?.getBoundingClientRect()];
  if (!box || !frame) return null;
  const middle = box.top + box.height / 2;
  return middle > frame.top && middle < frame.bottom && box.left < frame.right && box.right > frame.left ? box : null;
}

function drawArrows() {
  const origin = byId("machine").getBoundingClientRect();
  const curves = [];
  for (const reference of byId("machine").querySelectorAll("[data-target]")) {
    const from = visibleBox(reference);
    const to = visibleBox(document.getElementById(`object-${reference.getAttribute("data-target")}`)?.firstElementChild);
    if (!from || !to) continue;
    // A reference to an object in the same column, or an earlier one, loops round to its right side.
    const isBackwards = to.left < from.right;
    const [x1, y1] = [from.right + 4 - origin.left, from.top + from.height / 2 - origin.top];
    const [x2, y2] = [(isBackwards ? to.right : to.left) - origin.left, to.top + to.height / 2 - origin.top];
    const bend = isBackwards ? 36 : Math.min(60, (x2 - x1) / 2);
    const curve = document.createElementNS("http://www.w3.org/2000/svg", "path");
    curve.setAttribute("d", `M${x1} ${y1} C${x1 + bend} ${y1} ${isBackwards ? x2 + bend : x2 - bend} ${y2} ${x2} ${y2}`);
    curves.push(curve);
  }
  byId("curves").replaceChildren(...curves);
}
