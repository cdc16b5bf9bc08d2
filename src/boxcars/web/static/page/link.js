// The question lives in the address, after the #: `#file=PACKED&dialect=NAME&show=NAME&odds=TEXT`.
// Browsers do not send that part, so it stays out of a proxy's log. The text comes last, so that a link
// which is cut short can never lose its game file and still ask its question.
import { base64Of } from "../files.js";
import { KNOWN_LINES } from "./known-lines.js";

// A short link could otherwise unpack to gigabytes. The server has the true limit on a game file.
const MOST_UNPACKED = 4_000_000;
// A longer text is packed too, which also shows when it has been cut.
const LONGEST_PLAIN = 200;

async function deflate(text) {
  const packed = new Blob([text]).stream().pipeThrough(new CompressionStream("deflate"));
  const base64 = base64Of(new Uint8Array(await new Response(packed).arrayBuffer()));
  return base64.replaceAll("+", "-").replaceAll("/", "_").replaceAll("=", "");
}

function sizeLimit() {
  let size = 0;
  return (piece) => {
    size += piece.length;
    if (size > MOST_UNPACKED) throw new RangeError("too large");
    return piece;
  };
}

async function inflate(packed) {
  const bytes = Uint8Array.from(atob(packed.replaceAll("-", "+").replaceAll("_", "/")), (char) => char.charCodeAt(0));
  const counted = sizeLimit();
  const limit = new TransformStream({ transform: (chunk, stream) => stream.enqueue(counted(chunk)) });
  return new Response(
    new Blob([bytes]).stream().pipeThrough(new DecompressionStream("deflate")).pipeThrough(limit),
  ).text();
}

/** A file as a list of its own lines, with [first, count] for each run of known ones. */
function abridge(file) {
  const pieces = [];
  for (const line of file.split("\n")) {
    const run = pieces.at(-1);
    if (Array.isArray(run) && KNOWN_LINES[run[0] + run[1]] === line) run[1] += 1;
    else pieces.push(line.length > 8 && KNOWN_LINES.includes(line) ? [KNOWN_LINES.lastIndexOf(line), 1] : line);
  }
  return JSON.stringify(pieces);
}

function restore(abridged) {
  const counted = sizeLimit();
  const known = ([first, count]) => {
    if (!(first + count <= KNOWN_LINES.length)) throw new RangeError("from a later version");
    return KNOWN_LINES.slice(first, first + count).join("\n");
  };
  return JSON.parse(abridged)
    .map((piece) => counted(Array.isArray(piece) ? known([piece[0], piece[1]]) : piece))
    .join("\n");
}

export async function toLink({ view, text, dialect, game, show }) {
  const file = game && (await deflate(abridge(game)));
  const given = Object.entries({ file, dialect, show: view === "odds" && show }).filter(([, value]) => value);
  const isPacked = text.length > LONGEST_PLAIN || text.includes("\n");
  const asked = isPacked
    ? [
        [view, ""],
        ["text", await deflate(text)],
      ]
    : [[view, text]];
  return `#${new URLSearchParams([...given, ...asked])}`;
}

async function gameIn(fields) {
  if (fields.has("file")) return restore(await inflate(fields.get("file")));
  // A link with the whole file in `game` has it last, and may be cut inside that word.
  const key = ["game", "gam", "ga", "g"].find((each) => fields.has(each));
  return key ? inflate(fields.get(key)) : "";
}

/** The question in a link. `isCut` is set when a part cannot be unpacked, or no question follows its file. */
export async function fromLink(hash) {
  const fields = new URLSearchParams(hash.slice(1));
  const view = fields.has("odds") ? "odds" : "roll";
  const [plain, dialect, show] = [view, "dialect", "show"].map((key) => fields.get(key) ?? "");
  const unpacking = [gameIn(fields), fields.has("text") ? inflate(fields.get("text")) : plain];
  const [game, text] = (await Promise.allSettled(unpacking)).map((each) =>
    each.status === "fulfilled" ? each.value : null,
  );
  const isCut = game == null || text == null || (fields.has("file") && !fields.has(view));
  return { view, text: text ?? "", dialect, show, game: game ?? "", isCut };
}
