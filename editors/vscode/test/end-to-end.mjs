// Drives the packaged extension in real VS Code (code-server) through Chromium.
// Usage: node test/end-to-end.mjs PULINT CHROMIUM [SCREENSHOT.png]
import assert from "node:assert/strict";
import { execFileSync, spawn } from "node:child_process";
import fs from "node:fs";
import os from "node:os";
import path from "node:path";
import { fileURLToPath } from "node:url";
import { chromium } from "playwright-core";

const [pulint, browserPath, screenshot] = process.argv.slice(2);
const here = path.dirname(fileURLToPath(import.meta.url));
const scratch = fs.mkdtempSync(path.join(os.tmpdir(), "pulint-vscode-"));
const project = path.join(scratch, "talos-cluster");
const program = path.join(project, "Pulumi.yaml");
fs.cpSync(path.join(here, "../../../corpus/talos-secret-object"), project, { recursive: true });

fs.mkdirSync(path.join(scratch, "data/User"), { recursive: true });
fs.mkdirSync(path.join(scratch, "data/Machine"));
// The server is started through a script that records how.
const recorder = path.join(scratch, "pulint");
const record = path.join(scratch, "starts");
const script = `#!/bin/sh\necho "$PWD|$PULINT_RUN_PLUGINS|$*" >> '${record}'\nexec '${path.resolve(pulint)}' "$@"\n`;
fs.writeFileSync(recorder, script, { mode: 0o755 });
const starts = () => fs.readFileSync(record, "utf8").trim().split("\n");
fs.writeFileSync(path.join(scratch, "data/Machine/settings.json"), JSON.stringify({ "pulint.path": recorder, "pulint.runPlugins": true }));
const settings = {
  "workbench.startupEditor": "none",
  "workbench.secondarySideBar.defaultVisibility": "hidden",
  "chat.disableAIFeatures": true,
  "editor.minimap.enabled": false,
  "editor.stickyScroll.enabled": false,
  "editor.fontSize": 13,
  "editor.wordBasedSuggestions": "off",
  "extensions.autoCheckUpdates": false,
  "extensions.ignoreRecommendations": true,
  "telemetry.telemetryLevel": "off",
  "security.workspace.trust.startupPrompt": "never",
};
fs.writeFileSync(path.join(scratch, "data/User/settings.json"), JSON.stringify(settings));

const env = { ...process.env, PULINT_OFFLINE: "1", PULINT_RUN_PLUGINS: "1", EXTENSIONS_GALLERY: "{}", XDG_CONFIG_HOME: scratch, XDG_DATA_HOME: scratch };
// code-server runs on the first Node.js on PATH, and needs the recent one that is installed beside it.
const codeServerFolder = env.PATH.split(path.delimiter).find((folder) => fs.existsSync(path.join(folder, "code-server")));
env.PATH = [codeServerFolder, env.PATH].join(path.delimiter);
const folders = ["--user-data-dir", path.join(scratch, "data"), "--extensions-dir", path.join(scratch, "extensions")];
execFileSync("code-server", [...folders, "--install-extension", path.join(here, "../pulint.vsix")], { env });
const quiet = ["--disable-telemetry", "--disable-update-check"];
const editor = spawn("code-server", [...folders, ...quiet, "--auth", "none", "--bind-addr", "127.0.0.1:0"], { env, detached: true });
let log = "";
editor.stdout.on("data", (chunk) => (log += chunk));

async function until(what, holds) {
  for (const deadline = Date.now() + 60_000; Date.now() < deadline; await new Promise((done) => setTimeout(done, 100))) {
    const result = await holds();
    if (result) return result;
  }
  assert.fail(`timed out waiting for ${what}`);
}

const flags = ["--disable-gpu", "--disable-quic", "--no-first-run", "--disable-background-networking", "--disable-component-update", "--disable-sync"];
const browser = await chromium.launch({ executablePath: browserPath, args: [...flags, "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1"] });
const page = await browser.newPage({ viewport: { width: 1760, height: 560 } });
page.setDefaultTimeout(60_000);
const shown = (selector, hasText) => page.locator(selector, { hasText }).filter({ visible: true }).first().waitFor();

async function palette(text, entry) {
  await page.keyboard.press("F1");
  await page.locator(".quick-input-box input").fill(text);
  await shown(".quick-input-list .monaco-list-row.focused", entry);
  await page.keyboard.press("Enter");
}
// The editor drops such a request when one of its own overtakes it, so the key may need pressing again.
const pressUntil = (key, selector, hasText) =>
  until(hasText, async () => {
    await page.keyboard.press(key);
    return page.locator(selector, { hasText }).waitFor({ timeout: 3000 }).then(() => true, () => false);
  });
const command = (title) => palette(`>${title}`, title);
async function goTo(line, column) {
  await palette(`:${line}:${column}`, new RegExp(`line ${line}`));
  // Until it closes, the palette takes the keys.
  await page.locator(".quick-input-widget").waitFor({ state: "hidden" });
}
const saved = (pattern) =>
  until(`${pattern} in the program`, async () => {
    await page.keyboard.press("Control+S");
    return pattern.test(fs.readFileSync(program, "utf8"));
  });

try {
  const address = await until("code-server", () => log.match(/http:\/\/127\.0\.0\.1:\d+/)?.[0]);
  await page.goto(`${address}/?folder=${project}`);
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
} catch (error) {
  await page.screenshot({ path: path.join(os.tmpdir(), "pulint-vscode-failure.png") });
  throw error;
} finally {
  await browser.close();
  process.kill(-editor.pid, "SIGKILL");
  fs.rmSync(scratch, { recursive: true, force: true, maxRetries: 5 });
}
