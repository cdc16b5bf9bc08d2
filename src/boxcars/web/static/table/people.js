// Who is at the table, how to bring more, and what can be taken away from it.
import { button, download, el } from "../dom.js";
import { drawStanding, drawWholeSheet } from "./character.js";
import { changeResources } from "./corrections.js";
import { exportSheet, importSheet } from "./editor.js";
import { seats } from "./seats.js";
import { avatar, confirm, crossButton, deed, heading, linkBox, openDialog, redraw } from "./widgets.js";

const linkTo = (table, secret) => `${location.origin}/table#${new URLSearchParams({ id: table.id, ...secret })}`;

async function renewInvite(table) {
  seats.remember(table.id, await table.ask("/invite", {}));
  table.emit("state");
}

export function drawInvite(table) {
  const card = el("section", { class: "card stack" });
  const isLocal = ["localhost", "127.0.0.1", "[::1]"].includes(location.hostname);
  const renew = () =>
    confirm(
      "Renew the invitation?",
      "The old link stops working. Everyone who has joined keeps their seat.",
      "Renew it",
      () => renewInvite(table),
    );
  // The server keeps only a hash, so the link is known just to the browser that made it, and may be renewed on another.
  let dead = null;
  async function check() {
    const invite = seats.get(table.id)?.invite;
    if (!invite) return;
    const { current } = await table.ask("/invite/check", { invite }).catch(() => ({ current: true }));
    dead = current ? null : invite;
    draw();
  }
  function draw() {
    const held = seats.get(table.id)?.invite;
    const invite = held !== dead && held;
    redraw(
      card,
      heading("Invite", button("Renew", renew, { class: "quiet" })),
      invite
        ? linkBox("Invitation link", linkTo(table, { invite }))
        : el(
            "p",
            { class: "muted small" },
            "The current link is kept on the device that made it. Renew it to get one here.",
          ),
      invite &&
        isLocal &&
        el(
          "p",
          { class: "muted small" },
          "This link opens only on this computer. For phones, serve with ",
          el("code", {}, "--host 0.0.0.0"),
          " and put this computer's network address in the link.",
        ),
    );
  }
  table.onState(draw);
  table.onState(check);
  return card;
}

function drawPlayer(table, player) {
  const { id, name, playing } = player;
  const [first] = table.layout?.resources ?? [];
  const current = () => table.state.players.find((each) => each.id === id);
  const remove = () =>
    confirm(
      `Remove ${name}?`,
      "Their seat and sheet go for good, and their rolls stay in the log. The invitation is renewed, so the old link cannot bring them back.",
      "Remove them",
      async () => {
        await renewInvite(table);
        await table.ask(`/players/${id}`, null, { method: "DELETE" });
      },
    );
  async function award({ name: resource, label }) {
    const { left, full } = current().playing.resources[resource];
    if (left < full) return table.act("/awards", { player: id, resource });
    confirm(
      "Go past the usual limit?",
      `${name} has ${left} ${label}, and it normally stops at ${full}.`,
      "Award it anyway",
      () => table.act("/awards", { player: id, resource, beyond_full: true }),
    );
  }
  const renewSeat = () =>
    confirm(
      `A new link for ${name}?`,
      "It leads to the same seat, with the sheet and the saved rolls. Their old link stops working, on every device.",
      "Make the link",
      async () => {
        const { token } = await table.ask(`/players/${id}/seat`, {});
        openDialog(`${name}'s link`, () => [
          el("p", {}, `Send this to ${name} alone: whoever has it plays as them.`),
          linkBox("Seat link", linkTo(table, { seat: token })),
        ]);
      },
    );
  const isRunBy = table.me.gm && !player.gm;
  return el(
    "li",
    { "data-id": id },
    avatar(player),
    el(
      "p",
      {},
      el("b", {}, player.gm ? "Game master" : name),
      id === table.me.id && el("span", { class: "muted" }, " (you)"),
    ),
    isRunBy && crossButton(`Remove ${name}`, remove),
    playing && el("div", { class: "row" }, drawStanding(table.layout, playing)),
    el(
      "div",
      { class: "row deeds" },
      playing &&
        button("Sheet", () => openDialog(name, () => drawWholeSheet(table.layout, current().playing)), {
          class: "quiet",
          "aria-label": `Sheet of ${name}`,
        }),
      playing &&
        isRunBy &&
        first && [
          deed(`Award ${first.label}`, () => award(first), {
            class: "quiet",
            "aria-label": `Award ${first.label} to ${name}`,
          }),
          button("More…", () => changeResources(table, id, award), {
            class: "quiet",
            "aria-label": `Resources of ${name}`,
          }),
        ],
      isRunBy && button("New link…", renewSeat, { class: "quiet", "aria-label": `New link for ${name}` }),
    ),
  );
}

export function drawPlayers(table) {
  const list = el("ul", { class: "players" });
  table.onState(() =>
    redraw(
      list,
      table.state.players.map((player) => drawPlayer(table, player)),
    ),
  );
  return el("section", { class: "card stack" }, el("h2", {}, "At the table"), list);
}

function showSeat(table) {
  openDialog("Your seat's link", () => [
    el(
      "p",
      {},
      "Keep it in your notes, or open it on another device to sit there too. Whoever has it plays as you, so share it with no one.",
    ),
    linkBox("Seat link", linkTo(table, { seat: table.token })),
  ]);
  seats.remember(table.id, { isLinkKept: true });
  table.emit("state");
}

/** Safari deletes a site's storage after seven days without a visit, and the seat with it. */
export function drawLinkReminder(table) {
  const node = el("div", { class: "reminder inline" });
  const reminder = () => [
    el("p", {}, "A browser can forget your seat, Safari after a week away."),
    button("Keep my link", () => showSeat(table)),
  ];
  table.onState(() => redraw(node, !seats.get(table.id)?.isLinkKept && reminder()));
  return node;
}

export function drawKeeping(table) {
  const saveLog = (format) => async () => {
    const file = await table.ask(`/log.${format}`, null, { signal: null }); // a long log may take its time
    download(`${table.state.name}.${format}`, file instanceof Blob ? file : new Blob([JSON.stringify(file)]));
  };
  return el(
    "section",
    { class: "card stack keeping" },
    el("h2", {}, "Take it with you"),
    el(
      "div",
      { class: "pair" },
      deed("Log as CSV", saveLog("csv")),
      deed("Log as JSON", saveLog("json")),
      deed("Export my sheet", () => exportSheet(table)),
      button("Import a sheet", () => importSheet(table)),
    ),
    button("Use my seat on another device", () => showSeat(table)),
  );
}
