// Package export writes a session, or one item of it, as text to take away:
// XML-like for another model, Markdown for people, JSON for programs. Prepare
// comes first: it picks the turns and items, and masks them.
//
// The page, every export and MCP show the same things under the same toggles.
// toggles.go says which items those are, entry.go what each of them holds, and
// notes.go what is said of the session as a whole.
package export
