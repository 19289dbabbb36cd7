package mask

import (
	"encoding/json"
	"reflect"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"turnlog/parse"
)

// Keys are put together here, so that no scanner takes this file for a leak.
const random = "q7Zr2Lm9Xc4Vb8Nw1Ks6Td3Hy5Gf0JpAe7Ru2Io9Ml4Bx8Cz1Dv6Sn3Wq5Yt0Ek"

var (
	githubToken = "gh" + "p_" + random[:36]
	awsID       = "AK" + "IA" + "Q7ZR2LM9XC4VB8NW"
	jwt         = "ey" + "JhbGciOiJIUzI1NiJ9.ey" + "JzdWIiOiIxMjM0NTY3ODkwIn0." + random[:43]
	hexKey      = "9f86d081884c7d659a2feaa0c55ad015"
	uuid        = "019eacb9-e83e-7a4c-823b-1612dd272d13"
	begin       = "-----BEGIN RSA " + "PRIVATE KEY-----"
	end         = "-----END RSA " + "PRIVATE KEY-----"
	line1       = "MIIE" + random[:60]
	line2       = random[3:] + "a/+b"
)

// In each of these, what stands between « and » must go, and nothing else.
var secrets = []string{
	"«" + githubToken + "»", "use «" + githubToken + "».", "x%3D«" + githubToken + "»", "TOKEN_«" + githubToken + "»",
	"«" + strings.Replace(githubToken, "_", `\_`, 1) + "»",
	"«github" + "_pat_11" + random[:20] + "_" + random + "»", "«gl" + "pat-" + random[:20] + "»",
	"«sk-" + "ant-api03-" + random + "-AA»", "«sk-" + "proj-" + random + "_x»", "(«sk-" + random[:48] + "»)",
	"«sk" + "_live_" + random[:24] + "»", "«xox" + "b-123456789012-123456789012-" + random[:24] + "»",
	"«AI" + "za" + random[:35] + "»", "«ya" + "29." + random + "».", "«hf" + "_" + random[:34] + "»", "«npm" + "_" + random[:36] + "»",
	"«SG" + "." + random[:22] + "." + random[:43] + "»", "«" + awsID + "»", "«" + awsID + "»,«" + random[:38] + "/+»",
	"https://hooks.slack" + ".com/services/«T0000/B0000/" + random[:24] + "»",
	"https://api.telegram.org/bot«123456789:" + "AA" + random[:33] + "»/getMe",
	"«" + jwt + "»", "id_token=«" + jwt + "»&state=1", "It was «" + jwt + "». Then",

	"postgres://app:«hunter2»@db:5432/shop", "redis://:«s3cr3t»@cache", "amqp://a:«p@ss/w0rd»@mq/x", "smtp://me@example.com:«letmein»@mail",
	"https://«" + hexKey + "»@sentry.example.com/1", `sql.Open("mysql", "root:«hunter2»@tcp(db)/x")`,
	"https://example.com/?api_key=«abc123def»&page=2", "https://example.com/f?sv=1&sig=«" + random[:30] + "%3D»",
	"Server=db;User Id=sa;Password=«letmein»;Encrypt=true", "AccountName=a;AccountKey=«" + random + "==»;Suffix=x",

	"Authorization: Bearer «abc123def456»", `curl -H "Authorization: Basic «dXNlcjpwYXNz»" x`, "authorization: token «" + hexKey + "»",
	`{"Authorization": "Bearer «opaquevalue»"}`, "Proxy-Authorization: «" + random[:20] + "»", "-H 'X-Api-Key: «" + hexKey + "»'",
	"sent Bearer «" + random[:24] + "» along", "Cookie: theme=dark; sid=«" + hexKey + "»", "Set-Cookie: s=«" + hexKey + "»; Domain=example.com",
	"curl -s -u admin:«letmein» https://x", "mysql -uroot -p«letmein» shop", "sshpass -p '«let me in»' ssh x",
	"tool --password «letmein» --verbose", "tool --api-key=«abcdef»", `["tool","--token","«abc123def»"]`,

	"DB_PASSWORD=«letmein»", "export API_KEY='«abc def»'", `SECRET_KEY_BASE="«abc»"`, "PGPASSWORD=«postgres» psql", "DB_PASS=«p&ss;w0rd!»",
	"MYSQL_PWD=«x1y2z3»", "API_TOKEN_2=«abcdef»", "HEROKU_API_KEY=«" + uuid + "»", "MAPS_KEY=«" + hexKey + "»", "DB_PASSWORD=«123456»",
	"${DB_PASSWORD:-«letmein»}", "$env:API_KEY = \"«abc123»\"", "ENV API_KEY «" + hexKey + "»", "//registry.example.com/:_authToken=«" + uuid + "»",
	"aws_secret_access_key = «" + random[:30] + "/K7+»", "[db]\npassword = «letmein»\n", "spring.datasource.password=«letmein»",
	"db:\n  password: «letmein»\n  host: x", "password: «letmein» # mine", "client_secret: '«a b c»'", "api_key: «abcdefgh»\n",
	"password: «supersecret»", "POSTGRES_PASSWORD: «MyS3cretPassword»\n", "password = «mysecretpassword»", "password: «my_db_password»",
	"- name: DB_PASSWORD\n  value: «letmein»\n", "token: |\n  «abc»\n  «def»\nnext: 1", "client-key-data: «" + random + "»",
	`{"password": "«a\"b\\c»", "user": "x"}`, `{"clientSecret":"«abc»"}`, `{'api_key': '«abcd1234»'}`, `{"name":"API_KEY","value":"«abcd1234»"}`,
	`{"auths":{"x":{"auth":"«` + random[:24] + `»"}}}`, `log: {"password":"«letmein»","us`, `log: "{\"password\":\"«letmein»\"}"`,
	`const apiKey: string = "«abcd1234»";`, `password := "«letmein»"`, `os.environ["API_KEY"] = "«abcd1234»"`, `'password' => '«letmein»',`,
	`connect(user="a", password="«letmein»")`, `SECRET_KEY = b"«abc$%^»"`, "<password>«letmein»</password>", "**Password:** «Tr0ub4dor&3»",
	"my password is «hunter2!»", "+API_KEY=«abcdef»\n-API_KEY=«ghijkl»\n", "DB_PASSWORD=«пароль»\r\n",
	"PASSWORD=«hunter2x»\nlog in with «hunter2x», not hunter2xy",

	begin + "\n«" + line1 + "»\n«" + line2 + "»\n«Ab1=»\n" + end + "\nafter",
	"+" + begin + "\n+«" + line1 + "»\n+«" + line2 + "»\n+«AbCd»\n+" + end,
	"  1→" + begin + "\n  2→«" + line1 + "»\n  3→«" + line2 + "»\n[truncated]\ncommit " + hexKey,
	"tail:\n«" + line2 + "»\n«Ab1=»\n" + end, `KEY="` + begin + `\n«` + line1 + `»\n«` + line2 + `»\n` + end + `\n"`,
	`["+` + begin + `","+«` + line1 + `»","+«` + line2 + `»"]`,

	"Use «" + githubToken[:12] + "»…", "«sk-" + "ant-a»…", "«" + jwt[:15] + "»…", "postgres://app:«hunt»…", `{"password": "«le»…`,
	"token: «ab»…", begin + " «MIIEq7»…",
}

