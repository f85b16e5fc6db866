package daemon

import (
	"github.com/mindlog/mindlog/internal/api"
	"github.com/mindlog/mindlog/internal/query"
)

func (d *daemon) provenanceRoutes() {
	question(d, api.WhyLine, (*query.Query).WhyLine)
	question(d, api.FileHistory, (*query.Query).FileHistory)
	question(d, api.BlameFile, (*query.Query).Blame)
}
