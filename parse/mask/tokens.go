package mask

import "strings"

// shape is a family of keys that their issuer marks with a prefix.
type shape struct {
	prefixes string
	body     *class
	min, max int // of the body; no max if 0
}

var (
	capitals = classOf(upperCase + digits)
	urlPath  = classOf(alphanumerics + "_-/")
)

var shapes = []shape{
	// Model providers
	{"sk-ant- sk-proj- sk-svcacct- sk-admin- sk-or-", base64URL, 12, 0},
	{"sk- xai- pplx- nvapi- tvly- csk- pcsk_ lsv2_", base64URL, 20, 0},
	{"hf_ gsk_ r8_", alphanumeric, 30, 0},
	// Code hosts and package registries
	{"ghp_ gho_ ghu_ ghs_ ghr_ github_pat_", base64URL, 12, 0},
	{"glpat- gldt- glrt- glptt- glcbt- gloas-", nameByte, 16, 0},
	{"npm_ rubygems_", alphanumeric, 30, 0},
	{"pypi-AgE dckr_pat_ dckr_oat_ ATATT ATBB", classOf(alphanumerics + "_-="), 20, 0},
	// Clouds
	{"AKIA ASIA ABIA ACCA", capitals, 16, 16},
	{"AIza", base64URL, 30, 45},
	{"ya29. GOCSPX- 1//0 hvs. hvb. dp.pt. dp.st. pscale_pw_ pscale_tkn_", nameByte, 20, 0},
	{"dop_v1_ doo_v1_ dor_v1_ dapi sbp_ shpat_ shpss_ shpca_ shppa_ pul-", hex, 32, 0},
	{"sb_secret_ nfp_ fo1_ tskey- glsa_ glc_ HRKU-", base64URL, 20, 0},
	// Services
	{"sk_live_ sk_test_ rk_live_ rk_test_ whsec_", base64, 10, 0},
	{"xoxb- xoxp- xoxa- xoxr- xoxs- xoxc- xoxd- xoxe- xapp-", base64URL, 10, 0},
	{"IQoJb3JpZ2lu FwoGZXIvYXdz FQoGZXIvYXdz", base64, 40, 0}, // AWS sessions
	{"SG.", nameByte, 40, 0},
	{"lin_api_ ntn_ sntrys_ sntryu_ figd_ PMAK- sq0atp- sq0csp- xkeysib- AGE-SECRET-KEY-1", base64URL, 20, 0},
}

// webhooks are addresses whose path is the credential. The address stays.
var webhooks = shape{"hooks.slack.com/services/ hooks.slack.com/workflows/ hooks.slack.com/triggers/ discord.com/api/webhooks/ discordapp.com/api/webhooks/", urlPath, 20, 0}

type prefix struct {
	text  string
	shape *shape
}

// prefixes are listed by their first byte, since every word of a text is looked up.
var prefixes = func() (byFirst [256][]prefix) {
	add := func(sh *shape) {
		for text := range strings.FieldsSeq(sh.prefixes) {
			byFirst[text[0]] = append(byFirst[text[0]], prefix{text, sh})
		}
	}
	for i := range shapes {
		add(&shapes[i])
	}
	add(&webhooks)
	return byFirst
}()

var tokenStems = func() *stemSet {
	var set stemSet
	for _, start := range []string{"eyJ", "LS0", "bot"} {
		set.add(start)
	}
	for _, alike := range prefixes {
		for _, p := range alike {
			set.add(p.text)
		}
	}
	return &set
}()

// tokens finds the secrets that can be told by their own shape.
func (s *scanner) tokens() {
	for i := 0; i < len(s.text); {
		if !alphanumeric[s.text[i]] {
			i++
			continue
		}
		end := s.token(i)
		if end == i && s.at(i-1) == '%' && i+2 < len(s.text) { // after %20 or %3D
			end = s.token(i + 2)
		}
		i = s.skip(end, alphanumeric)
	}
}

// token looks at the word that starts at i, and returns where to go on.
func (s *scanner) token(i int) int {
	const shortest = len("sk-a…")
	rest := s.text[i:]
	if len(rest) < shortest || !digit[rest[0]] && s.at(i-1) != '$' && !tokenStems[stemAt(rest, 0)] {
		return i
	}
	if strings.HasPrefix(rest, "eyJ") {
		return s.jwt(i)
	}
	if strings.HasPrefix(rest, "LS0tLS1CRUdJTi") { // "-----BEGIN" in base64
		return s.encodedPrivateKey(i)
	}
	if s.at(i-1) == '$' {
		if end := s.passwordHash(i); end > i {
			return end
		}
	}
	if digit[rest[0]] || strings.HasPrefix(rest, "bot") {
		if end := s.telegram(i); end > i {
			return end
		}
	}
	for _, p := range prefixes[rest[0]] {
		if !strings.HasPrefix(rest, p.text) || !p.fits(rest[len(p.text):]) {
			continue
		}
		end := s.skip(i+len(p.text), p.shape.body)
		end = i + len(strings.TrimRight(s.text[i:end], "."))
		if p.shape == &webhooks {
			i += len(p.text)
		}
		s.add(i, end)
		if p.shape.body == capitals {
			s.awsSecret(end)
		}
		return end
	}
	return i
}

