package mask

import (
	"strings"
	"unicode/utf8"
)

var (
	// linkWords come directly before the value in a sentence about a secret.
	linkWords = wordSet("is was are be to as now with use using try = - – — → -> / ist es est")
	// statingWords link so firmly that even a plain word after them is the password.
	statingWords = wordSet("is was to now")
	emphasis     = classOf("*(")
)

// sentence masks the value in prose such as "the password for staging is …".
// It starts at i, after the word given, which is empty after a colon.
func (s *scanner) sentence(a assignment, i int, previous string) {
	const maxWords = 10
	if a.meaning < pin || a.qualified && !isUpperCase(a.text) || a.meaning == cookie && previous == "" {
		return
	}
	near := s.near(i)
	for n := 0; n < maxWords; n++ {
		if previous != "" && !space[s.at(i)] && s.at(i) != ',' {
			return
		}
		if s.at(i) == ',' {
			i++
		}
		if i = near.skip(i, blank); !inLine[near.at(i)] {
			if strings.HasSuffix(previous, ":") && s.at(i) != jsonQuote {
				s.wordBelow(a, s.lineAt(i))
			}
			return
		}
		v := s.proseWord(i)
		text := s.textOf(v)
		if strings.HasPrefix(text, Placeholder[:len(Placeholder)-1]) || !v.quoted && strings.ContainsAny(text, "({") && !looksLikePassword(text) || text == "=" && n > 0 || strings.Contains(strings.TrimRight(text, "="), "=") && !looksStrong(text) {
			return
		}
		isLinked := n == 0 && s.at(i-2) != ',' && s.at(i-1) != ',' || linkWords[previous] || strings.HasSuffix(previous, ":")
		if isLinked && (a.meaning == login && s.nameAndPassword(v) || s.stated(a, v, n, previous)) {
			return
		}
		end := near.skip(v.after(), afterProseWord)
		if previous = strings.ToLower(s.text[i:min(end, len(s.text))]); end <= i || s.at(end) == '.' {
			return
		}
		i = end
	}
}

// valueBefore masks the value in prose such as "use … as the admin password".
func (s *scanner) valueBefore(a assignment) {
	if a.meaning < token || a.plural || a.qualified || s.at(a.nameAt-1) != ' ' {
		return
	}
	before := s.text[max(0, a.nameAt-40):a.nameAt]
	for _, link := range []string{" is the ", " is my ", " is our ", " is your ", " as the ", " as my ", " as your ", " as ", " for the "} {
		at := strings.LastIndex(before, link)
		if at < 0 || strings.Count(before[at+len(link):], " ") > 2 || !inRemark.all(before[at+len(link):]) {
			continue
		}
		end := a.nameAt - len(before) + at
		v := s.proseWord(max(s.skipBack(end, notSpace), s.lineAt(end).content))
		if text := s.textOf(v); v.end <= end && !isReferenceOrPlaceholder(text) && !namesASecret(text) && (a.isPasswordWord() && looksLikePassword(text) && !isDigest(text) || looksLikeKey(text)) {
			s.add(v.start, v.end)
		}
		return
	}
}

// foreignLabels say "password" in letters that no name has.
var foreignLabels = []string{"密码", "密碼", "パスワード", "비밀번호", "ароль", "ontraseña", "asło", "ot de passe"}

// afterForeignLabels masks a word that looks like a password and closely follows one of those.
func (s *scanner) afterForeignLabels() {
	for _, label := range foreignLabels {
		for end := range s.occurrences(label) {
			rest := s.upTo(end + 12).from(end)
			at := strings.IndexFunc(rest, func(r rune) bool { return r == '\n' || r == jsonQuote || r < utf8.RuneSelf && alphanumeric[r] })
			if at < 0 {
				continue
			}
			v := s.readIn(end+at, maxName, syntax{})
			if size := strings.IndexFunc(s.textOf(v), func(r rune) bool { return r >= utf8.RuneSelf }); size >= 0 {
				v.end = v.start + size
			}
			if text := s.textOf(v); looksLikePassword(text) || len(text) >= 6 && strings.ContainsAny(rest[:at], ":：") && !isCommonText(text) && !isLocation(text) && s.at(v.start-1) != '[' {
				s.addIfLiteral(v.start, v.end)
			}
		}
	}
}

var afterProseWord = classOf("*):")

