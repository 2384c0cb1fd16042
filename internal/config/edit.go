package config

import (
	"bytes"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"roost/internal/dotfile"
)

// Set makes config.conf say key = value, and keeps every other byte of it. A
// link is followed, not replaced.
func Set(path, key, value string) error {
	file, err := dotfile.Read(path)
	if err != nil {
		return err
	}
	text := slices.Clone(file.Text)
	if bytes.IndexByte(text, 0) >= 0 || bytes.HasPrefix(text, []byte("\xff\xfe")) || bytes.HasPrefix(text, []byte("\xfe\xff")) {
		return fmt.Errorf("%s is not UTF-8, so add %q yourself", path, key+" = "+value)
	}
	name := strings.ReplaceAll(regexp.QuoteMeta(key), "-", "[-_]")
	const blanks = `[\t\v\f\x{85}\p{Z}]*` // all that Load trims
	setting := regexp.MustCompile(`(?im)(?:\A\x{feff}|^|\r)` + blanks + name + blanks + `=[ \t]*((?:[^#\r\n]*[^#\s])?)`)
	if found := setting.FindAllSubmatchIndex(text, -1); found != nil {
		last := found[len(found)-1]
		if bytes.HasPrefix(text[last[3]:], []byte("#")) {
			value += " "
		}
		text = slices.Concat(text[:last[2]], []byte(value), text[last[3]:])
	} else {
		newline := dotfile.Newline(text)
		if len(text) > 0 && !bytes.HasSuffix(text, []byte("\n")) {
			text = append(text, newline...)
		}
		text = append(text, key+" = "+value+newline...)
	}
	return file.Write(text)
}
