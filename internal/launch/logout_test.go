package launch

import (
	"strings"
	"testing"
	"testing/fstest"
)

func TestTheLogoutWarningNamesTheRemedyOnlyWhereOneIsNeeded(t *testing.T) {
	const (
		login   = "0::/user.slice/user-1000.slice/session-4.scope\n"
		desktop = "0::/user.slice/user-1000.slice/user@1000.service/app.slice/terminal.scope\n"
	)
	type logind map[string]string
	for name, c := range map[string]struct {
		cgroup string
		logind logind
		want   string
	}{
		"no systemd":           {"0::/\n", logind{"KillUserProcesses": "b true"}, ""},
		"logind cannot be had": {login, nil, ""},
		"logins are spared":    {login, logind{"KillUserProcesses": "b false"}, ""},
		"logins are killed":    {login, logind{"KillUserProcesses": "b true", "/user/_1000Name": `s "ann"`, "KillExcludeUsers": `as 1 "anna"`}, "systemd-run --user --scope"},
		"the user is excluded": {login, logind{"KillUserProcesses": "b true", "/user/_1000Name": `s "ann"`, "KillExcludeUsers": `as 1 "ann"`}, ""},
		"root, by default":     {login, logind{"KillUserProcesses": "b true", "/user/_1000Name": `s "root"`, "KillExcludeUsers": "as 0"}, ""},
		"no lingering":         {desktop, logind{"/user/_1000Linger": "b false"}, "loginctl enable-linger"},
		"lingering":            {desktop, logind{"/user/_1000Linger": "b true", "KillUserProcesses": "b true"}, ""},
	} {
		root := fstest.MapFS{"proc/self/cgroup": {Data: []byte(c.cgroup)}}
		have := logoutWarning(root, func(object, property string) string { return c.logind[object+property] })
		if (have == "") != (c.want == "") || !strings.Contains(have, c.want) {
			t.Errorf("%s: want a warning with %q, have %q", name, c.want, have)
		}
	}
}
