// The form's controls. Each edits one value in place, `owner[key]`, and then calls `changed`.
import { button, el, show } from "../dom.js";
import { capital } from "../format.js";
import { bare } from "./setup.js";

const NEW_MODIFIER = -1;
let made = 0;

// Square brackets would end a label early.
const asLabel = (typed) => typed.replaceAll("[", "(").replaceAll("]", ")").trim();

export const labelOf = ({ label }) => capital(label);

/** Radio buttons that look like one control. `options` is [[value, label]]. */
export function drawSwitch(name, options, chosen, choose) {
  const drawOne = ([value, label]) =>
    el(
      "label",
      {},
      el("input", { type: "radio", name, checked: value === chosen, onchange: () => choose(value) }),
      label,
    );
  return el("div", { class: "switch", role: "radiogroup", "aria-label": name }, options.map(drawOne));
}

function stepper(name, value, { min, max, default: usual, step = 1 }, set, attributes) {
  const input = el("input", {
    type: "number",
    value,
    min,
    max,
    step,
    placeholder: usual ?? "–",
    "aria-label": name,
    ...attributes,
  });
  const changed = () => set(input.value === "" ? null : input.valueAsNumber);
  const move = (by) => () => {
    const from = input.value === "" ? usual : input.valueAsNumber;
    input.value = Math.min(max ?? Infinity, Math.max(min ?? -Infinity, from == null ? (min ?? 0) : from + by));
    changed();
  };
  input.addEventListener("input", changed);
  const nudge = (sign, by, word) => button(sign, move(by), { "aria-label": `${word} ${name}` });
  return el("div", { class: "stepper" }, nudge("−", -1, "Lower"), input, nudge("+", 1, "Raise"));
}

export class Fields {
  #places = [];

  constructor(changed) {
    this.changed = changed;
  }

  set(owner, key, value) {
    if (value == null) delete owner[key];
    else owner[key] = value;
    this.changed();
  }

  /** Put a message beside the field of one value, and take away any other. */
  showProblem(span, message) {
    for (const { owner, key, note, control } of this.#places) {
      const isFaulty = owner === span?.owner && key === span.key;
      show(note, isFaulty && message);
      control.setAttribute("aria-invalid", isFaulty);
      if (isFaulty) note.closest("details")?.setAttribute("open", "");
    }
  }

