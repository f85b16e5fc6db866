package cli

import "github.com/spf13/cobra"

func (a *app) provenanceCommands() []*cobra.Command { return nil }
