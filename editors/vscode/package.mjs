// Builds pulint.vsix. Usage: npm run package [-- HTTPS ADDRESS OF THIS FOLDER]
// VS Code shows a page's pictures only from the web, so without that address the page goes without them.
import fs from "node:fs";
import { createVSIX } from "@vscode/vsce";

const [baseImagesUrl] = process.argv.slice(2);
const page = fs.readFileSync("README.md", "utf8");
const readmePath = "dist/README.md";
fs.mkdirSync("dist", { recursive: true });
fs.writeFileSync(readmePath, baseImagesUrl === undefined ? page.replace(/^!\[.*\s*/gm, "") : page);

await createVSIX({ packagePath: "pulint.vsix", dependencies: false, allowMissingRepository: true, readmePath, baseImagesUrl });
