// What the form holds, and the text that says the same.
//
// A setup is {form, team, opponent, goal, within, every, comment}, as in a reading's "contest", with the
// form "single" for one roll. A member is {call, count, name}, or {text, count} if it is no game roll.
import { shortName } from "./games.js";

const FIRST_GOAL = 10;
// Stands for a number that is needed and not given. With nothing there, a modifier would be read as it.
const GAP = "?";

const isRequired = (parameter) => parameter.type !== "flag" && parameter.default == null && !parameter.optional;
const clamped = (number, { min, max, values }) =>
  values.find((value) => value >= number) ?? Math.min(max ?? Infinity, Math.max(min ?? -Infinity, number));
const CONTESTS = { opposed: "opposed", team: "team", cumulative: "task" };

/** Whether a game has this form of a roll. A roll that is no game's has every form. */
export const allows = (roll, form) => form === "single" || !roll || roll.contests.includes(CONTESTS[form]);

/** Dice that stand for one value need brackets round them, unless they have them. */
const bracketed = (value) => (typeof value !== "string" || value === GAP || isEnclosed(value) ? value : `(${value})`);

export const bare = (value) => (value?.[0] === "(" && isEnclosed(value) ? value.slice(1, -1) : value);

function isEnclosed(text) {
  let depth = 0;
  for (const [place, char] of text.split("").entries()) {
    if ("({".includes(char)) depth += 1;
    if (")}".includes(char)) depth -= 1;
    if (depth <= 0) return place > 0 && place === text.length - 1;
  }
  return false;
}

/** The game and the roll that a call names. */
export function findRoll(games, call) {
  const isCalled = (roll) => roll.name === call?.roll;
  const game = games.find(({ rolls }) => rolls.some(isCalled));
  return { game, roll: game?.rolls.find(isCalled) };
}

export const firstCall = (roll) => ({ roll: roll.name, arguments: { ...roll.start }, modifiers: [], labels: {} });

/** The setup of a text, from the server's reading of it. Null if the form cannot hold it. */
export function setupOf(results) {
  if (results.length !== 1) return null;
  const [{ call, contest, comment }] = results;
  if (contest) return { ...contest, comment };
  return call && { form: "single", team: [{ call, count: 1 }], comment };
}

/**
 * The same people in another form. `newMember()` gives any that it lacks. A form for one roller keeps the whole
 * team on the `bench`, and the next form for a group brings it back.
 */
export function reformed(setup, form, newMember) {
  const [first] = setup.team;
  const whole = setup.bench ? [{ ...first, count: setup.bench[0].count }, ...setup.bench.slice(1)] : setup.team;
  const others = { form, opponent: setup.opponent ?? newMember(), goal: setup.goal ?? FIRST_GOAL };
  if (form === "single" || form === "opposed")
    return { ...setup, ...others, team: [{ ...first, count: 1 }], bench: whole };
  const isAlone = whole.length === 1 && whole[0].count === 1;
  return { ...setup, ...others, team: isAlone ? [{ ...first, count: 2 }] : whole, bench: null };
}

/** A call of another roll in the same game, with each entry that the roll has a place for. */
function carriedOver(before, roll) {
  const call = firstCall(roll);
  for (const { name } of roll.parameters) if (name in before.arguments) call.arguments[name] = before.arguments[name];
  return { ...call, modifiers: roll.modifiers ? before.modifiers : [], labels: before.labels };
}

/** Another roll. The people of a contest stay and, in another game, so does a first number of like size. */
export function recast(setup, roll, games) {
  if (!setup) return { form: "single", team: [{ call: firstCall(roll), count: 1 }] };
  if (!allows(roll, setup.form))
    return recast(
      reformed(setup, "single", () => null),
      roll,
      games,
    );
  const firstOf = (of, call = of && firstCall(of)) => call?.arguments[of.parameters[0]?.name];
  const member = ({ call: before, count, name }) => {
    const { game, roll: old } = findRoll(games, before);
    if (game?.rolls.includes(roll)) return { call: carriedOver(before, roll), count, name };
    const [call, [parameter]] = [firstCall(roll), roll.parameters];
    const isAlike = Math.abs(firstOf(roll) - firstOf(old)) <= 2 && Number.isInteger(firstOf(old, before));
    if (isAlike && setup.form !== "single") call.arguments[parameter.name] = clamped(firstOf(old, before), parameter);
    return { call, count, name };
  };
  const { team, bench, opponent } = setup;
  return { ...setup, team: team.map(member), bench: bench?.map(member), opponent: opponent && member(opponent) };
}

/**
 * A setup's text, and the `spans` of its words: [{start, end, owner, key}], where `owner[key]` is the
 * value behind the word. They lead from the place of a mistake to its field.
 */
export function spell(setup, games) {
  let text = "";
  const spans = [];
  const say = (word, owner, key, label) => {
    const start = text.length + Number(text.length > 0);
    text += `${text && " "}${word}${label ? `[${label}]` : ""}`;
    if (owner) spans.push({ start, end: text.length, owner, key });
  };

  function sayCall(call, opening = "") {
    const { game, roll } = findRoll(games, call);
    say(opening + roll.name.replace(game.name, shortName(game)));
    for (const [place, parameter] of roll.parameters.entries()) {
      const { name, type } = parameter;
      const value = call.arguments[name] ?? (isRequired(parameter) ? GAP : null);
      if (value == null || value === false) continue;
      const isBare = place === 0 && type === "number" && !(value < 0);
      const written = type === "choice" ? value : bracketed(bare(value));
      say(type === "flag" ? name : isBare ? written : `${name}=${written}`, call.arguments, name, call.labels?.[name]);
    }
    for (const modifier of call.modifiers) {
      const value = modifier.value ?? 0;
      say(/^-/.test(value) ? value : `+${value}`, modifier, "value", modifier.label);
    }
  }

  function sayMember(member) {
    if (!member.call) return say(member.text || GAP, member, "text");
    if (!member.name || setup.form === "single") return sayCall(member.call);
    sayCall(member.call, "(");
    text += `)[${member.name}]`;
  }

  const { form, team, opponent, goal, within, every, comment } = setup;
  for (const [place, member] of team.entries()) {
    if (place > 0) text += ",";
    // Without its 1x, a team of one would be an opposed roll.
    if (member.count !== 1 || (form === "team" && team.length === 1)) say(`${member.count ?? 0}x`, member, "count");
    sayMember(member);
  }
  if (form === "opposed" || form === "team") {
    say("vs");
    sayMember(opponent);
  }
  if (form === "cumulative") {
    say(`until ${goal ?? GAP}`, setup, "goal");
    if (within != null) say(`within ${within}`, setup, "within");
    if (every?.amount != null)
      say(`every ${every.amount} ${every.unit}${every.amount === 1 ? "" : "s"}`, every, "amount");
  }
  if (comment) say(`# ${comment}`);
  return { text, spans };
}
