package boo

import (
	"encoding/json"
	"math"

	"roost/internal/wire"
	"roost/internal/workspace"
)

// optional is an argument. One that is null, or of the wrong type, counts as absent.
type optional[T any] struct {
	Value T
	Set   bool
}

func (o *optional[T]) UnmarshalJSON(data []byte) error {
	var value T
	if string(data) != "null" && json.Unmarshal(data, &value) == nil {
		*o = optional[T]{value, true}
	}
	return nil
}

func (o optional[T]) or(fallback T) T {
	if o.Set {
		return o.Value
	}
	return fallback
}

func (o optional[T]) pointer() *T {
	if o.Set {
		return &o.Value
	}
	return nil
}

// unknownID names nothing, so that an id which cannot be read never means "the active one".
const unknownID wire.ID = math.MaxInt64

// reference is an id, given as a string or as a number.
type reference struct {
	ID   wire.ID
	Text string
	Set  bool
}

func (r *reference) UnmarshalJSON(data []byte) error {
	if string(data) == "null" {
		return nil
	}
	*r = (reference{Set: true})
	if json.Unmarshal(data, &r.Text) != nil {
		r.Text = string(data)
	}
	if r.ID, _ = workspace.ParseID(r.Text); r.ID == 0 {
		r.ID = unknownID
	}
	return nil
}

// arguments are those of all commands together, since a request is flat.
type arguments struct {
	Cmd       optional[string] `json:"cmd"`
	Token     optional[string] `json:"token"`
	RequestID reference        `json:"request_id"`
	Namespace optional[string] `json:"namespace"`

	ID          reference     `json:"id"`
	PaneID      reference     `json:"pane_id"`
	TabID       reference     `json:"tab_id"`
	WorkspaceID reference     `json:"workspace_id"`
	TaskID      reference     `json:"task_id"`
	Index       optional[int] `json:"index"`

	Name    optional[string]            `json:"name"`
	Path    optional[string]            `json:"path"`
	Cwd     optional[string]            `json:"cwd"`
	Command optional[string]            `json:"command"`
	Env     optional[map[string]string] `json:"env"`
	Text    optional[string]            `json:"text"`
	Submit  optional[bool]              `json:"submit"`
	Key     optional[string]            `json:"key"`
	Lines   optional[int]               `json:"lines"`

	Direction optional[wire.Side] `json:"direction"`
	Focus     optional[bool]      `json:"focus"`
	Amount    optional[float64]   `json:"amount"`
	Zoomed    optional[bool]      `json:"zoomed"`
	Scope     optional[string]    `json:"scope"`

	Event     optional[string]       `json:"event"`
	Agent     optional[string]       `json:"agent"`
	Message   optional[string]       `json:"message"`
	Tool      optional[string]       `json:"tool"`
	SessionID optional[string]       `json:"session_id"`
	Response  optional[wire.Verdict] `json:"response"`
	Option    optional[int]          `json:"option"`
	UpdatedAt optional[float64]      `json:"updated_at"`
	Turns     optional[int]          `json:"turns"`
	Open      optional[bool]         `json:"open"`

	Prompt   optional[string]  `json:"prompt"`
	Repo     optional[string]  `json:"repo"`
	Base     optional[string]  `json:"base"`
	Model    optional[string]  `json:"model"`
	Budget   optional[float64] `json:"budget"`
	StatOnly optional[bool]    `json:"stat_only"`
	Cleanup  optional[bool]    `json:"cleanup"`
	Summary  optional[string]  `json:"summary"`

	PID      optional[int]               `json:"pid"`
	Category optional[string]            `json:"category"`
	Metadata optional[map[string]string] `json:"metadata"`
	Icon     optional[string]            `json:"icon"`
	Tint     optional[string]            `json:"tint"`
	Position optional[wire.Side]         `json:"position"`
	Priority optional[int]               `json:"priority"`
	TTL      optional[float64]           `json:"ttl"`

	Events  optional[[]string] `json:"events"`
	Since   optional[uint64]   `json:"since"`
	Timeout optional[float64]  `json:"timeout"`
}
