package blame

// lineList is a text whose lines can be found by content, added and taken out, each
// in constant time.
type lineList struct {
	end      *node // follows the last line and precedes the first
	byKey    map[string][]*node
	original int // how many lines it began with
	scanned  int // lines searched for fragments so far
}

// node is a line of a list.
type node struct {
	key        string
	weight     int
	prev, next *node // nil while it is in no list
	slot       int   // in lineList.byKey
	repeated   bool  // the text to blame has it more than once
	closer     *node // of the block that it opens

	author int
	claim  claim
	// was is the line that this one was before it moved, and whose author it has.
	was   *node
	moved bool // some line was this one
}

// claim says why an author is not final, so that an older edit may take the line.
type claim int

const (
	unclaimed   claim = iota
	lone              // found without any of its neighbours
	overwritten       // written over text that is not known
)

func newNodes(lines []diffLine) []*node {
	nodes := make([]*node, len(lines))
	for i, l := range lines {
		nodes[i] = &node{key: l.key, weight: l.weight, author: Nobody}
	}
	for closer, opener := range openersOf(lines) {
		nodes[opener].closer = nodes[closer]
	}
	return nodes
}

// newGap returns a node that matches no line, since keys hold no spaces.
func newGap() *node { return &node{key: " "} }

func newLineList() *lineList {
	end := newGap()
	end.prev, end.next = end, end
	return &lineList{end: end, byKey: map[string][]*node{}}
}

func (s *lineList) insert(n, before *node) {
	n.prev, n.next = before.prev, before
	n.prev.next, before.prev = n, n
	n.slot = len(s.byKey[n.key])
	s.byKey[n.key] = append(s.byKey[n.key], n)
}

// appendAfterGap adds lines at the end, with no neighbours but each other.
func (s *lineList) appendAfterGap(nodes []*node) {
	s.insert(newGap(), s.end)
	for _, n := range nodes {
		s.insert(n, s.end)
	}
}

func (s *lineList) remove(n *node) {
	n.prev.next, n.next.prev = n.next, n.prev
	n.prev, n.next = nil, nil
	alike := s.byKey[n.key]
	last := alike[len(alike)-1]
	alike[n.slot], last.slot = last, n.slot
	s.byKey[n.key] = alike[:len(alike)-1]
}

// source follows a line back through its moves.
func (n *node) source() *node {
	for n.was != nil {
		n = n.was
	}
	return n
}
