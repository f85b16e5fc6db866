package store

import (
	"fmt"
	"iter"

	"github.com/mindlog/mindlog/store/event"
)

// Report is the outcome of Verify.
type Report struct {
	Records, Blobs int
	// Damage lists what the log has lost. No rebuild brings that back.
	Damage []string
	// IndexFaults lists where an index disagrees with the log. Rewrite mends them.
	IndexFaults []string
}

// Verify reads every page, checks every blob against its hash, and checks the
// indexes against the log.
func (s *Store) Verify() (report Report, err error) {
	err = s.Read(func(v *View) error {
		survey := v.survey()
		var totals Totals
		lineKeys := 0
		for record := range survey.liveRecords() {
			report.Records++
			totals.add(&record.Event, 1)
			lineKeys += len(linesOf(&record.Event))
			if !v.indexed(&record, survey) {
				report.IndexFaults = append(report.IndexFaults, fmt.Sprintf("event %s is not indexed as its record %d says", record.ID, record.Position))
			}
			survey.checkBlobs(&record)
		}
		if indexed := v.Totals(); indexed != totals {
			report.IndexFaults = append(report.IndexFaults, fmt.Sprintf("the counts say %+v and the log has %+v", indexed, totals))
		}
		for range v.scan([]byte{linePrefix}, nil) {
			lineKeys--
		}
		if lineKeys < 0 {
			report.IndexFaults = append(report.IndexFaults, fmt.Sprintf("%d timeline keys have no record", -lineKeys))
		}
		report.Blobs, report.Damage = len(survey.blobs), survey.problems
		return nil
	})
	return report, err
}

func (v *View) indexed(r *Record, s *survey) bool {
	for _, line := range linesOf(&r.Event) {
		if _, err := v.txn.Get(lineKey(line, r.Key())); err != nil {
			return false
		}
	}
	for _, blob := range r.Blobs() {
		if actual, stored := s.blobs[blob.Hash]; stored {
			if place, _ := v.blobPlace(blob.Hash); place != actual {
				return false
			}
		}
	}
	return v.position(r.ID) == r.Position
}

// survey is what the pages hold, learnt without any index.
type survey struct {
	view *View
	// blobs is keyed by the hash that each text really has.
	blobs      map[string]blobPlace
	superseded map[uint64]bool
	problems   []string
}

func (v *View) survey() *survey {
	s := &survey{view: v, blobs: map[string]blobPlace{}, superseded: map[uint64]bool{}}
	for item := range v.scan([]byte{blobPagePrefix}, nil) {
		page, err := readPage(item)
		s.note(err)
		for offset, f := range frames(page) {
			s.blobs[event.Blob{Text: string(f.body)}.Address()] = blobPlace{number(item.Key()[1:]), uint64(offset), uint64(len(f.body))}
		}
	}
	for item := range v.scan([]byte{recordPagePrefix}, nil) {
		page, err := readPage(item)
		s.note(err)
		for _, f := range frames(page) {
			s.superseded[f.replaces] = true
		}
	}
	return s
}

func (s *survey) note(problem error) {
	if problem != nil {
		s.problems = append(s.problems, problem.Error())
	}
}

// liveRecords yields the readable records that no later one replaces.
func (s *survey) liveRecords() iter.Seq[Record] {
	return func(yield func(Record) bool) {
		for item := range s.view.scan([]byte{recordPagePrefix}, nil) {
			page, _ := readPage(item) // a damaged page is noted already
			for _, f := range frames(page) {
				if s.superseded[f.position] {
					continue
				}
				record, err := decodeRecord(f)
				if s.note(err); err == nil && !yield(record) {
					return
				}
			}
		}
	}
}

// checkBlobs notes each blob of a record that is gone, and takes it out.
func (s *survey) checkBlobs(r *Record) {
	for _, blob := range r.Blobs() {
		if _, stored := s.blobs[blob.Hash]; stored || blob.Hash == "" {
			continue
		}
		s.note(fmt.Errorf("event %s has lost its blob %s", r.ID, blob.Hash))
		*blob = event.Blob{}
		// Unknown content must not pass for an empty file.
		if r.Edit != nil && blob == r.Edit.Before {
			r.Edit.Before = nil
		}
		if r.Edit != nil && blob == r.Edit.After {
			r.Edit.After = nil
		}
	}
}

func (s *survey) load(r *Record) {
	s.checkBlobs(r)
	for _, blob := range r.Blobs() {
		if blob.Hash != "" {
			text, _ := s.view.blobAt(s.blobs[blob.Hash])
			*blob = event.Blob{Text: text}
		}
	}
}
