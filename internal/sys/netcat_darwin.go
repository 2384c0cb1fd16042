package sys

// IsNetcat is false here, where nc ends its side of a connection when its input ends.
func IsNetcat(int) bool { return false }

// SentAll is never needed here; see [IsNetcat].
func SentAll(int) bool { return false }
