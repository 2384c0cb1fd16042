package session

import "roost/internal/sys"

// outbox is the sending side of a stream.
type outbox struct{ sys.Outbox }

func (o *outbox) send(message []byte) { o.Send(message) }
func (o *outbox) finish()             { o.Finish(flushPatience) }
