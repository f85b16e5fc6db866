package cli

import "github.com/spf13/cobra"

func (a *app) privacyCommands() []*cobra.Command { return nil }
