package mcp

import (
	"fmt"
	"slices"

	"turnlog/search/catalog"
	"turnlog/views/display"
)

// ListArgs are the arguments of list_sessions.
type ListArgs struct {
	Paging
	SubAgents bool `json:"sub_agents,omitempty" jsonschema:"Also list the sessions of sub-agents."`
}

func (a *answerer) list(args ListArgs) (string, error) {
	sessions := slices.DeleteFunc(slices.Clone(a.lib.Snapshot().Sessions()), func(s *catalog.Session) bool {
		return !a.visible.holds(s) || s.Hidden || s.Parent != "" && !args.SubAgents
	})
	p := a.newPage(args.Budget, "Sessions of %s, the most recently active first: %d in all.", a.Scope, len(sessions))
	return p.list(args.Paging, "There are none.", func(i int) (string, error) {
		if i >= len(sessions) {
			return "", nil
		}
		s := sessions[i]
		m, err := a.masked(s)
		if err != nil {
			return "", err
		}
		facts := fmt.Sprintf("turns: %d, last active %s", s.Prompts(), display.Timestamp(s.UpdatedAt))
		if m.facts.Branch != "" {
			facts += ", on branch " + named(m.facts.Branch)
		}
		if planner := a.lib.Snapshot().ByID(s.Continues); planner != nil && a.visible.holds(planner) {
			facts += ", carries out the plan of session " + planner.Key
		}
		return fmt.Sprintf("%s\n%s\n%s\n", a.about(m), facts, a.Site+s.URL()), nil
	})
}