var ordinary = []string{
	"commit 3f2a9c1d4e5b6a7c8d9e0f1a2b3c4d5e6f7a8b9c", uuid, "sha256:" + hexKey + hexKey, `{"key": "` + uuid + `"}`, "cache_key: " + hexKey,
	`"integrity": "sha512-` + random + `=="`, "toolu_01" + random[:22], "data:image/png;base64," + random + "==", "base64,eyJ2ZXJzaW9uIjozLCJzb3VyY2VzIjpbXX0=",
	"-----BEGIN CERTIFICATE-----\n" + line1 + "\n-----END CERTIFICATE-----", "ssh-ed25519 AAAA" + random + " me@host", "PUBLIC_KEY=" + random,
	`if strings.HasPrefix(s, "` + begin + `") { return parseEncryptedPrivateKey(s) }`,
	"task-runner-configuration-for-everything", "sk-learn-compatible-estimator-api", "npm_config_registry_mirror_fallback_address", "ASIAPACIFICREGIONHEADQUARTERS",
	"http://localhost:3000/@vite/client", "https://example.com:8443/a@b", "ssh://git@example.com:22/x.git", "git@example.com:a/b.git", "http://[::1]:80/@x",
	"postgres://app:${DB_PASSWORD}@db", "postgres://user:password@host", "https://user:<token>@host", "http://localhost:30…",
	"password: string;", "password: Optional[str] = None", "password = get_password()", "password: req.body.password,", "self.password = password",
	"login(user, password=password)", "password: hashed,", "const token = await getToken();", "token = lexer.next", "token = tokens[0]", "token: Token,", "token := tok",
	`password = os.environ["DB_PASSWORD"]`, "apiKey: process.env.API_KEY", "API_KEY=$API_KEY", `API_KEY="${KEY}"`, "TOKEN=$(cat file)", "token: ${{ secrets.TOKEN }}",
	"API_KEY=", "API_KEY=\nNEXT=1", "API_KEY=<your key>", "API_KEY=your_key_here", "PASSWORD=********", "API_KEY=...", `if password == "" {`, "Token::new()",
	`input("Password: ")`, `print("password: " + p + "!")`, `fmt.Sprintf("password=%s", p)`, `{"password": "Enter your password"}`, `{"token": "identifier"}`,
	`{"max_tokens": 4096, "input_tokens": 12, "token": 5}`, `eos_token = "<|endoftext|>"`, "nextPageToken: " + random, `credentials: "include"`, "id-token: write",
	"--- PASS: TestMask (0.00s)", "PWD=/home/me/src", "PASSWORD_FILE=/run/secrets/db", "GOOGLE_APPLICATION_CREDENTIALS=/etc/sa.json", "/etc/passwd:1:root",
	"Authorization: Bearer $TOKEN", "Authorization: Bearer <token>", "Authorization: `Bearer ${token}`", "Bearer authentication", "the authorization header",
	"Reset the password: click the link", "The token is expired", "unexpected token: identifier", "the password is incorrect", "pass the --password flag", "--password-stdin x",
	"mkdir -p build", "mysql -u root -p shop", "docker run --name mysql -p3306:3306 x", "docker run -u 1000:1000 x", "git push -u origin a:b", `key={item.id}`, "sort(key=len)",
	"def f(self, password: bytes):", "def f(a, password=None):", "auth_token = b64decode(data)", "last_token = call_start", "user, password = split", "get_token = tokenfunc",
	"headers['Authorization'] = auth_header", "seen[x.client_token] = policy", "private_key: Ed25519PrivateKey,", "socks5://<user>:<password>@host", `HEX_PAT = "[0-9A-Fa-f]{1,4}"`,
	"password = newPassword", "credentials: AwsCredentials\n", "dbPassword: dbPassword\n", `const PasswordEnv, password = 1, 2`, `secret: "JWT_SECRET"`, `C:\new\table\users`, "API_KEY=" + Placeholder, `{"password": null, "secret": true, "token": ""}`,
}

