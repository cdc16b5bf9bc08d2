// How a roll stands while its real dice go in. A question holds only what everyone at the table can see.
import { decimal, percent } from "../format.js";
import { request } from "../http.js";

const line = (figure, caption, ...advice) => ({ figure, caption, advice });

function chanceOf(odds, holds) {
  const rest = odds.outcomes.filter(({ value }) => !holds(value));
  return rest.length ? odds.outcomes.reduce((sum, { value, p }) => (holds(value) ? sum + p : sum), 0) : 1;
}

/** The opponent's dice are thrown already, so they come first in a `vs`, which has the game's own tie-break. */
async function againstOpponent(table, { name, opponent }, question, signal) {
  const { events } = await table.ask(`/log?after=${opponent.seq - 1}`, undefined, { signal });
  const { dice } = events[0].results[0];
  // One text has one dialect and one deck, and the two sides may each have their own.
  if ((opponent.dialect ?? null) !== (question.dialect ?? null) || dice.some(({ card }) => card)) return null;
  const faces = [...dice.map(({ face }) => face), ...question.faces];
  const duel = { ...question, text: `(${opponent.text}) vs ${question.text}`, faces };
  const [odds] = (await request("/api/odds", duel, { signal })).results;
  const [beats, ties] = ["lose", "tie"].map((theirs) => chanceOf(odds, (value) => value === theirs));
  return line(percent(beats), `to beat ${name}`, ...(ties ? [`${percent(ties)} to tie.`] : []));
}

/** Gives the chance of a number or more. With no number to reach, it gives only the average. */
async function toReach(least, caption, question, signal) {
  const { results } = await request("/api/odds", question, { signal });
  const [odds] = results;
  if (results.length > 1 || odds.kind !== "number") return null;
  if (least == null) return line(decimal(odds.mean), "on average");
  return line(percent(chanceOf(odds, (value) => value >= least)), caption, `${decimal(odds.mean)} on average.`);
}

/** `roll` is the request of a new roll, or the event of one that is being re-rolled. */
export function forecastOf(table, { text, dialect, number, action, challenge, initiative }) {
  return async (faces, signal) => {
    const whole = await table.preview({ text, dialect, number, action }, signal);
    const question = { text: whole.text, game: table.game.file, dialect, faces };
    const aim = table.state.challenges.find(({ id }) => id === (challenge?.id ?? challenge));
    if (aim?.kind === "task") {
      const progress = aim.progress - (challenge.gain ?? 0);
      return toReach(aim.goal - progress, `to finish ${aim.name}`, question, signal);
    }
    // The GM's roll for a challenge is the opponent's own.
    if (aim) return table.me.gm ? toReach(null, "", question, signal) : againstOpponent(table, aim, question, signal);
    if (!initiative) return request("/api/page/forecast", question, { signal });
    const first = table.state.initiative.entries.find(({ player }) => player !== table.me.id);
    return toReach(first && first.value + 1, `to go before ${first?.name}`, question, signal);
  };
}
