package cli

import (
	"errors"
	"os"
	"os/exec"

	"github.com/mindlog/mindlog/internal/rpc"
)

// becomeServer runs a command of mcp-server to its end. One that reads no input of its
// own is given a pipe, so that it ends when this process is killed.
func becomeServer(args []string, readsInput bool) error {
	program, err := rpc.ServerProgram()
	if err != nil {
		return err
	}
	command := exec.Command(program, args...)
	command.Stdout = os.Stdout
	command.Stderr = os.Stderr
	if readsInput {
		command.Stdin = os.Stdin
	} else {
		command.Args = append(command.Args, "--until-stdin-closes")
		if _, err := command.StdinPipe(); err != nil {
			return err
		}
	}

	err = command.Run()
	if _, exited := errors.AsType[*exec.ExitError](err); exited {
		return errReported
	}
	return err
}
