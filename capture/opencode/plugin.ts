// Written by `mindlog init`, and removed by `mindlog uninstall`, unless you edit it.
// Tells mindlog what OpenCode does, and OpenCode what mindlog has to say. Where mindlog is not installed it does nothing.
import { spawnSync } from "node:child_process";
import type { Plugin } from "@opencode-ai/plugin";

const PROGRAM: string = "{{program}}";
const ENV: Record<string, string> = {};

type Reply = { reason?: string; hookSpecificOutput?: { additionalContext?: string } };
type Session = { id: string; root: string; answer: string; summarising: boolean; context: string; unanswered?: string };

export const Mindlog: Plugin = async ({ client, directory }) => {
  const sessions = new Map<string, Session>();
  const created = new Set<string>();

  // OpenCode does not wait for an event's handler, so only a blocking call can hold a stop.
  function hook(name: string, { id, root }: Session, fields: object = {}): Reply {
    try {
      const input = JSON.stringify({ hook_event_name: name, session_id: root, agent_id: id === root ? "" : id, cwd: directory, timestamp: Date.now(), ...fields });
      const { stdout } = spawnSync(PROGRAM, ["hook", "opencode"], { input, env: { ...process.env, ...ENV }, encoding: "utf8", timeout: 10_000, windowsHide: true });
      return JSON.parse(stdout || "{}");
    } catch {
      return {}; // a hook that throws would fail the agent's tool
    }
  }

  const contextOf = (reply: Reply) => reply.hookSpecificOutput?.additionalContext ?? "";

  async function open(id: string): Promise<Session> {
    let session = sessions.get(id);
    if (session) return session;
    const parent = await client.session.get({ path: { id } }).then(({ data }) => data?.parentID, () => undefined);
    session = { id, root: parent ? (await open(parent)).root : id, answer: "", summarising: false, context: "" };
    sessions.set(id, session);
    if (!parent) session.context = contextOf(hook("SessionStart", session, { source: created.delete(id) ? "startup" : "resume" }));
    return session;
  }

  const tell = (id: string, text: string, noReply: boolean) =>
    client.session.prompt({ path: { id }, body: { noReply, parts: [{ type: "text", text, synthetic: true }] } }).catch(() => {});

  return {
    "chat.message": async ({ sessionID }, { parts }) => {
      const prompt = parts.flatMap((part) => (part.type === "text" && !part.synthetic && !part.ignored && part.text) || []).join("\n");
      const session = await open(sessionID);
      if (prompt) hook("UserPromptSubmit", session, { prompt });
    },
    "tool.execute.before": async ({ sessionID, tool, callID }, { args }) => {
      hook("PreToolUse", await open(sessionID), { tool_name: tool, tool_use_id: callID, tool_input: args });
    },
    "tool.execute.after": async ({ sessionID, tool, callID, args }, result) => {
      const context = contextOf(hook("PostToolUse", await open(sessionID), { tool_name: tool, tool_use_id: callID, tool_input: args, tool_response: result }));
      if (context && typeof result?.output === "string") result.output += "\n\n" + context;
    },
    "shell.env": async ({ sessionID }, { env }) => {
      if (sessionID) env.OPENCODE_SESSION_ID = (await open(sessionID)).root;
    },
    "experimental.session.compacting": async ({ sessionID }) => {
      (await open(sessionID)).summarising = true;
    },
    "experimental.text.complete": async ({ sessionID }, { text }) => {
      (await open(sessionID)).answer = text;
    },
    // What is added here is not stored, so it is added to every request.
    "experimental.chat.system.transform": async ({ sessionID }, { system }) => {
      const context = sessions.get(sessionID ?? "")?.context;
      if (context) system.push(context);
    },
    event: async ({ event }) => {
      if (event.type === "session.created") created.add(event.properties.info.id);
      const part = event.type === "message.part.updated" ? event.properties.part : undefined;
      const session = sessions.get(part?.sessionID ?? (event.properties as { sessionID?: string }).sessionID ?? "");
      if (!session) return;

      if (part?.type === "step-start") {
        session.answer = "";
        session.unanswered = undefined;
      } else if (part?.type === "tool" && part.state.status === "error") {
        hook("PostToolUseFailure", session, { tool_name: part.tool, tool_use_id: part.callID, tool_input: part.state.input, tool_response: part.state });
      } else if (part?.type === "step-finish" && part.reason === "stop" && !session.summarising) {
        session.unanswered = hook(session.id === session.root ? "Stop" : "SubagentStop", session, { last_assistant_message: session.answer }).reason;
        if (session.unanswered) await tell(session.id, session.unanswered, true);
      } else if (event.type === "session.compacted") {
        session.summarising = false;
        session.context = contextOf(hook("SessionStart", session, { source: "compact", compact_summary: session.answer }));
      } else if (event.type === "session.idle") {
        // A hold that came too late for the running turn starts another.
        const late = session.unanswered;
        session.unanswered = undefined;
        session.summarising = false;
        if (late) await tell(session.id, late, false);
      }
    },
  };
};
