package views

import (
	"testing"
	"time"

	"turnlog/parse"
	"turnlog/search/catalog"
)

func TestEverySessionIsFiledOnce(t *testing.T) {
	sessions := map[string]*catalog.Session{}
	all := catalog.NewBuilder(0)
	for id, parent := range map[string]string{"top": "", "child": "top", "grandchild": "child", "orphan": "gone", "hen": "egg", "egg": "hen", "self": "self"} {
		started := time.Date(2025, 3, 1, 12, 0, 0, 0, time.Local)
		sessions[id] = catalog.NewSession(&parse.Session{ID: id, Parent: parent, StartedAt: started}, nil, catalog.Source{})
		all.Add(sessions[id])
	}
	calendar := NewCalendar(all.Snapshot(), nil)
	if day := calendar.Branch("2025-03-01"); len(day.Sessions) != 5 || calendar.Years[0].Count != 5 {
		t.Errorf("the day has %d sessions and the year %d, want all 5 that are not under top", len(day.Sessions), calendar.Years[0].Count)
	}
	if top := calendar.Top(sessions["grandchild"]); top.Key != "top" || len(calendar.subAgents[top]) != 2 {
		t.Errorf("the grandchild is under %s, which has %d sub-agents", top.Key, len(calendar.subAgents[top]))
	}
}
