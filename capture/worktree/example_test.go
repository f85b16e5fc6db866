package worktree_test

import (
	"fmt"
	"log"
	"os"
	"path/filepath"

	"github.com/mindlog/mindlog/capture/worktree"
)

func ExampleLocate() {
	dir, err := os.MkdirTemp("", "")
	if err != nil {
		log.Fatal(err)
	}
	defer os.RemoveAll(dir)

	shop := filepath.Join(dir, "shop")
	if os.MkdirAll(filepath.Join(shop, ".git"), 0o755) == nil && os.WriteFile(filepath.Join(shop, ".git", "HEAD"), []byte("ref: refs/heads/main\n"), 0o644) == nil {
		place := worktree.Locate(filepath.Join(shop, "cart", "total.go"))
		fmt.Println(filepath.Base(place.Root))
	}
	// Output:
	// shop
}
