package config

import (
	"cmp"
	"strings"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"roost/internal/disk"
)

const maxFileBytes = 1 << 20

var plainLineEnds = strings.NewReplacer("\r\n", "\n", "\r", "\n")

// ReadText reads a small file that a person has written, whichever editor saved it.
func ReadText(path string) (string, error) {
	data, err := disk.Read(path, maxFileBytes)
	data, _, decodeErr := transform.Bytes(unicode.BOMOverride(unicode.UTF8.NewDecoder()), data)
	return plainLineEnds.Replace(string(data)), cmp.Or(err, decodeErr)
}

// ReadLines is ReadText in lines, without the no-break spaces of a web page.
func ReadLines(path string) ([]string, error) {
	text, err := ReadText(path)
	return strings.Split(strings.ReplaceAll(text, "\u00a0", " "), "\n"), err
}
