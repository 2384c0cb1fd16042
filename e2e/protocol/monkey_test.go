package protocol_test

import (
	"encoding/json"
	"flag"
	"fmt"
	"maps"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"
	"time"

	"roost/internal/roosttest"
	"roost/internal/wire"
)

var monkeySeeds = flag.Uint64("monkeys", 3, "how many seeds of odd requests to try")

// shape is as much of a JSON Schema as it takes to make up a value.
type shape struct {
	Ref        string `json:"$ref"`
	Type       json.RawMessage
	Enum       []json.RawMessage
	Items      *shape
	Properties map[string]*shape
	Required   []string
}

type monkey struct {
	*rand.Rand
	Ops         map[string]struct{ Params *shape }
	Definitions map[string]*shape `json:"$defs"`
	ids         []wire.ID
}

func pick[T any](m *monkey, choices ...T) T { return choices[m.IntN(len(choices))] }

// value makes up JSON that has the shape, and is likely to lie at an edge.
func (m *monkey) value(s *shape) string {
	name, kind := strings.TrimPrefix(s.Ref, "#/$defs/"), string(s.Type)
	var parts []string
	switch {
	case name == "ID":
		return fmt.Sprintf(`"%d"`, pick(m, append(m.ids, 0, wire.ID(m.IntN(50)))...))
	case name != "":
		return m.value(m.Definitions[name])
	case len(s.Enum) > 0:
		return string(pick(m, s.Enum...))
	case strings.Contains(kind, "string"):
		return pick(m, `""`, `"x"`, `"cat"`, `"eA=="`, `"~"`, `"\u0000"`, `"é\u001b[31m\n"`, `"--help"`, `"done"`, `"`+strings.Repeat("x", 5000)+`"`)
	case strings.Contains(kind, "integer"):
		return pick(m, "0", "1", "2", "-1", "70", "65536", "9223372036854775807", "-9223372036854775808")
	case strings.Contains(kind, "number"):
		return pick(m, "0", "0.5", "-1", "1e-300", "1e300")
	case strings.Contains(kind, "boolean"):
		return pick(m, "true", "false")
	case s.Items != nil:
		for range m.IntN(3) {
			parts = append(parts, m.value(s.Items))
		}
		return "[" + strings.Join(parts, ",") + "]"
	}
	for _, key := range slices.Sorted(maps.Keys(s.Properties)) {
		if slices.Contains(s.Required, key) || m.IntN(3) == 0 {
			parts = append(parts, fmt.Sprintf("%q:%s", key, m.value(s.Properties[key])))
		}
	}
	return "{" + strings.Join(parts, ",") + "}"
}

// endsOrWaits is true of the ops that end a connection's requests, wait by design or leave the machine.
func endsOrWaits(op string) bool {
	return strings.HasPrefix(op, "host.") || slices.Contains([]string{
		wire.SessionStop.Name, wire.SessionUpgrade.Name, wire.EventsSubscribe.Name, wire.WindowAttach.Name, wire.TabPrompt.Name,
	}, op)
}

func TestNoParametersCrashOrHangTheSession(t *testing.T) {
	for seed := range *monkeySeeds {
		t.Run(fmt.Sprint(seed), func(t *testing.T) {
			s, m := startCapped(t), &monkey{Rand: rand.New(rand.NewPCG(seed, 0))}
			roosttest.Equal(t, "the schema", json.Unmarshal([]byte(s.home.Run("roostctl", "schema")), m), nil)
			ops := slices.DeleteFunc(slices.Sorted(maps.Keys(m.Ops)), endsOrWaits)
			before := roosttest.Must(s.Conn, wire.SessionIdentify, wire.Empty{}).SessionID
			for range 30 {
				s.SetDeadline(time.Now().Add(roosttest.Patience))
				tab := s.open(wire.TabOpenParams{})
				m.ids = []wire.ID{tab.ID, tab.ID, tab.ProjectID, tab.PaneID, s.tab}
				for range 50 {
					op := pick(m, ops...)
					params := m.value(m.Ops[op].Params)
					_, err := s.Do(op, json.RawMessage(params))
					if now, lost := wire.SessionIdentify.Call(s, wire.Empty{}); lost != nil || now.SessionID != before {
						t.Fatalf("%s %.300s: %v, and then %v", op, params, err, lost)
					}
				}
			}
		})
	}
}
