package provenance_test

import (
	"strings"
	"testing"
)

func TestAPersonEditsBetweenAndAfter(t *testing.T) {
	tell(t, shop, func(s *story) {
		s.addTax()
		s.personEdits("cart.go", "\treturn (amount", "\tlogTax(rate)\n\treturn (amount")
		s.agentEdits("size", "cart.go", "func Count(", "func Size(")
		s.personEdits("cart.go", "+ 5000", "+ 4999")
		s.personEdits("cart.go", "package shop", "// Typed by a person.\npackage shop")
		s.expect("cart.go", `
			-    | // Typed by a person.
			-    | package shop
			-    | func Total(items []Item) int {
			-    |     return sum(items)
			-    | }
			tax  | func Tax(amount int, region Region) int {
			tax  |     rate := region.RateInBasisPoints()
			-    |     logTax(rate)
			-    |     return (amount*rate + 4999) / 10000
			tax  | }
			size | func Size(items []Item) int {
			-    |     return len(items)
			-    | }`)
		s.expectText("cart.go", "return len(items)", "-, seen in size")
		s.expectText("cart.go", "Typed by", "-")
	})
}

func TestIdenticalLinesKeepTheirOwnAuthors(t *testing.T) {
	const guard = "\tif items == nil {\n\t\treturn 0\n\t}\n"
	tell(t, shop, func(s *story) {
		s.agentEdits("one", "cart.go", "\treturn sum", guard+"\treturn sum")
		s.agentEdits("two", "cart.go", "\treturn len", guard+"\treturn len")
		s.personEdits("cart.go", "package shop\n", "package shop\n\nfunc First(items []Item) int {\n"+guard+"\treturn items[0]\n}\n")
		s.expectText("cart.go", "return 0", "-; one; two")
		s.personEdits("cart.go", guard+"\treturn sum", "\treturn sum")
		s.expectText("cart.go", "return 0", "-; two")
	})
}

func TestAChangeInsideALineBelongsToWhoeverMadeIt(t *testing.T) {
	tell(t, shop, func(s *story) {
		s.addTax()
		s.agentEdits("up", "cart.go", "+ 5000", "+ 9999")
		s.expectText("cart.go", "9999", "up")
		s.newTurn()
		s.agentEdits("back", "cart.go", "+ 9999", "+ 5000")
		s.expectText("cart.go", "5000", "back")
		s.newTurn()
		s.agentEdits("try", "cart.go", "+ 5000", "+ 0")
		s.agentEdits("undo", "cart.go", "+ 0", "+ 5000")
		s.expectText("cart.go", "5000", "back")
		s.expectText("cart.go", "rate :=", "tax")
	})
}

func TestOneRowOfARepetitiveBlock(t *testing.T) {
	const row = "\t{0, 0, 0},\n"
	s := newStory(t, wholeFiles, nil)
	s.agentWrites("grid", "grid.go", "var grid = [][]int{\n"+strings.Repeat(row, 6)+"}\n")
	s.agentWrites("second", "grid.go", "var grid = [][]int{\n"+row+"\t{0, 1, 0},\n"+strings.Repeat(row, 4)+"}\n")
	s.newTurn()
	s.agentWrites("reset", "grid.go", "var grid = [][]int{\n"+strings.Repeat(row, 6)+"}\n")
	s.save("grid.go", "var grid = [][]int{\n\t{7, 0, 0},\n"+strings.Repeat(row, 3)+"\t{0, 0, 9},\n"+row+"}\n")
	s.expect("grid.go", `
		grid  | var grid = [][]int{
		-     |     {7, 0, 0},
		reset |     {0, 0, 0},
		grid  |     {0, 0, 0},
		grid  |     {0, 0, 0},
		-     |     {0, 0, 9},
		grid  |     {0, 0, 0},
		grid  | }`)
}

func TestWhiteSpaceAndLineEndingsKeepTheAuthor(t *testing.T) {
	for name, format := range map[string]*strings.Replacer{
		"spaces and CRLF":  strings.NewReplacer("\t", "    ", "\n", "\r\n"),
		"carriage returns": strings.NewReplacer("\n", "\r"),
		"trailing spaces":  strings.NewReplacer("\n", "  \n"),
		"double spacing":   strings.NewReplacer("\n", "\n\n"),
		"no blank lines":   strings.NewReplacer("\n\n", "\n"),
	} {
		t.Run(name, func(t *testing.T) {
			tell(t, shop, func(s *story) {
				s.addTax()
				s.save("cart.go", format.Replace(s.files["cart.go"]))
				s.expect("cart.go", cartWithTax)
			})
			tell(t, shop, func(s *story) {
				s.addTax()
				s.agentWrites("format", "cart.go", format.Replace(s.files["cart.go"]))
				s.expect("cart.go", cartWithTax)
			})
		})
	}
}

