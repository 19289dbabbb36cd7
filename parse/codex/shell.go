package codex

import (
	"regexp"
	"strings"

	"turnlog/parse"
	"turnlog/parse/lazyjson"
)

// commandLine returns a command as one would type it. It is saved as a string,
// or as words that mostly just hand a string to a shell.
func commandLine(command lazyjson.Value) string {
	if command.IsString() {
		return command.Text()
	}
	words := command.Texts()
	if script, ok := shellScript(words); ok {
		return script
	}
	for i, word := range words {
		if !plainWord.MatchString(word) {
			words[i] = "'" + strings.ReplaceAll(word, "'", `'\''`) + "'"
		}
	}
	return strings.Join(words, " ")
}

var plainWord = regexp.MustCompile(`^[\pL\pN_@%+=:,./-]+$`)

// shellScript unwraps `bash -lc SCRIPT` and its like.
func shellScript(words []string) (script string, ok bool) {
	if len(words) < 3 || !parse.HasAnyPrefix(words[1], "-", "/c", "/C") {
		return "", false
	}
	switch strings.TrimSuffix(strings.ToLower(parse.BaseName(words[0])), ".exe") {
	case "bash", "sh", "zsh", "dash", "ksh", "fish", "pwsh", "powershell", "cmd":
		switch strings.ToLower(words[len(words)-2]) {
		case "-lc", "-c", "-ic", "-lic", "-command", "/c":
			return words[len(words)-1], true
		}
	}
	return "", false
}
