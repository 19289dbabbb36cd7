package display

import (
	"regexp"
	"strings"
)

var (
	plainWord = regexp.MustCompile(`^[A-Za-z0-9_./:-]+$`)
	// A backslash goes outside the quotes too, because fish interprets it inside them.
	posixQuotes = strings.NewReplacer(`'`, `'\''`, `\`, `'\\'`)
	// PowerShell treats typographic quotes as plain ones.
	powerShellQuotes = strings.NewReplacer(`'`, `''`, "‘", "‘‘", "’", "’’", "‚", "‚‚", "‛", "‛‛")
)

// ShellQuote writes one argument for sh or for PowerShell, in quotes if it needs them.
func ShellQuote(word string, powerShell bool) string {
	switch {
	case plainWord.MatchString(word):
		return word
	case powerShell:
		return "'" + powerShellQuotes.Replace(word) + "'"
	}
	return "'" + posixQuotes.Replace(word) + "'"
}
