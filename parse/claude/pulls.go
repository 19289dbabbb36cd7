package claude

import (
	"turnlog/parse"
	"turnlog/parse/git"
)

// pullRequestLink reads the record that the client writes once the session, or one of
// its sub-agents, has opened a pull request. It may write it again at any later time.
func (r *reader) pullRequestLink(rec *record) {
	url := rec.Clone("prUrl")
	if r.pulls[url] {
		return
	}
	r.pulls[url] = true
	link := r.b.AddMeta(rec, parse.Label(rec.kind), url).Item()
	if _, number := git.PullAddress(url); number > 0 {
		link.PullRequests, link.Copied = []parse.PullRequest{{URL: url}}, r.copiedFrom(rec) != ""
	}
}
