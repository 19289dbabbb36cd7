package mask

import (
	"strings"

	"turnlog/parse"
)

// form is how a value is tied to its name.
type form int

const (
	setting   form = iota // NAME=value, --name=value: never code
	keyword               // name=value, --name value: a setting, or an argument in code
	field                 // name: value: data, or code
	statement             // name = value: code, or a line of an INI file
	adjacent              // name value, name == value: as often prose, or other code
)

// assignment is a secret's name and the place where its value starts.
type assignment struct {
	name
	form    form
	nameAt  int
	valueAt int
	isData  bool // the place says that a bare word is no variable
}

// named finds the value of a name, if that is a secret's, and returns where to go on.
func (s *scanner) named(start, end int) int {
	a := assignment{name: classifyName(s.text[start:end]), nameAt: start}
	if (a.word == "key" || a.word == "pass") && s.at(start-1) == ' ' && a.isOneWord() { // "API key", "tests pass"
		a.meaning = classifyWord(a.text, []string{lastWord(s.wordBefore(start)), a.word}, 1).meaning
		if a.word == "pass" {
			a.meaning = min(a.meaning, token)
		}
	}
	if a.meaning == harmless {
		if s.at(end) != '=' && (s.at(end) != ':' || !strings.Contains(a.text, "_")) || !isVariableName(a.text, s.at(start-1)) {
			return end
		}
		a.meaning = variable
	}
	if s.at(start-1) == '$' && s.at(s.near(end).skip(end, blank)) != '=' {
		return end // a variable being read
	}
	if a.text == "--secret" { // as often a secret's name
		a.qualified = true
	}
	if a.meaning >= perhapsSecret {
		s.table(start, end)
		s.record(a, end)
	}
	if s.connect(&a, end) {
		if a.form == setting && (a.text == "PASS" || a.text == "PWD") { // not a test's result
			a.meaning = token
		}
		return s.value(a)
	}
	if a.meaning != variable {
		s.unassigned(a, end)
	}
	return end
}

// isVariableName reports whether a name that tells nothing could still hold a
// key: as a variable of the environment, or as the code in an address.
func isVariableName(text string, before byte) bool {
	if before == '?' || before == '&' {
		return text == "code"
	}
	start, _, _ := strings.Cut(text, "_") // the rest may be another's name, as in TF_VAR_name
	return isUpperCase(start) && identifier.all(text) && !isDescribing(strings.TrimRight(lastWord(text), digits)) && !hasWord(text, harmlessKeys)
}

var afterName = classOf(quotes + "]*")

// connect reads the sign between a name, which ends at i, and its value.
func (s *scanner) connect(a *assignment, i int) bool {
	before := s.at(a.nameAt - 1)
	isWindowsOption := before == '/' && s.at(a.nameAt-2) == ' ' && s.at(i) == ':' && notSpace[s.at(i+1)] // /pass:value
	if before == '/' && !isWindowsOption && s.at(i) != '=' && !quote[s.at(i)] || s.at(i) == ']' && before != '[' && before != ':' {
		return false // a file, or an index
	}
	near := s.near(i)
	if s.at(i) == '?' && s.at(i+1) == ':' {
		return false // an optional field of a type
	}
	sign := near.skip(near.skip(i, afterName), blank)
	rest := s.from(sign)
	switch {
	case parse.HasAnyPrefix(rest, "==", "::", "://", "=~"):
		return false
	case before == '{' && s.at(a.nameAt-2) == '$' && s.at(i) == ':': // ${NAME:-default}, and Spring's ${name:default}
		a.form, a.valueAt = setting, sign+1
		if s.at(sign+1) == '-' || s.at(sign+1) == '=' {
			a.valueAt++
		}
		return !strings.Contains("?+", string(s.at(sign+1))) && (a.valueAt > sign+1 || !inNumber[s.at(sign+1)])
	case parse.HasAnyPrefix(rest, "||=", "??="):
		a.form, a.valueAt = statement, near.skip(sign+3, blank)
	case parse.HasAnyPrefix(rest, ":=", "=>", "?=", "<-"):
		a.form, a.valueAt = statement, near.skip(sign+2, blank)
	case strings.HasPrefix(rest, ":**"): // a label in Markdown
		a.form, a.valueAt = field, near.skip(sign+3, blank)
	case s.at(sign) == '=' && sign == i && !(blank[s.at(sign+1)] && lower.any(a.text)):
		a.form, a.valueAt = keyword, sign+1
		if strings.HasPrefix(a.text, "--") || !lower.any(a.text) || before == '?' || before == '&' || s.inConnectionString(*a) {
			a.form = setting
		}
	case s.at(sign) == '=':
		a.form, a.valueAt = statement, near.skip(sign+1, blank)
	case s.at(sign) == ':':
		a.form, a.valueAt = field, near.skip(sign+1, blank)
	case s.at(sign) == '(' && sign > i && s.connectPastRemark(a, sign):
	case (before == '<' || before == ':' && s.at(s.skipBack(a.nameAt-1, letter)-1) == '<') && (s.at(i) == '>' || s.at(i) == ' '):
		return s.connectElement(a, i)
	case strings.HasPrefix(a.text, "--") && !strings.HasPrefix(a.text, "--no-") && sign > i && !quote[s.at(i)]:
		a.form, a.valueAt = keyword, s.skipContinuation(sign)
	default:
		return s.connectTyped(a, i)
	}
	return true
}

