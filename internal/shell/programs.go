package shell

import (
	"strings"
	"sync"
)

// Traits say what a program does. They combine as bits. A program without any may do anything.
type Traits uint32

const (
	// WritesNothing means that it changes the content of no file.
	WritesNothing Traits = 1 << iota
	// WritesOperands means that it writes or removes the files that it is given, and no others.
	WritesOperands
	// Saves means that it puts its input or its arguments into a file that it is given.
	Saves
	// KeepsSources means that its checks seldom change a source file.
	KeepsSources

	// Silent means that it prints nothing that could be a verdict.
	Silent
	// Quotes means that it prints text from elsewhere: a file, a diff or a log.
	Quotes
	// Views means that it prints the files that it is given, or parts of them.
	Views
	// HidesContent means that it never prints the content of a file that it is given.
	HidesContent
	// TakesPattern means that its first operand is a pattern or a script.
	TakesPattern

	// Shell means that it runs a script file, or the command after -c.
	Shell
	// Starts means that any of its arguments may be a command.
	Starts
	// Interpreter means that it runs a program in another language.
	Interpreter

	// Tests means that every run of it is a test.
	Tests
	// Lints means that every run of it is a lint.
	Lints
	// Builds means that every run of it is a build or a check of types.
	Builds
	// Checks means that every run of it is a check, whose arguments tell the sort.
	Checks
	// Toolchain means that its subcommand tells whether it is a check.
	Toolchain
	// TaskRunner means that it runs the project's tasks by name.
	TaskRunner

	// Cmdlet means that it is PowerShell's, and takes its arguments as those do.
	Cmdlet
	// Common means that prose which opens with its name is likely a command.
	Common
)

// programs is the table of programs, in lower case. One in several rows has the traits of all.
var programs = [...]struct {
	traits Traits
	names  string
}{
	{WritesNothing | Silent | HidesContent, "[ [[ basename cd chmod declare dirname echo export local mkdir printf pushd readonly stat test typeset"},
	{WritesNothing | Silent, "break continue date exit false let popd pwd read seq set sleep true unset wait which"},
	{WritesNothing | HidesContent, "du file md5sum readlink realpath rmdir sha256sum shasum"},
	{WritesNothing | Quotes | Views, "bat cat head less nl tail"},
	{WritesNothing | Quotes | TakesPattern, "ack ag egrep fgrep grep jq rg zgrep"},
	{WritesNothing | Quotes | HidesContent, "ls wc"},
	{WritesNothing | Quotes, "cut diff more strings tac type zcat"},
	{WritesNothing, ": cmp column comm df hexdump id kill lsof od paste pgrep printenv ps sha1sum tr uname whoami"},

	{WritesOperands, "rm sponge tee touch truncate unlink"},
	{Saves, "dd sponge tee"},
	{Silent, ". command cp ln mktemp mv rm source tee touch"},
	{HidesContent, "chown code cp ln mv open rm rsync scp ssh-add ssh-keygen touch tree"},
	{Quotes | TakesPattern, "awk gawk gsed sed yq"},
	{Views, "gsed sed"},
	{Quotes, "curl dmesg fd find gh glab journalctl man mindlog sort sqlite3 tree uniq wget"},

	{Cmdlet | WritesNothing | Silent | HidesContent, "get-command get-date get-filehash get-item get-location get-process join-path out-null pop-location " +
		"push-location resolve-path set-location set-strictmode split-path start-sleep stop-process test-path wait-job wait-process " +
		"write-error write-host write-output write-verbose write-warning"},
	{Cmdlet | WritesNothing | Silent, "convertfrom-json convertto-json foreach-object format-list format-table group-object measure-object " +
		"out-host out-string select-object sort-object where-object"},
	{Cmdlet | WritesNothing | Quotes, "compare-object get-childitem get-content import-csv select-string"},
	{Views, "get-content"},
	{Cmdlet | WritesOperands | Saves | Silent, "add-content export-csv new-item out-file set-content tee-object"},
	{Cmdlet | WritesOperands | Silent | HidesContent, "clear-content remove-item"},
	{Cmdlet | Silent | HidesContent, "copy-item move-item rename-item"},
	{WritesNothing | Silent | HidesContent, "catch do else elseif finally for foreach function if return switch throw try while"},

	{Shell, "ash bash cmd dash fish ksh powershell pwsh sh zsh"},
	{Starts, "docker eval find invoke-expression kubectl parallel podman runuser script ssh su watch wsl"},
	{Interpreter, "bun deno node perl php powershell pwsh python ruby uv"},

	{Tests, "ava bats ctest ginkgo gotestsum jasmine jest karma mocha pest phpunit prove py.test pytest rspec unittest vitest"},
	{Lints, "biome black clang-tidy cppcheck eslint flake8 golangci-lint ktlint oxlint phpstan prettier pylint revive rubocop ruff " +
		"shellcheck staticcheck stylelint swiftlint"},
	{Builds, "c++ cc clang clang++ g++ gcc javac kotlinc mypy pyright rustc swiftc tsc tsgo vue-tsc"},
	{Checks, "gradle gradlew mvn mvnw ninja nox pre-commit sbt tox xcodebuild"},
	{Toolchain, "bazel bazelisk buck2 cabal cargo cmake dart deno dotnet dune flutter go lein meson mix next ng pants playwright rails rebar3 " +
		"stack swift terraform tofu vite zig"},
	{TaskRunner, "ant bun composer hatch just lerna mage mise npm nx pdm pnpm poe rake task turbo yarn"},
	{KeepsSources, "cargo go mypy"},

	{Common, "bash bun bundle cargo clang cmake curl docker dotnet gcc gh git gofmt golangci-lint gradle gradlew grep just kubectl make mise " +
		"mvn mvnw node npm npx pip pnpm psql pytest python rg ruff sh terraform tsc uv yarn"},
}

