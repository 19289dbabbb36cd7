package opencode

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"turnlog/parse"
	"turnlog/parse/lazyjson"
	"turnlog/parse/sqlitefile"
)

// assemble puts one session's rows together, in whatever order they come.
func assemble(rows []sqlitefile.Row, b *parse.Builder) *transcript {
	t := &transcript{generation: tables1}
	byID := map[string]*message{}
	var parts []sqlitefile.Row
	for _, r := range rows {
		t.id = cmp.Or(t.id, r.Clone("session_id"))
		switch r.Table {
		case "session", "session_v2":
			t.describe(r)
		case "message", "session_message":
			m := t.addMessage(r, b)
			byID[m.id] = m
		case "part":
			parts = append(parts, r)
		default:
			if p := dataOf(r, b); p.Raw != "" {
				t.unattached = append(t.unattached, p)
			}
		}
		if r.Table == "session_v2" || r.Table == "session_message" {
			t.generation = tables2
		}
	}

	slices.SortStableFunc(parts, func(a, b sqlitefile.Row) int { return strings.Compare(a.Text("id"), b.Text("id")) })
	for _, r := range parts {
		switch p, m := dataOf(r, b), byID[r.Text("message_id")]; {
		case p.Raw == "":
		case m == nil:
			t.unattached = append(t.unattached, p)
		default:
			m.parts = append(m.parts, p)
		}
	}
	return t
}

func (t *transcript) describe(session sqlitefile.Row) {
	t.id, t.parent, t.forkedFrom = session.Clone("id"), session.Clone("parent_id"), session.Clone("fork_session_id")
	t.directory, t.title, t.version = session.Clone("directory"), session.Text("title"), session.Text("version")
	if t.permission = session.Get("permission"); t.permission.IsString() {
		t.permission = lazyjson.Embedded(t.permission.Text())
	}
	t.created, t.revert, t.slug = session.Get("time_created"), session.Object("revert"), session.Clone("slug")
}

func (t *transcript) addMessage(r sqlitefile.Row, b *parse.Builder) *message {
	m := newMessage(r.Text("id"), dataOf(r, b))
	if r.Table == "session_message" {
		m.role, m.order = r.Text("type"), r.Get("seq").Int()
	} else {
		m.role, m.order = m.Text("role"), cmp.Or(r.Get("time_created").Int(), m.created().Int())
	}
	t.messages = append(t.messages, m)
	return m
}

// dataOf returns a row's "data". Its Raw is empty if the column is damaged.
func dataOf(r sqlitefile.Row, b *parse.Builder) part {
	data := r.Get("data")
	if !data.IsObject() {
		name := cmp.Or(r.Text("id"), r.Text("message_id"))
		b.Broken(r.Line, fmt.Sprintf("%s %s: its data is %v", parse.Excerpt(r.Table, 40), parse.Excerpt(name, 60), errNotObject))
		return newPart("")
	}
	return newPart(data)
}
