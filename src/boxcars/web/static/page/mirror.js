// A textarea cannot mark part of itself or number its lines, so a copy of its text lies behind it and does.
// The copy also makes the box grow with its text.
import { el, show } from "../dom.js";

/** The server counts code points, which JavaScript's indices do not. */
export const indexIn = (text, points) => [...text].slice(0, points).join("").length;

export class Mirror {
  /** `frame` is the element that scrolls, round the `copy` and its `box`. */
  constructor(box, copy, frame) {
    this.box = box;
    this.copy = copy;
    this.frame = frame;
  }

  /** Change the text as typing would, so that Ctrl-Z undoes it. Only this old command does that. */
  retype(text) {
    const { box } = this;
    const most = Math.min(text.length, box.value.length);
    let [start, end] = [0, 0];
    while (start < most && text[start] === box.value[start]) start += 1;
    while (start + end < most && text.at(-1 - end) === box.value.at(-1 - end)) end += 1;
    box.focus({ preventScroll: true });
    box.setSelectionRange(start, box.value.length - end);
    document.execCommand("insertText", false, text.slice(start, text.length - end));
  }

  /** Show a text, with no mark. */
  show(text) {
    if (this.box.value !== text) this.box.value = text; // setting the same value would move the caret
    const [lines, drawn] = [this.box.value.split("\n"), [...this.copy.children]];
    const isSame = (node, line) => node.textContent === line && !node.className;
    // Only the lines between an unchanged start and an unchanged end are drawn again.
    let [start, end] = [0, 0];
    const most = Math.min(lines.length, drawn.length);
    while (start < most && isSame(drawn[start], lines[start])) start += 1;
    while (start + end < most && isSame(drawn.at(-1 - end), lines.at(-1 - end))) end += 1;
    for (const node of drawn.slice(start, drawn.length - end)) node.remove();
    const fresh = document.createDocumentFragment();
    for (const line of lines.slice(start, lines.length - end)) fresh.append(el("div", {}, line));
    this.copy.insertBefore(fresh, this.copy.children[start] ?? null);
    this.box.scrollTop = 0; // it may have scrolled within itself before the copy made room
  }

  startOf(line) {
    return this.box.value.split("\n", line - 1).reduce((sum, each) => sum + each.length + 1, 0);
  }

  lineAt(index) {
    return this.box.value.slice(0, index).split("\n").length;
  }

  #node(line) {
    return this.copy.children[line - 1] ?? this.copy.lastChild;
  }

  markLine(line) {
    this.#node(line).className = "faulty";
  }

  /** Mark the text between two indices, as far as the end of its line. Gives that line's number. */
  mark(start, end) {
    const line = this.lineAt(start);
    const text = this.box.value.split("\n")[line - 1];
    const [from, to] = [start, end].map((index) => index - this.startOf(line));
    show(
      this.#node(line),
      text.slice(0, from),
      el("mark", {}, text.slice(from, to) || " "),
      text.slice(Math.max(to, from + 1)),
    );
    this.markLine(line);
    return line;
  }

  goTo(line) {
    this.box.setSelectionRange(this.startOf(line), this.startOf(line));
    this.box.focus({ preventScroll: true });
    this.frame.scrollTop = this.#node(line).offsetTop - this.frame.clientHeight / 2;
    this.frame.scrollIntoView({ block: "nearest" });
  }
}
