package search

import (
	"slices"
	"strings"
	"testing"

	"turnlog/search/query"
	"turnlog/search/results"
)

// log has most of the words of every question, as long output does.
var log = strings.Repeat("INFO request started hook server cache test user session timeout build file error database login email order price page image\n", 40)

// history is invented, and its questions are model-labelled. Most turns have a rival that shares some of their words.
var history = []script{
	{id: "hooks", project: "shop", turns: []scriptTurn{
		{prompt: "The payment hook fires two times for one order", reply: "The listener was registered on every reload, so the hook fired twice. It is registered once now.", tool: "Read", output: log},
		{prompt: "Add a hook for refunds", reply: "Added a refund hook, with a test that it fires."},
		{prompt: "Document the hooks", reply: "The README lists each hook, when it fires and what it receives. Why a hook fails is in the log."},
	}},
	{id: "cache", project: "shop", title: "Stale prices", turns: []scriptTurn{
		{prompt: "Customers see old prices after an update", thought: "The cache key ignores the currency", reply: "Prices were cached for a day. Saving a product now invalidates its entry."},
		{prompt: "Cache the images too", reply: "Images are cached by their hash, so they never go stale.", tool: "Read", output: log},
		{prompt: "How large does the cache get?", reply: "About 40 MB, with the least recently used entries evicted."},
	}},
	{id: "login", project: "shop", turns: []scriptTurn{
		{prompt: "Login hangs on staging", reply: "The session store's pool had one connection, and the request held it while waiting for a second: a deadlock.", tool: "Read", output: "goroutine 41 [semacquire]:\ndatabase/sql.(*DB).conn\n" + log},
		{prompt: "Restyle the login page", reply: "The login form is centred, and its button has the brand's colour."},
		{prompt: "Should a session expire?", reply: "We decided on thirty days, renewed on use, since people shop rarely."},
	}},
	{id: "ci", project: "shop", turns: []scriptTurn{
		{prompt: "CI is red again", reply: "TestCheckoutTotals depended on the order of a map. It sorts the lines first now, and is no longer flaky.", tool: "Read", output: "--- FAIL: TestCheckoutTotals (0.01s)\n    totals_test.go:41: got 1999, want 2000\n" + log},
		{prompt: "Speed up the build", reply: "Modules are cached between runs, which takes the build from nine minutes to three."},
		{prompt: "Test the checkout in a browser", reply: "A browser test now fills the cart, pays and checks the totals."},
	}},
	{id: "db", project: "shop", turns: []scriptTurn{
		{prompt: "Run the migration", reply: "It stopped, since two rows share an address. I merged those users.", tool: "Read", output: log + `ERROR: could not create unique index "users_email_key"` + "\nDETAIL: Key (email) is duplicated."},
		{prompt: "Could we create a unique index on order numbers?", reply: "We could not until the import is done. The users table has an index on email, the key for logins."},
		{prompt: "Remove the unused columns from orders", reply: "Dropped fax and pager, which nothing has read for a year."},
		{prompt: "Why Postgres and not SQLite?", reply: "We chose Postgres because two servers write at once."},
	}},
	{id: "mail", project: "notes", turns: []scriptTurn{
		{prompt: "Emails land in spam", reply: "The domain had no DKIM record. I added one, and set the envelope sender."},
		{prompt: "Retry sending when the server refuses", reply: "Sending is retried five times, with exponential backoff and jitter.", tool: "Read", file: "/notes/mail/outbox.go", output: log},
		{prompt: "Les accents sont cassés dans l'objet du message", reply: "L'objet est maintenant encodé en UTF-8."},
		{prompt: "メールの送信に失敗します", reply: "接続がタイムアウトしていました。再試行を追加しました。"},
	}},
	{id: "dates", project: "notes", turns: []scriptTurn{
		{prompt: "Reminders come an hour late since Sunday", reply: "Times were stored with a fixed offset, so daylight saving shifted them. They carry a time zone now."},
		{prompt: "Show dates in the reader's format", reply: "formatLocalDate uses the browser's locale for each date and time."},
		{prompt: "The editor crashes on an empty note", reply: "It indexed the first line without checking that there was one.", tool: "Read", output: "panic: runtime error: index out of range [0] with length 0\n" + log},
	}},
}

var questions = map[string]string{
	"why did the hook fire twice":               "hooks/1",
	"duplicate payment events":                  "hooks/1",
	"refunds hook":                              "hooks/2",
	"outdated price shown":                      "cache/1",
	"invalidating the cache":                    "cache/1",
	"cache size eviction":                       "cache/3",
	"login was stuck waiting":                   "login/1",
	"conection pool dedlock":                    "login/1",
	"what did we decide about session expiry?":  "login/3",
	"intermittent checkout test":                "ci/1",
	"totals_test.go want 2000":                  "ci/1",
	"making the build faster":                   "ci/2",
	"could not create unique index":             "db/1",
	"migration stopped by duplicated emails":    "db/1",
	"delete dead columns":                       "db/3",
	"why did we choose postgres":                "db/4",
	"mail going to spam folder":                 "mail/1",
	"retries with back off in mail/outbox.go":   "mail/2",
	"objet encode accents":                      "mail/3",
	"送信がタイムアウトする":                               "mail/4",
	"timezone bug with reminders":               "dates/1",
	"the formatDate helper for the locale":      "dates/2",
	"panic when a note is blank":                "dates/3",
	"index out of range [0] with length 0":      "dates/3",
	"editor crashed project:notes after:2026-1": "dates/3",
}

func ranked(t *testing.T, l *Library, text string) *results.Page {
	t.Helper()
	return searchWith(t, l, requestAs(text, query.Options{}))
}

func TestHalfRememberedTurnsComeFirst(t *testing.T) {
	l, reciprocalRanks := libraryOf(t, history...), 0.0
	for question, answer := range questions {
		found := strings.Fields(names(ranked(t, l, question).Hits))
		rank := slices.Index(found, answer) + 1
		if rank != 1 {
			t.Logf("%s: %s is at %d in %s", question, answer, rank, found)
		}
		if rank == 0 || rank > 3 {
			t.Errorf("%s: %s is not among the first three", question, answer)
			continue
		}
		reciprocalRanks += 1 / float64(rank)
	}
	if mean := reciprocalRanks / float64(len(questions)); mean < 0.95 {
		t.Errorf("the mean reciprocal rank is %.2f", mean)
	}
}
