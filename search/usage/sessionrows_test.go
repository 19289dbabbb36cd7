package usage

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"testing"

	"turnlog/search/catalog"
	"turnlog/search/projects"
)

func TestTheCostliestSessionsAreThoseThatSortingGives(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	for wanted := range 20 {
		rows, sums := sessionRows{wanted: wanted, shared: map[*catalog.Session]*Totals{}}, map[string]*Row{}
		add := func(s *catalog.Session, sharesRow bool) {
			cost := float64(random.IntN(5))
			rows.totals(&run{top: s, sharesRow: sharesRow}).Cost.Value += cost
			sums[s.Key].Cost.Value += cost
		}
		var parents []*catalog.Session
		for n := range 100 {
			s := &catalog.Session{Key: fmt.Sprint("s", n), Membership: projects.None}
			sums[s.Key] = &Row{Name: s.Key}
			if n%10 == 0 {
				parents = append(parents, s)
			}
			add(s, n%10 == 0)
			add(s, n%10 == 0)
			add(parents[random.IntN(len(parents))], true)
		}
		var want []*Row
		for _, row := range sums {
			want = append(want, row)
		}
		slices.SortFunc(want, byCost)
		same := func(got Row, want *Row) bool { return got.Name == want.Name && got.Cost.Value == want.Cost.Value }
		if got := rows.costliest(); !slices.EqualFunc(got, want[:wanted], same) || rows.count != 100 {
			t.Errorf("the first %d of %d are %v", wanted, rows.count, got)
		}
	}
}
