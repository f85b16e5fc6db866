package setup

import (
	"crypto/sha256"
	"fmt"
	"os"
	"path/filepath"
	"time"

	"github.com/go-json-experiment/json"

	"github.com/mindlog/mindlog/internal/disk"
)

// receipt is what uninstall must know about a file that init changed.
type receipt struct {
	Host string    `json:"host"`
	Role string    `json:"role"`
	Path string    `json:"path"`
	At   time.Time `json:"at"`
	// Before is the file without mindlog, and Written the hash of the file with it.
	Before  []byte `json:"before,omitempty"`
	Written string `json:"written"`
	// Created says that init made the file, and Folders are those it made for it,
	// innermost first.
	Created bool     `json:"created,omitzero"`
	Folders []string `json:"folders,omitempty"`
	// Reasoning says that it was init that turned on reasoning summaries.
	Reasoning bool `json:"reasoning,omitzero"`
}

func hash(content []byte) string { return fmt.Sprintf("%x", sha256.Sum256(content)) }

// wrote reports whether the file is exactly as init left it.
func (r *receipt) wrote(content []byte) bool { return r.Written == hash(content) }

func (m *Machine) receiptFolder() string { return m.Data.File("setup") }

func (m *Machine) receiptPath(path string) string {
	return filepath.Join(m.receiptFolder(), hash([]byte(path))[:16]+".json")
}

func (m *Machine) receiptFor(path string) *receipt { return readReceipt(m.receiptPath(path)) }

// readReceipt returns an empty receipt for one that is missing or damaged:
// mindlog's entries can be recognised without it.
func readReceipt(path string) *receipt {
	var r receipt
	if content, err := os.ReadFile(path); err != nil || json.Unmarshal(content, &r) != nil {
		return new(receipt)
	}
	return &r
}

func (m *Machine) receipts() []*receipt {
	entries, _ := os.ReadDir(m.receiptFolder()) // no folder, no receipts
	var receipts []*receipt
	for _, entry := range entries {
		receipts = append(receipts, readReceipt(filepath.Join(m.receiptFolder(), entry.Name())))
	}
	return receipts
}

func (m *Machine) saveReceipt(r *receipt) error {
	content, err := json.Marshal(r)
	if err != nil {
		return err
	}
	return m.keep(m.receiptPath(r.Path), content)
}

func (m *Machine) backupFolder() string { return m.Data.File("backups") }

// backUp copies a file into the data folder, which is private: settings may hold
// keys, and a copy beside the original might be committed with it.
func (m *Machine) backUp(host, path string, content []byte) (string, error) {
	name := fmt.Sprintf("%s-%s-%s", time.Now().UTC().Format("20060102-150405"), hash(content)[:6], filepath.Base(path))
	backup := filepath.Join(m.backupFolder(), host, name)
	return backup, m.keep(backup, content)
}

func (m *Machine) keep(path string, content []byte) error {
	if err := m.Data.Create(); err != nil {
		return err
	}
	if err := os.MkdirAll(filepath.Dir(path), 0o700); err != nil {
		return err
	}
	return disk.WriteFile(path, content)
}
