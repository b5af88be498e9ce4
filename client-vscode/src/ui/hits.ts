/** A memory as a row of a picker. */

import * as vscode from "vscode";
import type { Hit } from "../protocol";
import { inertLine } from "../text";
import { displayPath } from "./places";

export interface HitItem extends vscode.QuickPickItem {
  hit?: Hit;
}

export function hitItem(hit: Hit): HitItem {
  const state = hit.status === "active" ? hit.tier : hit.status;
  const place = `${displayPath(hit.path)}:${hit.line}`;
  const section = hit.headings?.join(" › ") ?? hit.heading;
  const age = hit.age_days ? `${hit.age_days} d old` : "";
  return {
    hit,
    label: inertLine(hit.excerpt ?? hit.text),
    // The state leads the second line, where a long text cannot push it out of view.
    detail: inertLine([state, section, place, age].filter(Boolean).join(" · ")),
  };
}
