package known

import (
	"reflect"
	"strings"
	"testing"

	"roost/internal/sys"
	"roost/internal/wire"
)

func TestSessionsElsewhereAreToldFromOtherUsesOfTheirPrograms(t *testing.T) {
	ssh := func(host string) *wire.Remote { return &wire.Remote{Type: "ssh", Host: host} }
	in := func(tool, target string) *wire.Remote {
		return &wire.Remote{Type: "container", Tool: tool, Target: target}
	}
	for job, want := range map[string]*wire.Remote{
		"ssh box": ssh("box"),
		"/usr/bin/ssh -Ap 22 -ikey -o A=b me@box uptime": ssh("me@box"),
		"sudo ssh box;ssh box":                           ssh("box"),
		"git push;ssh git@example.com":                   nil,
		"ssh -V":                                         nil,
		"mosh-client -# -p 1 box | 192.0.2.1 60001":      {Type: "mosh", Host: "box"},
		"docker exec -it -u root web bash":               in("docker", "web"),
		"docker compose exec db psql":                    in("docker", "db"),
		"podman run --rm -v a:b --name=x alpine":         in("podman", "alpine"),
		"kubectl -n prod exec -it api -- sh":             in("kubectl", "api"),
		"docker ps -a":                                   nil,
	} {
		var group []sys.Process
		for line := range strings.SplitSeq(job, ";") {
			group = append(group, sys.Process{PID: 1, Args: strings.Fields(line)})
		}
		if _, have := (Catalog{}).Describe(group); !reflect.DeepEqual(have, want) {
			t.Errorf("%s: have %+v, want %+v", job, have, want)
		}
	}
}
