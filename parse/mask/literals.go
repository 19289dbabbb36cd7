package mask

import (
	"strings"
	"unicode/utf8"

	"turnlog/parse"
)

// isSecret classifies a value by its looks, its name and the way the two are tied.
func (s *scanner) isSecret(a assignment, v value) bool {
	text := s.textOf(v)
	if isReferenceOrPlaceholder(text) {
		return false
	}
	if s.cutAt(v.end) && a.meaning >= perhapsSecret && (a.form != adjacent && a.meaning >= token && !a.qualified || hasArbitraryDigits(text) && !space.any(text)) {
		return true
	}
	if first, _, _ := strings.Cut(text, " "); s.at(v.start-1) == '`' && a.form == setting && programs[first] { // a command's output
		return false
	}
	if v.quoted && isLabel(a, text) || !v.quoted && s.isCode(a, v) {
		return false
	}
	switch {
	case a.meaning == variable:
		return isKeyInVariable(text)
	case a.meaning == pin:
		return digit.all(text) && len(text) >= 3 && len(text) <= 8 && (len(text) >= 4 || a.word != "pin")
	case a.meaning == seedPhrase:
		return strings.Count(text, " ") >= 11 && lower.count(text)+blank.count(text) == len(text) && !hasWord(text, articles)
	case a.meaning == login && !a.qualified && (looksStrong(text) && a.word != "login" || isEncodedLogin(text) || a.word != "login" && isUpperCase(a.text) && looksLikePassword(text)):
		return true
	case a.meaning < token:
		// Cache keys and checksums are named "key" and "signature" too.
		isHinted := a.form == setting || isUpperCase(a.text) || a.word == "secret" || isRequestSignature(a.text) || a.word == "key" && !a.isOneWord() && len(text) == 32
		return looksLikeKey(text) && a.form != adjacent && (isHinted || !isDigest(text) && !hasDigestPart(text)) ||
			isUpperCase(a.text) && a.form != adjacent && !a.qualified && !a.isOneWord() && looksStrong(text)
	case a.form == adjacent:
		return a.meaning == password && looksLikePassword(text) && strings.Count(text, "_") < 2 || looksLikeKey(text)
	case a.qualified || a.plural:
		return isSecretUnderLooseName(a, text)
	case a.meaning == token:
		return s.isToken(a, v)
	}
	return utf8.RuneCountInString(text) >= 3 && (v.quoted || text[0] != '-' || looksLikePassword(text) && !strings.HasPrefix(text, "--"))
}

var (
	articles = wordSet("the of to and a")
	inKey    = classOf(alphanumerics + "_-+/=.~")
)

// isKeyInVariable reports whether a value is a key although its name does not say so.
func isKeyInVariable(text string) bool {
	const md5Size = 32
	if len(text) < 20 || !inKey.all(text) || !looksLikeKey(text) {
		return false
	}
	return len(text) == md5Size && hex.all(text) || lower.any(text) && upper.any(text) && digit.any(text) && !hasDigestPart(text)
}

// hasDigestPart reports whether a text is words around a checksum or an id, as cache keys are.
func hasDigestPart(text string) bool {
	for part := range strings.FieldsFuncSeq(text, func(r rune) bool { return strings.ContainsRune("-_:/.", r) }) {
		if len(part) >= 12 && len(part) < len(text) && hex.all(part) {
			return true
		}
	}
	return parse.HasAnyPrefix(text, "sha256", "sha512", "sha1-", "0x") && len(text) != len("0x")+64
}

// isSecretUnderLooseName classifies the value of a name such as DB_PASSWORD_REPLICA, passwordInput or API_KEYS.
func isSecretUnderLooseName(a assignment, text string) bool {
	isSetting := isUpperCase(a.text) || a.isPasswordWord() && strings.ContainsAny(a.text, "_.-")
	switch {
	case looksLikeKey(text):
		return true
	case looksLikePassword(text):
		return a.meaning == password || isSetting || a.word != "token" || looksStrong(text)
	case !isSetting || len(text) < 6 || isLocation(text) || isPattern(text) || namesASecret(text) || isUpperCase(text):
		return false
	case digit.all(text):
		return a.meaning == password && !strings.HasSuffix(text, "00")
	}
	return !isCommonText(text) && !isMeasure(text) && (a.meaning == password || a.form == setting && len(text) >= 10)
}

var sampleWords = wordSet("test fake dummy mock example sample invalid valid expired my some development dev")

// isToken classifies the value of a name such as token or API_KEY.
func (s *scanner) isToken(a assignment, v value) bool {
	text := s.textOf(v)
	switch {
	case digit.all(text):
		return len(text) >= 10 || len(text) >= 6 && a.word != "token"
	case looksGenerated(text) && !space.any(text):
		return true
	case isCommonText(text) && (a.form != setting || hasWord(text, sampleWords)) || isMeasure(text) || isPattern(text) || text[0] == '-' || isLocation(text) && !hasArbitraryDigits(text):
		return false
	case isUpperCase(a.text) && !a.isOneWord() || a.form == setting:
		return len(text) >= 3
	case space.any(text):
		return secretWords[a.word] == password && !hasWord(text, stopWords) && s.at(v.end) != '`' // pass and pwd
	}
	return looksLikePassword(text) || len(text) >= 16 && !namesASecret(text) || len(text) >= 6 && !(a.word == "token" && a.isOneWord()) && (v.quoted || len(text) >= 8)
}

// validationWords occur in the messages that a form shows beside a password's field.
var validationWords = wordSet("must should cannot least required please invalid incorrect")

// isLabel reports whether quotes hold words about a secret, the name of one, or the code between two strings.
func isLabel(a assignment, text string) bool {
	if strings.Contains(" \t),;", text[:1]) && !looksStrong(text[1:]) || text[0] == '+' && (text[len(text)-1] == '+' || strings.ContainsAny(text, " )")) || strings.Contains(text, "${") && !looksGenerated(text) {
		return true
	}
	if space.any(text) {
		isSentence := upper[text[0]] && hasWord(text, stopWords) && (strings.Contains(".?:", text[len(text)-1:]) || isCommonText(text) || hasWord(text, validationWords))
		return a.form != setting && (isSentence || namesASecret(text) && (upper[text[0]] || !hasWord(text, passwordAdjectives) && (hasWord(text, stopWords) || isCommonText(text))))
	}
	if !namesASecret(text) {
		return a.word == "secret" && isLocation(text) && !hasArbitraryDigits(text)
	}
	isTypeOrHeader := a.meaning < password && !isUpperCase(a.text) && upper.any(text) && lastWord(text) == a.word && !hasWord(text, passwordAdjectives)
	return isTypeOrHeader || identifier.all(text) && strings.Contains(text, "_") && isUpperCase(text) || a.form != setting && (sameWords(text, a.text[strings.LastIndexByte(a.text, '.')+1:]) || isLocation(text))
}

// sameWords reports whether two names differ only in their case and separators.
func sameWords(a, b string) bool {
	joined := func(name string) (all string) {
		for word := range wordsOf(name) {
			all += word
		}
		return all
	}
	return joined(a) == joined(b)
}

// isRequestSignature reports whether a name is that of a signed address's signature, which lets anyone in.
func isRequestSignature(name string) bool {
	return strings.EqualFold(name, "X-Amz-Signature") || strings.EqualFold(name, "X-Goog-Signature")
}
