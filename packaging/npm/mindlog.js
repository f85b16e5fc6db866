#!/usr/bin/env node
// @ts-check
// Runs the mindlog that npm installed for this platform.
"use strict";

const { spawn } = require("node:child_process");

/** @type {NodeJS.Signals[]} */
const SIGNALS = ["SIGINT", "SIGTERM", "SIGHUP"];

/**
 * @param {string} message
 * @returns {never}
 */
function fail(message) {
  console.error(`mindlog: ${message}`);
  process.exit(1);
}

/** @returns {string} */
function findProgram() {
  const name = `@mindlog/mindlog-${process.platform}-${process.arch}`;
  try {
    return require.resolve(`${name}/mindlog${process.platform === "win32" ? ".exe" : ""}`);
  } catch {
    return fail(
      `the package ${name} is missing. Install mindlog again without --omit=optional. ` +
        "It is built for Linux, macOS and Windows, on x64 and arm64.",
    );
  }
}

const child = spawn(findProgram(), process.argv.slice(2), { stdio: "inherit" });

// Ctrl-C reaches the program from the terminal, and a second one would cut its clean-up short.
for (const signal of SIGNALS) {
  process.on(signal, () => {
    if (signal !== "SIGINT" || !process.stdin.isTTY) child.kill(signal);
  });
}

child.on("error", (error) => fail(error.message));
child.on("exit", (code, signal) => {
  process.exitCode = code ?? 1;
  if (signal) {
    process.removeAllListeners(signal);
    process.kill(process.pid, signal);
  }
});