  /** `draw(attributes)` gives the control, which must put them on its input. */
  #field(owner, key, label, help, draw) {
    made += 1;
    const id = `field-${made}`;
    const note = el("p", { id: `${id}-problem`, class: "error small" });
    const node = el(
      "div",
      { class: "field" },
      label && el("label", { for: id }, label),
      draw({ id, "aria-describedby": `${id}-problem ${id}-help` }),
      note,
      el("p", { id: `${id}-help`, class: "muted help" }, help),
    );
    this.#places.push({ owner, key, note, control: node.querySelector(`#${id}`) });
    return node;
  }

  /** `beside` is another control for the same row. */
  number(owner, key, parameter, beside) {
    const { names, optional, help } = parameter;
    const label = labelOf(parameter);
    return this.#field(owner, key, label, help, (attributes) => {
      const set = (number) => {
        named.value = number ?? "";
        if (named.selectedIndex < 0) named.value = "";
        this.set(owner, key, number);
      };
      const counter = stepper(label, owner[key], parameter, set, attributes);
      const onchange = ({ target }) => {
        counter.querySelector("input").value = target.value;
        set(target.value === "" ? null : Number(target.value));
      };
      const options = Object.entries(names ?? {}).map(([word, number]) =>
        el("option", { value: number, selected: number === owner[key] }, word.replaceAll("-", " ")),
      );
      const none = el("option", { value: "", hidden: !optional }, optional ? "not set" : "–");
      const named = el("select", { "aria-label": `${label} by name`, onchange }, none, options);
      return el("div", { class: "number" }, counter, options.length > 0 && named, beside);
    });
  }

  /** A number of which only some values exist, such as the size of a die. */
  listed(owner, key, parameter) {
    const { values, names, optional, default: usual, help } = parameter;
    const onchange = ({ target }) => this.set(owner, key, target.value === "" ? null : Number(target.value));
    const wordFor = (value) => Object.keys(names).find((word) => names[word] === value) ?? String(value);
    const option = (value) => el("option", { value, selected: value === (owner[key] ?? usual) }, wordFor(value));
    return this.#field(owner, key, labelOf(parameter), help, (attributes) =>
      el("select", { onchange, ...attributes }, optional && el("option", { value: "" }, "not set"), values.map(option)),
    );
  }

  choice(owner, key, parameter) {
    const { choices, choice_labels: labels, default: usual, help } = parameter;
    const onchange = ({ target }) => this.set(owner, key, target.value === usual ? null : target.value);
    const option = (value) =>
      el(
        "option",
        { value, selected: value === (owner[key] ?? usual) },
        labels[value] ?? capital(value.replaceAll("-", " ")),
      );
    return this.#field(owner, key, labelOf(parameter), help, (attributes) =>
      el("select", { onchange, ...attributes }, choices.map(option)),
    );
  }

  text(owner, key, parameter) {
    const oninput = ({ target }) => this.set(owner, key, target.value.trim() || null);
    const plain = { class: "notation", autocapitalize: "none", autocomplete: "off", spellcheck: "false" };
    return this.#field(owner, key, labelOf(parameter), parameter.help, (attributes) =>
      el("input", { value: bare(owner[key]), placeholder: parameter.default, oninput, ...plain, ...attributes }),
    );
  }

  /** What the result calls one side of a contest. */
  name(member) {
    const oninput = ({ target }) => this.set(member, "name", asLabel(target.value) || null);
    return this.#field(member, "name", "Name", null, (attributes) =>
      el("input", { value: member.name, placeholder: "Optional", autocomplete: "off", oninput, ...attributes }),
    );
  }

  flag(owner, key, parameter) {
    const onchange = ({ target }) => this.set(owner, key, target.checked);
    const box = el("input", { type: "checkbox", checked: Boolean(owner[key]), onchange });
    return el("label", { class: "chip", title: parameter.help }, box, labelOf(parameter));
  }

  parameter(call, parameter) {
    const { name, type } = parameter;
    // A number that was typed as dice has no place in a stepper.
    const isPlain =
      ["flag", "choice"].includes(type) || (type === "number" && typeof call.arguments[name] !== "string");
    if (isPlain && parameter.values.length > 0) return this.listed(call.arguments, name, parameter);
    return this[isPlain ? type : "text"](call.arguments, name, parameter);
  }

  modifiers({ modifiers }) {
    const drawRow = (modifier) => {
      const oninput = ({ target }) => this.set(modifier, "label", asLabel(target.value));
      const remove = () => {
        modifiers.splice(modifiers.indexOf(modifier), 1);
        row.remove();
        add.focus();
        this.changed();
      };
      const row = this.#field(modifier, "value", null, null, (attributes) =>
        el(
          "div",
          { class: "modifier" },
          typeof modifier.value === "string"
            ? el("code", attributes, modifier.value)
            : stepper(
                "Modifier",
                modifier.value,
                { default: 0, min: null, max: null },
                (value) => this.set(modifier, "value", value),
                attributes,
              ),
          el("input", { value: modifier.label, placeholder: "Why?", "aria-label": "Reason for the modifier", oninput }),
          button("×", remove, { class: "quiet", "aria-label": "Remove modifier" }),
        ),
      );
      return row;
    };
    const onclick = () => {
      modifiers.push({ value: NEW_MODIFIER });
      add.before(drawRow(modifiers.at(-1)));
      this.changed();
    };
    const add = button("Add a modifier", onclick, { class: "add" });
    return el("div", { class: "stack modifiers" }, modifiers.map(drawRow), add);
  }
}
