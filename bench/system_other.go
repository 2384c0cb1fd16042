//go:build !linux

package main

import "errors"

func adoptOrphans() error { return errors.New("it reads /proc, so it runs only on Linux") }

func threadID() int { return 0 }
