package shell

// LookPath finds a program as a tab's is found, for callers that run it outside one.
func LookPath(program, searchPath, cwd string) (string, error) {
	return lookPath(program, searchPath, cwd)
}

// Unmarked is an environment without the variables that describe the agent or terminal it came from.
func Unmarked(entries []string) []string {
	env := parseEnvironment(entries)
	env.dropMarkers()
	return env.list()
}
