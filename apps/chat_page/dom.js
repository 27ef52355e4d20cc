// Making the page's elements.

export const $ = (selector) => document.querySelector(selector);

/** A new element. A string among the children stays text. */
export function make(tag, properties, ...children) {
  const element = Object.assign(document.createElement(tag), properties);
  element.append(...children);
  return element;
}

const DOUBLE_CLICK = 1500;  // Milliseconds between the clicks of a very slow double click.
const GLANCE = 500;
let lastClick = -Infinity;
addEventListener("click", ({ target }) => {
  if (target.closest("button")) lastClick = performance.now();
}, { capture: true });

/** A button that waits a moment before it works. It may appear under the pointer, and must not
 *  take a click that was meant for the button that was there before. */
export function button(label, action) {
  const element = make("button", { type: "button" }, label);
  element.setAttribute("aria-disabled", "true");  // Unlike `disabled`, it keeps the focus.
  const delay = Math.max(GLANCE, lastClick + DOUBLE_CLICK - performance.now());
  setTimeout(() => element.removeAttribute("aria-disabled"), delay);
  element.onclick = () => element.hasAttribute("aria-disabled") || action();
  return element;
}

/** If the focus was on something that has gone or is disabled, move it to `target`. */
export function rescueFocus(target) {
  const focused = document.activeElement;
  if (focused === document.body || focused.disabled || !focused.getClientRects().length) {
    target.focus({ preventScroll: true });
  }
}
