package integration

import (
	"bytes"
	"crypto/rand"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/dgraph-io/badger/v4"
	"github.com/klauspost/compress/zstd"

	"github.com/mindlog/mindlog/internal/api"
	"github.com/mindlog/mindlog/internal/testbox"
)

// privacyHeld lists which of some words are anywhere in the data folder, inside
// compressed pages too. It asks the store nothing, so it also finds what a record
// that was replaced or deleted has left behind.
func privacyHeld(b *testbox.Box, words ...string) (held []string) {
	b.T.Helper()
	b.Run(b.Home, "status") // it records what waits
	b.Run(b.Home, "stop")
	var everything []byte
	err := filepath.WalkDir(b.Data, func(path string, entry fs.DirEntry, err error) error {
		if err == nil && entry.Type().IsRegular() && entry.Name() != "settings.toml" {
			everything = appendWithFrames(everything, []byte(b.ReadFile(path)))
		}
		if err == nil && entry.Name() == "MANIFEST" {
			everything, err = appendTables(everything, filepath.Dir(path))
		}
		return err
	})
	if err != nil {
		b.T.Fatal(err)
	}
	everything = bytes.ToLower(everything)
	return slices.DeleteFunc(slices.Clone(words), func(word string) bool { return !bytes.Contains(everything, []byte(strings.ToLower(word))) })
}

// appendTables appends every version of every key and value of a Badger database,
// whose tables are compressed in a way of their own.
func appendTables(plain []byte, dir string) ([]byte, error) {
	db, err := badger.Open(badger.DefaultOptions(dir).WithReadOnly(true).WithLogger(nil))
	if err != nil {
		return nil, err
	}
	defer db.Close()

	err = db.View(func(txn *badger.Txn) error {
		items := txn.NewIterator(badger.IteratorOptions{AllVersions: true})
		defer items.Close()
		for items.Rewind(); items.Valid(); items.Next() {
			value, err := items.Item().ValueCopy(nil)
			if err != nil {
				return err
			}
			plain = appendWithFrames(append(plain, items.Item().Key()...), value)
		}
		return nil
	})
	return plain, err
}

// appendWithFrames appends some bytes, and what every zstd frame among them holds.
func appendWithFrames(plain, content []byte) []byte {
	plain = append(plain, content...)
	const magic = "\x28\xB5\x2F\xFD"
	decoder, _ := zstd.NewReader(nil, zstd.WithDecoderConcurrency(1))
	defer decoder.Close()
	for {
		at := bytes.Index(content, []byte(magic))
		if at < 0 {
			return plain
		}
		if decoder.Reset(bytes.NewReader(content[at:])) == nil {
			frame, _ := io.ReadAll(decoder) // what follows a frame is no frame
			plain = append(plain, frame...)
		}
		content = content[at+len(magic):]
	}
}

// The tests below would pass for nothing if the search could not see into a page.
func TestTheSearchOfTheDiskSeesIntoCompressedPages(t *testing.T) {
	t.Parallel()
	b := testbox.New(t)
	// No index holds a file's content, and the repeats make sure that it is compressed.
	line := strings.Repeat("unredacted_", 20) + "tulip"
	s := b.Session(b.Repo("shop", nil)).Prompt("Write it.")
	s.Write("small.txt", strings.Repeat(line+"\n", 50))
	privacyWantHeld(b, []string{line})

	large := line + "s"
	for range 200 {
		large += "\n" + rand.Text()
	}
	s.Write("large.txt", large)
	privacyWantHeld(b, []string{large[:len(line)+1]})
}

func privacyWantHeld(b *testbox.Box, kept []string, gone ...string) {
	b.T.Helper()
	if held := privacyHeld(b, append(gone, kept...)...); !slices.Equal(held, kept) {
		b.T.Errorf("the data folder holds %q, want %q", held, kept)
	}
}

// privacySettings writes settings that have stood long enough for retention.
func privacySettings(b *testbox.Box, text string) {
	b.T.Helper()
	path, earlier := filepath.Join(b.Data, "settings.toml"), time.Now().Add(-time.Hour)
	b.WriteFile(path, text)
	if err := os.Chtimes(path, earlier, earlier); err != nil {
		b.T.Fatal(err)
	}
}

