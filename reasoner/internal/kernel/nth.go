package kernel

import "throng/reasoner/internal/lanes"

// To find the true item that has a given rank, the items are added to a counter that starts at
// the rank's inverse. Just one carry ever leaves its top, and that is traced back to the item that
// caused it. Each digit takes what it adds two at a time, so an item costs seven gates in all.

// token is an item, or a carry out of a digit.
type token struct {
	set lanes.Bit
	// A carry has one or two causes. Where late holds, it was the second that set it off.
	first, second *token
	late          lanes.Bit
	item          int
}

type overflow struct {
	arithmetic
	digits []lanes.Bit
	// waiting holds for each digit a token that it has yet to add, and out those that left the top.
	waiting, out []*token
}

// nth marks, in the enabled lanes, the item that has as many true ones before it as the rank
// says. The rank's bound must be that of the true items, less one.
func (k arithmetic) nth(rank number, item func(int) lanes.Bit, enabled lanes.Bit, chosen []lanes.Bit) {
	o := overflow{arithmetic: k, waiting: make([]*token, len(rank.bits))}
	for _, b := range rank.bits {
		o.digits = append(o.digits, b.Not())
	}
	for i := range chosen {
		o.push(&token{set: item(i), item: i}, 0)
	}
	for digit := range o.waiting {
		if last := o.waiting[digit]; last != nil {
			o.push(&token{set: k.And(o.digits[digit], last.set), first: last}, digit+1)
		}
	}
	for _, t := range o.out {
		o.trace(t, k.And(t.set, enabled), chosen)
	}
}

func (o *overflow) push(t *token, digit int) {
	if digit == len(o.digits) {
		o.out = append(o.out, t)
		return
	}
	first := o.waiting[digit]
	if o.waiting[digit] = t; first == nil {
		return
	}
	carry := &token{first: first, second: t, late: o.Xor(o.digits[digit], first.set)}
	o.digits[digit], carry.set = o.fullAdder(o.digits[digit], first.set, t.set)
	o.waiting[digit] = nil
	o.push(carry, digit+1)
}

func (o *overflow) trace(t *token, caused lanes.Bit, chosen []lanes.Bit) {
	switch {
	case t.first == nil:
		chosen[t.item] = caused
	case t.second == nil:
		o.trace(t.first, caused, chosen)
	default:
		first, second := o.And(caused, t.late.Not()), o.And(caused, t.late)
		o.trace(t.first, first, chosen)
		o.trace(t.second, second, chosen)
	}
}
