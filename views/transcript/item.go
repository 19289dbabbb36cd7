package transcript

import (
	"cmp"
	"context"
	"html"
	"regexp"
	"strconv"
	"strings"

	"github.com/a-h/templ"
	"github.com/dustin/go-humanize"
	"github.com/tidwall/gjson"

	"turnlog/parse"
	"turnlog/parse/lazyjson"
	"turnlog/search/catalog"
	"turnlog/search/query"
	"turnlog/views/display"
	"turnlog/views/export"
	"turnlog/views/markup"
)

// rowView is one row while it is being drawn.
type rowView struct {
	*Renderer
	Row
	limit  Limit
	landed bool // a match in it has taken the focus

	marked     *parse.Item
	lastMarker query.Marker
}

func (d *rowView) position(item *parse.Item) Position { return Position{d.Turn, item.Seq} }

func (d *rowView) isOpen() bool { return d.Options.Full || d.Holds(d.Pinned) }

func (d *rowView) landsAt(item *parse.Item) bool {
	return d.Lands && !d.landed && d.position(item) == d.Pinned
}

func (d *rowView) classes() string {
	classes := "item " + string(d.Item.Type)
	add := func(holds bool, class string) {
		if holds {
			classes += " " + class
		}
	}
	refused := d.Item.Proposal != nil && d.Item.Proposal.Verdict == parse.Refused
	add(d.Item.Failed && !refused || d.Item.Tests.HasFailed(), "failed")
	add(d.Item.Notice, "notice")
	add(d.Item.Asks(), "asks")
	add(d.Item.IsForkPoint(), "fork")
	add(isMachines(d.Item), "machine")
	add(d.Item.ParentCallID != "", "nested")
	add(d.Lands && d.Holds(d.Pinned), "target")
	return classes
}

func (d *rowView) link(item *parse.Item) string {
	return d.Session.WithToken(d.Options.Link(d.Session.TurnURL(d.Turn, item.Seq)), d.Turn)
}

func (d *rowView) plainLink(item *parse.Item, as string) string {
	link := itemPath(d.Session, d.position(item)) + "?as=" + as
	if !d.Options.ShowsWork() && !d.Holds(d.Pinned) && item.Command != "" {
		link += "&tools=0" // so that a copy has no more than the row shows
	}
	return link
}

func (d *rowView) imageLink(item *parse.Item, index int) string {
	return d.plainLink(item, "image") + "&n=" + strconv.Itoa(index+1)
}

func (d *rowView) fullLink(item *parse.Item) string {
	full := d.Options
	full.Full = true
	return full.Link(d.Session.TurnURL(d.Turn, item.Seq))
}

// child is the id of the session that the row started, if any.
func (d *rowView) child() string {
	if d.Output != nil {
		return cmp.Or(d.Item.Child, d.Output.Child)
	}
	return d.Item.Child
}

// subAgent returns the session that the row started, if it is in the catalog.
func (d *rowView) subAgent() *catalog.Session {
	for _, s := range d.SubAgents {
		if s.ID == d.child() {
			return s
		}
	}
	return nil
}