// privacyPast writes the transcript of a prompt that was typed some days ago.
func privacyPast(b *testbox.Box, dir, prompt string, days int) string {
	s := b.PastSession(dir)
	s.Log("user", prompt, testbox.Object{"timestamp": time.Now().AddDate(0, 0, -days).UTC().Format(time.RFC3339)})
	return s.Transcript
}

func TestSecretsNeverReachTheDisk(t *testing.T) {
	t.Parallel()
	b := testbox.New(t)
	token, password := "ghp"+"_"+rand.Text()+"0a1B2c3D4e", "x9"+rand.Text()[:10]
	repo := b.Repo("shop", map[string]string{"api/.env": "SHADE=vermilion\n"})
	s := b.Session(repo).Prompt("Release with " + token + ".").Think("It is " + token)
	s.Bash("echo postgres://app:" + password + "@db/shop")
	s.Write("deploy.py", "REGION = 'walrus'\nPASSWORD = '"+password+"'\n")
	s.Write(".env", "SHADE=magenta\n")
	s.Edit(".env", "magenta", "turquoise")
	s.Read(".env")
	s.Bash("cat .env")
	s.Bash("cat >> api/.env <<EOF\nTINT=chartreuse\nEOF")
	s.Bash("grep -r SHADE . ; git diff")
	s.Stop("Done.")
	b.Run(repo, "note", "The token is "+token)
	privacyWantHeld(b, []string{"walrus"}, token, password, "magenta", "turquoise", "vermilion", "chartreuse")
}

func TestExclusionsHoldDespiteAMistake(t *testing.T) {
	t.Parallel()
	b := testbox.New(t)
	privacySettings(b, "retention = soon\n[exclude]\nprojects = ['~/bank']\npaths = ['hr/' '*.csv']\n[redact]\npatterns = ['ACME-\\d+']\n")
	bank, shop := b.Repo("bank", nil), b.Repo("shop", map[string]string{"hr/pay.txt": "pelican\n"})
	secret := b.Session(bank).Prompt("Count the narwhal.")
	secret.Stop("Counted.")
	s := b.Session(shop).Prompt("Fix the walrus of ACME-4711.")
	s.Read("hr/pay.txt")
	s.Bash("cat hr/pay.txt")
	s.Bash("grep -r peli --exclude-dir=.git .")
	s.Write("people.csv", "flamingo\n")
	s.Bash("echo ostrich >> people.csv")
	s.Write(filepath.Join(bank, "ledger.txt"), "albatross\n")
	s.Stop("Fixed.")
	b.Run(shop, "import", secret.Transcript, s.Transcript)
	if problems := testbox.JSON[api.Status](b, shop, "status").Problems; len(problems) != 2 || !strings.Contains(problems[1], "line 4") {
		t.Errorf("problems: %q", problems)
	}
	privacyWantHeld(b, []string{"walrus"}, "narwhal", "ACME-4711", "pelican", "flamingo", "ostrich", "albatross")
}

func TestSwitchedOffRecordsNothing(t *testing.T) {
	t.Parallel()
	b := testbox.New(t)
	b.Env = []string{"MINDLOG_OFF=1"}
	s := b.Session(b.Repo("shop", nil)).Prompt("Hide the narwhal.")
	s.Write("plan.txt", "narwhal\n")
	s.Stop("Hidden.")
	b.Env = nil
	privacyWantHeld(b, nil, "narwhal")
}

func TestRetentionErasesOldEventsAndKeepsThemOut(t *testing.T) {
	t.Parallel()
	b := testbox.New(t)
	repo := b.Repo("shop", nil)
	old, recent := privacyPast(b, repo, "The narwhal.", 40), privacyPast(b, repo, "The walrus.", 20)
	b.Run(repo, "import", old, recent)
	privacyWantHeld(b, []string{"narwhal", "walrus"})

	b.WriteFile(filepath.Join(b.Data, "settings.toml"), `retention = "3d"`)
	privacyWantHeld(b, []string{"narwhal", "walrus"}) // there is time to mend a slip

	privacySettings(b, `retention = "30d"`)
	b.Run(repo, "import", old)
	privacyWantHeld(b, []string{"walrus"}, "narwhal")

	privacySettings(b, `retention = "keep"`)
	b.Run(repo, "import", old)
	privacyWantHeld(b, []string{"narwhal", "walrus"})
}
