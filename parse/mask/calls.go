package mask

import (
	"slices"
	"strings"
)

// secretPositions says, by a word of a function's name, which argument is the
// secret, counted from 0.
var secretPositions = map[string]int{
	"bcrypt": 0, "argon": 0, "crypt": 0, "hashpw": 0, "checkpw": 0, "fernet": 0, "signed": 0,
	"login": 1, "logon": 1, "signin": 1, "authenticate": 1, "authentication": 1, "auth": 1, "credential": 1, "credentials": 1, "bind": 1, "jwt": 1, "hmac": 1, "wifi": 1, "basic": 1,
	"connect": 2, "connection": 2, "mysqli": 2, "pdo": 2, "sequelize": 2, "ftp": 2,
	"superuser": lastPosition, "createuser": lastPosition, "signup": lastPosition,
	"client": anyPosition,
}

const (
	anyPosition  = -1 // only an argument that looks like a key is one
	lastPosition = 100
)

var (
	// fetchingWords start the names of functions that take a secret's name, not its value.
	fetchingWords = wordSet("get read load fetch find lookup prompt ask delete remove revoke list access require describe test is has parse expect mask redact")
	calleeStems   = func() *stemSet {
		var set stemSet
		for word := range secretPositions {
			set.add(word)
		}
		return &set
	}()
)

// call masks a secret among the arguments of a function whose name says that it takes one.
func (s *scanner) call(callee string, open int) {
	if s.quoteAt(open+1) >= 0 {
		s.firstArgument(callee, s.readValue(open+1, lookahead))
	}
	if !calleeStems.occursIn(callee) && !mayNameSecret(callee) || !quote.any(s.near(open).from(open)) {
		return
	}
	method := callee[strings.LastIndexByte(callee, '.')+1:]
	position, takesSecret := secretPosition(callee)
	n := classifyName(strings.TrimSuffix(method, "_set"))
	isSetter := n.meaning >= token && !n.qualified && !fetchingWords[firstWord(method)]
	if !takesSecret && !isSetter && !(method == "equals" && meaningOf(callee) == password) {
		return
	}
	arguments := s.arguments(open)
	switch {
	case strings.HasSuffix(callee, ".auth") && len(arguments) == 1: // Redis needs no name
		s.credentials(arguments, 0)
	case (isSetter || !takesSecret) && len(arguments) == 1:
		if text := s.textOf(arguments[0]); arguments[0].quoted && !namesASecret(text) && !isCommonText(text) && (n.isPasswordWord() || !takesSecret && !isSetter || looksLikePassword(text)) {
			s.addArgument(arguments[0])
		}
	case isSetter && n.isPasswordWord():
		s.credentials(arguments, len(arguments)-1)
	default:
		s.credentials(arguments, position)
	}
}

var (
	encoders         = wordSet("btoa b64encode")
	constructorWords = wordSet("new init initialize configure create")
)

// firstArgument masks a key with which a service's client is made, whatever
// that is called, and a login that is encoded for a header.
func (s *scanner) firstArgument(callee string, v value) {
	method, text := callee[strings.LastIndexByte(callee, '.')+1:], s.textOf(v)
	switch {
	case method == "":
	case encoders[method] || callee == "Buffer.from":
		s.nameAndPassword(v)
	case len(text) >= 24 && alphanumeric.all(text) && upper.any(text) && lower.any(text) && (upper[method[0]] && callee == method || constructorWords[firstWord(method)]) && looksLikeKey(text):
		s.addArgument(v)
	}
}

var (
	// secretLibraries take a secret in most of their functions.
	secretLibraries = wordSet("bcrypt argon jwt hmac wifi")
	// joinWords writes as one word those that say nothing apart.
	joinWords = strings.NewReplacer("ignIn", "ignin", "ign_in", "ignin", "ignUp", "ignup", "ogIn", "ogin", "reateUser", "reateuser", "reate_user", "reateuser", "WiFi", "wifi")
	// calleeEndings may follow the word that matters, as in CredentialsProvider or simple_bind_s.
	calleeEndings = wordSet("s provider string as user async sync")
)

// secretPosition goes by the last word of a function's name, or by its library.
func secretPosition(callee string) (position int, takesSecret bool) {
	callee = joinWords.Replace(callee)
	method := callee[strings.LastIndexByte(callee, '.')+1:]
	if library := strings.TrimRight(lastWord(strings.TrimSuffix(callee, method)), digits); secretLibraries[library] {
		return secretPositions[library], true
	}
	position = anyPosition
	for word := range wordsOf(method) {
		if p, ok := secretPositions[word]; ok {
			position, takesSecret = p, true
		} else if !calleeEndings[word] {
			position = anyPosition
		}
	}
	return position, takesSecret
}

