package remote

import (
	"flag"
	"fmt"
	"io"
	"net"
	"os"

	"roost/internal/config"
	"roost/internal/launch"
	"roost/internal/wire"
)

// BridgeCommand is what a window has ssh ask of a host's roost-session.
const BridgeCommand = "client-bridge"

// Bridge joins standard input and output to this machine's session.
func Bridge(args []string) error {
	flags := flag.NewFlagSet(BridgeCommand, flag.ExitOnError)
	start := flags.Bool("start", false, "start the session if it is not running")
	lendAgent := flags.Bool("ssh-agent", false, "give tabs the SSH agent of this login")
	_ = flags.Parse(args)
	client, err := reachSession(*start)
	if err != nil {
		return err
	}
	defer client.Close()
	if agent := os.Getenv("SSH_AUTH_SOCK"); *lendAgent && agent != "" {
		_, _ = wire.SessionSetSSHAgent.Call(client, wire.SetSSHAgentParams{Socket: agent}) // tabs work without one
	}
	conn, _ := client.Hijack()
	go func() {
		_, _ = io.Copy(conn, os.Stdin) // however it ends, the session is to hear of it
		_ = conn.(*net.UnixConn).CloseWrite()
	}()
	_, err = io.Copy(os.Stdout, conn)
	return err
}

func reachSession(start bool) (*wire.Client, error) {
	paths, err := config.FindPaths()
	if err != nil {
		return nil, err
	}
	if start {
		session, err := launch.Connect(paths)
		if session.Warning != "" {
			fmt.Fprintln(os.Stderr, warningPrefix+session.Warning)
		}
		return session.Client, err
	}
	if err := config.CheckSocket(paths.Socket); err != nil {
		return nil, err
	}
	client, err := wire.Dial(paths.Socket)
	if err != nil {
		return nil, fmt.Errorf("%s at %s", noSession, paths.Socket)
	}
	return client, nil
}
