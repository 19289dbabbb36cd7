package mask

import (
	"slices"
	"strings"
)

// Candidates returns a piece of each word in a text that could be a password or a key, going by its
// shape alone. Whatever other text shows that word to be a secret holds the piece too.
func Candidates(text string) (pieces []string) {
	for _, word := range strings.Fields(text) {
		word = strings.Trim(word, "\"'`()[]<>.,:;?!…")
		if !looksLikePassword(word) && !looksLikeKey(word) && !looksGenerated(word) && !(digit.all(word) && len(word) >= minPhrase) {
			continue
		}
		// The longest run of letters and digits, since the secret may be only a part of the word.
		runs := strings.FieldsFunc(word, func(r rune) bool { return r < 128 && !alphanumeric[r] })
		if longest := slices.MaxFunc(append(runs, ""), func(a, b string) int { return len(a) - len(b) }); len(longest) >= minPhrase {
			word = longest
		}
		pieces = append(pieces, word)
	}
	return pieces
}
