package machine

import (
	"context"
	"errors"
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

// jobBytes is about what one job needs at its peak. Choosing among moves takes a dozen gates for each.
func (e *Engine) jobBytes() int64 {
	bytes := 400 * int64(len(e.game.Net.Nodes))
	for _, role := range e.game.Net.Roles {
		bytes += 1500 * int64(len(role.Moves))
	}
	return bytes
}

// compile runs as many jobs at once as there are cores and memory for.
func (e *Engine) compile(limits propnet.Limits, jobs []job) (programs, error) {
	affordable := int(limits.Memory / e.jobBytes())
	if affordable == 0 {
		return nil, errors.New("generating code needs more memory than it may use")
	}
	all := make(programs, len(jobs))
	group, failed := errgroup.WithContext(limits.Context)
	group.SetLimit(min(runtime.GOMAXPROCS(0), affordable))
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
				err = context.Cause(failed)
			}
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
