package store

import (
	"context"
	"errors"
	"fmt"
)

// Report is the outcome of Verify.
type Report struct {
	Records, Blobs int
	// Damage lists what the log has lost, or why the store cannot be opened.
	Damage []string
	// IndexFaults lists where an index disagrees with the log. Rewrite mends them.
	IndexFaults []string
}

// Verify is VerifyContext with no end.
func (s *Store) Verify() (report Report, err error) { return s.VerifyContext(context.Background()) }

// VerifyContext reads every table and every page, checks every blob against its
// hash, and checks the indexes against the log.
func (s *Store) VerifyContext(ctx context.Context) (report Report, err error) {
	err = s.CheckTables(ctx)
	if damage, ok := errors.AsType[damageError](err); ok {
		return Report{Damage: []string{damage.cause.Error()}}, nil
	}
	if err != nil {
		return Report{}, err
	}
	err = s.ReadContext(ctx, func(v *View) error {
		report = v.verify()
		return ctx.Err()
	})
	return report, err
}

func (v *View) verify() (report Report) {
	fault := func(format string, args ...any) {
		report.IndexFaults = append(report.IndexFaults, fmt.Sprintf(format, args...))
	}
	survey := newSurvey()
	var totals Totals
	lineKeys := 0
	for record := range survey.liveRecords(v.ctx, v.pagesAfter(counters{})) {
		report.Records++
		totals.add(&record.Event, 1)
		lineKeys += len(linesOf(&record.Event))
		if !v.indexed(&record, survey) {
			fault("event %s is not indexed as its record %d says", record.ID, record.Position)
		}
		survey.checkBlobs(&record)
	}
	if v.Totals() != totals {
		fault("the counts say %+v and the log has %+v", v.Totals(), totals)
	}

	unreadable := 0
	for item := range v.scan(nil, nil) {
		if item.Key()[0] == linePrefix {
			lineKeys--
		} else if !isPage(item.Key()) && item.ValueSize() >= valueLogThreshold && readValue(item, func([]byte) {}) != nil {
			unreadable++
		}
	}
	if lineKeys < 0 {
		fault("%d timeline keys have no record", -lineKeys)
	}
	if unreadable > 0 {
		fault("%d values of indexes or of state cannot be read", unreadable)
	}

	report.Blobs = len(survey.blobs)
	report.Damage = append(v.Losses(), survey.problems...)
	return report
}

func (v *View) indexed(r *Record, s *survey) bool {
	for _, line := range linesOf(&r.Event) {
		if _, err := v.txn.Get(lineKey(line, r.Key())); err != nil {
			return false
		}
	}
	for _, blob := range r.Blobs() {
		if actual, stored := s.blobs[blob.Hash]; stored {
			place, _ := v.blobPlace(blob.Hash)
			if place != actual {
				return false
			}
		}
	}
	return v.position(r.ID) == r.Position
}
