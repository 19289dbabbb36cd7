package markup

import (
	"cmp"
	"slices"
	"strings"
	"sync"

	"github.com/alecthomas/chroma/v2"
	"github.com/alecthomas/chroma/v2/lexers"

	"turnlog/parse"
)

// plainNames are what people write on a fence that holds no code.
var plainNames = []string{"text", "txt", "plain", "plaintext", "none", "output", "log"}

// editorNames are names for languages that editors use and chroma lacks.
var editorNames = map[string]string{
	"jsonc": "json", "json5": "json", "jsonl": "json", "shellscript": "bash",
	"javascriptreact": "jsx", "typescriptreact": "tsx",
}

// lexerIndex finds a lexer by map look-ups. Chroma's own look-up tries every
// pattern of every lexer, which takes milliseconds.
type lexerIndex struct {
	byName, byFile, byExtension map[string]chroma.Lexer
}

var languages = sync.OnceValue(func() lexerIndex {
	index := lexerIndex{map[string]chroma.Lexer{}, map[string]chroma.Lexer{}, map[string]chroma.Lexer{}}
	for _, lexer := range lexers.GlobalLexerRegistry.Lexers {
		config := lexer.Config()
		if slices.Contains(plainNames, config.Name) {
			continue
		}
		for _, name := range append([]string{config.Name}, config.Aliases...) {
			index.byName[strings.ToLower(name)] = lexers.Get(name)
		}
		for _, pattern := range config.Filenames {
			if extension, ok := strings.CutPrefix(pattern, "*."); ok {
				addByPriority(index.byExtension, extension, lexer)
			} else {
				addByPriority(index.byFile, pattern, lexer)
			}
		}
	}
	for alias, name := range editorNames {
		index.byName[alias] = index.byName[name]
	}
	return index
})

// addByPriority gives a key that several lexers want to the one of highest priority.
func addByPriority(index map[string]chroma.Lexer, key string, lexer chroma.Lexer) {
	if holder := index[key]; holder == nil || (chroma.PrioritisedLexers{lexer, holder}).Less(0, 1) {
		index[key] = lexer
	}
}

// findLexer returns the lexer for a language's name, an extension or a file's
// name, or nil for plain text. It never guesses from the code, which is slow
// and mostly wrong.
func findLexer(language string) chroma.Lexer {
	if language == "" {
		return nil
	}
	index, name := languages(), parse.BaseName(language)
	if lexer := cmp.Or(index.byName[strings.ToLower(name)], index.byFile[name]); lexer != nil {
		return lexer
	}
	extension := name[strings.LastIndexByte(name, '.')+1:]
	if slices.Contains(plainNames, strings.ToLower(extension)) {
		return nil
	}
	return cmp.Or(index.byExtension[extension], index.byExtension[strings.ToLower(extension)])
}

func isLanguageName(name string) bool {
	index, name := languages(), strings.ToLower(name)
	return index.byName[name] != nil || index.byExtension[name] != nil || slices.Contains(plainNames, name)
}
