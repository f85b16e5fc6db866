package setup

import (
	"cmp"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"time"

	"github.com/mindlog/mindlog/capture/wiring"
	"github.com/mindlog/mindlog/internal/conf"
	"github.com/mindlog/mindlog/internal/disk"
)

// rewrite is a file's old and new content, and the receipt that goes with the new.
type rewrite struct {
	old, content []byte
	receipt      *receipt
}

// prepare works out a change from the file as it is now, and describes it in c.
func (p *Plan) prepare(c *Change) (w rewrite, err error) {
	if w.old, err = readSettings(c.Path); err != nil {
		return w, err
	}
	w.receipt = p.m.receiptFor(c.Path)
	var e edit
	if p.remove {
		e, c.Deletes, err = undo(c.file, w.old, w.receipt)
	} else {
		e, err = c.file.wire(w.old, p.Reasoning, w.receipt)
		c.Creates = w.old == nil
	}
	if err != nil {
		return w, err
	}
	c.Steps, c.Warnings, c.Reasoning, w.content = e.steps, e.warnings, e.reasoning, e.content
	if len(c.Steps) == 0 {
		return w, nil
	}
	return w, checkWritable(c.Path)
}

// undo works out a file without mindlog: as it was before init if nothing else
// has touched it since, and otherwise as it is, less mindlog's entries.
func undo(f file, content []byte, r *receipt) (e edit, gone bool, err error) {
	if content == nil {
		return e, true, nil
	}
	if e, err = f.unwire(content, r); err != nil {
		return e, false, err
	}
	gone = e.content == nil || r.Created && e.empty
	if r.wrote(content) && !gone {
		e.content = r.Before
	}
	return e, gone, nil
}

// Apply carries out the plan. A file that fails does not stop the others: see Err.
func (p *Plan) Apply() {
	if !p.remove && p.m.needsCopy() {
		err := p.m.copyPrograms()
		for _, c := range p.Changes() {
			c.Err = cmp.Or(c.Err, err)
		}
	}

	var folders []string
	for _, c := range p.Changes() {
		// Hosts rewrite their own files, so each is read again, not taken from the plan.
		for attempt := 0; c.Err == nil || errors.Is(c.Err, disk.ErrChanged) && attempt < 5; attempt++ {
			var w rewrite
			if w, c.Err = p.prepare(c); c.Err == nil {
				c.Err = p.write(c, w)
			}
			if c.Err == nil {
				folders = append(folders, w.receipt.Folders...)
				break
			}
		}
	}
	if p.remove {
		slices.SortFunc(folders, func(a, b string) int { return cmp.Compare(len(b), len(a)) })
		for _, folder := range folders {
			_ = os.Remove(folder) // one that has gained other files stays
		}
	}
}

func (p *Plan) write(c *Change, w rewrite) (err error) {
	if len(c.Steps) > 0 && w.old != nil {
		if c.Backup, err = p.m.backUp(c.host, c.Path, w.old); err != nil {
			return fmt.Errorf("cannot back it up: %w", err)
		}
	}
	switch {
	case len(c.Steps) == 0:
	case !p.remove:
		return p.install(c, w)
	case c.Deletes:
		err = os.Remove(disk.Target(c.Path))
	default:
		err = replaceFile(c.Path, w.old, w.content)
	}
	if err != nil || !p.remove {
		return err
	}
	if err := os.Remove(p.m.receiptPath(c.Path)); !errors.Is(err, os.ErrNotExist) {
		return err
	}
	return nil
}

// install saves the receipt first, so that no change is ever without one.
func (p *Plan) install(c *Change, w rewrite) error {
	without, gone, err := undo(c.file, w.old, w.receipt)
	if err != nil {
		return err
	}
	r := &receipt{
		Host: c.host, Role: c.file.role, Path: c.Path, At: time.Now().UTC(),
		Before: without.content, Written: hash(w.content), Created: gone,
		Folders:   append(missingFolders(c.Path), w.receipt.Folders...),
		Reasoning: c.Reasoning || w.receipt.Reasoning,
	}
	if err := p.m.saveReceipt(r); err != nil {
		return fmt.Errorf("cannot note the change for uninstall: %w", err)
	}
	return replaceFile(c.Path, w.old, w.content)
}

func readSettings(path string) ([]byte, error) { return conf.ReadFile(path, conf.MaxSize) }

// checkWritable honours a read-only mode, which a rename would get round.
func checkWritable(path string) error {
	if info, err := os.Stat(path); err == nil && info.Mode()&0o200 == 0 {
		return errors.New("it is read-only")
	}
	return nil
}

// missingFolders lists the folders that a file lacks, innermost first.
func missingFolders(path string) []string {
	var missing []string
	for dir := filepath.Dir(disk.Target(path)); !wiring.Exists(dir) && dir != filepath.Dir(dir); dir = filepath.Dir(dir) {
		missing = append(missing, dir)
	}
	return missing
}

// replaceFile gives a file new content if it still has the old.
func replaceFile(path string, old, content []byte) error {
	if err := os.MkdirAll(filepath.Dir(disk.Target(path)), 0o755); err != nil {
		return err
	}
	return disk.Replace(path, old, content)
}
