package ingest

import (
	"fmt"
	"slices"

	"github.com/mindlog/mindlog/capture"
)

// Preview decodes the end of a tool call, and records nothing. What it returns is not redacted.
func (in *Ingester) Preview(d *capture.Delivery) ([]capture.Observation, error) {
	host := in.hostNamed(d.Host)
	if host == nil {
		return nil, fmt.Errorf("unknown host %.40q", d.Host)
	}

	decoder := host.NewDecoder()
	if len(d.Files) > 0 {
		if start := in.startOf(d); start != nil {
			_, _ = decoder.Decode(start) // without it the decoder knows less of the edit
		}
	}
	return decoder.Decode(d)
}

// startOf finds the hook that read a call's files before it. That stays in the spool
// until the call has ended.
func (in *Ingester) startOf(end *capture.Delivery) *capture.Delivery {
	const farthest = 20
	names, _ := in.home.Spool().List() // as if it were empty
	for _, name := range slices.Backward(names[max(0, len(names)-farthest):]) {
		d, err := capture.Load(in.home.Spool(), name)
		if err == nil && keyOf(d) == keyOf(end) && d.Signal.Call == end.Signal.Call && len(d.Files) > 0 && d.Signal.Notice == "" {
			return d
		}
	}
	return nil
}
