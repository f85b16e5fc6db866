package cli

import "github.com/spf13/cobra"

func (a *app) followThroughCommands() []*cobra.Command { return nil }
