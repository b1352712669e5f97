import * as fs from "node:fs";
import * as os from "node:os";
import * as path from "node:path";

const EXECUTABLE = process.platform === "win32" ? "pulint.exe" : "pulint";

function isExecutable(file: string): boolean {
  try {
    fs.accessSync(file, fs.constants.X_OK);
    return fs.statSync(file).isFile();
  } catch {
    return false;
  }
}

/** The server that the setting names, else the bundled one, else the one on PATH. */
export function findServer(setting: string, extensionFolder: string): string | undefined {
  // A relative entry would resolve into the workspace, whose files must not be run.
  const folders = (process.env["PATH"] ?? "").split(path.delimiter).filter((folder) => path.isAbsolute(folder));
  const onPath = (name: string): string[] => folders.map((folder) => path.join(folder, name));
  const written = setting.replace(/^~(?=[\\/])/, os.homedir());
  if (written === "") {
    return [path.join(extensionFolder, "bin", EXECUTABLE), ...onPath(EXECUTABLE)].find(isExecutable);
  }
  return (path.isAbsolute(written) ? [written] : onPath(written)).find(isExecutable);
}
