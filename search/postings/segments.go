package postings

import (
	"bytes"
	"context"
	"encoding/binary"
	"maps"
	"runtime"
	"slices"

	"github.com/blevesearch/bleve/v2/document"
	index "github.com/blevesearch/bleve_index_api"
	zap "github.com/blevesearch/zapx/v17"
	"golang.org/x/sync/errgroup"

	"turnlog/search/store"
)

// Bleve takes about a kilobyte for each term of a segment that it builds, and eight
// bytes for each position. So a load is cut into segments of at most these sizes.
const segmentTerms, segmentPositionBytes = 12_000, 500_000

// Bleve sizes a new segment's buffer for a hundred documents or more, each like
// those of the last segment. After one large document, that is gigabytes.
func init() { zap.NewSegmentBufferAvgBytesPerDocFactor = 0 }

// segmentPlan is the part of a load that becomes one segment.
type segmentPlan struct {
	number uint32
	terms  []plannedTerm
	blocks []block
}

type plannedTerm struct {
	field     string
	text      []byte
	positions []byte
}

// takePlans empties the load of what is not in Bleve yet, and returns at least one plan.
// Terms go in order, since neighbours share the most in a dictionary. Blocks are spread
// evenly, since Bleve judges a segment's size by its documents when it plans merges.
func (l *Load) takePlans() []*segmentPlan {
	plans, size := []*segmentPlan{{}}, 0
	for _, name := range slices.Sorted(maps.Keys(l.fields)) {
		f := l.fields[name]
		order := make([]int32, len(f.lists))
		for term := range order {
			order[term] = int32(term)
		}
		slices.SortFunc(order, func(a, b int32) int { return bytes.Compare(f.terms.Term(int(a)), f.terms.Term(int(b))) })
		for _, term := range order {
			if len(plans[len(plans)-1].terms) == segmentTerms || size >= segmentPositionBytes {
				plans, size = append(plans, new(segmentPlan)), 0
			}
			last, positions := plans[len(plans)-1], f.lists[term].positions
			last.terms, size = append(last.terms, plannedTerm{name, f.terms.Term(int(term)), positions}), size+len(positions)
		}
	}
	for i, plan := range plans {
		l.written++
		plan.number, plan.blocks = l.written, slices.Clone(l.ended[i*len(l.ended)/len(plans):(i+1)*len(l.ended)/len(plans)])
	}
	l.fields, l.ended, l.bytes = nil, nil, 0
	return plans
}

// takeDocuments empties the plan.
func (p *segmentPlan) takeDocuments(serial uint64) []*document.Document {
	terms := newDocument(termsDocument, serial, p.number)
	documents, freqs := []*document.Document{terms}, make([]index.TokenFreq, len(p.terms))
	var field *analysed
	for i, term := range p.terms {
		if field == nil || field.name != term.field {
			field = &analysed{name: term.field, terms: make(index.TokenFrequencies, len(p.terms)-i)}
			terms.AddField(field)
		}
		numbers := make([]uint64, 0, len(term.positions))
		for rest := term.positions; len(rest) > 0; {
			number, size := binary.Uvarint(rest)
			numbers, rest = append(numbers, number), rest[size:]
		}
		setPositions(&freqs[i], numbers)
		field.terms[string(term.text)] = &freqs[i]
	}
	for _, b := range p.blocks {
		own := newDocument(blockDocument, 0, b.id)
		if documents = append(documents, own); b.joins != nil {
			own.AddField(&analysed{name: joinsField, stored: b.joins})
		}
	}
	*p = segmentPlan{}
	return documents
}

// write builds segments on several cores. A commit goes with the last, once the others are on the disk.
func (l *Load) write(ctx context.Context, commit bool) (err error) {
	defer store.Guard(&err)()
	defer l.into.holdMerges()()
	plans := l.takePlans()
	group, failed := errgroup.WithContext(ctx)
	group.SetLimit(min(runtime.GOMAXPROCS(0)+1, 8)) // one more, since each also waits for the disk
	for _, plan := range plans[1:] {
		group.Go(func() (err error) {
			defer store.Guard(&err)()
			if failed.Err() != nil {
				return failed.Err()
			}
			return l.into.write(plan.takeDocuments(l.serial), nil)
		})
	}
	if err := group.Wait(); err != nil {
		return err
	}
	documents := plans[0].takeDocuments(l.serial)
	switch {
	case !commit:
		return l.into.write(documents, nil)
	case len(l.blocks) == 0:
		return l.into.write(nil, l.replaces)
	}
	return l.into.write(append(documents, newDocument(loadDocument, l.serial, l.blocks...)), l.replaces)
}

// InMemory returns a reader of a load that belongs to no Index. It names blocks by their ordinals among ids.
func InMemory(l *Load, ids store.IDs) (*Reader, error) {
	all := []*document.Document{newDocument(loadDocument, l.serial, l.blocks...)}
	for _, plan := range l.takePlans() {
		all = append(all, plan.takeDocuments(l.serial)...)
	}
	var documents []index.Document
	for _, d := range all {
		d.AddIDField()
		d.VisitFields(index.Field.Analyze)
		documents = append(documents, d)
	}
	built, _, err := new(zap.ZapPlugin).New(documents)
	if err != nil {
		return nil, err
	}
	table, err := newDocumentTable(built, ids)
	if err != nil {
		return nil, err
	}
	return &Reader{segments: []readSegment{{Segment: built, table: table}}, loads: table.loads}, nil
}
