package transcript

import (
	"cmp"
	"time"

	"roost/internal/price"
)

// Group is what the smallest total is of. Day is in local time, and Project is
// the directory in which a conversation began.
type Group struct{ Day, Project, Model string }

// Totals counts each request once.
func (l *Ledger) Totals(prices *price.Table) map[Group]*price.Sum {
	totals, counts := map[Group]*price.Sum{}, l.fullest()
	cwds := map[string]string{}
	for _, f := range l.files {
		cwds[f.path] = f.cwd
	}
	var dayStart, dayEnd int64
	var group Group
	var model price.Model
	var priced bool
	for _, f := range l.files {
		// A request nearly always belongs with the one before it.
		var sum *price.Sum
		group.Project = cmp.Or(cwds[f.conversation], f.cwd, f.folder)
		for i := range f.entries {
			e := &f.entries[i]
			if counts[e.id] != e {
				continue
			}
			if e.at < dayStart || e.at >= dayEnd {
				group.Day, dayStart, dayEnd = dayOf(e.at)
				sum = nil
			}
			if e.model != group.Model {
				model, priced = prices.Lookup(e.model)
				group.Model, sum = e.model, nil
			}
			if sum == nil {
				sum = cmp.Or(totals[group], &price.Sum{})
				totals[group] = sum
			}
			sum.Count(e.model, e.usage, model.Cost(e.usage), priced)
		}
	}
	return totals
}

// fullest picks one copy of each request. Forks and subagents replay them, not always whole.
func (l *Ledger) fullest() map[uint64]*entry {
	size := 0
	for _, f := range l.files {
		size += len(f.entries)
	}
	fullest := make(map[uint64]*entry, size)
	for _, f := range l.files {
		for i := range f.entries {
			e := &f.entries[i]
			if rival := fullest[e.id]; rival == nil || e.usage.Total() > rival.usage.Total() {
				fullest[e.id] = e
			}
		}
	}
	return fullest
}

func dayOf(unix int64) (name string, start, end int64) {
	at := time.Unix(unix, 0)
	year, month, day := at.Date()
	midnight := func(day int) int64 { return time.Date(year, month, day, 0, 0, 0, 0, time.Local).Unix() }
	return at.Format(time.DateOnly), midnight(day), midnight(day + 1)
}
