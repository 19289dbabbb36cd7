package mask

import (
	"path"
	"strings"
	"time"
	"unicode/utf8"

	"turnlog/parse"
)

// What a text looks like, whatever its name or place.

var (
	symbol   = classOf("!@#$%^&*+?~")
	vowel    = classOf("aeiouy")
	selector = classOf(alphanumerics + "_.?!")
)

func isASCII(text string) bool {
	return utf8.RuneCountInString(text) == len(text) && !strings.Contains(text, "\xff")
}

// looksRandom tells generated text from words joined by punctuation.
func looksRandom(text string) bool {
	return longestRun(text, alphanumeric) >= 16 || digit.any(text) && upper.any(text) || digit.count(text) >= 8
}

// longestRun measures the longest run of such bytes.
func longestRun(text string, such *class) (longest int) {
	run := 0
	for i := range len(text) {
		if run++; !such[text[i]] {
			run = 0
		}
		longest = max(longest, run)
	}
	return longest
}

// looksGenerated is stricter than looksRandom: no identifier, however long, passes.
func looksGenerated(text string) bool {
	if len(text) < 16 {
		return false
	}
	changes := 0
	for i := 1; i < len(text); i++ {
		a, b := text[i-1], text[i]
		if alphanumeric[a] && alphanumeric[b] && (digit[a] != digit[b] || lower[a] && upper[b]) {
			changes++
		}
	}
	isOneCase := !(lower.any(text) && upper.any(text))
	often := changes*4 >= len(text) || digit.count(text)*5 >= len(text) && letter.count(text) >= 4 && isOneCase || changes >= 8 && digit.any(text)
	isHalfCapitals := changes >= 3 && upper.count(text)*10 >= len(text)*3 && lower.count(text)*4 >= len(text) &&
		longestRun(text, alphanumeric) >= 16 && longestRun(text, lower) <= 5 // camel case has fewer, and longer words
	return (often || isHalfCapitals) && !isMostlyWords(text)
}

// isPronounceable reports whether a word has only letters, with vowels spread among them.
func isPronounceable(word string) bool {
	consonants := 0
	for i := range len(word) {
		if consonants++; vowel[word[i]] {
			consonants = 0
		}
		if !lower[word[i]] || consonants > 3 {
			return false
		}
	}
	return vowel.count(word)*4 >= len(word)
}

// isMostlyWords reports whether words make up most of a text, as in getV2KeyForS3Url.
func isMostlyWords(text string) bool {
	inWords := 0
	for word := range wordsOf(text[:min(len(text), lookahead)]) {
		start := word[:len(word)-len(strings.TrimLeft(word, lowerCase))]
		if len(word) > 2 && isCommonWord(word) || numberedWords[word] {
			inWords += len(word)
		} else if len(start) > 3 && !hex.all(start) && isPronounceable(start) {
			inWords += len(start)
		}
	}
	return inWords*3 > alphanumeric.count(text)*2
}

// looksLikeKey reports whether a text is one generated word, and not a place or code.
func looksLikeKey(text string) bool {
	isSlug := !upper.any(text) && longestRun(text, alphanumeric) < 12 && !symbol.any(text) // as in ecdsa-sha2-nistp256
	return looksGenerated(text) && !isSlug && !space.any(text) && !isLocation(text) && !isExpression(text) && !isPattern(text) && !startsWithDate(text)
}

// looksLikePassword reports whether a text has the digits or symbols that people put
// in passwords, and is not a term, place, version, pattern or code.
func looksLikePassword(text string) bool {
	if len(text) < 6 || space.any(text) || !letter.any(text) || isLocation(text) || isExpression(text) || isPattern(text) || isMeasure(text) {
		return false
	}
	return symbol.any(strings.Trim(text, "*?&@$#")) || hasArbitraryDigits(text)
}

// looksStrong is stricter than looksLikePassword, for places that only hint at a secret.
func looksStrong(text string) bool {
	kinds := 0
	for _, kind := range []*class{lower, upper, digit, symbol} {
		if kind.any(text) {
			kinds++
		}
	}
	return len(text) >= 8 && kinds >= 3 && looksLikePassword(text) || looksLikeKey(text) && !isDigest(text)
}

// hasArbitraryDigits reports whether a text has digits that are no part of a term such as Uint8Array.
func hasArbitraryDigits(text string) bool {
	if !digit.any(text) {
		return false
	}
	for word := range wordsOf(text) {
		if digit.any(word) && !isTechnicalWord(word) {
			return true
		}
	}
	return false
}

// isDigest reports whether a text could be a commit, a checksum or a UUID.
func isDigest(text string) bool { return hex.all(text) || parse.IsUUID(text) }

var (
	inNumber = classOf(digits + ".,:-+_")
	units    = wordSet("s ms m h d w sec secs min mins minutes hours days px em rem k kb mb gb kib mib gib bit bits byte bytes char chars character characters digit digits x %")
)

