package mask

import (
	"strings"

	"turnlog/parse"
)

// isReferenceOrPlaceholder reports whether a value only refers to a secret, or is a blank for one.
func isReferenceOrPlaceholder(text string) bool { return isReference(text) || isPlaceholder(text) }

var (
	referenceStarts = []string{
		strings.TrimSuffix(Placeholder, "]"), "${", "$(", "{{", "#{", "%(", "%{", "<%", "<<", "./", "../", "~/", "op://", "arn:", "http://", "https://", "file:", "env:",
		"vault:", "ref+", "ENC[", "!vault", "!Ref", "!Sub", "!secret", "@Microsoft.KeyVault", "(sensitive", "(known after",
	}
	inBrackets = classOf(alphanumerics + "_-. /:'[]()")
)

// isReference reports whether a value says where the secret is, not what it is.
func isReference(text string) bool {
	if text == "" || parse.HasAnyPrefix(text, referenceStarts...) {
		return true
	}
	inside := strings.TrimRight(text[1:], "}>%")
	switch text[0] {
	case '$':
		variable, _, _ := strings.Cut(inside, ":")
		return inPath.all(variable) && (!lower.any(variable) || !hasArbitraryDigits(variable)) && !looksGenerated(variable)
	case '%':
		return len(inside) <= 1 || text[len(text)-1] == '%' && identifier.all(inside)
	case '{', '<':
		return (inBrackets.all(inside) && (len(inside) < len(text)-1 || !hasArbitraryDigits(inside)) || quote.any(inside)) && !looksGenerated(text)
	case '/':
		return isLocation(text)
	}
	return parse.HasDrive(text) && isLocation(text)
}

var placeholders = wordSet(`true false yes no on off null nil none undefined empty required optional unset set redacted hidden masked filtered removed sensitive n/a na
	enabled disabled string str int bool boolean number any object text bytes varchar unknown secretstr await new function async
	include omit same-origin inherit write read password secret token authorization value todo tbd placeholder %s:%s`)

var fillerWords = wordSet("your here redacted placeholder replace insert paste")

// isPlaceholder reports whether a value is a type, a switch, or a blank to fill in.
func isPlaceholder(text string) bool {
	if len(text) > lookahead {
		return false
	}
	low := strings.ToLower(text)
	if placeholders[strings.Trim(low, "[]()&*?!|")] || strings.Trim(low, "x*.•●…-—_#=[]{}()|>✓✔✅❌ ") == "" {
		return true
	}
	// What is left of a key that was blanked out, as in sk-xxxx, sk-... or ****1234.
	if rest := strings.TrimRight(low, "x"); len(low)-len(rest) >= 3 && !alphanumeric[rest[len(rest)-1]] || strings.Contains(low, "xxxxxxxx") ||
		strings.Contains(low, "****") || strings.HasSuffix(low, "...") && len(low) <= len("sk-ant-api03-...") && !looksStrong(strings.TrimSuffix(text, "...")) {
		return true
	}
	return !digit.any(text) && strings.ContainsAny(text, "_-") && hasWord(text, fillerWords)
}
