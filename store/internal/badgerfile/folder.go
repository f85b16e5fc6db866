package badgerfile

import (
	"bytes"
	"cmp"
	"encoding/binary"
	"errors"
	"fmt"
	"hash/crc32"
	"io"
	"io/fs"
	"maps"
	"math"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/dgraph-io/badger/v4"
)

// checkBudget is how many bytes of tables are read whole at each start, beside
// those that were written to after Badger listed them.
const checkBudget = 4 << 20

// A File is a numbered file of a folder.
type File struct {
	fs.FileInfo
	Path   string
	Number uint64
}

// A Folder lists the numbered files of a database, each kind in rising order.
type Folder struct {
	Tables, WriteAheadLogs, ValueLogs []File
}

// List reads a folder.
func List(dir string) (folder Folder, err error) {
	entries, err := os.ReadDir(dir)
	kinds := map[string]*[]File{"sst": &folder.Tables, "mem": &folder.WriteAheadLogs, "vlog": &folder.ValueLogs}
	for _, entry := range entries {
		name, extension, _ := strings.Cut(entry.Name(), ".")
		number, unnumbered := strconv.ParseUint(name, 10, 64)
		path := filepath.Join(dir, entry.Name())
		info, gone := os.Stat(path)
		files := kinds[extension]
		if files != nil && unnumbered == nil && gone == nil {
			*files = append(*files, File{info, path, number})
		}
	}
	for _, files := range kinds {
		slices.SortFunc(*files, func(a, b File) int { return cmp.Compare(a.Number, b.Number) })
	}
	return folder, err
}

// inspection is what is known so far of a closed folder.
type inspection struct {
	Folder
	options badger.Options
	// listed is the highest version in the tables that the manifest lists.
	// firstLogged and lastLogged are the range in the write-ahead logs.
	listed, firstLogged, lastLogged uint64
	unlisted                        []File
	// pointedTo holds the numbers of the value logs that some entry refers to.
	pointedTo map[uint64]bool
}

// Prepare makes a closed folder safe for Badger to open. If Badger would lose
// anything in it, it returns ErrDamaged and changes nothing.
//
// Of the transactions that write keys which begin with serial, the caller has at
// most one under way. So a crash explains the loss of one, and of no more.
func Prepare(options badger.Options, serial byte) error {
	folder, err := List(options.Dir)
	if err != nil {
		return err
	}
	in := inspection{Folder: folder, options: options, firstLogged: math.MaxUint64, pointedTo: map[uint64]bool{}}
	for _, check := range []func() error{in.checkHeaders, in.checkTables, in.checkWriteAheadLogs, in.checkUnlisted, in.checkValueLogs} {
		if err := check(); err != nil {
			return err
		}
	}
	if err := in.closeValueLog(serial); err != nil {
		return err
	}

	// A crash between creating a log and sizing it leaves it empty, and Badger
	// refuses to open beside that. DISCARD only guides a collector that is never run.
	errs := []error{os.RemoveAll(filepath.Join(options.Dir, "DISCARD"))}
	for _, log := range slices.Concat(in.WriteAheadLogs, in.ValueLogs) {
		if log.Size() == 0 {
			errs = append(errs, os.Remove(log.Path))
		}
	}
	return errors.Join(errs...)
}

func (in *inspection) checkHeaders() error {
	path := filepath.Join(in.options.Dir, badger.KeyRegistryFileName)
	const registrySize = 28
	if content, err := os.ReadFile(path); err == nil && (len(content) != registrySize || !bytes.HasSuffix(content, []byte("Hello Badger"))) {
		return damaged(path, "is changed")
	}

	for _, log := range slices.Concat(in.WriteAheadLogs, in.ValueLogs) {
		file, err := os.Open(log.Path)
		if err != nil {
			return err
		}
		var header [logHeaderSize]byte
		_, err = io.ReadFull(file, header[:])
		_ = file.Close() // it was only read
		if log.Size() > 0 && (err != nil || binary.BigEndian.Uint64(header[:]) != 0) {
			return damaged(log.Path, "has lost its header")
		}
	}
	return nil
}

// readManifest returns the numbers of the tables that a folder should have.
func readManifest(dir string) (listed map[uint64]badger.TableManifest, changed time.Time, err error) {
	file, err := os.Open(filepath.Join(dir, badger.ManifestFilename))
	if err != nil {
		return nil, changed, err
	}
	defer file.Close()
	info, err := file.Stat()
	if err != nil {
		return nil, changed, err
	}
	manifest, _, err := badger.ReplayManifestFile(file, 0, badger.DefaultOptions(dir).WithLogger(nil))
	if err != nil {
		return nil, changed, damaged(badger.ManifestFilename, "cannot be read")
	}
	return manifest.Tables, info.ModTime(), nil
}

