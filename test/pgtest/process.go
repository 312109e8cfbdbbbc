package pgtest

import (
	"os"
	"os/exec"
	"runtime"
)

// process is a child that does not outlive this program, even if a test panics.
type process struct {
	command *exec.Cmd
	exited  chan struct{}
}

func startProcess(command *exec.Cmd) (*process, error) {
	p := &process{command: command, exited: make(chan struct{})}
	quitWithParent(command.SysProcAttr)
	started := make(chan error)
	go func() {
		// The kernel takes the starting thread for the parent, so that thread must last.
		runtime.LockOSThread()
		defer runtime.UnlockOSThread()
		defer close(p.exited)
		started <- command.Start()
		_ = command.Wait() // A signal is how the server ends.
	}()
	return p, <-started
}

func (p *process) stop(signal os.Signal) {
	_ = p.command.Process.Signal(signal) // It may have exited already.
	<-p.exited
}
