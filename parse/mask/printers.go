package mask

import (
	"strings"

	"turnlog/parse"
)

var (
	// quietPrograms name secrets without printing any: they search, list, build and test.
	quietPrograms = wordSet("git grep rg ag find fd ls tree wc cd mkdir touch rm mv cp chmod go cargo make mise pytest jest test [ export unset which stat file du diff sha256sum shasum md5sum")
	filePrinters  = wordSet("cat head tail bat less type get-content")
	// printingWords are the verbs and options of commands that print one value.
	printingWords = wordSet("echo printf printenv print get read show output raw field query jsonpath reveal access find auth create generate decrypt view jq yq cut awk select")
	// secretCommands print a secret although none of their words names one.
	secretCommands = []string{"openssl rand", "pwgen", "wg genkey", "wg genpsk", "op read", "pass show", "gopass show", "/dev/urandom", "randomBytes", "secrets.token_", "Fernet.generate_key", "--with-decryption", "vault kv get", "vault read", "secret-tool lookup", "key:generate"}
)

// printsSecret classifies a call by its command, or by the files that it reads.
func printsSecret(call *parse.Item) (level likelihood) {
	if len(call.Edits) > 0 {
		return unlikely
	}
	for _, file := range call.Paths {
		if holdsOneSecret(file) {
			return certain
		}
	}
	if len(call.Command) > 16*lookahead {
		return unlikely
	}
	line, _, _ := strings.Cut(call.Command, "<<") // a here-document is no command
	s := scanner{text: line}
	for i := 0; i < len(s.text); i++ {
		var pipeline []command
		start := i
		pipeline, i = s.pipeline(i, len(s.text), 0)
		level = max(level, s.pipelinePrintsSecret(pipeline, s.text[start:i]))
		if strings.Count(s.text[start:i], `"`)%2 == 1 { // nor is the rest of a message
			break
		}
	}
	return level
}

func (s *scanner) pipelinePrintsSecret(pipeline []command, text string) likelihood {
	for _, printer := range secretCommands {
		if strings.Contains(text, printer) {
			return certain
		}
	}
	names, prints := false, false
	for _, words := range pipeline {
		for len(words) > 1 && (s.textOf(words[0]) == "sudo" || strings.Contains(s.textOf(words[0]), "=")) {
			words = words[1:]
		}
		if len(words) == 0 {
			continue
		}
		program := programOf(s.textOf(words[0]))
		if quietPrograms[program] && (len(pipeline) == 1 || program != "grep") {
			return unlikely
		}
		for _, word := range words {
			arg := s.textOf(word)
			switch {
			case filePrinters[program]:
				names, prints = names || holdsOneSecret(arg), prints || holdsOneSecret(arg)
			case hasField("echo printf write-host write-output", program) == strings.Contains(arg, "$") || program == "printenv": // any other program takes the variable as input
				names = names || mentionsSecret(arg)
			}
			prints = prints || hasWord(arg, printingWords) || filePrinters[arg]
		}
		prints = prints || program == "base64"
	}
	switch {
	case names && prints:
		return certain
	case names:
		return possible
	}
	return unlikely
}

// mentionsSecret reports whether an argument has a secret's name, other than to give it a value.
func mentionsSecret(argument string) bool {
	s := scanner{text: argument}
	for i := 0; i < len(argument); i++ {
		end := s.skip(i, nameByte)
		n := classifyName(argument[i:end])
		isGiven := s.at(end) == '=' || s.at(end) == ':' && s.at(end+1) == ' ' || n.text != "" && n.text[0] == '-' && !hasWord(n.text, printingWords)
		if !isGiven && !isFileName(n.text) && (n.meaning >= token && (!n.plural || n.word != "token") || n.word == "key" && n.meaning != harmless && isUpperCase(n.text)) {
			return true
		}
		i = end
	}
	return false
}
