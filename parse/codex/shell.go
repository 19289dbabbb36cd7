package codex

import (
	"net/url"
	"path"
	"regexp"
	"strings"

	"turnlog/parse"
)

// commandLine returns a command as one would type it. It is saved as a string,
// or as words that mostly just hand a string to a shell.
func commandLine(command value) string {
	if command.isString() {
		return command.text()
	}
	words := command.texts()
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
	if len(words) < 3 || !hasAnyPrefix(words[1], []string{"-", "/c", "/C"}) {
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

// localPath turns a file: URL into a path, and leaves a path as it is.
func localPath(text string) string {
	if !strings.HasPrefix(text, "file://") {
		return text
	}
	address, err := url.Parse(text)
	switch {
	case err != nil:
		return strings.TrimPrefix(text, "file://")
	case address.Host != "" && address.Host != "localhost":
		return `\\` + address.Host + strings.ReplaceAll(address.Path, "/", `\`)
	case hasDrive(strings.TrimPrefix(address.Path, "/")):
		return strings.ReplaceAll(strings.TrimPrefix(address.Path, "/"), "/", `\`)
	}
	return address.Path
}

func hasDrive(name string) bool {
	return len(name) > 2 && name[1] == ':' && (name[2] == '\\' || name[2] == '/')
}

// resolve returns a name as seen from dir, by the rules of the system that
// wrote the transcript, which need not be this one. The result is a copy.
func resolve(dir, name string) string {
	name = localPath(name)
	switch {
	case name == "" || name == dir:
		return dir
	case dir == "" || hasDrive(name) || strings.ContainsAny(name[:1], `/\~`):
		return strings.Clone(name)
	case hasDrive(dir) || strings.HasPrefix(dir, `\\`):
		joined := path.Clean(strings.ReplaceAll(dir[1:]+`\`+name, `\`, "/"))
		return dir[:1] + strings.ReplaceAll(joined, "/", `\`)
	}
	return path.Join(dir, name)
}
