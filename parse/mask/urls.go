package mask

import "strings"

var inURL = allBut(spaces + quotes + `<>\` + ellipsis)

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
			s.addIfLiteral(start+colon+1, start+colon+1+size)
		}
	}
	for end := range s.occurrences("@tcp(") { // name:password@tcp(host), for MySQL in Go
		end -= len("@tcp(")
		start := end
		for end-start < lookahead && inURL[s.at(start-1)] && s.at(start-1) != ':' {
			start--
		}
		if s.at(start-1) == ':' {
			s.addIfLiteral(start, end)
		}
	}
	for start := range s.occurrences("jdbc:oracle:thin:") {
		s.oracleLogin(start, s.near(start).skip(start, inURL))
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

// oracleLogin masks the password of name/password@host.
func (s *scanner) oracleLogin(start, end int) {
	slash := s.near(start).skip(start, identifier)
	if slash == start || slash >= end || s.at(slash) != '/' {
		return
	}
	if host := strings.LastIndexByte(s.text[slash:end], '@'); host >= 0 {
		end = slash + host
	}
	s.addIfLiteral(slash+1, end)
}

var inSegment = classOf(alphanumerics + "_-")

// webhook masks the generated parts of the path of an address that is itself a credential.
func (s *scanner) webhook(v value) {
	_, rest, _ := strings.Cut(s.textOf(v), "://")
	path := strings.IndexByte(rest, '/')
	if path < 0 {
		return
	}
	for i := v.end - len(rest) + path; i < v.end; i++ {
		end := min(s.skip(i, inSegment), v.end)
		if looksGenerated(s.text[i:end]) {
			s.add(i, end)
		}
		i = end
	}
}
