package codec

import (
	"turnlog/parse"
	"turnlog/parse/testrun"
)

// Outcomes codes what came of a session or a turn.
func (c *Codec) Outcomes(o *parse.Outcomes) {
	List(c, &o.Commits, c.commit)
	List(c, &o.PullRequests, c.pullRequest)
	Optional(c, &o.LastTests, func(run *parse.TestRun) {
		c.tests(&run.Result)
		c.place(&run.Place)
	})
}

// itemOutcomes takes one byte for the many items that have none.
func (c *Codec) itemOutcomes(it *parse.Item) {
	some := it.Polls != "" || it.Tests != nil || len(it.Commits)+len(it.PullRequests) > 0
	if c.Flags(&some, &it.Copied); some {
		Text(c, &it.Polls)
		Optional(c, &it.Tests, c.tests)
		List(c, &it.Commits, c.commit)
		List(c, &it.PullRequests, c.pullRequest)
	}
}

func (c *Codec) commit(commit *parse.Commit) {
	c.Texts(&commit.Hash, &commit.Subject)
	c.Flags(&commit.Rebased)
	c.place(&commit.Place)
}

func (c *Codec) pullRequest(pull *parse.PullRequest) {
	c.Texts(&pull.URL, &pull.Title)
	c.place(&pull.Place)
}

func (c *Codec) tests(result *testrun.Result) {
	Number(c, &result.Outcome)
	Number(c, &result.Passed)
	Number(c, &result.Failed)
	Number(c, &result.Skipped)
	c.Flags(&result.LowerBound)
}

func (c *Codec) place(place *parse.Place) {
	Number(c, &place.Turn)
	Number(c, &place.Seq)
	c.Time(&place.Time)
}