// Missing returns ErrDamaged for a table that the manifest lists and that is not there.
func (f Folder) Missing(dir string) error {
	listed, _, _ := readManifest(dir) // without it none is known to be missing
	for _, number := range slices.Sorted(maps.Keys(listed)) {
		if !slices.ContainsFunc(f.Tables, func(table File) bool { return table.Number == number }) {
			return damaged(fmt.Sprintf("%06d.sst", number), "is missing")
		}
	}
	return nil
}

func (in *inspection) checkTables() error {
	manifest, changed, err := readManifest(in.options.Dir)
	if errors.Is(err, fs.ErrNotExist) {
		if len(in.Tables)+len(in.WriteAheadLogs)+len(in.ValueLogs) > 0 {
			return damaged(badger.ManifestFilename, "is missing")
		}
		return nil
	}
	if err != nil {
		return err
	}

	budget := int64(checkBudget)
	for _, table := range slices.Backward(in.Tables) {
		if _, listed := manifest[table.Number]; !listed {
			in.unlisted = append(in.unlisted, table)
			continue
		}
		version, _, err := readIndex(table.Path)
		if err == nil && (table.Size() <= budget || table.ModTime().After(changed)) {
			budget -= table.Size()
			err = ReadTable(table.Path, in.notePointer)
		}
		if err != nil {
			return err
		}
		in.listed = max(in.listed, version)
	}
	return in.Missing(in.options.Dir)
}

func (in *inspection) notePointer(e Entry) {
	if e.Pointer() && len(e.Value) >= 4 {
		in.pointedTo[uint64(binary.NativeEndian.Uint32(e.Value))] = true
	}
}

// checkWriteAheadLogs allows a torn end. Badger would cut a log off at any gap.
func (in *inspection) checkWriteAheadLogs() error {
	for _, log := range in.WriteAheadLogs {
		var lastEnd int64
		gaps, err := ReadLog(log.Path, func(e Entry) {
			in.notePointer(e)
			if e.flags&flagEndsTxn != 0 {
				lastEnd = e.Offset
				in.firstLogged = min(in.firstLogged, e.Version)
				in.lastLogged = max(in.lastLogged, e.Version)
			}
		})
		if err != nil {
			return err
		}
		if len(gaps) > 0 && gaps[0].Start < lastEnd {
			return damaged(log.Path, "fails its checksum")
		}
	}
	return nil
}

// checkUnlisted allows the tables that a crash leaves: half written, or made from
// other tables or from a log that is still there. Badger deletes them all.
func (in *inspection) checkUnlisted() error {
	for _, table := range in.unlisted {
		if version, _, err := readIndex(table.Path); err == nil && version > in.listed && version < in.firstLogged {
			return damaged(badger.ManifestFilename, "is cut short: it does not list "+table.Name())
		}
	}
	return nil
}

func (in *inspection) checkValueLogs() error {
	for _, log := range in.ValueLogs {
		if log.Size() > 0 {
			delete(in.pointedTo, log.Number)
		}
	}
	for number := range in.pointedTo {
		return damaged(fmt.Sprintf("%06d.vlog", number), "is missing or empty")
	}
	return nil
}

// closeValueLog puts an empty value log after the newest. Badger cuts the last one
// off at its first bad entry, and would lose all that follows.
func (in *inspection) closeValueLog(serial byte) error {
	written := slices.DeleteFunc(slices.Clone(in.ValueLogs), func(log File) bool { return log.Size() <= logHeaderSize })
	if len(written) == 0 {
		return nil
	}
	newest := written[len(written)-1]
	wasOpen := newest.Size() == 2*in.options.ValueLogFileSize
	if wasOpen || len(in.unlisted)+len(in.WriteAheadLogs) > 0 || len(in.Tables) == 0 {
		end, err := in.checkCommits(newest, serial)
		if err == nil && wasOpen {
			err = os.Truncate(newest.Path, end)
		}
		if err != nil {
			return err
		}
	}

	last := in.ValueLogs[len(in.ValueLogs)-1]
	if last.Size() == logHeaderSize {
		return nil
	}
	return os.WriteFile(filepath.Join(in.options.Dir, fmt.Sprintf("%06d.vlog", last.Number+1)), make([]byte, logHeaderSize), 0o600)
}

// checkCommits looks in a value log for transactions that every other file has
// lost, and returns where its content ends.
func (in *inspection) checkCommits(log File, serial byte) (end int64, err error) {
	end = logHeaderSize
	unknown := map[uint64]bool{}
	gaps, err := ReadLog(log.Path, func(e Entry) {
		end = e.Offset + int64(len(e.Value)) + crc32.Size
		if e.Key[0] == serial && e.Version > max(in.listed, in.lastLogged) {
			unknown[e.Version] = true
		}
	})
	if len(unknown) > min(len(in.WriteAheadLogs), 1) {
		return 0, damaged(log.Path, "has records that no table and no .mem file lists")
	}
	if len(gaps) > 0 {
		end = max(end, gaps[len(gaps)-1].End)
	}
	return end, err
}
