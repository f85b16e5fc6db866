package ingest

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"os"
	"runtime"

	"github.com/mindlog/mindlog/capture"
	"github.com/mindlog/mindlog/capture/hosts"
	"github.com/mindlog/mindlog/internal/api"
	"github.com/mindlog/mindlog/internal/jsonl"
)

// maxProblems bounds the skipped records that an import names. It counts them all.
const maxProblems = 200

// piece is a stretch of one file, ready to commit.
type piece struct {
	candidates []candidate
	size       int
	// restore, if set, is the whole of a backup, to be run in its turn.
	restore func(*api.Imported) error
	// bytes is how much of the file the piece accounts for.
	bytes    int64
	problems []api.Problem
	skipped  int
	// host is set once the file has given a readable record.
	host string
}

// Import records the transcripts and backups at paths. Files are read side by
// side and committed in order, so that the result does not depend on timing.
func (in *Ingester) Import(ctx context.Context, paths []string, progress func(api.Progress)) (api.Imported, error) {
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()
	result := api.Imported{Files: map[string]int{}}
	files, total := findFiles(paths, &result)

	queue := make(chan chan piece, min(runtime.GOMAXPROCS(0), 3))
	go func() {
		defer close(queue)
		for _, file := range files {
			pieces := make(chan piece, 1)
			select {
			case queue <- pieces:
				go in.readFile(ctx, file, pieces)
			case <-ctx.Done():
				return
			}
		}
	}()

	run := importRun{in: in, result: &result, sessions: map[string]bool{}}
	readable, done := map[string]bool{}, api.Progress{Total: total}
	for _, file := range files {
		pieces, ok := <-queue
		if !ok {
			return result, ctx.Err()
		}
		host := ""
		for p := range pieces {
			if err := run.add(p); err != nil {
				return result, err
			}
			host, done.Done = max(host, p.host), done.Done+p.bytes
			progress(done)
		}
		if host != "" {
			result.Files[host]++
			readable[file.given] = true
		}
	}
	for _, path := range paths {
		if !readable[path] {
			result.Unreadable = append(result.Unreadable, path)
		}
	}
	result.Sessions += len(run.sessions)
	return result, errors.Join(run.flush(), ctx.Err())
}

// importRun gathers the pieces of small files into commits of a good size.
type importRun struct {
	in         *Ingester
	result     *api.Imported
	sessions   map[string]bool
	candidates []candidate
	size       int
}

func (r *importRun) add(p piece) error {
	r.result.Skipped += p.skipped
	r.result.Problems = append(r.result.Problems, p.problems[:min(len(p.problems), max(maxProblems-len(r.result.Problems), 0))]...)
	for i := range p.candidates {
		r.sessions[p.candidates[i].Session] = true
	}
	r.candidates, r.size = append(r.candidates, p.candidates...), r.size+p.size
	if p.restore != nil {
		if err := r.flush(); err != nil {
			return err
		}
		return p.restore(r.result)
	}
	if r.size < batchBytes && len(r.candidates) < 1000 {
		return nil
	}
	return r.flush()
}

func (r *importRun) flush() error {
	added, err := r.in.commitCounting(r.candidates, nil)
	r.result.Entries += added.Entries
	r.result.Edits += added.Edits
	r.candidates, r.size = nil, 0
	return err
}

// fileReader turns one file into pieces.
type fileReader struct {
	ctx    context.Context
	in     *Ingester
	file   foundFile
	pieces chan<- piece
	next   piece
	sent   int64
}

func (in *Ingester) readFile(ctx context.Context, file foundFile, pieces chan<- piece) {
	defer close(pieces)
	r := fileReader{ctx: ctx, in: in, file: file, pieces: pieces}
	if err := r.read(); err != nil {
		r.skip(0, err)
	}
	r.send(file.size)
}

func (r *fileReader) skip(line int, problem error) {
	if r.next.skipped++; len(r.next.problems) < maxProblems {
		message := fmt.Sprintf("%.300s", r.in.Policy().Redactor.Text(problem.Error()))
		r.next.problems = append(r.next.problems, api.Problem{File: r.file.path, Line: line, Message: message})
	}
}

func (r *fileReader) send(offset int64) {
	r.next.bytes, r.sent = max(offset-r.sent, 0), max(offset, r.sent)
	select {
	case r.pieces <- r.next:
	case <-r.ctx.Done():
	}
	r.next = piece{}
}

func (r *fileReader) read() error {
	file, err := os.Open(r.file.path)
	if err != nil {
		return err
	}
	defer file.Close()
	scanner := jsonl.NewScanner(file, jsonl.Cursor{})
	host, head, backup := recognize(scanner)
	switch {
	case backup:
		r.next.host = "backup"
		r.next.restore = func(result *api.Imported) error { return r.in.restore(r.ctx, r.file.path, result) }
		return nil
	case host == nil && r.file.path == r.file.given:
		return errors.Join(scanner.Err(), errors.New("not a transcript of a known host, nor a mindlog export"))
	case host == nil: // a host keeps other files beside its transcripts
		return scanner.Err()
	}

	t := r.in.newTranscript(host, r.file.path, r.file.modified, r.skip)
	for more := true; more && r.ctx.Err() == nil; {
		var record jsonl.Record
		if len(head) > 0 {
			record, head = head[0], head[1:]
		} else {
			record, more = scanner.Next()
		}
		if more && t.read(record) {
			r.next.host = host.Name()
		}
		if t.full() || !more {
			r.next.size = t.size
			if r.next.candidates, err = t.take(); err != nil {
				r.skip(record.Line, err)
			}
			r.send(scanner.Cursor().Offset)
		}
	}
	return scanner.Err()
}

// recognize reads records until one gives the file's format away, and returns them.
func recognize(scanner *jsonl.Scanner) (host capture.Archive, head []jsonl.Record, backup bool) {
	const maxRecords, maxBytes = 2000, 32 << 20
	for size := 0; len(head) < maxRecords && size < maxBytes; {
		record, more := scanner.Next()
		if !more {
			break
		}
		record.JSON = bytes.Clone(record.JSON)
		head, size = append(head, record), size+len(record.JSON)
		if record.Damage != nil {
			continue
		}
		if isBackup(record.JSON) {
			return nil, nil, true
		}
		for _, h := range hosts.All() {
			if archive, ok := h.(capture.Archive); ok && archive.Recognize(record.JSON) {
				return archive, head, false
			}
		}
	}
	return nil, nil, false
}
