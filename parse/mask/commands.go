package mask

import (
	"slices"
	"strings"
)

// argumentKind says what an option's argument is.
type argumentKind int

const (
	aPassword       argumentKind = iota
	aJoinedPassword              // -pPASSWORD; with a space, the next word is something else
	aLogin                       // name:password
	aCookie
)

// passwordFlags are the options that take a secret although their names do not
// say so. Options such as --password need no entry.
var passwordFlags = []struct {
	programs, flags string
	argumentKind    argumentKind
}{
	{"curl", "-u --user -U --proxy-user", aLogin},
	{"curl", "-b", aCookie},
	{"http https xh", "-a", aLogin},
	{"smbclient rpcclient lftp", "-U -u", aLogin},
	{"mysql mysqldump mysqladmin mysqlsh mariadb mariadb-dump 7z 7za rar unrar", "-p", aJoinedPassword},
	{"sshpass login mongo mongosh mongodump mongorestore mongoexport mongoimport cqlsh cypher-shell useradd unlock-keychain create-keychain", "-p", aPassword},
	{"sqlcmd bcp osql zip unzip mosquitto_pub mosquitto_sub ipmitool", "-P", aPassword},
	{"redis-cli valkey-cli", "-a", aPassword},
	{"ldapsearch ldapadd ldapmodify ldapdelete ldappasswd ldapwhoami add-generic-password add-internet-password", "-w", aPassword},
	{"ssh-keygen", "-N -P", aPassword},
	{"openssl", "-k -K", aPassword},
	{"snmpwalk snmpget snmpset snmpbulkwalk", "-c", aPassword},
	{"slappasswd ldappasswd", "-s", aPassword},
	{"xfreerdp xfreerdp3 wlfreerdp sdl-freerdp", "/p: /gp:", aJoinedPassword},
}

// passwordArguments are the commands that take a secret as a plain argument.
var passwordArguments = []struct {
	program, needs string // needs is a word or option that must follow the program
	position       int    // among the words after that, options aside; -1 for the last
}{
	{"htpasswd", "-b", -1}, {"mosquitto_passwd", "-b", -1}, {"wpa_passphrase", "", 1}, {"convertto-securestring", "", 0},
	{"rabbitmqctl", "add_user", 1}, {"rabbitmqctl", "change_password", 1}, {"mysqladmin", "password", 0}, {"net", "user", 1},
	{"vault", "login", 0}, {"vault", "unseal", 0}, {"mc", "alias", 4}, {"reset-admin-password", "", 0}, {"nmcli", "password", 0}, {"pulumi", "--secret", 1},
}

// commandStarts are the other words at which a line is read as a command.
const commandStarts = `echo printf set setx setenv config configure secret secrets secrets:set user-secrets secretsmanager put-parameter kv create add
	sqlplus bundle sudo chpasswd gpg u username user`

// commandLine masks the secrets among the words of a command, given one of its first words.
func (s *scanner) commandLine(start, end int) {
	if start < s.done.command || s.at(end) != ' ' || s.text[start] != '-' && hasField("u user username", s.text[start:end]) {
		return
	}
	var outer byte
	if before := s.text[max(s.lineAt(start).start, start-lookahead, 0):max(start, s.lineAt(start).start)]; strings.Count(before, `"`)%2 == 1 {
		outer = '"'
	} else if s.at(start-1) == '\'' {
		outer = '\''
	}
	s.done.command = s.commands(start, len(s.text), outer)
}

// commands reads one pipeline, and those in its quoted words, and returns its end.
func (s *scanner) commands(start, limit int, outer byte) int {
	pipeline, end := s.pipeline(start, limit, outer)
	for n, words := range pipeline {
		s.options(words)
		s.plainArguments(words)
		s.settings(words)
		if s.readsSecret(words) {
			s.input(words, pipeline[max(0, n-1)], false)
		} else if len(words) > 0 && s.textOf(words[0]) == "base64" {
			s.input(words, pipeline[max(0, n-1)], true)
		}
		for _, word := range words {
			for i := word.start; word.quoted && outer == 0 && i < word.end && blank.any(s.text[i:min(word.end, i+maxName)]); i++ {
				i = s.commands(i, word.end, s.at(word.start-1))
			}
		}
	}
	return end
}

// options masks the arguments of the passwordFlags, and of any -p that follows -u.
func (s *scanner) options(words command) {
	active := make([]bool, len(passwordFlags))
	hasUser, joins := false, false
	for n, word := range words {
		text := s.textOf(word)
		if rest, ok := strings.CutPrefix(text, "pass:"); ok && n > 0 && s.at(words[n-1].start) == '-' { // openssl
			s.commandArgument(s.unquoted(word, word.end-len(rest)))
		}
		if !strings.HasPrefix(text, "-") && !(strings.HasPrefix(text, "/") && strings.Contains(text, ":")) {
			if program := programOf(text); keywordRule(program) != nil {
				for i, p := range passwordFlags {
					active[i] = active[i] || hasField(p.programs, program)
					joins = joins || active[i] && p.argumentKind == aJoinedPassword
				}
			} else if program == "ssh" || program == "scp" {
				clear(active)
			}
			continue
		}
		for i, p := range passwordFlags {
			if active[i] {
				s.option(words[n:], p.flags, p.argumentKind)
			}
		}
		if hasUser && !joins && (text == "-p" || text == "-P") && n+1 < len(words) && !strings.Contains(s.textOf(words[n+1]), ":") && looksLikePassword(s.textOf(words[n+1])) {
			s.commandArgument(words[n+1])
		}
		hasUser = hasUser || hasField("-u -U --user --username", text)
	}
}

