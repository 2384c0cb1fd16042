//go:build !linux

package memory

func livesInMemory(string) bool { return false }
