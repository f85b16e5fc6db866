package ingest

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"slices"
	"strings"
	"time"

	"github.com/mindlog/mindlog/capture"
	"github.com/mindlog/mindlog/internal/crashpoint"
	"github.com/mindlog/mindlog/store/event"
	"github.com/mindlog/mindlog/store/spool"
)

const (
	// batchBytes is how much text is gathered for one commit.
	batchBytes = 4 << 20
	// maxHold is how long deliveries stay in the spool for a decoder that waits
	// for a call to end. A call that failed may never be heard of again.
	maxHold = 15 * time.Minute
	// keepDamaged is how long a damaged spool file, which is not redacted, is
	// kept for someone to look at.
	keepDamaged = 7 * 24 * time.Hour
)

type sessionKey struct{ host, session string }

// liveSession is a session that hooks are reporting.
type liveSession struct {
	decoder capture.Decoder
	// held are the deliveries that are recorded but still in the spool, since a
	// new decoder would need them.
	held      []string
	heldSince time.Time
	lastHeard time.Time
}

// Waiting lists the deliveries in the spool that are not recorded yet.
func (in *Ingester) Waiting() ([]string, error) {
	in.draining.Lock()
	defer in.draining.Unlock()
	return in.waiting()
}

func (in *Ingester) waiting() ([]string, error) {
	names, err := in.home.Deliveries()
	for _, session := range in.sessions {
		names = slices.DeleteFunc(names, func(name string) bool { return slices.Contains(session.held, name) })
	}
	return names, err
}

// Drain records the spool's deliveries. A file is removed only after its commit,
// so a crash repeats a delivery, which changes nothing, and never loses one.
func (in *Ingester) Drain() error {
	if err := cmp.Or(in.store.Check(), in.unopened); err != nil {
		return err
	}
	in.draining.Lock()
	defer in.draining.Unlock()
	names, err := in.waiting()
	for err == nil && len(names) > 0 {
		var candidates []candidate
		var done []string
		state := map[string][]byte{}
		for size := 0; len(names) > 0 && size < batchBytes; names = names[1:] {
			delivery, prepared := in.receive(names[0])
			if delivery == nil {
				continue
			}
			candidates, size = append(candidates, prepared...), size+len(delivery.Payload)
			done = append(done, in.sessions[keyOf(delivery)].finish(names[0])...)
			in.follow(delivery, state)
		}
		crashpoint.Here("deliveries-read")
		if err = in.commit(candidates, state); err != nil {
			clear(in.sessions) // new decoders will see the same deliveries again
			for name := range state {
				delete(in.tails, strings.TrimPrefix(name, tailState))
			}
			break
		}
		crashpoint.Here("deliveries-committed")
		in.remove(done)
	}
	return err
}

func keyOf(d *capture.Delivery) sessionKey { return sessionKey{d.Host, d.Signal.Session} }

// finish returns the deliveries that may leave the spool after the next commit.
func (s *liveSession) finish(name string) []string {
	if s.lastHeard = time.Now(); len(s.held) == 0 {
		s.heldSince = s.lastHeard
	}
	s.held = append(s.held, name)
	if s.decoder.Pending() && time.Since(s.heldSince) < maxHold {
		return nil
	}
	done := s.held
	s.held = nil
	return done
}

func (in *Ingester) remove(names []string) {
	for _, name := range names {
		if err := in.home.Spool().Remove(name); err != nil {
			in.log.Warn().Err(err).Msg("remove a recorded delivery")
		}
		crashpoint.Here("delivery-removed")
	}
}

// receive reads and prepares one delivery. One that is damaged is set aside, so
// that it never blocks the rest. One that is a newer version's, or that the
// system would not open just now, stays for later.
func (in *Ingester) receive(name string) (delivery *capture.Delivery, prepared []candidate) {
	err := contain(func() (err error) {
		if delivery, err = capture.Load(in.home.Spool(), name); err == nil {
			prepared, err = in.decode(delivery)
		}
		return err
	})
	if err == nil {
		return delivery, prepared
	}
	if _, unopened := errors.AsType[*fs.PathError](err); !unopened && !errors.Is(err, spool.ErrNewer) {
		err = errors.Join(err, in.home.Spool().SetAside(name))
		in.log.Error().Str("file", name).Msg("set a delivery aside: " + in.Policy().Redactor.Text(err.Error()))
	}
	return nil, nil
}

func (in *Ingester) decode(d *capture.Delivery) ([]candidate, error) {
	host := in.hostNamed(d.Host)
	if host == nil {
		return nil, fmt.Errorf("unknown host %.40q", d.Host)
	}
	if in.sessions[keyOf(d)] == nil {
		in.sessions[keyOf(d)] = &liveSession{decoder: host.NewDecoder()}
	}
	decoder := in.sessions[keyOf(d)].decoder
	observations, err := decoder.Decode(d)
	if noter, ok := decoder.(capture.Noter); ok {
		in.noteUnknown(d.Host, noter.TakeUnknown())
	}
	if err != nil {
		in.home.NoteFailure(d.Host, d.Signal.Event+": "+in.Policy().Redactor.Text(err.Error()))
	}
	for i := range observations {
		if observations[i].Dir == "" {
			observations[i].Dir = d.Signal.Dir
		}
	}
	in.keepLiveOrder(observations, d.At)
	return in.prepare(origin{d.Host, event.FromHook, d.At, d.Places}, observations), nil
}

// contain turns a panic into an error: input that crashed the daemon once would
// crash each of its successors too.
func contain(step func() error) (err error) {
	defer func() {
		if cause := recover(); cause != nil {
			err = fmt.Errorf("internal error: %v", cause)
		}
	}()
	return step()
}

// releaseSessions forgets the sessions that have gone quiet.
func (in *Ingester) releaseSessions() {
	for key, session := range in.sessions {
		if time.Since(session.lastHeard) > maxHold/2 {
			in.remove(session.held)
			delete(in.sessions, key)
		}
	}
}
