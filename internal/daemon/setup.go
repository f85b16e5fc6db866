package daemon

import (
	"github.com/mindlog/mindlog/internal/api"
	"github.com/mindlog/mindlog/internal/query"
)

func (d *daemon) setupRoutes() { question(d, api.GetActivity, (*query.Query).Activity) }