// excerpt cuts a text that is usually one line. Full Content and files have all of it.
func (d *rowView) excerpt(text string) string {
	if d.Options.Full || d.standalone {
		return Shortened(text, d.limit)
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
func (d *rowView) passage(item *parse.Item, text string, draw func(string) string) passage {
	start := Head(text, d.limit)
	p := passage{html: draw(start), shown: len(start), size: len(text)}
	if !d.searches(item) {
		return p
	}
	marker := d.marker(item)
	if len(start) < len(text) {
		var pieces []string
		plain := markup.StripANSI(text)
		pieces, p.matchesLeft = bestExcerpts(plain, len(markup.StripANSI(start)), marker.Find(plain), d.limit.Bytes)
		for _, piece := range pieces {
			p.html += `<div class="excerpt">` + markup.Terminal(piece) + "</div>"
		}
	}
	var marks query.Marks
	var count int
	p.html, count = markup.Mark(p.html, func(text string) [][2]int {
		marks = marker.Find(text)
		return marks.Ranges
	})
	if count > 0 && d.landsAt(item) && marks.Terms >= termsToLand(marker, item) {
		pieces := strings.SplitN(p.html, "<mark>", min(marks.Best, count-1)+2)
		last := len(pieces) - 1
		p.html = strings.Join(pieces[:last], "<mark>") + `<mark class="current" tabindex="-1" autofocus>` + pieces[last]
		d.landed = true
	}
	return p
}

// termsToLand keeps a lone word in one of a call's texts from taking the focus from a better match in another.
func termsToLand(marker query.Marker, item *parse.Item) int {
	most := marker.Find(item.Command).Terms
	for _, edit := range item.Edits {
		most = max(most, marker.Find(edit.Diff).Terms)
	}
	return min(most, 2)
}

func (d *rowView) searches(item *parse.Item) bool {
	return d.Options.Query != nil && d.Options.Query.Looks(item)
}

// marker remembers its last answer, since an item has many texts.
func (d *rowView) marker(item *parse.Item) query.Marker {
	if d.marked != item {
		d.marked, d.lastMarker = item, d.Options.Query.Marker(context.Background(), item)
	}
	return d.lastMarker
}

// words draws a short plain text of the item, with its matches marked.
func (d *rowView) words(item *parse.Item, text string) templ.Component {
	if d.searches(item) {
		return Marked(text, d.marker(item).Find(text).Ranges)
	}
	return Marked(text, nil)
}

// contentRenderer picks how an item's Content is drawn.
func (d *rowView) contentRenderer(item *parse.Item) func(string) string {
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
	if isJSON && len(text) > 80 && len(text) <= maxBytes && !strings.Contains(text, "\n") && lazyjson.Valid(text) {
		return gjson.Get(text, "@pretty").Raw
	}
	return text
}

// speaker names who wrote a message.
func (d *rowView) speaker() string {
	switch item := d.Item; {
	case item.Type == parse.Thought:
		return "Thought"
	case item.Type == parse.Assistant && item.ParentCallID != "":
		return "Sub-agent"
	case item.Type == parse.Assistant:
		return d.Session.AgentLabel
	case item.Origin == parse.FromAgent && item.Name != "":
		return "From " + display.Label(item.Name)
	case item.Origin == parse.FromAgent || item.ParentCallID != "":
		return "Task from the agent"
	case item.Origin == parse.FromCommand:
		return "Command"
	case item.Origin == parse.FromClient:
		return "Sent by " + d.Session.AgentLabel
	}
	return d.person()
}

func (d *rowView) person() string {
	if d.standalone {
		return "User"
	}
	return "You"
}

// isMachines reports whether an item is a prompt that the client or another agent sent.
func isMachines(item *parse.Item) bool {
	return item.Type == parse.User && (item.Origin == parse.FromClient || item.Origin == parse.FromAgent)
}

// summaryLine is the one line that stands for a meta item or a token count.
func summaryLine(item *parse.Item) string {
	if item.Type == parse.TokenCount {
		return cmp.Or(tokens(item.Usage), parse.Excerpt(item.Content, 200))
	}
	text := markup.StripANSI(Head(item.Content, toolLimit))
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
	return cmp.Or(display.Label(item.Name), "metadata")
}

// tokens lists the counts that are known.
func tokens(usage *parse.Usage) string {
	if usage == nil {
		return ""
	}
	var parts []string
	add := func(n *int64, label string) {
		switch {
		case n == nil:
		case usage.IsLow(n):
			parts = append(parts, "≥ "+humanize.Comma(*n)+" "+label)
		default:
			parts = append(parts, humanize.Comma(*n)+" "+label)
		}
	}
	add(usage.Input, "in")
	add(usage.Cached, "cached")
	if usage.CacheWrite != nil && *usage.CacheWrite > 0 { // most agents never do
		add(usage.CacheWrite, "written to cache")
	}
	add(usage.Output, "out")
	if usage.WebSearches > 0 {
		parts = append(parts, display.Count(int(usage.WebSearches), "web search"))
	}
	return strings.Join(parts, ", ")
}

// Marked draws plain text with the given byte ranges marked.
func Marked(text string, marks [][2]int) templ.Component {
	var out strings.Builder
	end := 0
	for _, mark := range marks {
		out.WriteString(html.EscapeString(text[end:mark[0]]))
		out.WriteString("<mark>" + html.EscapeString(text[mark[0]:mark[1]]) + "</mark>")
		end = mark[1]
	}
	out.WriteString(html.EscapeString(text[end:]))
	return templ.Raw(out.String())
}

// waitDetails gives the reason for the row's wait, and the folder that a call would run in.
func (d *rowView) waitDetails() string {
	if d.Wait.Question || d.Wait.Cwd == "" {
		return d.excerpt(d.Wait.Reason)
	}
	return display.Join(d.excerpt(d.Wait.Reason), "in "+d.excerpt(d.Wait.Cwd))
}

// WaitTitle says "required" only if the transcript records the wait.
func WaitTitle(p parse.Pending) string {
	switch {
	case p.Question:
		return "Question waiting"
	case p.Certain:
		return "Approval required"
	}
	return "Likely waiting for approval"
}
