package index

import (
	"maps"
	"slices"
	"sync"

	"turnlog/parse"
	"turnlog/search/catalog"
	"turnlog/search/postings"
	"turnlog/search/query"
	"turnlog/search/store"
)

// givenTitles are those that the person gave, which are searched in place of the
// sessions' own. They are no part of the index on the disk, and are indexed in
// memory when a search first needs them.
type givenTitles struct {
	annotations map[string]catalog.Annotation
	keys        []string // of the renamed sessions, in the order of the segment's blocks
	segment     func() (postings.Segment, error)
}

// updated returns t itself, which may be nil, if it is of these annotations.
func (t *givenTitles) updated(annotations map[string]catalog.Annotation) *givenTitles {
	if t != nil && maps.Equal(t.annotations, annotations) {
		return t
	}
	t = &givenTitles{annotations: annotations}
	t.keys = slices.DeleteFunc(slices.Collect(maps.Keys(annotations)), func(key string) bool { return annotations[key].Title == "" })
	t.segment = sync.OnceValues(func() (postings.Segment, error) {
		var batch postings.Batch
		var ids store.IDs
		terms := tokenizer{part: Messages}
		for i, key := range t.keys {
			ids.List = append(ids.List, uint32(i+1))
			title := NewSubstitute([]parse.Item{titleItem(annotations[key].Title)})
			if err := terms.add(&batch, ids.List[i], title.block.packed[Messages]); err != nil {
				return postings.Segment{}, err
			}
		}
		return postings.InMemory(&batch, ids)
	})
	return t
}

func titleItem(title string) parse.Item { return parse.Item{Type: query.Title, Content: title} }

// slotsIn returns the slot that each title counts for, or -1 if its session is gone or has no turns.
func (t *givenTitles) slotsIn(c *catalog.Snapshot, slots *Slots) []int32 {
	found := slices.Repeat([]int32{-1}, len(t.keys))
	for i, key := range t.keys {
		if s := c.Session(key); s != nil && len(s.Outline) > 0 {
			first, _ := slots.Range(slots.Number(s))
			found[i] = int32(first) + int32(s.TitleTurn())
		}
	}
	return found
}
