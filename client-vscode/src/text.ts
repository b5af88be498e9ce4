/** Wording helpers. */

/** The spots where VS Code would see an icon (`$(zap)`), a link or image (`](…)`), or a bare address. */
const MARKUP = /(?<=[$\]])(?=\()|(?<=:)(?=\/\/)|(?<=www)(?=\.)|(?<=\w)(?=@)/gi;
const ZERO_WIDTH_SPACE = "\u200b";
const METER_CELLS = 8;

/** Makes `text` safe for a picker, a notification or a tooltip: it looks the same, and nothing in it is live. */
export function inert(text: string): string {
  return text.replace(MARKUP, ZERO_WIDTH_SPACE);
}

export function oneLine(text: string): string {
  return text.replace(/\s+/g, " ").trim();
}

/** `text` as one line of at most `limit` characters. */
export function clipped(text: string, limit: number): string {
  const characters = Array.from(oneLine(text));
  return characters.length > limit ? `${characters.slice(0, limit - 1).join("")}…` : characters.join("");
}

export function inertLine(text: string, limit = 300): string {
  return inert(clipped(text, limit));
}

/** `text` in at most `rows` lines, which end between words where they can. */
export function wrapped(text: string, width: number, rows: number): string[] {
  const lines = oneLine(text).match(new RegExp(`\\S.{0,${width - 1}}(?= |$)|\\S{1,${width}}`, "gu")) ?? [];
  return lines.length > rows ? [...lines.slice(0, rows - 1), clipped(lines.slice(rows - 1).join(" "), width)] : lines;
}

/** Short enough for a narrow view. */
export function age(days: number): string {
  if (days < 1) return "today";
  return days < 60 ? `${days}d` : days < 730 ? `${Math.floor(days / 30)}mo` : `${Math.floor(days / 365)}y`;
}

/** A bar that is full only at the limit. */
export function meter(share: number): string {
  const filled = share >= 1 ? METER_CELLS : Math.min(Math.round(share * METER_CELLS), METER_CELLS - 1);
  return "▰".repeat(filled).padEnd(METER_CELLS, "▱");
}

export function count(n: number, one: string, many = `${one}s`): string {
  return `${n} ${n === 1 ? one : many}`;
}

/** The parts that are there, as one line of a row. */
export function joined(...parts: (string | false | null | undefined)[]): string {
  return inertLine(parts.filter(Boolean).join(" · "));
}

export function messageOf(error: unknown): string {
  return error instanceof Error ? error.message : String(error);
}

export function nonBlank(value: unknown): string | undefined {
  return typeof value === "string" && value.trim() !== "" ? value.trim() : undefined;
}
