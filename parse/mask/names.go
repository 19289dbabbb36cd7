package mask

import (
	"maps"
	"slices"
	"strings"
)

// meaning is what a variable's name says about its value.
type meaning int

const (
	harmless      meaning = iota
	perhapsSecret         // STRIPE_KEY, sig: only a generated value is one
	token                 // programs choose these, so a plain word is rarely one
	password              // people choose these, so any word may be one
	authorization
	cookie
)

var endings = []struct {
	suffix  string
	meaning meaning
}{
	{"password", password}, {"passwd", password}, {"passphrase", password}, {"passcode", password}, {"sshpass", password},
	{"secret", password}, {"secretkey", password},
	{"token", token}, {"apikey", token}, {"accesskey", token}, {"privatekey", token}, {"privkey", token},
	{"credential", token}, {"credentials", token}, {"bearer", token},
	{"authorization", authorization}, {"cookie", cookie},
}

var (
	// variants follow the word that matters: SECRET_KEY_BASE, client-key-data.
	variants      = wordSet("base data value b64 base64 hex string prod production dev staging test live old new")
	secretKeys    = wordSet("api access private signing encryption master auth license licence account client app subscription role admin deploy hmac jwt aes shared")
	harmlessKeys  = wordSet("public pub publishable cache primary foreign sort partition idempotency object storage row")
	notCredential = wordSet("page next prev continuation cancellation cancel pad eos bos unk sep cls mask start end stop max per progress input output first last curr")
	notPasswords  = wordSet("first second last next final single multi render compiler must should test tests all")
	weakWords     = wordSet("auth sig signature salt pepper pat jwt sessionid creds")
)

// stems holds the first three letters of each word that can make a name a
// secret's. It lets most names be passed over without being split.
var stems = func() (set [1 << 15]bool) {
	words := append(slices.Collect(maps.Keys(weakWords)), "key", "pwd", "pass")
	for _, ending := range endings {
		words = append(words, ending.suffix)
	}
	for _, word := range words {
		set[stemAt(word, 0)] = true
	}
	return set
}()

func stemAt(text string, i int) int {
	return int(text[i]&31)<<10 | int(text[i+1]&31)<<5 | int(text[i+2]&31)
}

func hasStem(name string) bool {
	for i := 0; i+3 <= len(name); i++ {
		if stems[stemAt(name, i)] {
			return true
		}
	}
	return strings.HasSuffix(name, "PW") || strings.HasSuffix(name, "_pw")
}

func meaningOf(name string) meaning {
	if len(name) > 100 || !hasStem(name) {
		return harmless
	}
	word, rest := lastWord(name)
	for rest != "" && (word == "" || variants[word]) {
		word, rest = lastWord(rest)
	}
	if weakWords[word] {
		return perhapsSecret
	}
	switch word {
	case "key":
		before, _ := lastWord(rest)
		return meaningOfKey(name, before)
	case "pass", "pwd", "pw":
		before, _ := lastWord(rest)
		if name == "PASS" || name == "PWD" || notPasswords[before] {
			return perhapsSecret
		} else if before == "" && name != "Pwd" {
			return token
		}
		return password
	}
	for _, ending := range endings {
		if !strings.HasSuffix(word, ending.suffix) {
			continue
		}
		if before, _ := lastWord(rest); ending.suffix == "token" && notCredential[before] {
			return harmless
		}
		return ending.meaning
	}
	return harmless
}

func meaningOfKey(name, before string) meaning {
	switch {
	case before == "secret":
		return password
	case secretKeys[before]:
		return token
	case harmlessKeys[before]:
		return harmless
	case before != "" && !lower.any(name) || slices.Contains([]string{"key", "Key", "KEY"}, name):
		return perhapsSecret
	}
	return harmless
}

// lastWord splits the last word off a name in snake, kebab or camel case, and
// returns it in lower case without any number after it.
func lastWord(name string) (word, rest string) {
	end := len(name)
	for end > 0 && !alphanumeric[name[end-1]] {
		end--
	}
	start := end
	for start > 0 && alphanumeric[name[start-1]] {
		start--
		if start > 0 && upper[name[start]] && (lower[name[start-1]] || start+1 < end && lower[name[start+1]]) {
			break
		}
	}
	word = strings.ToLower(name[start:end])
	if !strings.HasSuffix(word, "64") {
		word = strings.TrimRight(word, digits)
	}
	return word, name[:start]
}
