package blame

import (
	"container/heap"
	"slices"
)

// run is a range of lines that stand in the same order in a list.
type run struct {
	from     int // the first of the lines
	nodes    []*node
	weight   int
	nonBlank int
	// vacated says that this is where the lines moved from, which loses a tie with where they went.
	vacated bool
}

func newRun(from int, nodes []*node) run {
	r := run{from: from, nodes: nodes}
	for _, n := range nodes {
		r.weight, r.nonBlank = r.weight+n.weight, r.nonBlank+min(1, len(n.key))
	}
	return r
}

// lead counts the trivial lines that a run begins with. They are more often the
// tail of what stands above, so the run gets them only if no other wants them.
func (r run) lead() int {
	return max(0, slices.IndexFunc(r.nodes, func(n *node) bool { return n.weight > 0 }))
}

func (r run) score() int {
	score := r.weight + 2*r.nonBlank + len(r.nodes)
	if r.vacated {
		return score - 1
	}
	return score
}

// A line that a list has more often than this is found only through its
// neighbours, which keeps the work in proportion to the number of lines.
const maxEqualLines = 32

// runs returns every longest run of these lines.
func (s *lineList) runs(lines []line) (found []run) {
	type pair struct {
		line int
		node *node
	}
	reached := map[pair]bool{}
	for i, l := range lines {
		alike := s.byKey[l.key]
		if l.key == "" || len(alike) > maxEqualLines {
			continue
		}
		for _, n := range alike {
			if reached[pair{i, n}] {
				continue
			}
			from := i
			for from > 0 && lines[from-1].key == n.prev.key {
				from, n = from-1, n.prev
			}
			var nodes []*node
			vacated := false
			for j := from; j < len(lines) && lines[j].key == n.key; j, n = j+1, n.next {
				nodes, reached[pair{j, n}] = append(nodes, n), true
				vacated = vacated || lines[j].was == n
			}
			found = append(found, newRun(from, nodes))
			found[len(found)-1].vacated = vacated
		}
	}
	return found
}

// choose pairs lines with nodes, the best runs first, and returns the runs that
// it used. With unique, lines that fit two places equally well get neither.
func choose(candidates []run, accept func(run) bool, unique bool) (chosen []run) {
	queue := runQueue(candidates)
	heap.Init(&queue)
	lineUsed, nodeUsed := map[int]bool{}, map[*node]bool{}
	freeParts := func(r run) (parts []run) {
		for start, i := 0, 0; i <= len(r.nodes); i++ {
			if i == len(r.nodes) || lineUsed[r.from+i] || nodeUsed[r.nodes[i]] {
				if i > start {
					parts = append(parts, newRun(r.from+start, r.nodes[start:i]))
				}
				start = i + 1
			}
		}
		return parts
	}
	// next returns the best run that is wholly free, if it scores enough.
	next := func(least int, wanted func(run) bool) (run, bool) {
		for len(queue) > 0 && queue[0].score() >= least && wanted(queue[0]) {
			r := heap.Pop(&queue).(run)
			parts := freeParts(r)
			if len(parts) == 1 && len(parts[0].nodes) == len(r.nodes) {
				return r, true
			}
			for _, part := range parts {
				heap.Push(&queue, part)
			}
		}
		return run{}, false
	}
	for {
		r, found := next(0, func(run) bool { return true })
		if !found {
			break
		}
		if !accept(r) {
			continue
		}
		tied := false
		if unique {
			_, tied = next(r.score(), func(rival run) bool { return rival.from == r.from })
		}
		for i := r.lead(); i < len(r.nodes); i++ {
			lineUsed[r.from+i], nodeUsed[r.nodes[i]] = true, !tied
		}
		if !tied {
			chosen = append(chosen, r)
		}
	}
	for k, r := range chosen {
		i := r.lead()
		for ; i > 0 && !lineUsed[r.from+i-1] && !nodeUsed[r.nodes[i-1]]; i-- {
			lineUsed[r.from+i-1], nodeUsed[r.nodes[i-1]] = true, true
		}
		chosen[k] = newRun(r.from+i, r.nodes[i:])
	}
	return chosen
}

// runQueue is a heap with the best run on top.
type runQueue []run

func (q runQueue) Len() int      { return len(q) }
func (q runQueue) Swap(i, j int) { q[i], q[j] = q[j], q[i] }
func (q *runQueue) Push(r any)   { *q = append(*q, r.(run)) }

func (q runQueue) Less(i, j int) bool {
	a, b := q[i].score(), q[j].score()
	return a > b || a == b && q[i].from < q[j].from
}

func (q *runQueue) Pop() any {
	last := (*q)[len(*q)-1]
	*q = (*q)[:len(*q)-1]
	return last
}
