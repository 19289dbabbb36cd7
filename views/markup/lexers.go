package markup

import (
	"path"
	"slices"
	"strings"
	"sync"

	"github.com/alecthomas/chroma/v2"
	"github.com/alecthomas/chroma/v2/lexers"

	"turnlog/parse"
)

// loopingLexers can spin for ever without yielding a token, out of reach of
// any deadline.
var loopingLexers = []string{"JSONata", "Jungle"}

// plainNames are what people write on a fence that holds no code.
var plainNames = []string{"text", "txt", "plain", "plaintext", "none", "output", "log"}

// lexerIndex answers in nanoseconds what chroma's own look-up, which tries
// every pattern of every lexer, answers in milliseconds. Keys are lower case.
type lexerIndex struct {
	byName, byFile, byExtension map[string]chroma.Lexer
}

var languages = sync.OnceValue(func() lexerIndex {
	index := lexerIndex{map[string]chroma.Lexer{}, map[string]chroma.Lexer{}, map[string]chroma.Lexer{}}
	all := chroma.PrioritisedLexers(slices.Clone(lexers.GlobalLexerRegistry.Lexers))
	for _, lexer := range all {
		config := lexer.Config()
		if slices.Contains(loopingLexers, config.Name) || slices.Contains(plainNames, config.Name) {
			continue
		}
		for _, name := range append([]string{config.Name}, config.Aliases...) {
			index.byName[strings.ToLower(name)] = lexers.Get(name)
		}
		for _, pattern := range config.Filenames {
			if extension, ok := strings.CutPrefix(pattern, "*."); ok {
				claim(index.byExtension, extension, lexer)
			} else {
				claim(index.byFile, pattern, lexer)
			}
		}
	}
	for alias, name := range map[string]string{"jsonc": "json", "json5": "json", "jsonl": "json", "shell-script": "bash", "shellscript": "bash"} {
		index.byName[alias] = index.byName[name]
	}
	return index
})

// claim gives a key that several lexers want to the one of highest priority.
func claim(index map[string]chroma.Lexer, key string, lexer chroma.Lexer) {
	lower := strings.ToLower(key)
	holder := index[lower]
	if holder == nil || key == lower && (chroma.PrioritisedLexers{lexer, holder}).Less(0, 1) {
		index[lower] = lexer
	}
}

// findLexer returns the lexer for a language's name, an extension or a file's
// name, or nil for plain text. It never guesses from the code, which is slow
// and mostly wrong.
func findLexer(language string) chroma.Lexer {
	if language == "" {
		return nil
	}
	index, name := languages(), strings.ToLower(parse.BaseName(language))
	extension := strings.TrimPrefix(path.Ext("."+name), ".")
	for _, lexer := range []chroma.Lexer{index.byName[name], index.byFile[name]} {
		if lexer != nil {
			return lexer
		}
	}
	if slices.Contains(plainNames, extension) {
		return nil
	}
	return index.byExtension[extension]
}

func isLanguageName(name string) bool {
	index, name := languages(), strings.ToLower(name)
	return index.byName[name] != nil || index.byExtension[name] != nil || slices.Contains(plainNames, name)
}
