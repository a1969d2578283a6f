// Package backends decides which lasso backends a build has.
package backends

import (
	"fmt"

	"github.com/wordeq/wordeq/cpu"
	"github.com/wordeq/wordeq/lasso"
)

// Names lists what a Request may name.
var Names = []string{"auto", "cpu", "cuda"}

// Request asks for a backend. The zero value takes the first GPU if there is one, and else the CPU.
type Request struct {
	Name    string       // one of Names; "" means auto
	Devices []int        // the GPUs to use, which auto then insists on
	Notice  func(string) // told if auto finds no GPU in a build that could use one; may be nil
}

// Backend returns what was asked for, or an error that says how to get it.
func (r Request) Backend() (lasso.Backend, error) {
	if r.Name == "cpu" {
		return cpu.Backend{}, nil
	}
	backend, err := cuda(r.Devices)
	if err == nil || r.Name == "cuda" || len(r.Devices) > 0 {
		return backend, err
	}
	if hasCUDA && r.Notice != nil {
		r.Notice(fmt.Sprint("running on the CPU: ", err))
	}
	return cpu.Backend{}, nil
}
