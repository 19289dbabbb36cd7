package views

import (
	"fmt"
	"slices"

	"github.com/a-h/templ"
)

// Settings is the form of roots, and what was found in them.
type Settings struct {
	SessionsRoot        string
	SessionsRootMistake string
	Unchosen            string // the sessions root in force, while none is chosen here
	Roots               []RootRow
	Fixed               bool // the roots came from the command line
	Overridden          bool // the environment sets the sessions root
	Note                SettingsNote
	Index               Index
	Keeping             *Keeping // nil in a run that can keep nothing
}

// RootRow is a further root in the form, and why it was refused.
type RootRow struct{ Dir, Name, DirMistake, NameMistake string }

// SettingsNote is what the last request did, or why it did not.
type SettingsNote struct {
	Beside SettingsControl
	Text   string
	Failed bool
	Lands  bool // the page is new, so the browser is to scroll here
}

// SettingsControl is a part of the settings that can be acted on.
type SettingsControl int

const (
	RootsForm SettingsControl = iota + 1
	KeepingSwitch
	IndexButtons
	AccessButtons
)

// firstMistake returns the id of the message at the first refused field, or "".
func (s Settings) firstMistake() string {
	i := slices.IndexFunc(s.Roots, func(row RootRow) bool { return row.DirMistake+row.NameMistake != "" })
	switch {
	case s.SessionsRootMistake != "":
		return sessionsRootMistakeID
	case i < 0:
		return ""
	case s.Roots[i].DirMistake != "":
		return mistakeID("root", i)
	}
	return mistakeID("name", i)
}

const sessionsRootMistakeID = "sessions-root-mistake"

func mistakeID(field string, row int) string { return fmt.Sprintf("%s-%d-mistake", field, row) }

// invalid ties a refused field to its message, and gives the first such field the focus.
func (s Settings) invalid(id, mistake string) templ.Attributes {
	if mistake == "" {
		return nil
	}
	return templ.Attributes{"aria-invalid": "true", "aria-errormessage": id, "autofocus": id == s.firstMistake()}
}

// settingsButton makes a button post the form of roots to another address, so that what is typed in it comes back.
func settingsButton(action string) templ.Attributes {
	return templ.Attributes{"form": "roots-form", "formaction": action, "hx-post": action, "hx-target": "#settings", "hx-swap": "outerHTML"}
}