func (p prefix) fits(rest string) bool {
	near := scanner{text: rest[:min(len(rest), lookahead)]}
	size := near.skip(0, p.shape.body)
	body := strings.TrimRight(rest[:size], ".")
	if near.cutAt(size) {
		return len(body) >= 4 || len(body) >= 1 && len(p.text) > 4
	}
	if p.shape.max > 0 && (size > p.shape.max || alphanumeric[near.at(size)]) {
		return false
	}
	return len(body) >= p.shape.min && looksRandom(body) && !isPlaceholder(body)
}

// jwt finds a signed or encrypted token: base64 of JSON, then further parts.
func (s *scanner) jwt(start int) int {
	end, parts := s.skip(start, base64URL), 1
	for s.at(end) == '.' && base64URL[s.at(end+1)] && parts < 5 {
		next := s.skip(end+1, base64URL)
		if parts >= 3 && next-end < 12 {
			break // the next sentence, or a file's ending
		}
		end, parts = next, parts+1
	}
	if end-start >= 30 && parts > 1 || end-start >= 10 && s.cutAt(end) {
		s.add(start, end)
	}
	return end
}

// telegram finds a bot's token: its number, a colon, and "AA" with 33 more.
func (s *scanner) telegram(i int) int {
	start := i
	if !digit[s.text[i]] {
		start += len("bot")
	}
	colon := s.skip(start, digit)
	if colon-start < 8 || !strings.HasPrefix(s.text[colon:], ":AA") {
		return i
	}
	end := s.skip(colon+1, base64URL)
	if end-colon > 30 || s.cutAt(end) {
		s.add(start, end)
	}
	return end
}

var betweenCells = classOf(",:;|" + spaces + quotes)

// awsSecret finds an AWS secret key, which has no prefix, where it follows the key's id.
func (s *scanner) awsSecret(afterID int) {
	start := s.skip(afterID, betweenCells)
	if end := s.skip(start, base64); end-start == 40 && upper.any(s.text[start:end]) {
		s.add(start, end)
	}
}

var (
	hashSchemes = wordSet("1 2a 2b 2y 5 6 y apr1 argon2i argon2d argon2id scrypt pbkdf2")
	inHash      = classOf(alphanumerics + "./$+=,")
)

// passwordHash finds $scheme$salt$hash, as crypt writes it. A weak password can be worked out from one.
func (s *scanner) passwordHash(i int) int {
	scheme := s.near(i).skip(i, alphanumeric)
	if s.at(scheme) != '$' || !hashSchemes[s.text[i:scheme]] {
		return i
	}
	end := s.skip(scheme, inHash)
	hash := strings.TrimRight(s.text[i:end], ".,")
	if last := hash[strings.LastIndexByte(hash, '$')+1:]; len(last) >= 20 && looksGenerated(last) {
		s.add(i-1, i+len(hash))
	}
	return end
}

// keyMarks are the words by which issuers say that what follows is a key.
var keyMarks = wordSet("sk secret key token pat api apikey live priv")

// markedKey finds a key of an issuer that has no shape above, such as
// acme_live_… or key-…: a few short words, one of them a mark, then generated text.
func (s *scanner) markedKey(start, end int) bool {
	const minBody, maxPrefix = 20, 24
	marked := false
	for i := start; end-i > minBody && i-start < maxPrefix; {
		next := s.skip(i, lower)
		if next == i || s.at(next) != '_' && s.at(next) != '-' || s.text[i:next] == "pk" {
			break
		}
		marked, i = marked || keyMarks[s.text[i:next]], next+1
		body := s.text[i:s.skip(i, alphanumeric)]
		if marked && len(body) >= minBody && looksGenerated(body) && !(hex.all(body) && len(body) >= 40) && s.at(start-1) != '/' {
			s.add(start, s.skip(i, base64URL))
			return true
		}
	}
	return false
}

var (
	passwordSymbol = classOf("!@#$%&*")
	inPassword     = classOf(alphanumerics + "!@#$%&*_-")
)

// policyPassword finds a string that is made as password policies demand, with
// both cases, a digit and a symbol. Hardly any other string is.
func (s *scanner) policyPassword(opening int) {
	end := s.near(opening).skip(opening+1, inPassword)
	text := s.text[opening+1 : end]
	if s.at(end) != s.text[opening] || len(text) < 8 || len(text) > 32 || !upper.any(text) || !lower.any(text) || !looksLikePassword(text) || !hasArbitraryDigits(text) {
		return
	}
	// An escape in an address, a format and an issue's number have those too.
	if isNumbered := strings.Contains(text, "#") && digit.all(text[strings.IndexByte(text, '#')+1:]); !isNumbered && strings.ContainsAny(text, "!@#") && !isReferenceOrPlaceholder(text) {
		s.add(opening+1, end)
	}
}
