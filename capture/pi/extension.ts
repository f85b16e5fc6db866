// Written by `mindlog init`, and removed by `mindlog uninstall`, unless you edit it.
// Tells mindlog what Pi does, and Pi what mindlog has to say. Where mindlog is not installed it does nothing.
import { spawn } from "node:child_process";
import type { ExtensionAPI, ExtensionContext } from "@earendil-works/pi-coding-agent";

const PROGRAM: string = "{{program}}";
const ENV: Record<string, string> = {};

type Reply = { reason?: string; hookSpecificOutput?: { additionalContext?: string } };

function hook(name: string, ctx: ExtensionContext, fields: object = {}): Promise<Reply> {
  return new Promise<Reply>((done) => {
    const payload = JSON.stringify({
      hook_event_name: name,
      session_id: ctx.sessionManager.getSessionId(),
      transcript_path: ctx.sessionManager.getSessionFile(),
      cwd: ctx.cwd,
      timestamp: Date.now(),
      ...fields,
    });
    const child = spawn(PROGRAM, ["hook", "pi"], { env: { ...process.env, ...ENV }, stdio: ["pipe", "pipe", "ignore"], timeout: 10_000, windowsHide: true });
    let output = "";
    child.stdout.setEncoding("utf8").on("data", (text) => (output += text));
    child.on("error", () => done({})).on("close", () => done(Promise.resolve(output || "{}").then(JSON.parse)));
    child.stdin.on("error", () => {}).end(payload);
  }).catch(() => ({})); // a handler that throws would block the agent's tool
}

const textOf = (content: string | readonly { type: string; text?: string }[]) =>
  typeof content === "string" ? content : content.flatMap((part) => (part.type === "text" && part.text) || []).join("\n");

export default function (pi: ExtensionAPI) {
  let answer = "";
  let working = false;

  // Unless the agent goes on by itself, a message must not start it.
  const tell = ({ hookSpecificOutput }: Reply, goesOn: boolean) => {
    const content = hookSpecificOutput?.additionalContext;
    if (content) pi.sendMessage({ customType: "mindlog", content, display: false }, goesOn ? { deliverAs: "steer" } : { triggerTurn: false });
  };

  pi.on("session_start", async ({ reason }, ctx) => {
    if (reason === "reload") return;
    const goesOn = ctx.sessionManager.getEntries().some((entry) => entry.type === "message");
    tell(await hook("SessionStart", ctx, { source: reason === "fork" ? "fork" : goesOn ? "resume" : "startup" }), false);
  });
  pi.on("message_end", async ({ message }, ctx) => {
    if (message.role === "user") await hook("UserPromptSubmit", ctx, { prompt: textOf(message.content) });
    if (message.role !== "assistant") return;
    answer = textOf(message.content);
    working = message.stopReason === "toolUse";
  });
  pi.on("tool_call", async ({ toolName, toolCallId, input }, ctx) => {
    await hook("PreToolUse", ctx, { tool_name: toolName, tool_use_id: toolCallId, tool_input: input });
  });
  pi.on("tool_result", async ({ toolName, toolCallId, input, content, structuredContent, isError }, ctx) => {
    // Of a command's long output, `content` has only the end.
    const shown = textOf(content);
    const whole = (structuredContent as { output?: unknown } | undefined)?.output;
    const output = typeof whole === "string" && whole.length > shown.length ? whole : shown;
    const call = { tool_name: toolName, tool_use_id: toolCallId, tool_input: input, tool_response: output };
    const context = (await hook(isError ? "PostToolUseFailure" : "PostToolUse", ctx, call)).hookSpecificOutput?.additionalContext;
    return context ? { content: [...content, { type: "text", text: "\n" + context }], structuredContent } : undefined;
  });
  pi.on("session_compact", async ({ compactionEntry, willRetry }, ctx) => {
    const reply = await hook("SessionStart", ctx, { source: "compact", compact_summary: compactionEntry.summary });
    tell(reply, !ctx.isIdle() && (working || willRetry));
  });
  pi.on("agent_before_settle", async ({ outcome, entries }, ctx) => {
    if (outcome !== "completed") return;
    const { reason } = await hook("Stop", ctx, { last_assistant_message: answer });
    return reason ? { continue: true, entries: [...entries, { type: "custom_message", customType: "mindlog", content: reason, display: true }] } : undefined;
  });
  pi.on("session_shutdown", async ({ reason }, ctx) => {
    if (reason !== "reload") await hook("SessionEnd", ctx);
  });
}
