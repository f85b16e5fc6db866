package integration

import (
	"crypto/rand"
	"fmt"
	"maps"
	"path/filepath"
	"strings"
	"time"
)

// fields is a hook's payload.
type fields = map[string]any

// dialect is how one host tells the steps of a session. A tool's step has the
// payloads from before it acts and those from after.
type dialect struct {
	// common is added to every payload.
	common  func(session, dir, turn string) fields
	prompt  func(text string) fields
	rewrite func(call, path, before, after string) (pre, post []fields)
	shell   func(call, command, output string) (pre, post []fields)
	stop    func(answer string) []fields
	compact []fields
	unknown fields
	// hold and context are the paths of the two replies. A host without one has none.
	hold, context string
	// transcript is where the steps marked written go.
	transcript func(dir string) string
	// writesPrompts means that prompts are read from the transcript, once there is one.
	writesPrompts bool
	// remote means that commands do not run on this machine's files.
	remote bool
}

// written marks a step that is no hook, but a record that only the transcript has.
const written = "written"

func withFields(base, more fields) fields {
	merged := maps.Clone(base)
	maps.Copy(merged, more)
	return merged
}

func hookNamed(name string, more fields) fields {
	return withFields(fields{"hook_event_name": name}, more)
}

// aroundTool makes a pair of hooks that share a call's fields.
func aroundTool(preName, postName string, call, result fields) (pre, post []fields) {
	return []fields{hookNamed(preName, call)}, []fields{hookNamed(postName, withFields(call, result))}
}

func toolUse(id, name string, input fields) fields {
	return fields{"tool_use_id": id, "tool_name": name, "tool_input": input}
}

func eveEvent(kind string, data fields) fields {
	return fields{"event": fields{"type": kind, "data": data}}
}

func eveAction(call, tool string, input, output fields) (pre, post []fields) {
	return []fields{eveEvent("actions.requested", fields{"actions": []fields{{"callId": call, "toolName": tool, "input": input}}})},
		[]fields{eveEvent("action.result", fields{"status": "completed", "result": fields{"callId": call, "toolName": tool, "output": output}})}
}

func claudeCodeDialect() dialect {
	return dialect{
		common: func(session, dir, turn string) fields {
			return fields{"session_id": session, "cwd": dir, "prompt_id": turn}
		},
		prompt: func(text string) fields { return hookNamed("UserPromptSubmit", fields{"prompt": text}) },
		rewrite: func(call, path, before, after string) (pre, post []fields) {
			return aroundTool("PreToolUse", "PostToolUse", toolUse(call, "Write", fields{"file_path": path, "content": after}),
				fields{"tool_response": fields{"type": "update", "originalFile": before, "content": after}})
		},
		shell: func(call, command, output string) (pre, post []fields) {
			return aroundTool("PreToolUse", "PostToolUse", toolUse(call, "Bash", fields{"command": command}), fields{"tool_response": fields{"stdout": output}})
		},
		stop: func(answer string) []fields {
			return []fields{hookNamed("Stop", fields{"last_assistant_message": answer})}
		},
		compact: []fields{hookNamed("SessionStart", fields{"source": "compact"})},
		unknown: hookNamed("Teleport", nil),
		hold:    "reason", context: "hookSpecificOutput.additionalContext",
	}
}

func codexDialect() dialect {
	d := claudeCodeDialect()
	d.common = func(session, dir, turn string) fields {
		return fields{"session_id": session, "cwd": dir, "turn_id": turn}
	}
	d.rewrite = func(call, path, _, after string) (pre, post []fields) {
		patch := "*** Begin Patch\n*** Add File: " + path + "\n+" + strings.ReplaceAll(strings.TrimSpace(after), "\n", "\n+") + "\n*** End Patch\n"
		return aroundTool("PreToolUse", "PostToolUse", toolUse(call, "apply_patch", fields{"command": patch}), fields{"tool_response": "Exit code: 0\nOutput:\nSuccess."})
	}
	d.shell = func(call, command, output string) (pre, post []fields) {
		return aroundTool("PreToolUse", "PostToolUse", toolUse(call, "Bash", fields{"command": command}), fields{"tool_response": output})
	}
	return d
}

func geminiDialect() dialect {
	return dialect{
		common: func(session, dir, _ string) fields { return fields{"session_id": session, "cwd": dir} },
		prompt: func(text string) fields { return hookNamed("BeforeAgent", fields{"prompt": text}) },
		rewrite: func(_, path, before, after string) (pre, post []fields) {
			return aroundTool("BeforeTool", "AfterTool", fields{"tool_name": "write_file", "tool_input": fields{"file_path": path, "content": after}},
				fields{"tool_response": fields{"returnDisplay": fields{"filePath": path, "originalContent": before, "newContent": after}}})
		},
		shell: func(_, command, output string) (pre, post []fields) {
			return aroundTool("BeforeTool", "AfterTool", fields{"tool_name": "run_shell_command", "tool_input": fields{"command": command}},
				fields{"tool_response": fields{"llmContent": "Output: " + output + "\nProcess Group PGID: 7"}})
		},
		stop: func(answer string) []fields {
			return []fields{hookNamed("AfterAgent", fields{"prompt_response": "I will look and report back. \n" + answer})}
		},
		unknown: hookNamed("PreCompress", nil),
		hold:    "reason", context: "hookSpecificOutput.additionalContext",
	}
}

