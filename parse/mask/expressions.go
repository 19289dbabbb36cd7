package mask

import (
	"strings"

	"turnlog/parse"
)

var (
	// fallbackWords come before the value that is used when there is no other.
	fallbackWords = wordSet("or else default fallback coalesce")
	// conversionWords end the names of functions that only change a string's type.
	conversionWords = wordSet("byte bytes from string str new of some ptr secret sensitive encode decode b64decode b64encode btoa atob buffer text spec securestring tostring")
)

// isConversion reports whether a function returns its argument as another type. text.encode("utf-8") does not.
func isConversion(callee string) bool {
	isFetching := fetchingWords[firstWord(callee[strings.LastIndexByte(callee, '.')+1:])]
	return conversionWords[lastWord(callee)] && !isFetching && !strings.HasSuffix(callee, ".encode") && !strings.HasSuffix(callee, ".decode")
}

// expression masks the strings that could be the value of the code assigned to
// a secret's name: a default, a string that is converted, or any that looks like a key.
func (s *scanner) expression(a assignment) {
	near := s.near(a.valueAt)
	previous, depth := "", 0
	for i := a.valueAt; i < len(near.text); i++ {
		switch c := s.text[i]; {
		case c == jsonQuote && i > a.valueAt && !s.opensString(i):
			return
		case quote[c]:
			v := s.readValue(i, lookahead)
			if alphanumeric[s.at(v.after())] || s.at(v.end) != c {
				return // an apostrophe, or the end of a string around the name
			}
			s.operand(a, i, previous)
			previous, i = s.textOf(v), v.end
		case strings.IndexByte("([{", c) >= 0:
			if c == '{' && (i == a.valueAt || s.at(i-2) != ')' || s.endsLine(i+1)) {
				return // a record, or the body of a function
			}
			depth++
		case strings.IndexByte(")]}", c) >= 0:
			if depth--; depth < 0 {
				return
			}
		case depth == 0 && (c == ';' || c == ','), c == '#' && blank[s.at(i-1)], c == '/' && s.at(i+1) == '/':
			return
		case c == '\n':
			next := s.skipSpace(i)
			if depth == 0 && !continuesBelow(s.before(i), s.from(next)) {
				return
			}
			i = next - 1
		}
	}
}

// opensString reports whether a quote follows an operator, as one that opens a string in code does.
func (s *scanner) opensString(i int) bool {
	return strings.Contains("|?(,=:", string(s.at(s.skipBack(i, blank)-1))) && inLine[s.at(i+1)] && !strings.Contains(",:}]", string(s.at(i+1)))
}

