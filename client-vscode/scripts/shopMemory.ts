/** What Claude Code might remember of an invented web shop, for the picture of the Memory view. */

import { CLAUDE, type Files, topic } from "../test/support/files";

const DEPLOYS = `We ship on Tuesdays, from the release branch.

**Why:** support is fully staffed on Wednesdays.

**How to apply:** run the migrations on [staging](staging.md) first.`;

export const SHOP_TOPICS = [
  { name: "allergies", days: 41, description: "Dana is allergic to peanuts; check team lunches" },
  { name: "checkout-rewrite", days: 95, description: "The new checkout shipped in September" },
  { name: "deploys", days: 3, description: "Releases go out on Tuesdays, never on Fridays", body: DEPLOYS },
  { name: "invoices", days: 17, description: "How VAT is rounded on each line of an invoice" },
  { name: "pull-requests", days: 8, description: "Keep pull requests small, with one reason each" },
  { name: "staging", days: 26, description: "Staging shares its database with the demo shop" },
  { name: "testing", days: 0, description: "Run tests against real Postgres, not mocks" },
];

const lines = SHOP_TOPICS.map(({ name, description }) => `- [${name}](${name}.md): ${description}\n`);
const loose = Array.from({ length: 118 }, (_, n) => `- A note that has no topic of its own, number ${n}\n`);

export const SHOP_MEMORY: Files = {
  [`${CLAUDE}/MEMORY.md`]: [...lines, "- [caching](caching.md): What the CDN caches\n", ...loose].join(""),
  ...Object.fromEntries(
    SHOP_TOPICS.map(({ name, description, body = `${description}.` }) => [
      `${CLAUDE}/${name}.md`,
      topic(name, description, body),
    ]),
  ),
};
