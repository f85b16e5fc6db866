package team

import (
	"fmt"
	"slices"
)

// Two repositories that began as one starter have the same first commit, and so
// are one project in the log. Only their remotes tell them apart, so the user
// agrees to each remote.

// origins lists the remotes of the project's checkouts, where "" stands for none.
func (r *run) origins() []string {
	origins := []string{r.share.Origin}
	for _, checkout := range r.ingest.Catalog().Checkouts(r.scope) {
		origins = append(origins, checkout.Origin)
	}
	slices.Sort(origins)
	return slices.Compact(origins)
}

// otherFolders lists the project's checkouts but the one that is synced from.
func (r *run) otherFolders() (folders []string) {
	for _, checkout := range r.ingest.Catalog().Checkouts(r.scope) {
		if checkout.Root != r.scope.Root {
			folders = append(folders, checkout.Root)
		}
	}
	slices.Sort(folders)
	return slices.Compact(folders)
}

// checkOrigins refuses a checkout whose remote the user has not agreed to.
func (r *run) checkOrigins() error {
	for _, checkout := range r.ingest.Catalog().Checkouts(r.scope) {
		if !slices.Contains(r.share.Origins, checkout.Origin) {
			return fmt.Errorf("%s has this project's first commit, but not a remote that you agreed to share, and its work would leave too; "+
				"to see what that is and agree, give --url again", checkout.Root)
		}
	}
	return nil
}
