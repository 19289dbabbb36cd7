// Package mask hides secrets in text that is exported, shared or given to an agent. It works by
// pattern, in time proportional to the text, and cannot see into images.
//
// Mask text before cutting or highlighting it. unescape.go undoes JSON escapes and
// colour codes, and scanner.go runs the rules over the result. A rule finds a
// secret in one of four ways:
//
//   - By its shape: tokens.go and privatekeys.go.
//   - By its name, which names.go classifies. assignments.go finds the value beside
//     it, values.go and phrases.go find where that ends, and literals.go and
//     code.go tell it from code. nextline.go, expressions.go, records.go,
//     collections.go, tables.go and prose.go find a value further off.
//   - By its place: urls.go, cookies.go, sql.go, calls.go, commands.go, stores.go,
//     credentialfiles.go and kubernetes.go; and outputs.go, where another item tells.
//   - As a repeat of one that was found before: repeats.go.
package mask

import (
	"cmp"
	"slices"
	"strings"
)

// Placeholder stands where a secret was.
const Placeholder = "[masked]"

// A Masker masks many texts with one count. The zero value is ready to use; it
// is not safe for concurrent use.
type Masker struct {
	known   known
	outputs outputs
	hidden  map[string]bool // true for a value that was whole, false for one cut short
}

// Learn notes the secrets in a *parse.Session, *parse.Turn or *parse.Item, so
// that they are masked even where nothing gives them away, as when a reply
// repeats a password. Give it the parts in order, since a call says what its
// output is, and include those that will be left out.
func (m *Masker) Learn(part any) {
	for _, found := range slices.Concat(findInAll(textsOf(part))...) {
		m.known.add(found)
	}
	for item := range itemsOf(part) {
		for _, found := range m.outputs.learn(item) {
			m.known.add(found)
		}
	}
}

// Secrets are what Maskers have learnt. They hold no other text of the session, and can be concatenated.
type Secrets []learnt

type learnt struct {
	values []secret
	places map[textHash][]secret // as outputs.secrets
}

// Secrets returns what has been learnt so far. The Masker must learn no more while they are in use.
func (m *Masker) Secrets() Secrets {
	if len(m.known.inOrder) == 0 && len(m.outputs.secrets) == 0 {
		return nil
	}
	return Secrets{{m.known.inOrder, m.outputs.secrets}}
}

// AddSecrets learns what other Maskers found.
func (m *Masker) AddSecrets(secrets Secrets) {
	for _, other := range secrets {
		for _, found := range other.values {
			m.known.add(found)
		}
		for text, found := range other.places {
			m.outputs.remember(text, found)
		}
	}
}

// Mask masks every text in a *parse.Session, *parse.Turn or *parse.Item. It
// writes to none of the slices that the part held.
func (m *Masker) Mask(part any) { rewriteTexts(part, m.Text) }

// MaskWith is Mask with another placeholder, and reports whether it changed anything.
func (m *Masker) MaskWith(part any, placeholder string) (changed bool) {
	rewriteTexts(part, func(text string) string {
		masked := m.Text(text)
		if masked == text {
			return text
		}
		changed = true
		return strings.ReplaceAll(masked, Placeholder, placeholder)
	})
	return changed
}

// Text masks one text.
func (m *Masker) Text(text string) string {
	hash := hashOf(text)
	secrets := slices.Concat(findByRules(text, hash), m.known.repeatsIn(text), m.outputs.secrets[hash])
	if len(secrets) == 0 {
		return text
	}
	slices.SortStableFunc(secrets, byPlace)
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

// byPlace puts the longer of two secrets that start together first.
func byPlace(a, b secret) int { return cmp.Or(a.start-b.start, b.end-a.end) }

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
