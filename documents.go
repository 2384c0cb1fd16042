// Package roost holds the checked-in files that roostctl prints. It is at the
// top of the repository because a package can embed only what lies below it.
package roost

import _ "embed"

//go:generate go run ./internal/schema/generate docs/reference/api/roost-ipc.schema.json

// Schema is the JSON Schema bundle of the protocol.
//
//go:embed docs/reference/api/roost-ipc.schema.json
var Schema string

// Skill is the guide that teaches an agent to drive Roost.
//
//go:embed skills/roost/SKILL.md
var Skill string
