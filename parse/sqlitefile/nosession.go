package sqlitefile

import (
	"fmt"
	"io/fs"

	"turnlog/parse"
)

// Choice is a session that could be asked for.
type Choice struct{ ID, Title string }

// NoSessionError says that no session was named, or one that is not in the file.
type NoSessionError struct {
	Key     string
	Choices []Choice
}

// Is lets a session that was deleted count as a file that was deleted.
func (e *NoSessionError) Is(target error) bool { return target == fs.ErrNotExist && e.Key != "" }

func (e *NoSessionError) Error() string {
	const listed = 50
	message := fmt.Sprintf("there is no session %q in this file", e.Key)
	if e.Key == "" {
		message = "this is a database of sessions"
	}
	if len(e.Choices) > 0 {
		message += "; give --session with one of these ids:"
	} else if e.Key == "" {
		message += ", so one of them has to be chosen with --session"
	}
	for _, c := range e.Choices[:min(listed, len(e.Choices))] {
		message += "\n  " + parse.JoinPresent("  ", parse.Excerpt(c.ID, 60), parse.Excerpt(c.Title, 60))
	}
	if more := len(e.Choices) - listed; more > 0 {
		message += fmt.Sprintf("\n  and %d older ones", more)
	}
	return message
}
