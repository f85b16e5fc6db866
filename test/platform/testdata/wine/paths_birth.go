package paths

import _ "unsafe" // for go:linkname

// birth is not kept: under Wine a folder's time of birth moves with its last change.
func birth(string) (inode uint64, born int64) { return 0, 0 }

// Wine has no POSIX deletes, so os.RemoveAll must delete as on an older Windows.
//
//go:linkname deleteTheOldWay internal/syscall/windows.TestDeleteatFallback
var deleteTheOldWay bool

func init() { deleteTheOldWay = true }
