package mask

import "strings"

// identifiedBy masks the password of IDENTIFIED [WITH plugin] BY, which Oracle takes without quotes.
func (s *scanner) identifiedBy(start, end int) {
	i := s.skipSpace(end)
	word := func() string {
		v := s.readValue(i, maxName)
		i = s.skipSpace(v.after())
		return strings.ToUpper(s.textOf(v))
	}
	link := word()
	if link == "WITH" || link == "VIA" {
		word()
		link = word()
	}
	if link != "BY" && link != "AS" {
		return
	}
	v := s.readValue(i, lookahead)
	text := s.textOf(v)
	isSQL := upper[s.text[start+1]] || v.quoted && s.at(v.end) == '\'' || s.at(v.after()) == ';'
	if isSQL && (v.quoted || !isCommonText(text) && !isExpression(text)) {
		s.addIfLiteral(v.start, v.end)
	}
}

// insert masks the values that INSERT INTO gives to the columns with a secret's name.
func (s *scanner) insert(start, end int) {
	if start < s.done.insert || !strings.EqualFold(s.upTo(end+len(" INTO ")).from(end), " INTO ") {
		return
	}
	head := s.upTo(end + 2*lookahead).from(end)
	s.done.insert = end + len(" INTO ")
	open, close := strings.IndexByte(head, '('), strings.IndexByte(head, ')')
	if open < 0 || close < open {
		return
	}
	var columns []name
	for column := range strings.SplitSeq(head[open+1:close], ",") {
		columns = append(columns, classifyName(strings.Trim(column, spaces+quotes+"[]")))
	}
	i := s.skipSpace(end + close + 1)
	if !strings.EqualFold(s.upTo(i+len("VALUES")).from(i), "VALUES") {
		return
	}
	for i = s.skipSpace(i + len("VALUES")); s.at(i) == '('; i = s.skipSpace(i + 1) {
		for n, v := range s.arguments(i) {
			if n < len(columns) && v.quoted {
				s.cell(columns[n], v, true)
			}
		}
		if i = s.closingBracket(i, len(s.text)) + 1; s.at(i) != ',' {
			break
		}
	}
	s.done.insert = i
}
