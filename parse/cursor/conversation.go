package cursor

import (
	"strings"

	"turnlog/parse"
)

// conversation adds the items that mean the same wherever a chat is stored.
type conversation struct {
	b        *parse.Builder
	model    string
	prompted bool
	todos    []todo

	plan           parse.Ref // the latest, while it has no verdict
	planInLastTurn bool
}

func newConversation(b *parse.Builder) conversation { return conversation{b: b} }

// setModel takes "default" to mean that Cursor chose a model, and does not say which.
func (c *conversation) setModel(name string) {
	if name == "default" {
		c.model = ""
	} else if name != "" {
		c.model = strings.Clone(name)
	}
}

// buildPlanText is in the prompt that the Build button sends.
const buildPlanText = "Implement the plan as specified, it is attached for your reference."

// followUpTexts start what Cursor sends when a background task ends, marked as if it had been typed.
var followUpTexts = []string{"Briefly inform the user about the task result", "Perform any necessary follow-up actions"}

func (c *conversation) addPrompt(prompt parse.Item) {
	switch {
	case c.b.Parent != "" && !c.prompted:
		prompt.Origin = parse.FromAgent
	case prompt.Origin == parse.FromClient || strings.Contains("\n"+prompt.Content, "\n"+buildPlanText):
		if prompt.Origin = parse.FromClient; c.plan.Exists() {
			c.plan.Item().Proposal.Verdict, c.plan = parse.Approved, parse.Ref{}
		}
	}
	c.b.Add(prompt)
	c.prompted, c.planInLastTurn, c.b.Working = true, false, true
}

// addClientMessage adds what Cursor told the model in the person's name. It starts no turn.
func (c *conversation) addClientMessage(from parse.ItemSource, text string) {
	c.b.AddNotice(from, "from Cursor", text)
	c.b.Working = true
}

func (c *conversation) addReply(from parse.ItemSource, text string) {
	if strings.TrimSpace(text) != "" {
		c.b.AddProse(from.Item(parse.Assistant, parse.PlainFences(text, citedFile)), c.model)
		c.b.Working = false
	}
}