func TestWrappingABlockClaimsOnlyTheWrapper(t *testing.T) {
	tell(t, nil, func(s *story) {
		s.agentWrites("run", "run.go", "func run() {\n\tfor _, job := range jobs {\n\t\tif job.Due() {\n\t\t\tjob.Start()\n\t\t}\n\t}\n}\n")
		s.agentWrites("wrap", "run.go", "func run() {\n\tif enabled {\n\t\tfor _, job := range jobs {\n\t\t\tif job.Due() {\n\t\t\t\tjob.Start()\n\t\t\t}\n\t\t}\n\t}\n}\n")
		s.expect("run.go", `
			run  | func run() {
			wrap |     if enabled {
			run  |         for _, job := range jobs {
			run  |             if job.Due() {
			run  |                 job.Start()
			run  |             }
			run  |         }
			wrap |     }
			run  | }`)
	})
}

func TestAFormatterBreaksAndJoinsLines(t *testing.T) {
	tell(t, map[string]string{"app.py": "import mail\n\ndef main():\n    prepare_everything()\n    finish_everything()\n"}, func(s *story) {
		s.agentEdits("send", "app.py", "    finish", "    mail.send(recipient, subject, body)\n    sizes = [\n        1,\n        2\n    ]\n    finish")
		s.personEdits("app.py", "send(recipient, subject, body)", "send(\n        recipient,\n        subject,\n        body,\n    )")
		s.personEdits("app.py", "[\n        1,\n        2\n    ]", "[1, 2]")
		s.expect("app.py", `
			-    | import mail
			-    | def main():
			-    |     prepare_everything()
			send |     mail.send(
			send |         recipient,
			send |         subject,
			send |         body,
			send |     )
			send |     sizes = [1, 2]
			-    |     finish_everything()`)
	})
}

func TestSortingLinesKeepsTheirAuthors(t *testing.T) {
	tell(t, map[string]string{"app.py": "import re\nimport sys\n\nprint(sys.argv)\n"}, func(s *story) {
		s.agentEdits("os", "app.py", "import sys\n", "import sys\nimport os\n")
		s.agentEdits("abc", "app.py", "import os\n", "import os\nimport abc\n")
		s.agentWrites("sort", "app.py", "import abc\nimport os\nimport re\nimport sys\n\nprint(sys.argv)\n")
		s.expect("app.py", `
			abc | import abc
			os  | import os
			-   | import re
			-   | import sys
			-   | print(sys.argv)`)
	})
}

func TestAPersonReplacesAFunction(t *testing.T) {
	tell(t, shop, func(s *story) {
		s.agentEdits("check", "cart.go", count, "func Check(cart Cart) error {\n\tif err := cart.Lock(); err != nil {\n\t\treturn err\n\t}\n\treturn cart.Validate()\n}\n\n"+count)
		s.personEdits("cart.go", "func Check(cart Cart) error {\n\tif err := cart.Lock(); err != nil {\n\t\treturn err\n\t}\n\treturn cart.Validate()\n",
			"func Show(w io.Writer) {\n\theader(w)\n\tfor _, row := range table {\n\t\tfmt.Fprintln(w, row)\n\t}\n\tfooter(w)\n\tflush(w)\n")
		if origins := s.origins("cart.go"); label(origins[10]) != "-" {
			s.Errorf("the loop's closing bracket is credited to %s", label(origins[10]))
		}
	})
}

func TestReplacedLeadsToALinesEarlierForm(t *testing.T) {
	tell(t, shop, func(s *story) {
		s.addTax()
		s.agentEdits("up", "cart.go", "+ 5000", "+ 9999")
		s.agentEdits("size", "cart.go", "func Count(", "func Size(")
		s.newTurn()
		s.agentEdits("down", "cart.go", "+ 9999", "+ 1")
		file := s.trace("cart.go")
		for text, want := range map[string]string{"+ 1)": "up", "+ 9999": "tax", "+ 5000": "", "func Size": "", "rate :=": "", "package": ""} {
			spans, err := file.Find(text)
			if err != nil || len(spans) != 1 {
				s.Fatalf("%q gives %v, %v", text, spans, err)
			}
			got := ""
			if edit := file.Replaced(spans[0]); edit != nil {
				got = edit.Call
			}
			if got != want {
				s.Errorf("%q replaces what %q wrote, not %q", text, want, got)
			}
		}
	})
}
