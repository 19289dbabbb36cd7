package mask

import (
	"strings"

	"turnlog/parse"
)

// isCode reports whether a value without quotes is a type, a variable, an
// expression or the start of a sentence. If it could as well be a password it
// is none of those, since a leak is the worse mistake.
func (s *scanner) isCode(a assignment, v value) bool {
	text := s.textOf(v)
	switch {
	case a.form == setting && !s.isArgument(a):
		return isCall(text) && !hasArbitraryDigits(text) || isExpression(text) && namesASecret(text) && strings.Contains(text, ".")
	case isExpression(text) || strings.HasSuffix(text, a.text[strings.LastIndexByte(a.text, '.')+1:]) && strings.Contains(text, ".") || isPattern(text) && !looksLikePassword(text):
		return true
	case space.any(text):
		return s.looksLikeProgram(a, v)
	}
	word := strings.TrimRight(strings.TrimLeft(text, "&*!@$:"), "?!:")
	if looksGenerated(word) {
		return false
	}
	if a.form == statement && (strings.HasPrefix(word, "0x") && isMeasure(word) || digit.all(word) && len(word) < 4) { // a constant
		return true
	}
	if !identifier.all(word) || !letter.any(word) {
		return strings.HasSuffix(text, ":") || isMeasure(text) && !digit.all(text) || !looksLikePassword(text) && !digit.all(text) && !s.standsAlone(a, v)
	}
	if hasArbitraryDigits(word) {
		stem := strings.TrimRight(word, digits)
		isNumberedVariable := len(word)-len(stem) == 1 && !hasArbitraryDigits(stem) && (namesASecret(stem) || isCommonText(stem) || len(stem) < 4)
		isCamelCase := len(word) >= 12 && firstWord(word) != strings.ToLower(word) && isMostlyWords(word) && !hasWord(word, passwordAdjectives)
		return (isNumberedVariable || isCamelCase) && s.looksLikeProgram(a, v)
	}
	if strings.HasSuffix(text, "!") && len(word) >= 6 && !namesASecret(word) && !isCommonText(word) {
		return false
	}
	if strings.HasPrefix(a.text, "--") {
		return isCommonText(word) && (stopWords[word] || isDescribing(word) || !s.endsLine(v.end) && s.at(v.end+1) != '-') || isUpperCase(word)
	}
	if a.isData {
		return false
	}
	isCompound := s.at(a.valueAt-1) == ':' && !quote[s.at(a.valueAt-2)] && (isCommonText(word) || len(word) < 6) // as in password:reset
	return word != text || isCompound || isTypeOrVariable(a, word) || !s.standsAlone(a, v) || s.looksLikeProgram(a, v)
}

// isArgument reports whether name=value is passed to a function, outside any string.
func (s *scanner) isArgument(a assignment) bool {
	before := s.before(a.nameAt)
	open := strings.LastIndexAny(before, "()\n"+string(jsonQuote))
	return open > 0 && before[open] == '(' && identifier[before[open-1]] && quote.count(before[open:])%2 == 0
}

// passwordAdjectives are in passwords such as MySuperSecret, and not in the names of types.
var passwordAdjectives = wordSet("my super very top strong")

// isTypeOrVariable reports whether a word is named as types and variables are, and passwords are not.
func isTypeOrVariable(a assignment, word string) bool {
	hasSeveralWords := firstWord(word) != strings.ToLower(word)
	switch {
	case digit.any(word) || sameWords(word, a.text):
		return true
	case !hasSeveralWords:
		return namesASecret(word) || a.meaning == token && strings.Contains(word, a.word) || upper[word[0]] && isCommonText(word) && !isUpperCase(a.text)
	case typeWords[lastWord(word)] || isUpperCase(word) && namesASecret(word):
		return true
	}
	return namesASecret(word) && (a.form == statement || a.meaning != password || upper[word[0]] && isCommonText(word) && !hasWord(word, passwordAdjectives)) ||
		a.form == statement && strings.Contains(word, "_") && isCommonText(word)
}

// standsAlone reports whether a bare word is the whole of a setting's value.
func (s *scanner) standsAlone(a assignment, v value) bool {
	next := s.at(v.end)
	return s.endsLine(v.end) || quote[next] || next == '<' || next == '\\' || a.isData ||
		a.form == keyword && (blank[next] && s.at(v.end+1) != '=' || next == '&' || next == ';' && !s.endsLine(v.end+1) || next == ',' && s.startsPair(v.end+1, syntax{pairs: true})) ||
		!isCommonText(s.textOf(v)) && s.followsUserName(a)
}

var userWords = wordSet("user username login email uid")

// followsUserName reports whether the line gave a user's name before, as `user: bob, password: …` does in prose.
func (s *scanner) followsUserName(a assignment) bool {
	l := s.lineAt(a.nameAt)
	before := s.text[min(max(l.content, a.nameAt-60), a.nameAt):a.nameAt]
	return a.isPasswordWord() && a.form != statement && !strings.ContainsAny(before, "({"+quotes) && hasWord(before, userWords)
}

var declarationWords = wordSet("let var const val final readonly private public protected pub static mut local return my")

// looksLikeProgram reports whether the code around a bare word has it for a variable.
func (s *scanner) looksLikeProgram(a assignment, v value) bool {
	if a.isData {
		return false
	}
	if s.isArgument(a) || parse.HasAnyPrefix(a.text, "self.", "this.") || s.at(a.nameAt-1) == '@' || s.at(a.nameAt-1) == '$' || declarationWords[s.wordBefore(a.nameAt)] && a.form != field ||
		(s.at(v.end) == ',' || s.at(v.end) == ')' || s.at(v.end) == ';' && (a.form != keyword || s.endsLine(v.end+1))) && !s.followsUserName(a) && !s.startsPair(v.end+1, syntax{pairs: true}) && s.at(a.nameAt-1) != ';' {
		return true
	}
	l := s.lineAt(a.nameAt)
	if a.form == statement {
		return s.at(s.skipBack(a.nameAt, blank)-1) == ',' || strings.HasPrefix(s.from(a.nameAt+len(a.text)), " :=") || l.indent() > 1 && !s.isUnderSection(l)
	}
	above, ok := s.previous(l)
	if !ok || above.isEmpty() || a.nameAt > l.content {
		return false
	}
	last := s.text[s.skipBack(above.end, notSpace):above.end]
	return strings.Contains(",;{(", last[len(last)-1:]) && !hasWord(s.text[max(above.content, above.end-40):above.end], stopWords) ||
		typeWords[strings.TrimRight(last, "[]?")] || strings.HasPrefix(s.contentOf(above), "class ")
}

// isUnderSection reports whether a [section] starts a few lines above, as in an INI file.
func (s *scanner) isUnderSection(l line) bool {
	for range 12 {
		var ok bool
		if l, ok = s.previous(l); !ok {
			return false
		}
		if s.at(l.content) == '[' && s.at(l.end-1) == ']' {
			return true
		}
	}
	return false
}
