package provenance_test

import (
	"errors"
	"strings"
	"testing"

	"github.com/mindlog/mindlog/provenance"
	"github.com/mindlog/mindlog/store/event"
)

func TestDeletedLinesAreFoundByText(t *testing.T) {
	tell(t, shop, func(s *story) {
		s.addTax()
		s.agentEdits("up", "cart.go", "+ 5000", "+ 9999")
		s.agentEdits("size", "cart.go", "func Count(", "func Size(")
		s.agentEdits("drop", "cart.go", "\treturn len(items)\n", "\treturn 0\n")
		s.personEdits("cart.go", "\trate := region.RateInBasisPoints()\n", "")
		s.expectText("cart.go", "  return (amount*rate + 5000) / 10000", "tax, removed by up")
		s.expectText("cart.go", "+ 5000", "tax, removed by up")
		s.expectText("cart.go", "RateInBasisPoints", "tax")
		s.expectText("cart.go", "return len(items)", "-, seen in size, removed by drop")
		s.expectText("cart.go", "never there", "")
	})
}

func TestWholeLinesMatchBeforeParts(t *testing.T) {
	tell(t, map[string]string{"a.go": "close(all)\nreturn total + tax\n"}, func(s *story) {
		s.agentEdits("add", "a.go", "close(all)\n", "close(all)\nreturn total\n")
		s.expectText("a.go", "return total", "add")
	})
}

func TestAFileThatIsGone(t *testing.T) {
	tell(t, nil, func(s *story) {
		s.agentWrites("new", "cart.go", cart)
		s.addTax()
		want := rows("new", "package shop\n"+total) + rows("tax", tax) + rows("new", count)
		restore := s.commit()
		delete(s.files, "cart.go")
		s.expect("cart.go", want)
		restore()
		s.agentDeletes("rm", "cart.go")
		s.expect("cart.go", want)
		s.expectText("cart.go", "rate :=", "tax, removed by rm")
		s.expectHistory("cart.go", "rm", "tax", "new")
	})
}

func TestAFileKnownOnlyFromPatches(t *testing.T) {
	s := newStory(t, numberedHunks, shop)
	s.addTax()
	s.agentEdits("up", "cart.go", "+ 5000", "+ 9999")
	s.agentEdits("indent", "cart.go", "\trate :=", "\t\trate :=")
	delete(s.files, "cart.go")
	if lines := s.trace("cart.go").Lines(); len(lines) > 0 {
		t.Errorf("hunks alone give the lines %q", lines)
	}
	s.expectText("cart.go", "rate := region.RateInBasisPoints()", "tax")
	s.expectText("cart.go", "+ 5000", "tax, removed by up")
	s.expectText("cart.go", "+ 9999", "up")
	s.expectText("cart.go", "return sum(items)", "-, seen in tax")
}

func TestEditsKnownOnlyAsReplacedStrings(t *testing.T) {
	s := newStory(t, wholeFiles, shop)
	replace := func(name, old, replacement string, lines ...string) {
		s.personEdits("cart.go", old, replacement)
		s.record(name, event.Edit{Op: event.Modify, Path: "cart.go", Hunks: []event.Hunk{{Partial: true, Lines: lines}}})
	}
	s.addTax()
	replace("up", "+ 5000", "+ 9999", "-+ 5000", "++ 9999")
	replace("guard", "int {\n\treturn len", "int {\n\tlock(items)\n\treturn len", " int {", "+\tlock(items)", " \treturn len")
	s.expect("cart.go", `
		-     | package shop
		-     | func Total(items []Item) int {
		-     |     return sum(items)
		-     | }
		tax   | func Tax(amount int, region Region) int {
		tax   |     rate := region.RateInBasisPoints()
		up    |     return (amount*rate + 9999) / 10000
		tax   | }
		-     | func Count(items []Item) int {
		guard |     lock(items)
		-     |     return len(items)
		-     | }`)
	s.expectText("cart.go", "return (amount*rate + 5000) / 10000", "tax, removed by up")
}

func TestBytesThatAreNotUTF8(t *testing.T) {
	s := newStory(t, wholeFiles, map[string]string{"menu.txt": event.ValidText("caf\xe9 au lait\ncr\xe8me br\xfbl\xe9e\nthe end")})
	s.record("add", event.Edit{Op: event.Modify, Path: "menu.txt",
		Hunks: []event.Hunk{{OldStart: 1, NewStart: 1, Lines: []string{" caf\uFFFD au lait", "+cr\uFFFDme br\uFFFDl\uFFFDe", " the end"}}}})
	s.expect("menu.txt", `
		-   | café au lait
		add | crème brûlée
		-   | the end`)
}