func cursorDialect() dialect {
	return dialect{
		common: func(session, dir, turn string) fields {
			return fields{"conversation_id": session, "workspace_roots": []string{dir}, "generation_id": turn}
		},
		prompt: func(text string) fields { return hookNamed("beforeSubmitPrompt", fields{"prompt": text}) },
		rewrite: func(call, path, before, after string) (pre, post []fields) {
			pre, post = aroundTool("preToolUse", "postToolUse", toolUse(call, "Write", fields{"file_path": path}), nil)
			return pre, append([]fields{hookNamed("afterFileEdit", fields{"file_path": path, "edits": []fields{{"old_string": before, "new_string": after}}})}, post...)
		},
		shell: func(call, command, output string) (pre, post []fields) {
			return aroundTool("preToolUse", "postToolUse", toolUse(call, "Shell", fields{"command": command}), fields{"tool_output": fmt.Sprintf(`{"stdout":%q}`, output)})
		},
		stop: func(answer string) []fields {
			return []fields{hookNamed("afterAgentResponse", fields{"text": answer}), hookNamed("stop", fields{"status": "completed"})}
		},
		compact: []fields{hookNamed("preCompact", nil), hookNamed("postToolUse", toolUse("search", "Grep", fields{"pattern": "fee"}))},
		unknown: hookNamed("afterTabFileEdit", nil),
		hold:    "followup_message", context: "additional_context",
	}
}

func eveCall(id, tool string, input, output, more fields) (pre, post []fields) {
	call := withFields(more, fields{"call": fields{"name": tool, "input": input}})
	return []fields{withFields(call, eveEvent("call.started", fields{"callId": id}))},
		[]fields{withFields(call, eveEvent("call.settled", fields{"callId": id, "outcome": "completed", "output": output}))}
}

// eveDialect is that of an agent with a HostSandbox.
func eveDialect() dialect {
	return dialect{
		common: func(session, dir, _ string) fields {
			return fields{"ctx": fields{"session": fields{"id": session}, "now": time.Now()}, "host": dir, "sandbox": dir}
		},
		prompt: func(text string) fields {
			return eveEvent("delivery.consumed", fields{"deliveryId": rand.Text(), "parts": []fields{{"kind": "text", "text": text}}})
		},
		rewrite: func(call, path, before, after string) (pre, post []fields) {
			return eveCall(call, "write_file", fields{"filePath": path, "content": after}, fields{"existed": true}, fields{"file": fields{"before": before, "after": after}})
		},
		shell: func(call, command, output string) (pre, post []fields) {
			return eveCall(call, "bash", fields{"command": command}, fields{"stdout": output, "exitCode": 0}, fields{})
		},
		stop: func(answer string) []fields {
			return []fields{
				eveEvent("content.completed", fields{"kind": "text", "phase": "reply", "partId": rand.Text(), "value": answer}),
				withFields(eveEvent("turn.settled", fields{"outcome": "completed"}), fields{"answer": answer, "holds": true}),
			}
		},
		compact: []fields{eveEvent("context.settled", fields{"kind": "compaction", "outcome": "completed", "changeId": "change_0"})},
		unknown: eveEvent("model.requested", fields{}),
		hold:    "reason", context: "hookSpecificOutput.additionalContext",
	}
}

func formerEveDialect() dialect {
	return dialect{
		common: func(session, _, _ string) fields { return fields{"ctx": fields{"session": fields{"id": session}}} },
		prompt: func(text string) fields { return eveEvent("message.received", fields{"message": text}) },
		rewrite: func(call, path, before, after string) (pre, post []fields) {
			file := fields{"filePath": path}
			asked, read := eveAction("read", "read_file", file, fields{"content": "1: " + strings.TrimSpace(before), "totalLines": 1})
			pre, post = eveAction(call, "write_file", withFields(file, fields{"content": after}), fields{"existed": true})
			return append(append(asked, read...), pre...), post
		},
		shell: func(call, command, output string) (pre, post []fields) {
			return eveAction(call, "bash", fields{"command": command}, fields{"stdout": output})
		},
		stop: func(answer string) []fields {
			return []fields{eveEvent("message.completed", fields{"message": answer, "stepIndex": 9}), eveEvent("turn.completed", fields{})}
		},
		compact: []fields{eveEvent("compaction.completed", fields{})},
		unknown: eveEvent("step.started", fields{}),
		remote:  true,
	}
}

