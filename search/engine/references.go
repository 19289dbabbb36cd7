package engine

import (
	"turnlog/parse"
	"turnlog/search/index"
)

// findMakers notes the turns that made the commits and pull requests that the query's
// text names. They match without having the words: git prints only the start of a hash.
func (p *planner) findMakers() error {
	p.makers = p.none()
	for _, reference := range p.query.References {
		turns, err := p.filter(reference)
		if err != nil {
			return err
		}
		p.makers.InPlaceUnion(turns)
	}
	return nil
}

// maker returns the item of a turn that made one of them, or nil.
func (v *verifier) maker(slot uint) (found *parse.Item) {
	for _, part := range index.Parts {
		if !v.makers.Test(slot) {
			break
		}
		items := v.items(slot, part)
		for i := range items {
			if v.query.Made(&items[i]) && (found == nil || items[i].Seq < found.Seq) {
				found = &items[i]
			}
		}
	}
	return found
}
