// Package install puts this machine's Roost on a host. It is apart from package
// remote so that roostctl does not link its archives.
package install

import (
	"archive/tar"
	"bytes"
	"cmp"
	"compress/gzip"
	"context"
	"fmt"
	"io"
	"os"
	"runtime"
	"strings"
	"time"

	"roost/internal/config"
	"roost/internal/remote"
)

// programs are those that a host needs: its hooks run roostctl, and its reviews roost.
var programs = []string{"roostctl", "roost", "roost-session"}

// highlighter only colours reviews, and may be missing.
const highlighter = "roost-highlight"

// findDirectory picks the directory of the roost-session that is there, as a
// session upgrades to whatever has taken its own binary's place.
const findDirectory = `dir=$(dirname "$(command -v roost-session || echo "$HOME/.local/bin/roost-session")"); `

// installScript replaces nothing until the whole archive has come and has been
// seen to run. roostctl exits with 3 if there is no session to upgrade.
const installScript = findDirectory + `set -e; mkdir -p "$dir"; new=$(mktemp -d "$dir/.roost-XXXXXX"); ` +
	`clean() { rm -rf "$new"; }; trap clean EXIT; trap "exit 1" HUP PIPE TERM; ` +
	`gzip -dc >"$new/tar"; tar -xof "$new/tar" -C "$new"; "$new/roost-session" --version; mv -f "$new"/roost* "$dir"; ` +
	`"$dir/roostctl" session upgrade || [ $? = 3 ]`

const surveyPatience = 30 * time.Second

// Survey returns the directory that Copy would fill, or says why this
// machine's programs are of no use on the host.
func Survey(ctx context.Context, target remote.Target) (dir string, err error) {
	ctx, cancel := context.WithTimeout(ctx, surveyPatience)
	defer cancel()
	out, err := remote.Run(ctx, target, findDirectory+`echo; echo "$(uname -sm) $dir"`, nil)
	if err != nil {
		return "", err
	}
	out = strings.TrimSpace(out)
	system, rest, _ := strings.Cut(out[strings.LastIndexByte(out, '\n')+1:], " ")
	machine, dir, _ := strings.Cut(rest, " ")
	goNames := strings.NewReplacer("x86_64", "amd64", "aarch64", "arm64")
	theirs, ours := goNames.Replace(strings.ToLower(system+"/"+machine)), runtime.GOOS+"/"+runtime.GOARCH
	if theirs != ours {
		return "", fmt.Errorf("it is %.40s and this machine is %s, so install Roost there yourself", theirs, ours)
	}
	return dir, nil
}

// Copy copies this machine's programs to a host, and moves a session that
// runs there to them, with every tab.
func Copy(ctx context.Context, target remote.Target) error {
	archive, err := packPrograms()
	if err == nil {
		_, err = remote.Run(ctx, target, installScript, archive)
	}
	return err
}

func packPrograms() (io.Reader, error) {
	var archive bytes.Buffer
	compressed, _ := gzip.NewWriterLevel(&archive, gzip.BestSpeed)
	files := tar.NewWriter(compressed)
	for _, name := range append(programs, highlighter) {
		path, err := config.Sibling(name)
		if err != nil && name == highlighter {
			continue
		} else if err != nil {
			return nil, err
		}
		data, err := os.ReadFile(path)
		if err == nil {
			err = files.WriteHeader(&tar.Header{Name: name, Mode: 0o755, Size: int64(len(data))})
		}
		if err == nil {
			_, err = files.Write(data)
		}
		if err != nil {
			return nil, err
		}
	}
	return &archive, cmp.Or(files.Close(), compressed.Close())
}
