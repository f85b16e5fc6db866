// Written by `mindlog init`, and removed by `mindlog uninstall`, unless you edit it.
// Records what the agent hears, thinks, says and does, and holds a turn that ends on an empty promise.
// Where mindlog is not installed it does nothing.
import { spawn } from "node:child_process";
import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { defineState } from "eve/context";
import { call, delivery, reply, runs } from "eve/events";
import { defineHook, type HookContext, type HookEvent } from "eve/hooks";

const PROGRAM: string = "{{program}}";
const PROJECT: string = "{{project}}";
const ENV: Record<string, string> = {};

const EDITING = ["write_file", "edit_file"];
const SANDBOXED = [...EDITING, "read_file", "glob", "grep", "bash"];
const LARGEST_FILE = 4 << 20;

type Reply = { reason?: string; hookSpecificOutput?: { additionalContext?: string } };
// A file's text is null if there is no such file, and undefined if it is not known.
type Text = string | null | undefined;

// Hooks cannot add to the context, so instructions/mindlog.ts shows this to the model.
const untold = defineState("mindlog.untold", () => "");

// eve's view of a session leaves out a large input.
const open = new Map<string, { input: unknown; before?: Text }>();
const keyOf = (ctx: HookContext, callId: string) => `${ctx.session.id} ${callId}`;

// A HostSandbox's folder is where the agent works, and may be an excluded one, so every event names it.
// Any other sandbox is costly to open, and is left alone until a tool needs it.
let onHost: boolean | undefined;
const usesHostSandbox = () =>
  (onHost ??= ["agent/sandbox.ts", "agent/sandbox/sandbox.ts", "sandbox.ts", "sandbox/sandbox.ts"]
    .map((name) => join(PROJECT, name))
    .some((path) => existsSync(path) && readFileSync(path, "utf8").includes("eve/sandbox/host")));

const sandboxOf = (ctx: HookContext) => ctx.getSandbox().catch(() => undefined);

async function record(event: HookEvent, ctx: HookContext, fields: object = {}): Promise<Reply> {
  const host = usesHostSandbox() ? (await sandboxOf(ctx))?.resolvePath(".") : undefined;
  const model = runs(ctx.view).find(({ runId }) => runId === event.scope?.runId)?.modelId;
  const payload = JSON.stringify({ event, ctx: { session: { id: ctx.session.id, parent: ctx.session.parent }, now: ctx.now }, model, host, ...fields });
  const output = await new Promise<string>((done) => {
    const hook = spawn(PROGRAM, ["hook", "eve"], { cwd: PROJECT, env: { ...process.env, ...ENV }, stdio: ["pipe", "pipe", "ignore"], timeout: 10_000, windowsHide: true });
    let said = "";
    hook.stdout.setEncoding("utf8").on("data", (text) => (said += text));
    hook.on("error", () => done("")).on("close", () => done(said));
    hook.stdin.on("error", () => {}).end(payload);
  });

  const answer: Reply = JSON.parse(output || "{}");
  const context = answer.hookSpecificOutput?.additionalContext;
  if (context) untold.update((earlier) => `${earlier}\n\n${context}`.trim());
  return answer;
}

// eve holds a tool back for the hooks of its start, so a file that is read then is as the tool will find it.
async function recordCall(event: HookEvent<"call.started" | "call.settled">, ctx: HookContext) {
  const key = keyOf(ctx, event.data.callId);
  const { name = "", input } = call(ctx.view, event.data.callId) ?? {};
  const known = open.get(key) ?? { input };
  const sandbox = SANDBOXED.includes(name) ? await sandboxOf(ctx) : undefined;

  const { filePath, path = filePath } = (known.input ?? {}) as { filePath?: string; path?: string };
  const read = async (): Promise<Text> => {
    const text = path && EDITING.includes(name) ? await sandbox?.readTextFile({ path }).then(undefined, () => undefined) : undefined;
    return text && text.length > LARGEST_FILE ? undefined : text;
  };

  let file: { before: Text; after: Text } | undefined;
  if (event.type === "call.started") {
    open.set(key, { ...known, before: await read() });
  } else {
    open.delete(key);
    if (known.before !== undefined) file = { before: known.before, after: await read() };
  }
  await record(event, ctx, { call: { name, input: known.input }, sandbox: sandbox?.resolvePath("."), file });
}

// A handler that throws would fail the agent's turn.
const quietly =
  <E, C>(handle: (event: E, ctx: C) => unknown) =>
  async (event: E, ctx: C): Promise<void> => {
    try {
      if (existsSync(PROGRAM)) await handle(event, ctx);
    } catch {}
  };

export default defineHook({
  events: {
    "session.started": quietly(record),
    "delivery.consumed": quietly((event, ctx) => record(event, ctx, { source: delivery(ctx.view, event.data.deliveryId)?.source })),
    "model.started": quietly((event) => {
      const summarises = event.scope?.changeId !== undefined;
      if (!summarises) untold.update(() => "");
    }),
    "content.completed": quietly(record),
    "call.requested": quietly(({ data }, ctx) => open.set(keyOf(ctx, data.callId), { input: data.input })),
    "call.started": quietly(recordCall),
    "call.settled": quietly(recordCall),
    "context.settled": quietly(record),
    "turn.settled": quietly(async (event, ctx) => {
      const answer = reply(ctx.view, event.data.turnId).flatMap(({ value }) => (typeof value === "string" ? value : []));
      const turn = ctx as { continue?(message: string): unknown }; // since eve 1.0
      const { reason } = await record(event, ctx, { answer: answer.join("\n\n"), holds: turn.continue !== undefined });
      if (reason) turn.continue?.(reason);
    }),
    "session.ended": quietly(record),
  },
});