// proseWord reads a word without the emphasis and punctuation around it.
func (s *scanner) proseWord(i int) value {
	start := s.near(i).skip(i, emphasis)
	v := s.readIn(start, lookahead, syntax{})
	if text := s.textOf(v); strings.HasPrefix(s.from(i), "**") && strings.HasSuffix(text, "**") {
		v.end -= len("**")
	} else if !v.quoted && len(text) > 1 && (text[len(text)-1] == '?' || text[len(text)-1] == ':') {
		v.end--
	}
	return v
}

// stated masks a word that a sentence gives as the value, and reports whether it did.
// distance counts the words since the name.
func (s *scanner) stated(a assignment, v value, distance int, link string) bool {
	text := s.textOf(v)
	if isReferenceOrPlaceholder(text) || text[0] == '-' && !v.quoted && distance == 0 || namesASecret(text) && !(v.quoted && lower.all(text)) {
		return false
	}
	isNear := distance <= 2
	var isSecret bool
	switch {
	case s.cutAt(v.end):
		isSecret = a.meaning >= token && hasArbitraryDigits(text) && letter.any(text) && isNear
	case a.meaning == pin || digit.all(text):
		isSecret = digit.all(text) && len(text) >= 4 && len(text) <= 10 && (a.meaning == pin || a.isPasswordWord()) && distance == 1 && link == "is"
	case a.meaning == seedPhrase:
		a.valueAt, a.form, a.isData = v.start, field, true
		if v.quoted {
			a.valueAt--
		}
		return s.literal(a) > 0
	case looksLikeKey(text):
		isSecret = a.meaning >= token && !a.plural && (isNear || len(text) != 40 && link != "to") || !isDigest(text) && !hasDigestPart(text) && (a.meaning >= token || distance > 0 && isNear && link == "is")
	case a.isPasswordWord() && !a.plural:
		isSecret = looksLikePassword(text) && (isNear || !hex.all(text)) || statingWords[link] && s.isPlainPassword(v, isNear && (link != "to" || s.followsChange(a)))
	default:
		isSecret = a.meaning >= login && a.meaning != cookie && (looksStrong(text) && !identifier.all(text) && symbol.any(text) || looksLikePassword(text) && !isDigest(text) &&
			(link == "/" && a.meaning == login || link == "is" && isNear && a.meaning >= token || looksStrong(text) && (link == "with" && a.meaning == login || link == "is")))
	}
	if isSecret {
		if v.end-v.start > lookahead/2 {
			v.end = s.readIn(v.start, len(s.text), syntax{}).end
		}
		s.add(v.start, v.end)
	}
	return isSecret
}

var changingWords = wordSet("set reset change changed update updated rotate rotated")

// followsChange reports whether a verb such as "set" comes shortly before a name.
func (s *scanner) followsChange(a assignment) bool {
	return hasWord(s.text[max(0, a.nameAt-30):a.nameAt], changingWords)
}

// participleEndings end the words that say what a password is like, as in "the password is outdated".
var participleEndings = strings.Fields("ed ing ble ive ous ful less ent ant ary ory ial cal ly ic tion ment ness ity en")

// isPlainPassword reports whether words without digits or symbols are the
// password: they are quoted, or one uncommon word ends the sentence.
func (s *scanner) isPlainPassword(v value, isNear bool) bool {
	text := s.textOf(v)
	if len(text) < 5 || isCommonText(text) || isLocation(text) || isExpression(text) || isPattern(text) {
		return false
	}
	if v.quoted {
		return !isUpperCase(text) && text[0] != '-' && !hasWord(text, stopWords)
	}
	for _, ending := range participleEndings {
		if strings.HasSuffix(text, ending) {
			return false
		}
	}
	next := s.wordAfter(v.end)
	return isNear && nameByte.all(text) && len(text) >= 6 && (s.endsLine(v.end) || strings.Contains(".,;)", string(s.at(v.end))) || next == "and" || next == "for" || next == "but")
}

func (s *scanner) wordAfter(i int) string {
	near := s.near(i)
	start := near.skip(i, blank)
	return s.text[start:near.skip(start, letter)]
}

// recoveryCodes masks the list after "recovery codes:" or "backup codes:", up to the first word that is no code.
func (s *scanner) recoveryCodes(start, end int) {
	if s.at(end) != ':' || !hasField("recovery backup", strings.ToLower(s.wordBefore(start))) {
		return
	}
	for i := end + 1; ; {
		for range 3 { // past empty lines
			i = s.skipSpace(i)
		}
		codeEnd := s.near(i).skip(i, base64URL)
		if code := s.text[min(i, codeEnd):codeEnd]; len(code) < 8 || !digit.any(code) || startsWithDate(code) {
			return
		}
		s.add(i, codeEnd)
		if i = codeEnd; s.at(i) == ',' {
			i++
		}
	}
}
