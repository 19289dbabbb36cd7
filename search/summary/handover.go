package summary

import (
	"context"
	"slices"
	"strings"

	"turnlog/parse"
	"turnlog/search/catalog"
)

// Handover is all that someone needs to carry on from a session, uncut.
type Handover struct {
	*Overview
	// Earlier are the sessions whose plans led to this one, oldest first, and Later those that carry out its own.
	Earlier []*Overview
	Later   []*catalog.Session

	Said []Said // all that the person said, in order; the first is the goal
	Plan *Said  // the last one that they approved
	// Proposed is a plan that came later and has no verdict.
	Proposed *Said
	Todo     []parse.Step // as the agent last wrote it

	Replies     []Said       // the last of each turn, in order
	Reply       *Said        // the very last, if this session has one
	After       []parse.Item // the calls and notices that follow that reply, or the last prompt if that is later
	Unanswered  bool         // the last prompt came after that reply
	TestCommand string       // of Overview.LastTests
	TestOutput  string
}

// Said is a text and its place.
type Said struct {
	Session *catalog.Session
	Turn    int
	Kind    SaidKind
	Text    string
	// Question is what an Answer answers. For a Prompt it is the reply before it.
	Question string
}

// SaidKind says how the person said something.
type SaidKind int

const (
	Prompt       SaidKind = iota
	Interruption          // a prompt with which they stopped the agent, or that followed their refusal of a call
	Refusal               // their reason for refusing a plan
	Approval              // what they added when they approved one
	Answer                // to the agent's question
)

// maxEarlier is more sessions than a hand-over has room to tell of.
const maxEarlier = 8

// Handover reads a session whole, and those that it continues. It leaves out the ones that visible refuses.
func (z Summarizer) Handover(ctx context.Context, s *catalog.Session, visible func(*catalog.Session) bool) (*Handover, error) {
	c, chain := z.Reader.Snapshot(), []*catalog.Session{s}
	for len(chain) <= maxEarlier {
		before := c.ByID(chain[0].Continues)
		if before == nil || !visible(before) || slices.ContainsFunc(chain, func(s *catalog.Session) bool { return s.Key == before.Key }) {
			break
		}
		chain = slices.Insert(chain, 0, before)
	}
	h := &Handover{Later: slices.DeleteFunc(c.Relatives(s).ContinuedIn, func(s *catalog.Session) bool { return !visible(s) })}
	for _, member := range chain {
		o, err := z.Overview(member)
		if err != nil {
			return nil, err
		}
		if h.Overview != nil {
			h.Earlier = append(h.Earlier, h.Overview)
		}
		h.Overview, h.Todo, h.Reply, h.After = o, nil, nil, nil
		for _, info := range member.Outline {
			turn, err := z.Reader.Turn(member, info.ID)
			if err != nil {
				return nil, err
			}
			if !turn.Withdrawn {
				h.addTurn(&turn)
			}
		}
		if ctx.Err() != nil {
			return nil, ctx.Err()
		}
	}
	return h, z.addTestRun(h)
}

func (h *Handover) addTurn(turn *parse.Turn) {
	said := func(kind SaidKind, text, question string) *Said {
		return &Said{h.Session, turn.ID, kind, strings.Clone(text), strings.Clone(question)}
	}
	answered := slices.ContainsFunc(turn.Items, func(item parse.Item) bool { return item.Type == parse.Assistant || item.Type == parse.ToolCall })
	for i := range turn.Items {
		item := &turn.Items[i]
		if item.ParentCallID != "" {
			continue
		}
		switch {
		case item.StartsTurn() && item.Proposal == nil && (item.Typed() || answered && (item.Origin == parse.FromCommand || len(h.Said) == 0 && h.Plan == nil)):
			prompt := said(Prompt, item.Content, "")
			if slices.ContainsFunc(h.After, stopsAgent) {
				prompt.Kind = Interruption
			} else if h.Reply != nil && !h.Unanswered {
				prompt.Question = h.Reply.Text
			}
			h.Said, h.After, h.Unanswered = append(h.Said, *prompt), nil, true
		case item.Type == parse.Assistant && strings.TrimSpace(item.Content) != "":
			if h.Reply != nil && h.Reply.Turn == turn.ID {
				h.Replies = h.Replies[:len(h.Replies)-1]
			}
			h.Reply, h.After, h.Unanswered = said(Prompt, item.Content, ""), nil, false
			h.Replies = append(h.Replies, *h.Reply)
		case len(item.Plan) > 0:
			h.Todo = item.Plan
		case item.Type == parse.ToolCall, item.Type == parse.Meta && item.Notice && (item.Failed || stopsAgent(*item)):
			h.After = append(h.After, *item)
		}
		if plan := item.Proposal; plan != nil {
			switch {
			case plan.Text == "":
			case plan.Verdict == parse.Approved || item.StartsTurn():
				h.Plan, h.Proposed = said(Prompt, plan.Text, ""), nil
			case plan.Verdict == parse.Refused:
				h.Proposed = nil
			default:
				h.Proposed = said(Prompt, plan.Text, "")
			}
			if plan.Reason != "" && plan.Verdict == parse.Refused {
				h.Said = append(h.Said, *said(Refusal, plan.Reason, ""))
			} else if plan.Reason != "" {
				h.Said = append(h.Said, *said(Approval, plan.Reason, ""))
			}
		}
		for _, question := range item.Questions {
			if len(question.Answers) > 0 {
				h.Said = append(h.Said, *said(Answer, strings.Join(question.Answers, "; "), question.Text))
			}
		}
	}
}

// stopsAgent reports whether an item is the notice that the person interrupted the agent.
func stopsAgent(item parse.Item) bool {
	name := strings.ToLower(item.Name)
	return item.Type == parse.Meta && (strings.Contains(name, "interrupt") || strings.Contains(name, "abort") || strings.Contains(name, "cancel"))
}

func (z Summarizer) addTestRun(h *Handover) error {
	if h.LastTests == nil {
		return nil
	}
	s := z.Reader.Snapshot().SessionOrVersion(h.LastTests.Session)
	if s == nil {
		return catalog.ErrNotFound
	}
	turn, err := z.Reader.Turn(s, h.LastTests.Turn)
	if err != nil || h.LastTests.Seq > len(turn.Items) {
		return err
	}
	call := turn.Items[h.LastTests.Seq-1]
	h.TestCommand = call.Command
	for _, item := range turn.Items[call.Seq:] {
		if item.Type == parse.ToolOutput && item.CallID == call.CallID {
			h.TestOutput = item.Content
			break
		}
	}
	return nil
}
