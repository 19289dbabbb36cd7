package cursor

import (
	"cmp"
	"slices"
	"strings"

	"turnlog/parse"
	"turnlog/parse/lazyjson"
)

// todo is an entry of the agent's list.
type todo struct{ id, text, status string }

// updateTodos returns the whole list after a call. One that merges names only the entries that change, and may leave out their text.
func (c *conversation) updateTodos(entries lazyjson.Value, merge bool) (plan []parse.Step) {
	if !merge {
		c.todos = nil
	}
	for _, entry := range entries.Objects() {
		next := todo{entry.Clone("id"), entry.Clone("content"), strings.TrimPrefix(strings.ToLower(entry.Clone("status")), "todo_status_")}
		if i := slices.IndexFunc(c.todos, func(t todo) bool { return t.id == next.id }); i >= 0 && merge {
			c.todos[i] = todo{next.id, cmp.Or(next.text, c.todos[i].text), cmp.Or(next.status, c.todos[i].status)}
		} else {
			c.todos = append(c.todos, next)
		}
	}
	for _, t := range c.todos {
		if t.status != "cancelled" {
			plan = append(plan, parse.NewStep(cmp.Or(t.text, t.id), t.status))
		}
	}
	return plan
}