var unmark = strings.NewReplacer("«", "", "»", "")

func expected(marked string) (text, want string) {
	var out strings.Builder
	for part := range strings.SplitSeq(marked, "»") {
		before, _, found := strings.Cut(part, "«")
		if out.WriteString(before); found {
			out.WriteString(Placeholder)
		}
	}
	return unmark.Replace(marked), out.String()
}

func asArguments(text string) string {
	encoded, _ := json.Marshal(map[string]string{"command": text, "next": "kept"})
	return string(encoded)
}

func TestSecretsGoAndNothingElse(t *testing.T) {
	for _, marked := range append(secrets, ordinary...) {
		text, want := expected(marked)
		got, count := Text(text)
		if got != want || (count > 0) != (text != want) {
			t.Errorf("Text(%q)\n got %q, %d\nwant %q", text, got, count, want)
			continue
		}
		if again, count := Text(got); again != got || count != 0 {
			t.Errorf("masking %q again gives %q, %d", got, again, count)
		}
		// The same text as a tool's argument, and as an argument within one.
		for range 2 {
			text, want = asArguments(text), asArguments(want)
			if got, _ := Text(text); got != want {
				t.Errorf("Text(%s)\n got %s\nwant %s", text, got, want)
				break
			}
		}
	}
}

func TestColourCodes(t *testing.T) {
	for text, want := range map[string]string{
		"\x1b[31m" + githubToken[:4] + "\x1b[0m" + githubToken[4:] + " ok": "\x1b[31m[masked]\x1b[0m ok",
		"\x1b[1mAPI_KEY\x1b[m\x1b[K=\x1b[32mabcdef\x1b[0m\n":               "\x1b[1mAPI_KEY\x1b[m\x1b[K=\x1b[32m[masked]\x1b[0m\n",
		"\x1b]8;;https://me:hunter2@host\x1b\\link\x1b]8;;\x1b\\":          "\x1b]8;;https://me:[masked]@host\x1b\\link\x1b]8;;\x1b\\",
		`{"out":"\u001b[1mAPI_KEY\u001b[0m=abc\u001b[1mdef"}`:              `{"out":"\u001b[1mAPI_KEY\u001b[0m=[masked]"}`,
		`{"password": 123456, "n": 1}`:                                     `{"password": "[masked]", "n": 1}`,
	} {
		if got, count := Text(text); got != want || count != 1 {
			t.Errorf("Text(%q) = %q, %d; want %q, 1", text, got, count, want)
		}
	}
}

