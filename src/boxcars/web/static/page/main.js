// The page holds one question: a view, a text, a dialect, perhaps a game file, and which odds to show.
// Every control changes that question, and `refresh` brings everything else into line with it.
import { all, announce, button, byId, download, el, show } from "../dom.js";
import { askEngine } from "../engine.js";
import { shortened } from "../format.js";
import { askRealDice } from "../real-dice.js";
import { letGo } from "./anchor.js";
import { showAudit } from "./audit.js";
import { Builder } from "./builder.js";
import { Draft, lastDraft, questionOf } from "./drafts.js";
import { showExamples } from "./examples.js";
import { mentions, originOf, renamed, rollsOwn, turnedToOwn, turnedToShipped } from "./games.js";
import { fromLink, toLink } from "./link.js";
import { drawHeadline, drawOdds, fileName } from "./odds.js";
import { playedGames, rememberGame } from "./picker.js";
import { recast, spell } from "./setup.js";
import {
  clearNotices,
  clearProblem,
  input,
  retype,
  showHints,
  showNotice,
  showProblem,
  showReading,
  showText,
} from "./text-box.js";
import { showThrow } from "./throws.js";
import { waitFor } from "./waiting.js";
import { Workbench } from "./workbench.js";

const TYPING_PAUSE = 200;
const DOUBLE_TAP = 400;
const CUT_LINK = "This link is cut short or damaged, so part of it cannot be read. Ask for it again.";

const question = { view: "roll", text: "", dialect: "", game: "", show: "", isCut: false, isEstimate: false };
const page = { question, change, type, run, isProgram };
const builder = new Builder(page);
const workbench = new Workbench(page);
let shipped = null;
/** The designer's game as last loaded: {file, game, origin, draft}. */
let own = null;
/** The file that came with a link or a draft, and so with a question of its own. */
let linkedFile = null;
let refreshing = new AbortController();
let throwing = new AbortController();
let lastThrow = { time: -Infinity };
/** The text that the page last put in the box by itself. Any other is the visitor's own work. */
let offeredText = "";
let hasFailed = false;
let linksAsked = 0;
let timer;

const body = () => ({
  text: question.text,
  dialect: question.dialect || null,
  game: question.game.trim() ? question.game : null,
});
const dialects = byId("dialect", HTMLSelectElement);
const dialectOption = (name) => [...dialects.options].find(({ value }) => value === name);
/** Whether the text is a program of several lines, and not a roll. */
function isProgram() {
  return Boolean(dialectOption(question.dialect)?.dataset.program);
}
const subject = () => (isProgram() ? "the program" : shortened(question.text));
const ask = (route, fields, signal) =>
  waitFor(askEngine(route, fields, signal), signal === refreshing.signal && cancel);
const isPassing = ({ status }) => status === 0 || status === 408 || status === 429 || status >= 500;

function type(changes) {
  return change(changes, { pause: "game" in changes ? 2 * TYPING_PAUSE : TYPING_PAUSE });
}

/** Before a step replaces a text that the visitor made, offer the way back to it. */
function putTextAside(replacement) {
  const { text, dialect, view } = question;
  const undo = () => {
    clearNotices("text");
    change({ text, dialect, view });
  };
  if (text.trim() && text !== offeredText && !replacement.includes(text))
    showNotice(
      "text",
      ["This replaced ", isProgram() ? "your program" : el("code", {}, shortened(text))],
      button("Bring it back", undo),
    );
  offeredText = replacement;
}

/** A step gets its own place in the browser's history; typing does not. */
function change(changes, { pause = 0, isStep = false } = {}) {
  if (isStep) history.pushState(null, "");
  if (isStep && "text" in changes) putTextAside(changes.text);
  // Odds are an estimate only for the one question that it was asked for.
  Object.assign(question, { isEstimate: false }, changes);
  showText(question.text);
  workbench.follow(question.game);
  showView();

  hasFailed = false;
  refreshing.abort();
  refreshing = new AbortController();
  const { signal } = refreshing;
  document.body.classList.add("stale");
  byId("answer").ariaBusy = "true";
  clearTimeout(timer);
  return new Promise((resolve) => (timer = setTimeout(() => resolve(refresh(signal)), pause)));
}

