/** The server's advice names commands of the command line. These are the editor's, which it names instead. */

/** For each, the extension's command and its title in the palette. */
export const ADVISED = {
  maintain: { command: "recall-ls.review", title: "Review Entries and Topics" },
  "init-ids": { command: "recall-ls.tagAll", title: "Tag All Entries" },
  "init-ids --every-bullet": { command: "recall-ls.tagEveryBullet", title: "Tag Every Bullet" },
  migrate: { command: "recall-ls.migrate", title: "Migrate Drifted IDs" },
  adopt: { command: "recall-ls.adopt", title: "Adopt Stranded Memory" },
  undo: { command: "recall-ls.undo", title: "Undo Last Change" },
  history: { command: "recall-ls.history", title: "Undo an Earlier Change" },
  status: { command: "recall-ls.show", title: "Show Memory" },
};

const inPalette = (title: string) => `“Recall: ${title}”`;

/** The capability `recallCommands`. `{}` stands for a command's arguments. */
export const COMMAND_NAMES = {
  ...Object.fromEntries(Object.entries(ADVISED).map(([name, { title }]) => [name, inPalette(title)])),
  check: "The Problems view",
  projects: inPalette(ADVISED.adopt.title),
  archive: "the quick fix",
  demote: "the quick fix",
  forget: "the quick fix",
  "--memories": "{} (in the setting recall.memories)",
};

export function advisedIn(message: string): { command: string; title: string }[] {
  return Object.values(ADVISED).filter(({ title }) => message.includes(inPalette(title)));
}
