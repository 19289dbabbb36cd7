package mask

import (
	"iter"
	"strings"
)

var inURL = allBut(spaces + quotes + `<>\` + ellipsis)

// occurrences yields the offset after each occurrence of marker.
func (s *scanner) occurrences(marker string) iter.Seq[int] {
	return func(yield func(int) bool) {
		for i := 0; ; {
			next := strings.Index(s.text[i:], marker)
			if i += next + len(marker); next < 0 || !yield(i) {
				return
			}
		}
	}
}

// near returns a scanner that sees only a little way past i.
func (s *scanner) near(i int) *scanner {
	return &scanner{text: s.text[:min(len(s.text), i+lookahead)]}
}

// urls finds the credentials before the host of an address.
func (s *scanner) urls() {
	for start := range s.occurrences("://") {
		end := s.near(start).skip(start, inURL)
		address := s.text[start:end]
		colon := strings.IndexAny(address, ":/?#@[")
		if colon >= 0 && address[colon] == '@' && looksGenerated(address[:colon]) { // a token in place of a name
			s.add(start, start+colon)
			continue
		}
		if colon >= 0 && address[colon] == '@' { // the name may be an email address
			colon = strings.IndexAny(address, ":/")
		}
		if colon < 0 || address[colon] != ':' {
			continue
		}
		if size := passwordSize(address[colon+1:], s.cutAt(end)); size > 0 {
			s.password(start+colon+1, start+colon+1+size)
		}
	}
	for end := range s.occurrences("@tcp(") { // name:password@tcp(host), for MySQL in Go
		end -= len("@tcp(")
		start := end
		for end-start < lookahead && inURL[s.at(start-1)] && s.at(start-1) != ':' {
			start--
		}
		if s.at(start-1) == ':' {
			s.password(start, end)
		}
	}
}

// passwordSize measures the password in what follows the colon, if that is no port.
func passwordSize(rest string, cut bool) int {
	afterPort := strings.TrimLeft(rest, digits)
	if afterPort == "" || len(afterPort) < len(rest) && strings.Contains("/?#,)", afterPort[:1]) {
		return 0
	}
	first := strings.IndexByte(rest, '@')
	if first < 0 && cut {
		return len(rest)
	} else if first < 0 {
		return 0
	}
	// A password may hold an @ or a slash of its own. A dot or a port shows where the host is.
	host := rest[first:]
	if end := strings.IndexAny(host, "?,"); end >= 0 {
		host = host[:end]
	}
	if path := strings.IndexByte(host, '/'); path >= 0 && strings.ContainsAny(host[:path], ".:") {
		host = host[:path]
	}
	return first + strings.LastIndexByte(host, '@')
}

// password masks a stretch that can be nothing but a password, or a stand-in for one.
func (s *scanner) password(start, end int) {
	if text := s.text[start:end]; !isReference(text) && !isPlaceholder(text) {
		s.add(start, end)
	}
}

// passwordFlags are the options by which common programs take a password.
var passwordFlags = []struct {
	program, flag string
	afterName     bool // as in name:password
}{
	{"curl ", " -u ", true}, {"curl ", " --user ", true}, {"curl ", " --proxy-user ", true},
	{"mysql", " -p", false}, {"mariadb", " -p", false},
	{"sshpass", " -p ", false}, {"docker login", " -p ", false}, {"redis-cli", " -a ", false},
}

// commands finds the passwords among a command's arguments.
func (s *scanner) commands() {
	for _, p := range passwordFlags {
		for at := range s.occurrences(p.flag) {
			before := s.text[max(0, at-lookahead):at]
			program := strings.LastIndex(before, p.program)
			if program < 0 || strings.ContainsAny(strings.ReplaceAll(before[program:], "\\\n", ""), "\n|;") {
				continue
			}
			v := s.readValue(at, lookahead)
			name, _, found := strings.Cut(s.text[v.start:v.end], ":")
			if p.afterName && found {
				s.password(v.start+len(name)+1, v.end)
			} else if !p.afterName && !digit.all(name) { // -p3306:3306 is a port
				s.password(v.start, v.end)
			}
		}
	}
}
