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
	adjacent              // name value, "name", "value": as often prose
)

// assignment is a secret-named variable and the place where its value starts.
type assignment struct {
	name    string
	meaning meaning
	form    form
	nameAt  int
	valueAt int
}

// assignments finds secrets by the name that they are given.
func (s *scanner) assignments() {
	for i := 0; i < len(s.text); {
		if !nameByte[s.text[i]] {
			i++
			continue
		}
		end := s.skip(i, nameByte)
		a := assignment{name: s.text[i:end], nameAt: i}
		if a.meaning = meaningOf(a.name); a.meaning != harmless && s.connect(&a, end) {
			end = max(end, s.value(a))
		}
		i = end
	}
}

var (
	afterName = classOf(quotes + "]*")
	gap       = classOf(spaces + quotes + ",+-")
)

// connect reads what stands between a name, which ends at i, and its value.
func (s *scanner) connect(a *assignment, i int) bool {
	if s.at(a.nameAt-1) == '$' || s.at(a.nameAt-1) == '/' && s.at(i) != '=' || s.at(i) == ']' {
		return false // a variable being read, or a file
	}
	isFlag := strings.HasPrefix(a.name, "--")
	closed := s.skip(i, afterName)
	sign := s.skip(closed, blank)
	rest := s.text[sign:]
	switch {
	case parse.HasAnyPrefix(rest, "==", "::", "://"):
		return false
	case parse.HasAnyPrefix(rest, ":=", "=>", "?="):
		a.form, a.valueAt = statement, s.skip(sign+2, blank)
	case strings.HasPrefix(rest, ":-") && s.at(a.nameAt-1) == '{': // ${NAME:-default}
		a.form, a.valueAt = setting, sign+2
	case strings.HasPrefix(rest, ":**"): // a label in Markdown
		a.form, a.valueAt = field, s.skip(sign+3, blank)
	case s.at(sign) == '=' && sign == i:
		a.form, a.valueAt = keyword, sign+1
		if before := s.at(a.nameAt - 1); isFlag || !lower.any(a.name) || before == '?' || before == '&' || before == ';' {
			a.form = setting
		}
	case s.at(sign) == '=':
		a.form, a.valueAt = statement, s.skip(sign+1, blank)
	case s.at(sign) == ':':
		a.form, a.valueAt = field, s.skip(sign+1, blank)
	case s.at(i) == '>' && s.at(a.nameAt-1) == '<':
		a.form, a.valueAt = field, i+1
		inside := s.near(i).text[i:]
		return strings.Contains(inside, "</"+a.name) || !strings.ContainsAny(inside, "\n<@ ")
	default:
		return s.connectLoosely(a, closed, isFlag)
	}
	return true
}

// connectLoosely finds a value that merely follows its name.
func (s *scanner) connectLoosely(a *assignment, i int, isFlag bool) bool {
	if next := s.skip(i, gap); parse.HasAnyPrefix(s.text[next:], "value", "Value") { // name: DB_PASSWORD, value: …
		sign := s.skip(next+len("value"), quote)
		a.form, a.valueAt = field, s.skip(sign+1, blank)
		return s.at(sign) == ':' || s.at(sign) == '='
	}
	a.form, a.valueAt = adjacent, s.skip(i, blank)
	if s.at(i) == ',' && quote[s.at(i-1)] { // two arguments
		if a.valueAt = s.skip(i+1, space); !quote[s.at(a.valueAt)] {
			return false
		}
	} else if strings.HasPrefix(s.text[a.valueAt:], "is ") || strings.HasPrefix(s.text[a.valueAt:], "is: ") {
		a.valueAt = s.skip(a.valueAt+len("is "), blank)
	}
	if isFlag && !strings.HasPrefix(a.name, "--no-") {
		a.form = keyword
	}
	return a.valueAt > i
}

// value masks the value of an assignment, if it is a secret, and returns where to go on.
func (s *scanner) value(a assignment) int {
	switch a.meaning {
	case authorization:
		a = s.afterScheme(a)
	case cookie:
		return s.cookies(a)
	}
	if a.form == field && (s.at(a.valueAt) == '|' || s.at(a.valueAt) == '>') {
		return s.block(a)
	}
	v := s.readValue(a.valueAt, lookahead)
	if typed := s.text[v.end:]; a.form == field && !v.quoted && strings.HasPrefix(typed, " = ") { // name: type = value
		a.form, a.valueAt = statement, v.end+len(" = ")
		v = s.readValue(a.valueAt, lookahead)
	}
	if !s.isSecret(a, v) {
		return 0
	}
	v = s.readValue(a.valueAt, len(s.text))
	s.add(v.start, v.end).label = s.text[a.nameAt:v.start]
	return v.end
}

var schemes = wordSet("bearer basic token bot apikey api-key key negotiate ntlm oauth ssws splunk")

// afterScheme steps over the "Bearer" of an authorization header.
func (s *scanner) afterScheme(a assignment) assignment {
	a.meaning = token
	start := s.skip(a.valueAt, quote)
	if end := s.skip(start, nameByte); s.at(end) == ' ' && schemes[strings.ToLower(s.text[start:end])] {
		if a.valueAt = s.skip(end, blank); a.form != adjacent {
			a.form = keyword
		}
	}
	return a
}

var (
	cookieValue      = allBut(spaces + quotes + `;\` + ellipsis)
	cookieAttributes = wordSet("expires max-age domain path samesite")
)

// cookies masks the values of a Cookie or Set-Cookie header that could name a session.
func (s *scanner) cookies(a assignment) int {
	for i := s.skip(a.valueAt, quote); ; {
		sign := s.skip(i, nameByte)
		if sign == i || s.at(sign) != '=' {
			if i == s.skip(a.valueAt, quote) { // no header, but a variable
				a.meaning = perhapsSecret
				return s.value(a)
			}
			return i
		}
		end := s.skip(sign+1, cookieValue)
		value := s.text[sign+1 : end]
		if (len(value) >= 8 || s.cutAt(end)) && !isReference(value) && !cookieAttributes[strings.ToLower(s.text[i:sign])] {
			s.add(sign+1, end)
		}
		if s.at(end) != ';' {
			return end
		}
		i = s.skip(end+1, blank)
	}
}

var (
	blockHeader = classOf("|>+-\r")
	indentation = classOf(" \t+-")
)

// block masks a YAML block scalar: the lines that are indented as its first is.
func (s *scanner) block(a assignment) int {
	end := s.skip(a.valueAt, blockHeader)
	if a.meaning == perhapsSecret || end >= len(s.text) || s.text[end] != '\n' {
		return 0
	}
	first := s.skip(end+1, blank)
	if s.at(end+1) == '+' || s.at(end+1) == '-' { // in a diff
		first = s.skip(end+2, blank)
	}
	depth := first - (end + 1)
	if depth < 2 || s.at(first) == '-' { // a private key has a rule of its own
		return 0
	}
	for continued := false; s.at(end) == '\n' && end+1+depth < len(s.text); continued = true {
		start := end + 1 + depth
		if !indentation.all(s.text[end+1:start]) || isReference(s.text[start:s.skip(start, inLine)]) {
			break
		}
		end = s.skip(start, inLine)
		s.add(start, end).continued = continued
		if s.at(end) == '\r' {
			end++
		}
	}
	return end
}
