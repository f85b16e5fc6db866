package blame

import (
	"context"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"time"

	"github.com/mindlog/mindlog/internal/git"
	"github.com/mindlog/mindlog/store/event"
)

const gitPatience = 3 * time.Second

// Earlier takes the file itself if it has not been written since the edit's turn
// began, and otherwise what git had committed by then.
func (r *record) Earlier(path string, edit *event.Event) (text string, known bool) {
	start, _ := r.TurnStart(edit)
	file := r.read(path)
	if file.exists && file.modified < start.UnixNano() {
		return file.text, true
	}

	// A commit of the turn's own second is earlier too if it still has the edited file, which has gone since.
	end := start
	secondsEnd := time.Unix(start.Unix()+1, 0)
	if !r.Exists(edit.Edit.Path) && r.commits.blobBefore(secondsEnd, edit.Edit.Path).ID != "" {
		end = secondsEnd
	}
	blob := r.commits.blobBefore(end, path)
	if blob.ID == "" {
		return "", false
	}
	if _, ok := r.committed[blob.ID]; !ok {
		r.committed[blob.ID] = r.fileOf(path, blob.Content).text
	}
	return r.committed[blob.ID], true
}

// commits reads a checkout's past for one question, with few git processes however
// often it is asked.
type commits struct {
	ctx    context.Context
	cancel context.CancelFunc
	root   string
	// head is the revision whose past is read.
	head    string
	objects *git.Objects
	// listed holds the commits back to the last one up to the second since, or is nil.
	listed []commit
	since  int64
}

type commit struct {
	id     string
	second int64
}

func newCommits(ctx context.Context, root string) *commits {
	ctx, cancel := context.WithCancel(ctx)
	return &commits{ctx: ctx, cancel: cancel, root: root, head: "HEAD", objects: git.NewObjects(ctx, root)}
}

// rest ends the git process until the next need.
func (c *commits) rest() {
	c.objects.Close()
	c.objects = git.NewObjects(c.ctx, c.root)
}

// blobBefore is a file in the last commit before a time. A git that is slow once is not
// asked again.
func (c *commits) blobBefore(end time.Time, path string) git.Object {
	defer time.AfterFunc(gitPatience, c.cancel).Stop()
	second := end.Unix() - 1
	if c.listed == nil || second < c.since {
		c.list(second)
	}

	var last commit
	for _, listed := range c.listed {
		if (last.id == "" || listed.second > last.second) && c.madeBefore(listed, end) {
			last = listed
		}
	}
	if last.id == "" {
		return git.Object{}
	}
	return c.objects.Blob(last.id + ":./" + path)
}

// madeBefore asks the disk within end's own second, since git's times are whole seconds.
// The commit's file tells, if the disk keeps finer times and git has not packed it yet.
func (c *commits) madeBefore(made commit, end time.Time) bool {
	if made.second != end.Unix() {
		return made.second < end.Unix()
	}
	info, err := os.Stat(filepath.Join(git.CommonDir(git.Dir(c.root)), "objects", made.id[:2], made.id[2:]))
	return err == nil && info.ModTime().Nanosecond() != 0 && info.ModTime().Before(end)
}

func (c *commits) list(since int64) {
	c.since = since
	c.listed = []commit{}
	listing, err := git.Output(c.ctx, c.root, "", "rev-list", "--timestamp", "--boundary", fmt.Sprint("--max-age=", since+1), c.head, "--")
	if err == nil && listing == "" {
		c.listed = []commit{{id: c.head}} // nothing was committed since
	}
	for line := range strings.Lines(listing) {
		var listed commit
		if _, err := fmt.Sscan(line, &listed.second, &listed.id); err == nil {
			listed.id = strings.TrimPrefix(listed.id, "-") // the mark of the boundary
			c.listed = append(c.listed, listed)
		}
	}
}
