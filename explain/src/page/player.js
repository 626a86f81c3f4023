// The timeline's controls, and the keyboard.

const PLAY_INTERVAL_MS = 700;
const scrubber = /** @type {HTMLInputElement} */ (byId("scrubber"));
const playhead = new Playhead();
const panes = new Panes(() => go(playhead.step));
let playTimer = 0;

/**
 * Fills in a template of `sentences.rs`.
 * @param {ReturnType<typeof stepAt>} step
 */
function sentence({ site: [template, , , pops], before, after }) {
  const popped = pops ? stackValues(before).slice(-pops).map(value => run.texts[value]) : [];
  const all = popped.length > 1 ? `${popped.slice(0, -1).join(", ")} and ${popped.at(-1)}` : popped[0] ?? "nothing";
  /** @type {Record<string, string | undefined>} */
  const values = { "{{": "{", "{*}": all, "{r}": run.texts[run.stacks[2 * after]], "{0}": popped[0], "{1}": popped[1], "{2}": popped[2] };
  const words = template.replace(/\{\{|\{[*r0-2]\}/g, placeholder => values[placeholder] ?? "");
  return `${words[0].toUpperCase()}${words.slice(1)}.`;
}

/** @param {number} wanted */
function go(wanted) {
  const index = Math.max(0, Math.min(wanted, STEP_COUNT - 1));
  const isLast = index >= STEP_COUNT - 1;
  byId("ending").textContent = isLast ? run.ending : "";
  if (isLast) setPlaying(false);
  if (STEP_COUNT === 0) return;
  const animates = index === playhead.step + 1;
  playhead.seek(index);
  scrubber.value = String(index);
  byId("position").textContent = `step ${index + 1} of ${STEP_COUNT}`;
  byId("sentence").textContent = sentence(stepAt(index));
  panes.follow(stepAt(index).site);
  drawMachine(playhead, animates);
}

/**
 * The nearest step in a direction at which a source line is entered and which passes a test.
 * @param {number} start
 * @param {1 | -1} direction
 * @param {(source: number) => boolean} test
 */
function findLine(start, direction, test) {
  const sourceOf = (/** @type {number} */ index) => run.sites[run.steps[index * STEP_SIZE]][1];
  for (let index = start + direction; index >= 0 && index < STEP_COUNT; index += direction) {
    if ((index === 0 || sourceOf(index - 1) !== sourceOf(index)) && test(sourceOf(index))) return index;
  }
  return undefined;
}

/** @param {boolean} plays */
function setPlaying(plays) {
  clearInterval(playTimer);
  if (plays && playhead.step === STEP_COUNT - 1) go(0);
  playTimer = plays ? setInterval(() => go(playhead.step + 1), PLAY_INTERVAL_MS) : 0;
  byId("play").textContent = plays ? "Pause" : "Play";
}

/** @param {number} factor */
function scaleText(factor) {
  const root = document.documentElement;
  root.style.fontSize = `${Math.max(10, Math.min(36, parseFloat(getComputedStyle(root).fontSize) * factor))}px`;
  go(playhead.step);
}

function switchTheme() {
  const { style } = document.documentElement;
  const isDark = style.colorScheme ? style.colorScheme === "dark" : matchMedia("(prefers-color-scheme: dark)").matches;
  style.colorScheme = isDark ? "light" : "dark";
}

/** @type {[button: string, keys: string[], action: () => void][]} */
const ACTIONS = [
  ["first", ["Home"], () => go(0)],
  ["back", ["ArrowLeft", "PageUp"], () => go(playhead.step - 1)],
  ["forward", ["ArrowRight", "PageDown"], () => go(playhead.step + 1)],
  ["last", ["End"], () => go(STEP_COUNT)],
  ["", ["ArrowUp"], () => go(findLine(playhead.step, -1, () => true) ?? 0)],
  ["", ["ArrowDown"], () => go(findLine(playhead.step, 1, () => true) ?? STEP_COUNT)],
  ["play", [" "], () => setPlaying(!playTimer)],
  ["smaller", ["-"], () => scaleText(1 / 1.125)],
  ["larger", ["+", "="], () => scaleText(1.125)],
  ["theme", ["t", "T"], switchTheme],
];

for (const [button, , action] of ACTIONS) {
  if (button) byId(button).onclick = action;
}
addEventListener("keydown", event => {
  if (event.ctrlKey || event.metaKey || event.altKey || event.target instanceof HTMLSelectElement) return;
  const pane = panes.all[Number(event.key) - 1];
  const action = ACTIONS.find(([, keys]) => keys.includes(event.key))?.[2] ?? (pane?.lines.length ? () => pane.button.click() : null);
  if (!action) return;
  event.preventDefault();
  action();
});
byId("panes").onclick = event => {
  const isWanted = (/** @type {number} */ source) => source !== 0 && source === sourceAt(event);
  if (getSelection()?.isCollapsed) go(findLine(playhead.step, 1, isWanted) ?? findLine(-1, 1, isWanted) ?? playhead.step);
};
scrubber.max = String(STEP_COUNT - 1);
scrubber.oninput = () => go(Number(scrubber.value));
byId("machine").addEventListener("scroll", drawArrows, true);
byId("machine").addEventListener("animationend", drawArrows);
addEventListener("resize", drawArrows);
document.title = byId("title").textContent = data.title;
// A link may end in `#step=12`.
go((Number(/step=(\d+)/.exec(location.hash)?.[1]) || 1) - 1);
