package main

import (
	"fmt"
	"math"
	"slices"
	"strings"
	"unicode/utf8"
)

func table(outcomes []outcome, programs []*program) string {
	header := []string{"What"}
	for _, p := range programs {
		header = append(header, p.name)
	}
	lines := [][]string{append(header, "Roost's ratio", "Target", "Met")}
	for _, o := range outcomes {
		for i, r := range o.rows {
			found, line := o.figures(i), []string{r.label}
			for _, p := range programs {
				cell := ""
				if figure, ok := found[p.name]; ok {
					cell = threeDigits(figure) + " " + r.unit
				} else if _, tookPart := o.samples[p.name]; tookPart {
					cell = "failed"
				}
				line = append(line, cell)
			}
			ratios, targets, v := r.judge(found)
			lines = append(lines, append(line, ratios, targets, v.String()))
		}
	}
	return markdown(lines)
}

func threeDigits(figure float64) string {
	decimals := min(3, max(0, 2-math.Floor(math.Log10(figure))))
	return fmt.Sprintf("%.*f", int(decimals), figure)
}

// markdown aligns the columns, so that the table also reads well in a terminal.
func markdown(lines [][]string) string {
	widths := make([]int, len(lines[0]))
	for _, line := range lines {
		for i, cell := range line {
			widths[i] = max(widths[i], utf8.RuneCountInString(cell))
		}
	}
	var rule []string
	for _, width := range widths {
		rule = append(rule, strings.Repeat("-", width))
	}
	var out strings.Builder
	for _, line := range slices.Insert(lines, 1, rule) {
		for i, cell := range line {
			fmt.Fprintf(&out, "| %-*s ", widths[i], cell)
		}
		out.WriteString("|\n")
	}
	return out.String()
}
