package cli

import (
	"errors"
	"fmt"

	"github.com/spf13/cobra"

	"github.com/mindlog/mindlog/internal/api"
)

func (a *app) showCommand() *cobra.Command {
	return a.withJSON(&cobra.Command{
		Use:               "show ID",
		Short:             "Show one entry, edit or session, whole",
		Example:           "  mindlog show k3j7q2xw\n  mindlog show current",
		Args:              needs(1, 1),
		ValidArgsFunction: a.completeSessions,
		RunE: func(command *cobra.Command, args []string) error {
			id := args[0]
			if id == "" {
				return errors.New("the id is empty")
			}
			whole, err := api.Read.Call(command.Context(), a.client, api.ReadArgs{ID: id})
			if err != nil && api.AsError(err).Argument == "id" {
				a.style.IDs = true
				whole, err = api.Read.Call(command.Context(), a.client, api.ReadArgs{Filter: api.Filter{SessionID: id}})
			}
			if err == nil && len(whole.Entries) == 0 {
				return fmt.Errorf(`no entry, edit or session has the id %.80q; "mindlog log --ids" and "mindlog sessions" show ids`, id)
			}
			return a.show(whole, err)
		},
	})
}
