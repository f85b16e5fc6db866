package ingest

import (
	"time"

	"github.com/mindlog/mindlog/capture"
	"github.com/mindlog/mindlog/internal/jsonl"
	"github.com/mindlog/mindlog/store/event"
)

// transcript is one file being read through its host's reader.
type transcript struct {
	in     *Ingester
	reader capture.Reader
	source source
	// skipped hears of each record that could not be read.
	skipped func(line int, problem error)

	observations []capture.Observation
	size         int
}

func (in *Ingester) newTranscript(host capture.Archive, path string, modified time.Time, skipped func(int, error)) *transcript {
	return &transcript{in: in, reader: host.NewReader(path), skipped: skipped,
		source: source{host: host.Name(), view: event.FromTranscript, at: modified}}
}

// read takes in one record, and reports whether it was readable.
func (t *transcript) read(record jsonl.Record) bool {
	problem := record.Damage
	if problem == nil {
		problem = contain(func() error {
			observations, err := t.reader.Read(record.JSON)
			for i := range observations {
				t.size += observations[i].Size()
			}
			t.observations = append(t.observations, observations...)
			return err
		})
	}
	if problem != nil {
		t.skipped(record.Line, problem)
	}
	return problem == nil
}

// full reports whether enough has been read for a commit.
func (t *transcript) full() bool {
	const maxObservations = 2000
	return t.size >= batchBytes || len(t.observations) >= maxObservations
}

// take prepares what has been read since the last call.
func (t *transcript) take() (candidates []candidate, err error) {
	observations := t.observations
	t.discard()
	err = contain(func() error {
		candidates = t.in.prepare(t.source, observations)
		return nil
	})
	return candidates, err
}

func (t *transcript) discard() { t.observations, t.size = nil, 0 }
