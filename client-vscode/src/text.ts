/** Wording helpers. */

/** The spots where VS Code would see an icon (`$(zap)`), a link or image (`](…)`), or a bare address. */
const MARKUP = /(?<=[$\]])(?=\()|(?<=:)(?=\/\/)|(?<=www)(?=\.)|(?<=\w)(?=@)/gi;
const ZERO_WIDTH_SPACE = "\u200b";

/** Makes `text` safe for a picker, a notification or a tooltip: it looks the same, and nothing in it is live. */
export function inert(text: string): string {
  return text.replace(MARKUP, ZERO_WIDTH_SPACE);
}

/** `text` as one inert line of at most `limit` characters. */
export function inertLine(text: string, limit = 300): string {
  const characters = Array.from(text.replace(/\s+/g, " ").trim());
  return inert(characters.length > limit ? `${characters.slice(0, limit - 1).join("")}…` : characters.join(""));
}

export function count(n: number, one: string, many = `${one}s`): string {
  return `${n} ${n === 1 ? one : many}`;
}

export function messageOf(error: unknown): string {
  return error instanceof Error ? error.message : String(error);
}
