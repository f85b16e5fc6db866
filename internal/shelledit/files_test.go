package shelledit_test

import "testing"

// These come out the same whether the tracker can read the command or not.
var fileScenes = []scene{
	{"sed", "", "sed -i s/two/2/ f", "modify f -two +2"},
	{"after a person's change", "sed -i s/one/1/ f", "sed -i s/two/2/ f", "modify f -two +2"},
	{"heredoc", "", "mkdir -p a/b && cat > 'a/b/né w' <<EOF\nnew\nEOF", "create a/b/né w +new"},
	{"failing", "", "! (echo ten >> f; false)", "modify f +ten"},
	{"same size, time put back", "cp -p f ../old", "printf ONE 1<>f; touch -r ../old f", "modify f -one +ONE"},
	{"touch and chmod", "", "touch f; chmod +x f", ""},
	{"written and undone", "", "sed -i s/two/2/ f; sed -i s/2/two/ f", ""},
	{"through a temporary file", "", "sed s/two/2/ f > tmp && mv tmp f", "modify f -two +2"},
	{"untracked file", "echo a > u", "echo b >> u", "modify u +b"},
	{"in a loop", "echo two > g", "for x in f g; do sed -i s/two/2/ $x; done", "modify f -two +2; modify g -two +2"},
	{"glob", "echo a > a.go", "sed -i -e s/a/b/ *.go", "modify a.go -a +b"},
	{"find and xargs", "", "find . -name f | xargs sed -i s/two/2/", "modify f -two +2"},
	{"after cd", "mkdir sub", "cd sub && sed -i s/two/2/ ../f", "modify f -two +2"},
	{"empty file", "", "touch e", "create e"},
	{"Latin-1", `printf 'caf\xe9\n' > l`, `printf 'th\xe9' >> l`, "modify l +thé"},
	{"binary", `printf 'a\0' > b`, `printf 'b\0' > b`, "modify b binary"},
	{"binary touched", `printf 'a\0' > b`, "touch b", ""},
	{"oversized", "", "yes | head -c 5000000 > big", "create big oversized"},
	{"backup by sed", "echo a > u", "sed -i.bak s/a/b/ u; rm u.bak", "modify u -a +b"},
	{"old files unpacked", "echo a > u; touch -d yesterday u; tar cf ../t u; rm u", "tar xf ../t", ""},

	{"rm", "", "rm f", "delete f"},
	{"rm of a folder", "mkdir -p a/b; echo x > a/b/x", "rm -r a", "delete a/b/x"},
	{"rm and an unrelated file", "", "rm f; echo new > g", "delete f; create g +new"},
	{"file becomes folder", "", "rm f; mkdir f; echo x > f/x", "delete f; create f/x +x"},
	{"mv", "", "mv f g", "rename f>g"},
	{"git mv and commit", "", "mkdir p && git mv f p/g && git commit -qm move", "rename f>p/g"},
	{"mv and sed", "", "mv f g && sed -i s/two/2/ g", "rename f>g -two +2"},
	{"git mv, sed and commit", "", "git mv f g && sed -i s/two/2/ g && git commit -qam move", "rename f>g -two +2"},
	{"cp and rm", "", "cp f g && rm f", "rename f>g"},
	{"mv over a file", "echo x > g", "mv f g", "rename f>g"},
	{"mv of a backup", "echo a > u.bak; echo b > u", "mv u.bak u", "modify u -b +a; delete u.bak"},
	{"mv of a draft", "sed s/two/2/ f > draft", "mv draft f", "delete draft; modify f -two +2"},
	{"mv of a folder of twins", "mkdir a; echo x > a/x; echo x > a/y", "mv a b", "rename a/x>b/x; rename a/y>b/y"},
	{"mv of a binary", `printf 'a\0' > b`, "mv b c", "rename b>c binary"},

	{"ignored", "echo out/ > .gitignore", "mkdir out node_modules; echo x | tee out/x node_modules/x", ""},
	{"ignored by the same command", "", "mkdir out; echo x > out/x; echo out > .gitignore", "create .gitignore +out"},
	{"no longer ignored", "mkdir out; echo x > out/x; echo out > .gitignore", "rm .gitignore", "delete .gitignore"},
	{"newly ignored", "mkdir out; echo x > out/x; echo x > log", "printf 'out\nlog\n' > .gitignore", "create .gitignore +out +log"},
	{"ignored but tracked", "mkdir o; echo a | tee o/a o/b; git add o/a; echo o > .gitignore", "echo x | tee -a o/a o/b", "modify o/a +x"},
	{"excluded", "echo x >> .git/info/exclude", "echo a > x", ""},
	{"virtual environment", "", "mkdir env; touch env/pyvenv.cfg env/x.py", ""},
	{"the log's own folder", "", "mkdir data; echo x > data/x", ""},
	{"through a link", "ln -s f link", "echo ten >> link", "modify f +ten"},
	{"link replaced by sed", "ln -s f link", "sed -i s/two/2/ link", ""},
	{"links and pipes", "", "ln -s . loop; mkfifo pipe", ""},

	{"no git", "rm -rf .git; echo '*.log' > .gitignore", "sed -i s/two/2/ f | tee x.log", "modify f -two +2"},
	{"git init", "rm -rf .git", "git init -q; echo a > g; git add -A; git commit -qm start", "create g +a"},
	{"new repository below", "", "mkdir n; cd n; git init -q; echo a > g; git add g; git commit -qm a", "create n/g +a"},
	{"folder becomes a repository", "mkdir n; echo a > n/g", "cd n; git init -q; echo b >> g", "modify n/g +b"},
	{"project moved", "", "cd .. && mv shop store", ""},
}

