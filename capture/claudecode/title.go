package claudecode

import "cmp"

// titles follows the names that the host gives a conversation. Their records have no
// time or folder, and a summary may be of another file's conversation.
type titles struct {
	// byLeaf holds the summaries whose last message has not been seen, by its uuid.
	byLeaf map[string]string
	// latest is the uuid of the latest message, and due a title that waits for one.
	latest, due string
}

// after returns the title that a record gives the session, if any.
func (t *titles) after(rec *record) string {
	if rec.Type == "summary" {
		if t.byLeaf == nil {
			t.byLeaf = map[string]string{}
		}
		t.byLeaf[rec.Leaf] = string(rec.LeafSummary)
	}
	t.latest = cmp.Or(rec.UUID, t.latest)
	t.due = cmp.Or(rec.CustomTitle, rec.AITitle, t.byLeaf[t.latest], t.due)
	if t.latest == "" {
		return ""
	}

	title := t.due
	t.due = ""
	delete(t.byLeaf, t.latest)
	return title
}
