package integration

import (
	"testing"

	"github.com/mindlog/mindlog/internal/testbox"
)

func TestShellEditsBetweenAPersons(t *testing.T) {
	s := newStory(t)
	s.person("echo '// saved before' >> cart.go")
	s.runs("sed", "sed -i s/EUR/USD/ cart.go")
	s.person("echo '// saved between' >> cart.go")
	s.runs("heredoc", "cat >> cart.go <<EOF\nconst taxRate = 19\nEOF")
	s.runs("failed", "echo 'const rounding = 5' >> cart.go; exit 1")
	s.person("echo '// saved after' >> cart.go")
	s.expect("cart.go", `
		-       | package shop
		sed     | const currency = "USD"
		-       | const decimals = 2
		-       | // saved before
		-       | // saved between
		heredoc | const taxRate = 19
		failed  | const rounding = 5
		-       | // saved after`)
}

func TestShellGenerator(t *testing.T) {
	s := newStory(t)
	s.person(`echo 'mkdir -p gen out; for n in $*; do echo "const code$n = $n"; done | tee out/codes.go > gen/codes.go' > gen.sh; echo out > .gitignore`)
	s.runs("first", "sh gen.sh 1 2")
	s.runs("again", "sh gen.sh 1 2")
	s.runs("more", "sh gen.sh 1 2 3")
	s.expect("gen/codes.go", `
		first | const code1 = 1
		first | const code2 = 2
		more  | const code3 = 3`)
	s.expectHistory("gen/codes.go", "more first")
	s.expectHistory("out/codes.go", "")
}

func TestShellRenames(t *testing.T) {
	s := newStory(t)
	s.addsTax()
	s.runs("mv", "mv cart.go basket.go")
	s.runs("git-mv", "git add -A && mkdir pkg && git mv basket.go pkg/ && sed -i s/EUR/USD/ pkg/basket.go && git commit -qam Move")
	s.expect("pkg/basket.go", `
		-      | package shop
		git-mv | const currency = "USD"
		-      | const decimals = 2
		tax    | const taxRate = 19`)
	s.runs("rm", "rm -r pkg")
	s.expectHistory("pkg/basket.go", "rm git-mv mv tax")
}

func TestShellBackupAndRestore(t *testing.T) {
	s := newStory(t)
	s.addsTax()
	s.runs("backup", "cp cart.go cart.bak && echo 'package broken' > cart.go")
	s.runs("restore", "mv cart.bak cart.go")
	s.expectTax("cart.go")
}

// during runs steps between the two hooks of a command.
func (s *story) during(label, command string, steps func()) {
	agent, input := s.agent, testbox.Object{"command": command}
	call := agent.Begin("Bash", input)
	steps()
	s.labels[agent.Finish(call, "Bash", input, testbox.Object{"stdout": ""}, "", false)] = label
}

func TestShellWhileOthersWrite(t *testing.T) {
	s := newStory(t)
	s.during("sleep", "sleep 60", func() { s.person("echo '// saved during sleep' >> cart.go") })
	s.during("tests", "go test ./...", func() { s.person("echo '// saved during tests' >> cart.go") })
	s.during("make", "make", func() {
		s.workIn(s.dir)
		s.addsTax()
		s.runs("sed", "sed -i s/EUR/USD/ cart.go")
		s.person("echo '// written by make' >> cart.go")
	})
	s.expect("cart.go", `
		-    | package shop
		sed  | const currency = "USD"
		-    | const decimals = 2
		tax  | const taxRate = 19
		-    | // saved during sleep
		?    | // saved during tests
		make | // written by make`)
}

func TestShellCommandRefused(t *testing.T) {
	s := newStory(t)
	s.person("echo 'sed -i s/EUR/USD/ *.go' > fix.sh")
	s.agent.Begin("Bash", testbox.Object{"command": "make"})
	s.person("echo '// saved instead' >> cart.go")
	s.agent.Prompt("Use the script.")
	s.runs("script", "sh fix.sh")
	s.expect("cart.go", `
		-      | package shop
		script | const currency = "USD"
		-      | const decimals = 2
		-      | // saved instead`)
}

func TestShellCopyThenRemove(t *testing.T) {
	s := newStory(t)
	s.addsTax()
	s.runs("cp", "cp cart.go basket.go")
	s.runs("rm", "rm cart.go")
	s.expectTax("basket.go")
}

func TestShellMovesAFileOutOfTheWay(t *testing.T) {
	s := newStory(t)
	s.addsTax()
	s.runs("swap", "mv cart.go legacy.go && echo 'type Cart struct{ Items []Item }' > cart.go")
	s.expectTax("legacy.go")
	s.expect("cart.go", "swap | type Cart struct{ Items []Item }")
}
