package mask

import (
	"iter"
	"path"
	"slices"
	"strings"

	"turnlog/parse"
)

// outputs finds the secrets that only another text gives away: what a command
// prints, what a file holds, and the answer to a question.
type outputs struct {
	secrets map[textHash][]secret // by the text that has them
	calls   map[string]likelihood // by the call's id
	last    likelihood            // of the last call or reply, for what follows it without an id
}

// likelihood says how likely it is that an output's word, alone on its line, is a secret.
type likelihood int

const (
	unlikely likelihood = iota
	possible            // if it looks like one
	certain             // unless it is a common word; also if it looks like a checksum
)

func itemsOf(part any) iter.Seq[*parse.Item] {
	var turns []parse.Turn
	switch part := part.(type) {
	case *parse.Session:
		turns = part.Turns
	case *parse.Turn:
		turns = []parse.Turn{*part}
	case *parse.Item:
		turns = []parse.Turn{{Items: []parse.Item{*part}}}
	}
	return func(yield func(*parse.Item) bool) {
		for _, turn := range turns {
			for i := range turn.Items {
				if !yield(&turn.Items[i]) {
					return
				}
			}
		}
	}
}

// learn takes the next item of a session, and returns the secrets that it found there.
func (o *outputs) learn(item *parse.Item) (found []secret) {
	for _, question := range item.Questions {
		for _, answer := range question.Answers {
			if !question.Offers(answer) {
				found = append(found, o.note(answer, askedFor(question.Text))...)
			}
		}
	}
	return append(found, o.learnTexts(item)...)
}

func (o *outputs) learnTexts(item *parse.Item) (found []secret) {
	switch item.Type {
	case parse.ToolCall:
		o.last = printsSecret(item)
		if o.last != unlikely && item.CallID != "" {
			if o.calls == nil {
				o.calls = map[string]likelihood{}
			}
			o.calls[item.CallID] = o.last
		}
		return o.learnEdits(item)
	case parse.ToolOutput:
		if item.CallID != "" {
			return o.note(item.Content, o.calls[item.CallID])
		}
		return o.note(item.Content, o.last)
	case parse.Assistant:
		o.last = askedFor(item.Content)
	case parse.User:
		if item.Command != "" {
			o.last = printsSecret(item)
			return o.note(item.Content, o.last)
		}
		found, o.last = o.note(item.Content, min(o.last, possible)), unlikely
	case parse.Meta:
		return o.note(item.Content, min(o.last, possible))
	}
	return found
}

// learnEdits finds what a call writes to a secret's file, in its diff and in its arguments.
func (o *outputs) learnEdits(item *parse.Item) (found []secret) {
	var written known
	for _, edit := range item.Edits {
		if holdsOneSecret(edit.Path) {
			found = append(found, o.note(edit.Diff, certain)...)
		}
	}
	for _, f := range found {
		written.addPhrase(f.value, phrase{})
	}
	if len(found) > 0 {
		o.remember(hashOf(item.Content), written.repeatsIn(item.Content))
	}
	return found
}

func (o *outputs) note(text string, level likelihood) []secret {
	if level == unlikely {
		return nil
	}
	found := find(text, func(s *scanner) { s.printed(level) })
	o.remember(hashOf(text), found)
	return found
}

// remember adds to the secrets of a text.
func (o *outputs) remember(text textHash, found []secret) {
	if len(found) == 0 {
		return
	}
	if o.secrets == nil {
		o.secrets = map[textHash][]secret{}
	}
	all := append(detached(found), o.secrets[text]...)
	slices.SortStableFunc(all, byPlace)
	o.secrets[text] = slices.Compact(all)
}

// askedFor reports whether a reply ends by asking for a secret.
func askedFor(reply string) likelihood {
	end := reply[max(0, len(reply)-lookahead):]
	for word := range wordsOf(end) {
		if secretWords[word] >= token || word == "key" {
			return possible
		}
	}
	return unlikely
}

