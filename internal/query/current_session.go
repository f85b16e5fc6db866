package query

import (
	"cmp"
	"fmt"
	"strings"

	"github.com/mindlog/mindlog/internal/api"
	"github.com/mindlog/mindlog/store"
	"github.com/mindlog/mindlog/store/event"
)

// currentSession is the value of a session argument that means the caller's own.
const currentSession = "current"

// session resolves a session argument: an id, the beginning of one, or "current".
// The id is empty if the caller has no session. The notice says what was inferred.
func (q *Query) session(argument string) (id, notice string, err error) {
	if argument == currentSession {
		return q.inferSession()
	}
	if _, ok := q.View.BareSession(argument); ok {
		return argument, "", nil
	}
	const shortest = 4
	var matches []string
	for _, s := range q.View.BareSessions() {
		if len(argument) >= shortest && strings.HasPrefix(s.ID, argument) {
			matches = append(matches, s.ID)
		}
	}
	switch len(matches) {
	case 0:
		return argument, "", nil
	case 1:
		return matches[0], "", nil
	}
	return "", "", api.WrongArgument("session_id", "%q begins %d sessions, such as %s and %s; give more of the id", argument, len(matches), matches[0], matches[1])
}

// callerSession is the caller's session where its host makes that certain.
func (q *Query) callerSession() string {
	if q.Caller.Session != "" || q.Caller.Call == "" {
		return q.Caller.Session
	}
	// The call is running, so it is among the newest.
	const searched = 200
	for did := range q.newest(searched, projectLines(q.View.Projects()), event.Did) {
		if did.Call == q.Caller.Call {
			return did.Session
		}
	}
	return ""
}

// inferSession takes, failing certainty, the session that the host's environment
// names if it has not ended, or else the one last active in the project.
func (q *Query) inferSession() (id, notice string, err error) {
	id = q.callerSession()
	if id != "" {
		return id, "", nil
	}
	likely := q.Caller.LikelySession
	if q.isOpen(likely) {
		return likely, fmt.Sprintf("Took the current session to be %s, which the host's environment names.", likely), nil
	}
	projects, err := q.Project()
	if err != nil {
		return "", "", err
	}
	const newest = 2000
	seen := 0
	anyHost := ""
	for e := range q.View.Events(store.Range{Lines: projectLines(projects.IDs), Backward: true}) {
		if e.Session != "" && e.Author == "" {
			if q.Caller.Host == "" || e.Host == q.Caller.Host {
				id = e.Session
				break
			}
			anyHost = cmp.Or(anyHost, e.Session)
		}
		seen++
		if seen >= newest && anyHost != "" {
			break
		}
	}
	id = cmp.Or(id, anyHost)
	if id == "" {
		return "", "No session is recorded here yet.", nil
	}
	return id, fmt.Sprintf("Took the current session to be %s, the one last active here.", id), nil
}

func (q *Query) isOpen(session string) bool {
	for last := range q.newest(1, store.SessionLines(session)) {
		return session != "" && last.Cause != event.SessionEnded
	}
	return false
}
