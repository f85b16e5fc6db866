package ingest

import (
	"slices"
	"sync"
	"time"

	"github.com/mindlog/mindlog/capture"
	"github.com/mindlog/mindlog/store"
	"github.com/mindlog/mindlog/store/event"
)

// The log orders events by their times, so within a session time must not run backwards,
// as it does when a fast clock is set right. From such a step on, the session's time
// goes on slowly from where it was until the clock has caught up with it.

const (
	// jitter is how far back a time may be without being a step.
	jitter = 2 * time.Second
	// slowdown keeps events that are a tenth of a second apart in different milliseconds.
	slowdown = 32
	// fullPace is how long after a step time is not slowed yet, since the two views
	// notice the step at slightly different moments.
	fullPace = 5 * time.Second
)

// step is a moment at which a clock went back. The zero value is none.
type step struct{ from, to time.Time }

// apply gives the session's time for a time that the clock showed after the step.
func (s step) apply(at time.Time) time.Time {
	if s.from.IsZero() || at.Before(s.to.Add(-jitter)) {
		return at
	}
	since := max(at.Sub(s.to), 0)
	return latest(at, s.from.Add(time.Millisecond+min(since, fullPace)+since/slowdown))
}

func latest(a, b time.Time) time.Time {
	if a.After(b) {
		return a
	}
	return b
}

// steps holds the latest step of each session. Hooks and live transcripts share it,
// so that their events stay in order with each other.
type steps struct{ bySession sync.Map }

func (s *steps) of(session string) step {
	found, _ := s.bySession.Load(session)
	last, _ := found.(step)
	return last
}

// keepLiveOrder adjusts the times of observations that were made just now. A session
// whose last event lies in the future has seen the clock step back.
func (in *Ingester) keepLiveOrder(observations []capture.Observation, made time.Time) {
	for i := range observations {
		o := &observations[i]
		if o.Session == "" {
			continue
		}
		var session store.Session
		_ = in.store.Read(func(v *store.View) error { // the commit that follows reports a failure
			session, _ = v.BareSession(o.Session)
			return nil
		})

		s := in.steps.of(o.Session)
		now := time.Now()
		if session.Last.Sub(s.apply(now)) > jitter {
			s = step{from: session.Last, to: now}
			if made.Before(now) {
				s.to = made
			}
			in.steps.bySession.Store(o.Session, s)
		}
		if s.from.IsZero() || o.At.Equal(session.Last) { // it was given the session's time already
			continue
		}
		if !isPlausible(o.At) {
			o.At = made
		}
		o.At = s.apply(o.At)
	}
}

// transcriptClock keeps in order what one transcript tells of each agent.
type transcriptClock struct {
	agents map[[2]string]*agentClock
	// seen holds the ids so far, since a host may write an old record again.
	seen map[string]bool
}

type agentClock struct {
	step step
	last time.Time
}

// keepOrder adjusts the times of a transcript's next record.
func (in *Ingester) keepOrder(t *transcript, observations []capture.Observation) {
	news := t.clock.news(observations)
	if news == nil {
		for i := range observations {
			o := &observations[i]
			o.At = t.clock.agent(&o.Event).step.apply(o.At)
		}
		return
	}
	clock := t.clock.agent(news)

	// A record of a time that has not come yet was written before the step.
	shared := in.steps.of(news.Session)
	if t.live && !shared.from.IsZero() && !isAhead(news.At) {
		clock.step = shared
	}
	if clock.last.Sub(clock.step.apply(news.At)) > jitter {
		if in.isRecordedAt(news) {
			return
		}
		clock.step = step{from: clock.last, to: news.At}
		if t.live {
			in.steps.bySession.Store(news.Session, clock.step)
		}
		if t.live && shared.from.IsZero() && isAhead(clock.last) {
			in.moveHooked(news.Session, clock.step)
		}
	}

	floor := clock.last
	for i := range observations {
		o := &observations[i]
		adjusted := clock.step.apply(o.At)
		if o.Session != news.Session || !isPlausible(o.At) {
			continue
		}
		if adjusted.After(o.At) {
			o.At = latest(adjusted, floor)
		}
		clock.last = latest(clock.last, o.At)
	}
}

// moveHooked applies a step, which only a transcript has shown, to what hooks have
// reported of the session since.
func (in *Ingester) moveHooked(session string, s step) {
	in.committing.Lock()
	defer in.committing.Unlock()

	var moved []event.Event
	err := in.store.Read(func(v *store.View) error {
		for record := range v.Events(store.Range{Lines: store.SessionLines(session), Backward: true}) {
			if s.to.Sub(record.At) > jitter {
				break
			}
			if record.View == event.FromHook && record.Author == "" && !isAhead(record.At) {
				v.Load(&record.Event)
				record.At = s.apply(record.At).Truncate(time.Millisecond)
				record.Machine = "" // the new record gets the next sequence number
				moved = append(moved, record.Event)
			}
		}
		return nil
	})
	if err == nil && len(moved) > 0 {
		err = in.store.Append(moved, nil)
	}
	if err != nil {
		in.log.Warn().Err(err).Msg("put events in order after a step of the clock")
	}
}

// news returns the observation that tells when a record was written, or nil if it only
// repeats what came before. A prompt typed during a turn is written down long after its
// time, and a title may have none of its own.
func (c *transcriptClock) news(observations []capture.Observation) *event.Event {
	if c.seen == nil {
		c.seen = map[string]bool{}
		c.agents = map[[2]string]*agentClock{}
	}
	isNew := func(o capture.Observation) bool { return !c.seen[o.ID] || o.LacksCall() && !c.seen[o.ID+" result"] }
	if !slices.ContainsFunc(observations, isNew) {
		return nil
	}

	var newest *event.Event
	for i := range observations {
		e := &observations[i].Event
		c.seen[e.ID] = true
		if e.LacksCall() {
			c.seen[e.ID+" result"] = true
		}
		late := observations[i].Late || e.Cause == event.Interjected || e.Cause == event.Titled
		if isPlausible(e.At) && !late && (newest == nil || !e.At.Before(newest.At)) {
			newest = e
		}
	}
	return newest
}

func (c *transcriptClock) agent(e *event.Event) *agentClock {
	key := [2]string{e.Session, e.Agent}
	if c.agents[key] == nil {
		c.agents[key] = new(agentClock)
	}
	return c.agents[key]
}

// isRecordedAt reports whether a transcript has told of an event before, at this very
// time or, for a call's result, earlier.
func (in *Ingester) isRecordedAt(e *event.Event) (recorded bool) {
	_ = in.store.Read(func(v *store.View) error { // the commit that follows reports a failure
		stored, found := v.Event(e.ID)
		recorded = found && stored.View&event.FromTranscript != 0 && stored.At.Sub(e.At) < jitter
		return nil
	})
	return recorded
}

// isAhead reports whether a time has not come yet, as a session's has not after a step.
func isAhead(at time.Time) bool { return time.Until(at) > jitter }
