package store

// textIndex is the full-text index of one database. Its keys begin with a
// lower-case letter.
type textIndex struct{}

// index adds a batch's records inside its transaction, which may yet be discarded.
func (*textIndex) index(*batch) error { return nil }

// rest drops what is cached.
func (*textIndex) rest() {}
