package cli

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os/exec"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"github.com/mindlog/mindlog/compaction"
	"github.com/mindlog/mindlog/internal/api"
	"github.com/mindlog/mindlog/internal/bench"
	"github.com/mindlog/mindlog/internal/render"
	"github.com/mindlog/mindlog/store/event"
)

// The bench holds its sessions in memory, at about 10 KB a run.
const (
	maxBenchRuns = 50_000
	maxSummary   = 4 << 20
)

// benchReport is what the bench was asked and what it found.
type benchReport struct {
	// Seed is absent for recorded sessions.
	Seed        *uint64        `json:"seed,omitzero"`
	Sessions    int            `json:"sessions"`
	Entries     int            `json:"entries"`
	Rounds      int            `json:"rounds"`
	MaxChars    int            `json:"max_chars"`
	KeepRecent  int            `json:"keep_recent"`
	Summarizer  string         `json:"summarizer,omitzero"`
	TokenMethod string         `json:"token_method"`
	Results     []bench.Result `json:"results"`
}

// Render writes the settings and the table.
func (r benchReport) Render(p *render.Page) {
	source := "recorded"
	if r.Seed != nil {
		source = fmt.Sprintf("generated from seed %d", *r.Seed)
	}
	p.Linef("%s (%s), %s, %s, %s.", render.Count(r.Sessions, "session", "sessions"), source, render.Count(r.Entries, "entry", "entries"),
		render.Count(r.Results[0].Details.Kept+r.Results[0].Details.Lost, "detail", "details"), render.Count(r.Rounds, "round", "rounds"))
	p.Linef("Outputs are capped at %d characters, except in the newest %d entries. Tokens are %s.", r.MaxChars, r.KeepRecent, r.TokenMethod)
	p.Line()
	for line := range strings.Lines(bench.Table(r.Results)) {
		p.Line(strings.TrimSuffix(line, "\n"))
	}
}

func (a *app) benchCommand() *cobra.Command {
	var (
		report   = benchReport{TokenMethod: compaction.TokenMethod}
		recorded api.MessagesArgs
		own      bool
	)
	command := &cobra.Command{
		Use:   "bench [compaction]",
		Short: "Measure what each compaction strategy keeps",
		Example: `  mindlog bench compaction
  mindlog bench compaction --own --json          this project's sessions
  mindlog bench compaction --summarizer ./summarise.sh`,
		ValidArgs: []string{"compaction"},
		Args:      cobra.MatchAll(needs(0, 1), cobra.OnlyValidArgs),
	}
	flags := command.Flags()
	seed := flags.Uint64("seed", 1, "the seed of the generated sessions")
	sessions := flags.Int("sessions", 20, "how many sessions; with --summarizer the default is 2")
	runs := flags.Int("runs", 100, "tool runs in each generated session")
	flags.BoolVar(&own, "own", false, "take the newest recorded sessions instead")
	flags.StringSliceVar(&recorded.SessionIDs, "session", nil, "take the recorded sessions with these `ids` instead")
	projectFlag(command, &recorded.Project)
	flags.IntVar(&report.Rounds, "rounds", 5, "how many rounds of compaction")
	flags.IntVar(&report.MaxChars, "max-chars", compaction.DefaultMaxChars, "the cap on each tool output")
	flags.IntVar(&report.KeepRecent, "keep-recent", compaction.DefaultKeepRecent, "how many of the newest entries stay whole")
	flags.StringVar(&report.Summarizer, "summarizer", "", "a shell `command` that reads a prompt and prints a summary, run in every round")

	command.RunE = func(command *cobra.Command, _ []string) (err error) {
		options := bench.Options{Rounds: report.Rounds, MaxChars: report.MaxChars, KeepRecent: report.KeepRecent}
		if report.Summarizer != "" {
			options.Summarize = a.summarizer(report.Summarizer)
			if !flags.Changed("sessions") { // each call may cost the user money
				*sessions = 2
			}
		}
		var input []bench.Session
		switch recorded.Limit = *sessions; {
		case *sessions < 1 || *runs < 1 || *runs > maxBenchRuns / *sessions:
			return fmt.Errorf("--sessions and --runs must each be 1 or more, and give at most %d runs in all", maxBenchRuns)
		case report.Rounds < 1 || report.Rounds > api.MaxRounds:
			return fmt.Errorf("--rounds: give 1 to %d", api.MaxRounds)
		case own || recorded.Project != "" || len(recorded.SessionIDs) > 0:
			if input, err = a.recordedSessions(command.Context(), recorded); err != nil {
				return err
			}
		default:
			input, report.Seed = bench.Generate(*seed, *sessions, *runs), seed
		}
		for _, session := range input {
			report.Sessions, report.Entries = report.Sessions+1, report.Entries+len(session)
		}
		if report.Summarizer != "" {
			fmt.Fprintf(a.stderr, "Running the summarizer up to %d times.\n", len(input)*report.Rounds*(len(compaction.Strategies())+1))
		}
		report.Results, err = bench.Run(command.Context(), input, options)
		return a.show(report, err)
	}
	return a.withJSON(command)
}

func (a *app) recordedSessions(ctx context.Context, which api.MessagesArgs) ([]bench.Session, error) {
	transcripts, err := api.ReadMessages.Call(ctx, a.client, which)
	if err == nil && len(transcripts) == 0 {
		err = errors.New(`no session is recorded here; try --project all, or "mindlog import"`)
	}
	sessions := make([]bench.Session, len(transcripts))
	for i, transcript := range transcripts {
		for _, m := range transcript {
			sessions[i] = append(sessions[i], bench.Recorded(m.Words, m.Output, m.Verdict))
		}
	}
	return sessions, err
}

// summarizer runs the user's command, in this process's folder and environment.
func (a *app) summarizer(script string) func(context.Context, string) (string, error) {
	return func(ctx context.Context, prompt string) (string, error) {
		summary := cappedWriter{room: maxSummary}
		command := shellCommand(ctx, script)
		command.Stdin, command.Stdout, command.Stderr, command.WaitDelay = strings.NewReader(prompt), &summary, a.stderr, time.Second
		switch err := command.Run(); {
		case summary.room < 0:
			return "", fmt.Errorf("the summarizer printed more than %d MB", maxSummary>>20)
		case err != nil && !errors.Is(err, exec.ErrWaitDelay):
			return "", fmt.Errorf("the summarizer failed: %w", err)
		}
		text, omitted := event.FileText(summary.content)
		if omitted != "" {
			return "", errors.New("the summarizer printed binary data")
		}
		return text, nil
	}
}

// cappedWriter refuses what passes its room.
type cappedWriter struct {
	content []byte
	room    int
}

func (w *cappedWriter) Write(p []byte) (int, error) {
	if w.room -= len(p); w.room < 0 {
		return 0, io.ErrShortWrite
	}
	w.content = append(w.content, p...)
	return len(p), nil
}
