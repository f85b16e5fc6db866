package paths

import "syscall"

func birth(dir string) (inode uint64, born int64) {
	var st syscall.Stat_t
	if syscall.Stat(dir, &st) != nil {
		return 0, 0
	}
	return st.Ino, st.Birthtimespec.Nano()
}
