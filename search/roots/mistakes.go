package roots

import "strings"

// Field is a kind of setting.
type Field int

const (
	SessionsRootField Field = iota
	RootField
	NameField
)

// Mistake is one value of a Change that cannot be used.
type Mistake struct {
	Field Field
	Dir   string // the path, as by Setup.TypedPath, that it is or that it names
	Err   error
}

// Mistakes is the refusal of a Change. It has them all, so that a form can mark each.
type Mistakes []Mistake

func (m Mistakes) Error() string {
	var messages []string
	for _, mistake := range m {
		messages = append(messages, mistake.Err.Error())
	}
	return strings.Join(messages, "; ")
}

func (m Mistakes) Unwrap() error { return ErrBadRoot }
