// Written by `mindlog init`, and removed by `mindlog uninstall`, unless you edit it.
// Records what the agent hears, thinks, says and does. Where mindlog is not installed it does nothing.
import { spawn } from "node:child_process";
import { defineHook, type HookContext } from "eve/hooks";

const PROGRAM: string = "{{program}}";
const PROJECT: string = "{{project}}";
const ENV: Record<string, string> = {};

function record(event: unknown, ctx: HookContext): Promise<void> {
  const payload = { event, ctx: { session: { id: ctx.session.id, turn: ctx.session.turn, parent: ctx.session.parent }, agent: ctx.agent } };
  // eve awaits each handler, which keeps the events in order.
  return new Promise((done) => {
    const hook = spawn(PROGRAM, ["hook", "eve"], {
      cwd: PROJECT,
      env: { ...process.env, ...ENV },
      stdio: ["pipe", "ignore", "ignore"],
      timeout: 10_000,
      windowsHide: true,
    });
    hook.on("error", () => done()).on("close", () => done());
    hook.stdin.on("error", () => {}).end(JSON.stringify(payload));
  });
}

export default defineHook({
  events: {
    "message.received": record,
    "reasoning.completed": record,
    "message.completed": record,
    "actions.requested": record,
    "action.result": record,
    "compaction.completed": record,
    "turn.completed": record,
    "turn.failed": record,
    "turn.cancelled": record,
    "session.completed": record,
    "session.failed": record,
  },
});
