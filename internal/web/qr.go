package web

import (
	"strings"

	"rsc.io/qr"
)

// qrCode draws a link with two rows of the code in each line. It sets its own
// colours, since cameras want dark on light whatever the terminal's theme.
func qrCode(link string) string {
	const margin = 2
	code, err := qr.Encode(link, qr.L)
	if err != nil {
		return "" // longer than any code holds
	}
	var lines strings.Builder
	for y := -margin; y < code.Size+margin; y += 2 {
		lines.WriteString("\x1b[38;5;16;48;5;231m")
		for x := -margin; x < code.Size+margin; x++ {
			switch upper, lower := code.Black(x, y), code.Black(x, y+1); {
			case upper && lower:
				lines.WriteRune('█')
			case upper:
				lines.WriteRune('▀')
			case lower:
				lines.WriteRune('▄')
			default:
				lines.WriteRune(' ')
			}
		}
		lines.WriteString("\x1b[m\n")
	}
	return lines.String()
}
