package ground

import (
	"container/heap"

	"throng/reasoner/internal/gdl"
)

// saturate applies rules until none derives anything new. Cheap rules go first,
// so that counters run out before a costly rule looks at them.
func (g *grounder) saturate(rules []*rule) {
	var queue ruleQueue
	for _, r := range rules {
		for _, c := range r.body {
			if c.test == gdl.Holds {
				c.view.of.readers = append(c.view.of.readers, r)
			}
		}
		queue.add(r)
	}
	for len(queue) > 0 && g.Work(1) {
		r := heap.Pop(&queue).(*rule)
		r.queued = false
		known := r.head.rows
		g.advance(r)
		if r.head.rows > known {
			for _, reader := range r.head.readers {
				queue.add(reader)
			}
			g.Work(len(r.head.readers))
		}
	}
}

// advance draws the consequences of the rows that a rule has not yet seen.
func (g *grounder) advance(r *rule) {
	if r.cost > costlyRule && !r.head.static {
		g.separate(r)
	}
	var factors []*factor
	var grown, firstNew []int
	newShare := 0.0
	for i := range r.body {
		c := &r.body[i]
		if c.view != nil {
			g.refresh(c.view)
		}
		if c.test == gdl.Holds && c.view.rows == 0 {
			return
		}
	}
	for i := range r.body {
		c := &r.body[i]
		if c.test == gdl.Fails && !c.view.of.static {
			continue
		}
		if c.test == gdl.Holds && c.seen < c.view.rows {
			grown, firstNew = append(grown, len(factors)), append(firstNew, c.seen)
			// Even a few new rows cost a fair part of a whole evaluation.
			newShare += 0.2 + float64(c.view.rows-c.seen)/float64(c.view.rows)
			c.seen = c.view.rows
		}
		factors = append(factors, c.factor())
	}
	if r.evaluated && len(grown) == 0 {
		return
	}
	start := g.Steps()
	if !r.evaluated || newShare >= 1 {
		g.evaluate(r, factors, false)
	} else {
		for i, at := range grown {
			f := factors[at]
			whole := f.table
			f.table = g.since(whole, firstNew[i])
			g.evaluate(r, factors, false)
			f.table = whole
		}
	}
	r.evaluated, r.cost = true, g.Steps()-start
}

func (c *condition) factor() *factor {
	if c.view == nil {
		return &factor{test: c.test, sides: c.sides, vars: c.vars}
	}
	return &factor{test: c.test, table: c.view.table, vars: c.vars, first: c.view.of.first, source: c.view.source}
}

type ruleQueue []*rule

func (q *ruleQueue) add(r *rule) {
	if !r.queued {
		r.queued = true
		heap.Push(q, r)
	}
}

func (q ruleQueue) Len() int           { return len(q) }
func (q ruleQueue) Less(i, j int) bool { return q[i].cost < q[j].cost }
func (q ruleQueue) Swap(i, j int)      { q[i], q[j] = q[j], q[i] }
func (q *ruleQueue) Push(r any)        { *q = append(*q, r.(*rule)) }

func (q *ruleQueue) Pop() any {
	last := (*q)[len(*q)-1]
	*q = (*q)[:len(*q)-1]
	return last
}
