package cli

import (
	"errors"
	"os"
	"os/exec"
)

// become runs a program to its end. The program also ends when its input does,
// which is when this process is killed.
func become(program string, args []string) error {
	command := exec.Command(program, append(args, "--until-stdin-closes")...)
	command.Stdout, command.Stderr = os.Stdout, os.Stderr
	if _, err := command.StdinPipe(); err != nil {
		return err
	}
	err := command.Run()
	if _, exited := errors.AsType[*exec.ExitError](err); exited {
		return errReported
	}
	return err
}
