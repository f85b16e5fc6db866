package folder

import "strconv"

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
