package main

import "golang.org/x/sys/unix"

// adoptOrphans keeps the daemons that our children start among our descendants.
func adoptOrphans() error { return unix.Prctl(unix.PR_SET_CHILD_SUBREAPER, 1, 0, 0, 0) }

func threadID() int { return unix.Gettid() }
