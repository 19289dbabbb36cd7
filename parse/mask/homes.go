package mask

import (
	"cmp"
	"regexp"
	"slices"
	"strings"

	"turnlog/parse"
)

var (
	// homeOfPath takes the home folder from the start of a path.
	homeOfPath = regexp.MustCompile(`^(?:(?:/var)?/home/[^/]+|(?:/mnt/[a-z])?/Users/[^/]+|[A-Za-z]:[\\/]Users[\\/][^\\/]+|/root\b)`)
	// anyHome finds one in running text. The separator after it tells it from a web address such as /home/about.
	anyHome = regexp.MustCompile(`((?:[A-Za-z]:(?:\\+|/)|(?:/mnt)?/[a-z]:?/|/)Users(?:\\+|/)[\pL\pN_.-]+|(?:/var)?/home/[\pL\pN_.-]+)[\\/]`)
	// afterEscape matches what may stand directly before a path although it ends in a letter.
	afterEscape = regexp.MustCompile(`(?:\\[nrt]|\[[0-9;]*[mK]|(?:^|\s)-[A-Za-z]?)$`)
)

// ShortenHomes writes home folders as ~ in every text of a session, whichever
// system it comes from. own is this user's, which may lie in an unusual place.
func ShortenHomes(s *parse.Session, own string) {
	homes := spellings(append(homesIn(s), strings.TrimRight(own, `/\`)))
	rewriteTexts(s, func(text string) string {
		for _, home := range homes {
			text = shorten(text, home)
		}
		return shortenAny(text)
	})
}

func homesIn(s *parse.Session) []string {
	const maxHomes = 8 // each costs a pass over the text
	var homes []string
	add := func(path string) {
		if home := homeOfPath.FindString(path); home != "" && len(homes) < maxHomes && !slices.Contains(homes, home) {
			homes = append(homes, home)
		}
	}
	add(s.Cwd)
	for _, turn := range s.Turns {
		for _, item := range turn.Items {
			for _, path := range item.Paths {
				add(path)
			}
			for _, edit := range item.Edits {
				add(edit.Path)
			}
		}
	}
	return homes
}

// asFolderName is how agents name a folder after a project's path.
var asFolderName = strings.NewReplacer("/", "-", `\`, "-", ":", "-", ".", "-", " ", "-")

// spellings lists the ways in which the homes are written, the longest first.
func spellings(homes []string) []string {
	var all []string
	for _, home := range homes {
		if len(home) < len("/root") {
			continue
		}
		slashed := strings.ReplaceAll(home, `\`, "/")
		all = append(all, slashed, asFolderName.Replace(home)+"-")
		if parse.HasDrive(home) {
			for _, drive := range []string{strings.ToLower(home[:1]), strings.ToUpper(home[:1])} {
				for _, separator := range []string{"/", `\`, `\\`, `\\\\`} {
					all = append(all, drive+strings.ReplaceAll(slashed[1:], "/", separator))
				}
				all = append(all, drive+"%3A"+strings.ReplaceAll(slashed[2:], " ", "%20"))
			}
		}
	}
	// "-root-" is too common a part of names.
	all = slices.DeleteFunc(all, func(home string) bool { return strings.HasSuffix(home, "-") && strings.Count(home, "-") < 3 })
	slices.SortFunc(all, func(a, b string) int { return cmp.Or(len(b)-len(a), strings.Compare(a, b)) })
	return slices.Compact(all)
}

func shorten(text, home string) string {
	if !strings.Contains(text, home) {
		return text
	}
	var out strings.Builder
	s, done := scanner{text: text}, 0
	for end := range s.occurrences(home) {
		start := end - len(home)
		switch goesOn := base64URL[s.at(end)] || s.at(end) == '.' && alphanumeric[s.at(end+1)]; {
		case strings.HasSuffix(home, "-") && !alphanumeric[s.at(start-1)]:
			end--
		case goesOn || strings.LastIndexAny(home, `/\`) <= 0 && !startsPath(text, start):
			continue
		}
		out.WriteString(text[done:start] + "~")
		done = end
	}
	return out.String() + text[done:]
}

// inHomePath holds every byte that anyHome can match.
var inHomePath = allBut(spaces + quotes + "()[]{}<>,;=")

// shortenAny tries anyHome only on the words that it may match, since the expression is slow.
func shortenAny(text string) string {
	mayHaveHome := func(text string) bool {
		return strings.Contains(text, "/home/") || strings.Contains(text, "Users/") || strings.Contains(text, `Users\`)
	}
	if !mayHaveHome(text) {
		return text
	}
	var out strings.Builder
	s, done := scanner{text: text}, 0
	for i := 0; i < len(text); i++ {
		word := text[i:s.skip(i, inHomePath)]
		if len(word) > len("/home/") && mayHaveHome(word) {
			for _, match := range anyHome.FindAllStringSubmatchIndex(word, -1) {
				if start, end := i+match[2], i+match[3]; startsPath(text, start) {
					out.WriteString(text[done:start] + "~")
					done = end
				}
			}
		}
		i += len(word)
	}
	return out.String() + text[done:]
}

func startsPath(text string, at int) bool {
	return at == 0 || !nameByte[text[at-1]] && text[at-1] != '~' || afterEscape.MatchString(text[max(0, at-24):at])
}