func TestFilesChangedByACommand(t *testing.T) {
	play(t, typed, fileScenes)
}

func TestFilesChangedByAnUnknownProgram(t *testing.T) { play(t, inMake, fileScenes) }

func TestWhatOnlyTheCommandTells(t *testing.T) {
	play(t, typed, []scene{
		{"undoing by hand", "sed -i s/two/2/ f", "sed -i s/2/two/ f", "modify f -2 +two"},
		{"old file brought in", "echo a > ../u; touch -d yesterday ../u", "cp -p ../u u", "create u +a ?"},
		{"copy", "", "cp f g", "create g"},
		{"copy and sed", "mkdir d", "cp f d/ && sed -i s/two/2/ d/f", "create d/f -two +2"},
		{"copy of its own file", "", "echo a > u; cp u v", "create u +a; create v +a"},
		{"mv out of the way", "", "mv f z && echo new > f", "rename f>z; create f +new"},
		{"mv in a chain", "echo a > a", "mv f z && mv a f", "rename f>z; rename a>f"},
		{"mv as a backup", "", "mv f z && sed s/two/2/ z > f && rm z", "modify f -two +2"},
		{"a script that it writes first", "echo true > s", "echo 'sed -i s/two/2/ f' > s; sh s", "modify f -two +2; modify s -true +sed -i s/two/2/ f"},
		{"a script with a shebang", "printf '#!/bin/sh\\ncd $(dirname $0); echo a > g' > ../s; chmod +x ../s; mkdir d; mv ../s d", "d/s", "create d/g +a"},
		{"a new worktree inside", "", "git worktree add -q .worktrees/w && cd .worktrees/w && sed -i s/two/2/ f", "modify .worktrees/w/f -two +2"},
		{"mv and a rewrite", "echo a > u", "mv u v; sed -i s/a/b/ v", "rename u>v -a +b"},
		{"another repository", "git clone -q . ../other", "cd ../other && perl -pi -e s/two/2/ f", "modify ../other/f -two +2"},
		{"a nested repository", "git clone -q . inner", "sed -i s/two/2/ inner/f", "modify inner/f -two +2"},
		{"a new worktree", "", "git worktree add -q ../w && cd ../w && sed -i s/two/2/ f", "modify ../w/f -two +2"},
		{"a file beside the project", "echo a > ../notes", "echo b >> ../notes", "modify ../notes +b"},
		{"a new folder beside it", "", "mkdir ../n && cd ../n && perl -e 'open F, q(>), q(g); print F 1'", "create ../n/g +1"},
		{"in a shell of its own", "", `bash -c "sed -i s/two/2/ f"`, "modify f -two +2"},
	})
}
