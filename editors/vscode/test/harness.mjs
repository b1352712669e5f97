// Real VS Code (code-server) with the packaged extension, driven through Chromium.
import assert from "node:assert/strict";
import { execFileSync, spawn } from "node:child_process";
import fs from "node:fs";
import os from "node:os";
import path from "node:path";
import { fileURLToPath } from "node:url";
import { chromium } from "playwright-core";

const here = path.dirname(fileURLToPath(import.meta.url));
export const repository = path.join(here, "../../..");

const QUIET_SETTINGS = {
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
const BROWSER_FLAGS = [
  "--disable-gpu",
  "--disable-quic",
  "--no-first-run",
  "--disable-background-networking",
  "--disable-component-update",
  "--disable-sync",
  "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1",
];

export function scratchFolder() {
  return fs.mkdtempSync(path.join(os.tmpdir(), "pulint-vscode-"));
}

// Opens the folder `project`, runs `test` on it, and removes `scratch`.
export async function inEditor({ scratch, project, browserPath, machineSettings, userSettings, viewport }, test) {
  writeSettings(path.join(scratch, "data/Machine"), machineSettings);
  writeSettings(path.join(scratch, "data/User"), { ...QUIET_SETTINGS, ...userSettings });
  const editor = startCodeServer(scratch);
  let log = "";
  editor.stdout.on("data", (chunk) => (log += chunk));

  const browser = await chromium.launch({ executablePath: browserPath, args: BROWSER_FLAGS });
  const page = await browser.newPage({ viewport });
  page.setDefaultTimeout(60_000);
  try {
    const address = await until("code-server", () => log.match(/http:\/\/127\.0\.0\.1:\d+/)?.[0]);
    await page.goto(`${address}/?folder=${project}`);
    await test(controls(page, path.join(project, "Pulumi.yaml")));
  } catch (error) {
    await page.screenshot({ path: path.join(os.tmpdir(), "pulint-vscode-failure.png") });
    throw error;
  } finally {
    await browser.close();
    process.kill(-editor.pid, "SIGKILL");
    fs.rmSync(scratch, { recursive: true, force: true, maxRetries: 5 });
  }
}

export async function until(what, holds) {
  for (const deadline = Date.now() + 60_000; Date.now() < deadline; await new Promise((done) => setTimeout(done, 100))) {
    const result = await holds();
    if (result) return result;
  }
  assert.fail(`timed out waiting for ${what}`);
}

function writeSettings(folder, settings) {
  fs.mkdirSync(folder, { recursive: true });
  fs.writeFileSync(path.join(folder, "settings.json"), JSON.stringify(settings));
}

function startCodeServer(scratch) {
  const env = { ...process.env, PULINT_OFFLINE: "1", PULINT_RUN_PLUGINS: "1", EXTENSIONS_GALLERY: "{}", XDG_CONFIG_HOME: scratch, XDG_DATA_HOME: scratch };
  // code-server runs on the first Node.js on PATH, and needs the recent one that is installed beside it.
  const codeServerFolder = env.PATH.split(path.delimiter).find((folder) => fs.existsSync(path.join(folder, "code-server")));
  env.PATH = [codeServerFolder, env.PATH].join(path.delimiter);
  const folders = ["--user-data-dir", path.join(scratch, "data"), "--extensions-dir", path.join(scratch, "extensions")];
  execFileSync("code-server", [...folders, "--install-extension", path.join(here, "../pulint.vsix")], { env });
  const quiet = ["--disable-telemetry", "--disable-update-check"];
  return spawn("code-server", [...folders, ...quiet, "--auth", "none", "--bind-addr", "127.0.0.1:0"], { env, detached: true });
}

function controls(page, program) {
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
  return { page, shown, pressUntil, command, goTo, saved };
}
