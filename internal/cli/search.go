package cli

import "github.com/spf13/cobra"

func (a *app) searchCommands() []*cobra.Command { return nil }