// credentials masks the argument at a position unless it is a common word
// or a place, and any other that looks like a key.
func (s *scanner) credentials(arguments []value, position int) {
	if len(arguments) > 2 && arguments[0].quoted && arguments[0].start == arguments[0].end { // smtp.PlainAuth("", name, password, host)
		arguments = arguments[1:]
	}
	arguments = slices.DeleteFunc(arguments, func(v value) bool { return !v.quoted && v.start < v.end }) // a port
	if position == lastPosition {
		position = max(1, len(arguments)-1)
	} else if position == 1 && len(arguments) == 3 && arguments[1].quoted && isCommonText(s.textOf(arguments[1])) { // a database or a realm
		position++
	}
	for i, v := range arguments {
		text := s.textOf(v)
		if !v.quoted || isLocation(text) || namesASecret(text) && i != position {
			continue
		}
		isPlainWord := i == position && len(text) >= 5 && !isCommonText(text) && !isMeasure(text) && !isPattern(text) && !hasWord(text, stopWords) && (position < 2 || arguments[i-1].quoted || namesASecret(text))
		if isPlainWord || i == position && looksLikePassword(text) || looksLikeKey(text) && (len(text) == 32 || !isDigest(text)) || position >= 0 && i > 0 && looksStrong(text) {
			s.addArgument(v)
		}
	}
}

func (s *scanner) addArgument(v value) {
	v = s.readValue(v.start-1, len(s.text))
	s.addIfLiteral(v.start, v.end)
}

// arguments returns those of the bracket at open, as far as the lookahead. A
// string counts as one, also when it is converted, and so does a number; any other is returned empty.
func (s *scanner) arguments(open int) (all []value) {
	near := s.upTo(open + 2*lookahead)
	current, start, depth := value{}, s.skipSpace(open+1), 0
	for i := start; i < len(near.text); i++ {
		switch c := s.text[i]; {
		case c == jsonQuote && !s.opensString(i):
			return append(all, current)
		case quote[c]:
			v := s.readValue(i, lookahead)
			if s.quoteAt(start) == i || depth == 1 && s.at(i-1) == '(' && isConversion(s.wordBefore(i-1)) {
				current = v
			}
			i = v.end
		case i == start && digit[c]:
			current = value{start: i, end: near.skip(i, digit)}
		case c == '(' || c == '[' || c == '{':
			depth++
		case c == ')' || c == ']' || c == '}':
			if depth--; depth < 0 && i > start {
				return append(all, current)
			} else if depth < 0 {
				return all
			}
		case c == ',' && depth == 0:
			all, current, start = append(all, current), value{}, s.skipSpace(i+1)
			i = start - 1
		}
	}
	return all
}

// nameAndPassword masks the password in name:password or name/password, and reports whether there was one.
func (s *scanner) nameAndPassword(v value) bool {
	text := s.textOf(v)
	sign := strings.IndexAny(text, ":/")
	if sign < 1 || strings.Contains(text, "://") || !inPath.all(text[:sign]) || looksGenerated(text) && text[sign] == '/' {
		return false
	}
	secret := text[sign+1:]
	isWord := text[sign] == ':' && len(secret) >= 6 && letter.all(secret) && !isCommonText(secret)
	if isReferenceOrPlaceholder(secret) || strings.ContainsAny(secret, ":/") && !looksStrong(secret) || !looksLikePassword(secret) && !isWord {
		return false
	}
	s.add(v.start+sign+1, v.end)
	return true
}

// defaultUsers are the names of accounts that come with a product.
const defaultUsers = "admin administrator root sa postgres"

// afterDefaultUser masks a strong password that is paired with such a name, as
// in ("admin", "…"), admin:… or admin / …, whatever stands around them.
func (s *scanner) afterDefaultUser(start, end int) {
	i := s.near(end).skip(end, afterName)
	switch rest := s.from(i); {
	case s.at(start-1) == '/':
		return
	case i > end && s.at(i) == ',':
		if i = s.skipSpace(i + 1); !quote[s.at(i)] {
			return
		}
	case strings.HasPrefix(rest, " / "):
		i += len(" / ")
	case s.at(end) == ':':
		i++
	default:
		return
	}
	v := s.readValue(i, lookahead)
	if text := s.textOf(v); looksStrong(text) && !looksGenerated(text) && !strings.ContainsAny(text, ":/") && s.at(v.after()) != ':' {
		s.addIfLiteral(v.start, v.end)
	}
}
