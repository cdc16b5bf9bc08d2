// Editing a character, and taking a sheet in and out as a file.
import { button, download, el } from "../dom.js";
import { readFile } from "../files.js";
import { capital } from "../format.js";
import { kept } from "./kept.js";
import {
  complain,
  confirm,
  crossButton,
  field,
  form,
  numberInput,
  openDialog,
  redraw,
  stepper,
  submitButton,
  textInput,
} from "./widgets.js";

const ALL = "All rolls";
const MAX_FILE_BYTES = 128_000;
// Over a wider range, stepping is slower than typing.
const MOST_STEPS = 20;

// Each editor gives {nodes, value()}.

function numberEditor(label, number, { min, max }) {
  if (max - min > MOST_STEPS) {
    const input = numberInput(number, min, max);
    return { nodes: el("label", { class: "row spread rating" }, label, input), value: () => input.valueAsNumber };
  }
  const amount = el("span");
  function step(by) {
    number += by;
    redraw(amount, stepper(label, number, step, { min, max }));
  }
  step(0);
  return { nodes: el("div", { class: "row spread" }, label, amount), value: () => number };
}

/** Rows that can be added and removed, each with a name. `controls(entry)` gives the rest of a row. */
function rowsEditor({ each, example }, entries, controls) {
  const node = el("div", { class: "stack" });
  const readers = new Set();
  function add(entry) {
    const name = textInput({ value: entry.name, maxlength: 40, placeholder: example });
    const rest = controls(entry);
    const read = () => ({ name: name.value.trim().split(/\s+/).join(" "), ...rest.value() });
    const remove = () => {
      readers.delete(read);
      row.remove();
    };
    const row = el(
      "div",
      { class: "entry", role: "group", "aria-label": each },
      field("Name", name),
      crossButton(`Remove this ${each}`, remove),
      el("div", { class: "pair" }, rest.nodes),
    );
    readers.add(read);
    node.append(row);
    return name;
  }
  entries.forEach(add);
  const adder = button(`Add ${/^[aeiou]/.test(each) ? "an" : "a"} ${each}`, () => add({}).focus(), { class: "add" });
  return { nodes: [node, adder], value: () => [...readers].map((read) => read()) };
}

/**
 * `choices()` gives {key, name} for each rating. A key stays the same while its name is edited, so an entry
 * that is tied to a rating follows it.
 */
function ratingsEditor(spec, ratings = {}) {
  if (spec.names.length) {
    const rows = spec.names.map((name) => [name, numberEditor(name, ratings[name] ?? spec.default, spec)]);
    const value = () => Object.fromEntries(rows.map(([name, row]) => [name, row.value()]));
    const choices = () => spec.names.map((name) => ({ key: name, name }));
    return {
      nodes: el(
        "div",
        { class: "ratings" },
        rows.map(([, row]) => row.nodes),
      ),
      choices,
      value,
    };
  }
  let added = 0;
  const rows = rowsEditor(
    spec,
    Object.entries(ratings).map(([name, number]) => ({ name, number })),
    (entry) => {
      const input = numberInput(entry.number ?? spec.default, spec.min, spec.max);
      // No name holds square brackets.
      const key = entry.name || `[${added++}]`;
      return { nodes: field("Rating", input), value: () => ({ key, number: input.valueAsNumber }) };
    },
  );
  function check() {
    const twice = rows
      .value()
      .map(({ name }) => name)
      .find((name, place, all) => all.indexOf(name) !== place);
    if (twice) throw new Error(`${spec.label} has ${twice} twice. Rename or remove one.`);
  }
  const value = () => Object.fromEntries(rows.value().map(({ name, number }) => [name, number]));
  return { nodes: rows.nodes, choices: rows.value, check, value };
}

/** The choice of the rating that an entry applies to. The player may add and rename ratings in this same visit. */
function tiePicker(spec, ratings, tied) {
  const node = el("select");
  // A rating that has been removed is still offered, so that the server can say what is left without one.
  const names = new Map();
  function nameOf(key) {
    for (const choice of ratings.choices()) names.set(choice.key, choice.name);
    return names.get(key) ?? key;
  }
  function offer(chosen) {
    const keys = new Set([...ratings.choices().map(({ key }) => key), chosen].filter(Boolean));
    redraw(
      node,
      !spec.picked && el("option", { value: "" }, ALL),
      [...keys].map((key) => el("option", { value: key }, nameOf(key))),
    );
    if (chosen) node.value = chosen;
    else node.selectedIndex = 0;
  }
  offer(tied);
  node.required = spec.picked;
  for (const kind of ["focus", "edited"]) node.addEventListener(kind, () => offer(node.value));
  return { node, value: () => (node.value ? nameOf(node.value) : null) };
}