func TestATitleCutAnywhereKeepsNoSecret(t *testing.T) {
	for _, marked := range []string{"deploy with «" + githubToken + "» now", "user: me\npassword: «letmeinplease»\nhost: db", "open postgres://app:«hunter2hunter3»@db now"} {
		prompt, _ := expected(marked)
		value := marked[strings.Index(marked, "«")+len("«") : strings.Index(marked, "»")]
		for limit := range len(prompt) + 1 {
			s := &parse.Session{Title: parse.Excerpt(prompt, limit), Turns: []parse.Turn{{Items: []parse.Item{{Content: prompt}}}}}
			if count := maskWhole(s); count != 1 || strings.Contains(s.Title, value[:8]) {
				t.Errorf("title %q, count %d", s.Title, count)
			}
		}
	}
}

func TestSessionCoversEveryTextAndSharesNothing(t *testing.T) {
	var fill func(v reflect.Value)
	fill = func(v reflect.Value) {
		switch {
		case !v.CanSet():
		case v.Type() == reflect.TypeFor[string]():
			v.SetString(githubToken)
		case v.Kind() == reflect.Slice:
			v.Set(reflect.MakeSlice(v.Type(), 1, 1))
			fill(v.Index(0))
		case v.Kind() == reflect.Struct:
			for i := range v.NumField() {
				fill(v.Field(i))
			}
		}
	}
	original := parse.Session{Unknown: map[string]int{githubToken: 1}}
	fill(reflect.ValueOf(&original).Elem())
	original.Turns[0].Items[0].Images[0].Data = awsID
	before, _ := json.Marshal(original)

	masked := original
	count := maskWhole(&masked)
	after, _ := json.Marshal(masked)
	if count != 1 || strings.Contains(string(after), githubToken) || !strings.Contains(string(after), awsID) {
		t.Errorf("count %d in %s", count, after)
	}
	if still, _ := json.Marshal(original); string(still) != string(before) {
		t.Errorf("the original changed: %s", still)
	}
}

func TestWhatWasLearntIsMaskedElsewhere(t *testing.T) {
	var m Masker
	m.Learn(&parse.Item{Content: "DB_PASSWORD=Tr0ub4dor&3\nPOSTGRES_PASSWORD=postgres"})
	if got, want := m.Text("Connect to postgres with `Tr0ub4dor&3`."), "Connect to postgres with `[masked]`."; got != want || m.Count() != 1 {
		t.Errorf("got %q, %d; want %q, 1", got, m.Count(), want)
	}
}

func TestJSONStaysValid(t *testing.T) {
	pieces := []string{"password", "token", "Cookie", "Authorization", "Bearer ", "--token", "value", "=", ":", ": |\n  ", " ", `"`, "'", `\`, `\n`, `\u00`, "\n", ",", ";", "\x1b", "\x1b]", "\x1b[1m", "\a", "\x01",
		"…", "é", "1234567", "abc123def", "://", "@", "@tcp(", "curl  -u ", githubToken, awsID, begin, end, line1}
	texts := rapid.Map(rapid.SliceOfN(rapid.SampledFrom(pieces), 0, 8), func(parts []string) string { return strings.Join(parts, "") })
	rapid.Check(t, func(t *rapid.T) {
		text := texts.Draw(t, "text")
		Text(text)
		encoded, _ := json.Marshal([]any{text, map[string]any{texts.Draw(t, "key"): texts.Draw(t, "value"), texts.Draw(t, "number"): -1234567.5, "password": 1234567}})
		if got, _ := Text(string(encoded)); !json.Valid([]byte(got)) {
			t.Fatalf("%s became %s", encoded, got)
		}
	})
}

func BenchmarkText(b *testing.B) {
	inputs := map[string]string{"ordinary": strings.Join(ordinary, "\n"), "secrets": unmark.Replace(strings.Join(secrets, "\n")), "code": strings.Join(corpus(b, "readable.txt"), "\n")}
	for _, unit := range []string{"token=", `token:"`, "token ", "sk-", "eyJ-", "://", "://a:", "@tcp(", " -p", begin, end, "\x1b]", `\`, "cookie:a=", "token=a,", "token:|\n", awsID + " ", "set ", "token|", "name: token\n", "kind: Secret\n", "login(\"", "secrets: {"} {
		inputs["repeated "+unit] = unit
	}
	for name, unit := range inputs {
		text := strings.Repeat(unit, 1<<20/len(unit))
		b.Run(name, func(b *testing.B) {
			b.SetBytes(int64(len(text)))
			for b.Loop() {
				Text(text)
			}
		})
	}
}

func maskWhole(s *parse.Session) (count int) {
	var m Masker
	m.Learn(s)
	m.Mask(s)
	return m.Count()
}

// Text masks one text, and counts the different values that it hid. JSON stays
// valid, and a diff keeps its lines.
func Text(text string) (masked string, count int) {
	var m Masker
	m.Learn(&text)
	return m.Text(text), m.Count()
}
