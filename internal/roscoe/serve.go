package roscoe

import (
	"context"
	"errors"
	"fmt"
	"log/slog"
	"os"
	"strings"
	"sync"
	"syscall"
	"time"

	"github.com/spf13/cobra"

	"roost/internal/roscoe/live"
	"roost/internal/roscoe/local"
	"roost/internal/web"
	"roost/internal/web/api"
	"roost/internal/workflow"
)

func (a *app) serveCommand() *cobra.Command {
	var o web.Options
	var port uint16
	var readyFD int
	var stop bool
	cmd := &cobra.Command{
		Use: "serve", Short: "Serve the REST API and the web UI, and run workflows", Args: takes(0, 0),
		Example: `  roscoe serve --port 4000
  roscoe serve --public-url https://roscoe.example.com   # behind a TLS proxy; prints a QR code`,
		RunE: func(cmd *cobra.Command, _ []string) error {
			if stop {
				return a.stopServer()
			}
			settings, err := a.Sources().Settings()
			if err != nil && readyFD == 0 {
				return err
			} else if cmd.Flags().Changed("port") {
				o.Port = new(int(port))
			} else if settings.Port != 0 && os.Getenv("ROSCOE_PORT") == "" {
				o.Port = &settings.Port
			}
			o.Home, o.Log = a.Home, slog.New(slog.NewTextHandler(os.Stderr, nil))
			if readyFD != 0 {
				return a.serveForCaller(o, readyFD)
			}
			err = a.serve(o)
			if other, ok := errors.AsType[*web.RunningError](err); ok {
				return fmt.Errorf("%w\nSign in: %s\nTo start one with other flags, first run `roscoe serve --stop`; its runs go on with the next", err, other.SignIn(other.URL(), "/"))
			}
			return err
		},
	}
	flags := cmd.Flags()
	flags.Uint16Var(&port, "port", web.DefaultPort, "the `port`, or the next that is free; overrides ROSCOE_PORT")
	flags.StringVar(&o.PublicURL, "public-url", "", "also allow this origin, of a proxy or a tunnel, and print a QR code to sign in")
	flags.BoolVar(&stop, "stop", false, "stop the server that is running")
	flags.IntVar(&readyFD, "ready-fd", 0, "")
	flags.Lookup("ready-fd").Hidden = true
	return cmd
}

// serve stays in the foreground, with a splash if there is a terminal.
func (a *app) serve(o web.Options) error {
	if !interactive() {
		o.Ready = func(info web.Info) { fmt.Print(a.splash(info), "\n", info.QRCode) }
		return web.Serve(a.ctx, o)
	}
	log, err := a.OpenLog() // lines on stderr would tear the splash
	if err != nil {
		return err
	}
	defer log.Close()
	o.Log = slog.New(slog.NewTextHandler(log, nil))
	ctx, cancel := context.WithCancel(a.ctx)
	var shown sync.WaitGroup
	defer shown.Wait()
	defer cancel()
	o.Ready = func(info web.Info) {
		fmt.Print(a.splash(info), fmt.Sprintf("  %-9s%s\n\n", "Log", a.LogPath()), info.QRCode)
		shown.Go(func() {
			defer cancel()
			live.WaitForQuit(ctx, info.OpenURL)
		})
	}
	return web.Serve(ctx, o)
}

func (a *app) splash(info web.Info) string {
	var text strings.Builder
	fmt.Fprintf(&text, "Roscoe is serving at %s", info.URL)
	if info.BusyPort != 0 {
		fmt.Fprintf(&text, " (port %d is busy)", info.BusyPort)
	}
	mode := "standalone, on SQLite"
	if os.Getenv("ROSCOE_DATABASE_URL") != "" {
		mode = "shared, on PostgreSQL"
	}
	text.WriteString("\n\n")
	for _, row := range [][2]string{{"Sign in", info.SignInURL}, {"Public", info.PublicSignInURL}, {"Mode", mode}, {"Data", a.Home}, {"Lock", info.LockPath}} {
		if row[1] != "" {
			fmt.Fprintf(&text, "  %-9s%s\n", row[0], row[1])
		}
	}
	return text.String()
}

// serveForCaller serves in the background, and tells the command that started it how that went.
func (a *app) serveForCaller(o web.Options, readyFD int) error {
	syscall.CloseOnExec(readyFD)
	ready := os.NewFile(uintptr(readyFD), "ready")
	defer ready.Close()
	o.Ready = func(web.Info) {
		fmt.Fprint(ready, local.Started)
		ready.Close()
	}
	err := web.Serve(a.ctx, o)
	if _, ok := errors.AsType[*web.RunningError](err); ok {
		fmt.Fprint(ready, local.AlreadyRunning)
		return nil
	} else if err != nil {
		fmt.Fprint(ready, err)
	}
	return err
}

func (a *app) stopServer() error {
	const patience = 30 * time.Second
	client, err := api.Connect(a.ctx, a.Home)
	if errors.Is(err, api.ErrNoServer) {
		fmt.Println("No server is running.")
		return nil
	} else if err != nil {
		return err
	} else if err := syscall.Kill(client.PID, syscall.SIGTERM); err != nil {
		return err
	}
	for deadline := time.Now().Add(patience); time.Now().Before(deadline) && a.ctx.Err() == nil; time.Sleep(5 * time.Millisecond) {
		if lock, err := api.ReadLock(a.Home); err != nil || lock.PID != client.PID {
			fmt.Println("The server has stopped. Runs that were under way go on when the next one starts.")
			return nil
		}
	}
	return fmt.Errorf("the server (process %d) has not stopped", client.PID)
}

func (a *app) workerCommand() *cobra.Command {
	o := workflow.Options{Worker: true}
	cmd := &cobra.Command{
		Use: "worker", Short: "Take work from a shared PostgreSQL database", Args: takes(0, 0),
		Example: "  ROSCOE_DATABASE_URL=postgres://db.example.com/roscoe roscoe worker --label gpu",
		RunE: func(*cobra.Command, []string) error {
			o.Home, o.DatabaseURL, o.Env, o.Log = a.Home, os.Getenv("ROSCOE_DATABASE_URL"), os.Environ(), slog.New(slog.NewTextHandler(os.Stderr, nil))
			if o.DatabaseURL == "" {
				return usagef("a worker needs ROSCOE_DATABASE_URL, the PostgreSQL database that it shares with the server")
			}
			engine, err := workflow.Open(context.WithoutCancel(a.ctx), o)
			if err != nil {
				return err
			}
			fmt.Printf("The worker is ready, with the labels %q. Ctrl+C stops it.\n", o.Labels)
			<-a.ctx.Done()
			return engine.Close()
		},
	}
	cmd.Flags().StringSliceVar(&o.Labels, "label", nil, "also take the nodes whose runs_on is this `name`; repeat for more")
	return cmd
}