func continuesBelow(above, below string) bool {
	above = strings.TrimRight(above, " \t\r")
	return strings.HasSuffix(above, "||") || strings.HasSuffix(above, "??") || strings.HasSuffix(above, " or") || strings.HasSuffix(above, `\`) ||
		parse.HasAnyPrefix(below, "||", "??", "?", ": ", "or ") || strings.HasPrefix(below, ".") && len(below) > 1 && letter[below[1]]
}

// operand classifies one string of an expression by what stands before it.
func (s *scanner) operand(a assignment, opening int, previous string) {
	text := s.textOf(s.readValue(opening, lookahead))
	end := opening
	if stringPrefix[s.at(end-1)] && !alphanumeric[s.at(end-2)] {
		end--
	}
	if l := s.lineAt(end); end == l.content && l.number > 0 && s.text[s.breaks[l.number-1]] == '\n' {
		end = s.breaks[l.number-1]
	}
	before := strings.TrimRight(s.before(end), spaces)
	sign := before[max(0, len(before)-1):]
	word := s.wordBefore(end - len(s.before(end)) + len(strings.TrimRight(before, sign)))
	if letter.any(sign) {
		word = s.wordBefore(end)
	}
	a.valueAt = opening
	switch {
	case sign == "[" && s.at(end-2) != ' ' || namesASecret(text) && !hasWord(word, fallbackWords) && !isFallbackSign(before):
		return // the key under which the secret is looked up
	case isFallbackSign(before) || hasWord(word, fallbackWords) && sign != "," && (sign != "(" || lastWord(word) != "default" || word == "default"),
		sign == "," && isUpperCase(previous) && identifier.all(previous),
		sign == "(" && (word == "" || isConversion(word) && !isLocation(text) && !isCommonText(text)):
		a.form = statement
		s.literal(a)
	case looksStrong(text) && !isReferenceOrPlaceholder(text) && a.meaning >= token && !a.qualified && sign != ":" && sign != "=":
		s.literal(a)
	}
}

func isFallbackSign(before string) bool {
	for _, sign := range []string{"||", "??", "?:", "|_|", ") {"} {
		if strings.HasSuffix(before, sign) {
			return true
		}
	}
	return false
}

var (
	closers = classOf(quotes + ")]!")
	// typingMethods enter a text in the field that a browser test has selected by its name.
	typingMethods = wordSet(".fill .type .sendKeys .send_keys .setValue .pressSequentially")
	comparisons   = []string{"===", "!==", "==", "!="}
)

// fallback masks the default after a secret that is read, as in `getenv("NAME") or "…"`,
// and a string that one is compared with. It reports whether there was such code.
func (s *scanner) fallback(a assignment, end int) bool {
	near := s.near(end)
	i := near.skip(end, closers)
	next := s.skipSpace(i)
	rest := s.from(next)
	for _, sign := range comparisons {
		if strings.HasPrefix(rest, sign) {
			if a.valueAt = near.skip(next+len(sign), blank); quote[s.at(a.valueAt)] && s.at(a.valueAt) != jsonQuote {
				if a.isPasswordWord() && !isCommonText(s.textOf(s.readValue(a.valueAt, lookahead))) {
					a.form = statement
				}
				s.literal(a)
			}
			return true
		}
	}
	if method, _, ok := strings.Cut(rest[:min(len(rest), len(".pressSequentially("))], "("); ok && typingMethods[method] {
		a.form, a.valueAt = statement, next+len(method)+1
		return s.quoteAt(a.valueAt) >= 0 && s.literal(a) > 0
	}
	if tag := near.skip(next, letter); i > end && lastWord(s.text[next:max(next, tag)]) == "default" && strings.HasPrefix(s.from(tag), `:"`) { // a tag in Go
		a.form, a.valueAt = statement, tag+1
		return s.literal(a) > 0
	}
	isRead := i > end || strings.Contains(a.text, ".")
	if !parse.HasAnyPrefix(rest, "||", "??", "?:", "| default") && !(isRead && parse.HasAnyPrefix(rest, "or ", ".unwrap_or", ".orElse", ".or(", ".getOrElse", ", default", `{ "`, "{ '")) {
		return false
	}
	a.valueAt = next
	if s.at(next) == ',' {
		a.valueAt++
	} else if s.at(next) == '{' {
		a.valueAt, a.form = next+len("{ "), statement
		return s.literal(a) > 0
	}
	s.expression(a)
	return true
}

// pairingWords end the names of functions that take a name and then its value.
var pairingWords = wordSet("get getenv env environ fetch set setenv setdefault default put add append define property variable header item fill type config string var arg option")

// secondArgument masks the string after a quoted name, as in `getenv("NAME", "…")`
// or `["--token", "…"]`. It reports whether there was one.
func (s *scanner) secondArgument(a assignment, end int) bool {
	comma := s.near(end).skip(end, afterName)
	if comma == end || !quote[s.at(comma-1)] || s.at(comma) != ',' {
		return false
	}
	if a.valueAt = s.skipSpace(comma + 1); s.quoteAt(a.valueAt) < 0 {
		return false
	}
	v := s.readValue(a.valueAt, lookahead)
	if s.at(s.near(v.end).skip(v.after(), blank)) == ':' {
		return true // the next key of an object
	}
	open := s.skipBack(s.skipBack(a.nameAt, inSelector), spaceOrQuote)
	text := s.textOf(v)
	isPair := s.at(open-1) == '(' && pairingWords[lastWord(s.wordBefore(open-1))] && (!space.any(text) || isUpperCase(a.text))
	if strings.HasPrefix(a.text, "--") && !strings.HasPrefix(text, "-") && !isCommonText(text) || isPair && !(namesASecret(text) && isUpperCase(text)) {
		a.form = statement
	}
	if a.meaning == cookie && s.cookies(a.valueAt) > 0 {
		return true
	}
	if a.meaning == authorization {
		if space.any(text) {
			a.form = field
		}
		a = s.afterScheme(a)
	}
	s.literal(a)
	return true
}

var (
	inSelector   = classOf(alphanumerics + "#[]=:_-./")
	spaceOrQuote = classOf(spaces + quotes)
)
