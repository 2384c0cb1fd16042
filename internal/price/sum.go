package price

import (
	"fmt"
	"math"
	"slices"
	"strconv"
)

// Sum adds up requests, and keeps what has no price apart from what is free.
type Sum struct {
	Usage
	// USD leaves out the models that Unpriced names.
	USD      float64
	Unpriced []string
	priced   bool
}

// Count adds one request, for which [Table.Cost] has given usd and priced.
func (s *Sum) Count(model string, u Usage, usd float64, priced bool) {
	s.Add(u)
	s.USD += usd
	s.priced = s.priced || priced
	if !priced && u.Total() > 0 {
		s.addUnpriced(model)
	}
}

// Merge adds another sum.
func (s *Sum) Merge(other Sum) {
	s.Add(other.Usage)
	s.USD += other.USD
	s.priced = s.priced || other.priced
	for _, model := range other.Unpriced {
		s.addUnpriced(model)
	}
}

func (s *Sum) addUnpriced(model string) {
	if i, found := slices.BinarySearch(s.Unpriced, model); !found {
		s.Unpriced = slices.Insert(slices.Clip(s.Unpriced), i, model)
	}
}

// Rounded is the cost to four decimals, or nil if nothing that was used has a price.
func (s Sum) Rounded() *float64 {
	if !s.priced && len(s.Unpriced) > 0 {
		return nil
	}
	return new(math.Round(s.USD*1e4) / 1e4)
}

// Describe writes the cost for a person.
func (s Sum) Describe() string {
	switch {
	case len(s.Unpriced) == 0:
		return Dollars(s.USD)
	case s.priced:
		return Dollars(s.USD) + " + unpriced"
	}
	return "unpriced"
}

// Dollars writes an amount in cents, or more finely if it is below ten of them.
func Dollars(usd float64) string {
	switch {
	case usd == 0 || usd >= 0.09995:
		return fmt.Sprintf("$%.2f", usd)
	case usd < 0.00005:
		return "<$0.0001"
	}
	return fmt.Sprintf("$%.4f", usd)
}

// Tokens writes a count in three or four figures, such as 12.5k.
func Tokens(n int64) string {
	if n < 1000 {
		return strconv.FormatInt(n, 10)
	}
	scaled, units := float64(n)/1000, "kMB"
	for ; scaled >= 999.95 && len(units) > 1; units = units[1:] {
		scaled /= 1000
	}
	return fmt.Sprintf("%.1f%c", scaled, units[0])
}
