// Package checks says how a session's test, build and lint runs stand.
//
// [Verdict] judges one run by its output, which package runner reads a line at a
// time. [StillFailing] says which failures no later run has made good. All of it
// is pure; package checklog keeps the verdicts of a store's runs.
package checks
