package provenance_test

import (
	"fmt"
	"strings"
	"testing"
)

const setUp = "\tdir := t.TempDir()\n\tledger, err := OpenLedger(dir, DefaultOptions())\n\tif err != nil {\n\t\tt.Fatalf(\"cannot open the ledger: %v\", err)\n\t}\n"

func goTest(name, body string) string {
	return fmt.Sprintf("\nfunc Test%s(t *testing.T) {\n%s\tcheck%[1]s(t, ledger)\n}\n", name, body)
}

func TestAPersonsTestBeginsAsAnAgentsDid(t *testing.T) {
	const top, bottom = "package shop\n\nvar fixtures = loadFixtures()\n", "\nvar lastOfAll = teardownEverything()\n"
	theirs := goTest("Refund", setUp)
	for name, files := range map[string]map[string]string{
		"which is shortened":      {"a_test.go": top + goTest("Balance", "\tledger := openForTest(t)\n") + theirs + bottom},
		"which is deleted":        {"a_test.go": top + bottom + theirs},
		"whose place it takes":    {"a_test.go": top + theirs + bottom},
		"in another file":         {"a_test.go": top + bottom, "b_test.go": "package shop\n" + theirs},
		"whose file has vanished": {"b_test.go": "package shop\n" + theirs + strings.Repeat("\nvar _ = somethingElseEntirely(1, 2, 3)\n", 20)},
	} {
		t.Run(name, func(t *testing.T) {
			tell(t, map[string]string{"a_test.go": top + bottom}, func(s *story) {
				s.agentEdits("balance", "a_test.go", bottom, goTest("Balance", setUp)+bottom)
				delete(s.files, "a_test.go")
				for path, text := range files {
					s.save(path, text)
				}
				for path, text := range files {
					if !strings.Contains(text, theirs) {
						continue
					}
					for _, line := range []string{"t.TempDir()", "OpenLedger(", "t.Fatalf("} {
						spans, _ := s.trace(path).Find(line)
						if got := label(spans[0].Origin); got != "-" {
							s.Errorf("%s in %s is credited to %s", line, path, got)
						}
					}
				}
			})
		})
	}
}

func TestABodyKeepsItsAuthorWhenOnlyItsHeaderChanges(t *testing.T) {
	for name, changes := range map[string][]string{
		"renamed":                     {"func Tax(", "func SalesTax("},
		"a new parameter and its use": {"region Region)", "region Region, floor int)", "\treturn (amount", "\tamount = max(amount, floor)\n\treturn (amount"},
		"wrapped in a condition":      {"\trate :=", "\tif amount > 0 {\n\t\trate :=", "\treturn (amount*rate + 5000) / 10000\n", "\t\treturn (amount*rate + 5000) / 10000\n\t}\n\treturn 0\n"},
		"given a label":               {"\trate :=", "again:\n\trate :="},
	} {
		t.Run(name, func(t *testing.T) {
			tell(t, shop, func(s *story) {
				s.addTax()
				s.save("cart.go", strings.NewReplacer(changes...).Replace(s.files["cart.go"]))
				s.expectText("cart.go", "rate := region", "tax")
				s.expectText("cart.go", "+ 5000", "tax")
			})
		})
	}
}

func TestLinesThatManyFilesHaveAreNoMove(t *testing.T) {
	const host = "package shop\n\nfunc TestOne(t *testing.T) {\n\tfirstStep(t)\n\tlastStep(t)\n}\n\nfunc TestTwo(t *testing.T) {\n\tbeginHere(t)\n\tendHere(t)\n}\n"
	for others, want := range map[int]string{0: "setup", 8: "-"} {
		s := newStory(t, wholeFiles, map[string]string{"a_test.go": host})
		for n := range others {
			s.agentWrites("other", fmt.Sprint(n, "_test.go"), "package shop\n"+goTest(fmt.Sprint("Other", n), setUp))
		}
		s.agentEdits("setup", "a_test.go", "\tlastStep", setUp+"\tlastStep")
		s.personEdits("a_test.go", setUp, "")
		s.agentEdits("doc", "a_test.go", "package shop", "// Package shop sells.\npackage shop")
		s.personEdits("a_test.go", "\tendHere", setUp+"\tendHere")
		s.expectText("a_test.go", "OpenLedger(", want)
	}
}
