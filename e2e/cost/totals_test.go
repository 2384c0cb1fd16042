//go:build linux

package cost_test

import (
	"encoding/json"
	"math"
	"os"
	"strings"
	"testing"

	"roost/bench/workload"
	"roost/internal/roosttest"
	"roost/internal/wire"
)

type row struct {
	Name   string
	Tokens wire.Tokens
	Cost   *float64
}

type totals struct {
	Days, Projects, Models []row
	Total                  row
	BytesRead              int `json:"bytes_read"`
}

func decode[T any](t testing.TB, text string) (value T) {
	t.Helper()
	if err := json.Unmarshal([]byte(text), &value); err != nil {
		t.Fatal(err, text)
	}
	return value
}

func totalsOf(h *roosttest.Home, flags ...string) totals {
	h.T.Helper()
	return decode[totals](h.T, h.Run("roostctl", append([]string{"cost", "--json"}, flags...)...))
}

func TestTotalsAgreeWithCcusage(t *testing.T) {
	h, ccusage := roosttest.NewHome(t), roosttest.Need(t, "ccusage")
	h.Env = append(h.Env, "TZ=America/Los_Angeles")
	roosttest.Equal(t, "writing transcripts", workload.Transcripts(h.Path(".claude"), 1, 8<<20), nil)
	agree := func(onCost bool) {
		t.Helper()
		theirs := decode[struct {
			Daily []struct {
				Date                                                            string
				InputTokens, OutputTokens, CacheReadTokens, CacheCreationTokens int64
				TotalCost                                                       float64
			}
		}](t, h.Run(ccusage, "claude", "daily", "--offline", "--json", "--timezone", "America/Los_Angeles")).Daily
		ours := totalsOf(h).Days
		if len(ours) != len(theirs) || len(ours) < 5 {
			t.Fatalf("have %d days, and ccusage %d", len(ours), len(theirs))
		}
		for i, day := range theirs {
			if onCost && math.Abs(*ours[i].Cost-day.TotalCost) > 1e-4 {
				t.Errorf("%s costs %v, and by ccusage %v", day.Date, *ours[i].Cost, day.TotalCost)
			}
			roosttest.Equal(t, "a day", row{Name: ours[i].Name, Tokens: ours[i].Tokens}, row{Name: day.Date, Tokens: wire.Tokens{
				Input: day.InputTokens, Output: day.OutputTokens, CacheRead: day.CacheReadTokens, CacheWrite: day.CacheCreationTokens,
			}})
		}
	}
	agree(true)
	withRecording(h) // whose model is newer than ccusage's prices
	agree(false)
}

func TestTotalsFollowTheFilesAndThePrices(t *testing.T) {
	h := roosttest.NewHome(t)
	h.Env = append(h.Env, "TZ=UTC")
	roosttest.Equal(t, "with no transcripts", h.Run("roostctl", "cost"), "No usage in the transcripts under ~/.claude.\n")
	path := withRecording(h)
	recorded := row{Tokens: wire.Tokens{Input: 6000, Output: 600, CacheRead: 18000, CacheWrite: 12000}, Cost: new(0.1086)}
	roosttest.Equal(t, "the total", totalsOf(h).Total, recorded)
	roosttest.Equal(t, "bytes read again", totalsOf(h).BytesRead, 0)

	line := strings.Replace(reply("new", "novel", ""), "novel", `novel\u001b[2J`, 1)
	appendTo(t, path, line)
	roosttest.Equal(t, "bytes read after a line", totalsOf(h).BytesRead, len(line)+1)
	roosttest.Equal(t, "the table", h.Run("roostctl", "cost"), `     COST    INPUT   OUTPUT  CACHE READ  CACHE WRITE  DAY
    $0.11     6.0k      600       18.0k        12.0k  2027-01-02
 unpriced       10     1.0k           0            0  2027-01-03

     COST    INPUT   OUTPUT  CACHE READ  CACHE WRITE  PROJECT
    $0.11     6.0k     1.6k       18.0k        12.0k  /home/user/project (and unpriced)

     COST    INPUT   OUTPUT  CACHE READ  CACHE WRITE  MODEL
    $0.11     6.0k      600       18.0k        12.0k  claude-opus-5-6
 unpriced       10     1.0k           0            0  novel\x1b[2J

    $0.11     6.0k     1.6k       18.0k        12.0k  in all, at list prices (and unpriced)

No price for novel\x1b[2J. Add one to ~/.config/roost/prices.conf.
`)
	roosttest.Equal(t, "an unpriced day", totalsOf(h, "--since", "2027-01-03").Total.Cost, nil)
	roosttest.Equal(t, "one grouping", totalsOf(h, "--until", "2027-01-02", "--by", "model"),
		totals{Models: []row{{"claude-opus-5-6", recorded.Tokens, recorded.Cost}}, Total: recorded})

	h.Write(".config/roost/prices.conf", "novel\x1b[2J = 0 1000 0 0 0\n")
	roosttest.Equal(t, "with a price", totalsOf(h).Total.Cost, new(1.1086))

	cache := h.Path(".local/state/roost-session/cost-cache")
	saved, _ := os.ReadFile(cache)
	saved[len(saved)/2]++
	h.Write(".local/state/roost-session/cost-cache", string(saved))
	if again := totalsOf(h); *again.Total.Cost != 1.1086 || again.BytesRead == 0 {
		t.Fatalf("after damage to the cache: %+v", again)
	}
	roosttest.Equal(t, "cutting the transcript", os.Truncate(path, 0), nil)
	roosttest.Equal(t, "what the subagent cost", totalsOf(h).Total.Cost, new(0.0181))

	h.Write(".config/roost/prices.conf", "novel = 1 2\n")
	if out, err := h.Command("roostctl", "cost").CombinedOutput(); err == nil || !strings.Contains(string(out), "prices.conf:1: expected five rates") {
		t.Fatalf("with a mistake in the prices: %v, %s", err, out)
	}
}
