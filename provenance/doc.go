// Package provenance says which recorded edit wrote each line of a file.
//
// Start at [Trace]. It reads a [Record], which is a project's edits and its working
// tree, and returns a [File]. Ask that for the [Origin] of lines by number with
// [File.Spans], or by text with [File.Find]. docs/reference/provenance.md gives the rules.
//
// # Glossary
//
//   - edit: a recorded change of one file, known as whole versions or as hunks.
//   - gap: whatever happened unrecorded between two edits, or since the last.
//   - step: an edit or a gap, counted back from the present.
//   - history: every line that one file is known to have held, each with the step that
//     added it and the step that removed it.
//   - key: a hash of a line without its white space. Lines with one key are equal.
//   - weight: the number of a line's letters and digits. A significant line has some.
//   - stock line: one that recurs whoever writes, such as "return err".
//   - twin: an equal line in the same version of a file.
//   - anchor: a line that occurs once in each of two versions.
//   - run: adjacent lines that one step added or removed.
//   - patch: a hunk, and where its lines are in a version. An unplaced one fits nowhere.
//   - derivation: new lines that stem from old ones other than one to one, as when a
//     line is broken in two.
//   - move candidate: part of an added run that repeats part of a removed one.
//   - sources: the lines that a line continues, and whose origin it takes.
//
// # Passes
//
// Trace builds the file's history, by undoing its steps from the disk backwards
// (undo.go). Each step takes the first three passes. The last two run only for the
// lines that are asked about.
//
//  1. Align. Across a gap, the version reached is diffed against the edit's recorded
//     result. Across an edit, each hunk is placed: at its number, else by its content
//     (place.go), else by what is left of it (fuzzy.go). The placed hunks give the
//     alignment (unpatch.go).
//  2. Refine. A diff is minimal, not true. So lines are paired across changes of white
//     space, line breaks and order, and unpaired where they match by accident
//     (refine.go, reorder.go, rewrap.go). The new lines left unpaired were
//     added at this step, and the old ones removed.
//  3. Follow renames. A recorded rename continues with the former path's edits. When
//     the edits run out, a vanished path with similar content continues them
//     (rename.go).
//  4. Link. An added run is compared with the runs that this file lost, and those that a
//     few similar files lost (link.go). A move candidate is accepted if
//     its evidence suffices for whoever added it (evidence.go), and its
//     removed lines become the sources of its added ones.
//  5. Resolve. A line with sources has their origin, or is uncertain if they disagree.
//     Any other line is its edit's, or outside if a gap added it (origin.go). One that a
//     command may have brought from another checkout is uncertain (carried.go).
package provenance
