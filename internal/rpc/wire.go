// Package rpc carries questions to the daemon over its socket, and starts the
// daemon when none runs.
package rpc

import (
	"cmp"
	"strings"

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
	// Error is the whole message, which is all that a client of the first release reads.
	Error    string   `json:"error,omitzero"`
	Code     api.Code `json:"code,omitzero"`
	Argument string   `json:"argument,omitzero"`
	// Retiring means that the daemon is making way, and its successor should be asked.
	Retiring bool `json:"retiring,omitzero"`
}

// Failure puts an error on the wire.
func Failure(err error) Response {
	coded := api.AsError(err)
	return Response{Error: err.Error(), Code: coded.Code, Argument: coded.Argument}
}

func (r Response) err() error {
	return &api.Error{Code: cmp.Or(r.Code, api.Failed), Argument: r.Argument, Message: strings.TrimPrefix(r.Error, r.Argument+": ")}
}
