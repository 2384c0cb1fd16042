package main

import (
	"math"
	"slices"
	"time"
)

const median = 0.5

// quantile interpolates between the two values nearest to rank q, from 0 to 1.
func quantile(values []float64, q float64) float64 {
	sorted := slices.Sorted(slices.Values(values))
	below, fraction := math.Modf(q * float64(len(sorted)-1))
	low, high := sorted[int(below)], sorted[min(int(below)+1, len(sorted)-1)]
	return low + fraction*(high-low)
}

func milliseconds(d time.Duration) float64 { return float64(d) / float64(time.Millisecond) }
