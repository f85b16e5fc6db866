//go:build install

package install

import (
	"encoding/json"
	"fmt"
	"net/http"
	"net/http/httptest"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"strings"
	"testing"

	"github.com/mindlog/mindlog/internal/testbox"
	"github.com/mindlog/mindlog/internal/version"
)

const (
	repository = "../.."
	// npmFolder holds npm's cache and packages, which no wiring may need.
	npmFolder = "npm"
)

// way installs mindlog in a box's home, and returns the folder that its user has on the PATH.
type way struct {
	name    string
	install func(*testing.T, *testbox.Box) string
}

var (
	packages = []way{{"archive", unpackArchive}, {"deb", installDeb}, {"npm", installTarballs}}
	others   = []way{{"npx", wrapNpx}, {"go install", goInstall}}
)

// artifact is the path of a file in dist, whose name has {version}, {os} and {arch} filled in.
func artifact(t *testing.T, name string) string {
	name = strings.NewReplacer("{version}", version.Version, "{os}", runtime.GOOS, "{arch}", runtime.GOARCH).Replace(name)
	path, err := filepath.Abs(filepath.Join(repository, "dist", name))
	must(t, err)
	return path
}

func decode(t *testing.T, text string, into any) {
	t.Helper()
	must(t, json.Unmarshal([]byte(text), into))
}

func unpackArchive(t *testing.T, b *testbox.Box) string {
	run(t, b.Home, "tar", "-xzf", artifact(t, "mindlog_{version}_{os}_{arch}.tar.gz"))
	return filepath.Join(b.Home, "mindlog")
}

// installDeb gives dpkg a root and a database of its own.
func installDeb(t *testing.T, b *testbox.Box) string {
	if _, err := exec.LookPath("dpkg"); err != nil || runtime.GOOS != "linux" {
		t.Skip("needs Linux and dpkg")
	}

	root := b.Folder("root", map[string]string{"var/lib/dpkg/status": ""})
	b.Sh(root, fmt.Sprintf("PATH=$PATH:/usr/sbin:/sbin dpkg --root=%q --log=dpkg.log --force-not-root --install %q",
		root, artifact(t, "mindlog_{version}_{arch}.deb")))
	return filepath.Join(root, "usr", "bin")
}

func npmTarballs(t *testing.T) []string {
	return []string{artifact(t, "npm-mindlog-{version}.tgz"), artifact(t, "npm-mindlog-{os}-{arch}-{version}.tgz")}
}

func configureNpm(b *testbox.Box, registry string) (prefix string) {
	prefix = filepath.Join(b.Home, npmFolder)
	b.WriteFile(filepath.Join(b.Home, ".npmrc"),
		fmt.Sprintf("prefix=%s\ncache=%[1]s/cache\nregistry=%s\naudit=false\nupdate-notifier=false\n", prefix, registry))
	return prefix
}

func installTarballs(t *testing.T, b *testbox.Box) string {
	prefix := configureNpm(b, serveRegistry(t, nil))
	tarballs := npmTarballs(t)
	b.Sh(b.Home, fmt.Sprintf("npm install --global --offline %q %q", tarballs[0], tarballs[1]))
	return filepath.Join(prefix, "bin")
}

// wrapNpx has every command go through npx, which must pick the platform's package by itself.
func wrapNpx(t *testing.T, b *testbox.Box) string {
	configureNpm(b, serveRegistry(t, npmTarballs(t)))
	bin := b.Folder("bin", map[string]string{"mindlog": "#!/bin/sh\nexec npx --yes mindlog \"$@\"\n"})
	must(t, os.Chmod(filepath.Join(bin, "mindlog"), 0o755))
	return bin
}

// serveRegistry stands in for an npm registry to which the tarballs have been published.
func serveRegistry(t *testing.T, tarballs []string) (url string) {
	responses := map[string][]byte{}
	server := httptest.NewUnstartedServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if body, ok := responses[r.URL.Path]; ok {
			_, _ = w.Write(body) // npm reports a cut answer
		} else {
			http.NotFound(w, r)
		}
	}))
	url = "http://" + server.Listener.Addr().String()

	for _, tarball := range tarballs {
		content, err := os.ReadFile(tarball)
		must(t, err)
		path := "/" + filepath.Base(tarball)
		responses[path] = content

		var manifest testbox.Object
		decode(t, run(t, ".", "tar", "-xzOf", tarball, "package/package.json"), &manifest)
		manifest["dist"] = testbox.Object{"tarball": url + path}
		responses[fmt.Sprint("/", manifest["name"])], err = json.Marshal(testbox.Object{
			"name":      manifest["name"],
			"dist-tags": testbox.Object{"latest": version.Version},
			"versions":  testbox.Object{version.Version: manifest},
		})
		must(t, err)
	}

	server.Start()
	t.Cleanup(server.Close)
	return url
}

// goInstall serves the last commit as a module, from a proxy that is a folder. The module
// cache is new, so that this version does not pass for a published one afterwards.
func goInstall(t *testing.T, b *testbox.Box) string {
	tag := "v" + version.Version
	proxy := filepath.Join(b.Home, "proxy")
	versions := b.Folder("proxy/"+testbox.Module+"/@v", map[string]string{
		"list":        tag + "\n",
		tag + ".info": fmt.Sprintf(`{"Version":%q}`, tag),
		tag + ".mod":  run(t, repository, "git", "show", "HEAD:go.mod") + "\n",
	})
	run(t, repository, "git", "archive", "-0", "--prefix="+testbox.Module+"@"+tag+"/", "-o", filepath.Join(versions, tag+".zip"), "HEAD")

	downloads := filepath.Join(run(t, ".", "go", "env", "GOMODCACHE"), "cache", "download")
	bin := filepath.Join(b.Home, "go", "bin")
	run(t, b.Home, "env", "CGO_ENABLED=0", "GOSUMDB=off", "GOBIN="+bin, "GOMODCACHE="+filepath.Join(b.Home, "go", "mod"),
		"GOPROXY=file://"+proxy+",file://"+downloads+","+run(t, ".", "go", "env", "GOPROXY"),
		"go", "install", "-modcacherw", "-trimpath", testbox.Module+"/cmd/...@latest")
	return bin
}
