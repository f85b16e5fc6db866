// Package compaction shows what an agent loses when its context is compacted,
// and gives the most useful part back.
//
// For one tool output, start with [Cap], which shortens it by a [Strategy], and
// [PreviewText], which says what that loses. [Verdict], [FailingTests] and
// [Details] read what matters out of an output.
//
// For a recorded session, put its events in a [Session]. [Session.Preview] models
// the next compaction, [Session.Summaries] judges the real ones, and
// [Session.Brief] writes what the agent is given back after one.
//
// Everything here is a pure function of its arguments. A character is a Unicode
// code point.
package compaction
