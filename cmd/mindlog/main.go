// Command mindlog is what people type and what hosts' hooks run.
package main

import (
	"os"

	"github.com/mindlog/mindlog/internal/cli"
)

func main() { os.Exit(cli.Main(os.Args[1:])) }
