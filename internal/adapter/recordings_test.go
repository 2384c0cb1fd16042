package adapter_test

import (
	"bytes"
	"cmp"
	"encoding/json"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"roost/internal/adapter"
	"roost/internal/agent"
	"roost/internal/roosttest"
)

// trails has, for each recording, every lifecycle that the tab shows in turn.
// "!" is a notification, and "gone" is no owner.
var trails = map[string]string{
	"claude/api-error":           "ready working failed! working failed! working failed!",
	"claude/clear":               "ready working finished! working finished working finished! gone",
	"claude/compact":             "ready working finished! working finished! gone",
	"claude/interrupt-early":     "ready working finished",
	"claude/interrupt-esc":       "ready working finished",
	"claude/kill9":               "ready working gone",
	"claude/no-probe-reply":      "ready working waiting! working",
	"claude/notifications":       "ready working waiting! working finished!",
	"claude/permission-approved": "ready working waiting! working finished!",
	"claude/permission-esc":      "ready working waiting! finished",
	"claude/question":            "ready working waiting! working finished!",
	"claude/retry":               "ready working failed!",
	"claude/session":             "ready working finished! working waiting! working finished! working finished gone",
	"claude/sighup":              "ready working gone",
	"claude/subagent":            "ready working finished! gone",
	"claude/turn-exit":           "ready working finished! gone",

	"codex/api-error":           "ready working failed! finished working failed! finished working failed!",
	"codex/clear":               "ready working finished! working finished! gone",
	"codex/interrupt-esc":       "ready working finished",
	"codex/kill9":               "ready working gone",
	"codex/notifications":       "ready working waiting! working finished!",
	"codex/permission-approved": "ready working waiting! working finished!",
	"codex/session":             "ready working finished! working waiting! working finished! working finished gone",
	"codex/subagent":            "ready working finished! gone",
	"codex/turn-exit":           "ready working finished! gone",

	"opencode/api-error":           "ready working failed! working",
	"opencode/clear":               "ready working finished! ready working finished! gone",
	"opencode/interrupt-esc":       "ready working finished",
	"opencode/kill9":               "ready working gone",
	"opencode/permission-approved": "ready working waiting! working finished!",
	"opencode/permission-esc":      "ready working waiting! finished",
	"opencode/session":             "ready working finished! working waiting! working finished! working finished gone",
	"opencode/subagent":            "ready working finished! gone",
	"opencode/turn-exit":           "ready working finished! gone",
}

func decode[T any](t *testing.T, data []byte) (value T) {
	t.Helper()
	if err := json.Unmarshal(data, &value); err != nil {
		t.Fatal(err)
	}
	return value
}

// plugin does to a bus event what the plugin for opencode does.
type plugin struct{ root string }

func (p *plugin) payload(t *testing.T, data []byte) []byte {
	event := decode[struct {
		Type       string
		Properties json.RawMessage
	}](t, data)
	ids := decode[struct {
		SessionID string
		Info      struct{ ParentID string }
	}](t, event.Properties)
	if event.Type == "session.created" && ids.Info.ParentID == "" {
		p.root = ids.SessionID
	}
	return append([]byte(`{"hook_event_name":"`+event.Type+`","session_id":"`+p.root+`",`), event.Properties[1:]...)
}

// readSigns returns what a session would learn from a recording, with nil for what a person did.
func readSigns(t *testing.T, source, path string) []agent.Sign {
	data, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	process, bus := agent.Process{Identity: agent.Identity{PID: 7}, Source: source, Named: true}, plugin{}
	signs := []agent.Sign{agent.ShellMark{Body: "C"}, agent.Sighting{Process: process}}
	for line := range bytes.Lines(data) {
		switch entry := decode[struct {
			Kind  string
			Value json.RawMessage
		}](t, line); entry.Kind {
		case "hook":
			if source == agent.SourceOpenCode {
				entry.Value = bus.payload(t, entry.Value)
			}
			if report, wanted := adapter.Translate(source, "", entry.Value); wanted {
				roosttest.Equal(t, "the report's fault", report.Validate(), nil)
				signs = append(signs, agent.Hook{Report: report, From: process})
			}
		case "osc":
			if body, isStatus := strings.CutPrefix(decode[string](t, entry.Value), "7501;"); isStatus {
				signs = append(signs, agent.ProgramStatus(body))
			}
		case "input", "signal":
			signs = append(signs, nil)
		case "exit":
			signs = append(signs, agent.Exit{PID: process.PID})
		}
	}
	return signs
}

func trail(t *testing.T, source string, signs []agent.Sign) string {
	record, words, last := agent.NewRecord(), []string{}, "gone"
	for _, sign := range signs {
		outcome, word := record.Join(sign, 1), "gone"
		if record.Driven() {
			word = string(record.Lifecycle)
		} else if record.Owned() {
			word = cmp.Or(record.Owner.Detail, "nothing")
		}
		if outcome.Attention == agent.AttentionSet {
			roosttest.Equal(t, "the title", outcome.Title, agent.DisplayName(source))
			words = append(words, word+"!")
		} else if word != last {
			words = append(words, word)
		}
		last = word
	}
	roosttest.Equal(t, "dropped reports", record.Dropped, nil)
	return strings.Join(words, " ")
}

func TestRecordings(t *testing.T) {
	paths, _ := filepath.Glob("testdata/*/*.jsonl")
	roosttest.Equal(t, "recordings", len(paths), len(trails))
	for name, want := range trails {
		t.Run(name, func(t *testing.T) {
			source := filepath.Dir(name)
			signs := readSigns(t, source, "testdata/"+name+".jsonl")
			roosttest.Equal(t, "the trail", trail(t, source, signs), want)

			// Hooks race with OSC 7501, so any such neighbours may come the other way round.
			for i := 1; i < len(signs); i++ {
				if isHook(signs[i-1]) && isStatus(signs[i]) || isStatus(signs[i-1]) && isHook(signs[i]) {
					swapped := slices.Clone(signs)
					swapped[i-1], swapped[i] = signs[i], signs[i-1]
					roosttest.Equal(t, "the trail in another order", trail(t, source, swapped), want)
				}
			}
		})
	}
}

func isHook(sign agent.Sign) bool {
	_, is := sign.(agent.Hook)
	return is
}

func isStatus(sign agent.Sign) bool {
	_, is := sign.(agent.ProgramStatus)
	return is
}
