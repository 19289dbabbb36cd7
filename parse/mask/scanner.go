package mask

import (
	"iter"
	"slices"
	"strings"
)

// lookahead bounds what is read to judge one candidate, which keeps a scan linear.
const lookahead = 256

const ellipsis = "…"

// secret is a range of text to hide.
type secret struct {
	start, end  int
	value       string // without escapes
	label       string // what gave it away, such as "password: "
	continued   bool   // a further line of the secret before it
	local       bool   // the value also occurs as an ordinary name, so its repeats are not masked
	replacement string // if not the Placeholder
}

// detached returns a copy of some secrets that does not keep their whole text in memory.
func detached(found []secret) []secret {
	found = slices.Clone(found)
	for i := range found {
		found[i].value, found[i].label = strings.Clone(found[i].value), strings.Clone(found[i].label)
	}
	return found
}

// scanner collects the secrets in a text that has no escapes left to undo.
type scanner struct {
	text   string
	found  []secret
	breaks []int // where lines end; see lineBreaks
	// done holds how far each rule that reads a whole structure has come. It
	// does not start again within that, which keeps a scan linear.
	done struct{ command, table, collection, manifest, stringData, insert int }
}

func scan(text string, rules func(*scanner)) []secret {
	s := scanner{text: text}
	rules(&s)
	return s.found
}

// builtInRules are all the rules that need nothing but the text.
func builtInRules(s *scanner) {
	s.tokens()
	s.names()
	s.urls()
	s.credentialFiles()
	s.afterForeignLabels()
	s.expectScripts()
	s.privateKeys()
}

// names visits each name in the text, and starts the rules that it calls for.
func (s *scanner) names() {
	for i := 0; i < len(s.text); {
		if !nameByte[s.text[i]] || s.isRemovalSign(i) {
			i++
			continue
		}
		end := s.skip(i, nameByte)
		if end-i >= 2 {
			end = max(end, s.name(i, end))
		}
		i = end
	}
}

// isRemovalSign reports whether a dash starts a line of a diff, rather than an option.
func (s *scanner) isRemovalSign(i int) bool {
	return s.text[i] == '-' && !inLine[s.at(i-1)] && s.at(i+1) != '-'
}

// name returns where to go on, if that is past a secret.
func (s *scanner) name(start, end int) int {
	if s.markedKey(start, end) || end-start > maxName {
		return end
	}
	if quote[s.at(start-1)] && passwordSymbol[s.at(end)] {
		s.policyPassword(start - 1)
	}
	name := s.text[start:end]
	if rule := keywordRule(strings.TrimLeft(name, "-")); rule != nil {
		rule(s, start, end)
	}
	if s.at(end) == '(' {
		s.call(name, end)
	}
	if next := s.at(end); next != '=' && next != ':' && !mayNameSecret(name) { // as with nearly all
		return end
	}
	return s.named(start, end)
}

func (s *scanner) add(start, end int) *secret {
	value := s.text[start:end]
	s.found = append(s.found, secret{start: start, end: end, value: value, local: s.isReusedNearby(start, end)})
	return &s.found[len(s.found)-1]
}

// addIfLiteral masks a range whose place says that it is a secret, unless it is a reference or a placeholder.
func (s *scanner) addIfLiteral(start, end int) {
	if start < end && !isReferenceOrPlaceholder(s.text[start:end]) {
		s.add(start, end)
	}
}

// at returns the byte at i, or a line break outside the text.
func (s *scanner) at(i int) byte {
	if i < 0 || i >= len(s.text) {
		return '\n'
	}
	return s.text[i]
}

// from returns the text from i on, which is empty past the end.
func (s *scanner) from(i int) string { return s.text[min(i, len(s.text)):] }

// before returns the text that leads up to i, as far back as the lookahead.
func (s *scanner) before(i int) string { return s.text[max(0, i-lookahead):i] }

// near returns a scanner that sees only a little way past i.
func (s *scanner) near(i int) *scanner { return s.upTo(i + lookahead) }

func (s *scanner) upTo(end int) *scanner { return &scanner{text: s.text[:min(len(s.text), end)]} }

// skip returns the end of the run of such bytes that starts at i.
func (s *scanner) skip(i int, such *class) int {
	for i < len(s.text) && such[s.text[i]] {
		i++
	}
	return i
}

// skipBack returns the start of the run of such bytes that ends at i, within the lookahead.
func (s *scanner) skipBack(i int, such *class) int {
	for limit := max(0, i-lookahead); i > limit && such[s.text[i-1]]; {
		i--
	}
	return i
}

// wordBefore returns the name that ends at i, or before the blanks that do.
func (s *scanner) wordBefore(i int) string {
	end := s.skipBack(max(i, 0), blank)
	return strings.TrimPrefix(s.text[s.skipBack(end, nameByte):end], "-")
}

// cutAt reports whether the text was cut short at i, as titles are.
func (s *scanner) cutAt(i int) bool {
	return s.at(i) == ellipsis[0] && strings.HasPrefix(s.text[i:], ellipsis)
}

// occurrences yields the offset after each occurrence of marker.
func (s *scanner) occurrences(marker string) iter.Seq[int] {
	return func(yield func(int) bool) {
		for i := s.after(0, marker); i >= 0 && yield(i); {
			i = s.after(i, marker)
		}
	}
}

// after returns the offset after the first occurrence of marker from i on, or -1. A search
// stops wherever its first byte stands, so it passes over the common ones that marker starts with.
func (s *scanner) after(i int, marker string) int {
	common := 0
	for common < len(marker) && (lower[marker[common]] || marker[common] == ' ') {
		common++
	}
	if common == len(marker) {
		common = 0
	}
	for ; i+len(marker) <= len(s.text); i++ {
		next := strings.Index(s.text[i+common:], marker[common:])
		if i += next; next < 0 {
			break
		} else if strings.HasPrefix(s.text[i:], marker) {
			return i + len(marker)
		}
	}
	return -1
}
