// The table's three panes: side by side on a wide screen, and behind tabs on a phone.
import { button, el, show } from "../dom.js";
import { drawChallenges } from "./challenges.js";
import { drawCharacter } from "./character.js";
import { drawFeed } from "./feed.js";
import { drawProps } from "./game.js";
import { drawGmTools, startRound } from "./gm.js";
import { drawInitiative } from "./initiative.js";
import { drawNews } from "./news.js";
import { drawInvite, drawKeeping, drawLinkReminder, drawPlayers } from "./people.js";
import { drawAimNotice } from "./roller.js";
import { drawTypedRoll } from "./saved.js";
import { seats } from "./seats.js";
import { deed, icon } from "./widgets.js";

const PANES = { table: "Table", roll: "Dice", people: "People" };

export function drawRoom(table) {
  const room = el("div", { class: "room" });
  const line = el("p", { class: "line", role: "status" }, "Connecting…");
  table.on("line", (isUp, trouble) => {
    show(line, isUp ? "Live" : (trouble ?? "Reconnecting…"));
    line.classList.toggle("up", isUp);
  });
  let isFurnished = false;
  table.on("state", () => {
    if (!isFurnished) furnish(room, table, line);
    isFurnished = true;
  });
  return show(room, line);
}

function furnish(room, table, line) {
  const { state, me } = table;
  document.title = `${state.name} · Boxcars`;
  seats.remember(table.id, { table: state.name, name: me.name });

  const tabs = Object.entries(PANES).map(([pane, label]) =>
    button([icon(pane), label], () => open(pane), { "data-tab": pane }),
  );
  function open(pane) {
    room.dataset.pane = pane;
    for (const tab of tabs) tab.ariaCurrent = String(tab.dataset.tab === pane);
    scrollTo(0, 0);
  }
  table.on("pane", open);

  const clock = el("p", { class: "clock muted small" });
  table.onState(() => show(clock, `Evening ${table.state.evening} · Round ${table.state.round}`));
  const pane = (name, ...cards) =>
    el("section", { class: `pane stack ${name}-pane`, "aria-label": PANES[name] }, cards);
  show(
    room,
    el(
      "header",
      { class: "room-head" },
      el("div", {}, el("h1", {}, state.name), el("div", { class: "row" }, clock, line)),
      me.gm && deed("Next round", () => startRound(table)),
    ),
    pane(
      "roll",
      drawAimNotice(table),
      me.gm
        ? [drawTypedRoll(table), drawProps(table), drawGmTools(table)]
        : [drawLinkReminder(table), drawCharacter(table), drawProps(table), drawTypedRoll(table)],
    ),
    pane("table", drawInitiative(table), drawChallenges(table), drawFeed(table)),
    pane("people", me.gm && [drawInvite(table), drawLinkReminder(table)], drawPlayers(table), drawKeeping(table)),
    el("div", { class: "dock" }, drawNews(table), el("nav", { "aria-label": "Panes" }, tabs)),
  );
  // A GM alone needs the invitation first, and a newcomer their sheet.
  const isNew = !me.playing && !table.sheet.saved.length && state.seq === me.id;
  open(!isNew ? "table" : me.gm ? "people" : "roll");
}
