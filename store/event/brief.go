package event

// Briefed is the Cause of a Marked event which records that a compaction has had
// its brief, on a host that announces none.
const Briefed Cause = "brief"