// connectPastRemark finds the value in `name (remark): value`.
func (s *scanner) connectPastRemark(a *assignment, open int) bool {
	near := s.near(open)
	end := near.skip(open+1, inRemark)
	if colon := near.skip(end+1, cellMarks); s.at(end) == ')' && s.at(colon) == ':' && !typeWords[s.text[open+1:end]] {
		a.form, a.valueAt = field, near.skip(near.skip(colon+1, emphasis), blank)
		return true
	}
	return false
}

var inRemark = classOf(alphanumerics + " -")

// connectElement finds the text of an XML element.
func (s *scanner) connectElement(a *assignment, i int) bool {
	rest := s.near(i).from(i)
	close := strings.IndexByte(rest, '>')
	a.form, a.valueAt, a.isData = field, i+close+1, true
	if close < 0 || close > 0 && !strings.Contains(rest[:close], "=") {
		return false
	}
	if strings.HasPrefix(s.from(a.valueAt), "<![CDATA[") {
		a.valueAt += len("<![CDATA[")
	}
	return strings.Contains(rest, a.text+">") && strings.Contains(rest, "</") || close == 0 && !strings.ContainsAny(rest, "\n<@ ")
}

var inType = classOf(alphanumerics + "_[]*.")

// connectTyped steps over the type in Go's `var name type = value`, and C's `name[] = value`.
func (s *scanner) connectTyped(a *assignment, i int) bool {
	near := s.near(i)
	typeAt := near.skip(i, blank)
	sign := near.skip(typeAt, inType)
	if word := s.wordBefore(a.nameAt); sign == typeAt || !strings.HasPrefix(s.from(sign), " = ") || s.at(i) != '[' && word != "var" && word != "const" {
		return false
	}
	a.form, a.valueAt = statement, sign+len(" = ")
	return true
}

// value masks the value of an assignment, if it is a secret, and returns where to go on.
func (s *scanner) value(a assignment) int {
	switch {
	case a.meaning == authorization:
		a = s.afterScheme(a)
	case a.meaning == cookie:
		if end := s.cookies(a.valueAt); end > 0 {
			return end
		}
	}
	a = s.afterType(a)
	if a.meaning >= perhapsSecret {
		if end := s.multiline(a); end > 0 {
			return end
		}
		s.collection(a)
	}
	if a.form == statement {
		a.valueAt = s.skipContinuation(a.valueAt)
	}
	if a.form != setting && s.at(a.valueAt) != jsonQuote && s.endsLine(a.valueAt) {
		return s.valueBelow(a)
	}
	end := s.literal(a)
	if end == 0 && a.form != setting && a.meaning >= perhapsSecret {
		s.expression(a)
		if a.form == field && !quote[s.at(a.valueAt)] && !a.isData {
			s.sentence(a, a.valueAt, "")
		}
	}
	return end
}

var inAnnotation = classOf(alphanumerics + "_[]<>&|?. ")

// afterType steps over the type in `name: type = value`.
func (s *scanner) afterType(a assignment) assignment {
	if sign := s.upTo(a.valueAt+maxName).skip(a.valueAt, inAnnotation); a.form == field && sign > a.valueAt && strings.HasPrefix(s.from(sign-1), " =") && space[s.at(sign+1)] {
		a.form, a.valueAt = statement, s.near(sign).skip(sign+1, blank)
	}
	return a
}

// literal masks the value that starts at a.valueAt, if it is a secret, and returns its end.
func (s *scanner) literal(a assignment) int {
	v := s.assignedValue(a, lookahead)
	if a.meaning == webhook {
		s.webhook(v)
		return 0
	}
	if a.meaning == login && s.nameAndPassword(v) {
		return v.end
	}
	if !s.isSecret(a, v) {
		s.changedTo(a, v)
		return 0
	}
	if v.end >= a.valueAt+lookahead-len(ellipsis) || s.upTo(a.valueAt+lookahead).skip(v.end, notSpace) >= a.valueAt+lookahead && !v.quoted {
		v = s.assignedValue(a, len(s.text))
	}
	if found := s.add(v.start, v.end); v.start > a.nameAt {
		found.label = s.text[a.nameAt:v.start]
	}
	s.changedTo(a, v)
	return s.concatenated(v)
}

var joining = classOf(" +.")

var schemes = wordSet("bearer basic token bot apikey api-key key negotiate ntlm oauth ssws splunk")

// afterScheme steps over the "Bearer" of an authorization header.
func (s *scanner) afterScheme(a assignment) assignment {
	a.meaning = token
	near := s.near(a.valueAt)
	start := near.skip(a.valueAt, quote)
	if end := near.skip(start, nameByte); s.at(end) == ' ' && (schemes[strings.ToLower(s.text[start:end])] || looksLikeKey(s.textOf(s.readValue(end+1, lookahead)))) {
		if a.valueAt = near.skip(end, blank); a.form != adjacent {
			a.form, a.isData = keyword, true
		}
		if quote[s.at(a.valueAt)] && s.at(a.valueAt) == s.at(start-1) { // "Bearer " + …
			a.form, a.valueAt, a.isData = adjacent, near.skip(a.valueAt+1, joining), false
		}
	}
	return a
}

// unassigned looks for a value after a name that no sign follows.
func (s *scanner) unassigned(a assignment, end int) {
	a.form = adjacent
	if a.meaning == webhook || strings.HasSuffix(a.text, "--") { // the latter is armour
		return
	}
	s.valueBefore(a)
	if s.secondArgument(a, end) || s.fallback(a, end) || s.directive(a, end) {
		return
	}
	if s.at(a.nameAt-1) != '/' && s.at(a.nameAt-1) != '=' && s.at(end) != '(' && !strings.HasSuffix(a.text, ".") {
		s.sentence(a, s.near(end).skip(end, afterName), a.text)
	}
}
