package mask

import (
	"slices"
	"strings"
)

// Commands that store a secret or read one from their input.

var (
	storeWords   = wordSet("secret secrets secretsmanager kv securestring")
	storingWords = wordSet("set put create add update edit patch")
	settingWords = wordSet("set setx setenv config")
	valueOptions = wordSet("--body -b --value --secret-string --data --string-value --plaintext")
)

// storesSecret reports whether a command puts something in a store of secrets, as `gh secret set` does.
func (s *scanner) storesSecret(words command) bool {
	for n := 1; n < len(words); n++ {
		first, second := s.textOf(words[n-1]), s.textOf(words[n])
		if words[n-1].quoted || words[n].quoted || len(first) > maxName {
			continue
		}
		if storeWords[lastWord(first)] && (storingWords[firstWord(second)] || second == "versions") || first == "create" && second == "secret" || first == "secrets:set" || second == "SecureString" {
			return true
		}
	}
	return false
}

// settings masks the values that a command stores as secrets, or sets under a secret's name.
func (s *scanner) settings(words command) {
	isStore := s.storesSecret(words)
	var n name // the last secret's name so far
	for i, word := range words {
		text := s.textOf(word)
		key, rest, hasValue := strings.Cut(strings.TrimPrefix(text, "--from-literal="), "=")
		switch {
		case valueOptions[key] && (isStore || n.meaning >= token && key == "--value"):
			if hasValue {
				s.storedValue("", s.unquoted(word, word.end-len(rest)))
			} else if i+1 < len(words) {
				s.storedValue("", words[i+1])
			}
		case isStore && strings.HasPrefix(text, "-b") && len(text) > len("-b") && !word.quoted:
			s.storedValue("", s.unquoted(word, word.start+len("-b")))
		case hasValue && isStore && key != "" && key[0] != '-' && inSelector.all(strings.TrimLeft(key, quotes)):
			if v := s.unquoted(word, word.end-len(rest)); quote[key[0]] {
				s.storedValue(key, value{start: v.start, end: max(v.start, v.end-1)})
			} else {
				s.storedValue(key, v)
			}
		case isStore && i >= 3 && i == len(words)-1 && s.textOf(words[i-2]) == "set" && s.at(words[i-1].start) != '-' && (word.quoted || looksLikePassword(text)):
			s.storedValue(s.textOf(words[i-1]), word)
		case inSelector.all(text) && !hasValue:
			if classified := classifyName(text); classified.meaning >= perhapsSecret {
				n = classified
				s.setByName(n, words, i)
			}
		}
	}
}

// setByName masks the word after a name that is set, as in `npm config set NAME VALUE`.
func (s *scanner) setByName(n name, words command, i int) {
	verb := i - 1
	for verb > 0 && i-verb < 3 && s.at(words[verb].start) == '-' {
		verb--
	}
	if verb < 0 || i+1 >= len(words) || !settingWords[strings.ToLower(s.textOf(words[verb]))] || i+2 < len(words) && !strings.Contains("-/#>", string(s.at(words[i+2].start))) {
		return
	}
	v := words[i+1]
	if text := s.textOf(v); v.quoted || !isCommonText(trimPunctuation(text)) && !strings.HasPrefix(text, "-") && trimPunctuation(text) == text {
		if v.quoted = true; s.isSecret(assignment{name: n, form: statement}, v) {
			s.add(v.start, v.end)
		}
	}
}

var inputReaders = wordSet("--with-token --passphrase-fd --stdin chpasswd passwd smbpasswd kinit")

// readsSecret reports whether a command takes a secret on its input, or writes one to a file.
func (s *scanner) readsSecret(words command) bool {
	for n, word := range words {
		text, before := s.textOf(word), ""
		if n > 0 {
			before = s.textOf(words[n-1])
		}
		isTarget := before == ">" || before == ">>" || before == "tee"
		// An option such as --password-stdin, or --passphrase-file with the input as its file.
		namesInput := strings.HasSuffix(text, "-stdin") && namesASecret(text) || (text == "-" || text == "/dev/stdin") && strings.HasPrefix(before, "--") && namesASecret(before)
		if inputReaders[text] || namesInput || before == "sudo" && text == "-S" || isTarget && holdsOneSecret(text) || before == "add" && meaningOf(text) >= token {
			return true
		}
	}
	return s.storesSecret(words)
}

// input masks what a command is given with <<<, or by the echo that feeds it.
// If the command takes other text too, the input must look like a password.
func (s *scanner) input(words, producer command, takesAnything bool) {
	if len(words) > 0 && !takesAnything && s.hereDocument(words[len(words)-1].start) > 0 {
		return
	}
	var given command
	if at := slices.IndexFunc(words, func(w value) bool { return s.textOf(w) == "<<<" }); at >= 0 {
		given = words[at+1:]
	} else if at := slices.IndexFunc(producer, func(w value) bool { return hasField("echo printf", s.textOf(w)) }); at >= 0 {
		given = producer[at+1:]
	}
	if given = s.operands(given); len(given) == 0 {
		return
	}
	v := given[len(given)-1]
	v.end = v.start + len(strings.TrimSuffix(strings.TrimSuffix(s.textOf(v), `\n`), "\n"))
	if takesAnything && (s.nameAndPassword(v) || !looksLikePassword(s.textOf(v))) {
		return
	}
	if name, _, ok := strings.Cut(s.textOf(v), ":"); ok && slices.ContainsFunc(words, func(w value) bool { return s.textOf(w) == "chpasswd" }) {
		v.start += len(name) + 1
	}
	if name, _, ok := strings.Cut(strings.TrimRight(s.textOf(v), "="), "="); !ok || !isUpperCase(name) {
		s.commandArgument(v)
	}
}

// expectScripts masks what Expect or pexpect sends on the line after it waits for a password.
func (s *scanner) expectScripts() {
	for after := range s.occurrences("assword:") {
		l := s.lineAt(after)
		below, ok := s.next(l)
		if !ok || l.end-after > maxName || !strings.Contains(s.text[max(min(l.content, after), after-maxName):after], "expect") {
			continue
		}
		call, _, _ := strings.Cut(s.upTo(min(below.end, below.content+maxName)).from(below.content), "\n")
		if open := strings.IndexAny(call, `"'`); open > 0 && strings.Contains(call[:open], "send") {
			v := s.readValue(below.content+open, lookahead)
			s.addIfLiteral(v.start, v.start+len(strings.TrimSuffix(strings.TrimSuffix(s.textOf(v), `\r`), `\n`)))
		}
	}
}
