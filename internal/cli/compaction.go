package cli

import "github.com/spf13/cobra"

func (a *app) compactionCommands() []*cobra.Command { return nil }
