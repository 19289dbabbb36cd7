package mask

import (
	"slices"
	"strings"
)

// known holds secrets that were found before, by their first knownPrefix bytes.
type known map[string][]phrase

// phrase is a secret, after any label that it needs in order to be told from a word.
type phrase struct {
	text    string
	valueAt int
}

const (
	knownPrefix = 7
	maxAlike    = 32 // phrases with one prefix, which bounds the work for each word
)

func (k *known) add(found secret) {
	if found.continued || len(found.value) > lookahead {
		return
	}
	if isDistinctive(found.value) {
		k.addPhrase(phrase{text: found.value})
	}
	// A title has its lines joined, which hides that the value ended one.
	if label := strings.TrimLeft(found.label, "-._"); label != "" && len(label) < lookahead {
		label = strings.TrimSuffix(strings.Join(strings.Fields(label+"."), " "), ".")
		k.addPhrase(phrase{text: label + found.value, valueAt: len(label)})
	}
}

// isDistinctive reports whether a value would not occur in a text by chance.
func isDistinctive(value string) bool {
	if namesASecret(value) && !digit.any(value) {
		return false
	}
	return mixesLettersAndDigits(value) || len(value) >= 12 && !identifier.all(value) || len(value) >= 16 && lower.all(value) || looksGenerated(value)
}

func (k *known) addPhrase(p phrase) {
	if len(p.text) < knownPrefix {
		return
	}
	if *k == nil {
		*k = known{}
	}
	if alike := (*k)[p.text[:knownPrefix]]; len(alike) < maxAlike && !slices.Contains(alike, p) {
		p.text = strings.Clone(p.text)
		(*k)[p.text[:knownPrefix]] = append(alike, p)
	}
}

// repeats finds known secrets, whole or cut short, wherever a word starts.
func (s *scanner) repeats(k known) {
	if len(k) == 0 {
		return
	}
	for i := 0; i+knownPrefix <= len(s.text); i++ {
		if space[s.text[i]] || alphanumeric[s.text[i]] && alphanumeric[s.at(i-1)] {
			continue
		}
		for _, p := range k[s.text[i:i+knownPrefix]] {
			end := i
			for end < len(s.text) && end-i < len(p.text) && s.text[end] == p.text[end-i] {
				end++
			}
			if whole := end-i == len(p.text); whole && !alphanumeric[s.at(end)] || end > i+p.valueAt && s.cutAt(end) {
				s.add(i+p.valueAt, end)
			}
		}
	}
}
