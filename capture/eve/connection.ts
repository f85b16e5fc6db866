// Written by `mindlog init`, and removed by `mindlog uninstall`, unless you edit it.
// Gives the agent mindlog's tools, from a server on loopback that lives as long as this process.
// Every session of the agent can then read the project's log. Where mindlog is not installed it does nothing.
import { spawn } from "node:child_process";
import { randomBytes } from "node:crypto";
import type { Socket } from "node:net";
import { defineDynamic, defineMcpClientConnection } from "eve/connections";

const PROGRAM: string = "{{program}}";
const PROJECT: string = "{{project}}";
const ENV: Record<string, string> = {};

const token = randomBytes(32).toString("hex");
let serving: Promise<string | null> | undefined;

// serve resolves to the server's URL, or to null if it cannot start.
function serve(): Promise<string | null> {
  return new Promise((resolve) => {
    const server = spawn(PROGRAM, ["--brief", "--http", "127.0.0.1:0", "--until-stdin-closes"], {
      cwd: PROJECT,
      env: { ...process.env, ...ENV, MINDLOG_TOKEN: token },
      stdio: ["pipe", "ignore", "pipe"],
      windowsHide: true,
    });
    const gone = () => {
      serving = undefined;
      resolve(null);
    };
    server.on("error", gone).on("exit", gone).unref();
    let said = "";
    server.stderr.on("data", (chunk) => {
      said = said.slice(-200) + chunk;
      const url = /http:\/\/127\.0\.0\.1:\d+\/mcp/.exec(said);
      if (url) {
        (server.stderr as Socket).unref();
        resolve(url[0]);
      }
    });
  });
}

async function connect(session: { id: string; parent?: { rootSessionId: string } }) {
  const url = await (serving ??= serve());
  if (url === null) return null;
  return defineMcpClientConnection({
    url,
    description: "mindlog: what agents heard, thought, said and did in this project, and why each line of a file exists.",
    instanceKey: "mindlog",
    headers: { Authorization: `Bearer ${token}`, "Mindlog-Session": session.parent?.rootSessionId ?? session.id },
  });
}

export default defineDynamic((ctx) => connect(ctx.session));
