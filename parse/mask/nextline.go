package mask

import "strings"

// Values that go on after the first, or start on the next line.

// changedTo masks the new value in `name = "old" -> "new"`, as Terraform's plan has it.
func (s *scanner) changedTo(a assignment, old value) {
	if at := old.after(); old.quoted && strings.HasPrefix(s.from(at), " -> ") {
		if v := s.readValue(at+len(" -> "), lookahead); s.isSecret(a, v) {
			v = s.readValue(at+len(" -> "), len(s.text))
			s.add(v.start, v.end)
		}
	}
}

// concatenated masks the strings that are joined to a secret one, and returns where they end.
func (s *scanner) concatenated(v value) int {
	for v.quoted {
		i := s.skipSpace(v.after())
		onNewLine := strings.Contains(s.text[min(v.after(), len(s.text)):min(i, len(s.text))], "\n")
		if s.at(i) == '+' {
			i = s.skipSpace(i + 1)
		} else if !onNewLine {
			break
		}
		if s.at(i) != s.at(v.start-1) {
			break
		}
		next := s.readValue(i, len(s.text))
		if text := s.textOf(next); s.at(s.near(next.end).skip(next.after(), blank)) == ':' || !looksLikePassword(text) && !looksGenerated(text) {
			break
		}
		s.add(next.start, next.end).continued = true
		v = next
	}
	return v.end
}

// valueBelow masks a value that stands on the line after its name. A diff may have two.
func (s *scanner) valueBelow(a assignment) (end int) {
	if a.meaning < perhapsSecret {
		return 0
	}
	above := s.lineAt(a.valueAt)
	l, ok := s.next(above)
	for n := 0; ok && n < 2; n++ {
		a.valueAt = l.content
		v := s.readValue(l.content, lookahead)
		isKey := s.at(s.near(v.end).skip(v.after(), blank)) == ':' || strings.HasSuffix(s.textOf(v), ":")
		switch {
		case isKey || l.isEmpty() || s.at(l.content) == '`' && v.start == v.end:
			s.wordBelow(a, above)
			return end
		case v.quoted && (a.form == statement || s.nameEndsLine(a, above)) && !strings.HasPrefix(s.from(l.content), `"""`):
			end = s.literal(a)
		case a.form == statement:
			s.expression(a)
		case a.form == field:
			s.wordBelow(a, above)
		}
		if s.at(l.start) != '-' {
			break
		}
		above = l
		l, ok = s.next(l)
		ok = ok && s.at(l.start) == '+'
	}
	return end
}

// nameEndsLine reports whether a line holds only the name and its colon, unlike `if token:` or `case token:`.
func (s *scanner) nameEndsLine(a assignment, l line) bool {
	return a.nameAt <= l.content+1 || s.at(l.start) == '-'
}

// wordBelow masks a word that has the next line to itself, past empty lines and a code fence.
func (s *scanner) wordBelow(a assignment, above line) {
	l, ok := s.next(above)
	for n := 0; ok && n < 3 && (l.isEmpty() || strings.HasPrefix(s.contentOf(l), "```")); n++ {
		l, ok = s.next(l)
	}
	if !ok || a.qualified && !isUpperCase(a.text) {
		return
	}
	v := s.proseWord(l.content)
	text := s.textOf(v)
	isAlone := s.endsLine(s.near(v.end).skip(v.after(), emphasis)) || v.end-v.start > lookahead/2
	if !isAlone || isReferenceOrPlaceholder(text) || namesASecret(text) || strings.Contains(strings.TrimRight(text, "="), "=") && !looksGenerated(text) {
		return
	}
	isIndented := a.nameAt <= above.content && l.number == above.number+1 && l.indent() > above.indent() && !s.startsItem(l)
	isPassword := a.isPasswordWord() && (looksLikePassword(text) || isIndented && len(text) >= 5 && !isCommonText(text) && !isExpression(text))
	if isPassword || looksLikeKey(text) && (a.meaning >= token || !isDigest(text)) || a.meaning >= token && !a.plural && looksStrong(text) {
		if v.end-v.start > lookahead/2 {
			v.end = s.readIn(v.start, len(s.text), syntax{}).end
		}
		s.add(v.start, v.end)
	}
}