func hasField(list, word string) bool {
	for field := range strings.FieldsSeq(list) {
		if field == word {
			return true
		}
	}
	return false
}

// option masks the argument of the first word, if that is one of the flags.
func (s *scanner) option(words command, flags string, kind argumentKind) {
	text := s.textOf(words[0])
	for flag := range strings.FieldsSeq(flags) {
		var v value
		rest, isJoined := strings.CutPrefix(text, flag)
		isBundle := kind >= aLogin && len(flag) == 2 && len(text) <= 5 && letter.all(text[1:]) && text[len(text)-1] == flag[1] // curl -su
		switch {
		case (text == flag || isBundle) && kind != aJoinedPassword && len(words) > 1:
			v = words[1]
		case isJoined && rest != "" && (len(flag) == 2 && (kind != aPassword || !letter.all(rest)) || rest[0] == '=' || flag[0] == '/'):
			v = s.unquoted(words[0], words[0].end-len(strings.TrimPrefix(rest, "=")))
		default:
			continue
		}
		name, _, _ := strings.Cut(s.textOf(v), ":")
		switch sign := strings.IndexAny(s.textOf(v), ":%,"); {
		case kind == aCookie:
			s.cookies(v.start)
		case kind == aLogin && sign >= 0 && sign == len(s.textOf(v))-1 && len(name) >= 16 && !isReferenceOrPlaceholder(name): // a key in place of a name
			s.add(v.start, v.end-1)
		case kind == aLogin && sign >= 0:
			s.commandArgument(s.unquoted(v, v.start+sign+1))
		case kind != aLogin && !(digit.all(name) && (len(name) <= 5 || len(name) < v.end-v.start)): // -p3306:3306 is a port
			s.commandArgument(v)
		}
	}
}

// commandArgument masks a word that a command takes for a secret.
func (s *scanner) commandArgument(v value) {
	if !v.quoted {
		v.end = v.start + len(trimPunctuation(s.textOf(v)))
	}
	if text := s.textOf(v); v.quoted || !strings.HasPrefix(text, "-") && !stopWords[text] && !isDescribing(text) && !strings.HasPrefix(text, ">") {
		s.addIfLiteral(v.start, v.end)
	}
}

// operands returns the words that are no options, up to any redirection.
func (s *scanner) operands(words command) (operands command) {
	for _, word := range words {
		if c := s.at(word.start); !word.quoted && (c == '>' || c == '<' || c == '#' || c == '2' && s.at(word.start+1) == '>') {
			break
		} else if word.quoted || c != '-' {
			operands = append(operands, word)
		}
	}
	return operands
}

// plainArguments masks those of the passwordArguments.
func (s *scanner) plainArguments(words command) {
	const maxWords = 12
	for n, word := range words {
		program, rest := programOf(s.textOf(word)), words[n+1:min(len(words), n+maxWords)]
		if keywordRule(program) == nil {
			continue
		}
		if operands := s.operands(rest); program == "sqlplus" && len(operands) > 0 {
			s.oracleLogin(operands[0].start, operands[0].end)
		} else if program == "bundle" && len(operands) >= 3 && s.textOf(operands[0]) == "config" {
			s.hostLogin(operands[len(operands)-2], operands[len(operands)-1])
		}
		for _, p := range passwordArguments {
			if p.program != program {
				continue
			}
			at := slices.IndexFunc(rest[:min(len(rest), 6)], func(w value) bool {
				text := s.textOf(w)
				return text == p.needs || len(p.needs) == 2 && strings.HasPrefix(text, "-") && strings.Contains(text, p.needs[1:])
			})
			operands, position := s.operands(rest[at+1:]), p.position
			if position < 0 {
				position = max(1, len(operands)-1)
			}
			isCommand := p.needs == "" || at == 0 || at > 0 && !hasField("net vault mc", program) // those are words too
			if isCommand && position < len(operands) && len(operands) <= position+2 {
				if v := operands[position]; v.quoted || v.end-v.start >= 5 && !isCommonText(s.textOf(v)) && !strings.Contains(s.textOf(v), "=") {
					s.commandArgument(v)
				}
			}
		}
	}
}

// hostLogin masks the password in "gems.example.com name:password". Other settings have addresses and paths as values.
func (s *scanner) hostLogin(host, login value) {
	name, password, found := strings.Cut(s.textOf(login), ":")
	if found && strings.Contains(s.textOf(host), ".") && len(name) > 1 && !strings.HasPrefix(password, "/") && !strings.ContainsAny(name, "/=") {
		s.commandArgument(s.unquoted(login, login.end-len(password)))
	}
}
