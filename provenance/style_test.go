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

func TestWhatElseFormattersChoose(t *testing.T) {
	for name, c := range map[string]struct{ path, written, formatted string }{
		"quoted properties": {"a.ts", "const config = { 'retries': 3, 'mode': `fast` }\n", "const config = { retries: 3, mode: \"fast\" };\n"},
		"an only parameter": {"a.js", "const ids = users.map(user => user.id)\n", "const ids = users.map((user) => user.id);\n"},
		"parentheses around markup": {"a.jsx", "return <div className='app'><Cart items={items} /></div>\n",
			"return (\n  <div className=\"app\">\n    <Cart items={items} />\n  </div>\n);\n"},
		"parentheses around a sum": {"a.py", "value = first_amount + second_amount\n", "value = (\n    first_amount\n    + second_amount\n)\n"},
		"a union":                  {"a.ts", "type Mode = 'fast' | 'thorough'\n", "type Mode =\n  | \"fast\"\n  | \"thorough\";\n"},
	} {
		t.Run(name, func(t *testing.T) {
			const top, bottom = "openEverything()\n", "closeEverything()\n"
			tell(t, map[string]string{c.path: top + bottom}, func(s *story) {
				s.agentWrites("new", c.path, top+c.written+bottom)
				for _, text := range []string{c.formatted, c.written} {
					s.save(c.path, top+text+bottom)
					s.expect(c.path, rows("-", top)+rows("new", text)+rows("-", bottom))
				}
			})
		})
	}
}

func TestAFormattersBracketsAreNotTakenForOldOnes(t *testing.T) {
	const written = "on('open', event => {\n  log('open', { name: event.name, size: event.size })\n})\n" +
		"on('close', (event, context) => {\n  log('close', context)\n})\n"
	const formatted = "on(\"open\", (event) => {\n  log(\"open\", {\n    name: event.name,\n    size: event.size,\n  });\n});\n" +
		"on(\n  \"close\",\n  (event, context) => {\n    log(\n      \"close\",\n      context,\n    );\n  },\n);\n"
	s := newStory(t, wholeFiles, nil)
	s.agentWrites("new", "a.js", written)
	s.save("a.js", formatted)
	s.expect("a.js", rows("new", formatted))
}

func TestAChangeOfStyleThatIsMeant(t *testing.T) {
	t.Run("by an edit of that line", func(t *testing.T) {
		tell(t, map[string]string{"a.py": "import os\nsizes = (1)\nshow(sizes)\n"}, func(s *story) {
			s.agentEdits("tuple", "a.py", "(1)", "(1,)")
			s.expect("a.py", "- | import os\ntuple | sizes = (1,)\n- | show(sizes)")
		})
	})
	t.Run("where parentheses and quotes differ in meaning", func(t *testing.T) {
		tell(t, nil, func(s *story) {
			s.agentWrites("new", "a.py", "import os\nsum = base + fee * rate\nrow = {key: sum}\n")
			s.save("a.py", "import os\nsum = (base + fee) * rate\nrow = {'key': sum}\n")
			s.expect("a.py", "new | import os\n- | sum = (base + fee) * rate\n- | row = {'key': sum}")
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
