package paths

import (
	"os"
	"syscall"
)

func birth(dir string) (inode uint64, born int64) {
	file, err := os.Open(dir)
	if err != nil {
		return 0, 0
	}
	defer file.Close()
	var info syscall.ByHandleFileInformation
	if syscall.GetFileInformationByHandle(syscall.Handle(file.Fd()), &info) != nil {
		return 0, 0
	}
	return uint64(info.FileIndexHigh)<<32 | uint64(info.FileIndexLow), info.CreationTime.Nanoseconds()
}
