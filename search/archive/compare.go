package archive

import (
	"cmp"
	"fmt"
	"hash/crc32"
	"slices"
	"strings"

	"turnlog/parse"
	"turnlog/parse/lazyjson"
	"turnlog/search/catalog"
	"turnlog/search/query"
)

// history is the turns of a session's later versions. It tells what an earlier
// version has that none of them does.
type history struct {
	latest  []*knownTurn
	current map[catalog.Anchor]int // the place of each turn in latest
	// A turn is a version of another if they share one of these. Each leads to their group.
	byAnchor map[catalog.Anchor]*group
	byPrompt map[numberedPrompt]*group
	byTime   map[uint32][]*group
}

// group is the versions of one turn, newest first.
type group struct{ turns []*knownTurn }

func (g *group) anchor() catalog.Anchor { return g.turns[0].anchor }

type numberedPrompt struct {
	id     int
	prompt uint32
}

type knownTurn struct {
	*parse.Turn
	anchor catalog.Anchor
	texts  []text // made on first use
	sums   map[uint32]bool
}

// text is what a reader sees of an item.
type text struct {
	item    *parse.Item
	content string
	sum     uint32
}

func newHistory(latest *parse.Session) *history {
	h := &history{
		current: map[catalog.Anchor]int{}, byAnchor: map[catalog.Anchor]*group{},
		byPrompt: map[numberedPrompt]*group{}, byTime: map[uint32][]*group{},
	}
	for i, anchor := range catalog.Anchors(nil, latest.Turns) {
		h.latest, h.current[anchor] = append(h.latest, &knownTurn{Turn: &latest.Turns[i], anchor: anchor}), i
		h.add(h.latest[i], &group{})
	}
	return h
}

func (h *history) add(t *knownTurn, g *group) {
	g.turns = append(g.turns, t)
	h.byAnchor[t.anchor], h.byPrompt[numberedPrompt{t.ID, t.anchor.Prompt}] = g, g
	// Two groups are enough to tell that a time is not unique.
	if same := h.byTime[t.anchor.Time]; t.anchor.Time != 0 && len(same) < 2 && !slices.Contains(same, g) {
		h.byTime[t.anchor.Time] = append(same, g)
	}
}

// groupOf finds the same turn, or the same prompt sent again in its place, or its
// prompt after an edit that kept the time. Otherwise it returns an empty group.
func (h *history) groupOf(t *knownTurn, timeTells bool) *group {
	g := cmp.Or(h.byAnchor[t.anchor], h.byPrompt[numberedPrompt{t.ID, t.anchor.Prompt}])
	if sameTime := h.byTime[t.anchor.Time]; g == nil && timeTells && len(sameTime) == 1 {
		return sameTime[0]
	}
	return cmp.Or(g, &group{})
}

// lostTurns are the turns of one version that have text which no later one has.
type lostTurns struct {
	turns   []parse.Turn
	anchors []catalog.Anchor
	places  []catalog.Place
	// probes are checksums of the first and the last such text. If one turns up in
	// a later version, the file may have been put back, and the version is compared again.
	probes []uint32
}

// addEarlier compares the version before all those added so far.
func (h *history) addEarlier(earlier *parse.Session) (lost lostTurns) {
	var groups []*group // of the lost turns
	var after catalog.Anchor
	anchors, perTime := catalog.Anchors(nil, earlier.Turns), map[uint32]int{}
	for _, anchor := range anchors {
		perTime[anchor.Time]++ // some formats give every turn one time
	}
	for i, anchor := range anchors {
		t := &knownTurn{Turn: &earlier.Turns[i], anchor: anchor}
		g, place := h.groupOf(t, perTime[anchor.Time] == 1), catalog.Place{Group: anchor, After: after}
		if len(g.turns) > 0 {
			place.Group = g.anchor()
		}
		later := g.turns
		if t.ID > 0 && h.byAnchor[anchor] == nil { // a star may be on this very turn, so it stays even if its text does
			later = nil
		}
		wasProvisional := func(text) bool { return false }
		if i == len(anchors)-1 && (later != nil || t.ID == 0) {
			wasProvisional = h.provisionalIn(t)
		}
		if missing, isLost := t.firstMissing(later, wasProvisional); isLost {
			groups = append(groups, g)
			own := *t.Turn
			own.Items = slices.Clone(own.Items) // so that the other turns can be freed
			lost.turns, lost.anchors, lost.places = append(lost.turns, own), append(lost.anchors, anchor), append(lost.places, place)
			lost.probes = append(lost.probes[:min(1, len(lost.probes))], probe(anchor, missing))
		}
		if _, stays := h.current[place.Group]; stays {
			after = place.Group
		}
	}
	for i := range lost.turns {
		h.add(&knownTurn{Turn: &lost.turns[i], anchor: lost.anchors[i]}, groups[i])
	}
	return lost
}

