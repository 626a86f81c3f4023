"use strict";
// The page's data, and two helpers. These four scripts are joined into one, in the order that `mod.rs` gives.

/** @typedef {[text: string, source: number, instruction: number]} Line An instruction of -1 marks a heading. */
/** @typedef {[template: string, source: number, instruction: number, pops: number, pushes: number]} Site */
/** @typedef {[method: number, firstCell: number, depth: number, caller: number, callerLine: number]} Frame */

/**
 * @typedef {object} Run The tables of `timeline.rs`.
 * @property {number[]} steps Six numbers for each: site, frame, stack before, stack after, changes, length of output.
 * @property {Site[]} sites
 * @property {number[]} changes Three numbers for each: cell, old, new.
 * @property {Frame[]} frames
 * @property {{name: string, variables: string[]}[]} methods
 * @property {string[]} texts
 * @property {number[]} referents For each text, the object that it refers to, or 0.
 * @property {number[]} stacks Two numbers for each: the text on top, and the stack beneath.
 * @property {[title: number, parts: [name: number, value: number][]][]} objects
 * @property {Record<number, number>} objectCells
 * @property {number} cellCount
 * @property {string} output
 * @property {string} ending
 */

/**
 * @typedef {object} Data
 * @property {string} title
 * @property {{source: Line[], lowered: {name: string, lines: Line[]}[], il: Line[], cranelift: Line[], machine: Line[]}} panes
 * @property {Run} run
 */

/** @param {string} id */
function byId(id) {
  return /** @type {HTMLElement} */ (document.getElementById(id));
}

/**
 * Strings become text nodes, never markup.
 * @param {string} tag
 * @param {string} className
 * @param {(Node | string)[]} children
 */
function element(tag, className, ...children) {
  const made = document.createElement(tag);
  made.className = className;
  made.append(...children);
  return made;
}

/** @type {Data} */
const data = JSON.parse(byId("data").textContent ?? "");
