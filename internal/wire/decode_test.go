package wire

import (
	"encoding/json"
	"errors"
	"strconv"
	"testing"
)

// decodes checks that a refusal has a code, and that what is accepted can be sent on.
func decodes[P, R any](t *testing.T, op Op[P, R], raw json.RawMessage) {
	params, err := op.DecodeParams(raw)
	if _, coded := errors.AsType[*Error](err); err != nil && !coded {
		t.Fatalf("%s: %v", op.Name, err)
	} else if err == nil {
		if _, err := json.Marshal(params); err != nil {
			t.Fatalf("%s: %v", op.Name, err)
		}
	}
}

func FuzzRequest(f *testing.F) {
	for _, params := range []string{
		`{"project_id":"h1.7","argv":["a"],"env":{"A":"b"},"activate":false,"cols":80}`, `{"tab_id":"1","data":"aGk="}`,
		`{"tab_id":"1","source":"x","ownership_action":"claim","metadata":{"a":"b"}}`, `{"id":"a","text":"b","ttl":1.5}`, `null`,
	} {
		f.Add([]byte(`{"id":"1","op":"x","params":` + params + `}`))
	}
	f.Fuzz(func(t *testing.T, line []byte) {
		request, err := ParseRequest(line)
		if _, bad := strconv.ParseInt(request.ID, 10, 64); bad != nil {
			t.Fatalf("it would be answered under %q", request.ID)
		} else if err != nil {
			return
		}
		decodes(t, TabOpen, request.Params)
		decodes(t, TabWrite, request.Params)
		decodes(t, TabAgentReport, request.Params)
		decodes(t, StatusBarSet, request.Params)
		decodes(t, SessionSetTheme, request.Params)
		decodes(t, WindowAttach, request.Params)
	})
}
