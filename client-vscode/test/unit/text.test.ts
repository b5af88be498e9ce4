import assert from "node:assert/strict";
import { describe, it } from "node:test";
import { age, inert, inertLine, meter, wrapped } from "../../src/text";

describe("memory text in the interface", () => {
  it("holds no icon, link, image or address, and looks the same", () => {
    const text = "$(zap) [run](command:x) ![](https://example.com/a.png) www.example.com me@example.com";
    assert.doesNotMatch(inert(text), /\$\(|\]\(|:\/\/|www\.|\w@/);
    assert.equal(inert(text).replaceAll("\u200b", ""), text);
  });

  it("is otherwise untouched", () => {
    const text = "Costs $5 (net); see [a] and @acme/ui: 绿茶";
    assert.equal(inert(text), text);
  });

  it("is cut to one line, between characters", () => {
    assert.equal(inertLine(" a\r\n  b "), "a b");
    assert.equal(inertLine("😀😀😀😀", 3), "😀😀…");
  });

  it("is wrapped between words, into a few rows", () => {
    assert.deepEqual(wrapped("one two\nthree", 7, 3), ["one two", "three"]);
    assert.deepEqual(wrapped("😀😀😀😀😀😀😀", 3, 2), ["😀😀😀", "😀😀…"]);
    assert.deepEqual(wrapped("", 7, 3), []);
  });
});

describe("amounts in the view", () => {
  it("fills the bar only at the limit", () => {
    assert.deepEqual([0, 0.5, 0.99, 1, 2].map(meter), ["▱▱▱▱▱▱▱▱", "▰▰▰▰▱▱▱▱", "▰▰▰▰▰▰▰▱", "▰▰▰▰▰▰▰▰", "▰▰▰▰▰▰▰▰"]);
  });

  it("gives an age in its largest useful unit", () => {
    assert.deepEqual([0, 59, 60, 730].map(age), ["today", "59d", "2mo", "2y"]);
  });
});
