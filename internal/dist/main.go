// Command dist builds the release: an archive for each platform, a Claude
// Desktop bundle for each platform that has that app, and their checksums.
package main

import (
	"cmp"
	"crypto/sha256"
	"flag"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"

	"github.com/mindlog/mindlog/internal/version"
)

const allPlatforms = "linux/amd64,linux/arm64,darwin/amd64,darwin/arm64,windows/amd64,windows/arm64"

func main() {
	number := flag.String("version", "", "the release's `number` (default: "+version.Version+")")
	out := flag.String("out", "dist", "the `folder` to write to")
	platforms := flag.String("platforms", allPlatforms, "the `list` to build for")
	flag.Parse()
	r := release{version: strings.TrimPrefix(cmp.Or(*number, version.Version), "v"), out: *out}
	if err := r.build(strings.Split(*platforms, ",")); err != nil {
		fmt.Fprintln(os.Stderr, "dist:", err)
		os.Exit(1)
	}
}

type release struct {
	version, out string
	checksums    []byte
}

func (r *release) build(platforms []string) error {
	if err := os.MkdirAll(r.out, 0o755); err != nil {
		return err
	}
	docs, _ := filepath.Glob("docs/*.*") // the pattern is well formed
	manual, err := readFiles(".", append(docs, "README.md", "CONTRIBUTING.md", "LICENSE")...)
	if err != nil {
		return err
	}
	for _, platform := range platforms {
		system, arch, _ := strings.Cut(platform, "/")
		if err := r.buildFor(system, arch, manual); err != nil {
			return fmt.Errorf("%s: %w", platform, err)
		}
	}
	return os.WriteFile(filepath.Join(r.out, "checksums.txt"), r.checksums, 0o644)
}

func (r *release) buildFor(system, arch string, manual []file) error {
	programs, err := r.compile(system, arch)
	if err != nil {
		return err
	}
	name := fmt.Sprintf("mindlog_%s_%s_%s", r.version, system, arch)
	contents := under(name, slices.Concat(programs, manual))
	if system == "windows" {
		err = r.write(name+".zip", packZip, contents)
	} else {
		err = r.write(name+".tar.gz", packTar, contents)
	}
	if err != nil || desktopPlatforms[system] == "" {
		return err
	}
	bundle, err := desktopBundle(r.version, system, programs)
	if err != nil {
		return err
	}
	return r.write(name+".mcpb", packZip, bundle)
}

func (r *release) compile(system, arch string) ([]file, error) {
	dir, err := os.MkdirTemp("", "mindlog-dist-")
	if err != nil {
		return nil, err
	}
	defer os.RemoveAll(dir)
	build := exec.Command("go", "build", "-trimpath", "-o", dir+string(filepath.Separator),
		"-ldflags=-s -w -X github.com/mindlog/mindlog/internal/version.Version="+r.version, "./cmd/...")
	build.Env, build.Stderr = append(os.Environ(), "CGO_ENABLED=0", "GOOS="+system, "GOARCH="+arch), os.Stderr
	if err := build.Run(); err != nil {
		return nil, err
	}
	programs, err := readFiles(dir, programName("mindlog", system), programName("mcp-server", system))
	for i := range programs {
		programs[i].mode = 0o755
	}
	return programs, err
}

func programName(name, system string) string {
	if system == "windows" {
		return name + ".exe"
	}
	return name
}

func (r *release) write(name string, pack func([]file) ([]byte, error), files []file) error {
	packed, err := pack(files)
	if err != nil {
		return err
	}
	r.checksums = fmt.Appendf(r.checksums, "%x  %s\n", sha256.Sum256(packed), name)
	fmt.Println(filepath.Join(r.out, name))
	return os.WriteFile(filepath.Join(r.out, name), packed, 0o644)
}
