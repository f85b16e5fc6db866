package shelledit_test

import (
	"fmt"
	"os/exec"
	"testing"
	"time"
)

// BenchmarkIdleCommand measures both snapshots of a command that changes nothing
// in 5,000 files, as a multiple of git status.
func BenchmarkIdleCommand(b *testing.B) {
	p := newProject(b)
	for n := range 5000 {
		p.write(fmt.Sprintf("pkg%d/f%d.go", n%100, n), fmt.Sprintf("package p // %d\n", n))
	}
	p.sh("git add -A && git commit -qm files")
	var snapshots, status time.Duration
	for b.Loop() {
		start := time.Now()
		p.begin("call", "sh check.sh")
		p.end("call")
		snapshots += time.Since(start)

		start = time.Now()
		if err := exec.Command("git", "-C", p.dir, "status", "--porcelain").Run(); err != nil {
			b.Fatal(err)
		}
		status += time.Since(start)
	}
	b.ReportMetric(float64(snapshots)/float64(status), "x-git-status")
}
