import assert from "node:assert/strict";
import * as os from "node:os";
import * as path from "node:path";
import { describe, it } from "node:test";
import { contractHome, expandHome, isInside } from "../../src/paths";

describe("paths", () => {
  it("are inside a folder by whole names", () => {
    assert.deepEqual(
      ["/a/b", "/a/b/..c", "/a/bc", "/a"].map((file) => isInside("/a/b", file)),
      [true, true, false, false],
    );
  });

  it("spell the home folder as ~", () => {
    const notes = path.join(os.homedir(), "notes");
    assert.equal(expandHome(contractHome(notes)), notes);
    assert.equal(contractHome(notes), path.join("~", "notes"));
    assert.equal(expandHome("~other/notes"), "~other/notes");
  });
});
