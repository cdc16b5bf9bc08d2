// A designer's own game: its file, its drafts, its mistakes and its examples.
import { all, button, byId, download, el, show } from "../dom.js";
import { askEngine } from "../engine.js";
import { readFile } from "../files.js";
import { capital, plural } from "../format.js";
import { request } from "../http.js";
import { bringIntoView } from "./anchor.js";
import { allDrafts, closeDraft, Draft, deleteDraft, questionOf } from "./drafts.js";
import { editor, lines, markMistake, placeOf } from "./editor.js";
import { mentions, renamed, rollsOwn, turnedToOwn } from "./games.js";
import { clearNotices, drawProblem, showNotice } from "./text-box.js";

const section = byId("game-file", HTMLDetailsElement);
const origins = byId("game-origin", HTMLSelectElement);
const draftName = byId("draft-name", HTMLInputElement);

/** A key at the top of a file. It is read here because a file with a mistake has a name too. */
const keyIn = (file, key) =>
  file.split(/^\s*\[/m)[0].match(new RegExp(`^\\s*${key}\\s*=\\s*["']([^"'\\n]+)`, "m"))?.[1];

export class Workbench {
  draft = new Draft("");
  #shipped = [];
  #faultyLine = null;

  /** `page` has the `question`, and the ways to alter it: `change`, `type` and `run`. */
  constructor(page) {
    this.page = page;
    let replacesMost = false;
    editor.addEventListener("beforeinput", () => {
      replacesMost = editor.selectionEnd - editor.selectionStart > editor.value.length / 2;
    });
    editor.addEventListener("input", () => {
      // What is pasted over a draft starts another, so that the first is not lost.
      if (replacesMost) this.take(editor.value);
      this.#edit(editor.value, page.type);
    });
    const chooser = byId("game-chooser", HTMLInputElement);
    chooser.onchange = async () => {
      try {
        if (chooser.files.length > 0) this.#open(await readFile(chooser.files[0]));
      } catch (error) {
        show(byId("game-problem"), drawProblem(error)).inert = false;
      }
      chooser.value = "";
    };
    byId("game-open").onclick = () => chooser.click();
    origins.onchange = () => this.#labelCopy();
    byId("game-copy").onclick = () => this.#copyShipped();
    byId("game-new").onclick = () => this.#openCopy(`starters/${byId("game-starter", HTMLSelectElement).value}`);
    byId("game-close").onclick = () => {
      closeDraft();
      this.#open("");
    };
    byId("game-save").onclick = () =>
      download(`${keyIn(editor.value, "name") ?? "game"}.toml`, new Blob([editor.value]));
    draftName.onchange = () => this.#save(draftName.value.trim() ? { name: draftName.value.trim() } : {});
    byId("draft-copy").onclick = () => {
      this.draft = this.draft.copy();
      this.#edit(editor.value);
      draftName.select();
    };
    addEventListener("storage", () => this.#showDrafts());
    addEventListener("beforeunload", (event) => this.draft.isAtRisk && event.preventDefault());
  }

  offer(shipped) {
    this.#shipped = shipped;
    show(
      origins,
      shipped.map(({ name, title }) => el("option", { value: name }, title)),
    );
    this.#labelCopy();
  }

  /** Have the shipped game that is being rolled ready to be copied. */
  suggest(game) {
    if (!this.#shipped.includes(game)) return;
    origins.value = game.name;
    this.#labelCopy();
  }

  get #chosen() {
    return this.#shipped[origins.selectedIndex];
  }

  #labelCopy() {
    show(byId("game-copy"), `Edit ${this.#chosen.title}`).disabled = false;
  }

  #copyShipped() {
    const game = this.#chosen;
    const isRolled = !this.page.isProgram() && mentions(this.page.question.text, game);
    return this.#openCopy(`games/${game.name}`, isRolled ? {} : { text: game.examples[0].text, dialect: "" });
  }

  /** Open one of the files that come with the page, unless the editor has been typed in meanwhile. */
  async #openCopy(path, changes) {
    const before = editor.value;
    try {
      const file = await (await request(new URL(`../${path}.toml`, import.meta.url))).text();
      if (editor.value === before) this.#open(file, changes);
    } catch (error) {
      show(byId("game-problem"), drawProblem(error)).inert = false;
    }
  }

  /** Take up another file, and say where the last one has gone. */
  take(file, key) {
    const left = this.draft;
    this.draft = new Draft(file, key);
    if (file) section.open = true;
    if (left.stored && left.key !== this.draft.key) {
      const reopen = button("Open it", () => this.#resume(left.key));
      showNotice("draft", `Your draft “${left.stored.name}” is kept in this browser.`, reopen);
    }
    this.#showDrafts();
  }

  #open(file, changes, key) {
    if (this.draft.isAtRisk && !confirm("Your edits are not stored anywhere. Leave them?")) return;
    // A textarea has only one kind of line end.
    const game = file.replace(/\r\n?/g, "\n");
    clearNotices("draft");
    this.take(game, key);
    this.page.change({ ...changes, game, isCut: false }, { isStep: true });
    if (game) bringIntoView(byId("game-frame"));
  }

  #resume(key) {
    const { stored } = new Draft("", key);
    if (!stored) return;
    this.#open(stored.file, stored.text && questionOf(stored), key);
    this.#save({});
  }

  #edit(game, change = this.page.change) {
    change({ game, isCut: false });
    if (game.trim()) this.#save({ file: game });
  }

  #save(changes) {
    const { question } = this.page;
    const title = keyIn(question.game, "title") ?? keyIn(question.game, "name") ?? "Draft";
    this.draft.save(title, { ...questionOf(question), ...changes });
    this.#showDrafts();
  }

  /** Store the question with the open draft, so that coming back restores both. */
  keepQuestion() {
    const { stored } = this.draft;
    const { question } = this.page;
    const isChanged = stored && JSON.stringify(questionOf(stored)) !== JSON.stringify(questionOf(question));
    if (isChanged && stored.file === question.game) this.#save({});
  }

  #showDrafts() {
    const drafts = allDrafts();
    const drawOne = ({ key, name, time }) => {
      const remove = () => {
        if (!confirm(`Delete the draft “${name}” for good?`)) return;
        deleteDraft(key);
        this.#showDrafts();
        editor.focus();
      };
      const when = new Date(time).toLocaleString([], { dateStyle: "medium", timeStyle: "short" });
      return el(
        "li",
        {},
        button([el("b", {}, name), " ", el("span", { class: "small" }, when)], () => this.#resume(key), {
          "aria-pressed": String(key === this.draft.key),
        }),
        button("×", remove, { class: "quiet", "aria-label": `Delete ${name}` }),
      );
    };
    const place = all("#draft-list button").findIndex((each) => each.matches(":focus"));
    show(byId("draft-list"), drafts.map(drawOne)).querySelectorAll("button")[place]?.focus();
    byId("drafts").hidden = drafts.length === 0;
    show(byId("draft-count"), plural(drafts.length, "draft")).hidden = drafts.length === 0;
    draftName.value = this.draft.stored?.name ?? "";
    byId("draft-risk").hidden = !this.draft.isAtRisk;
  }

  /** Follow the question at once, before the server has said anything of it. */
  follow(file) {
    byId("game-tools").hidden = !file;
    if (file === this.drawn) return;
    this.drawn = file;
    lines.show(file);
    // What was said of the last text must not be acted on.
    byId("game-problem").inert = byId("game-examples").inert = true;
  }

  #showState(word, tone) {
    Object.assign(show(byId("game-state"), word), { hidden: !word, className: `badge ${tone}` });
    editor.setAttribute("aria-invalid", String(tone === "bad"));
    byId("game-problem").inert = false;
  }

  showSound(own) {
    this.#faultyLine = null;
    this.#showState(own?.game.title, "good");
    show(byId("game-problem"));
    show(
      byId("game-warnings"),
      own?.game.warnings.map((warning) => el("p", { class: "notice" }, warning)),
    );
    if (!own) show(byId("game-examples"));
  }

  showMistake(error) {
    const [file, at] = [editor.value, placeOf(error)];
    const applyFix = (fix) => {
      lines.retype(file.slice(0, at) + fix + file.slice(at + error.text.length));
      lines.goTo(this.#faultyLine);
    };
    this.#faultyLine = markMistake(error);
    this.#showState("Has a mistake", "bad");
    show(byId("game-problem"), drawProblem(error, { applyFix: at !== null && applyFix, hasExcerpt: true }));
    show(byId("game-examples"));
    show(byId("game-warnings"));
    section.open = true;
  }

  /** The strip above the editor: the key figure, or else the way to the mistake. */
  showFigure(content) {
    const line = this.#faultyLine;
    show(byId("game-figure"), line ? button(`Mistake in line ${line}`, () => lines.goTo(line)) : content);
  }

  /** Say, beside the roll's text, that a designer's game is in use, and whether the text rolls it. */
  showBanner(own) {
    const { text, game: file } = this.page.question;
    const seeFile = () => {
      section.open = true;
      section.scrollIntoView();
      section.querySelector("summary").focus();
    };
    const { game, origin } = own ?? {};
    const turned = own ? turnedToOwn(text, own) : text;
    const words =
      turned !== text
        ? `This roll uses the shipped ${origin.title}, not the file “${game.name}”.`
        : own && (origin ? `${game.title}, changed from the shipped ${origin.title}.` : `${game.title}, from a file.`);
    show(
      byId("edited"),
      el(
        "p",
        {},
        el("b", {}, own && !origin ? "Own game. " : "Edited game. "),
        words,
        " ",
        button("See the file", seeFile, { class: "link" }),
      ),
      turned !== text &&
        button(["Use ", el("code", {}, turned)], () => this.page.change({ text: turned }), { class: "fix" }),
    ).hidden = !file.trim();
  }

  /** Run the file's examples, and list those that no longer hold. */
  async check(own, signal) {
    const file = editor.value;
    const panel = byId("game-examples");
    if (file === this.checked && !panel.inert && panel.hasChildNodes()) return;
    const content = await askEngine("page/examples", { game: file }, signal).then(
      ({ examples, unplayable }) => [
        unplayable.map((fault) => el("p", { class: "error" }, fault)),
        this.#drawExamples(examples, own, file),
      ],
      (error) => el("p", { class: "muted small" }, `The examples were not run. ${error.message}`),
    );
    if (signal.aborted) return;
    this.checked = file;
    show(panel, content).inert = false;
  }

  #drawExamples(examples, own, file) {
    if (examples.length === 0) return el("p", { class: "muted small" }, "This file has no examples to run.");
    const strays = examples.filter(({ text }) => own.origin && !rollsOwn(text, own) && mentions(text, own.origin));
    if (strays.length > 0) {
      const turn = (line, key, text) =>
        strays.some((stray) => stray.text === text) ? key + renamed(text, own.origin, own.game) : line;
      const fix = () => lines.retype(file.replace(/(\btext\s*=\s*["'])([^"'\n]*)/g, turn));
      return [
        el(
          "p",
          {},
          `${plural(strays.length, "example still rolls", "examples still roll")} the shipped ${own.origin.title}.`,
        ),
        button(`Make them roll ${own.game.name}`, fix, { class: "fix" }),
      ];
    }
    const broken = examples.filter(({ faults }) => faults.length > 0);
    const drawOne = ({ text, faults }) =>
      el(
        "li",
        {},
        button(el("code", {}, text), () => this.page.run({ text, view: "odds" }), { class: "fix" }),
        el("p", {}, faults.map(capital).join(" ")),
      );
    const all = plural(examples.length, "example");
    const why = own.origin
      ? `They were worked out for the shipped ${own.origin.title}, so this is what your change does. Rewrite them once you are happy with it.`
      : "If you changed a rule, this is what the change does. If not, check the rule and the example.";
    return broken.length === 0
      ? el("p", { class: "holds" }, examples.length > 1 ? `All ${all} hold.` : "The example holds.")
      : [
          el(
            "p",
            {},
            el("b", {}, `${broken.length} of ${all} ${broken.length > 1 ? "come" : "comes"} out differently.`),
            " ",
            why,
          ),
          el("ul", {}, broken.map(drawOne)),
        ];
  }
}