/** Give up on the question that is being worked out. */
function cancel() {
  refreshing.abort();
  showOdds(null);
  showProblem(
    { message: "You stopped this question." },
    retype,
    button("Ask again", () => change({ isEstimate: question.isEstimate })),
  );
}

function showView() {
  const { view, text } = question;
  dialects.value = question.dialect;
  document.body.dataset.view = view;
  document.body.classList.toggle("program", isProgram());
  byId("text-frame").classList.toggle("numbered", isProgram());
  input.enterKeyHint = isProgram() ? "enter" : "go";
  document.title = text ? `${shortened(text, 60)} · Boxcars` : "Boxcars";
  for (const part of all("[data-for]")) part.hidden = part.dataset.for !== view;
  for (const link of all("nav [data-view]")) link.ariaCurrent = link.dataset.view === view ? "page" : null;
}

async function writeLinks() {
  linksAsked += 1;
  const turn = linksAsked;
  const [roll, odds] = await Promise.all(["roll", "odds"].map((view) => toLink({ ...question, view })));
  if (turn !== linksAsked) return;
  const links = { roll, odds };
  for (const link of all("a[data-view]")) link.setAttribute("href", links[link.dataset.view]);
  history.replaceState({ draft: workbench.draft.key }, "", links[question.view]);
}

/** Bring the form and the workbench into line with the game file. False if it has a mistake. */
async function loadGames(signal) {
  if (!shipped) {
    const { games, dialects, time_units: timeUnits } = await ask("page/games", {}, signal);
    [shipped, page.timeUnits] = [games, timeUnits];
    const option = ({ name, title, is_program }, place) =>
      el("option", { value: place ? name : "", "data-program": is_program && "true" }, title);
    show(byId("dialect"), dialects.map(option));
    showView();
    workbench.offer(shipped);
    builder.offer(shipped, 0);
  }
  const file = body().game;
  const before = own;
  if (file !== (own?.file ?? null)) {
    try {
      const game = file && (await ask("page/games", { game: file }, signal)).games[0];
      own = game && { file, game, origin: originOf(game, shipped), draft: workbench.draft.key };
    } catch (error) {
      if (signal.aborted || isPassing(error)) throw error;
      workbench.showMistake(error);
      workbench.showBanner(null);
      return false;
    }
    const others = shipped.filter(({ name }) => name !== own?.game.name);
    builder.offer(own ? [own.game, ...others] : shipped, others.length + Boolean(own) - shipped.length);
  }
  workbench.showSound(own);
  workbench.showBanner(own);
  const isNew = own && own.game.name !== before?.game.name && (file !== linkedFile || !question.text.trim());
  if (isNew && !question.isCut) askOfOwn(before);
  return true;
}

/** Show the odds of a file that has just been opened, finished or renamed, unless the text rolls it already. */
function askOfOwn(before) {
  const { text } = question;
  if (!isProgram() && (rollsOwn(text, own) || (own.origin && mentions(text, own.origin)))) return;
  const isRenamed = before && !before.origin && mentions(text, before.game) && workbench.draft.key === before.draft;
  if (isRenamed) change({ text: renamed(text, before.game, own.game) });
  else change({ text: own.game.examples[0]?.text ?? firstText(own.game), dialect: "", view: "odds" }, { isStep: true });
}

const firstText = (game) => spell(recast(null, game.rolls[0], [game]), [game]).text;

function offerExamples() {
  const turned = (example) => ({ ...example, text: turnedToOwn(example.text, own) });
  const mine = own && { ...own.game, examples: own.game.examples.map(turned) };
  showExamples([mine, builder.game, ...shipped.slice(0, 2)], ({ text, view = question.view }) =>
    run({ text, view, dialect: "" }),
  );
}

async function refresh(signal) {
  let odds = null;
  try {
    if (!question.isCut) await writeLinks();
    workbench.keepQuestion();
    const isSound = await loadGames(signal);
    signal.throwIfAborted();
    offerExamples();
    if (question.isCut) throw new Error(CUT_LINK);
    if (!isSound) throw new Error("The game file has a mistake: see “Your own game”.");
    if (own) workbench.check(own, signal);
    const reading = question.text.trim() ? await ask("read", body(), signal) : { results: [] };
    showReading(reading.results);
    showHints(reading, retype);
    builder.follow(question.text, reading.results);
    workbench.suggest(builder.game);
    offerExamples();
    if (reading.results.length > 0) odds = await askOdds(signal);
  } catch (error) {
    if (signal.aborted) return;
    report(error, () => change({}));
  }
  showOdds(odds);
  if (odds && question.view === "odds" && !odds.estimate && !isProgram())
    showAudit(askEngine("audit", body(), signal), signal);
}

