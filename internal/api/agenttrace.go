package api

import "time"

// ExportAgentTrace asks for the attribution of the caller's project.
const ExportAgentTrace Method[None, AgentTrace] = "agent-trace"

// AgentTraceVersion is the version of https://agent-trace.dev that is written.
const AgentTraceVersion = "0.1.0"

// AgentTrace is a trace record.
type AgentTrace struct {
	Version   string    `json:"version"`
	ID        string    `json:"id"`
	Timestamp time.Time `json:"timestamp"`
	VCS       struct {
		Type     string `json:"type"`
		Revision string `json:"revision"`
	} `json:"vcs,omitzero"`
	Tool struct {
		Name    string `json:"name"`
		Version string `json:"version"`
	} `json:"tool"`
	Files    []TraceFile `json:"files"`
	Metadata struct {
		// Uncommitted lists the files whose line numbers are not those of the revision.
		Uncommitted []string `json:"mindlog.uncommitted"`
	} `json:"metadata,omitzero"`
}

// TraceFile is a file with lines that agents wrote.
type TraceFile struct {
	Path          string              `json:"path"`
	Conversations []TraceConversation `json:"conversations"`
}

// TraceConversation is the lines that one model wrote in one session.
type TraceConversation struct {
	URL         string           `json:"url,omitzero"`
	Contributor TraceContributor `json:"contributor"`
	Ranges      []TraceRange     `json:"ranges"`
}

// TraceContributor names a model as "provider/model".
type TraceContributor struct {
	Type    string `json:"type"`
	ModelID string `json:"model_id,omitzero"`
}

// TraceRange counts from 1 and includes both ends.
type TraceRange struct {
	StartLine int `json:"start_line"`
	EndLine   int `json:"end_line"`
}
