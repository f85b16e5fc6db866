// Package rpc carries questions to the daemon over its socket, and starts the
// daemon when none runs.
package rpc

import (
	"github.com/go-json-experiment/json/jsontext"

	"github.com/mindlog/mindlog/internal/api"
)

// Request is the one line that a client writes to a connection.
type Request struct {
	Version   string         `json:"version"`
	Method    string         `json:"method"`
	Caller    api.Caller     `json:"caller,omitzero"`
	Arguments jsontext.Value `json:"arguments,omitzero"`
}

// Response is one line that the daemon writes back. Any but a Part is the last.
type Response struct {
	Part   jsontext.Value `json:"part,omitzero"`
	Answer jsontext.Value `json:"answer,omitzero"`
	Error  string         `json:"error,omitzero"`
	// Retiring means that the daemon is making way, and its successor should be asked.
	Retiring bool `json:"retiring,omitzero"`
}
