package views

import (
	"fmt"
	"math/rand/v2"
	"reflect"
	"slices"
	"testing"
	"time"

	"turnlog/parse"
	"turnlog/search/catalog"
)

func TestAnUpdatedCalendarEqualsAFreshOne(t *testing.T) {
	random, all := rand.New(rand.NewPCG(1, 2)), catalog.NewBuilder(0)
	id := func() string { return fmt.Sprint("s", random.IntN(12)) }
	sometimes := func() string { return []string{id(), "", ""}[random.IntN(3)] }
	var updated *Calendar
	for step := range 1000 {
		s := catalog.NewSession(&parse.Session{
			ID: id(), Agent: fmt.Sprint(random.IntN(3)), Parent: sometimes(), Continues: sometimes(),
			StartedAt: time.Unix(1e9+random.Int64N(4e5), 0), Scripted: random.IntN(5) > 0, Unlisted: random.IntN(8) == 0,
		}, nil, catalog.Source{})
		s.AgentLabel = s.Agent
		for _, old := range slices.Clone(all.Added(s.ID)) {
			all.Remove(old)
		}
		if random.IntN(5) > 0 {
			all.Add(s)
		}
		all.SetOverlay(catalog.Overlay{Annotations: map[string]catalog.Annotation{sometimes(): {Hidden: true}}})
		updated = NewCalendar(all.Snapshot(), updated)
		fresh := NewCalendar(all.Snapshot(), nil)
		if !slices.Equal(updated.byStart, fresh.byStart) || !reflect.DeepEqual(updated.Years, fresh.Years) {
			t.Fatalf("after step %d the updated calendar differs from a fresh one", step)
		}
		for _, e := range fresh.byStart {
			if day := updated.Branch(e.session.StartDate()); e.top == e.session && !e.hidden && (day == nil || !slices.Contains(day.Sessions, e.session)) {
				t.Fatalf("after step %d, %s is not under its day", step, e.session.Key)
			}
		}
	}
}