async function askOdds(signal) {
  const { view, text, isEstimate } = question;
  const fields = {
    ...body(),
    brief: view === "roll",
    estimate: isEstimate,
    shipped: own && !isProgram() ? turnedToShipped(text, own) : null,
  };
  try {
    const odds = await ask("page/odds", fields, signal);
    showHints(odds, retype);
    return odds;
  } catch (error) {
    if (signal.aborted) throw error;
    hasFailed = isPassing(error);
    const isHeavy = error.kind === "WorthEstimating";
    const estimate = () => run({ isEstimate: true });
    // The roll can still be thrown when its odds are out of reach, so that is no mistake in the Roll view.
    if (view === "odds")
      report(error, () => change({ isEstimate }), isHeavy && button("Estimate by simulation", estimate));
    return null;
  }
}

function readAs(name) {
  const { text, value } = dialectOption(name) ?? dialectOption("");
  return button(`Read it as ${text}`, () => {
    change({ dialect: value });
    input.focus(); // the button is about to go
  });
}

function report(error, retry, offer) {
  hasFailed ||= isPassing(error);
  builder.showProblem(error);
  const dialect = error.dialect && dialectOption(error.dialect);
  if (dialect) {
    const adopt = button(`Read it as ${dialect.text}`, () => run({ dialect: dialect.value, view: "odds" }), {
      class: "primary",
    });
    return showProblem({ message: `This looks like a program for ${dialect.text}.` }, retype, adopt);
  }
  showProblem(
    error,
    retype,
    offer,
    ...(error.dialects ?? []).map(readAs),
    isPassing(error) && button("Try again", retry),
    question.isCut && button("Go on without that part", () => change({ isCut: false }, { isStep: true })),
  );
}

function showOdds(odds) {
  document.body.classList.remove("stale");
  byId("answer").ariaBusy = "false";
  const headline = odds?.headline ?? { figure: "–", caption: "no odds" };
  show(byId("chance"), drawHeadline(headline)).classList.toggle("blank-chance", !question.text.trim());
  byId("chance").classList.toggle("long", byId("chance").firstChild.textContent.length > 6);
  const before = headline.shipped && el("span", { class: "was" }, `shipped: ${headline.shipped}`);
  workbench.showFigure(odds && [el("code", {}, subject()), " ", drawHeadline(headline), " ", before]);
  byId("csv", HTMLButtonElement).disabled = !odds;
  const isDrawn = odds && question.view === "odds";
  const choose = (name) => {
    question.show = name;
    writeLinks();
  };
  const askJoint = builder.jointText && (() => run({ text: builder.jointText }));
  const against = headline.shipped ? `, set against the shipped ${own.origin.title}` : "";
  const remark = own && rollsOwn(question.text, own) && `From a designer's file, “${own.game.name}”${against}.`;
  show(
    byId("odds"),
    isDrawn &&
      drawOdds({ text: subject(), isProgram: isProgram(), show: question.show, remark }, odds, {
        choose,
        saveSummary: () => saveCsv(true),
        askJoint,
      }),
  ).hidden = !isDrawn;
  byId("audit").hidden = true;
  if (isDrawn) announce(`${headline.figure} ${headline.caption}`);
}

/** Run what a button asks for, and show its failure beside the text. */
async function attempt(action) {
  const asked = JSON.stringify(body());
  try {
    if (question.isCut) throw new Error(CUT_LINK);
    if (!question.text.trim()) throw new Error("Type a roll first, or pick a game or an example.");
    await action(asked);
  } catch (error) {
    if (error.name === "AbortError" || asked !== JSON.stringify(body())) return;
    report(error, () => attempt(action));
    byId("problem").scrollIntoView({ block: "center" });
  }
}

