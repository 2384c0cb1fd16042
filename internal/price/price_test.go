package price

import (
	"math"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"roost/internal/config"
)

func load(t *testing.T, text string) (*Table, error) {
	t.Helper()
	paths := config.Paths{Config: filepath.Join(t.TempDir(), "config.conf")}
	if err := os.WriteFile(File(paths), []byte(text), 0o600); err != nil {
		t.Fatal(err)
	}
	return Load(paths)
}

func wantCost(t *testing.T, table *Table, model string, u Usage, want float64) {
	t.Helper()
	if usd, priced := table.Cost(model, u); !priced || math.Abs(usd-want) > 1e-12 {
		t.Errorf("%s, %+v: have %v (priced: %t), want %v", model, u, usd, priced, want)
	}
}

// The figures are those that Claude Code gave for this request.
func TestCostsAgreeWithClaudeCodes(t *testing.T) {
	request := Usage{Input: 1000, Output: 100, CacheRead: 3000, CacheWrite5m: 1500, CacheWrite1h: 500}
	for model, want := range map[string]float64{"opus": 0.0181, "Sonnet": 0.00905, "haiku": 0.0004675, "claude-opus-5-6": 0.0181, "opus[1m]": 0.0181} {
		wantCost(t, BuiltIn(), model, request, want)
	}
	wantCost(t, BuiltIn(), "claude-haiku-4-5-20251001", Usage{Input: 1e6}, 1)
	wantCost(t, BuiltIn(), "haiku", Usage{Input: 100_000}, 0.01)
	wantCost(t, BuiltIn(), "haiku", Usage{Input: 100_000, CacheRead: 100_000}, 0.055)
}

func TestAModelThatIsNotListedIsNeverGuessedOrFree(t *testing.T) {
	var sum Sum
	for _, model := range []string{"claude-opus-9", "claude-opus-4-9", "claude-opus-4-61", "gpt-5", ""} {
		usd, priced := BuiltIn().Cost(model, Usage{Input: 1})
		if sum.Count(model, Usage{Input: 1}, usd, priced); priced {
			t.Errorf("%q has a price", model)
		}
	}
	if sum.Rounded() != nil || sum.Describe() != "unpriced" {
		t.Errorf("have %s", sum.Describe())
	}
	if sum.Count("opus", Usage{Input: 1}, 2, true); sum.Describe() != "$2.00 + unpriced" {
		t.Errorf("have %s", sum.Describe())
	}
}

func TestAUsersFileAddsAndOverrides(t *testing.T) {
	table, err := load(t, "\uFEFF# mine\r\n\r\nLocal-Model = 0 0 0 0 0\r\nclaude-opus-5-6\t=\t$1, $2, 3, 4, 5 # a discount\r\nsonnet = opus\r\nclaude-haiku-5-5 = 1 1 1 1 1")
	if err != nil {
		t.Fatal(err)
	}
	wantCost(t, table, "local-model", Usage{Output: 1e6}, 0)
	wantCost(t, table, "sonnet", Usage{Output: 1e6}, 2)
	wantCost(t, table, "haiku", Usage{Input: 1e6}, 1)
	wantCost(t, table, "claude-opus-4-1", Usage{Input: 1e6}, 15)
}

func TestAMistakeNamesItsLine(t *testing.T) {
	for line, want := range map[string]string{
		"m = 1 2 3": "found 3", "m = 5": "found 1", "m = 1 2 3 4 -5": `"-5"`, "m = 1 2 3 4 NaN": `"nan"`, "m = 1 2 0,3 4 5": `"0,3"`,
		"m 1 2 3 4 5": "expected", "version = 2": "version 1", "m above 9 = 1 2 3 4 5": "come first", "claude-opus-5 above many = 1 2 3 4 5": `"many"`,
	} {
		if _, err := load(t, "\n"+line); err == nil || !strings.Contains(err.Error(), "prices.conf:2: ") || !strings.Contains(err.Error(), want) {
			t.Errorf("%q: have %v, want %s", line, err, want)
		}
	}
}

func TestFiguresForPeople(t *testing.T) {
	have := strings.Join([]string{Dollars(0), Dollars(1e-7), Dollars(0.0181), Dollars(12.345678), Tokens(999), Tokens(12_500), Tokens(999_990), Tokens(4e12)}, " ")
	if want := "$0.00 <$0.0001 $0.0181 $12.35 999 12.5k 1.0M 4000.0B"; have != want {
		t.Errorf("have %s, want %s", have, want)
	}
}

func FuzzParse(f *testing.F) {
	f.Add(Text)
	f.Fuzz(func(t *testing.T, text string) {
		table := BuiltIn()
		if table.parse("f", strings.Split(text, "\n")) != nil {
			return
		}
		for id := range table.models {
			if usd, _ := table.Cost(id, Usage{Input: 1, Output: 1 << 20}); !(usd >= 0) || math.IsInf(usd, 0) {
				t.Fatalf("%s costs %v", id, usd)
			}
		}
	})
}
