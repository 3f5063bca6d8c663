// One sentence about a term, shown on hover, on focus and on a tap.
import { html } from "./marks.js";

const EDGE = 8;
const tip = Object.assign(html("div", "fs-hint"), { role: "tooltip", hidden: true });

function show({ target }) {
  const term = target.closest?.("[data-hint]");
  tip.hidden = !term;
  if (!term) return;
  tip.textContent = term.dataset.hint;
  document.body.append(tip);
  const { left, bottom } = term.getBoundingClientRect();
  const x = Math.max(EDGE, Math.min(left, document.documentElement.clientWidth - tip.offsetWidth - EDGE));
  tip.style.translate = `${Math.round(x)}px ${Math.round(bottom + 4)}px`;
}

for (const type of ["pointerover", "focusin"]) document.addEventListener(type, show);
document.addEventListener("keydown", () => (tip.hidden = true));
document.addEventListener("scroll", () => (tip.hidden = true), true);

export function explain(node, sentence) {
  if (!sentence) return node;
  node.dataset.hint = node.ariaDescription = sentence;
  node.tabIndex = 0;
  return node;
}
