/** The server's advice names commands of the command line. These are the editor's commands in their place. */

interface Command {
  id: string;
  title: string;
  /** Where the palette lacks it, messages give it the name that its button and its menu item have. */
  inPalette?: false;
}

export const REMEDIES: Record<string, Command> = {
  maintain: { id: "recall-ls.review", title: "Review Entries and Topics" },
  "init-ids": { id: "recall-ls.tagAll", title: "Tag All Entries" },
  "init-ids --every-bullet": { id: "recall-ls.tagEveryBullet", title: "Tag Every Bullet" },
  migrate: { id: "recall-ls.migrate", title: "Migrate Drifted IDs" },
  adopt: { id: "recall-ls.adopt", title: "Adopt Stranded Memory" },
  projects: { id: "recall-ls.adopt", title: "Adopt Stranded Memory" },
  undo: { id: "recall-ls.undo", title: "Undo Last Change" },
  history: { id: "recall-ls.history", title: "Undo an Earlier Change" },
  restore: { id: "recall-ls.restore", title: "Restore from History" },
  status: { id: "recall-ls.show", title: "Show Memory" },
  "model multilingual": { id: "recall-ls.useMultilingualModel", title: "Use Multilingual Model" },
  check: { id: "workbench.actions.view.problems", title: "Problems", inPalette: false },
  forget: { id: "recall-ls.forget", title: "Forget", inPalette: false },
  keep: { id: "recall-ls.keep", title: "Keep", inPalette: false },
  demote: { id: "recall-ls.demote", title: "Demote", inPalette: false },
  archive: { id: "recall-ls.archive", title: "Archive", inPalette: false },
};

const nameOf = ({ title, inPalette }: Command) => (inPalette === false ? `“${title}”` : `“Recall: ${title}”`);

/** The capability `recallCommands`. `{}` stands for a command's arguments. */
export const COMMAND_NAMES = {
  ...Object.fromEntries(Object.entries(REMEDIES).map(([key, command]) => [key, nameOf(command)])),
  check: "The Problems view",
  "--memories": "{} (in the setting recall.memories)",
};
