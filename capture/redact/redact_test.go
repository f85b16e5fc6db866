package redact

import (
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/mindlog/mindlog/store/event"
)

func TestALineReadsTheSameInAFileAHunkAndOnDisk(t *testing.T) {
	key, _ := armored("EC PRIVATE"+" KEY", 64)
	text, _ := fill(seeded(), "region = 'eu'\npassword = '############'\n--token=########################\n\n"+key+"retries = 3")
	r := new(Redactor)
	onDisk, _ := r.File("deploy.py", text)
	lines, want := strings.Split(text, "\n"), strings.Split(onDisk, "\n")
	const context = 3
	for i := range lines {
		from, to := max(0, i-context), min(len(lines), i+context+1)
		var hunk event.Hunk
		for j, line := range lines[from:to] {
			hunk.Lines = append(hunk.Lines, string(" +-"[j%3])+line)
		}
		e := event.Event{Edit: &event.Edit{Path: "deploy.py", After: &event.Blob{Text: text}, Hunks: []event.Hunk{hunk}}}
		r.Event(&e)
		if got := e.Edit.Hunks[0].Lines[i-from][1:]; got != want[i] || e.Edit.After.Text != onDisk {
			t.Errorf("line %d is %q in a hunk and %q on disk", i+1, got, want[i])
		}
	}
	if onDisk == text {
		t.Error("nothing was redacted")
	}
}

func TestDifferentSecretsLeaveDifferentLines(t *testing.T) {
	r := new(Redactor)
	if a, b := r.Text(`password = "tiger-lily"`), r.Text(`password = "water-lily"`); a == b {
		t.Errorf("both became %q", a)
	}
}

func TestEveryTextOfAnEventIsRedactedAndItsCloneIsNot(t *testing.T) {
	text, secret := fill(seeded(), "PGPASSWORD=############ psql")
	blob := event.Blob{Text: text}
	original := event.Event{
		Text: text, Summary: blob, Run: &event.Run{Input: blob, Output: blob},
		Edit: &event.Edit{Before: &blob, After: &blob, Hunks: []event.Hunk{{Lines: []string{"+" + text}}}},
		Work: &event.Work{Started: []event.Task{{Description: text}}},
	}
	texts := func(e *event.Event) []string {
		all := []string{e.Text, e.Edit.Hunks[0].Lines[0], e.Work.Started[0].Description}
		for _, blob := range e.Blobs() {
			all = append(all, blob.Text)
		}
		return all
	}
	e := original.Clone()
	new(Redactor).Event(&e)
	for i, got := range texts(&e) {
		if strings.Contains(got, secret) || !strings.Contains(texts(&original)[i], secret) {
			t.Errorf("text %d: %q from %q", i, got, texts(&original)[i])
		}
	}
}

func TestATargetCutWithinASecret(t *testing.T) {
	command, secret := fill(seeded(), "psql postgres://app:################@db/shop")
	e := event.Event{Text: command[:len(command)-14] + "…", Run: &event.Run{Class: event.Shell, Input: event.Blob{Text: command}}}
	new(Redactor).Event(&e)
	if want := "psql postgres://app:" + marker(secret) + "…"; e.Text != want {
		t.Errorf("got %q, want %q", e.Text, want)
	}
}

func TestSecretFiles(t *testing.T) {
	for want, paths := range map[event.Omission]string{
		event.Secret: `.env api/.env.local .ENV .env.production.bak prod.env .envrc C:\shop\.env tls/server.key key.pem ca-key.pem
			/home/dev/.ssh/deploy id_ed25519 /home/dev/.aws/credentials .netrc release.p12`,
		"": `.env.example .env.local.sample example.env env.go .env.d.ts id_rsa.pub /home/dev/.ssh/config public.pem fullchain.pem
			.venv/lib/site.py keys.go credentials docs/environment.md`,
	} {
		for path := range strings.FieldsSeq(paths) {
			e := event.Event{Edit: &event.Edit{Path: path, After: &event.Blob{Text: "A=1"}, Hunks: []event.Hunk{{Lines: []string{"+A=1"}}}}}
			new(Redactor).Event(&e)
			_, onDisk := new(Redactor).File(path, "A=1")
			if kept := e.Edit.After != nil || len(e.Edit.Hunks) > 0; e.Edit.Omitted != want || onDisk != want || kept != (want == "") {
				t.Errorf("%s: omitted %q, on disk %q, content kept: %v", path, e.Edit.Omitted, onDisk, kept)
			}
		}
	}
}

func TestTheUsersPatterns(t *testing.T) {
	r, err := New([]string{`ACME-\d+`, `^badge (\w+)$`, `[0-9a-f]{2}\]`})
	if err != nil {
		t.Fatal(err)
	}
	got := r.Text("see ACME-17\r\nbadge blue\r\n")
	if want := "see " + marker("ACME-17") + "\r\nbadge " + marker("blue") + "\r\n"; got != want {
		t.Errorf("got %q, want %q", got, want)
	}
	if _, err := New([]string{"("}); err == nil {
		t.Error("a bad pattern was accepted")
	}
}

func FuzzEvent(f *testing.F) {
	key, _ := armored("PRIVATE"+" KEY", 64)
	secrets, _ := fill(seeded(), "a://b:######@c token=############ Bearer ####################\n"+`\"password\":\"######\"`)
	for _, seed := range []string{ordinaryText, key, secrets, "cat > .env <<EOF\nA=1\nEOF", "+++ b/.env\n+A=1\n.env:3:B=2"} {
		f.Add(seed)
	}
	r := &Redactor{extra: []*regexp.Regexp{regexp.MustCompile(`z\S+`)}}
	f.Fuzz(func(t *testing.T, text string) {
		once := r.Text(text)
		if twice := r.Text(once); twice != once || strings.Count(once, "\n") != strings.Count(text, "\n") {
			t.Errorf("%q became %q, then %q", text, once, twice)
		}
		blob, lines := event.Blob{Text: text}, []string{"", "+" + text}
		e := event.Event{
			Text: text[:len(text)/2], Run: &event.Run{Class: event.Shell, Input: blob, Output: blob},
			Edit: &event.Edit{Hunks: []event.Hunk{{Lines: lines}}},
		}
		r.Event(&e)
		if got := e.Edit.Hunks[0].Lines; !slices.Equal(got, []string{"", "+" + once}) && !strings.Contains(text, "-----") {
			t.Errorf("the hunk became %q, the text %q", got, once)
		}
	})
}

func BenchmarkText(b *testing.B) {
	text := strings.Repeat(strings.Repeat("\tif err := store.Append(ctx, events); err != nil {\n\t\treturn fmt.Errorf(\"append: %w\", err)\n\t}\n", 200)+ordinaryText, 20)
	b.SetBytes(int64(len(text)))
	for b.Loop() {
		new(Redactor).Text(text)
	}
}
