package wire

import (
	"encoding/json"
	"errors"
	"fmt"
)

// MaxLine is the longest request line that a server reads.
const MaxLine = 16 << 20

// Request is one line from a client.
type Request struct {
	ID     string          `json:"id"`
	Op     string          `json:"op"`
	Params json.RawMessage `json:"params,omitempty"`
}

// Response answers the Request with the same ID.
type Response struct {
	ID     string          `json:"id"`
	OK     bool            `json:"ok"`
	Result json.RawMessage `json:"result,omitempty"`
	Error  *Error          `json:"error,omitempty"`
}

// Outcome returns the result, or the refusal as an error.
func (r *Response) Outcome() (json.RawMessage, error) {
	switch {
	case r.OK:
		return r.Result, nil
	case r.Error == nil:
		return nil, errors.New("the reply has neither a result nor an error")
	}
	return nil, r.Error
}

// Code is the stable part of an error, which scripts branch on.
type Code string

const (
	UnknownOp       Code = "unknown-op"
	UnknownField    Code = "unknown-field"
	MissingParam    Code = "missing-param"
	InvalidParam    Code = "invalid-param"
	ParseError      Code = "parse-error"
	FrameTooLarge   Code = "frame-too-large"
	NotFound        Code = "not-found"
	NotSupported    Code = "not-supported"
	NotEnabled      Code = "not-enabled"
	Internal        Code = "internal"
	TooLarge        Code = "too-large"
	ShuttingDown    Code = "shutting-down"
	ReplayExpired   Code = "replay-expired"
	RevisionAhead   Code = "revision-ahead"
	SessionMismatch Code = "session-mismatch"
)

// Error is a server's refusal.
type Error struct {
	Code    Code   `json:"code"`
	Message string `json:"message"`
	// Reason is a word for the cause, where a code has several.
	Reason string `json:"reason,omitempty"`
	// ApprovalID is the card that a [Pending] request waits on.
	ApprovalID ID `json:"approval_id,omitempty"`
}

func (e *Error) Error() string { return string(e.Code) + ": " + e.Message }

// Errorf returns a refusal with a formatted message.
func Errorf(code Code, format string, args ...any) *Error {
	return &Error{Code: code, Message: fmt.Sprintf(format, args...)}
}

// AsError returns the refusal in err, which must not be nil, or else makes an internal one of it.
func AsError(err error) *Error {
	if refusal, ok := errors.AsType[*Error](err); ok {
		return refusal
	}
	return Errorf(Internal, "%v", err)
}

// CodeOf returns the code of the refusal in err, or "" if it holds none.
func CodeOf(err error) Code {
	if refusal, ok := errors.AsType[*Error](err); ok {
		return refusal.Code
	}
	return ""
}

// OrNull is for a field that is null when there is no text.
func OrNull[T ~string](text T) *T {
	if text == "" {
		return nil
	}
	return &text
}
