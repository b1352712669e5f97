// Takes the talos example through the extension's features in real VS Code.
// Usage: node test/end-to-end.mjs PULINT CHROMIUM [SCREENSHOT.png]
import assert from "node:assert/strict";
import fs from "node:fs";
import path from "node:path";
import { inEditor, repository, scratchFolder, until } from "./harness.mjs";

const [pulint, browserPath, screenshot] = process.argv.slice(2);
const scratch = scratchFolder();
const project = path.join(scratch, "talos-cluster");
fs.cpSync(path.join(repository, "corpus/talos-secret-object"), project, { recursive: true });

// The server is started through a script that records how.
const recorder = path.join(scratch, "pulint");
const record = path.join(scratch, "starts");
const script = `#!/bin/sh\necho "$PWD|$PULINT_RUN_PLUGINS|$*" >> '${record}'\nexec '${path.resolve(pulint)}' "$@"\n`;
fs.writeFileSync(recorder, script, { mode: 0o755 });
const starts = () => fs.readFileSync(record, "utf8").trim().split("\n");

const machineSettings = { "pulint.path": recorder, "pulint.runPlugins": true };
const setUp = { scratch, project, browserPath, machineSettings, viewport: { width: 1760, height: 560 } };
await inEditor(setUp, async ({ page, shown, pressUntil, command, goTo, saved }) => {
  await page.locator(".explorer-item", { hasText: "Pulumi.yaml" }).dblclick();
  await shown(".squiggly-error");
  for (const start of starts()) {
    assert.match(start, /\/extensions\/pulint[^|]*\|0\|serve --offline$/);
  }

  await page.locator(".statusbar-item", { hasText: "Restricted Mode" }).click();
  await page.locator(".workspace-trust-editor").getByRole("button", { name: /^Trust/ }).first().dispatchEvent("click");
  await until("a trusted server", () => starts().at(-1) === `${project}|1|serve --run-plugins`);
  await page.keyboard.press("Escape");
  await page.locator(".explorer-item", { hasText: "Pulumi.yaml" }).dblclick();
  await shown(".squiggly-error");
  await shown(".statusbar-item", "Stack: dev");

  await command("pulint: Show Dry Run");
  await shown(".view-line", /clientKey:\s\{\}/);
  await page.keyboard.press("Control+B");
  await goTo(17, 32);
  await page.keyboard.press("F8");
  await shown(".marker-widget", "is read whole");
  if (screenshot) await page.screenshot({ path: screenshot });
  await page.keyboard.press("Escape");

  await pressUntil("Control+.", ".action-widget .monaco-list-row.focused", "Read it leaf by leaf");
  await page.keyboard.press("Enter");
  await saved(/clientKey: \$\{secrets\.clientConfiguration\.clientKey\}/);
  await page.locator(".squiggly-error").waitFor({ state: "detached" });
  await shown(".view-line", /clientKey:\s\[secret\]/);

  await goTo(16, 99);
  await page.keyboard.press("Enter");
  await page.keyboard.type("endp");
  await pressUntil("Control+Space", ".suggest-widget .monaco-list-row.focused", "endpoint");
  await page.keyboard.press("Tab");
  await page.keyboard.type("192.0.2.1");
  await saved(/^ {6}endpoint: 192\.0\.2\.1$/m);

  await command("pulint: Select Stack");
  await page.locator(".quick-input-list").getByText("prod", { exact: true }).click();
  await shown(".statusbar-item", "Stack: prod");
  await goTo(16, 16);
  await command("Show or Focus Hover");
  await shown(".monaco-hover", "192.0.2.20");
  await page.keyboard.press("Escape");

  await goTo(11, 5);
  await page.keyboard.press("F2");
  await page.locator(".rename-box input").fill("pki");
  await page.keyboard.press("Enter");
  await saved(/ {2}pki:\n {4}type: talos:machine:Secrets\n {4}name: secrets\n[^]*\$\{pki\.clientConfiguration\.clientKey\}/);
  console.log("VS Code: trust, finding, plan, quick fix, completion, stack, hover and rename all work");
});
