package ingest

import (
	"context"
	"errors"
	"runtime"

	"github.com/mindlog/mindlog/capture"
	"github.com/mindlog/mindlog/internal/api"
	"github.com/mindlog/mindlog/internal/text"
)

const (
	// maxProblems bounds the skipped records that an import names. It counts them all.
	maxProblems = 200
	// importBatch is how many events an import gathers for one commit.
	importBatch = 1000
)

// fileReading is one file being read ahead of its turn.
type fileReading struct {
	foundFile
	maps   []api.Mapping
	pieces chan piece
	// These are set by the time pieces is closed.
	host     string
	isBackup bool
	err      error
}

// Import records the transcripts and backups at paths. Files are read side by
// side and committed in order, so that the result does not depend on timing.
func (in *Ingester) Import(ctx context.Context, paths []string, progress func(api.Progress), maps ...api.Mapping) (api.Imported, error) {
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()
	result := api.Imported{Files: map[string]int{}}
	run := importRun{in: in, result: &result, sessions: map[string]bool{}}
	files, total := run.findFiles(paths)

	queue := make(chan *fileReading, min(runtime.GOMAXPROCS(0), 3))
	go func() {
		defer close(queue)
		for _, file := range files {
			reading := &fileReading{foundFile: file, maps: maps, pieces: make(chan piece, 1)}
			select {
			case queue <- reading:
				go in.readFile(ctx, reading)
			case <-ctx.Done():
				return
			}
		}
	}()

	readable := map[string]bool{}
	var done int64
	for reading := range queue {
		ok, err := run.addFile(ctx, reading, func(offset int64) { progress(api.Progress{Done: done + offset, Total: total}) })
		if err != nil {
			return result, err
		}
		if ok {
			result.Files[reading.host]++
			readable[reading.given] = true
		}
		done += reading.size
	}

	for _, path := range paths {
		if !readable[path] {
			result.Unreadable = append(result.Unreadable, path)
		}
	}
	result.Sessions = len(run.sessions)
	err := errors.Join(run.flush(), ctx.Err())
	return result, err
}

func (in *Ingester) readFile(ctx context.Context, r *fileReading) {
	defer close(r.pieces)
	send := func(p piece) error {
		select {
		case r.pieces <- p:
		case <-ctx.Done():
		}
		return ctx.Err()
	}

	var source capture.Source
	var last piece
	source, r.isBackup, r.err = in.identify(r.foundFile)
	switch {
	case r.isBackup:
		r.host = "backup"
	case source != nil:
		r.host = source.Name()
		t := openTranscript(source, r.path)
		if len(r.maps) > 0 {
			t.Transcript = mapped{t.Transcript, r.maps}
		}
		last, _, r.err = in.readTranscript(ctx, t, capture.Cursor{}, send)
	case r.err == nil && r.path == r.given: // in a folder, a host keeps other files beside its transcripts
		r.err = errors.New("not a transcript of a known host, nor a mindlog export")
	}
	last.offset = r.size
	_ = send(last) // Import reports the end of ctx
}

// importRun gathers the pieces of small files into commits of a good size.
type importRun struct {
	in         *Ingester
	result     *api.Imported
	sessions   map[string]bool
	candidates []candidate
	size       int
}

// addFile takes in a file, and reports whether any of it was readable.
func (r *importRun) addFile(ctx context.Context, file *fileReading, progress func(offset int64)) (readable bool, err error) {
	for p := range file.pieces {
		for _, record := range p.skipped {
			r.skip(file.path, record.Line, record.Err)
		}
		for i := range p.candidates {
			r.sessions[p.candidates[i].Session] = true
			p.candidates[i].source = file.path
		}
		readable = readable || p.readable
		r.candidates = append(r.candidates, p.candidates...)
		r.size += p.size
		if r.size >= batchBytes || len(r.candidates) >= importBatch {
			if err := r.flush(); err != nil {
				return false, err
			}
		}
		progress(min(p.offset, file.size))
	}

	switch {
	case ctx.Err() != nil:
	case file.err != nil:
		r.skip(file.path, 0, file.err)
	case file.isBackup:
		if err := r.flush(); err != nil {
			return false, err
		}
		return true, r.restore(ctx, file.foundFile)
	}
	return readable, ctx.Err()
}

func (r *importRun) skip(path string, line int, problem error) {
	const maxMessage = 300
	r.result.Skipped++
	if len(r.result.Problems) < maxProblems {
		message := text.Head(r.in.Policy().Redactor.Text(problem.Error()), maxMessage)
		r.result.Problems = append(r.result.Problems, api.Problem{File: path, Line: line, Message: message})
	}
}

func (r *importRun) flush() error {
	added, err := r.in.commitCounting(r.candidates, nil)
	r.result.Entries += added.Entries
	r.result.Edits += added.Edits
	r.candidates = nil
	r.size = 0
	return err
}
