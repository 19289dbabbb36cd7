package codec

import (
	"strings"

	"turnlog/parse"
	"turnlog/parse/lazyjson"
)

// SessionStart codes those of a transcript's own fields that the catalog decodes at once.
func (c *Codec) SessionStart(s *parse.Session) {
	c.Texts(&s.ID, &s.Agent, &s.Title, &s.Cwd, &s.Branch, &s.Parent, &s.ForkedFrom, &s.Continues, &s.Repository, &s.MovedTo)
	c.Strings(&s.Folders)
	c.Time(&s.StartedAt)
	c.Time(&s.UpdatedAt)
	c.Flags(&s.Working, &s.Unlisted, &s.Untitled, &s.EarlierVersion, &s.Scripted, &s.AutoApproves, &s.InDesktopApp)
	Number(c, &s.Process)
	List(c, &s.Pending, c.pending)
	c.Outcomes(&s.Outcomes)
}

// SessionRest codes the others, without the turns and relations. It must follow SessionStart.
func (c *Codec) SessionRest(s *parse.Session) {
	c.Texts(&s.Alias, &s.Resume.URL, &s.Copy.Of)
	c.textAfter(s.Title, &s.Preview)
	c.Strings(&s.Branches)
	Number(c, &s.Copy.Rank)
	Number(c, &s.TypedPrompts)
	Number(c, &s.Renumbering.Dropped)
	List(c, &s.Renumbering.Added, func(turn *int) { Number(c, turn) })
	List(c, &s.TurnOrdinals, func(ordinal *int) { Number(c, ordinal) })
	Optional(c, &s.Usage, c.usage)
	List(c, &s.Resume.Commands, c.Strings)
	List(c, &s.Errors, func(e *parse.Error) {
		Number(c, &e.Line)
		Text(c, &e.Message)
	})
	c.Counts(&s.Unknown)
}

// textAfter codes a string without the start that it shares with another.
func (c *Codec) textAfter(other string, s *string) {
	shared := 0
	for shared < min(len(other), len(*s)) && other[shared] == (*s)[shared] {
		shared++
	}
	rest := (*s)[shared:]
	Number(c, &shared)
	if Text(c, &rest); c.reading {
		*s = other[:shared] + rest
	}
}

// Relation codes a relation.
func (c *Codec) Relation(r *parse.Relation) {
	Number(c, &r.Role)
	Text(c, &r.Key)
	Number(c, &r.Ordinal)
}

func (c *Codec) pending(p *parse.Pending) {
	c.Texts(&p.CallID, &p.Tool, &p.Command, &p.Cwd, &p.Reason)
	c.Flags(&p.Certain, &p.Question)
	c.Time(&p.Since)
	Number(c, &p.Turn)
	Number(c, &p.Seq)
	Number(c, &p.LikelyAfter)
}

// Item codes an item without its Raw, which is read from the transcript when it is asked for.
func (c *Codec) Item(it *parse.Item) {
	Text(c, &it.Type)
	Number(c, &it.Seq)
	Number(c, &it.Line)
	c.Time(&it.Timestamp)
	c.span(&it.Record)
	Text(c, &it.Origin)
	c.Texts(&it.Name, &it.CallID, &it.ParentCallID, &it.Model, &it.Subject, &it.Child, &it.ResponseID, &it.Tier, &it.Branch, &it.Content)
	c.command(it)
	c.Flags(&it.Failed, &it.Notice, &it.Summed)
	Optional(c, &it.ExitCode, func(code *int) { Number(c, code) })
	Optional(c, &it.Usage, c.usage)
	c.Strings(&it.Paths)
	List(c, &it.Images, c.image)
	List(c, &it.Edits, c.Edit)
	List(c, &it.Plan, func(step *parse.Step) {
		Text(c, &step.Text)
		Text(c, &step.Status)
	})
	Optional(c, &it.Proposal, func(p *parse.Proposal) {
		c.Texts(&p.Text, &p.Reason)
		Text(c, &p.Verdict)
	})
	List(c, &it.Questions, c.question)
	c.itemOutcomes(it)
}

func (c *Codec) question(q *parse.Question) {
	c.Texts(&q.Header, &q.Text)
	List(c, &q.Options, func(o *parse.Option) { c.Texts(&o.Label, &o.Description) })
	c.Strings(&q.Answers)
}

// command does not store a command again if it is one of its call's arguments.
// With here-documents, commands are a tenth of all text.
func (c *Codec) command(it *parse.Item) {
	var argument lazyjson.Value
	if c.Compact && it.Command != "" {
		for _, value := range lazyjson.Parse(it.Content).Members() {
			if len(value) > len(it.Command) && value.Text() == it.Command {
				argument = value
				break
			}
		}
	}
	start, length := strings.Index(it.Content, string(argument)), len(argument)
	if Number(c, &length); length == 0 {
		Text(c, &it.Command)
	} else if Number(c, &start); c.reading {
		it.Command = lazyjson.Value(it.Content[start : start+length]).Text()
	}
}

func (c *Codec) usage(u *parse.Usage) {
	for _, count := range [...]**int64{&u.Input, &u.Cached, &u.CacheWrite, &u.Output, &u.CacheWriteHour} {
		Optional(c, count, func(n *int64) { Number(c, n) })
	}
	Number(c, &u.WebSearches)
	Number(c, &u.LowerBound)
}

func (c *Codec) image(image *parse.Image) {
	c.Texts(&image.MediaType, &image.Data)
	c.span(&image.Record)
	Number(c, &image.Start)
	Number(c, &image.End)
}

// Edit codes an edit.
func (c *Codec) Edit(edit *parse.Edit) {
	c.Texts(&edit.Path, &edit.OldPath, &edit.Diff)
	Text(c, &edit.Op)
	Text(c, &edit.Status)
	Number(c, &edit.Added)
	Number(c, &edit.Removed)
}

func (c *Codec) span(span *parse.Span) {
	Delta(c, &span.Offset, &c.offset)
	Number(c, &span.Length)
	c.offset += span.Length
	Number(c, &span.Sum)
}
