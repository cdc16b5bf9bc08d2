// On a phone the answer lies above the form and the editor, and its height changes with each edit.
// This keeps the card that is being worked in from moving under the finger.
import { byId } from "../dom.js";

let anchor = null;
let scrolled = scrollY;
const topOf = (card) => card.getBoundingClientRect().top + scrollY;

function hold({ target }) {
  const card = target.closest?.("#builder, #extras");
  anchor = card && { card, top: topOf(card) };
}

const observer = new ResizeObserver(() => {
  if (!anchor) return;
  const [before, top] = [anchor.top, topOf(anchor.card)];
  anchor.top = top;
  const wasInView = before < scrolled + innerHeight && before + anchor.card.offsetHeight > scrolled;
  if (!wasInView || scrolled <= 0 || top === before) return;
  scrolled += top - before;
  scrollTo(scrollX, scrolled);
});

/** Scroll to a part of a card, and hold it there while the answer above it arrives. */
export function bringIntoView(part) {
  part.scrollIntoView({ block: "nearest" });
  scrolled = scrollY;
  hold({ target: part });
}

export const letGo = () => (anchor = null);

for (const id of ["question", "throws", "answer", "builder"]) observer.observe(byId(id));
for (const name of ["pointerdown", "focusin"]) addEventListener(name, hold);
addEventListener("scroll", () => (scrolled = scrollY));
