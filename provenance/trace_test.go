package provenance_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/mindlog/mindlog/provenance"
)

// soleFile is a record with nothing else in it to search.
type soleFile struct{ *story }

func (soleFile) Sharing([]string) ([][]string, error) { return nil, nil }

func BenchmarkTrace(b *testing.B) {
	for _, gaps := range []bool{false, true} {
		var text strings.Builder
		for n := range 2000 {
			fmt.Fprintf(&text, "var value%d = compute(%[1]d)\n", n)
		}
		s := newStory(b, wholeFiles, map[string]string{"big.go": text.String()})
		for n := 0; n < 2000; n += 10 {
			s.agentEdits("edit", "big.go", fmt.Sprintf("compute(%d)", n), fmt.Sprintf("cached(%d)", n))
			if gaps {
				s.personEdits("big.go", fmt.Sprintf("compute(%d)", n+5), "byHand()")
			}
		}
		for _, e := range s.log {
			for _, blob := range e.Blobs() {
				blob.Hash = blob.Address()
			}
		}
		b.Run(fmt.Sprint("gaps=", gaps), func(b *testing.B) {
			for b.Loop() {
				file, _ := provenance.Trace(soleFile{s}, "big.go")
				if spans, _ := file.Spans(11, 11); spans[0].Kind != provenance.Agent {
					b.Fatal(spans)
				}
			}
		})
	}
}

// Repetition is the worst case for every search, and each must stay bounded.
func TestALargeRepetitiveFile(t *testing.T) {
	rows := strings.Repeat("0, 0, 0, 0, value,\n", 10_000)
	s := newStory(t, wholeFiles, nil)
	s.agentWrites("new", "table.txt", "first row\n"+rows+"last row\n")
	s.agentWrites("clear", "table.txt", "first row\nlast row\n")
	s.save("table.txt", "first row\n"+rows+"last row\n")
	if origins := s.origins("table.txt"); label(origins[5000]) != "new" {
		t.Errorf("rows that came back are credited to %s", label(origins[5000]))
	}
}
