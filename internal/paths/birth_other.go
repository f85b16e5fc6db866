//go:build !linux && !darwin && !windows

package paths

func birth(string) (inode uint64, born int64) { return 0, 0 }
