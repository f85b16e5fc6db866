package api

import (
	"context"
	"sync"

	"github.com/mindlog/mindlog/compaction"
	"github.com/mindlog/mindlog/store/event"
)

// Answerer answers each question from one view of the log.
type Answerer interface {
	Read(context.Context, ReadArgs) (Entries, error)
	Append(context.Context, NoteArgs) (Appended, error)
	Search(context.Context, SearchArgs) (Found, error)
	WhyLine(context.Context, WhyArgs) (Why, error)
	FileHistory(context.Context, HistoryArgs) (History, error)
	WhyChange(context.Context, ChangeArgs) (Explained, error)
	FollowThrough(context.Context, FollowThroughArgs) (DraftCheck, error)
	PreviewCompaction(context.Context, PreviewArgs) (Preview, error)

	Blame(context.Context, BlameArgs) (Blame, error)
	Sessions(context.Context, SessionsArgs) (Sessions, error)
	AgentTrace(context.Context, None) (AgentTrace, error)
	FollowThroughStatus(context.Context, FollowThroughStatusArgs) (FollowThroughStatus, error)
	Messages(context.Context, MessagesArgs) ([]Transcript, error)
	Activity(context.Context, None) (Activity, error)

	ViewHead(context.Context, None) (uint64, error)
	ViewProjects(context.Context, ProjectName) (Projects, error)
	ViewTimeline(context.Context, TimelineArgs) (Timeline, error)
	ViewEntry(context.Context, string) (OpenEntry, error)
	ViewFiles(context.Context, FilesArgs) (Files, error)
	ViewShare(context.Context, FileArgs) (Share, error)
	ViewFile(context.Context, FileArgs) (FileView, error)
	ViewReason(context.Context, FileArgs) (Why, error)
	ViewSession(context.Context, SessionArgs) (SessionView, error)
	ViewGrowth(context.Context, string) (Growth, error)
	ViewCompactions(context.Context, string) (Compactions, error)
	ViewRevisions(context.Context, ProjectName) (Revisions, error)
	ViewReview(context.Context, ReviewArgs) (Review, error)
}

