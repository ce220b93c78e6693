package budget

import (
	"context"
	"errors"
	"math/rand/v2"
	"slices"
	"testing"
	"time"

	"throng/internal/engine"
)

func TestTheFirstFailureSticks(t *testing.T) {
	m := Limits{Context: t.Context(), Memory: 100}.Meter(2)
	m.Take(50)
	m.Take(-10)
	if m.Take(10); !m.Work(1) {
		t.Fatalf("half of the memory gives %v", m.Err())
	}
	m.Take(1)
	m.Take(-51)
	if m.Fail(errors.New("later")); m.Work(1) || m.Err() != ErrMemory {
		t.Errorf("got %v", m.Err())
	}
}

func TestASortStopsWithItsContext(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	defer cancel()
	m, compared := Limits{Context: ctx}.Meter(1), 0
	slices.SortFunc(rand.New(rand.NewPCG(1, 2)).Perm(100_000), Compare(m, func(a, b int) int {
		cancel()
		compared++
		return a - b
	}))
	if compared > checkEvery || m.Err() != context.Canceled {
		t.Errorf("got %v after %d comparisons", m.Err(), compared)
	}
}

func TestStepsAreLimitedOnlyOncePatienceEnds(t *testing.T) {
	patient := Limits{Context: engine.WithPatience(t.Context(), time.Hour)}
	for ctx, want := range map[context.Context]error{t.Context(): nil, patient.Context: nil, patient.Impatient().Context: ErrSteps} {
		m := Limits{Context: ctx}.Meter(1)
		m.LimitSteps(1)
		if m.Work(2); m.Err() != want {
			t.Errorf("%v: got %v, want %v", ctx, m.Err(), want)
		}
	}
}
