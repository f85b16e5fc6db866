package store

import (
	"context"
	"errors"
	"fmt"
	"os"
	"slices"
	"strings"
	"time"

	"github.com/go-json-experiment/json"

	"github.com/mindlog/mindlog/internal/crashpoint"
	"github.com/mindlog/mindlog/store/event"
)

const (
	// fewRecords is how many a rewrite may have left to copy when it stops appends.
	fewRecords = 200
	// swapPatience is how long new readers wait while a rewrite waits for the old.
	swapPatience = 500 * time.Millisecond
	// lossesState lists what an erasure has found damaged and left out.
	lossesState = "losses"
	maxLosses   = 100
)

// Rewritten is the outcome of a rewrite.
type Rewritten struct {
	// Cause is why the store could not be opened, if it could not.
	Cause string
	// Lost lists what could not be read, and is left out.
	Lost []string
	// Uncounted means that the log's own counts are gone, so more may be lost.
	Uncounted bool
	// Aside is the folder in which the damaged files are kept, if there were any.
	Aside string
}

// Rewrite is RewriteContext with no end. It counts what it finds damaged.
func (s *Store) Rewrite(keep func(*event.Event) bool) (damaged int, err error) {
	result, err := s.RewriteContext(context.Background(), keep)
	return len(result.Lost), err
}

// RewriteContext copies the latest record of each event that keep accepts into a
// new database, makes every index afresh, and deletes the old files. That is the one
// way to take bytes off the disk: Badger's own deletions leave them there. keep
// sees records whose blobs are not loaded; nil keeps all. Positions and state are kept.
//
// Reads and appends go on meanwhile, but for the moment of the swap. After a
// failure the old database stays in use, and after a crash it is the old or the new.
//
// It trusts only the pages, and mends a store that is ErrDamaged. What it cannot
// read it leaves out. With a nil keep the damaged files are then set aside. Any other
// is an erasure, which keeps no copy, and leaves Verify to tell of the loss until a
// rewrite with a nil keep.
func (s *Store) RewriteContext(ctx context.Context, keep func(*event.Event) bool) (Rewritten, error) {
	if err := s.rewriting.Acquire(ctx, 1); err != nil {
		return Rewritten{}, err
	}
	defer s.rewriting.Release(1)
	if err := s.checkTables(ctx); err != nil && !errors.Is(err, ErrDamaged) {
		return Rewritten{}, err
	}
	if err := os.MkdirAll(s.path(currentFolder), 0o700); err != nil {
		return Rewritten{}, err
	}
	if _, err := s.removeLeftovers(); err != nil {
		return Rewritten{}, fmt.Errorf("remove what an earlier rewrite left: %w", err)
	}
	if err := checkSpace(s.dir, int(folderSize(s.path(currentFolder)))); err != nil {
		return Rewritten{}, err
	}

	r := rewrite{Store: s, keep: keep, survey: newSurvey()}
	err := r.run(ctx)
	aside, removeErr := s.removeLeftovers()
	if err != nil {
		return Rewritten{}, errors.Join(err, removeErr)
	}
	r.result.Aside = aside
	if removeErr != nil {
		return r.result, fmt.Errorf("delete the old files: %w", removeErr)
	}
	return r.result, nil
}

// A rewrite is one copy of the log in the making.
type rewrite struct {
	*Store
	keep   func(*event.Event) bool
	next   *database
	survey *survey
	// copied is the latest snapshot, all of whose records are in next.
	copied snapshot
	result Rewritten
}

func (r *rewrite) run(ctx context.Context) (err error) {
	if r.next, err = r.openDatabase(nextFolder); err != nil {
		return fmt.Errorf("make a new database: %w", err)
	}
	defer func() { _ = r.next.discard() }() // it is either closed or about to be deleted
	if err := r.copyAll(ctx); err != nil {
		return fmt.Errorf("copy the log: %w", err)
	}

	for {
		count, err := r.copyNewer(ctx)
		if err != nil {
			return fmt.Errorf("copy the log: %w", err)
		}
		for _, f := range r.next.followers {
			_ = f.use(ctx, func(*View) error { return f.save() }) // one that fails goes on after the swap
		}
		if count > fewRecords {
			continue
		}
		patience, cancel := context.WithTimeout(ctx, swapPatience)
		resume, err := r.exclude(patience)
		cancel()
		if err == nil {
			defer resume()
			return r.finish(ctx)
		}
		select { // some reader is slow: let the others by
		case <-ctx.Done():
		case <-time.After(2 * swapPatience):
		}
	}
}

// copyAll copies the log as it is now, and compares it with its own counts.
func (r *rewrite) copyAll(ctx context.Context) error {
	from, err := r.snapshotAll()
	if err != nil {
		return err
	}

	var found counters
	machine := ""
	err = r.copy(ctx, from, func(record *Record) {
		found.add(&record.Event, 1)
		found.Head = record.Position
		if record.Seq == record.Position && record.Author == "" {
			machine = record.Machine
		}
	})
	if err != nil {
		return err
	}

	entries := max(from.counters.Entries-found.Entries, 0)
	edits := max(from.counters.Edits-found.Edits, 0)
	if entries+edits > 0 {
		r.survey.note(fmt.Errorf("%d of %d entries and %d of %d edits are lost", entries, from.counters.Entries, edits, from.counters.Edits))
	}
	if r.db == nil {
		r.result.Uncounted = from.counters.Head < max(found.Head, 1)
		r.copied.counters.Head = max(from.counters.Head, found.Head) + lostPositions
		if from.state[machineState] == nil && machine != "" {
			r.copied.state[machineState] = []byte(machine)
		}
	}
	return nil
}

