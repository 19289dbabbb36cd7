package mask

import (
	"strings"

	"turnlog/parse"
)

// phraseEnd extends a password over further words, where the syntax lets a
// value have spaces: in a connection string, an element, or a line of settings.
func (s *scanner) phraseEnd(a assignment, first value, in syntax) int {
	const maxWords = 24
	near := s.near(first.start)
	words, end := []string{s.textOf(first)}, first.end
	for len(words) <= maxWords {
		gap := end
		if s.at(gap) == ',' || s.at(gap) == '&' || s.at(gap) == ';' && a.form == keyword {
			gap++
		}
		next := near.skip(gap, blank)
		if next == gap || s.at(gap) == '\t' || s.endsLine(gap) || quote[s.at(next)] {
			break
		}
		if end = near.wordEnd(next, in); end == next && strings.HasPrefix(s.from(next), "& ") {
			end++
		} else if end == next {
			return first.end
		}
		words = append(words, s.text[next:end])
	}
	if len(words) == 1 || len(words) > maxWords || isReferenceOrPlaceholder(words[0]) && !letter.all(words[0]) || looksGenerated(words[0]) {
		return first.end
	}
	hasEnd := s.at(end) == ';' && (in.onlySemicolons || s.startsPair(end+1, in)) || s.at(a.valueAt-1) == '>' && strings.HasPrefix(s.from(end), "</")
	endsSetting := s.endsLine(end) || s.cutAt(end) || in.outer != 0 && s.at(end) == in.outer || s.at(end) == '\\' && strings.Contains("nr", string(s.at(end+1))) ||
		in.onlySemicolons && quote[s.at(end)]
	switch {
	case isCommandOrCode(words):
	case hasEnd, endsSetting && (in.onlySemicolons || s.startsSetting(a) && s.isPhrase(a, words)):
		return end
	}
	return first.end
}

var settingStarts = wordSet("ENV ARG set SET")

// startsSetting reports whether a name starts its line or string, as in a file of settings.
func (s *scanner) startsSetting(a assignment) bool {
	if strings.HasPrefix(a.text, "--") {
		return false
	}
	l := s.lineAt(a.nameAt)
	isLabel := a.form == field && a.isPasswordWord() && a.nameAt-l.content < 20 && a.nameAt > l.content && upper[s.at(l.content)] && inRemark.all(s.text[l.content:a.nameAt]) // "Root password:"
	return isLabel || a.isData || a.nameAt <= l.content || quote[s.at(a.nameAt-1)] && !quote[s.at(a.nameAt+len(a.text))] && s.at(a.valueAt-1) == '=' ||
		a.nameAt-l.content <= len("export ") && (settingStarts[s.wordBefore(a.nameAt)] || s.wordBefore(a.nameAt) == "export")
}

// isCommandOrCode reports whether the words after the first are no part of a
// value, as in `PGPASSWORD=x psql -h db` or `password = a if b else c`.
func isCommandOrCode(words []string) bool {
	if programs[words[1]] || isExpression(words[0]) {
		return true
	}
	for _, word := range words[1:] {
		if parse.HasAnyPrefix(word, "-", "$", "|", ">", "<", "(", "{", "?", "+", "*", "\\", "&&", "→", "←") || strings.Contains(word, "=") || strings.HasSuffix(word, ":") ||
			isLocation(word) || word != "&" && isExpression(word) || word == "else" {
			return true
		}
	}
	return false
}

// isPhrase tells the words of a passphrase from a remark about a password.
func (s *scanner) isPhrase(a assignment, words []string) bool {
	isProse, isPlain := false, true
	for _, word := range words {
		isProse, isPlain = isProse || stopWords[strings.ToLower(word)], isPlain && isCommonText(word)
	}
	switch {
	case looksLikePassword(words[0]) && stopWords[words[1]], placeholders[strings.ToLower(words[0])] && a.form != setting:
		return false
	case a.form == setting || a.form == keyword || passwordAdjectives[words[0]]:
		return true
	case isPlain || namesASecret(strings.Join(words, " ")) && isProse:
		return false
	}
	return !isProse || a.isData || a.word == "passphrase" || a.meaning == seedPhrase || s.isAmongSettings(s.lineAt(a.nameAt))
}

// isAmongSettings reports whether a line next to this one has a name and a single word.
func (s *scanner) isAmongSettings(l line) bool {
	isSetting := func(l line, ok bool) bool {
		if !ok || l.end-l.content > lookahead {
			return false
		}
		rest := strings.TrimLeft(s.text[s.upTo(l.end).skip(l.content, nameByte):l.end], " ")
		return lower[s.at(l.content)] && len(rest) > 1 && strings.Contains(":=", rest[:1]) && notSpace.all(strings.TrimSpace(rest[1:]))
	}
	return isSetting(s.previous(l)) || isSetting(s.next(l))
}
