// Package provenance says which recorded edit wrote each line of a file.
//
// It starts from the file as it is now and undoes its edits, newest first,
// aligning by content wherever something unrecorded came between two of them.
// That gives every line, present or gone, the change that brought it and the
// change that took it away. Lines that one change took and another brought are
// then linked, where the evidence suffices, so that moved and returning content
// keeps its author. docs/provenance.md gives the rules.
package provenance
