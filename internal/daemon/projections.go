package daemon

import (
	"github.com/mindlog/mindlog/internal/blame"
	"github.com/mindlog/mindlog/internal/checks/checklog"
	"github.com/mindlog/mindlog/internal/recall"
	"github.com/mindlog/mindlog/internal/sessions"
	"github.com/mindlog/mindlog/store/projection"
)

// projections is the registry of what the store keeps beside its text index and titles.
var projections = []projection.Projection{checklog.Projection, sessions.Projection, blame.Projection, recall.Projection}