func genericDialect() dialect {
	return dialect{
		common: func(session, dir, turn string) fields {
			return fields{"session_id": session, "cwd": dir, "turn_id": turn}
		},
		prompt: func(text string) fields { return fields{"kind": "heard", "text": text} },
		rewrite: func(call, path, before, after string) (pre, post []fields) {
			return nil, []fields{{"kind": "did", "id": call, "edits": []fields{{"path": path, "before": before, "after": after}}}}
		},
		shell: func(call, command, output string) (pre, post []fields) {
			run := fields{"kind": "did", "id": call, "command": command}
			return []fields{withFields(run, fields{"status": "running"})}, []fields{withFields(run, fields{"output": output})}
		},
		stop:    func(answer string) []fields { return []fields{{"kind": "stop", "text": answer}} },
		compact: []fields{{"kind": "compacted"}},
		unknown: fields{"kind": "teleport"},
		hold:    "hold", context: "context",
	}
}

// protocolDialect is Claude Code's with another host's tools, whose results have no old content.
func protocolDialect(write, pathField, shell string, response func(output string) any) dialect {
	d := claudeCodeDialect()
	d.rewrite = func(call, path, _, after string) (pre, post []fields) {
		return aroundTool("PreToolUse", "PostToolUse", toolUse(call, write, fields{pathField: path, "content": after}), fields{"tool_response": response("")})
	}
	d.shell = func(call, command, output string) (pre, post []fields) {
		return aroundTool("PreToolUse", "PostToolUse", toolUse(call, shell, fields{"command": command}), fields{"tool_response": response(output)})
	}
	d.compact = []fields{hookNamed("SessionStart", fields{"source": "compact", "compact_summary": "Some work."})}
	return d
}

func piDialect() dialect {
	return protocolDialect("write", "path", "bash", func(output string) any { return output })
}

func openCodeDialect() dialect {
	return protocolDialect("write", "filePath", "bash", func(output string) any { return fields{"output": output} })
}

func qwenDialect() dialect {
	d := protocolDialect("write_file", "file_path", "run_shell_command", func(output string) any {
		return fields{"llmContent": "Command: x\nDirectory: (root)\nOutput: " + output + "\nError: (none)\nExit Code: 0"}
	})
	d.prompt = func(text string) fields {
		return hookNamed("UserPromptSubmit", fields{"prompt": text, "submitted_prompt": text})
	}
	d.rewrite = func(call, path, before, after string) (pre, post []fields) {
		return aroundTool("PreToolUse", "PostToolUse", toolUse(call, "write_file", fields{"file_path": path, "content": after}),
			fields{"tool_response": fields{"returnDisplay": fields{"filePath": path, "originalContent": before, "newContent": after}}})
	}
	d.compact = []fields{hookNamed("PostCompact", fields{"compact_summary": "Some work."}), hookNamed("SessionStart", fields{"source": "compact"})}
	return d
}

func eventRecord(kind string, data fields) fields {
	return fields{written: fields{"type": kind, "data": data}}
}

func copilotDialect() dialect {
	around := func(name string, args fields, output string) (pre, post []fields) {
		call := fields{"toolName": name, "toolArgs": args}
		return []fields{call}, []fields{withFields(call, fields{"toolResult": fields{"textResultForLlm": output}})}
	}
	transcript := func(dir string) string { return filepath.Join(dir, "..", "session-1", "events.jsonl") }
	_, search := around("grep", fields{"pattern": "fee"}, "")
	return dialect{
		common: func(session, dir, _ string) fields {
			return fields{"sessionId": session, "cwd": dir, "transcriptPath": transcript(dir)}
		},
		prompt: func(text string) fields { return fields{"prompt": text} },
		rewrite: func(_, path, before, after string) (pre, post []fields) {
			return around("edit", fields{"path": path, "old_str": before, "new_str": after}, "")
		},
		shell: func(_, command, output string) (pre, post []fields) {
			return around("bash", fields{"command": command}, output+"\n<shellId: 0 completed with exit code 0>")
		},
		stop: func(answer string) []fields {
			return []fields{eventRecord("assistant.message", fields{"content": answer}), {"stopReason": "end_turn"}}
		},
		compact:    append([]fields{eventRecord("session.compaction_complete", fields{"success": true})}, search...),
		unknown:    fields{"trigger": "auto"},
		transcript: transcript,
		hold:       "reason", context: "additionalContext",
		writesPrompts: true,
	}
}

func vsCodeDialect() dialect {
	d := protocolDialect("create_file", "filePath", "run_in_terminal", func(output string) any { return output })
	d.transcript = func(dir string) string {
		return filepath.Join(dir, "..", "GitHub.copilot-chat", "transcripts", "session-1.jsonl")
	}
	d.common = func(session, dir, _ string) fields {
		return fields{"session_id": session, "cwd": dir, "transcript_path": d.transcript(dir)}
	}
	d.stop = func(answer string) []fields {
		return []fields{eventRecord("assistant.message", fields{"content": answer}), hookNamed("Stop", nil)}
	}
	d.compact = []fields{hookNamed("PreCompact", nil), hookNamed("PostToolUse", toolUse("search", "grep_search", fields{"query": "fee"}))}
	d.hold = "hookSpecificOutput.reason"
	return d
}
