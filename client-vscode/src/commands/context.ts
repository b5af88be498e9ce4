/** What a command has to work with. */

import type { Server } from "../server";
import type { Page } from "../ui/pages";
import type { Row } from "../view/rows";

export interface Context {
  server: Server;
  preview: Page;
  /** The arguments of a key binding, a code action or a button. */
  given: { root?: string; refs?: string[]; folder?: string; query?: string; file?: string; line?: number };
  /** The rows that a menu or a title button of the view was used on. */
  rows: Row[];
  /** The file whose menu was used. */
  file: string | undefined;
  /** The path of the row or the file that the user has in hand. */
  inHand: string | undefined;
}
