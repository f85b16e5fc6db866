//go:build linux || darwin

package snapshot

import "golang.org/x/sys/unix"

// handle is an open folder, which spares the kernel a path walk for each file.
type handle int

func openDir(path string) (handle, stat, error) {
	fd, err := unix.Open(path, unix.O_RDONLY|unix.O_DIRECTORY|unix.O_NOFOLLOW|unix.O_CLOEXEC, 0)
	if err != nil {
		return 0, stat{}, err
	}
	var st unix.Stat_t
	if err := unix.Fstat(fd, &st); err != nil {
		unix.Close(fd)
		return 0, stat{}, err
	}
	return handle(fd), statOf(&st), nil
}

// file stats a regular file in the folder.
func (h handle) file(name string) (stat, bool) {
	var st unix.Stat_t
	err := unix.Fstatat(int(h), name, &st, unix.AT_SYMLINK_NOFOLLOW)
	return statOf(&st), err == nil && st.Mode&unix.S_IFMT == unix.S_IFREG
}

func (h handle) close() { unix.Close(int(h)) }

func statOf(st *unix.Stat_t) stat {
	return stat{size: st.Size, modified: st.Mtim.Nano(), changed: st.Ctim.Nano(), inode: st.Ino}
}
