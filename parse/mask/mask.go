// Package mask hides secrets in text that leaves the owner's hands. It works by
// pattern, in time proportional to the text, and cannot see into images.
//
// Mask text before cutting or highlighting it. view.go undoes JSON escapes and
// colour codes; tokens.go, assignments.go, urls.go and privatekeys.go each find
// one kind of secret in the result; known.go finds those again wherever they
// are repeated.
package mask

import (
	"cmp"
	"slices"
	"strings"
)

// Placeholder stands where a secret was.
const Placeholder = "[masked]"

// Text masks one text, and counts the different values that it hid. JSON stays
// valid, and a diff keeps its lines.
func Text(text string) (masked string, count int) {
	var m Masker
	m.learn(text)
	return m.Text(text), m.Count()
}

// A Masker masks many texts with one count. The zero value is ready to use; it
// is not safe for concurrent use.
type Masker struct {
	known  known
	hidden map[string]bool // true for a value that was whole, false for one cut short
}

// Learn notes the secrets in a *parse.Session, *parse.Turn or *parse.Item, so
// that they are masked even where nothing gives them away, as when a reply
// repeats a password. Let it see the parts that will be left out, too.
func (m *Masker) Learn(part any) {
	eachText(part, m.learn)
}

func (m *Masker) learn(text string) {
	for _, found := range find(text, nil) {
		m.known.add(found)
	}
}

// Mask masks every text in a *parse.Session, *parse.Turn or *parse.Item. It
// writes to none of the slices that the part held.
func (m *Masker) Mask(part any) { Rewrite(part, m.Text) }

// Text masks one text.
func (m *Masker) Text(text string) string {
	secrets := find(text, m.known)
	if len(secrets) == 0 {
		return text
	}
	slices.SortStableFunc(secrets, func(a, b secret) int { return cmp.Or(a.start-b.start, b.end-a.end) })
	var out strings.Builder
	done := 0
	for _, found := range secrets {
		if found.start >= done {
			m.count(found, strings.HasPrefix(text[found.end:], ellipsis))
			out.WriteString(text[done:found.start])
			out.WriteString(cmp.Or(found.replacement, Placeholder))
			out.WriteString(colourCodes(text[found.start:found.end]))
		}
		done = max(done, found.end)
	}
	out.WriteString(text[done:])
	return out.String()
}

func (m *Masker) count(found secret, cut bool) {
	if m.hidden == nil {
		m.hidden = map[string]bool{}
	}
	if !found.continued {
		m.hidden[found.value] = m.hidden[found.value] || !cut
	}
}

// Count says how many different values have been hidden so far. The start of a
// value in a title is not another value.
func (m *Masker) Count() int {
	values := make([]string, 0, len(m.hidden))
	for value := range m.hidden {
		values = append(values, value)
	}
	slices.Sort(values)
	count := len(values)
	for i := 0; i+1 < len(values); i++ {
		if !m.hidden[values[i]] && strings.HasPrefix(values[i+1], values[i]) {
			count--
		}
	}
	return count
}

// secret is a stretch of text to hide.
type secret struct {
	start, end  int
	value       string // without escapes
	label       string // what gave it away, such as "password: "
	continued   bool   // a further line of the secret before it
	replacement string // if not the Placeholder
}

// scanner collects the secrets in a text that has no escapes left to undo.
type scanner struct {
	text  string
	found []secret
}

func (s *scanner) add(start, end int) *secret {
	s.found = append(s.found, secret{start: start, end: end, value: s.text[start:end]})
	return &s.found[len(s.found)-1]
}

// at returns the byte at i, or a line break outside the text.
func (s *scanner) at(i int) byte {
	if i < 0 || i >= len(s.text) {
		return '\n'
	}
	return s.text[i]
}

// skip returns the end of the run of such bytes that starts at i.
func (s *scanner) skip(i int, such *class) int {
	for i < len(s.text) && such[s.text[i]] {
		i++
	}
	return i
}

const ellipsis = "…"

// cutAt reports whether the text was cut short at i, as titles are.
func (s *scanner) cutAt(i int) bool { return strings.HasPrefix(s.text[i:], ellipsis) }

func scan(text string, known known) []secret {
	s := scanner{text: text}
	s.tokens()
	s.assignments()
	s.urls()
	s.commands()
	s.privateKeys()
	s.repeats(known)
	return s.found
}
