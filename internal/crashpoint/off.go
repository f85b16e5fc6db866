//go:build !crashpoints

// Package crashpoint names the steps of the write path, so that tests can kill
// a process at each of them. Without the crashpoints build tag it compiles to nothing.
package crashpoint

// Here marks a step.
func Here(string) {}
