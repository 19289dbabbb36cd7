package mask

import "strings"

// class is a set of bytes.
type class [256]bool

func classOf(members string) *class {
	var c class
	for i := range len(members) {
		c[members[i]] = true
	}
	return &c
}

func allBut(members string) *class {
	c := classOf(members)
	for i := range c {
		c[i] = !c[i]
	}
	return c
}

func (c *class) all(text string) bool { return c.count(text) == len(text) }
func (c *class) any(text string) bool { return c.count(text) > 0 }

func (c *class) count(text string) (n int) {
	for i := range len(text) {
		if c[text[i]] {
			n++
		}
	}
	return n
}

const (
	lowerCase     = "abcdefghijklmnopqrstuvwxyz"
	upperCase     = "ABCDEFGHIJKLMNOPQRSTUVWXYZ"
	digits        = "0123456789"
	alphanumerics = lowerCase + upperCase + digits
	quotes        = "\"'`" + string(jsonQuote)
	spaces        = " \t\r\n"
)

var (
	lower        = classOf(lowerCase)
	upper        = classOf(upperCase)
	digit        = classOf(digits)
	letter       = classOf(lowerCase + upperCase)
	alphanumeric = classOf(alphanumerics)
	base64       = classOf(alphanumerics + "+/=")
	base64URL    = classOf(alphanumerics + "_-")
	nameByte     = classOf(alphanumerics + "_-.")
	quote        = classOf(quotes)
	blank        = classOf(" \t")
	space        = classOf(spaces)
	inLine       = allBut("\r\n" + string(jsonQuote))
)

// looksRandom tells generated text from words joined by punctuation.
func looksRandom(text string) bool {
	run, longest := 0, 0
	for i := range len(text) {
		if run++; !alphanumeric[text[i]] {
			run = 0
		}
		longest = max(longest, run)
	}
	return longest >= 16 || digit.any(text) && upper.any(text) || digit.count(text) >= 8
}

// looksGenerated is stricter: no identifier, however long, passes.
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
	return changes*4 >= len(text) || digit.count(text)*5 >= len(text) && letter.count(text) >= 4 && !(lower.any(text) && upper.any(text)) || changes >= 8 && digit.any(text)
}

func mixesLettersAndDigits(text string) bool { return letter.any(text) && digit.any(text) }

func wordSet(words string) map[string]bool {
	set := map[string]bool{}
	for word := range strings.FieldsSeq(words) {
		set[word] = true
	}
	return set
}
