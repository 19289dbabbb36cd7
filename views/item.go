package views

import (
	"cmp"
	"regexp"
	"strconv"
	"strings"

	"github.com/a-h/templ"
	"github.com/tidwall/gjson"

	"turnlog/parse"
	"turnlog/search/catalog"
	"turnlog/views/export"
	"turnlog/views/markup"
)

// drawing is one row while it is being drawn.
type drawing struct {
	*Reader
	Row
	limit  limit
	landed bool // a match in it has taken the focus
}

func (d *drawing) position(item *parse.Item) Position { return Position{d.Turn, item.Seq} }

func (d *drawing) isOpen() bool { return d.Options.Full || d.Holds(d.Pinned) }

func (d *drawing) landsAt(item *parse.Item) bool {
	return d.Lands && !d.landed && d.position(item) == d.Pinned
}

func (d *drawing) classes() string {
	classes := "item " + string(d.Item.Type)
	add := func(holds bool, class string) {
		if holds {
			classes += " " + class
		}
	}
	add(d.Item.Failed, "failed")
	add(d.Item.Notice, "notice")
	add(d.Item.ParentCallID != "", "nested")
	add(d.Lands && d.Holds(d.Pinned), "target")
	return classes
}

func (d *drawing) link(item *parse.Item) string {
	return d.Session.WithToken(d.Options.Link(d.Session.TurnURL(d.Turn, item.Seq)), d.Turn)
}

func (d *drawing) plainLink(item *parse.Item, as string) string {
	link := itemPath(d.Session, d.position(item)) + "?as=" + as
	if !d.Options.Tools && !d.Holds(d.Pinned) && item.Command != "" {
		link += "&tools=0" // so that a copy has no more than the row shows
	}
	return link
}

func (d *drawing) imageLink(item *parse.Item, index int) string {
	return d.plainLink(item, "image") + "&n=" + strconv.Itoa(index+1)
}

func (d *drawing) fullLink(item *parse.Item) string {
	full := d.Options
	full.Full = true
	return full.Link(d.Session.TurnURL(d.Turn, item.Seq))
}

// child is the id of the session that the row started, if any.
func (d *drawing) child() string {
	if d.Output != nil {
		return cmp.Or(d.Item.Child, d.Output.Child)
	}
	return d.Item.Child
}

// subAgent returns the session that the row started, if it is in the catalog.
func (d *drawing) subAgent() *catalog.Session {
	for _, s := range d.SubAgents {
		if s.ID == d.child() {
			return s
		}
	}
	return nil
}

// excerpt cuts a text that is usually one line. Full Content and files have all of it.
func (d *drawing) excerpt(text string) string {
	if d.Options.Full || d.standalone {
		return shortened(text, d.limit)
	}
	return parse.Excerpt(text, 300)
}

// passage is what is shown of one text.
type passage struct {
	html        string
	shown, size int // bytes of the text
	matchesLeft int
}

// passage draws the start of a text, then the surroundings of any matches in the rest.
func (d *drawing) passage(item *parse.Item, text string, draw func(string) string) passage {
	start := head(text, d.limit)
	p := passage{html: draw(start), shown: len(start), size: len(text)}
	if !d.searches(item) {
		return p
	}
	if len(start) < len(text) {
		var pieces []string
		plain := markup.StripANSI(text)
		pieces, p.matchesLeft = excerpts(plain, len(markup.StripANSI(start)), d.Options.Query.Find(plain), d.limit.bytes)
		for _, piece := range pieces {
			p.html += `<div class="excerpt">` + markup.Terminal(piece) + "</div>"
		}
	}
	var marks int
	if p.html, marks = markup.Mark(p.html, d.Options.Query.Find); marks > 0 && d.landsAt(item) {
		p.html = strings.Replace(p.html, "<mark>", `<mark class="current" tabindex="-1" autofocus>`, 1)
		d.landed = true
	}
	return p
}

func (d *drawing) searches(item *parse.Item) bool {
	return d.Options.Query != nil && d.Options.Query.Looks(item)
}

// words draws a short plain text of the item, with its matches marked.
func (d *drawing) words(item *parse.Item, text string) templ.Component {
	if d.searches(item) {
		return marked(text, d.Options.Query.Find(text))
	}
	return marked(text, nil)
}

// drawer picks how an item's Content is drawn.
func (d *drawing) drawer(item *parse.Item) func(string) string {
	switch {
	case item.Type == parse.User && item.Command == "":
		return d.markup.Prompt
	case item.Type == parse.Assistant || item.Type == parse.Thought:
		return d.markup.Markdown
	}
	return markup.Terminal
}

// readable indents a text that is one line of JSON, which is often a whole record.
func readable(text string) string {
	const maxBytes = 64_000
	isJSON := strings.HasPrefix(text, "{") || strings.HasPrefix(text, "[")
	if isJSON && len(text) > 80 && len(text) <= maxBytes && !strings.Contains(text, "\n") && parse.ValidJSON(text) {
		return gjson.Get(text, "@pretty").Raw
	}
	return text
}

// speaker names who wrote a message.
func (d *drawing) speaker() string {
	switch item := d.Item; {
	case item.Type == parse.Thought:
		return "Thought"
	case item.Type == parse.Assistant && item.ParentCallID != "":
		return "Sub-agent"
	case item.Type == parse.Assistant:
		return d.Session.AgentLabel
	case item.Origin == parse.FromAgent || item.ParentCallID != "":
		return "Task from the agent"
	case item.Origin == parse.FromCommand:
		return "Command"
	case item.Origin == parse.FromClient:
		return "Sent by " + d.Session.AgentLabel
	case d.standalone:
		return "User"
	}
	return "You"
}

// gist is the one line that stands for a meta item or a token count.
func gist(item *parse.Item) string {
	if item.Type == parse.TokenCount {
		return cmp.Or(tokens(item.Usage), parse.Excerpt(item.Content, 200))
	}
	text := markup.StripANSI(head(item.Content, toolLimit))
	if export.IsSummary(item) { // other notices may be a person's words
		text = headingMarks.ReplaceAllString(text, "")
	}
	return parse.Excerpt(text, 200)
}

// headingMarks start the lines of a compaction's summary, and mean nothing once those are joined.
var headingMarks = regexp.MustCompile(`(?m)^#{2,6} `)

func metaName(item *parse.Item) string {
	if item.Type == parse.TokenCount {
		return "tokens"
	}
	return cmp.Or(label(item.Name), "metadata")
}
