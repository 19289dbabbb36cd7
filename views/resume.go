package views

import (
	"net/url"
	"slices"
	"strings"
	"unicode"

	"github.com/a-h/templ"

	"turnlog/parse"
	"turnlog/views/display"
)

// No real command is longer; a transcript could make one so.
const maxResumeBytes = 2000

// ResumeCommand is a line for a shell that continues the session in its own
// client: for PowerShell if the session ran on Windows, and otherwise for sh.
// It is empty if there is none, or none that is safe to paste.
func ResumeCommand(s *parse.Session) string {
	commands, powerShell, then := s.Resume.Commands, false, " && "
	switch {
	case len(commands) == 0:
		return ""
	case parse.HasDrive(s.Cwd) || strings.HasPrefix(s.Cwd, `\\`):
		powerShell, then = true, "; "
		commands = append([][]string{{"cd", "-LiteralPath", s.Cwd}}, commands...)
	case strings.HasPrefix(s.Cwd, "/"):
		commands = append([][]string{{"cd", s.Cwd}}, commands...)
	}
	var lines []string
	for _, command := range commands {
		words := slices.Clone(command)
		for i, word := range words {
			words[i] = display.ShellQuote(word, powerShell)
		}
		lines = append(lines, strings.Join(words, " "))
	}
	line := strings.Join(lines, then)
	// A terminal acts on a pasted control character whatever the quotes.
	if len(line) > maxResumeBytes || strings.ContainsFunc(line, unicode.IsControl) {
		return ""
	}
	return line
}

// editorLink is the session's Resume.URL, provided that it opens an application
// and nothing in the browser.
func editorLink(s *parse.Session) templ.SafeURL {
	browserSchemes := []string{"", "http", "https", "file", "javascript", "vbscript", "data", "blob"}
	link, err := url.Parse(s.Resume.URL)
	if err != nil || slices.Contains(browserSchemes, link.Scheme) || len(s.Resume.URL) > maxResumeBytes {
		return ""
	}
	return templ.SafeURL(s.Resume.URL)
}
