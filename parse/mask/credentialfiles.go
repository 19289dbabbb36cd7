package mask

import (
	"path"
	"strings"

	"turnlog/parse"
)

// credentialFiles finds the lines of files that hold secrets without naming them.
func (s *scanner) credentialFiles() {
	s.cookieJars()
	for start := range s.occurrences(" on >") { // a user of Redis
		s.commandArgument(s.readIn(start, lookahead, syntax{}))
	}
	for colon := range s.occurrences(":") {
		if c := s.at(colon); c == '*' || digit[c] && digit[s.at(colon+3)] {
			s.pgpass(colon)
		}
	}
}

var inPgpassField = classOf(alphanumerics + "_-.*@")

// pgpass masks the last field of host:port:database:user:password, given where the port starts.
func (s *scanner) pgpass(port int) {
	near := s.near(port)
	host := s.text[s.skipBack(port-1, inPgpassField) : port-1]
	var fields [3]string // port, database, user
	i := port
	for n := range fields {
		end := near.skip(i, inPgpassField)
		if end == i || s.at(end) != ':' {
			return
		}
		fields[n], i = s.text[i:end], end+1
	}
	isName := func(field string) bool {
		return field == "*" || letter[field[0]] && !hex.all(strings.ToLower(field)) || field == "db"
	}
	if host == "" || extensions[strings.TrimPrefix(path.Ext(host), ".")] && !hasField(".local .db .sh .rs", path.Ext(host)) || fields[0] != "*" && !(digit.all(fields[0]) && len(fields[0]) <= 5) || !isName(fields[1]) || !isName(fields[2]) {
		return
	}
	if before := s.at(port - 2 - len(host)); before == ':' && s.lineAt(port).start != port-1-len(host) {
		return // the middle of something longer, such as an ARN
	}
	v := s.readIn(i, lookahead, syntax{})
	if l := s.lineAt(port); l.content >= port-1-len(host) && !v.quoted && l.end-i < lookahead && !quote.any(s.text[v.end:max(v.end, l.end)]) && s.at(v.end) != '\\' && !s.cutAt(v.end) {
		v.end = max(v.end, l.end)
	}
	if !strings.HasPrefix(s.textOf(v), "*:") {
		s.addIfLiteral(v.start, v.end)
	}
}

var (
	// directives are names that only files of settings use, so that any word after one is its value.
	directives = wordSet("requirepass masterauth rootpw bindpw auth_pass rocommunity rwcommunity")
	// accountWords start what comes before the password in .netrc and its like.
	accountWords = wordSet("machine login user username account")
)

// directive masks the value in `name value`, where that is a line of settings,
// an option or SQL rather than prose. It reports whether it was one.
func (s *scanner) directive(a assignment, end int) bool {
	if a.meaning < login || a.qualified && !isUpperCase(a.text) || !blank[s.at(end)] {
		return false
	}
	near := s.near(end)
	a.valueAt = near.skip(end, blank)
	if digit[s.at(a.valueAt)] && s.at(a.valueAt+1) == ' ' && (a.text == "secret" || a.text == "password") { // Cisco gives the kind of hash
		a.valueAt += 2
	}
	if a.text == "PASSWORD" && strings.HasPrefix(s.from(a.valueAt), "FOR ") { // SET PASSWORD FOR name = '…'
		if sign := strings.Index(near.from(end), " = "); sign >= 0 {
			a.valueAt = end + sign + len(" = ")
		}
	}
	if a.meaning == cookie {
		return s.cookies(a.valueAt) > 0
	}
	if a.meaning == authorization {
		a = s.afterScheme(a)
	}
	v := s.readIn(a.valueAt, lookahead, syntax{})
	text, before := s.textOf(v), s.wordBefore(a.nameAt)
	isLast := s.endsLine(v.after()) || s.at(v.after()) == ';' || quote[s.at(v.after())]
	content := s.lineAt(a.nameAt).content
	isFirst := a.nameAt <= content || isUpperCase(a.text) && a.nameAt <= content+len(before)+1 && !stopWords[strings.ToLower(before)] // or after ENV, #define or the like
	switch {
	case text == "" || stopWords[text] || text[0] == '-' && !v.quoted:
		return false
	case directives[strings.ToLower(strings.TrimLeft(a.text, "-"))] && (isLast || v.quoted || !isCommonText(text)),
		a.isPasswordWord() && v.quoted && s.at(v.end) != '`' && (isUpperCase(a.text) || isFirst || !isCommonText(text) && !space.any(text)),
		a.text == "password" && (isLast || !isCommonText(text)) && s.followsAccount(a.nameAt) && !isTypeOrVariable(a, text),
		a.text[0] == '-' && s.at(a.nameAt-1) == ' ' && a.meaning >= token && !isCommonText(text),
		isFirst && isLast && (isUpperCase(a.text) && a.meaning >= token || strings.ContainsAny(a.text, "_-") && a.isPasswordWord()) && !isCommonText(text) && !isUpperCase(text) && !isExpression(text):
		a.form, a.isData = keyword, true
	case a.text == "AUTH" && !isCommonText(text) && !isUpperCase(text) && (isFirst || strings.HasSuffix(s.before(a.nameAt), "> ")): // Redis, with or without a user
		if second := s.readValue(v.after()+1, lookahead); !isLast && blank[s.at(v.after())] && s.endsLine(second.after()) {
			v = second
		}
		s.addIfLiteral(v.start, v.end)
		return true
	default:
		return false
	}
	return s.literal(a) > 0
}

// followsAccount reports whether `login NAME` or its like comes directly before i.
func (s *scanner) followsAccount(i int) bool {
	l := s.lineAt(i)
	before := s.text[min(l.content, i):i]
	if above, ok := s.previous(l); before == "" && ok {
		before = s.contentOf(above)
	}
	words := strings.Fields(before[max(0, len(before)-maxName):])
	return len(words) >= 2 && accountWords[words[len(words)-2]] && !typeWords[words[len(words)-1]] && !stopWords[words[len(words)-1]] &&
		(len(words) == 2 || parse.HasAnyPrefix(before, "default ") || strings.Contains(before, "machine "))
}
