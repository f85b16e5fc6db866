package paths

import (
	"strconv"
	"time"
)

// Stamp tells a folder from every other, and stays the same when the folder is
// moved within its file system. It pairs the inode with the time of birth,
// because inodes are reused at once. It is empty if the folder is missing or
// its file system keeps no such time.
func Stamp(dir string) string {
	if dir == "" || Foreign(dir) {
		return ""
	}
	inode, born := birth(dir)
	if born <= 0 {
		return ""
	}
	return strconv.FormatUint(inode, 36) + "." + strconv.FormatInt(born, 36)
}

// Born is when a file or folder was made, or the zero time if that is not kept.
func Born(name string) time.Time {
	if _, born := birth(name); born > 0 {
		return time.Unix(0, born)
	}
	return time.Time{}
}
