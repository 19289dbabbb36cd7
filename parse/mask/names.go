package mask

import (
	"slices"
	"strings"
)

// meaning is what a name says about its value. A later one says more.
type meaning int

const (
	harmless      meaning = iota
	variable              // any other variable of the environment: only a long generated value is a secret
	webhook               // an address whose path is the credential
	pin                   // only a few digits are one
	seedPhrase            // only a dozen words are one
	perhapsSecret         // STRIPE_KEY, sig: only a generated value is one
	login                 // auth, credentials: a key, or a name and a password
	cookie
	token // programs choose these, so a plain word is rarely one
	authorization
	password // people choose these, so any word may be one
)

// name is a name, or a label in prose, and what it says about its value.
type name struct {
	text    string
	meaning meaning
	word    string // the one that gave the meaning
	// qualified says that words follow which may tell one secret from another, as in
	// DB_PASSWORD_REPLICA, or name something else, as in passwordInput. The value decides.
	qualified bool
	plural    bool
}

const maxName = 100

var secretWords = func() map[string]meaning {
	all := map[string]meaning{}
	for m, words := range map[meaning]string{
		password:      "password passwd passphrase passcode pass pwd pw secret psk passwort kennwort wachtwoord senha contrasena masterauth rocommunity rwcommunity",
		token:         "token bearer",
		authorization: "authorization",
		cookie:        "cookie",
		login:         "auth credential cred login",
		perhapsSecret: "key sig signature salt pepper pat jwt hmac sessid phpsessid jsessionid sessionid totp seed sas",
		pin:           "pin otp cvv cvc",
		seedPhrase:    "mnemonic phrase",
		webhook:       "webhook",
	} {
		for word := range strings.FieldsSeq(words) {
			all[word] = m
		}
	}
	return all
}()

var (
	// endings give a word their meaning also when they are written together with others, as in PGPASSWORD.
	endings = strings.Fields("password passwd passphrase secret token pass pwd pw key")
	// passOwners may be written before the short endings, which also end bypass and OLDPWD.
	passOwners = wordSet("db pg my sql mysql redis mongo smtp imap mail ftp ssh ldap vnc vpn wifi user admin root master bind proxy auth app api web key store srcstore deststore require new")

	// describingWords end a name that says something about a secret, or about a thing that is none.
	describingWords = wordSet(`file filename path dir directory folder url uri endpoint host hostname port domain address addr name username user email id uid uuid arn ref
		reference env var type kind format method mode scheme algorithm alg version length len size count limit min max ttl timeout expiry expires expire expiration lifetime age
		interval time date at days hours minutes seconds ms usage cost price budget rate index offset position pos enabled disabled required policy strength rule pattern
		regex regexp re prefix suffix header field param label title placeholder hint prompt message msg error err description text status state flag option
		scope audience issuer region location provider source command cmd helper class selector template fingerprint thumbprint checksum digest sha md5 commit rev revision
		stdin reset encryption encoding encoder hasher rotation schedule backend owner capacity tag color style icon`)
	// variantWords may follow the word that matters without changing it: SECRET_KEY_BASE, client-key-data.
	variantWords = wordSet("base data value b64 base64 hex string str plain plaintext raw prod production dev staging test live local old new confirm confirmation")
	// countingWords start a name that asks about, counts or refers to secrets.
	countingWords = wordSet("is has max min num total count existing")

	secretKeys = wordSet(`api access private priv signing encryption encrypt crypto cipher master auth license licence account client app application subscription role admin
		deploy hmac jwt aes shared preshared unseal recovery consumer service write ingest integration routing webhook stream tls`)
	harmlessKeys = wordSet("public pub publishable cache foreign sort partition idempotency object row host gpg site")
	notTokens    = wordSet("page next prev previous continuation cancellation cancel pad eos bos unk sep cls mask start end stop per progress input output first last curr sync design")
	notPasses    = wordSet("first second last next final single multi render compiler must should test tests all proxy fastcgi uwsgi grpc one two high low")
)

var nameStems = func() *stemSet {
	var set stemSet
	for word := range secretWords {
		if len(word) >= 3 {
			set.add(word)
		}
	}
	return &set
}()

// mayNameSecret is a quick test that most names fail, path and design among them.
func mayNameSecret(text string) bool {
	for i := 0; i+2 <= len(text); i++ {
		if text[i]|' ' == 'p' && text[i+1]|' ' == 'w' {
			return true
		}
		if i+3 > len(text) || !nameStems[stemAt(text, i)] {
			continue
		}
		if i+3 == len(text) || !lower[text[i+3]] || text[i+3] == 's' || longStems[stemAt(text, i+1)] {
			return true
		}
	}
	return false
}

// longStems holds the second to fourth letters of the longer words.
var longStems = func() *stemSet {
	var set stemSet
	for word := range secretWords {
		if len(word) >= 4 {
			set.add(word[1:])
		}
	}
	return &set
}()

