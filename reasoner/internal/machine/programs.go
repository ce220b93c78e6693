package machine

import (
	"context"
	"errors"
	"fmt"
	"io"
	"runtime"
	"sync/atomic"

	"golang.org/x/sync/errgroup"

	"throng/reasoner/internal/budget"
	"throng/reasoner/internal/lanes"
)

type program struct {
	*lanes.Program
	name string
}

// programs owns compiled kernels.
type programs []program

// job makes one program. Its build returns a kernel, and says where its scratch planes may start.
type job struct {
	name  string
	into  *program
	build func(budget.Limits) (*lanes.Kernel, lanes.Plane, error)
}

// plainJob is for a kernel that uses only the planes of the layout.
func (e *Engine) plainJob(name string, into *program, build func(budget.Limits) (*lanes.Kernel, error)) job {
	return job{name, into, func(limits budget.Limits) (*lanes.Kernel, lanes.Plane, error) {
		k, err := build(limits)
		return k, e.game.End, err
	}}
}

// sizes estimates the bytes that the network holds, and those that a job needs at
// its peak. Choosing among moves takes a dozen gates for each.
func (e *Engine) sizes() (held, job int64) {
	net := e.game.Net
	held, job = int64(len(net.Nodes)*(32+2*len(e.game.Phases))), 400*int64(len(net.Nodes))
	for _, inputs := range net.Nodes {
		held += 4 * int64(len(inputs))
	}
	for _, role := range net.Roles {
		held, job = held+64*int64(len(role.Moves)), job+1000*int64(len(role.Moves))
	}
	return held + e.programs.bytes(), job
}

// compile runs as many jobs at once as there are cores and memory for. One that
// outgrows its part of the memory runs again at the end, alone.
func (e *Engine) compile(ctx context.Context, jobs []job) (programs, error) {
	held, jobBytes := e.sizes()
	if held+jobBytes > e.memory {
		return nil, budget.ErrMemory
	}
	var free atomic.Int64
	free.Store(e.memory - held)
	runAll := func(atOnce int) error {
		group, failed := errgroup.WithContext(ctx)
		group.SetLimit(atOnce)
		for _, j := range jobs {
			group.Go(func() error {
				if j.into.Program != nil || failed.Err() != nil {
					return context.Cause(failed)
				}
				err := j.run(budget.Limits{Context: ctx, Memory: free.Load() / int64(atOnce)}, e.backend)
				if err == nil {
					free.Add(-j.into.Bytes())
				} else if atOnce > 1 && errors.Is(err, budget.ErrMemory) {
					return nil
				}
				return err
			})
		}
		return group.Wait()
	}
	err := runAll(max(1, min(runtime.GOMAXPROCS(0), int(free.Load()/(2*jobBytes)))))
	if err == nil {
		err = runAll(1)
	}
	var all programs
	for _, j := range jobs {
		all = append(all, *j.into)
	}
	if err != nil {
		all.Close()
		return nil, err
	}
	return all, nil
}

func (j job) run(limits budget.Limits, backend *lanes.Backend) (err error) {
	// A fault here must not end the process from a goroutine that no caller can guard.
	defer func() {
		if fault := recover(); fault != nil {
			err = fmt.Errorf("internal fault in compiling %s: %v", j.name, fault)
		}
	}()
	k, firstScratch, err := j.build(limits)
	if err != nil {
		return err
	}
	compiled, err := backend.Compile(k, firstScratch)
	if err == nil {
		*j.into = program{compiled, j.name}
	}
	return err
}

// place is for programs that run in turn.
func (all programs) place(backend *lanes.Backend) {
	var ring []*lanes.Program
	for _, p := range all {
		ring = append(ring, p.Program)
	}
	backend.Place(ring)
}

func (all programs) bytes() (sum int64) {
	for _, p := range all {
		sum += p.Bytes()
	}
	return sum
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
