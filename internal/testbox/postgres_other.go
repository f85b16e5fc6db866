//go:build !unix

package testbox

import "syscall"

func unprivileged(string) (*syscall.SysProcAttr, error) { return nil, nil }
