package roosttest

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
)

// detectRaces has Main build the programs with the race detector.
var detectRaces = os.Getenv("ROOST_TEST_RACE") == "1"

// RaceEnv sends a program's race reports to where Main looks for them. A
// daemon's stderr is nobody's, and its exit code is lost when it is killed.
func RaceEnv() []string {
	if !detectRaces {
		return nil
	}
	return []string{"GORACE=atexit_sleep_ms=0 log_path=" + filepath.Join(binDir, "race")}
}

func races() (err error) {
	reports, _ := filepath.Glob(filepath.Join(binDir, "race.*"))
	for _, path := range reports {
		report, _ := os.ReadFile(path)
		err = errors.Join(err, fmt.Errorf("one of the programs has a race:\n%s", report))
	}
	return err
}