async function throwDice(asked, isReal) {
  if (asked === lastThrow.asked && performance.now() - lastThrow.time < DOUBLE_TAP) return;
  lastThrow = { asked, time: performance.now() };
  // A slow throw gives way to the next one that is made.
  throwing.abort();
  const fields = body();
  throwing = new AbortController();
  const { signal } = throwing;
  const send = (faces) => ask("roll", { ...fields, faces }, isReal ? null : signal);
  const forecast = (faces, signal) => ask("page/forecast", { ...fields, faces }, signal);
  const answer = await (isReal ? askRealDice(send, send, forecast) : send()).catch((error) => {
    if (!signal.aborted) lastThrow.asked = null;
    throw error;
  });
  // The keypad's Done lies over the Roll button.
  if (isReal) lastThrow = { asked: answer && asked, time: performance.now() };
  if (!answer) return;
  if (asked === JSON.stringify(body())) {
    clearProblem();
    showReading(answer.results);
    showHints(answer, retype);
    if (builder.game) rememberGame(builder.game);
    if (hasFailed) change({});
  }
  showThrow(fields.text, answer.results, isReal);
}

const roll = () => attempt((asked) => throwDice(asked, false));

/** Put a question, and go straight to its answer. */
async function run(changes) {
  letGo();
  const refreshed = change({ ...changes, isCut: false }, { isStep: true });
  const { view } = question;
  await (view === "roll" ? roll() : refreshed);
  byId(view === "roll" ? "latest" : "odds").focus({ preventScroll: true });
  scrollTo(0, 0);
}

function saveCsv(summary) {
  const [text, estimate] = [subject(), question.isEstimate];
  const kind = [estimate ? "estimate" : "odds", summary && "summary"].filter(Boolean).join("-");
  return attempt(async () =>
    download(fileName(kind, text, "csv"), await ask("page/odds.csv", { ...body(), estimate, summary })),
  );
}

async function copyLink() {
  const link = new URL(await toLink(question), location.href).href;
  try {
    await navigator.clipboard.writeText(link);
  } catch {
    // There is no clipboard over plain HTTP, as on a home network.
    return prompt("Copy this link:", link);
  }
  announce("Link copied");
  show(byId("share"), "Copied");
  setTimeout(() => show(byId("share"), "Copy link"), 1500);
}

/** The bare address takes up the last draft, or else the last game. */
async function followLink() {
  const isBare = !location.hash;
  const resumed = isBare ? lastDraft() : null;
  const key = resumed?.key ?? history.state?.draft;
  linksAsked += 1; // a link that is still being written is for the place that was left
  clearTimeout(timer);
  const linked = await fromLink(location.hash);
  // The address has the file as it was when this step was left; its draft has the edits made since.
  const game = (key && new Draft("", key).stored?.file) || linked.game;
  linkedFile = game;
  clearNotices();
  workbench.take(game, game ? key : null);
  await change({ ...linked, game, ...(resumed && questionOf(resumed)) });
  const played = shipped?.find(({ name }) => name === playedGames()[0]);
  if (isBare && played && !question.text && !question.game) builder.start(played);
}

input.addEventListener("input", () => type({ text: input.value, isCut: question.isCut && Boolean(question.text) }));
input.addEventListener("keydown", (event) => {
  const startsLine = isProgram() ? !(event.ctrlKey || event.metaKey) : event.shiftKey;
  if (event.key !== "Enter" || event.isComposing || startsLine) return;
  event.preventDefault();
  if (question.view === "roll") roll();
  else change({});
});
dialects.addEventListener("change", () => change({ dialect: dialects.value }));
byId("throw").addEventListener("click", roll);
byId("real-dice").addEventListener("click", () => attempt((asked) => throwDice(asked, true)));
byId("try").addEventListener("click", () => run({ view: "roll" }));
byId("share").addEventListener("click", copyLink);
byId("csv").addEventListener("click", () => saveCsv(false));
for (const link of all("a[data-view]")) {
  link.addEventListener("click", (event) => {
    if (event.ctrlKey || event.metaKey || event.shiftKey) return;
    event.preventDefault();
    change({ view: link.dataset.view }, { isStep: link.dataset.view !== question.view });
    // A link in the dock has just hidden itself.
    all("nav [aria-current]")[0].focus();
  });
}
addEventListener("online", () => hasFailed && change({}));
addEventListener("popstate", followLink);
followLink();
