package recipe

import (
	"cmp"
	"strings"
)

// compareNaturally orders names as people do: without case, and with web2 before web10.
func compareNaturally(a, b string) int {
	for a, b = strings.ToLower(a), strings.ToLower(b); a != "" && b != ""; {
		restA, restB := strings.TrimLeft(a, "0123456789"), strings.TrimLeft(b, "0123456789")
		numberA, numberB := a[:len(a)-len(restA)], b[:len(b)-len(restB)]
		order := cmp.Compare(a[0], b[0])
		if numberA == "" || numberB == "" {
			restA, restB = a[1:], b[1:]
		} else {
			numberA, numberB = strings.TrimLeft(numberA, "0"), strings.TrimLeft(numberB, "0")
			order = cmp.Or(cmp.Compare(len(numberA), len(numberB)), cmp.Compare(numberA, numberB))
		}
		if order != 0 {
			return order
		}
		a, b = restA, restB
	}
	return cmp.Compare(len(a), len(b))
}