func TestUncertain(t *testing.T) {
	t.Run("an edit that someone else may have made", func(t *testing.T) {
		s := newStory(t, wholeFiles, shop)
		s.addTax()
		s.log[0].Edit.Uncertain = true
		s.expectText("cart.go", "rate :=", "?, perhaps tax")
	})
	t.Run("an edit without content", func(t *testing.T) {
		s := newStory(t, wholeFiles, shop)
		s.addTax()
		s.personEdits("cart.go", "+ 5000", "+ 9999")
		s.record("blind", event.Edit{Op: event.Modify, Path: "cart.go", Omitted: event.Oversized})
		s.agentEdits("size", "cart.go", "func Count(", "func Size(")
		s.personEdits("cart.go", "package shop", "package store")
		s.expectText("cart.go", "9999", "?, perhaps blind")
		s.expectText("cart.go", "rate :=", "tax")
		s.expectText("cart.go", "return sum", "-, seen in size")
		s.expectText("cart.go", "package store", "-")
	})
	t.Run("a write over unknown content", func(t *testing.T) {
		s := newStory(t, wholeFiles, shop)
		s.record("write", event.Edit{Op: event.Modify, Path: "cart.go", After: &event.Blob{Text: cart}})
		s.expect("cart.go", rows("?", cart))
	})
	t.Run("a hunk that fits in two places", func(t *testing.T) {
		s := newStory(t, wholeFiles, map[string]string{"a.go": "first(10)\nsecond(10)\nthird()\n"})
		s.record("ten", event.Edit{Op: event.Modify, Path: "a.go", Hunks: []event.Hunk{{Partial: true, Lines: []string{"-(5)", "+(10)"}}}})
		s.expect("a.go", "? | first(10)\n? | second(10)\n- | third()")
	})
	t.Run("one of two equal lines goes", func(t *testing.T) {
		s := newStory(t, wholeFiles, map[string]string{"a.go": "open()\nretry()\nclose()\n"})
		s.agentEdits("twice", "a.go", "close()", "retry()\nclose()")
		s.expect("a.go", "- | open()\n- | retry()\ntwice | retry()\n- | close()")
		s.personEdits("a.go", "retry()\nretry()", "retry()")
		s.expect("a.go", "- | open()\n? | retry()\n- | close()")
	})
	t.Run("lines of two authors are joined", func(t *testing.T) {
		s := newStory(t, wholeFiles, map[string]string{"a.js": "call(\n  first\n)\nend()\n"})
		s.agentEdits("more", "a.js", "  first\n", "  first\n  , second\n")
		s.personEdits("a.js", "(\n  first\n  , second\n)", "(first, second)")
		s.expect("a.js", "? | call(first, second)\n- | end()")
	})
}

type damagedRecord struct{ *story }

var errDamaged = errors.New("damaged")

func (damagedRecord) Sharing([]string) ([][]string, error) { return nil, errDamaged }

func TestAnUnreadableRecordFailsTheAnswer(t *testing.T) {
	if _, err := provenance.Trace(damagedRecord{newStory(t, wholeFiles, shop)}, "cart.go"); !errors.Is(err, errDamaged) {
		t.Errorf("got %v", err)
	}
}

// Hosts' hunks are untrusted: whatever they say, each line gets one answer.
func FuzzHunks(f *testing.F) {
	f.Add(cart, " package shop\n+\n-func Total(\n+func Count(items []Item) int {", "+\treturn len(items)\n }", 1, false)
	f.Add("a(1)\nb(1)\n", "-(2)\n+(1)", "+b(1\n+", 0, true)
	f.Fuzz(func(t *testing.T, text, first, second string, start int, partial bool) {
		s := newStory(t, wholeFiles, nil)
		s.agentWrites("new", "a", first+second)
		hunks := []event.Hunk{{OldStart: start, NewStart: start, Lines: strings.Split(first, "\n"), Partial: partial}, {Lines: strings.Split(second, "\n")}}
		s.record("both", event.Edit{Op: event.Modify, Path: "a", Hunks: hunks})
		s.record("second", event.Edit{Op: event.Modify, Path: "a", Hunks: hunks[1:], Before: &event.Blob{Text: text}})
		s.save("a", text)
		if got, want := len(s.origins("a")), len(provenance.Lines(text)); got != want {
			t.Errorf("%d origins for %d lines", got, want)
		}
		delete(s.files, "a")
		if _, err := s.trace("a").Find(second); err != nil {
			t.Error(err)
		}
	})
}
