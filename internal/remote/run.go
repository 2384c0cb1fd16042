package remote

import (
	"context"
	"io"
)

// Run runs a script on an SSH target, and returns the end of what it prints.
func Run(ctx context.Context, target Target, script string, stdin io.Reader) (string, error) {
	var out tail
	s, err := startSSH(ctx, target.Address, script, stdin, &out)
	if err != nil {
		return "", err
	}
	<-s.exited
	if s.cmd.ProcessState.Success() {
		return Text(string(out)), nil
	}
	const sshItself = 255
	failure := s.failure()
	if exit := s.cmd.ProcessState.ExitCode(); exit > 0 && exit != sshItself {
		failure = &Failure{Lasting, "a step failed there", lastWords(string(s.stderr))}
	}
	return "", failure
}

// tail keeps the end of what is written to it.
type tail []byte

func (t *tail) Write(data []byte) (int, error) {
	*t = append(*t, data...)
	*t = (*t)[max(0, len(*t)-maxDetail):]
	return len(data), nil
}
