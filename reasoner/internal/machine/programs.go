package machine

import (
	"context"
	"fmt"
	"io"
	"runtime"

	"golang.org/x/sync/errgroup"

	"throng/reasoner/internal/lanes"
	"throng/reasoner/internal/propnet"
)

type program struct {
	*lanes.Program
	name string
}

// programs owns compiled kernels.
type programs []program

// job makes a kernel, and says where its scratch planes may start.
type job struct {
	name  string
	build func() (*lanes.Kernel, lanes.Plane, error)
}

// bytesPerNode is about what a job needs at its peak, for each node of the network.
const bytesPerNode = 800

// compile runs as many jobs at once as there are cores and memory for.
func (e *Engine) compile(limits propnet.Limits, jobs []job) (programs, error) {
	all := make(programs, len(jobs))
	group, failed := errgroup.WithContext(limits.Context)
	group.SetLimit(max(1, min(runtime.GOMAXPROCS(0), int(limits.Memory/int64(bytesPerNode*len(e.game.Net.Nodes))))))
	for i, job := range jobs {
		group.Go(func() (err error) {
			// A fault here must not end the process from a goroutine that no caller can guard.
			defer func() {
				if fault := recover(); fault != nil {
					err = fmt.Errorf("internal fault in compiling %s: %v", job.name, fault)
				}
			}()
			if failed.Err() != nil {
				return context.Cause(failed)
			}
			k, firstScratch, err := job.build()
			if err == nil {
				all[i].name = job.name
				all[i].Program, err = e.backend.Compile(k, firstScratch)
			}
			return err
		})
	}
	if err := group.Wait(); err != nil {
		all.Close()
		return nil, err
	}
	return all, nil
}

// planes returns the memory that the largest needs.
func (all programs) planes() (most int) {
	for _, p := range all {
		most = max(most, p.Planes)
	}
	return most
}

func (all programs) Close() {
	for _, p := range all {
		if p.Program != nil {
			p.Close()
		}
	}
}

// WriteCode lists the code of every kernel.
func (all programs) WriteCode(w io.Writer) error {
	for _, p := range all {
		fmt.Fprintf(w, "; %s\n", p.name)
		if err := p.Write(w); err != nil {
			return err
		}
	}
	return nil
}
