package launch

import (
	"context"
	"io/fs"
	"os/exec"
	"regexp"
	"strings"
	"time"
)

// logoutWarning says how to keep the session, if systemd would end it at
// logout. The session is in the control group of the process that started it.
func logoutWarning(root fs.FS, logind func(object, property string) string) string {
	groups, _ := fs.ReadFile(root, "proc/self/cgroup")
	match := regexp.MustCompile(`/user-(\d+)\.slice/(session-|user@)`).FindSubmatch(groups)
	if match == nil {
		return ""
	}
	user := "/user/_" + string(match[1])
	if string(match[2]) == "user@" {
		// The user's own systemd stops with the last login, unless it lingers.
		if logind(user, "Linger") != "b false" {
			return ""
		}
		return `systemd will end this session, and its agents, when you log out. To prevent that, run "loginctl enable-linger".`
	}
	if logind("", "KillUserProcesses") != "b true" {
		return ""
	}
	name := strings.TrimPrefix(logind(user, "Name"), "s ")
	excluded := logind("", "KillExcludeUsers")
	if name != "" && strings.Contains(excluded, name) || name == `"root"` && excluded == "as 0" {
		return ""
	}
	return `systemd will end this session, and its agents, when you log out (KillUserProcesses). To prevent that, ` +
		`run "loginctl enable-linger", stop the session, and start it with "systemd-run --user --scope roostctl session start".`
}

// askLogind returns a property as busctl prints it, or "" if it cannot.
func askLogind(object, property string) string {
	kind := "Manager"
	if object != "" {
		kind = "User"
	}
	ctx, cancel := context.WithTimeout(context.Background(), time.Second)
	defer cancel()
	out, _ := exec.CommandContext(ctx, "busctl", "get-property", "org.freedesktop.login1",
		"/org/freedesktop/login1"+object, "org.freedesktop.login1."+kind, property).Output()
	return strings.TrimSpace(string(out))
}
