package main

import (
	"maps"
	"testing"
)

func TestVerdicts(t *testing.T) {
	twicePeers, nearBare := target{0.5, peers}, target{1.1, []string{bareName}}
	for name, c := range map[string]struct {
		targets []target
		figures figures
		want    verdict
	}{
		"the better peer decides":     {[]target{twicePeers}, figures{roostName: 1, tmuxName: 4, zellijName: 1.9}, missed},
		"the limit itself is met":     {[]target{twicePeers}, figures{roostName: 1, tmuxName: 4, zellijName: 2}, met},
		"an absent peer could decide": {[]target{twicePeers}, figures{roostName: 1, tmuxName: 4}, unknown},
		"one peer is enough to miss":  {[]target{twicePeers}, figures{roostName: 3, tmuxName: 4}, missed},
		"one alternative is enough":   {[]target{twicePeers, nearBare}, figures{roostName: 1, tmuxName: 1, bareName: 1}, met},
		"no figure for Roost":         {[]target{{limit: 1}}, figures{tmuxName: 0}, unknown},
		"an absolute limit":           {[]target{{limit: 0.05}}, figures{roostName: 0.06}, missed},
	} {
		if _, _, got := (row{targets: c.targets}).judge(c.figures); got != c.want {
			t.Errorf("%s: the verdict is %q, want %q", name, got, c.want)
		}
	}
}

func TestCPUIsBeyondTheBareReaders(t *testing.T) {
	o := outcome{
		rows:    []row{{quantile: median, lessBare: true}},
		samples: map[string]samples{bareName: {{1, 2, 9}}, tmuxName: {{5}}, roostName: {{1}}, zellijName: nil},
	}
	if got, want := o.figures(0), (figures{bareName: 2, tmuxName: 3, roostName: 0}); !maps.Equal(got, want) {
		t.Errorf("got %v, want %v", got, want)
	}
}
