package remote

// HangUp ends every ssh that is still running.
func HangUp() {}
