package export

import (
	"slices"
	"strings"
	"unicode"

	"github.com/tidwall/gjson"

	"turnlog/parse"
	"turnlog/parse/lazyjson"
)

// A call has its arguments, and the facts that its reader took from them and from
// its result: a command, edits, a plan, paths, a subject. The page shows both.
// Text gives one of them first, and then only what the other adds.

// addCall puts the facts first, if they say what the call did.
func (e *Entry) addCall() {
	if e.Command == "" && !hasHunks(e.Edits) && len(e.Plan) == 0 && !e.Asks() {
		e.add(argumentsBlock(e.Content))
		e.Blocks = append(e.Blocks, factsBeyondArguments(e.Item)...)
		return
	}
	e.Blocks = callFacts(e.Item)
	seen := wordSet{}
	for _, block := range e.Blocks {
		seen.add(block.Text)
	}
	// A patch, the texts before and after an edit, a list of steps and questions are shown in full by the facts.
	isPatch, isList := hasHunks(e.Edits), len(e.Plan) > 0 || len(e.Questions) > 0
	if !isObject(e.Content) {
		if !isPatch && !seen.has(e.Content) {
			e.add(Block{Label: "Arguments", Text: e.Content})
		}
		return
	}
	gjson.Parse(e.Content).ForEach(func(name, value gjson.Result) bool {
		switch {
		case value.Type == gjson.JSON && (isPatch || isList), isPatch && strings.Contains(value.Str, "\n"):
		case value.Type != gjson.String:
			e.add(Block{Label: name.Str, Text: value.Raw})
		case !seen.has(value.Str):
			e.add(Block{Label: name.Str, Text: value.Str})
		}
		return true
	})
}

// addRawCall puts the arguments first, exactly as the model wrote them.
func (e *Entry) addRawCall() {
	e.add(Block{Text: e.Content})
	e.Blocks = append(e.Blocks, factsBeyondArguments(e.Item)...)
}

func callFacts(call *parse.Item) []Block {
	if call.Asks() {
		return askingBlocks(call)
	}
	e := Entry{Item: call}
	e.add(Block{Text: call.Command, Language: "sh"})
	e.addFacts()
	e.add(Block{Label: "About", Text: call.Subject})
	return e.Blocks
}

func factsBeyondArguments(call *parse.Item) []Block {
	facts := callFacts(call)
	if len(facts) == 0 || call.Content == "" {
		return facts
	}
	seen := wordSet{}
	if isObject(call.Content) {
		seen.addStrings(gjson.Parse(call.Content), maxArgumentDepth)
	} else {
		seen.add(call.Content)
	}
	return slices.DeleteFunc(facts, func(fact Block) bool {
		switch {
		case fact.Kind == Checklist:
			return !slices.ContainsFunc(call.Plan, func(step parse.Step) bool { return !seen.has(step.Text) })
		case fact.Kind == Asked:
			return seen.has(fact.question.Text)
		case fact.Label == answerLabel: // it has the words of an option, and still is news
			return false
		case fact.Language == "diff":
			return !slices.ContainsFunc(call.Edits, func(edit parse.Edit) bool { return !seen.hasEdit(edit) })
		}
		return seen.has(fact.Text)
	})
}

func isObject(text string) bool {
	return strings.HasPrefix(strings.TrimSpace(text), "{") && lazyjson.Valid(text)
}

// wordSet holds the words that were already written, to skip a text that only repeats them.
type wordSet map[string]bool

func isSeparator(r rune) bool { return !unicode.IsLetter(r) && !unicode.IsDigit(r) }

func (s wordSet) add(text string) {
	for word := range strings.FieldsFuncSeq(text, isSeparator) {
		s[word] = true
	}
}

// maxArgumentDepth bounds the work on nested arguments, as each level is read anew.
const maxArgumentDepth = 8

func (s wordSet) addStrings(value gjson.Result, depth int) {
	if value.Type != gjson.JSON || depth == 0 {
		s.add(value.String())
		return
	}
	value.ForEach(func(_, inner gjson.Result) bool {
		s.addStrings(inner, depth-1)
		return true
	})
}

func (s wordSet) has(text string) bool {
	for word := range strings.FieldsFuncSeq(text, isSeparator) {
		if !s[word] {
			return false
		}
	}
	return true
}

// hasEdit looks at the file's name and the changed lines, and not at their context.
func (s wordSet) hasEdit(edit parse.Edit) bool {
	for line := range strings.Lines(edit.Diff) {
		if (line[0] == '+' || line[0] == '-') && !s.has(line) {
			return false
		}
	}
	return s.has(parse.BaseName(edit.Path))
}
