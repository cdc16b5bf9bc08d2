// A form made from a game's parameters. It writes the roll's text, and the server's reading of any text
// fills it in again.
import { button, byId, el, show } from "../dom.js";
import { drawSwitch, Fields, labelOf } from "./fields.js";
import { indexIn } from "./mirror.js";
import { Picker } from "./picker.js";
import { allows, findRoll, firstCall, recast, reformed, setupOf, spell } from "./setup.js";

const FORMS = Object.entries({ single: "Alone", opposed: "Opposed", team: "Team", cumulative: "Task" });
const MOST_MEMBERS = 20;
const COUNT = { label: "How many", min: 1 };
const GOAL = { label: "Goal", min: 1, help: "What the rolls must add up to. Everyone rolls in every round." };
const WITHIN = { label: "Rounds allowed", min: 1, help: "Left empty, the task goes on until it is done." };
const EVERY = { label: "Time of a round", min: 0, step: "any" };

const fold = (title, content, open) =>
  el("details", { open }, el("summary", {}, title), el("div", { class: "stack" }, content));

/** What the result calls the rollers of one entry of a team: "Member 1", or "Members 4 and 5". */
function membersAt(team, place) {
  const first = team.slice(0, place).reduce((sum, { count }) => sum + (count ?? 0), 1);
  const last = first + (team[place].count ?? 1) - 1;
  return last <= first ? `Member ${first}` : `Members ${first} ${last === first + 1 ? "and" : "to"} ${last}`;
}

export class Builder {
  #games = [];
  #setup = null;
  #written = null;
  #fields = null;
  #picker = new Picker((game) => this.start(game));

  /** `page` has the `question`, and the ways to alter it, `change` and `type`, and the `timeUnits`. */
  constructor(page) {
    this.page = page;
  }

  /** The game of the roll in the form. */
  get game() {
    return this.#first.game;
  }

  /** The text for the joint odds of the roll's tallies, if it has several. */
  get jointText() {
    const { roll } = this.#first;
    const hasSeveral = this.#setup?.form === "single" && roll.tallies.length > 1;
    return hasSeveral ? `joint(${spell({ ...this.#setup, comment: null }, this.#games).text})` : null;
  }

  get #first() {
    const { team = [], opponent } = this.#setup ?? {};
    return findRoll(this.#games, [...team, opponent].find((member) => member?.call)?.call);
  }

  offer(games, ownCount) {
    this.#games = games;
    this.#written = null;
    this.#picker.offer(games, ownCount);
    this.#draw(this.#setup);
  }

