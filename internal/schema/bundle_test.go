package schema

import (
	"testing"

	"roost"
)

func TestCheckedInBundleIsCurrent(t *testing.T) {
	bundle, err := Generate()
	if err != nil {
		t.Fatal(err)
	}
	if string(bundle) != roost.Schema {
		t.Error(`the types in package wire have changed; run "go generate ." at the top of the repository`)
	}
}
