// Types a program key by key into real VS Code, with its own auto-indent and auto-closing, by accepting completions.
// Usage: node test/typing.mjs PULINT CHROMIUM
import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import fs from "node:fs";
import path from "node:path";
import { inEditor, repository, scratchFolder, until } from "./harness.mjs";

const [pulint, browserPath] = process.argv.slice(2);
const scratch = scratchFolder();
const project = path.join(scratch, "office");
fs.cpSync(path.join(repository, "tests/keyboard"), project, { recursive: true });
const read = (name) => fs.readFileSync(path.join(project, name), "utf8");

const machineSettings = { "pulint.path": path.resolve(pulint) };
// A list that opens late must not take the Enter that was meant for a new line.
const userSettings = { "editor.acceptSuggestionOnEnter": "off" };
const setUp = { scratch, project, browserPath, machineSettings, userSettings, viewport: { width: 1200, height: 800 } };
await inEditor(setUp, async ({ page, shown, pressUntil, saved }) => {
  const FOCUSED = ".suggest-widget.visible .monaco-list-row.focused";
  const press = (key) => page.keyboard.press(key);

  async function type(text) {
    assert.doesNotMatch(text, /^\s|\n/, "no indent is typed by hand");
    await page.keyboard.type(text, { delay: 30 });
  }
  // The list must open by itself, with the item first.
  async function accept(typed, label) {
    await type(typed);
    await shown(FOCUSED, label);
    await press("Tab");
  }
  // Each Backspace takes one level of the editor's own indent back.
  async function newLine(levelsOut = 0) {
    await press("Escape");
    await press("End");
    await press("Enter");
    for (let level = 0; level < levelsOut; level++) await press("Backspace");
  }

  await page.locator(".explorer-item", { hasText: "Pulumi.yaml" }).dblclick();
  await shown(".monaco-editor.focused");
  await pressUntil("Control+Space", FOCUSED, "project");
  await press("Tab");
  await shown(".view-line", "runtime");
  await press("Tab");

  await type("network:");
  await newLine();
  await accept("ty", "type");
  await accept("netw", "sky:net:Network");
  await type("10.0.0.0/16");

  await newLine(2);
  await type("wall:");
  await newLine();
  await accept("ty", "type");
  await accept("fire", "sky:net:Firewall");
  await accept("", "${network.id}");

  await newLine();
  await accept("ru", "rules");
  await type("22");
  await newLine();
  await accept("pro", "protocol");
  await accept("", "tcp");

  await newLine();
  await accept("it", "item of rules");
  await type("53");
  await newLine();
  await accept("pro", "protocol");
  await accept("u", "udp");

  await newLine(5);
  await accept("var", "variables");
  await type("zone:");
  await newLine();
  await accept("fn::sky:zone", "fn::sky:getZone");
  await type("north");

  await newLine(3);
  await accept("out", "outputs");
  await type("place: ${");
  await accept("zo", "zone");
  await accept(".", "name");

  await saved(/place: \$\{zone\.name\}/);
  assert.equal(read("Pulumi.yaml").trimEnd(), read("expected.yaml").trimEnd());
  const options = { cwd: project, encoding: "utf8", env: { ...process.env, PULINT_OFFLINE: "1" } };
  assert.match(execFileSync(path.resolve(pulint), ["check"], options), /no findings/);
  await until("no finding in the editor", async () => (await page.locator("[class*=squiggly]").count()) === 0);
  console.log("VS Code: the keys that type a program all work");
});
