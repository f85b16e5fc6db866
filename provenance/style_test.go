package provenance_test

import (
	"encoding/json"
	"strings"
	"testing"
)

const (
	byHand  = "import { titles } from './titles'\n\nconst fallback = 'it\\'s you' // for guests\n"
	greet   = "export function greet(user) {\n  const title = titles[user.kind] ?? 'friend'\n  const parts = [\n    'Hello',\n    title\n  ]\n  return join(parts, ', ', { trim: true, locale: 'en' })\n}\n"
	pretty1 = "import { titles } from \"./titles\";\n\nconst fallback = \"it's you\"; // for guests\n"
	pretty2 = "export function greet(user) {\n  const title = titles[user.kind] ?? \"friend\";\n  const parts = [\n    \"Hello\",\n    title,\n  ];\n" +
		"  return join(parts, \", \", {\n    trim: true,\n    locale: \"en\",\n  });\n}\n"
)

func TestAFormatterNeitherTakesALineNorGivesOneAway(t *testing.T) {
	for name, format := range map[string]func(*story, string){
		"run by a person or a hook": func(s *story, text string) { s.save("greet.js", text) },
		"run by the agent": func(s *story, text string) {
			s.agentWrites("format", "greet.js", text)
			s.log[len(s.log)-1].Edit.Since = s.now
		},
	} {
		t.Run(name, func(t *testing.T) {
			tell(t, map[string]string{"greet.js": byHand}, func(s *story) {
				s.agentWrites("greet", "greet.js", byHand+greet)
				format(s, pretty1+pretty2)
				s.expect("greet.js", rows("-", pretty1)+rows("greet", pretty2))
				format(s, byHand+greet)
				s.expect("greet.js", rows("-", byHand)+rows("greet", greet))
			})
		})
	}
}

func TestAChangeOfStyleThatIsMeant(t *testing.T) {
	t.Run("by an edit of that line", func(t *testing.T) {
		tell(t, map[string]string{"a.py": "import os\nsizes = (1)\nshow(sizes)\n"}, func(s *story) {
			s.agentEdits("tuple", "a.py", "(1)", "(1,)")
			s.expect("a.py", "- | import os\ntuple | sizes = (1,)\n- | show(sizes)")
		})
	})
	t.Run("where quotes differ in meaning", func(t *testing.T) {
		tell(t, nil, func(s *story) {
			s.agentWrites("new", "run.sh", "set -e\necho '$HOME'\nexit 0\n")
			s.personEdits("run.sh", "'$HOME'", `"$HOME"`)
			s.expect("run.sh", "new | set -e\n- | echo \"$HOME\"\nnew | exit 0")
		})
	})
}

// notebook has one cell, whose source is a string or a list of them.
func notebook(source, count any, outputs ...any) string {
	cell := map[string]any{"cell_type": "code", "execution_count": count, "outputs": append([]any{}, outputs...), "source": source}
	text, _ := json.MarshalIndent(map[string]any{"cells": []any{cell}, "nbformat": 4}, "", " ")
	return string(text) + "\n"
}

func TestANotebooksLinesKeepTheirAuthors(t *testing.T) {
	const first = "import pandas as pd\nsales = pd.read_csv(\"sales.csv\").dropna()"
	const second = first + "\n\nsales[sales.total > 0].head()"
	saved := func(source string) []string { return strings.SplitAfter(source, "\n") }
	tell(t, map[string]string{"sales.ipynb": notebook(saved("import pandas as pd"), nil)}, func(s *story) {
		s.agentWrites("load", "sales.ipynb", notebook(first, nil))
		s.expectText("sales.ipynb", "dropna", "load")

		s.save("sales.ipynb", notebook(saved(first), 1))
		s.newTurn()
		s.agentWrites("show", "sales.ipynb", notebook(second, 1))
		s.expectText("sales.ipynb", "dropna", "show") // the cell is one line of the file

		s.save("sales.ipynb", notebook(saved(second+"\nbyHand()"), 2, map[string]any{"text": []string{"total 12\n"}}))
		for text, want := range map[string]string{"import pandas": "-, seen in show", "dropna": "load", ".head()": "show", "byHand": "-", "total 12": "-"} {
			s.expectText("sales.ipynb", text, want)
		}
	})
}
