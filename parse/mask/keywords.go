package mask

import "strings"

// keywordRules are the rules that start at a fixed word rather than at a
// secret's name. The words are in lower case.
var keywordRules = map[string]func(s *scanner, start, end int){}

// keywordFilter lets most words be passed over without a look-up.
var keywordFilter [1 << 16]bool

func init() {
	add := func(words string, rule func(s *scanner, start, end int)) {
		for word := range strings.FieldsSeq(words) {
			keywordRules[word], keywordFilter[keywordHash(word)] = rule, true
		}
	}
	for _, p := range passwordFlags {
		add(p.programs, (*scanner).commandLine)
	}
	for _, p := range passwordArguments {
		add(p.program, (*scanner).commandLine)
	}
	add(commandStarts, (*scanner).commandLine)
	add("identified", (*scanner).identifiedBy)
	add("insert", (*scanner).insert)
	add("kind opaque", (*scanner).kubernetesSecret)
	add("stringdata", (*scanner).stringData)
	add("sensitive securestring secured is_secret issecret", (*scanner).markedRecord)
	add("codes", (*scanner).recoveryCodes)
	add(defaultUsers, (*scanner).afterDefaultUser)
}

func keywordHash(word string) uint16 {
	return uint16(word[0]&31)<<11 ^ uint16(word[len(word)/2]&31)<<7 ^ uint16(word[len(word)-1]&31)<<3 ^ uint16(len(word))*1021
}

func keywordRule(word string) func(s *scanner, start, end int) {
	if word == "" || !keywordFilter[keywordHash(word)] {
		return nil
	}
	return keywordRules[strings.ToLower(word)]
}
