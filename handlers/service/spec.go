package service

import (
	"errors"
	"fmt"
	"maps"
	"os"
	"runtime"
	"slices"
	"strings"
	"time"
	"unicode/utf8"

	"turnlog/views/display"
)

const specVersion = 1

// Spec is the content of service.json: what the service runs.
type Spec struct {
	Version   int       `json:"version"`
	Installed time.Time `json:"installed"` // tells one installation from the next
	Binary    string    `json:"binary"`
	Flags
	// Variables are set before anything else is done. An empty one is unset.
	Variables map[string]string `json:"variables"`
	// Dir is the working folder, if a variable holds a relative path.
	Dir string `json:"dir,omitempty"`
}

// Flags are the server's flags. Paths are absolute.
type Flags struct {
	DataDir   string `json:"dataDir,omitempty"`
	Listen    string `json:"listen,omitempty"`
	PublicURL string `json:"publicUrl,omitempty"`
	TLSCert   string `json:"tlsCert,omitempty"`
	TLSKey    string `json:"tlsKey,omitempty"`
}

// words returns the flags as they are typed.
func (f Flags) words() (words []string) {
	for _, flag := range [][]string{
		{"--data-dir", f.DataDir}, {"--listen", f.Listen}, {"--public-url", f.PublicURL}, {"--tls-cert", f.TLSCert}, {"--tls-key", f.TLSKey},
	} {
		if flag[1] != "" {
			words = append(words, flag...)
		}
	}
	return words
}

// InstallCommand returns the line that installs the service with these flags.
func (f Flags) InstallCommand() string {
	return "turnlog service install" + strings.TrimRight(" "+quoted(f.words()), " ")
}

// Command returns the binary and its flags, for a person to read.
func (s *Spec) Command() string { return quoted(append([]string{s.Binary}, s.words()...)) }

// Settings lists the variables that are set, as NAME=value, for a person to read.
func (s *Spec) Settings() (settings []string) {
	for _, name := range slices.Sorted(maps.Keys(s.Variables)) {
		if value := s.Variables[name]; value != "" {
			settings = append(settings, name+"="+quoted([]string{value}))
		}
	}
	return settings
}

// Sets reports whether the Spec gives all these variables these values.
func (s *Spec) Sets(variables map[string]string) bool {
	for name, value := range variables {
		if s.Variables[name] != value {
			return false
		}
	}
	return true
}

func quoted(words []string) string {
	all := make([]string, len(words))
	for i, word := range words {
		all[i] = display.ShellQuote(word, runtime.GOOS == "windows")
	}
	return strings.Join(all, " ")
}

// checkText refuses what JSON or a manager's file would turn into another path.
func (s *Spec) checkText(folder string) error {
	for _, text := range slices.Concat([]string{s.Binary, folder, s.Dir}, s.words(), slices.Collect(maps.Values(s.Variables))) {
		if !utf8.ValidString(text) {
			return fmt.Errorf("a service cannot use %q, which is not UTF-8: rename it", text)
		}
	}
	for _, path := range []string{s.Binary, folder} {
		if strings.ContainsFunc(path, func(r rune) bool { return r < ' ' }) {
			return fmt.Errorf("a service cannot use %q, which has a control character: rename it", path)
		}
	}
	return nil
}

// apply gives this process the Spec's variables and working folder.
func (s *Spec) apply() (err error) {
	for name, value := range s.Variables {
		if value == "" {
			err = errors.Join(err, os.Unsetenv(name))
		} else {
			err = errors.Join(err, os.Setenv(name, value))
		}
	}
	if s.Dir != "" {
		err = errors.Join(err, os.Chdir(s.Dir))
	}
	return err
}