function listEditor(layout, spec, entries = [], ratings) {
  const tie = spec.ratings && layout.field(spec.ratings).each;
  return rowsEditor(spec, entries, (entry) => {
    const rating = tie && tiePicker(spec, ratings, entry[tie]);
    const amount = spec.amount && numberInput(entry[spec.amount] ?? spec.default, spec.min, spec.max);
    return {
      nodes: [amount && field(capital(spec.amount), amount), rating && field("Applies to", rating.node)].filter(
        Boolean,
      ),
      value: () => ({
        ...(amount && { [spec.amount]: amount.valueAsNumber }),
        ...(rating && { [tie]: rating.value() }),
      }),
    };
  });
}

function editorsFor(layout, fields) {
  const editors = new Map();
  function editorOf(spec) {
    const value = fields[spec.name];
    if (spec.type === "ratings") return ratingsEditor(spec, value);
    if (spec.type === "list") return listEditor(layout, spec, value, editors.get(layout.field(spec.ratings)));
    if (spec.type === "number") return numberEditor(spec.label, value ?? spec.default, spec);
    const input = textInput({ required: false, maxlength: 200, value });
    return { nodes: field(spec.label, input), value: () => input.value };
  }
  // Tracks and flags change in play, so they are on the sheet itself.
  for (const spec of layout.fields) if (!spec.track && spec.type !== "flag") editors.set(spec, editorOf(spec));
  return editors;
}

/** The fields of `editors` whose values are not those in `fields`. */
function changesIn(editors, fields) {
  const values = [...editors].map(([spec, editor]) => [spec.name, editor.value()]);
  return Object.fromEntries(values.filter(([name, value]) => JSON.stringify(value) !== JSON.stringify(fields[name])));
}

/**
 * Edits that are not saved yet, as {changes, seen}: the fields that differ, and the sheet that they were made on.
 * They outlast Back, a reload and the closing of the dialog.
 */
export const draftOf = (table) => kept(`character.${table.id}.${table.me.id}.${table.layout.name}`);

export function editCharacter(table) {
  const { layout } = table;
  const draft = draftOf(table);
  const { changes = {}, seen = table.sheet } = draft.get() ?? {};
  const old = table.me.playing?.fields ?? {};
  const untouched = changesIn(editorsFor(layout, old), {});
  const editors = editorsFor(layout, { ...old, ...changes });

  function keep(edits) {
    draft.set(Object.keys(edits).length ? { changes: edits, seen } : null);
    table.emit("draft");
  }
  async function save() {
    for (const editor of editors.values()) editor.check?.();
    await table.editSheet((sheet) => ({ [layout.name]: { ...sheet[layout.name], ...changesIn(editors, old) } }), seen);
    keep({});
  }
  openDialog("Your character", (close) => {
    function discard() {
      keep({});
      close();
    }
    const notice =
      draft.get() &&
      el(
        "div",
        { class: "inline" },
        el("p", { class: "small" }, "These edits are not saved yet."),
        button("Discard them", discard, { class: "quiet" }),
      );
    const parts = [...editors].flatMap(([spec, { nodes }]) => [
      spec.each && el("h3", {}, spec.label),
      spec.help && el("p", { class: "muted small" }, spec.help),
      nodes,
    ]);
    const node = form(parts.filter(Boolean), submitButton("Save the character"), () => save().then(close));
    function onedit({ target }) {
      if (!target.matches("select"))
        for (const picker of node.querySelectorAll("select")) picker.dispatchEvent(new Event("edited"));
      keep(changesIn(editors, untouched));
    }
    for (const kind of ["input", "click"]) node.addEventListener(kind, onedit);
    return [notice, node];
  });
}

export async function exportSheet(table) {
  download(`${table.me.name}.sheet.json`, new Blob([JSON.stringify(await table.ask("/sheet"), null, 2), "\n"]));
}

async function readSheet(file) {
  try {
    const sheet = file.size <= MAX_FILE_BYTES && JSON.parse(await readFile(file));
    if (sheet.boxcars_sheet) return sheet;
  } catch {
    // Not JSON, which gets the same answer as JSON that is no sheet.
  }
  throw new Error(`${file.name} is not a sheet. Choose a file that "Export my sheet" made.`);
}

export function importSheet(table) {
  const picker = el("input", { type: "file", accept: ".json,application/json" });
  picker.addEventListener("change", async () => {
    try {
      const [file] = picker.files;
      const sheet = await readSheet(file);
      const replace = () => table.ask("/sheet", sheet, { method: "PUT" }).then(() => table.refresh());
      const { boxcars_sheet, saved, ...characters } = table.sheet;
      if (!saved.length && !Object.values(characters).some(Boolean)) await replace();
      else
        confirm(
          "Replace your sheet?",
          `${file.name} takes the place of your characters and your saved rolls.`,
          "Replace it",
          replace,
        );
    } catch (error) {
      complain(error);
    }
  });
  picker.click();
}
