package config

import "strings"

// ReadLines reads a small file that a person has written, whichever editor saved it.
func ReadLines(path string) ([]string, error) {
	text, err := readText(path)
	return strings.Split(plainSpacing.Replace(text), "\n"), err
}
