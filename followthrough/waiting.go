package followthrough

// Waiting lists, oldest first, the promises whose background work still runs.
func (l *Ledger) Waiting() []Promise {
	promises := make([]Promise, len(l.backed))
	for i, backed := range l.backed {
		promises[i] = backed.Promise
	}
	return promises
}
