package config

import (
	"cmp"
	"strings"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"roost/internal/disk"
)

const maxFileBytes = 1 << 20

// plainSpacing undoes other systems' line ends, and a web page's no-break spaces.
var plainSpacing = strings.NewReplacer("\r\n", "\n", "\r", "\n", "\u00a0", " ")

// ReadText reads a small file that a person has written, in whichever encoding their editor saved it.
func ReadText(path string) (string, error) {
	data, err := disk.Read(path, maxFileBytes)
	data, _, decodeErr := transform.Bytes(unicode.BOMOverride(unicode.UTF8.NewDecoder()), data)
	return string(data), cmp.Or(err, decodeErr)
}

// ReadLines is ReadText, whatever the file's line ends.
func ReadLines(path string) ([]string, error) {
	text, err := ReadText(path)
	return strings.Split(plainSpacing.Replace(text), "\n"), err
}