// snapshotAll finds every page, from the files alone if the database could not be opened.
func (r *rewrite) snapshotAll() (snapshot, error) {
	if r.db == nil {
		if unopened, ok := errors.AsType[damageError](r.Err()); ok {
			r.result.Cause = unopened.cause.Error()
		}
		return salvage(r.path(currentFolder), r.survey.note)
	}

	from, err := r.snapshotAfter(counters{})
	if err != nil {
		return snapshot{}, err
	}
	err = from.addUnlisted(r.db.dir)
	return from, err
}

func (r *rewrite) snapshotAfter(c counters) (from snapshot, err error) {
	err = r.db.read(context.Background(), func(v *View) error {
		from = v.snapshot(c)
		r.survey.note(v.err)
		v.err = nil
		return nil
	})
	return from, err
}

// copyNewer copies what has been appended since the last copy.
func (r *rewrite) copyNewer(ctx context.Context) (count int, err error) {
	if r.db == nil {
		return 0, ctx.Err()
	}
	from, err := r.snapshotAfter(r.copied.counters)
	if err == nil {
		err = r.copy(ctx, from, func(*Record) { count++ })
	}
	return count, err
}

// copy appends a snapshot's records to next, and shows each, kept or not, to see.
func (r *rewrite) copy(ctx context.Context, from snapshot, see func(*Record)) error {
	var records []Record
	size := 0
	ids := map[string]bool{}
	for record := range r.survey.liveRecords(ctx, from.pages) {
		see(&record)
		if r.keep != nil && !r.keep(&record.Event) {
			continue
		}
		// An id comes twice if the record that linked the two is lost.
		if len(records) == maxBatchRecords || size >= maxBatchBytes || ids[record.ID] {
			if err := r.next.append(records, nil, ""); err != nil {
				return err
			}
			records = nil
			size = 0
			clear(ids)
		}
		if err := r.survey.load(&record); err != nil {
			return err
		}
		records = append(records, record)
		size += record.Size()
		ids[record.ID] = true
	}

	r.copied = from
	if ctx.Err() != nil || len(records) == 0 {
		return ctx.Err()
	}
	return r.next.append(records, nil, "")
}

// finish copies the rest and swaps the databases, while nobody else uses the store.
func (r *rewrite) finish(ctx context.Context) error {
	if _, err := r.copyNewer(ctx); err != nil {
		return fmt.Errorf("copy the log: %w", err)
	}
	for _, problem := range r.survey.problems { // each snapshot meets a lost state again
		if len(r.result.Lost) > maxLosses || !slices.Contains(r.result.Lost, problem) {
			r.result.Lost = append(r.result.Lost, problem)
		}
	}
	if err := errors.Join(r.copyState(), r.next.Close()); err != nil {
		return fmt.Errorf("complete the new database: %w", err)
	}
	crashpoint.Here("rewrite-copied")

	damage := ""
	if r.keep == nil && (r.db == nil || len(r.result.Lost) > 0) {
		damage = strings.TrimSpace(r.result.Cause + "\n" + strings.Join(r.result.Lost, "\n"))
	}
	if err := r.swap(damage); err != nil {
		return fmt.Errorf("replace the database: %w", err)
	}
	return nil
}

func (r *rewrite) copyState() error {
	state := r.copied.state
	losses := append(lines(state[lossesState]), r.result.Lost...)
	delete(state, lossesState)
	if r.keep != nil && len(losses) > 0 {
		state[lossesState] = []byte(strings.Join(losses[:min(len(losses), maxLosses)], "\n"))
	}

	v := r.next.newView(context.Background())
	defer v.close()
	c := v.counters()
	// The head never goes back, even if the newest records are gone: sequence
	// numbers that others have seen must not be given out again. It moves on by
	// one so that answers cached from the old log are seen to be stale.
	c.Head = max(c.Head, r.copied.counters.Head) + 1
	encoded, err := json.Marshal(c)
	return errors.Join(err, v.err, r.next.write(func(set func(key, value []byte)) {
		for name, value := range state {
			set(nameKey(statePrefix, name), value)
		}
		set([]byte{countersPrefix}, encoded)
	}))
}

func lines(text []byte) []string {
	return strings.FieldsFunc(string(text), func(r rune) bool { return r == '\n' })
}

// Losses lists what erasures have found damaged and left out, since the last
// rewrite that kept all.
func (v *View) Losses() []string { return lines(v.State(lossesState)) }

// Tidy is TidyContext with no end.
func (s *Store) Tidy() error { return s.TidyContext(context.Background()) }

// TidyContext checks the tables, and rewrites the store if it has come to be spread
// over many files. Badger starts a value log each time it is opened, and keeps them
// all open. A store of the first release is rewritten too, which moves its short
// pages out of the tables.
func (s *Store) TidyContext(ctx context.Context) error {
	if err := s.CheckTables(ctx); err != nil {
		return err
	}
	const manyFiles = 256
	files, err := os.ReadDir(s.path(currentFolder))
	if err != nil || len(files) < manyFiles+int(s.Size()>>20) && !s.lacks(currentFolder, paddedNote) {
		return err
	}
	// Leaving damage out is for the user to decide.
	if report, err := s.VerifyContext(ctx); err != nil || len(report.Damage) > 0 {
		return err
	}
	_, err = s.RewriteContext(ctx, nil)
	return err
}