var secretFileEndings = wordSet(". .txt .key .secret .token .pass .pw")

// holdsOneSecret reports whether a file's name says that its whole content is a secret.
func holdsOneSecret(file string) bool {
	file = strings.ReplaceAll(file, `\`, "/")
	base := strings.TrimPrefix(path.Base(file), ".")
	if ending := path.Ext(base); ending != "" && !secretFileEndings[ending] {
		return false
	}
	n := classifyName(strings.TrimSuffix(base, ".txt"))
	return n.meaning >= token && !n.plural && !hasField("passwd htpasswd pgpass", base) || n.word == "key" && n.meaning != harmless && !n.plural && !n.qualified || strings.TrimPrefix(path.Base(path.Dir(file)), ".") == "secrets"
}

// printed masks the words of an output that have a line to themselves. In a
// short one it also masks keys among other words, and a plain word.
func (s *scanner) printed(level likelihood) {
	const shortOutput = 8 // lines, with those that an agent adds
	whole := strings.TrimSpace(s.text)
	isShort := strings.Count(s.text, "\n") <= shortOutput
	for number := range s.lineBreaks() {
		l := s.line(number)
		if l.isEmpty() || s.at(l.end) == jsonQuote && s.at(l.end+1) == ':' {
			continue
		}
		v := value{start: l.content, end: l.end}
		if l.indent() > 0 && (l.indent() > 1 || s.at(l.start) == '#' || s.at(l.start) == '~') && !blank[s.at(l.content-1)] {
			v.start = s.skipBack(l.content, notSpace)
		}
		if item := s.near(v.start).skip(v.start, digit); item > v.start && item+len(") ") < v.end && strings.HasPrefix(s.from(item), ") ") { // Redis numbers a list
			v.start = item + len(") ")
		}
		v = s.unquoted(v, v.start)
		if text := s.textOf(v); notSpace.all(text) {
			if key, _ := s.fieldOf(v.start); !isDescribing(lastWord(key)) && isPrintedSecret(strings.TrimSuffix(text, "%"), level, isShort) {
				s.add(v.start, v.end)
			}
		} else if level == certain && text == whole && isPassphrase(text) {
			s.add(v.start, v.end)
		} else if isShort && level == certain {
			s.printedAmongWords(l)
		}
	}
}

func isPrintedSecret(text string, level likelihood, isShort bool) bool {
	if name, _, assigns := strings.Cut(strings.TrimRight(text, "="), "="); isReferenceOrPlaceholder(text) || assigns && identifier.all(name) && !looksGenerated(name) || quote.any(text) && !looksStrong(text) || strings.HasPrefix(text, "{") {
		return false
	}
	if level == possible || !isShort {
		return looksStrong(text) && !strings.Contains(text, ":") || looksLikeKey(text) && (level == certain || len(text) == 32) || isShort && looksLikePassword(text) && alphanumeric.all(text) && !isDigest(text)
	}
	isPlain := len(text) >= 5 && !isCommonText(text) && !isLocation(text) && !isExpression(text) && !strings.HasSuffix(text, ":") && (!isMeasure(text) || digit.all(text)) && alphanumeric.any(text)
	return looksLikeKey(text) || looksLikePassword(text) || isPlain && !directives[text] && !(namesASecret(text) && !alphanumeric.all(text))
}

// isPassphrase tells a few words from a message.
func isPassphrase(text string) bool {
	return len(text) < maxName && !strings.ContainsAny(text, ":=\t/") && !hasWord(text, stopWords) && !isCommonText(text) && !namesASecret(text)
}

func (s *scanner) printedAmongWords(l line) {
	within := s.upTo(l.end)
	for i := l.content; i < l.end; i++ {
		v := within.readIn(i, l.end, syntax{})
		if text := s.textOf(v); looksStrong(text) && !strings.ContainsAny(strings.TrimRight(text, "="), "=:") && !isReferenceOrPlaceholder(text) {
			s.add(v.start, v.end)
		}
		i = max(i, v.after())
	}
}
