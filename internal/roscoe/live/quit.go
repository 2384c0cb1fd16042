package live

import (
	"context"
	"fmt"
	"os"

	"golang.org/x/term"
)

// WaitForQuit returns when the person presses q, or the context ends. The key o opens a link.
func WaitForQuit(ctx context.Context, link string) {
	fmt.Println("Press q to stop the server, or o to open the browser.")
	ctx, quit := context.WithCancel(ctx)
	defer quit()
	if before, err := term.MakeRaw(int(os.Stdin.Fd())); err == nil {
		defer term.Restore(int(os.Stdin.Fd()), before) //nolint:errcheck // the terminal may be gone
	}
	go func() {
		const interrupt = 3
		defer quit()
		for key := []byte{0}; key[0] != 'q' && key[0] != interrupt; {
			if _, err := os.Stdin.Read(key); err != nil {
				return
			} else if key[0] == 'o' {
				go open(link)()
			}
		}
	}()
	<-ctx.Done()
}
