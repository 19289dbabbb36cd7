package mask

import "strings"

// value is where a value stands, without its quotes.
type value struct {
	start, end int
	quoted     bool
}

// after returns the offset past the value and its closing quote.
func (v value) after() int {
	if v.quoted {
		return v.end + 1
	}
	return v.end
}

func (s *scanner) textOf(v value) string { return s.text[v.start:v.end] }

// stringPrefix is what stands before a quote in b"…", @"…", $'…' or N'…'.
var stringPrefix = classOf("bfruBENL@$")

// quoteAt returns the offset of the quote that opens a string at i, or -1.
func (s *scanner) quoteAt(i int) int {
	if stringPrefix[s.at(i)] && quote[s.at(i+1)] && s.at(i+1) != jsonQuote && !alphanumeric[s.at(i-1)] {
		i++
	}
	if !quote[s.at(i)] {
		return -1
	}
	return i
}

// readValue reads at most limit bytes of the string or word at i.
func (s *scanner) readValue(i, limit int) value {
	return s.readIn(i, limit, syntax{pairs: true})
}

// syntax says what ends a value that has no quotes, besides a space.
type syntax struct {
	pairs          bool // "&name=", ";name=" or ",name=" starts the next value
	onlySemicolons bool // only ";name=" does, as in a connection string
	outer          byte // the quote around the whole assignment, if any
}

func (s *scanner) readIn(i, limit int, in syntax) value {
	i = min(i, len(s.text))
	near := s.upTo(i + limit)
	if opening := near.quoteAt(i); opening >= 0 {
		return value{start: opening + 1, end: near.quotedEnd(opening), quoted: true}
	}
	for _, pair := range [][2]string{{"“", "”"}, {"‘", "’"}, {"&quot;", "&quot;"}} {
		if rest, ok := strings.CutPrefix(near.from(i), pair[0]); ok {
			if size := strings.Index(rest[:min(len(rest), lookahead)], pair[1]); size >= 0 && inLine.all(rest[:size]) {
				return value{start: i + len(pair[0]), end: i + len(pair[0]) + size, quoted: true}
			}
		}
	}
	return value{start: i, end: near.wordEnd(i, in)}
}

// quotedEnd finds the closing quote, or else where the line or text was cut.
func (s *scanner) quotedEnd(opening int) int {
	mark, i := s.text[opening], opening+1
	for ; i < len(s.text) && s.text[i] != jsonQuote; i++ {
		c, next := s.text[i], s.at(i+1)
		switch {
		case mark == jsonQuote:
		case c == '\'' && mark == c && i > opening+1 && next == c && s.at(i+2) != c: // SQL and YAML double it
			i++
		case c == '\'' && mark == c && strings.HasPrefix(s.text[i:], `'\''`): // a shell closes and opens it
			i += len(`\''`)
		case c == mark || !inLine[c] || s.cutAt(i):
			return i
		case c == '\\' && inLine[next] && (mark == '"' || next == mark && alphanumeric[s.at(i+2)]):
			i++
		}
	}
	return i
}

var (
	endsWord   = classOf(spaces + "\x00\a" + string(jsonQuote))
	notSpace   = allBut(spaces + string(jsonQuote))
	separators = classOf("&;,")
)

