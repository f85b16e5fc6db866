package redact

import (
	"encoding/base64"
	"fmt"
	"hash/fnv"
	"math/rand/v2"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"
)

// chosenPassword makes one up in one of the styles that people and generators have.
func chosenPassword(rng *rand.Rand, style int) string {
	words := strings.Fields("Tulip Harbor Violet Maple Otter Falcon Winter Pepper Cobalt Lantern")
	word := func() string { return words[rng.IntN(len(words))] }
	switch style {
	case 0:
		return draw(rng, alphabet, 20)
	case 1:
		return fmt.Sprintf("%s%d%c%s", word(), 10+rng.IntN(90), "!#@"[rng.IntN(3)], word())
	default:
		return strings.ToLower(fmt.Sprintf("%s-%s-%d", word(), word(), 1000+rng.IntN(9000)))
	}
}

func issuedToken(rng *rand.Rand, style int) string {
	return draw(rng, []string{alphabet, "0123456789abcdef", alphabet + "_-"}[style], 32) + "0"
}

// misreads reports whether a harmless case is changed, or any of a secret one's values,
// which are made up in three styles, is left.
func misreads(shape string, harmless bool) (wrong bool, got string) {
	shape = strings.NewReplacer("⏎", "\n", "␛", "\x1b").Replace(shape) + "\n"
	if harmless {
		got = new(Redactor).Text(shape)
		return got != shape, got
	}

	seed := fnv.New64()
	seed.Write([]byte(shape))
	rng := rand.New(rand.NewPCG(seed.Sum64(), 1))
	for style := range 3 {
		var text strings.Builder
		var secrets []string
		for _, r := range shape {
			makeUp := map[rune]func(*rand.Rand, int) string{'§': chosenPassword, '¶': issuedToken}[r]
			if makeUp == nil {
				text.WriteRune(r)
				continue
			}
			secrets = append(secrets, makeUp(rng, style))
			text.WriteString(secrets[len(secrets)-1])
		}

		got = new(Redactor).Text(text.String())
		for _, secret := range secrets {
			if containsAny(got, secret[:len(secret)*2/3], secret[len(secret)/3:]) {
				return true, got
			}
		}
	}
	return false, got
}

func TestLabelledShapes(t *testing.T) {
	paths, _ := filepath.Glob("testdata/*.txt")
	if len(paths) == 0 {
		t.Fatal("no labelled shapes in testdata")
	}
	for _, path := range paths {
		content, err := os.ReadFile(path)
		if err != nil {
			t.Fatal(err)
		}
		var section string
		cases := map[string]int{}
		misread := map[string]int{}
		for line := range strings.SplitSeq(strings.ReplaceAll(string(content), "\r\n", "\n"), "\n") {
			if line == "[secret]" || line == "[harmless]" {
				section = line
			}
			if line == "" || line == section || strings.HasPrefix(line, "# ") {
				continue
			}

			shape, known := strings.CutPrefix(line, "! ")
			wrong, got := misreads(shape, section == "[harmless]")
			if wrong != known {
				t.Errorf("%s %s became %q", section, line, got)
			}
			cases[section]++
			if wrong {
				misread[section]++
			}
		}
		t.Logf("%s: %d of %d secrets are kept, and %d of %d harmless cases changed", path,
			misread["[secret]"], cases["[secret]"], misread["[harmless]"], cases["[harmless]"])
	}
}

// The shapes are cut and joined at random, which brings rules into each other's reach.
func TestRedactionKeepsLinesAndChangesNothingTheSecondTime(t *testing.T) {
	content, err := os.ReadFile("testdata/known.txt")
	if err != nil {
		t.Fatal(err)
	}
	shapes := strings.Split(string(content), "\n")
	rng := seeded()
	for range 5000 {
		var parts []string
		for range 1 + rng.IntN(4) {
			shape := shapes[rng.IntN(len(shapes))]
			shape = strings.NewReplacer("⏎", "\n", "␛", "\x1b", "§", chosenPassword(rng, rng.IntN(3)), "¶", issuedToken(rng, 0)).Replace(shape)
			cut := rng.IntN(len(shape) + 1)
			parts = append(parts, []string{shape, shape[:cut], shape[cut:]}[rng.IntN(3)])
		}

		text := strings.Join(parts, []string{"", " ", "\n", "\r\n", "\\\n"}[rng.IntN(5)])
		once := new(Redactor).Text(text)
		if new(Redactor).Text(once) != once || strings.Count(once, "\n") != strings.Count(text, "\n") {
			t.Fatalf("%q became %q", text, once)
		}
	}
}

func TestBase64OfASecret(t *testing.T) {
	key, _ := armored("RSA PRIVATE"+" KEY", 64)
	certificate, _ := armored("CERTIFICATE", 64)
	for plain, secret := range map[string]bool{
		key: true,
		"\x30\x82\x04\xbd\x02\x01\x00\x30\x0d" + certificate:              true,
		`{"type": "service_account", "project_id": "shop"}` + certificate: true,
		"postgres://app:tiger-lily-7@db.shop.test/shop":                   true,
		certificate: false,
		"An ordinary sentence, which is long enough to be decoded.": false,
	} {
		encoded := base64.StdEncoding.EncodeToString([]byte(plain))
		wrapped := regexp.MustCompile(`.{76}`).ReplaceAllString(encoded, "$0\n")
		for _, text := range []string{"data: " + encoded, "BLOB=" + encoded + " run", wrapped} {
			got := new(Redactor).Text(text)
			if secret && hasToken(got) || !secret && got != text {
				t.Errorf("base64 of %.30q became %q", plain, got)
			}
		}
	}
}

func TestAValueBelowItsNameReadsTheSameInAHunk(t *testing.T) {
	older, newer := draw(seeded(), alphabet, 20), "tiger-lily-7"
	for _, c := range []struct{ hunk, want []string }{
		{
			[]string{" - name: DB_PASSWORD", "-  value: " + older, "+  value: " + newer},
			[]string{" - name: DB_PASSWORD", "-  value: " + marker(older), "+  value: " + marker(newer)},
		},
		{
			[]string{"-password: |", "+motto: |", "+  carpe-diem-2"},
			[]string{"-password: |", "+motto: |", "+  carpe-diem-2"},
		},
		{ // the name is above the hunk
			[]string{"   value: " + older, "+- name: PORT"},
			[]string{"   value: " + marker(older), "+- name: PORT"},
		},
	} {
		if got := new(Redactor).diffLines(c.hunk); !slices.Equal(got, c.want) {
			t.Errorf("got %q, want %q", got, c.want)
		}
	}
}

// BenchmarkCrowded shows linear time: each text has the same throughput at both sizes.
func BenchmarkCrowded(b *testing.B) {
	for name, unit := range map[string]string{
		"table": "| 1 | password | x |\n", "line": `"password", `, "blocks": "password: |\n  ", "manifests": "kind: Secret\n",
		"colours": "\x1b[1mtoken", "commands": "zip \\\n", "letters": "keypass",
	} {
		for size, length := range map[string]int{"16KB": 16 << 10, "256KB": 256 << 10} {
			text := strings.Repeat(unit, length/len(unit))
			b.Run(name+"/"+size, func(b *testing.B) {
				b.SetBytes(int64(len(text)))
				for b.Loop() {
					new(Redactor).Text(text)
				}
			})
		}
	}
}
