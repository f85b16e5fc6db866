package store

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"time"

	"github.com/mindlog/mindlog/internal/crashpoint"
	"github.com/mindlog/mindlog/internal/disk"
)

// A rewrite fills the next folder, then renames current to old and next to
// current. So old is the log whenever there is no current, and is done with otherwise.
const (
	currentFolder = "badger"
	nextFolder    = "badger.next"
	oldFolder     = "badger.old"
	asidePrefix   = "badger.damaged-"
	// damageNote says what is wrong with the folder that holds it. Such a folder is
	// not opened, and is set aside where another would be deleted.
	damageNote = "DAMAGE.txt"
)

func (s *Store) path(names ...string) string { return filepath.Join(s.dir, filepath.Join(names...)) }

func (s *Store) lacks(names ...string) bool {
	_, err := os.Stat(s.path(names...))
	return errors.Is(err, fs.ErrNotExist)
}

func (s *Store) rename(from, to string) error { return renameFolder(s.path(from), s.path(to)) }

// renameFolder is a variable so that a test can refuse each rename in turn.
var renameFolder = disk.Rename

func (s *Store) noteDamage(folder, damage string) error {
	return disk.WriteFile(s.path(folder, damageNote), []byte(damage+"\n"))
}

// swap puts the next folder in the place of the current one, or leaves the store
// as it was. The caller has the store to itself.
func (s *Store) swap(damage string) (err error) {
	if err := s.usable(); err != nil && !errors.Is(err, ErrDamaged) {
		return err
	}
	if s.db != nil {
		err = s.db.discard()
		s.db = nil
	}
	if err == nil {
		err = s.install(damage)
	}
	if err == nil {
		return nil
	}

	failure := s.open()
	if failure != nil {
		s.fail(failure)
		return errors.Join(err, fmt.Errorf("open the old database again: %w", failure))
	}
	return err
}

func (s *Store) install(damage string) error {
	if err := s.rename(currentFolder, oldFolder); err != nil {
		return err
	}
	crashpoint.Here("rewrite-old-moved")
	noted := !s.lacks(oldFolder, damageNote)
	var err error
	if damage != "" {
		err = s.noteDamage(oldFolder, damage)
	}
	if err == nil {
		err = s.moveIn()
	}
	if err != nil && !noted {
		err = errors.Join(err, os.RemoveAll(s.path(oldFolder, damageNote)))
	}
	return err
}

func (s *Store) moveIn() error {
	if err := s.rename(nextFolder, currentFolder); err != nil {
		return err
	}
	crashpoint.Here("rewrite-new-moved")
	err := errors.Join(disk.SyncFolder(s.dir), s.mendFormat())
	if err == nil {
		err = s.open()
	}
	if err != nil {
		return errors.Join(err, s.rename(currentFolder, nextFolder))
	}
	return nil
}

// undoSwap puts the old folder back if a rewrite stopped between its renames.
func (s *Store) undoSwap() error {
	if !s.lacks(currentFolder) || s.lacks(oldFolder) {
		return nil
	}
	if err := s.rename(oldFolder, currentFolder); err != nil {
		return fmt.Errorf("undo an interrupted rewrite: %w", err)
	}
	return disk.SyncFolder(s.dir)
}

// removeLeftovers deletes the next and the old folder. It sets the old one aside
// instead if that is damaged, or if the one that replaced it is.
func (s *Store) removeLeftovers() (aside string, err error) {
	if s.lacks(currentFolder) {
		return "", nil
	}
	if !s.lacks(oldFolder) && (!s.lacks(oldFolder, damageNote) || s.Err() != nil) {
		aside = s.path(asidePrefix + time.Now().UTC().Format("20060102-150405.000"))
		if err := renameFolder(s.path(oldFolder), aside); err != nil {
			return "", err
		}
	}
	return aside, errors.Join(disk.RemoveAll(s.path(nextFolder)), disk.RemoveAll(s.path(oldFolder)))
}

// Aside lists the folders of damaged files that rewrites have kept.
func (s *Store) Aside() (folders []string) {
	entries, _ := os.ReadDir(s.dir) // a folder that is gone has none
	for _, entry := range entries {
		if strings.HasPrefix(entry.Name(), asidePrefix) {
			folders = append(folders, s.path(entry.Name()))
		}
	}
	return folders
}

// RemoveAside deletes them. They hold whatever the log held at the time.
func (s *Store) RemoveAside() error {
	var errs []error
	for _, folder := range s.Aside() {
		errs = append(errs, disk.RemoveAll(folder))
	}
	return errors.Join(errs...)
}
