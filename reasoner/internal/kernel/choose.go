package kernel

import (
	"slices"

	"throng/internal/circuit"
	"throng/reasoner/internal/lanes"
)

// A move is chosen with gates alone. The legal moves of each row of a grid are
// counted, and the counts summed up a tree. A random rank below the total leads
// down the tree to a row; what is left of it is the rank of a column in that row.

// sumTree holds the counts of a range of rows.
type sumTree struct {
	sum         number
	left, right *sumTree
	item        int
}

// sumTree adds up items first to end-1.
func (k arithmetic) sumTree(first, end int, item func(int) number) *sumTree {
	if end-first == 1 {
		return &sumTree{sum: item(first), item: first}
	}
	middle := (first + end) / 2
	left, right := k.sumTree(first, middle, item), k.sumTree(middle, end, item)
	return &sumTree{sum: k.add(left.sum, right.sum), left: left, right: right}
}

// descend marks, in the enabled lanes, the item that a rank falls in, and
// returns the rank within that item.
func (k arithmetic) descend(root *sumTree, rank number, enabled lanes.Bit, chosen []lanes.Bit) number {
	// A branch is taken where both hold. Their conjunction waits until it is needed, to spare a load.
	type branch struct {
		*sumTree
		parent, side lanes.Bit
	}
	maxInLeaves := 0
	for level := []branch{{root, enabled, lanes.True}}; ; {
		var below []branch
		// A lane that has reached its leaf sees a left count of 0, and keeps its rank.
		most, left := 0, number{make([]lanes.Bit, len(root.sum.bits)), 0}
		for _, b := range level {
			taken := k.And(b.parent, b.side)
			if b.left == nil {
				chosen[b.item], maxInLeaves = taken, max(maxInLeaves, b.sum.most)
				continue
			}
			below = append(below, branch{sumTree: b.left, parent: taken}, branch{sumTree: b.right, parent: taken})
			most, left.most = max(most, b.sum.most), max(left.most, b.left.sum.most)
			if b.sumTree == root {
				taken = lanes.True
			}
			for i, bit := range b.left.sum.bits {
				left.bits[i] = k.Or(left.bits[i], k.And(taken, bit))
			}
		}
		if rank = rank.atMost(max(most, maxInLeaves) - 1); below == nil {
			return rank
		}
		var right lanes.Bit
		rank, right = k.reduce(rank, left.atMost(left.most))
		for i := 0; i < len(below); i += 2 {
			below[i].side, below[i+1].side = right.Not(), right
		}
		level = below
	}
}

// chooser picks one role's move.
type chooser struct {
	arithmetic
	// Grid is nil unless there are several moves.
	*Grid
	census census
	bit    func(circuit.Wire) lanes.Bit

	tree          *sumTree
	rows, columns []lanes.Bit
}

// total counts the legal moves.
func (c *chooser) total() number {
	if c.tree == nil {
		for row := len(slices.Concat(c.census.leaves...)); row < len(c.census.rows); row++ {
			c.census.leaves = append(c.census.leaves, []int{row})
		}
		c.tree = c.sumTree(0, len(c.census.leaves), c.countLeaf)
	}
	return c.tree.sum
}

// countLeaf needs no adder, since all its rows but one count 0.
func (c *chooser) countLeaf(leaf int) (count number) {
	for _, row := range c.census.leaves[leaf] {
		count = c.either(count, c.countRow(row))
	}
	return count
}

func (c *chooser) countRow(row int) number {
	counter := counter{arithmetic: c.arithmetic}
	for _, w := range c.census.rows[row].terms {
		counter.count(c.bit(w))
	}
	return c.only(counter.total(), c.bit(c.census.rows[row].guard))
}

// fewRows are worth a gate each for the way down not to wait until it is known which lanes are enabled.
const fewRows = 12

// choose sets one of rows and one of columns in the enabled lanes, and none elsewhere. Each rank
// below the total leads to a legal move of its own. Columns that facts tell apart are set together.
func (c *chooser) choose(enabled lanes.Bit, rank number) {
	c.rows, c.columns = make([]lanes.Bit, len(c.Rows)), make([]lanes.Bit, c.Columns)
	if len(c.Rows) == 1 {
		c.rows[0] = enabled
		c.nth(rank, c.gather([]lanes.Bit{lanes.True}), enabled, c.columns)
		return
	}
	leaves := make([]lanes.Bit, len(c.census.leaves))
	if len(leaves) <= fewRows {
		rank = c.descend(c.tree, rank, lanes.True, leaves)
		leaves = c.only(number{bits: leaves}, enabled).bits
	} else {
		rank = c.descend(c.tree, rank, enabled, leaves)
	}
	for i, rows := range c.census.leaves {
		for _, row := range rows {
			if c.rows[row] = leaves[i]; len(rows) > 1 {
				c.rows[row] = c.And(leaves[i], c.bit(c.census.rows[row].guard))
			}
		}
	}
	c.chooseColumn(enabled, rank)
}

func (c *chooser) chooseColumn(enabled lanes.Bit, rank number) {
	switch {
	case c.census.columns == nil:
		c.nth(rank, c.gather(c.rows), enabled, c.columns)
	case c.census.groups == nil:
		c.nth(rank, func(column int) lanes.Bit { return c.bit(c.census.columns[column]) }, enabled, c.columns)
	default:
		groups := make([]lanes.Bit, len(c.census.groups))
		c.nth(rank, c.anyInGroup, enabled, groups)
		for i, group := range c.census.groups {
			for _, column := range group.columns {
				if c.columns[column] = groups[i]; len(group.columns) > 1 && group.tells == nil {
					c.columns[column] = c.And(groups[i], c.bit(c.census.columns[column]))
				}
			}
		}
	}
}

func (c *chooser) anyInGroup(group int) (any lanes.Bit) {
	for _, column := range c.census.groups[group].columns {
		any = c.Or(any, c.bit(c.census.columns[column]))
	}
	return any
}

// columnBlock is how many columns are gathered at a time; they stay in registers.
const columnBlock = 12

// gather returns a function that tells whether each column in turn is legal in the chosen row.
func (c *chooser) gather(rows []lanes.Bit) func(column int) lanes.Bit {
	type placed struct {
		row, column int
		legal       circuit.Wire
	}
	blocks := make([][]placed, c.Columns/columnBlock+1)
	for row, cells := range c.Rows {
		for i, cell := range cells {
			block := &blocks[cell.Column/columnBlock]
			*block = append(*block, placed{row, cell.Column, c.census.rows[row].cells[i]})
		}
	}
	legal := make([]lanes.Bit, c.Columns)
	return func(column int) lanes.Bit {
		if column%columnBlock == 0 {
			for _, p := range blocks[column/columnBlock] {
				legal[p.column] = c.Or(legal[p.column], c.And(rows[p.row], c.bit(p.legal)))
			}
		}
		return legal[column]
	}
}