  /** Follow the text, unless the form wrote it: drawing again would take the focus from under a finger. */
  follow(text, results) {
    this.#fields?.showProblem(null);
    if (text === this.#written?.text) return;
    this.#written = null;
    const setup = setupOf(results);
    if (JSON.stringify(setup) !== JSON.stringify(this.#setup)) this.#draw(setup);
  }

  /** Show a mistake in the text beside the field that wrote it. */
  showProblem(error) {
    if (!this.#written || error.text !== this.#written.text) return;
    const at = indexIn(error.text, error.start);
    this.#fields.showProblem(
      this.#written.spans.find(({ start, end }) => start <= at && at <= end),
      error.message,
    );
  }

  /** Turn to a game. The people of a contest stay. */
  start(game) {
    if (game === this.game) return;
    this.#draw(recast(this.#setup, game.rolls[0], this.#games));
    this.#write((changes) => this.page.change({ ...changes, dialect: "" }, { isStep: true }));
  }

  #write(change = this.page.type) {
    this.#written = spell(this.#setup, this.#games);
    change({ text: this.#written.text });
    if (["team", "cumulative"].includes(this.#setup.form)) {
      const { team } = this.#setup;
      const legends = byId("options").querySelectorAll(".member > legend");
      for (const place of team.keys()) show(legends[place], membersAt(team, place));
    }
  }

  /** Draw a change to the form's own shape, and put the focus back. A step is one that leaves entries out. */
  #reshape(setup, focus, isStep = false) {
    this.#draw(setup);
    this.#write((changes) => this.page.change(changes, { isStep }));
    [...byId("options").querySelectorAll(focus)].at(-1)?.focus();
  }

  #draw(setup) {
    const members = setup ? [...setup.team, setup.opponent] : [];
    const fits =
      members.length <= MOST_MEMBERS && members.every((each) => !each?.call || findRoll(this.#games, each.call).roll);
    this.#setup = fits ? setup : null;
    this.#fields = new Fields(() => this.#write());
    this.#picker.mark(this.game);
    const hint = el("p", { class: "muted small" }, "Pick a game to start a roll from its options.");
    show(byId("options"), this.#setup ? this.#form() : hint);
  }

  #form() {
    const setup = this.#setup;
    const { game, roll } = this.#first;
    const newMember = () => ({ call: roll && firstCall(roll), text: setup.team[0].text, count: 1 });
    const reform = (form) => {
      const next = reformed(setup, form, newMember);
      this.#reshape(next, ".switch :checked", next.team.length < setup.team.length);
    };
    const forms = FORMS.filter(([form]) => form === setup.form || allows(roll, form));
    return [
      forms.length > 1 && drawSwitch("Who rolls", forms, setup.form, reform),
      game?.rolls.length > 1 && this.#rollChoice(game, roll),
      roll?.help && el("p", { class: "muted small" }, roll.help),
      setup.form === "single" ? this.#member(setup.team[0], true) : this.#contest(newMember),
      game && drawAbout(game, roll),
    ];
  }

  #rollChoice(game, current) {
    const onchange = ({ target }) =>
      this.#reshape(recast(this.#setup, game.rolls[target.selectedIndex], this.#games), "#roll-choice", true);
    const options = game.rolls.map((roll) =>
      el("option", { value: roll.name, selected: roll === current }, roll.label),
    );
    return el(
      "label",
      { class: "field" },
      el("span", {}, "Kind of roll"),
      el("select", { id: "roll-choice", onchange }, options),
    );
  }

  /** In a contest, all but the first field is folded away. */
  #member(member, isAlone) {
    const { call } = member;
    if (!call) return this.#fields.text(member, "text", { label: "Roll" });
    const { parameters, modifiers, start } = findRoll(this.#games, call).roll;
    const fields = (some) => some.map((each) => this.#fields.parameter(call, each));
    const isGiven = ({ name }) => name in call.arguments;
    const flags = parameters.filter(({ type }) => type === "flag");
    const main = parameters.filter((each, place) => !flags.includes(each) && (place === 0 || each.name in start));
    const others = parameters.filter((each) => !flags.includes(each) && !main.includes(each));
    const usual = [
      flags.length > 0 && el("div", { class: "flags" }, fields(flags)),
      modifiers && this.#fields.modifiers(call),
    ];
    if (!isAlone) {
      const isUsed = [...flags, ...others].some(isGiven) || call.modifiers.length > 0;
      return [
        fields(main),
        (modifiers || parameters.length > main.length) && fold("Options", [usual, fields(others)], isUsed),
      ];
    }
    // With flags on show, the rest are seldom needed; without, they are all that the roll has.
    return [
      fields(main),
      usual,
      others.length > 0 && fold("More options", fields(others), flags.length === 0 || others.some(isGiven)),
    ];
  }

  #contest(newMember) {
    const setup = this.#setup;
    const { form, team, opponent } = setup;
    const box = (name, ...content) => el("fieldset", { class: "member stack" }, el("legend", {}, name), content);
    const roller = (member) => [this.#member(member), member.call && this.#fields.name(member)];
    const drawMember = (member, place) => {
      const name = membersAt(team, place);
      const remove = () => this.#reshape({ ...setup, team: team.filter((each) => each !== member) }, "#add-member");
      const removal = team.length > 1 && button("Remove", remove, { class: "quiet", "aria-label": `Remove ${name}` });
      return box(name, this.#fields.number(member, "count", COUNT, removal), roller(member));
    };
    const add = () => this.#reshape({ ...setup, team: [...team, newMember()] }, "#add-member");
    return [
      form === "opposed"
        ? box("First", roller(team[0]))
        : [
            team.map(drawMember),
            button("Add a member", add, { id: "add-member", class: "add", disabled: team.length + 1 >= MOST_MEMBERS }),
          ],
      form === "cumulative"
        ? box("The task", this.#task())
        : box(form === "opposed" ? "Second" : "Opponent", roller(opponent)),
    ];
  }

  #task() {
    const [setup, fields] = [this.#setup, this.#fields];
    setup.every ??= { unit: "hour" };
    const { every } = setup;
    const onchange = ({ target }) => fields.set(every, "unit", target.value);
    const units = this.page.timeUnits.map((unit) =>
      el("option", { value: unit, selected: unit === every.unit }, `${unit}s`),
    );
    return [
      fields.number(setup, "goal", GOAL),
      fields.number(every, "amount", EVERY, el("select", { "aria-label": "Unit of time", onchange }, units)),
      fields.number(setup, "within", WITHIN),
    ];
  }
}

function drawAbout({ title, about, rulings, credit }, { parameters }) {
  const list = (items) =>
    items.length > 0 &&
    el(
      "ul",
      {},
      items.map((item) => el("li", {}, item)),
    );
  const flags = parameters.filter(({ type }) => type === "flag");
  const content = el(
    "div",
    { class: "stack small about" },
    el("p", {}, about),
    list(flags.map((flag) => [el("b", {}, labelOf(flag)), flag.help && `: ${flag.help}`])),
    rulings.length > 0 && el("p", {}, el("b", {}, "Rulings"), ", where the game's own text is silent:"),
    list(rulings),
    el("p", { class: "muted" }, credit),
  );
  return fold(`About ${title}`, content);
}