// provisionalIn returns the test for text that a reader showed only because the
// transcript ended there. That happens all the time while an agent works, and is no loss.
func (h *history) provisionalIn(last *knownTurn) func(text) bool {
	const remarkBytes = 200 // more than a reader's own words about an unfinished call take
	since := h.latest[h.current[last.anchor]:]
	return func(old text) bool {
		return slices.ContainsFunc(since, func(t *knownTurn) bool {
			return slices.ContainsFunc(t.readTexts(), func(now text) bool {
				sameCall := now.item.Type == old.item.Type && now.item.CallID == old.item.CallID
				switch old.item.Type {
				case parse.ToolCall: // its diff, subject and arguments may come with its result
					return sameCall && (containsLines(now.item.Content, old.item.Content) || len(old.item.Content) < remarkBytes && lazyjson.Embedded(old.item.Content) == "")
				case parse.ToolOutput:
					return sameCall && old.item.Failed && len(old.content) < remarkBytes
				case parse.Meta: // a queued prompt, or a notice in place of a call
					return len(old.item.Content) < remarkBytes && t.anchor == last.anchor || containsLines(now.content, old.content)
				}
				return false
			})
		})
	}
}

func probe(anchor catalog.Anchor, sum uint32) uint32 { return anchor.Prompt ^ anchor.Time ^ sum }

// hasAny reports whether the history has the text of one of the probes.
func (h *history) hasAny(probes []uint32) bool {
	for anchor, g := range h.byAnchor {
		for _, t := range g.turns {
			t.readTexts()
			if slices.ContainsFunc(probes, func(p uint32) bool { return t.sums[probe(anchor, p)] }) {
				return true
			}
		}
	}
	return false
}

// firstMissing returns the checksum of the first text that none of the later turns has.
func (t *knownTurn) firstMissing(later []*knownTurn, ignore func(text) bool) (sum uint32, found bool) {
	for _, old := range t.readTexts() {
		if !slices.ContainsFunc(later, func(l *knownTurn) bool { return l.holds(old) }) && !ignore(old) {
			return old.sum, true
		}
	}
	return 0, false
}

// holds allows an item to have grown, as one does while its agent writes it.
func (t *knownTurn) holds(old text) bool {
	texts := t.readTexts()
	return t.sums[old.sum] || slices.ContainsFunc(texts, func(now text) bool {
		return now.item.Type == old.item.Type && now.item.CallID == old.item.CallID && containsLines(now.content, old.content)
	})
}

// containsLines reports whether all lines of part occur in whole, in order.
func containsLines(whole, part string) bool {
	for line := range strings.Lines(part) {
		var found bool
		if _, whole, found = strings.Cut(whole, strings.TrimSpace(line)); !found {
			return false
		}
	}
	return true
}

func (t *knownTurn) readTexts() []text {
	if t.texts != nil {
		return t.texts
	}
	t.texts, t.sums = make([]text, 0, len(t.Items)), make(map[uint32]bool, len(t.Items))
	var passage query.Passage
	for i := range t.Items {
		item := &t.Items[i]
		if item.Type == parse.TokenCount {
			continue
		}
		passage.Set(item)
		content := passage.Text
		for _, image := range item.Images {
			content += fmt.Sprintf("\n[image of %d characters]", len(image.Data)+image.End-image.Start)
		}
		if strings.TrimSpace(content) != "" {
			sum := crc32.ChecksumIEEE([]byte(content))
			t.texts, t.sums[sum] = append(t.texts, text{item, content, sum}), true
		}
	}
	return t.texts
}
