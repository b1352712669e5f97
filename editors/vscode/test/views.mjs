// Takes a small site through the dry run, the changes, the graph and the status bar in real VS Code.
// Usage: node test/views.mjs PULINT CHROMIUM [FOLDER FOR PICTURES]
import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import fs from "node:fs";
import path from "node:path";
import { inEditor, repository, scratchFolder, until } from "./harness.mjs";

const PROGRAM = `name: website
runtime: yaml
config:
  domain:
    type: string
variables:
  zone:
    fn::cloud:dns:getZone:
      domainName: \${domain}
resources:
  site:
    type: cloud:storage:Bucket
    properties:
      bucketName: site-\${pulumi.stack}
  www:
    type: cloud:dns:Record
    properties:
      zoneId: \${zone.id}
      name: www
      target: \${site.endpoint}
      ttl: 300
  blog:
    type: cloud:dns:Record
    properties: {zoneId: "\${zone.id}", name: blog, target: "\${www.hostname}"}
  logs:
    type: cloud:storage:Bucket
    properties: {bucketName: logs}
    options: {parent: "\${site}"}
`;

const [pulint, browserPath, pictures] = process.argv.slice(2);
const scratch = scratchFolder();
const project = path.join(scratch, "website");
const program = path.join(project, "Pulumi.yaml");
fs.cpSync(path.join(repository, "corpus/website"), project, { recursive: true });
fs.writeFileSync(program, PROGRAM);
function commit() {
  for (const step of ["init -q", "add -A", "-c user.name=a -c user.email=a@example.com -c commit.gpgsign=false commit -qm step"]) {
    execFileSync("git", step.split(" "), { cwd: project });
  }
}
commit();

// It is installed only once the editor has missed it.
const installed = path.join(scratch, "pulint");
const machineSettings = { "pulint.path": installed };
const userSettings = {
  "files.autoSave": "off",
  "git.enabled": false,
  "security.workspace.trust.enabled": false,
  "workbench.colorTheme": "Default Dark Modern",
};
const setUp = { scratch, project, browserPath, machineSettings, userSettings, viewport: { width: 1480, height: 640 } };

await inEditor(setUp, async ({ page, shown, command, goTo, saved }) => {
  async function picture(name) {
    if (pictures) {
      // Hints and links come a moment after the text.
      await page.waitForTimeout(2500);
      await page.screenshot({ path: path.join(pictures, `${name}.png`) });
    }
  }
  const open = (name) => page.locator(".explorer-item", { hasText: name }).dblclick();
  const isAt = (line, column) => shown(".statusbar-item", `Ln ${line}, Col ${column}`);
  const beside = page.locator(".editor-group-container").nth(1);
  const colour = (text) => beside.getByText(text).first().evaluate((span) => span.ownerDocument.defaultView.getComputedStyle(span).color);
  async function retype(line, column, text) {
    await goTo(line, column);
    await page.keyboard.press("Shift+End");
    await page.keyboard.insertText(text);
  }

  await open("Pulumi.yaml");
  await shown(".notification-toast", "cargo install");
  await shown(".statusbar-item", "pulint not found");
  fs.symlinkSync(path.resolve(pulint), installed);
  await command("Notifications: Clear All Notifications");
  await page.locator(".statusbar-item", { hasText: "pulint not found" }).click();
  await shown(".statusbar-item", "Stack: dev");

  // One dry run for the project, which follows the stack file that is open.
  await command("pulint: Show Dry Run");
  await shown(".view-line", /website\sin\sstack\sdev/);
  await until("colours", async () => (await colour(/Bucket\ssite/)) !== (await colour(/Dry\srun\sof/)));
  await open("Pulumi.prod.yaml");
  await shown(".view-line", /"site-prod"/);
  await command("pulint: Show Dry Run");
  await open("Pulumi.dev.yaml");
  await shown(".view-line", /"site-dev"/);
  assert.equal(await page.locator(".tab", { hasText: "Dry run" }).count(), 1);
  await page.keyboard.press("Control+B");

  await until("a link to be followed", async () => {
    await beside.getByText(/Record\swww/).click({ modifiers: ["Control"] });
    return page.locator(".statusbar-item", { hasText: "Ln 15, Col 3" }).waitFor({ timeout: 2000 }).then(() => true, () => false);
  });
  await beside.getByText(/bucketName/).first().click();
  await page.keyboard.press("Enter");
  await isAt(14, 7);

  await retype(21, 7, "ttll: 300");
  await shown(".view-line", /1\serror,\slisted\sbelow/);
  await shown(".view-line", /Pulumi\.yaml:21/);
  await goTo(21, 99);
  await picture("dry-run");

  await retype(21, 7, "ttl: 60");
  await retype(14, 19, "pages-${pulumi.stack}");
  await command("pulint: Show Changes Since HEAD");
  await shown(".view-line", /ttl:\s300\s=>\s60/);
  await shown(".view-line", /Bucket\ssite:\sprobably\sreplace/);
  assert.equal(fs.readFileSync(program, "utf8"), PROGRAM);
  await picture("changes");
  // Saved just once, or git could read the file while it is being written.
  await page.keyboard.press("Control+S");
  await until("the saved program", () => fs.readFileSync(program, "utf8").includes("ttl: 60"));
  commit();
  await shown(".view-line", /4\sunchanged/);

  await command("pulint: Show Dependency Graph");
  const graph = page.frameLocator("iframe.webview").frameLocator("#active-frame");
  await graph.locator("svg a", { hasText: "blog" }).click();
  await isAt(22, 3);
  assert.equal(await graph.locator("polyline.dependency").count(), 2);
  assert.equal(await graph.locator("polyline.parent").count(), 1);
  await picture("graph");

  // A name stays text, and a schema that cannot be had is told. The graph may have kept the keys.
  await page.locator(".view-line", { hasText: "logs:" }).click();
  await goTo(29, 1);
  await page.keyboard.insertText('  "<b>x</b>": {type: "absent:index:Thing"}');
  await graph.locator("text.key", { hasText: "<b>x</b>" }).waitFor();
  await page.locator(".statusbar-item", { hasText: "No schema: absent" }).click();
  await shown(".notification-toast", "PULINT_OFFLINE");

  // The list opens unasked. The click takes the keys back from the status bar.
  await page.locator(".view-line", { hasText: "logs:" }).click();
  await goTo(14, 99);
  await page.keyboard.press("Enter");
  await page.keyboard.press("Escape");
  await page.keyboard.type("web");
  await shown(".suggest-widget .monaco-list-row.focused", "website");
  await page.keyboard.press("Escape");
  await saved(/^ {6}web$/m);

  const hints = page.locator(".editor-group-container").first().locator(".view-line", { hasText: "dev.example.com" });
  await hints.waitFor();
  fs.mkdirSync(path.join(project, ".vscode"));
  fs.writeFileSync(path.join(project, ".vscode/settings.json"), JSON.stringify({ "pulint.inlayHints": false }));
  await hints.waitFor({ state: "detached" });
  console.log("VS Code: dry run, changes, graph, status and settings all work");
});
