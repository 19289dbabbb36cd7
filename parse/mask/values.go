package mask

import (
	"strings"

	"turnlog/parse"
)

// value is where the text after a name stands, without its quotes.
type value struct {
	start, end int
	quoted     bool
}

// readValue reads at most limit bytes of the value at i.
func (s *scanner) readValue(i, limit int) value {
	i = min(i, len(s.text))
	near := scanner{text: s.text[:min(len(s.text), i+limit)]}
	if strings.Contains("bfr", string(near.at(i))) && quote[near.at(i+1)] { // b"…" in Python
		i++
	}
	if quote[near.at(i)] {
		return value{start: i + 1, end: near.quotedEnd(i), quoted: true}
	}
	return value{start: i, end: near.bareEnd(i)}
}

// quotedEnd finds the closing quote, or else where the line or text was cut.
func (s *scanner) quotedEnd(opening int) int {
	mark, i := s.text[opening], opening+1
	for ; i < len(s.text) && s.text[i] != mark && s.text[i] != jsonQuote; i++ {
		if mark != jsonQuote && (!inLine[s.text[i]] || s.cutAt(i)) {
			break
		}
		if mark == '"' && s.text[i] == '\\' && i+1 < len(s.text) && inLine[s.text[i+1]] {
			i++
		}
	}
	return i
}

var (
	endsBare   = classOf(spaces + quotes + "\x00\a")
	separators = classOf("&;,")
)

