package price

import (
	"errors"
	"fmt"
	"strconv"
	"strings"
)

const (
	fileVersion = "1"
	maxRate     = 1e6
)

func (t *Table) parse(file string, lines []string) error {
	for i, line := range lines {
		line, _, _ = strings.Cut(strings.ToLower(line), "#")
		if strings.TrimSpace(line) == "" {
			continue
		}
		if err := t.set(line); err != nil {
			return fmt.Errorf("%s:%d: %w", file, i+1, err)
		}
	}
	return nil
}

func (t *Table) set(line string) error {
	left, right, found := strings.Cut(line, "=")
	key, value := strings.Fields(left), strings.Fields(strings.Trim(right, " \t\"'"))
	switch {
	case found && len(key) == 3 && key[1] == "above":
		return t.setLong(key[0], key[2], value)
	case !found || len(key) != 1:
		return errors.New(`expected "model = five rates" or "alias = model"`)
	case key[0] == "version":
		if len(value) != 1 || value[0] != fileVersion {
			return fmt.Errorf("this Roost reads version %s of the file", fileVersion)
		}
	case len(value) == 1 && value[0][0] >= 'a':
		t.aliases[key[0]] = t.Resolve(value[0])
	default:
		rates, err := parseRates(value)
		if err != nil {
			return err
		}
		delete(t.aliases, key[0])
		t.models[key[0]] = Model{Rates: rates}
	}
	return nil
}

func (t *Table) setLong(id, above string, value []string) (err error) {
	m, known := t.models[id]
	if !known {
		return fmt.Errorf("the ordinary rates of %.60q must come first", id)
	}
	if m.LongAbove, err = strconv.ParseInt(above, 10, 64); err != nil || m.LongAbove <= 0 {
		return fmt.Errorf("%.40q is not a number of tokens", above)
	}
	m.Long, err = parseRates(value)
	t.models[id] = m
	return err
}

func parseRates(fields []string) (r Rates, err error) {
	rates := []*float64{&r.Input, &r.Output, &r.CacheRead, &r.CacheWrite5m, &r.CacheWrite1h}
	if len(fields) != len(rates) {
		return r, fmt.Errorf("expected five rates (input, output, cache read, 5-minute write, 1-hour write), found %d", len(fields))
	}
	for i, field := range fields {
		rate, err := strconv.ParseFloat(strings.Trim(field, "$,"), 64)
		if err != nil || !(rate >= 0 && rate <= maxRate) {
			return r, fmt.Errorf("%.40q is not a price in dollars, such as 0.25", field)
		}
		*rates[i] = rate
	}
	return r, nil
}
