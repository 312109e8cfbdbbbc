//go:build !linux

package pgtest

import "syscall"

// quitWithParent does nothing: only Linux signals a child when its parent dies.
func quitWithParent(*syscall.SysProcAttr) {}
