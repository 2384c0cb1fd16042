package roscoe

import (
	"fmt"
	"strings"
	"testing"

	"roost/internal/roosttest"
)

// capped runs roscoe, and any server that it starts, under a cap on memory and time.
func (u *user) capped(args ...string) string {
	cmd := u.Capped("roscoe", args...)
	cmd.Dir = u.repo.Dir
	out, _ := cmd.CombinedOutput() // what it says tells more than its status
	return string(out)
}

func TestAFilePastALimitIsRefused(t *testing.T) {
	u := newUser(t)
	bomb := "x0: &a0 [a, a]\n"
	for i := range 60 {
		bomb += fmt.Sprintf("x%d: &a%d [*a%d, *a%[3]d]\n", i+1, i+1, i)
	}
	for _, path := range []string{u.Write("bomb.yaml", bomb), u.Write("large.yaml", strings.Repeat("#", 1<<20+1))} {
		contains(t, u.capped("validate", path), "larger than 1 MiB")
	}
	contains(t, u.capped("validate", "/dev/zero"), "not a file")

	// Each calls the next twice, so a walk that shared nothing would not end.
	const head = "id: w%d\ninitial: a\nstates:\n"
	u.Write("w0.workflow.yaml", fmt.Sprintf(head+"  a: {type: end}", 0))
	for i := 1; i <= 40; i++ {
		u.Write(fmt.Sprintf("w%d.workflow.yaml", i), fmt.Sprintf(head+`  a: {type: workflow, workflow: ./w%d.workflow.yaml, next: b}
  b: {type: workflow, workflow: ./w%[2]d.workflow.yaml, next: z}
  z: {type: end}`, i, i-1))
	}
	roosttest.Equal(t, "16 deep is refused", u.Capped("roscoe", "validate", "w16.workflow.yaml").Run() != nil, false)
	for _, deep := range []string{"w17", "w40"} {
		contains(t, u.capped("validate", u.Path(deep+".workflow.yaml")), "more than 16 deep")
	}
}

func TestANodePastALimitFailsAndTheServerGoesOn(t *testing.T) {
	u := newUser(t)
	const megabyte = "previous.output.stdout"
	for node, want := range map[string]string{
		`type: map, over: "1..100001", node: {type: set, value: 1}`:                        "at most 100,000 items",
		`type: map, over: "1..2000", node: {type: set, value: "{{ ` + megabyte + ` }}"}`:   "over 16 MiB",
		`type: set, value: "{{ map(1..100000, ` + megabyte + `) }}"`:                       "over 16 MiB",
		`type: set, value: "{{ toJSON(map(1..100000, states)) }}"`:                         "over 16 MiB",
		`type: set, value: "{{ string(map(1..100000, ` + megabyte + `)) }}"`:               "over 16 MiB",
		`type: set, value: "{{ map(1..100000, states) }}"`:                                 "over 16 MiB",
		`type: set, value: [` + strings.Repeat(`"{{ `+megabyte+` }}",`, 2000) + `]`:        "over 16 MiB",
		`type: set, value: "` + strings.Repeat(`{{ `+megabyte+` }}`, 2000) + `"`:           "over 16 MiB",
		`type: shell, run: [echo, ` + strings.Repeat(`"{{ `+megabyte+` }}.",`, 2000) + `]`: "over 16 MiB",
		`type: shell, run: "head -c 40000000 /dev/zero | tr '\\0' x"`:                      `"status":"completed"`,
	} {
		path := u.Write("w.workflow.yaml", `id: w
initial: a
states:
  a: {type: shell, run: "head -c 1000000 /dev/zero | tr '\\0' x", next: b}
  b: {next: z, `+node+`}
  z: {type: end}`)
		if out := u.capped("run", path, "--json"); !strings.Contains(out, want) {
			t.Fatalf("%.80s: want %s, have %.500s", node, want, out)
		}
	}
}
