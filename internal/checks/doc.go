// Package checks says how a session's test, build and lint runs stand.
//
// [Read] turns a recorded event into a [Run], from its command, its exit status and
// its output, which package runner reads a line at a time. A [History] of runs
// gives the [Check] that edits, turns, sessions, claims and the brief all share, by
// the one rule in mend.go. All of it is pure; package checklog keeps a store's runs.
package checks
