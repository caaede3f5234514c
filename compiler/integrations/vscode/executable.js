// Which jvouch the extension starts.
"use strict";

const fs = require("node:fs");
const path = require("node:path");

/** The one that the setting names, else the one that came with the extension, else the one on the PATH. */
function executable(setting, extensionFolder) {
  const own = path.join(extensionFolder, "compiler", "bin", process.platform === "win32" ? "jvouch.exe" : "jvouch");
  return setting || (fs.existsSync(own) ? own : "jvouch");
}

module.exports = { executable };