// bareEnd finds the end of a value without quotes. People put punctuation in
// passwords, so it ends one only where something else plainly follows.
func (s *scanner) bareEnd(start int) int {
	i := start
	for ; i < len(s.text) && !endsBare[s.text[i]] && !s.cutAt(i); i++ {
		c, next := s.text[i], s.at(i+1)
		if c == '\\' && (endsBare[next] || strings.Contains(`nrtu\`, string(next))) || c == '<' && next == '/' {
			break
		}
		if separators[c] && (separators[next] || s.at(s.skip(i+1, nameByte)) == '=') {
			break
		}
	}
	return start + len(strings.TrimRight(strings.TrimSuffix(s.text[start:i], "):"), ",;.)]}&"))
}

// isSecret judges a value by its looks, its name and the way the two are tied.
func (s *scanner) isSecret(a assignment, v value) bool {
	text := s.text[v.start:v.end]
	if isReference(text) || isPlaceholder(text) {
		return false
	}
	if s.cutAt(v.end) && (a.form != adjacent && a.meaning != perhapsSecret || digit.any(text)) {
		return true
	}
	if v.quoted && isNoLiteral(a, text) || !v.quoted && a.form != setting && isExpression(text) {
		return false
	}
	if !v.quoted && a.form == statement && s.isCode(a, text) {
		return false
	}
	switch {
	case a.meaning == perhapsSecret:
		// Cache keys and checksums are named "key" and "signature" too.
		isDigest := (hex.all(text) || parse.IsUUID(text)) && a.form != setting
		return looksGenerated(text) && !isDigest && !space.any(text) && !strings.ContainsAny(text, "[(") && a.form != adjacent && !looksLikePath(text)
	case a.form == adjacent && a.meaning == password:
		return len(text) >= 7 && mixesLettersAndDigits(text) && !space.any(text) && !looksLikePath(text)
	case a.form == adjacent:
		return looksGenerated(text) && !space.any(text) && !looksLikePath(text)
	case a.meaning == token && digit.all(text):
		return len(text) >= 10
	case a.form == setting:
		return len(text) >= 3 && !strings.HasPrefix(text, "-") && !isCall(text)
	case a.meaning == token && v.quoted:
		return len(text) >= 8 && !space.any(text) && (digit.any(text) || len(text) >= 16 || !strings.EqualFold(a.name, "token")) || len(text) >= 4 && !lower.any(a.name)
	case a.meaning == token:
		return len(text) >= 6 && mixesLettersAndDigits(text) && !namesASecret(text) || looksGenerated(text) || len(text) >= 8 && !strings.EqualFold(a.name, "token") && s.standsAlone(a, v)
	}
	return len(text) >= 3 && (v.quoted || !identifier.all(text) || digit.any(text) && !namesASecret(text) || s.standsAlone(a, v))
}

var (
	identifier = classOf(alphanumerics + "_")
	selector   = classOf(alphanumerics + "_.?!")
)

// isCode tells `name = word` in a program from the same in a file of settings.
func (s *scanner) isCode(a assignment, text string) bool {
	if looksGenerated(text) && !strings.Contains(text, "(") {
		return false
	}
	before := strings.TrimRight(s.text[max(0, a.nameAt-lookahead):a.nameAt], " \t")
	isVariable := identifier.all(text) && !digit.any(text) && (strings.Contains(text, "_") || a.meaning == token && !strings.Contains(strings.ToLower(a.name), "key"))
	return strings.HasSuffix(before, ",") && !digit.any(text) || isVariable || lower[text[0]] && strings.Contains(text, "(")
}

// standsAlone reports whether a bare word is a setting's value, rather than a
// variable in code or the start of a sentence.
func (s *scanner) standsAlone(a assignment, v value) bool {
	text := s.text[v.start:v.end]
	if strings.HasPrefix(a.name, "--") {
		return !proseAfterFlag[text] && lower.any(text)
	}
	// `password: superSecret` could be either, and a leak is the worse mistake.
	_, firstWords := lastWord(text)
	isVariable := strings.EqualFold(text, a.name) || firstWords != "" && namesASecret(text) && (a.form == statement || a.meaning == token)
	if parse.HasAnyPrefix(a.name, "self.", "this.") || isVariable && !digit.any(text) {
		return false
	}
	next := s.skip(v.end, blank)
	return !inLine[s.at(next)] || s.at(next) == '#' || next == v.end && (quote[s.at(next)] || s.at(next) == '<') || a.form == keyword && next > v.end && s.at(next) != '='
}

var proseAfterFlag = wordSet("flag flags option options argument and for the with was will can when instead from")

// namesASecret reports whether a value is itself such a name, as in `password: newPassword`.
func namesASecret(text string) bool {
	word, rest := lastWord(text)
	return (meaningOf(text) != harmless || word == "key") && (!digit.any(text) || rest != "" && letter[text[len(text)-1]] && selector.all(text) && upper.any(text))
}

// isReference reports whether a value says where the secret is, not what it is.
func isReference(text string) bool {
	if text == "" || parse.HasAnyPrefix(text, strings.TrimSuffix(Placeholder, "]"), "${", "$(", "{{", "#{", "%(", "<%", "./", "../", "~/", "op://", "arn:", "http://", "https://") {
		return true
	}
	inside := strings.TrimRight(text[1:], "}>%")
	switch text[0] {
	case '$':
		return nameByte.all(inside) && (!lower.any(inside) || !digit.any(inside)) || strings.HasPrefix(inside, "env:")
	case '%':
		return len(inside) <= 1 || text[len(text)-1] == '%'
	case '{', '<':
		return !looksGenerated(text)
	case '/':
		return looksLikePath(text) && !looksGenerated(text)
	}
	return false
}

var placeholders = wordSet(`true false yes no on off null nil none undefined empty required optional unset redacted hidden masked
	string str int bool boolean number any object text bytes varchar unknown secretstr await new function async
	include omit same-origin inherit write read password secret token authorization value todo %s:%s`)

// isPlaceholder reports whether a value is a type, a switch, or a blank to fill in.
func isPlaceholder(text string) bool {
	text = strings.ToLower(text)
	return placeholders[strings.Trim(text, "[]&*?!|")] || strings.Trim(text, "x*.•-_#=[]{}()|>") == "" || parse.HasAnyPrefix(text, "your_", "your-") && !digit.any(text)
}

// isNoLiteral reports whether quotes hold a label, or the code between two strings.
func isNoLiteral(a assignment, text string) bool {
	if strings.Contains(" \t),;", text[:1]) || text[0] == '+' && text[len(text)-1] == '+' {
		return true
	}
	word, _ := lastWord(a.name)
	return strings.Contains(text, " ") && strings.Contains(strings.ToLower(text), word) && a.form != setting ||
		identifier.all(text) && strings.Contains(text, "_") && !lower.any(text) && namesASecret(text)
}

// isExpression reports whether a value without quotes is code.
func isExpression(text string) bool {
	if text = strings.TrimLeft(text, "&*!"); text == "" || strings.Contains("([-", text[:1]) && !looksGenerated(text) {
		return true
	}
	isSelector := strings.Contains(text, ".") && selector.all(text) && !digit[text[len(text)-1]]
	return isCall(text) || isSelector && !looksGenerated(text) || strings.Contains(text, "::") || strings.Contains(text, "->")
}

// isCall reports whether a value starts as a call, an index or a generic type does.
func isCall(text string) bool {
	open := strings.IndexAny(text, "([<{")
	if open < 1 || !selector.all(text[:open]) {
		return false
	}
	callee := text[:open]
	return !digit.any(callee) || len(text) == open+1 || strings.ContainsAny(callee, "._")
}

func looksLikePath(text string) bool {
	return strings.Contains(text, "/") && (strings.Contains(text, ".") || !upper.any(text) || text[0] == '/' && !digit.any(text))
}
