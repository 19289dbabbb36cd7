package claude

import (
	"cmp"
	"fmt"
	"regexp"
	"strings"
	"time"

	"turnlog/parse"
	"turnlog/parse/lazyjson"
)

// When the person approves a plan and clears the context, the client saves a refusal
// with no reason and an interruption. It then sends the plan as the first prompt of
// the new context, mostly in another file. Dismissing a plan saves the same two
// records, so a plan counts as approved unless the conversation goes on without it.

// clearedPlan is a plan that was approved in that way, with the items that change if it was dismissed after all.
type clearedPlan struct {
	call, output, interruption parse.Ref
	refusal                    string // the output as it was saved
}

func proposesPlan(tool string) bool { return tool == "ExitPlanMode" || tool == "exit_plan_mode" }

// judgePlan sets the verdict of a plan, and reports whether it was handed to a fresh context.
func judgePlan(call, output *parse.Item, details lazyjson.Object, reason string) (cleared bool) {
	plan := call.Proposal
	plan.Text = cmp.Or(details.Clone("plan"), plan.Text) // the person may have edited it
	call.Subject = parse.Subject(plan.Title())
	switch {
	case details.IsTrue("awaitingLeaderApproval"):
	case !output.Failed:
		plan.Verdict = parse.Approved
	case !strings.HasPrefix(output.Content, refusalStart): // an error, or nobody was there to ask
	case reason != "":
		plan.Verdict, plan.Reason = parse.Refused, strings.Clone(reason)
	default:
		plan.Verdict, output.Failed = parse.Approved, false
		return true
	}
	return false
}

// notePlanCleared notes a plan that another session may carry out.
func (r *reader) notePlanCleared(rec *record, call, output parse.Ref) {
	r.clearedPlan = clearedPlan{call: call, output: output, refusal: output.Item().Content}
	output.Item().Content = "The plan was approved, to be carried out in a fresh context."
	if text := call.Item().Proposal.Text; text != "" {
		r.b.AddRelation(parse.Relation{Key: parse.PlanKey(text)})
	}
	if slug := rec.Text("slug"); slug != "" {
		r.b.AddRelation(parse.Relation{Key: slugKey(slug, rec.Time)})
	}
}

// slugKey finds a plan that was edited as it was approved. A whole chain of sessions shares one slug, so it goes with the minute.
func slugKey(slug string, t time.Time) string {
	return fmt.Sprint("claude-slug:", slug, "@", t.Unix()/60)
}

// dismissPlan is for a conversation that goes on in the same context, which shows that the plan was not approved.
func (r *reader) dismissPlan() {
	h := r.clearedPlan
	if r.clearedPlan = (clearedPlan{}); !h.call.Exists() {
		return
	}
	call := h.call.Item()
	call.Proposal.Verdict, call.Failed, h.output.Item().Content = parse.Refused, true, h.refusal
	if h.interruption.Exists() {
		h.interruption.Item().Notice = true
	}
}

const (
	planOpening  = "Implement the following plan:"
	plannerHint  = "\n\nIf you need specific details from before exiting plan mode"
	planFeedback = "\n\nUser feedback on this plan:"
)

var plannerPath = regexp.MustCompile(`read the full transcript at: .*[/\\]([0-9a-fA-F-]{36})\.jsonl`)

// planPrompt returns the prompt with which the client hands an approved plan to a fresh context.
func (r *reader) planPrompt(rec *record, text string) (prompt parse.Item, found bool) {
	body, opens := strings.CutPrefix(text, planOpening)
	plan, hint, hasHint := strings.Cut(body, plannerHint)
	inSameFile := r.clearedPlan.call.Exists()
	if !opens || !hasHint && !inSameFile && !rec.Has("planContent") {
		return prompt, false
	}
	_, feedback, _ := strings.Cut(body, planFeedback)
	plan, _, _ = strings.Cut(plan, planFeedback)
	plan = strings.Clone(trimLines(cmp.Or(rec.Text("planContent"), plan)))

	r.clearedPlan = clearedPlan{}
	r.tree.continueChain(rec) // it starts a new chain without undoing the old one
	switch planner := plannerPath.FindStringSubmatch(hint); {
	case inSameFile || r.b.Continues != "":
	case planner != nil && planner[1] != r.b.ID:
		r.b.Continues = strings.Clone(planner[1])
	default:
		r.b.AddRelation(parse.Relation{Role: parse.SeeksPlanner, Key: parse.PlanKey(plan)})
		for _, t := range []time.Time{rec.Time, rec.Time.Add(-time.Minute)} {
			r.b.AddRelation(parse.Relation{Role: parse.SeeksPlanner, Key: slugKey(rec.Text("slug"), t)})
		}
	}
	proposal := &parse.Proposal{Text: plan, Verdict: parse.Approved, Reason: strings.Clone(strings.TrimSpace(feedback))}
	return parse.Item{Content: text, Origin: parse.FromClient, Name: "plan", Proposal: proposal}, true
}
