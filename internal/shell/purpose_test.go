package shell

import (
	"fmt"
	"testing"
)

func TestACheckIsFoundBehindAnyWrapper(t *testing.T) {
	for _, wrapping := range []string{
		"", "A=1", "timeout -k 5 1m", "sudo -u app env -u HOME A=1 nice -n 5", "time", "xargs -n 1", "npx -y", "uv run --with rich",
		"uv --directory api run", "poetry run python3.12 -m", "mise exec node@22 --", "pnpm --filter web exec", "bundle exec", "pnpm", "yarn run",
		"conda run -n shop", "flock /tmp/lock",
		"docker compose -f ci.yml run --rm -e A=1 api", "docker exec -it api", "kubectl exec -n shop api --",
	} {
		for _, form := range []string{"%s pytest -x", "cd api && %s pytest -x 2>&1 | tail", "bash -lc '%s pytest -x'", `out="$(%s pytest -x)"`} {
			command := fmt.Sprintf(form, wrapping)
			if p := PurposeOf(command); fmt.Sprint(p.Checks) != "[[pytest -x]]" || p.Opaque {
				t.Errorf("%s: %+v", command, p)
			}
		}
	}
}

func TestPurposeOf(t *testing.T) {
	for command, want := range map[string]string{
		"":                                  "{[] true false []}",
		"./deploy.sh":                       "{[] true false []}",
		"echo 'go test'; command -v pytest": "{[] false false []}",
		"cat a.log | ./summarise":           "{[] false true [a.log]}",
		"git diff && make":                  "{[[make]] false true []}",
		"npm install jest":                  "{[] true false []}",
		"docker compose logs api":           "{[] false true []}",
		`C:\Go\bin\go.exe vet`:              `{[[C:\Go\bin\go.exe vet]] false false []}`,
	} {
		if got := fmt.Sprint(PurposeOf(command)); got != want {
			t.Errorf("%s: got %s, want %s", command, got, want)
		}
	}
}

func TestJobOf(t *testing.T) {
	for command, want := range map[string]Job{
		"go test ./lint": Testing | Building, "npm run test:unit": Testing | Building, "tox": Testing | Linting | Building,
		"black tests": Linting, "go vet": Linting, "cargo build": Building, "arm-none-eabi-gcc-12 test.c": Building,
	} {
		if got := JobOf(PurposeOf(command).Checks[0]); got != want {
			t.Errorf("%s: got %b, want %b", command, got, want)
		}
	}
}

func TestMayRun(t *testing.T) {
	asks := func(words []string) bool { return len(words) > 1 && words[0] == "ask" && words[1] == "me" }
	for command, want := range map[string]bool{
		"ls; ask me": true, `echo "$(ask me)"`: true, "timeout 5 bash -c 'ask me'": true, `find . -exec ask me \;`: true, "ask me (cut": true,
		"echo ask me": false, "git commit -m 'ask me'": false, "cat <<E\nask me\nE": false,
	} {
		if MayRun(command, asks) != want {
			t.Errorf("%q: want %v", command, want)
		}
	}
}
