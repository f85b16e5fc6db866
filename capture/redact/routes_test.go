package redact

import (
	"strings"
	"testing"

	"github.com/mindlog/mindlog/store/event"
)

// No rule would take this for a secret: only its file gives it away.
const content = "COLOUR=magenta"

func shellRun(command, output string) event.Event {
	target, _, _ := strings.Cut(command, "\n")
	return event.Event{Text: target, Run: &event.Run{Class: event.Shell, Input: event.Blob{Text: command}, Output: event.Blob{Text: output}}}
}

func tool(class event.Class, input, output string, paths ...string) event.Event {
	return event.Event{Run: &event.Run{Class: class, Paths: paths, Input: event.Blob{Text: input}, Output: event.Blob{Text: output}}}
}

func words(e event.Event) string {
	return e.Text + "\n" + e.Run.Input.Text + "\n" + e.Run.Output.Text
}

func TestNoRouteStoresASecretFile(t *testing.T) {
	events := []event.Event{
		tool(event.Reading, "/shop/.env", "1→"+content, "/shop/.env"),
		tool(event.Editing, "/shop/.env\n"+content, "not found: "+content, "/shop/.env"),
		tool(event.Editing, "*** Begin Patch\n*** Add File: .env\n+"+content+"\n*** End Patch", ""),
		tool("", `{"path":"/shop/.env","content":"`+content+`"}`, content),
	}
	for _, command := range []string{
		"cat .env", "cat '/my shop/.env'", "head -3 api/.env.local | sort", "cat .env*", "grep COLOUR .env", "sort < .env",
		"git show HEAD:.env", "ls && sudo cat ~/.ssh/id_rsa", "cd ~/.ssh && cat deploy", `bash -lc "cat .env"`, `echo "$(cat .env)"`,
		"source .env && printenv", `python3 -c "print(open('.env').read())"`, "for f in .env a; do cat $f; done",
		"find . -name .env -exec cat {} +", "grep -rh COLOUR --include=.env .", "docker exec app cat /app/.env", "Get-Content (Resolve-Path .env)",
		"cat > .env <<'EOF'\n" + content + "\nEOF\nnpm test; cat .env", "cat <<EOF | tee .env\n" + content + "\nEOF",
	} {
		events = append(events, shellRun(command, content))
	}
	for _, command := range []string{
		"echo " + content + " >> .env", `printf '%s\n' "` + content + `" >"$HOME/.env"`, "{ echo A=1; echo " + content + "; } > .env",
		"sed -i 's/^COLOUR.*/" + content + "/' .env", "tee .env <<< " + content, "cat > .env <<EOF\n" + content,
		"python3 - <<EOF\nopen('.env', 'w').write('" + content + "')\nEOF", "sh -c 'echo " + content + " > .env'",
	} {
		events = append(events, shellRun(command, ""))
	}
	for _, output := range []string{
		".env:" + content, "./api/.env:12:" + content, ".env-11-" + content, `C:\shop\.env:1:` + content, "HEAD:.env:" + content,
		"api/.env\n3:" + content, "==> .env <==\n" + content,
		"diff --git a/.env b/.env\n--- a/.env\n+++ b/.env\n@@ -1 +1,2 @@\n A=1\n+" + content,
		"--- a/.env\n+++ /dev/null\n@@ -1 +0,0 @@\n-" + content,
	} {
		events = append(events, shellRun("./search", "before\n"+output+"\n"))
	}
	for _, e := range events {
		typed := words(e)
		new(Redactor).Event(&e)
		once := words(e)
		if new(Redactor).Event(&e); strings.Contains(once, "magenta") || words(e) != once {
			t.Errorf("%q became %q, then %q", typed, once, words(e))
		}
	}
}

func TestAResultIsWithheldAfterItsCallWas(t *testing.T) {
	for _, e := range []event.Event{
		shellRun("sh -c 'echo A=1 >> .env; cat .env'", ""), shellRun("python3 - <<EOF\nopen('.env', 'a').write('A=1')\nEOF", ""),
		shellRun("Add-Content .env (1); type .env", ""), tool("", `{"path":".env","append":"A=1"}`, ""),
	} {
		new(Redactor).Event(&e)
		e.Run.Output.Text = content
		if new(Redactor).Event(&e); e.Run.Output.Text != withheld {
			t.Errorf("%q kept its output", e.Run.Input.Text)
		}
	}
}

func TestRunsThatShowNoSecretFileStay(t *testing.T) {
	for _, command := range []string{
		"cat .env.example", "cp .env.example .env && npm test", "echo .env >> .gitignore", "ls -la .env", "source .env && go test ./...",
		"export $(cat .env | xargs) && npm test", "grep -rn process.env src", `grep -n ".env" README.md`, "jq .data.key reply.json",
		"docker compose --env-file .env up", "ssh -i ~/.ssh/id_rsa build uptime", "git commit -m 'Ignore .env'", "cat ~/.ssh/id_rsa.pub",
		"cat > README.md <<EOF\nCopy .env first.\nEOF",
	} {
		e := shellRun(command, "cat: .env.example:1:"+content+"\n.env\nmain.go\n")
		typed := words(e)
		if new(Redactor).Event(&e); words(e) != typed {
			t.Errorf("%q became %q", typed, words(e))
		}
	}
}

func TestWhatSurroundsASecretFileStays(t *testing.T) {
	e := shellRun("cat > .env <<EOF\n"+content+"\nEOF\ngit diff", "+++ b/.env\n+"+content+"\ndiff --git a/a.go b/a.go\n+++ b/a.go\n+package a\n")
	new(Redactor).Event(&e)
	want := shellRun("cat > .env <<EOF\n"+withheld+"\nEOF\ngit diff", "+++ b/.env\n"+withheld+"\ndiff --git a/a.go b/a.go\n+++ b/a.go\n+package a\n")
	if words(e) != words(want) {
		t.Errorf("got %q", words(e))
	}
}
