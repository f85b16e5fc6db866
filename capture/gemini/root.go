package gemini

import (
	"bytes"
	"crypto/sha256"
	"encoding/hex"
	"path/filepath"
	"strings"

	"github.com/mindlog/mindlog/capture/internal/adapt"
)

// projectRoot finds the folder of a session. Its file names only the folder's
// hash, so failing the host's own note, the paths in the session must tell.
func projectRoot(path string, header *record) string {
	for dir, n := filepath.Dir(path), 0; n < 2; dir, n = filepath.Dir(dir), n+1 {
		if filepath.Base(dir) != "chats" {
			continue
		}
		project := filepath.Dir(dir)
		if root := head(filepath.Join(project, ".project_root")); len(root) > 0 {
			return strings.TrimSpace(string(root))
		}
		known := adapt.Value(bytes.TrimSpace(head(filepath.Join(project, "..", "..", "projects.json"))))
		for _, member := range known.Object().Get("projects").Object() {
			if hash(member.Name) == header.ProjectHash {
				return member.Name
			}
		}
	}
	if len(header.Directories) > 0 {
		return header.Directories[0]
	}
	messages := header.Messages
	if messages == nil {
		for line := range bytes.Lines(head(path)) {
			var m message
			if adapt.Unmarshal(line, &m) == nil {
				messages = append(messages, m)
			}
		}
	}
	return rootOfCalls(messages, header.ProjectHash)
}

// rootOfCalls looks for a folder with the hash above the files that tools named.
// Failing that, a file that is named both in full and from the root gives it away.
func rootOfCalls(messages []message, projectHash string) (guess string) {
	for _, m := range messages {
		for _, c := range m.Calls {
			given := adapt.FileOf(c.Args)
			for _, full := range []string{given, c.Display.Object().Text("filePath"), pathIn(c.result().shown)} {
				for dir := full; dir != ""; dir = dir[:max(strings.LastIndexAny(dir, `/\`), 0)] {
					if hash(dir) == projectHash {
						return dir
					}
				}
				if root, found := strings.CutSuffix(full, "/"+strings.TrimPrefix(given, "./")); found && given != "" && guess == "" {
					guess = root
				}
			}
		}
	}
	return guess
}

func hash(root string) string {
	sum := sha256.Sum256([]byte(root))
	return hex.EncodeToString(sum[:])
}

// head reads the start of a file, or nothing if it cannot.
func head(path string) []byte { return adapt.ReadPart(path, 2<<20) }