// isMeasure reports whether a text is a version, a date, a colour or an amount.
func isMeasure(text string) bool {
	if number, ok := strings.CutPrefix(text, "0x"); ok && len(number) <= 8 && hex.all(strings.ToLower(number)) {
		return true
	}
	if len(text) == len("#ffffff") && text[0] == '#' && hex.all(strings.ToLower(text[1:])) {
		return true
	}
	s := scanner{text: strings.TrimLeft(text, "v^~>=<")}
	end := s.skip(0, inNumber)
	return end > 0 && digit[s.text[0]] && (units[strings.ToLower(s.text[end:])] || isDuration(text) || strings.Count(s.text[:end], ".") >= 2 || end == len(s.text)) || startsWithDate(text)
}

func isDuration(text string) bool {
	_, err := time.ParseDuration(text)
	return err == nil
}

func startsWithDate(text string) bool {
	return len(text) >= len("2006-01-02") && digit.all(text[:4]) && text[4] == '-' && digit.all(text[5:7]) && text[7] == '-'
}

// isPattern reports whether a text is a regular expression or a format.
func isPattern(text string) bool {
	if inKey.all(text) {
		return false
	}
	for _, part := range patternParts {
		if strings.Contains(text, part) {
			return true
		}
	}
	return strings.HasPrefix(text, "/^") || strings.Count(text, "|") > 2 || len(text) > 2 && hasField("%s %d %v %x %q", text[len(text)-2:])
}

var patternParts = strings.Fields(`a-z A-Z 0-9 \d \w \s \S \x \u \b [^ (?: (?= ]+ ]* ]? ]{ .* ${ {{ {} %s`)

var extensions = wordSet(`go js jsx ts tsx mjs cjs py rb rs java kt cs php c h cc cpp swift sh ps1 sql md txt log json jsonl yml yaml toml ini cfg conf cnf config env
	properties xml html css tf tfvars hcl pem crt key pub p12 pfx jks gpg age enc csv db lock local example npmrc netrc pgpass vue templ`)

func isFileName(text string) bool {
	return inPath.all(text) && (strings.Contains(text, "/") || extensions[strings.TrimPrefix(path.Ext(text), ".")])
}

var (
	inLocation = classOf(alphanumerics + `_-./\~:`)
	domains    = wordSet("com org net io dev app co ai internal local test example invalid")
)

// isLocation reports whether a text is a path, a file's name, a host, or a web or email address.
func isLocation(text string) bool {
	if strings.Contains(text, "://") || strings.Contains(text, "](") || parse.HasDrive(text) && strings.ContainsAny(text, `/\`) {
		return true
	}
	name, _, _ := strings.Cut(text, ":") // before a port or a line number
	if ending := strings.TrimPrefix(path.Ext(name), "."); inPath.all(name) && (domains[ending] || extensions[ending] && len(ending) > 1) {
		return true
	}
	if owner, version, ok := strings.Cut(text, "@"); ok && len(version) > 1 && version[0] == 'v' && digit[version[1]] {
		text = owner
	}
	if !strings.Contains(text, "/") || !inLocation.all(text) {
		return false
	}
	return strings.Contains(text, ".") || !upper.any(text) || !looksGenerated(text) && (text[0] == '/' || !hasArbitraryDigits(text) && (len(text) < 20 || isMostlyWords(text)))
}

// isExpression reports whether a value without quotes is code, or the start of some.
func isExpression(text string) bool {
	text = strings.TrimLeft(text, "&*!@$")
	if text == "" {
		return true
	}
	if strings.ContainsAny(text, "#%^@~") {
		return false
	}
	if strings.Contains("([{", text[:1]) {
		inside := strings.TrimLeft(text, "([{")
		return !hasArbitraryDigits(inside) || !letter.any(inside) || strings.ContainsAny(inside, "]),;:") && !strings.Contains(inside, "!")
	}
	for _, part := range []string{"::", "->", ");", "})", "}}", "))"} {
		if strings.Contains(text, part) {
			return true
		}
	}
	return isCall(text) || isSelector(text)
}

// isSelector reports whether a text is names joined by dots. People put dots in passwords too, but seldom with camel case.
func isSelector(text string) bool {
	if !strings.Contains(text, ".") || !selector.all(text) || digit[text[0]] || looksGenerated(text) {
		return false
	}
	last := text[strings.LastIndexByte(text, '.')+1:]
	return !hasArbitraryDigits(text) || firstWord(last) != strings.ToLower(last) && isMostlyWords(last) || meaningOf(text) != harmless && !digit[text[len(text)-1]]
}

// isCall reports whether a value starts as a call, an index or a generic type does.
func isCall(text string) bool {
	open := strings.IndexAny(text, "([<{")
	if open < 1 || !selector.all(text[:open]) || strings.ContainsAny(text, "#%^@~") {
		return false
	}
	callee, inside := text[:open], text[open+1:]
	if hasArbitraryDigits(callee) {
		isNumbered := digit.count(callee) == 1 && !symbol.any(strings.ReplaceAll(inside, "+", "")) && (strings.HasSuffix(inside, "]") || !digit.any(inside))
		return strings.Contains(callee, ".") && !upper.any(callee) || !looksGenerated(callee) && (isNumbered || inside == "" || inside == ")" || strings.ContainsAny(callee, "._"))
	}
	return !hasArbitraryDigits(inside) || !letter.any(inside) || strings.ContainsAny(callee, "._") || (isCommonText(callee) || firstWord(callee) != strings.ToLower(callee) && isMostlyWords(callee)) && !strings.ContainsAny(inside, "!&*?")
}