// A wrapper runs the program that its arguments name.
type wrapper struct {
	// verbs are the subcommands, one of which must come first. Groups may precede them.
	verbs, groups string
	// valued are the options that take the next word.
	valued string
	// operands is how many words precede the program: a duration, a file or a container.
	operands int
	// indirect is as in Call.
	indirect bool
	// runsChecks means that it needs no verb before a test runner, a linter or a compiler.
	runsChecks bool
}

var wrappers = [...]struct {
	names string
	wrapper
}{
	{"builtin busybox caffeinate chronic command exec nohup setsid unbuffer winpty", wrapper{}},
	{"chrt flock gosu su-exec taskset", wrapper{valued: "-E -w --timeout", operands: 1}},
	{"doas sudo", wrapper{valued: "-u -g -h -p -C -D -R -T -U --user --group --chdir"}},
	{"env", wrapper{valued: "-u -C --unset --chdir"}},
	{"gtimeout timeout", wrapper{valued: "-k -s --kill-after --signal", operands: 1}},
	{"ionice nice", wrapper{valued: "-c -n --adjustment"}},
	{"stdbuf", wrapper{valued: "-e -i -o"}},
	{"time", wrapper{valued: "-f -o --format --output"}},
	{"xargs", wrapper{valued: "-a -d -E -I -L -n -P -s"}},

	{"cross-env rtk", wrapper{indirect: true}},
	{"xvfb-run", wrapper{valued: "-e -f -n -s", indirect: true}},
	{"bunx npx pnpx uvx", wrapper{valued: "-p --package --from --python --with", indirect: true}},
	{"py python", wrapper{verbs: "-m", valued: "-W -X", indirect: true}},
	{"conda devbox doppler infisical mamba micromamba op rye", wrapper{verbs: "run", valued: "-c -n -p --config --env-file --name --prefix --project", indirect: true}},
	{"direnv", wrapper{verbs: "exec", operands: 1, indirect: true}},
	{"dotenv", wrapper{valued: "-e -f -v", indirect: true}},
	{"corepack xcrun", wrapper{valued: "--sdk", indirect: true}},
	{"go", wrapper{verbs: "tool", valued: "-C", indirect: true}},
	{"coverage hatch pdm pipenv pipx pixi poetry uv", wrapper{verbs: "run", groups: "tool", indirect: true,
		valued: "-C -e -p --directory --env-file --environment --extra --from --group --package --project --python --source --spec --with"}},
	{"asdf bundle composer mise npm rbenv", wrapper{verbs: "exec x", valued: "-C -p -w --package --prefix --workspace", indirect: true}},
	{"bun pnpm yarn", wrapper{verbs: "exec x dlx", groups: "run", valued: "-C -F --cwd --dir --filter --package", indirect: true, runsChecks: true}},
	{"docker docker-compose podman", wrapper{verbs: "exec run", groups: "compose container", operands: 1, indirect: true,
		valued: "-e -f -p -u -v -w --env --env-file --file --mount --name --network --platform --profile --project-name --user --volume --workdir"}},
	{"kubectl", wrapper{verbs: "exec", valued: "-c -n --container --context --namespace", operands: 1, indirect: true}},
}

type program struct {
	traits  Traits
	wrapper *wrapper
}

// index is built on first use, which most hooks never come to.
var index = sync.OnceValue(func() map[string]program {
	byName := map[string]program{}
	for _, row := range programs {
		for name := range strings.FieldsSeq(row.names) {
			byName[name] = program{traits: byName[name].traits | row.traits}
		}
	}
	for i, row := range wrappers {
		for name := range strings.FieldsSeq(row.names) {
			byName[name] = program{byName[name].traits, &wrappers[i].wrapper}
		}
	}
	return byName
})

// lookUp also knows a program with a version, as python3.12, and a cross compiler.
func lookUp(name string) program {
	if known, ok := index()[name]; ok {
		return known
	}
	name = strings.TrimRight(name, "-.0123456789")
	if strings.HasSuffix(name, "gcc") || strings.HasSuffix(name, "g++") || strings.HasSuffix(name, "clang") {
		return program{traits: index()[name].traits | Builds}
	}
	return index()[name]
}

// TraitsOf says what the program that a word names does.
func TraitsOf(word string) Traits { return lookUp(nameOf(word)).traits }

// Has reports whether any of the wanted traits is there.
func (t Traits) Has(wanted Traits) bool { return t&wanted != 0 }

func nameOf(word string) string {
	name := strings.ToLower(word[strings.LastIndexAny(word, `/\`)+1:])
	for _, extension := range [...]string{".exe", ".cmd", ".bat"} {
		name = strings.TrimSuffix(name, extension)
	}
	return name
}
