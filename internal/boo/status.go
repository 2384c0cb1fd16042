package boo

import (
	"cmp"
	"errors"

	"roost/internal/wire"
)

func init() {
	command("set_status", (*request).setStatus)
	command("clear_status", (*request).clearStatus)
	command("list_status", (*request).listStatus)

	command("statusbar.set", (*request).setSegment)
	command("statusbar.clear", (*request).clearSegment)
	command("statusbar.list", (*request).listSegments)
}

func (r *request) setStatus() (wire.Empty, error) {
	if !r.PID.Set || !r.Name.Set {
		return wire.Empty{}, errors.New("missing pid or name")
	}
	return wire.ProcessSetStatus.Call(r.ops, wire.Process{PID: r.PID.Value, Name: r.Name.Value, Category: cmp.Or(r.Category.Value, "unknown"), Metadata: r.Metadata.Value})
}

func (r *request) clearStatus() (wire.Empty, error) {
	if !r.PID.Set {
		return wire.Empty{}, errors.New("missing pid")
	}
	return wire.ProcessClearStatus.Call(r.ops, wire.ProcessRef{PID: r.PID.Value})
}

type process struct {
	wire.Process
	Metadata map[string]string `json:"metadata"`
}

type processesReply struct {
	Processes []process `json:"processes"`
}

func (r *request) listStatus() (processesReply, error) {
	list, err := wire.ProcessListStatus.Call(r.ops, wire.Empty{})
	reply := processesReply{[]process{}}
	for _, p := range list.Processes {
		reply.Processes = append(reply.Processes, process{p, orEmpty(p.Metadata)})
	}
	return reply, err
}

func (r *request) setSegment() (wire.Empty, error) {
	if !r.ID.Set || !r.Text.Set {
		return wire.Empty{}, errors.New("missing id or text")
	}
	return wire.StatusBarSet.Call(r.ops, wire.SegmentParams{TTL: r.TTL.Value, Segment: wire.Segment{
		ID: r.ID.Text, Text: r.Text.Value, Icon: r.Icon.Value, Tint: r.Tint.Value, Position: r.Position.Value, Priority: r.Priority.pointer(),
	}})
}

func (r *request) clearSegment() (wire.Empty, error) {
	if !r.ID.Set {
		return wire.Empty{}, errors.New("missing id")
	}
	return wire.StatusBarClear.Call(r.ops, wire.SegmentRef{ID: r.ID.Text})
}

type segment struct {
	wire.Segment
	Icon *string `json:"icon"`
}

type segmentsReply struct {
	Segments []segment `json:"segments"`
}

func (r *request) listSegments() (segmentsReply, error) {
	list, err := wire.StatusBarList.Call(r.ops, wire.Empty{})
	reply := segmentsReply{[]segment{}}
	for _, s := range list.Segments {
		reply.Segments = append(reply.Segments, segment{s, wire.OrNull(s.Icon)})
	}
	return reply, err
}