// wordEnd finds the end of a value without quotes. People put punctuation in
// passwords, so it ends one only where something else plainly follows.
func (s *scanner) wordEnd(start int, in syntax) int {
	i := start
	for ; i < len(s.text) && !endsWord[s.text[i]] && !s.cutAt(i); i++ {
		c, next := s.text[i], s.at(i+1)
		if alphanumeric[c] {
			continue
		}
		if c == '\\' && next == ' ' && alphanumeric[s.at(i+2)] { // an escaped space
			i++
			continue
		}
		if quote[c] && (c == in.outer || !alphanumeric[next] || !alphanumeric[s.at(i-1)] && !symbol[s.at(i-1)]) ||
			c == '\\' && (endsWord[next] || quote[next] || strings.Contains(`nrtu\`, string(next))) ||
			c == '<' && next == '/' ||
			separators[c] && (c == '&' && next == c && !alphanumeric[s.at(i+2)] || s.startsPair(i+1, in)) {
			break
		}
	}
	return start + len(trimPunctuation(s.text[start:i]))
}

// startsPair reports whether another name and its value start at i.
func (s *scanner) startsPair(i int, in syntax) bool {
	near := s.upTo(i + maxName)
	end := near.skip(i, nameByte)
	if s.at(i-1) == ';' && s.at(end) == ' ' && upper[s.at(i)] { // "User Id="
		end = near.skip(end+1, letter)
	}
	if end == i || s.at(end) != '=' {
		return false
	}
	if in.onlySemicolons || !in.pairs {
		return s.at(i-1) == ';' && (in.onlySemicolons || end-i > 2 && upper[s.at(i)])
	}
	return true
}

// trimPunctuation drops what belongs to the sentence or the code around a word.
func trimPunctuation(word string) string {
	if strings.HasSuffix(word, "...") {
		return word
	}
	trimmed := strings.TrimRight(strings.TrimSuffix(word, "):"), ",;.)]}&")
	if rest := word[len(trimmed):]; rest != "" {
		if kind := strings.IndexByte(")]}", rest[0]); kind >= 0 && strings.Count(trimmed, "([{"[kind:kind+1]) > strings.Count(trimmed, rest[:1]) {
			return word[:len(trimmed)+1]
		}
	}
	return trimmed
}

// assignedValue reads at most limit bytes of a value, by the syntax that its name stands in.
func (s *scanner) assignedValue(a assignment, limit int) value {
	before := s.at(a.nameAt - 1)
	in := syntax{pairs: a.form == keyword || a.form == setting && (lower.any(a.text) && a.text[0] != '-' || separators[before] || before == '?')}
	in.onlySemicolons = s.inConnectionString(a)
	if strings.HasSuffix(s.text[:min(a.valueAt, len(s.text))], "<![CDATA[") {
		if size := strings.Index(s.near(a.valueAt).from(a.valueAt), "]]>"); size >= 0 {
			return value{start: a.valueAt, end: a.valueAt + size, quoted: true}
		}
	}
	if quote[before] && !quote[s.at(a.nameAt+len(a.text))] {
		in.outer = before
	}
	v := s.readIn(a.valueAt, limit, in)
	if v.quoted || v.start == v.end {
		return v
	}
	if text := s.textOf(v); (before == '/' || before == '^') && (strings.HasSuffix(text, "/") || strings.HasSuffix(text, "/g")) { // sed's s/old/new/
		v.end = v.start + strings.IndexByte(text, '/')
	} else if before == '{' && s.at(a.nameAt-2) == '$' { // a default ends at the brace
		if size := strings.IndexByte(s.near(v.start).from(v.start), '}'); size >= 0 && inLine.all(s.text[v.start:v.start+size]) {
			v.end = v.start + size
		}
	} else if s.at(a.valueAt-1) == '=' && s.at(v.start) == '{' && before == ';' { // ODBC's braces
		if size := strings.IndexByte(s.near(v.start).from(v.start), '}'); size > 0 && hasArbitraryDigits(s.text[v.start:v.start+size]) {
			return value{start: v.start + 1, end: v.start + size, quoted: true}
		}
	} else if (a.meaning == password || a.meaning == seedPhrase) && a.form != adjacent {
		v.end = s.phraseEnd(a, v, in)
	}
	return v
}

// inConnectionString reports whether a name follows another's value and a semicolon.
func (s *scanner) inConnectionString(a assignment) bool {
	before := s.before(a.nameAt)
	isSpaced := strings.HasSuffix(before, "; ") && upper[a.text[0]] && lower.any(a.text) && s.at(a.valueAt-1) == '='
	return isSpaced || strings.HasSuffix(before, ";") && !strings.HasSuffix(before, "&amp;") && s.at(a.valueAt-1) == '='
}
