// Package builtin lists the projections that every store has, and reads them.
package builtin

import (
	"github.com/mindlog/mindlog/internal/search"
	"github.com/mindlog/mindlog/store/projection"
)

// All is the registry.
var All = []projection.Projection{Text, Titles}

// Text is the full-text index, and Find searches it.
var (
	Text = search.Projection
	Find = search.Find
)

// Query is what Find takes.
type Query = search.Request
