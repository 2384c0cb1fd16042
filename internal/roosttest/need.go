// Package roosttest runs the real programs for end-to-end tests, each test in
// a home of its own.
package roosttest

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"testing"
	"time"
)

// Patience is how long a test waits for a condition before it fails.
const Patience = 30 * time.Second

// Root is the top of the repository.
func Root() string {
	_, file, _, _ := runtime.Caller(0)
	return filepath.Join(filepath.Dir(file), "../..")
}

// Tools is the folder into which .ci/run installs what the tests need.
func Tools() string {
	if dir := os.Getenv("ROOST_TEST_TOOLS"); dir != "" {
		return dir
	}
	return filepath.Join(Root(), ".tools")
}

// Missing skips the test for want of something, or fails it under CI=true,
// where everything has been installed.
func Missing(t testing.TB, what string) {
	t.Helper()
	if os.Getenv("CI") == "true" {
		t.Fatalf("%s is missing, and under CI=true no test may skip", what)
	}
	skip(t, what+" is missing; .ci/run installs it")
}

// skip also tells "make test", as go test hides the skips of a package that passes.
func skip(t testing.TB, reason string) {
	t.Helper()
	if log, err := os.OpenFile(os.Getenv("ROOST_TEST_SKIPS"), os.O_WRONLY|os.O_APPEND, 0); err == nil {
		fmt.Fprintln(log, "skipped:", reason)
		log.Close()
	}
	t.Skip(reason)
}

// Need returns the path of a program, from the tools folder or from PATH.
func Need(t testing.TB, program string) string {
	t.Helper()
	path, err := exec.LookPath(filepath.Join(Tools(), "bin", program))
	if err != nil {
		if path, err = exec.LookPath(program); err != nil {
			Missing(t, program)
		}
	}
	return path
}

// Reference returns a folder of third-party test data, which is kept beside
// the repository and not in it. Where it is absent the test skips.
func Reference(t testing.TB, name string) string {
	t.Helper()
	dir := filepath.Join(Root(), "../shared/data", name)
	if _, err := os.Stat(dir); err != nil {
		skip(t, "the third-party reference data "+name+" is not beside the repository")
	}
	return dir
}

// Eventually retries check until it returns nil, and fails with its last error.
func Eventually(t testing.TB, check func() error) {
	t.Helper()
	deadline := time.Now().Add(Patience)
	for pause := time.Millisecond; ; pause = min(2*pause, 50*time.Millisecond) {
		err := check()
		if err == nil {
			return
		}
		if time.Now().After(deadline) {
			t.Fatalf("after %s: %v", Patience, err)
		}
		time.Sleep(pause)
	}
}