// Questions is the one table of what can be asked of the log. The daemon's routes,
// the MCP tools and the filter for mindlog's own answers follow from it.
func Questions() []Question {
	kinds := oneOf(event.Heard, event.Thought, event.Said, event.Did, event.Note, event.Woke)
	only := oneOf(Failures, Corrections)
	return []Question{
		tool(Read, Answerer.Read, "log", Tool{
			Name:  "mindlog_read",
			Title: "Read the mindlog",
			Description: "Read what agents heard, thought, said and did: the newest entries, oldest first. " +
				"Use it to open the conversation around a hit, fetch one entry whole, or list failures or the person's corrections.",
			Rules: Rules{"limit": upTo(200, 40), "kinds": kinds, "only": only},
		}),
		tool(Append, Answerer.Append, "note", Tool{
			Name:        "mindlog_append",
			Title:       "Write a note",
			Description: "Write down a decision or a fact for later sessions to find. Prompts, replies, commands and edits are recorded without this.",
			Writes:      true,
			Rules:       Rules{"kind": oneOf(event.Note, event.Thought)},
		}),
		tool(Search, Answerer.Search, "search", Tool{
			Name:  "mindlog_search",
			Title: "Search the mindlog",
			Description: "Search past prompts, reasoning, replies, notes, commands, tool output and edited paths. " +
				"Use it to learn whether something was tried, decided or seen before. Paste an error's text to find the fix that worked.",
			Rules: Rules{"limit": upTo(100, 20), "kinds": kinds, "only": only},
		}),
		tool(ListSessions, Answerer.Sessions, "sessions", Tool{
			Name:        "mindlog_sessions",
			Title:       "What happened, and where does it stand?",
			Description: "Catch up in one call: each session's title, branch, files, commits, checks and outcome. With session_id, a handoff to go on from.",
			Rules:       Rules{"limit": upTo(100, 20)},
		}),
		tool(WhyLine, Answerer.WhyLine, "why", Tool{
			Name:  "why_line",
			Title: "Why does this line exist?",
			Description: "Find why a line exists: the recorded reasons, best first, the edit that wrote it and how its tests stand, or else its git commit. " +
				"Call it before changing code whose purpose is unclear. Follows moves, renames and reformatting.",
			Rules: Rules{"line": atLeast(1), "end_line": atLeast(1)},
		}),
		tool(FileHistory, Answerer.FileHistory, "history", Tool{
			Name:        "file_history",
			Title:       "How did this file come to be?",
			Description: "See how a file or folder came to be: its agent edits, newest first and across renames, with their requests and reasons.",
			Rules:       Rules{"limit": atLeast(1).or(20)},
		}),
		tool(WhyChange, Answerer.WhyChange, "review", Tool{
			Name:        "why_change",
			Title:       "Why was this change made?",
			Description: "Explain a diff before you review or merge it: the request, reasons and test state behind each part, and the reasons for lines that it deletes.",
		}),
		tool(FollowThrough, Answerer.FollowThrough, "", Tool{
			Name:  "follow_through",
			Title: "Check a draft answer",
			Description: "Check a draft final answer against the record: does it promise work while nothing is running (hold), " +
				"or claim a success that the last test, build or lint run denies (unbacked_claim)? " +
				"Also lists what is running in the background, and earlier promises left open.",
		}),
		tool(PreviewCompaction, Answerer.PreviewCompaction, "compaction", Tool{
			Name:  "compaction_preview",
			Title: "Preview a compaction",
			Description: "See what compacting a session's context, or capping one text, would lose: tokens, exact details " +
				"and hidden test failures. Also what past summaries dropped, and the brief given back afterwards.",
			Rules: Rules{
				"strategy":    oneOf(compaction.Strategies()...),
				"max_chars":   atLeast(1).or(compaction.DefaultMaxChars),
				"keep_recent": atLeast(0).or(compaction.DefaultKeepRecent),
				"rounds":      upTo(MaxRounds, 1),
			},
		}),

		question(BlameFile, Answerer.Blame, "blame"),
		question(ExportAgentTrace, Answerer.AgentTrace, "export"),
		question(GetFollowThroughStatus, Answerer.FollowThroughStatus, "follow-through"),
		question(ReadMessages, Answerer.Messages, ""),
		question(GetActivity, Answerer.Activity, ""),

		question(ViewHead, Answerer.ViewHead, ""),
		question(ViewProjects, Answerer.ViewProjects, ""),
		question(ViewTimeline, Answerer.ViewTimeline, ""),
		question(ViewEntry, Answerer.ViewEntry, ""),
		question(ViewFiles, Answerer.ViewFiles, ""),
		question(ViewShare, Answerer.ViewShare, ""),
		question(ViewFile, Answerer.ViewFile, ""),
		question(ViewReason, Answerer.ViewReason, ""),
		question(ViewSession, Answerer.ViewSession, ""),
		question(ViewGrowth, Answerer.ViewGrowth, ""),
		question(ViewCompactions, Answerer.ViewCompactions, ""),
		question(ViewRevisions, Answerer.ViewRevisions, ""),
		question(ViewReview, Answerer.ViewReview, ""),
	}
}

// OwnTools names mindlog's MCP tools, and OwnCommands the commands that print from
// the log. Their answers are not recorded, or the log would quote itself.
var (
	OwnTools    = sync.OnceValue(func() []string { return names(func(q Question) string { return q.Tool.Name }) })
	OwnCommands = sync.OnceValue(func() []string {
		// show is a form of log, and forget lists what it would erase.
		return append(names(func(q Question) string { return q.Command }), "show", "forget")
	})
)

func names(of func(Question) string) (names []string) {
	for _, q := range Questions() {
		if name := of(q); name != "" {
			names = append(names, name)
		}
	}
	return names
}