func meaningOf(text string) meaning { return classifyName(text).meaning }

// classifyName goes by all the words of a name. The last says whether it only
// describes a secret; otherwise the word that says most gives the meaning.
func classifyName(text string) name {
	n := name{text: text}
	if len(text) > maxName || !mayNameSecret(text) {
		return n
	}
	words := make([]string, 0, 8)
	for word := range wordsOf(text) {
		if (word == "for" || word == "or") && len(words) > 0 && secretWords[words[len(words)-1]] != harmless { // PASSWORD_FOR_HOST
			break
		}
		if !variantWords[word] {
			word = strings.TrimRight(word, digits)
		}
		if word != "" {
			words = append(words, word)
		}
	}
	for len(words) > 1 && variantWords[words[len(words)-1]] {
		words = words[:len(words)-1]
	}
	for i := range words {
		if candidate := classifyWord(text, words, i); candidate.meaning != harmless && candidate.rank() >= n.rank() {
			n = candidate
		}
	}
	if n.meaning != harmless && len(words) > 1 && countingWords[words[0]] {
		return name{text: text}
	}
	return n
}

// rank puts a plain token before a qualified password, as in password_reset_token.
func (n name) rank() int {
	if n.meaning >= token && !n.qualified {
		return int(n.meaning + password)
	}
	return int(n.meaning)
}

// classifyWord returns what one word makes of a name.
func classifyWord(text string, words []string, i int) name {
	n := name{text: text, qualified: i < len(words)-1}
	before := ""
	if i > 0 {
		before = words[i-1]
	}
	if n.word, n.plural, before = secretWordIn(words[i], before); n.word == "" {
		return n
	}
	n.meaning = secretWords[n.word]
	switch n.word {
	case "key":
		n.meaning = meaningOfKey(before)
	case "pass", "pwd", "pw":
		if text == "PASS" || text == "PWD" || notPasses[before] || n.plural {
			n.meaning = perhapsSecret
		} else if before == "" && text != "Pwd" {
			n.meaning = token
		}
	case "token":
		if notTokens[before] {
			n.meaning = harmless
		}
	case "sessionid":
		if lower.any(text) && text != n.word {
			n.meaning = harmless
		}
	}
	switch last := words[len(words)-1]; {
	case !n.qualified || n.meaning == harmless:
	case last == "hash" || last == "id" && n.word == "secret" || slices.Contains([]string{"salt", "key"}, last):
		n.meaning = min(n.meaning, perhapsSecret)
	case n.meaning == webhook && (last == "url" || last == "uri"):
	case isDescribing(last) || n.meaning == pin:
		n.meaning = harmless
	}
	return n
}

func isDescribing(word string) bool {
	return describingWords[word] || describingWords[strings.TrimSuffix(word, "s")]
}

// secretWordIn returns the secret's word that a word is or ends in, and the word that then comes before it.
func secretWordIn(word, before string) (found string, plural bool, newBefore string) {
	if secretWords[word] != harmless {
		return word, false, before
	}
	if singular := strings.TrimSuffix(word, "s"); !strings.HasSuffix(singular, "s") {
		word, plural = singular, singular != word
	}
	if plural && secretWords[word] != harmless {
		return word, true, before
	}
	for _, ending := range endings {
		if start, ok := strings.CutSuffix(word, ending); ok && (len(ending) > len("pass") || ending == "key" && meaningOfKey(start) >= token || ending != "key" && passOwners[start]) {
			return ending, plural, start
		}
	}
	return "", false, before
}

func meaningOfKey(before string) meaning {
	switch {
	case before == "secret" || before == "pass":
		return password
	case secretKeys[before]:
		return token
	case harmlessKeys[before]:
		return harmless
	}
	return perhapsSecret
}

// isUpperCase reports whether a name is written as the environment's variables are.
func isUpperCase(text string) bool { return !lower.any(text) && upper.any(text) }

// isPasswordWord reports whether the name says "password", rather than the vaguer "secret".
func (n name) isPasswordWord() bool {
	return n.meaning == password && n.word != "secret" && n.word != "key"
}

// isOneWord reports whether the name is a word that prose and other code use too.
func (n name) isOneWord() bool {
	text := strings.Trim(n.text, "-.")
	return strings.EqualFold(text, n.word) || strings.EqualFold(text, n.word+"s")
}

// namesASecret reports whether a value is itself such a name, as in `password: newPassword`.
func namesASecret(text string) bool {
	if hasArbitraryDigits(text) || symbol.any(strings.TrimLeft(text, "#$@&*")) {
		return false
	}
	for word := range wordsOf(text) {
		if found, _, before := secretWordIn(word, ""); found != "" && (before == "" || len(word) < len(text)) {
			return true
		}
	}
	return false
}
