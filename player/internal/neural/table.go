package neural

import "slices"

// A row has a number for each hidden unit. The vector code takes any multiple of 128.
type row = []float32

// A table is rows of one width, one after another.
type table struct {
	all   []float32
	width int
}

func newTable(rows, width int) table { return table{make([]float32, rows*width), width} }

func (t table) row(r int) row { return t.all[r*t.width:][:t.width] }
func (t table) rows() int     { return len(t.all) / t.width }
func (t table) clone() table  { return table{slices.Clone(t.all), t.width} }

// blank returns a table of zeros with the same size.
func (t table) blank() table { return newTable(t.rows(), t.width) }

// moveTowards moves a row a part of the way to another.
func moveTowards(to, from row, part float32) {
	addScaled(to, to, -part)
	addScaled(to, from, part)
}
