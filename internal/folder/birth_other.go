//go:build !linux && !darwin && !windows

package folder

func birth(string) (inode uint64, born int64) { return 0, 0 }
