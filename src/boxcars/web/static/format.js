// Numbers and values in words.

/** A tiny chance is never shown as 0%, nor a near-certain one as 100%. */
export function percent(p, digits = 1) {
  if (p <= 0) return "0%";
  if (p >= 1) return "100%";
  const step = 10 ** -digits;
  if (p * 100 < step) return `<${step.toFixed(digits)}%`;
  if (p * 100 > 100 - step) return `>${(100 - step).toFixed(digits)}%`;
  return `${(p * 100).toFixed(digits)}%`;
}

/** Two places at most; `least` of them keeps a column's points in line. */
export function decimal(number, least = 0) {
  if (number == null) return "–";
  const notation = Math.abs(number) >= 1e12 ? "scientific" : "standard";
  return number
    .toLocaleString("en", { notation, minimumFractionDigits: least, maximumFractionDigits: 2 })
    .replace("-", "−");
}

export function valueText(value) {
  if (Array.isArray(value)) return value.map(valueText).join(", ");
  if (typeof value === "boolean") return value ? "yes" : "no";
  return String(value).replace(/^-(?=\d)/, "−");
}

export const capital = (text) => text.charAt(0).toUpperCase() + text.slice(1);

export const plural = (count, one, many = `${one}s`) => `${count.toLocaleString("en")} ${count === 1 ? one : many}`;

/** A text on one line, cut short if it is long. */
export const shortened = (text, most = 120) =>
  (text.length > most ? `${text.slice(0, most - 1)}…` : text).replace(/\s+/g, " ");
