package claudecode

import (
	"cmp"
	"strings"
)

// owner tells which session each record of a transcript belongs to. After
// "clear context and implement the plan", some versions go on writing the ids of
// both the old session and the new one.
type owner struct {
	// named is the session that the file is named after, if it is.
	named string
	// plan is the session of a plan that has had no reply yet.
	plan    string
	aliases map[string]string
}

func newOwner(fileName string) owner {
	o := owner{aliases: map[string]string{}}
	if isUUID := len(fileName) == 36 && strings.Count(fileName, "-") == 4 && strings.Trim(fileName, "0123456789abcdef-") == ""; isUUID {
		o.named = fileName
	}
	return o
}

func (o *owner) of(rec *record) string {
	switch content := rec.Message.Content; {
	case rec.Fork.Session != "":
		// A fork's copy of a record belongs to the session that it was copied from.
		return rec.Fork.Session
	case rec.Sidechain || rec.Session == "":
	case rec.Type == "user" && len(content) > 0 && strings.HasPrefix(content[0].Text, planOpening):
		o.plan = cmp.Or(o.named, o.aliases[rec.Session], rec.Session)
		o.aliases[rec.Session] = o.plan
	case rec.Type == "assistant" && o.plan != "":
		o.aliases[rec.Session], o.plan = o.plan, ""
	}
	return cmp.Or(o.aliases[rec.Session], rec.Session)
}
