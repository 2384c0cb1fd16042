package agent_test

import (
	"encoding/json"
	"strings"
	"testing"

	"roost/internal/agent"
)

// FuzzStatus takes the body of an OSC 7501 or an OSC 133 on each line.
func FuzzStatus(f *testing.F) {
	f.Add("state=idle:app=claude-code\nstate=blocked:id=a/b:kind=permission:msg=aGk=\nstate=clear:id=a\nD;1\nstate=done\nA\nstate=clear")
	f.Fuzz(func(t *testing.T, bodies string) {
		record := agent.NewRecord()
		for body := range strings.SplitSeq(bodies, "\n") {
			record.Mark(body)
			if record.Status(body, 1); record.Effective().Rank() < 0 {
				t.Fatalf("after %q the lifecycle is %q", body, record.Effective())
			}
		}
		var recovered agent.Record
		saved, err := json.Marshal(record)
		if err != nil || json.Unmarshal(saved, &recovered) != nil || recovered.Effective() != record.Effective() {
			t.Fatalf("%s does not read back (%v)", saved, err)
		}
	})
}
