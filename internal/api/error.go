package api

import (
	"context"
	"errors"
	"fmt"
)

// Code is the kind of an error. It crosses the wire beside the message.
type Code string

// The codes.
const (
	// Invalid is a call that the caller can mend.
	Invalid Code = "invalid"
	// NotFound is a project, file, session or entry that the log lacks.
	NotFound  Code = "not_found"
	Cancelled Code = "cancelled"
	// Denied is a folder that the system keeps the daemon out of.
	Denied Code = "denied"
	// Failed is any failure that is not the caller's.
	Failed Code = "failed"
)

// Error is an error with a code.
type Error struct {
	Code Code
	// Argument names the argument at fault, if one is.
	Argument string
	Message  string
}

func (e *Error) Error() string {
	if e.Argument == "" {
		return e.Message
	}
	return e.Argument + ": " + e.Message
}

// Errorf returns an error with a code.
func Errorf(code Code, format string, args ...any) error {
	return &Error{Code: code, Message: fmt.Sprintf(format, args...)}
}

// WrongArgument is the error for an argument that the caller can mend.
func WrongArgument(name, format string, args ...any) error {
	return &Error{Code: Invalid, Argument: name, Message: fmt.Sprintf(format, args...)}
}

// Unknown is the error for an argument that names something which the log lacks.
func Unknown(name, format string, args ...any) error {
	return &Error{Code: NotFound, Argument: name, Message: fmt.Sprintf(format, args...)}
}

// AsError gives any error its code.
func AsError(err error) *Error {
	if coded, ok := errors.AsType[*Error](err); ok {
		return coded
	}
	if errors.Is(err, context.Canceled) || errors.Is(err, context.DeadlineExceeded) {
		return &Error{Code: Cancelled, Message: err.Error()}
	}
	return &Error{Code: Failed, Message: err.Error()}
}
