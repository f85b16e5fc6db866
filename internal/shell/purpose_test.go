package shell

import (
	"fmt"
	"strings"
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
			if p := PurposeOf(command); len(p.Checks) != 1 || p.Checks[0].Tool != "pytest" || p.Opaque {
				t.Errorf("%s: %+v", command, p)
			}
		}
	}
}

func TestPurposeOf(t *testing.T) {
	for command, want := range map[string]string{
		"":                                  "0 true false []",
		"./deploy.sh":                       "0 true false []",
		"echo 'go test'; command -v pytest": "0 false false []",
		"cat a.log | ./summarise":           "0 false true [a.log]",
		"git diff && make":                  "1 false true []",
		"npm install jest":                  "0 true false []",
		"docker compose logs api":           "0 false true []",
		`C:\Go\bin\go.exe vet`:              "1 false false []",
	} {
		p := PurposeOf(command)
		if got := fmt.Sprint(len(p.Checks), p.Opaque, p.Quotes, p.Viewed); got != want {
			t.Errorf("%s: got %s, want %s", command, got, want)
		}
	}
}

func TestWhoseExitCodeItIs(t *testing.T) {
	for command, want := range map[string][2]bool{
		"cd api && go test ./... && echo done": {true, true},
		"bash -lc 'go test ./...'":             {true, true},
		"go test ./... && git push":            {true, false},
		"go test ./... | tail":                 {false, false},
		"(go test ./...) || true":              {false, false},
		"go test ./...; echo done":             {false, false},
		"go vet ./...; go test ./...":          {false, true},
		"go test ./... > run.log &":            {false, false},
	} {
		p := PurposeOf(command)
		if got := [2]bool{p.Checks[0].Exits, p.EndsInCheck}; got != want {
			t.Errorf("%s: exits and ends in a check: got %v, want %v", command, got, want)
		}
	}
}

func TestJob(t *testing.T) {
	for command, want := range map[string]Job{
		"go test ./lint": Testing, "npm run test:unit": Testing, "tox": AnyJob, "make lint test": Testing | Linting,
		"black --check tests": Linting, "go vet": Linting, "cargo build": Building, "arm-none-eabi-gcc-12 test.c": Building,
		"mvn package -DskipTests": Building, "gradle build": AnyJob, "xcodebuild -scheme Shop test": Testing,
		"black tests": 0, "pytest --version": 0, "npm run dev": 0, "pnpm --filter tests dev": 0,
	} {
		if got := CallOf(strings.Fields(command)).Job(); got != want {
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
