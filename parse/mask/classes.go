package mask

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

func (c *class) all(text string) bool { return !c.finds(text, false) }
func (c *class) any(text string) bool { return c.finds(text, true) }

// finds reports whether a text has a byte that is a member, or one that is not.
func (c *class) finds(text string, member bool) bool {
	for i := range len(text) {
		if c[text[i]] == member {
			return true
		}
	}
	return false
}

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
	identifier   = classOf(alphanumerics + "_")
	hex          = classOf(digits + "abcdef")
	quote        = classOf(quotes)
	blank        = classOf(" \t")
	space        = classOf(spaces)
	inLine       = allBut("\r\n" + string(jsonQuote))
)
