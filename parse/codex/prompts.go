package codex

import (
	"cmp"
	"html"
	"regexp"
	"strings"

	"turnlog/parse"
	"turnlog/parse/lazyjson"
)

// The desktop app, the editors and the scheduler all put their own text inside the
// event of a prompt. This file tells that from what the person wrote.

// shapePrompt sets a prompt's text and sender from a message, and returns any context that came with it.
func (r *reader) shapePrompt(prompt *parse.Item, message string) (context string) {
	text, context := splitRequest(message)
	trimmed := strings.TrimSpace(text)
	plan := r.plan
	prompt.Content, r.plan = text, parse.Ref{}
	switch {
	case isEnvelope(trimmed, "heartbeat"):
		prompt.Origin, prompt.Name, prompt.Content = parse.FromClient, "automation", cmp.Or(element(trimmed, "instructions"), trimmed)
	case automationHeading.MatchString(trimmed):
		prompt.Origin, prompt.Name = parse.FromClient, "automation"
		r.b.Scripted = r.b.Scripted || len(r.prompts.live) == 0
	case isEnvelope(trimmed, "codex_delegation"):
		prompt.Origin, prompt.Name, prompt.Content = parse.FromAgent, "another thread", cmp.Or(html.UnescapeString(element(trimmed, "input")), trimmed)
	case isEnvelope(trimmed, "realtime_delegation"):
		prompt.Origin, prompt.Name, prompt.Content = parse.FromAgent, "the voice agent", cmp.Or(html.UnescapeString(element(trimmed, "input")), trimmed)
	case isEnvelope(trimmed, "hook_prompt"):
		_, inside, _ := strings.Cut(strings.TrimSuffix(trimmed, "</hook_prompt>"), ">")
		prompt.Origin, prompt.Name, prompt.Content = parse.FromClient, "hook", html.UnescapeString(strings.TrimSpace(inside))
	case isEnvelope(trimmed, "subagent_notification"):
		prompt.Origin, prompt.Name = parse.FromAgent, "a sub-agent"
	case isEnvelope(trimmed, questionReplyTag):
		prompt.Content = cmp.Or(r.answerLater(element(trimmed, questionReplyTag)), text)
	case isInjected(trimmed):
		prompt.Origin = parse.FromClient
	case trimmed == "Implement the plan." && plan.Exists(): // a button sends this
		prompt.Origin, plan.Item().Proposal.Verdict = parse.FromClient, parse.Approved
	default:
		r.readHandedPlan(prompt, plan)
	}
	prompt.Content = strings.Clone(prompt.Content)
	return context
}

func isEnvelope(text, tag string) bool {
	return parse.HasAnyPrefix(text, "<"+tag+">", "<"+tag+" ") && strings.HasSuffix(text, "</"+tag+">")
}

var (
	automationHeading = regexp.MustCompile(`^Automation: .*\nAutomation ID: `)
	// planOpening is how the app sends a plan back, and how the terminal gives it to a new thread.
	planOpening = regexp.MustCompile(`^(?:PLEASE IMPLEMENT THIS PLAN:|A previous agent produced the plan below to accomplish the user's task\.[^\n]*)\n`)
)

// readHandedPlan reads a prompt that is an approved plan. Proposed is the plan that ended the turn before, if one did.
func (r *reader) readHandedPlan(prompt *parse.Item, proposed parse.Ref) {
	opening := planOpening.FindString(prompt.Content)
	if opening == "" {
		return
	}
	plan := strings.Clone(strings.TrimSpace(prompt.Content[len(opening):]))
	prompt.Origin, prompt.Name, prompt.Proposal = parse.FromClient, "plan", &parse.Proposal{Text: plan, Verdict: parse.Approved}
	if proposed.Exists() {
		proposed.Item().Proposal.Verdict = parse.Approved
	} else {
		r.b.AddRelation(parse.Relation{Role: parse.SeeksPlanner, Key: parse.PlanKey(plan)})
	}
}

// addPlan adds the reply that ends a turn in plan mode. Only the next prompt can tell that it was approved.
func (r *reader) addPlan(rec *record) {
	text, before := rec.body.Clone("text"), r.b.Len()
	if r.addReply(rec, text); r.b.Len() > before {
		r.plan = r.b.Last()
		r.plan.Item().Proposal = &parse.Proposal{Text: text}
		r.b.AddRelation(parse.Relation{Key: parse.PlanKey(text)})
	}
}

// splitRequest parts what the person wrote from the context that a client put above it.
// Comments on a diff, a page or an earlier reply stand in that context, and are the person's too.
func splitRequest(message string) (typed, context string) {
	context, typed, found := strings.Cut("\n"+message, "\n## My request for Codex:")
	if !found {
		context, typed, found = strings.Cut("\n"+message, "\n## My request:")
		found = found && contextOpening.MatchString(context) // a person may well write this shorter heading
	}
	if !found {
		return message, ""
	}
	typed = strings.TrimSuffix(parse.AfterBlock(typed), "\n") // the client adds one
	return parse.JoinPresent("\n\n", append(comments(context), typed)...), strings.TrimSpace(context)
}

var (
	contextOpening = regexp.MustCompile(`^\s*(?:$|##? [^\n]*:\n|<[a-z][\w-]*[ >])`)
	commentHeading = regexp.MustCompile(`(?m)^## (?:User Comment|Comment|Requested annotation) \d+.*\n`)
	commentsEnd    = regexp.MustCompile(`(?m)^(?:##? [A-Z][^\n]*:$|</?[a-z]+(?:-[a-z]+)*-context[ >])`)
	commentPlace   = regexp.MustCompile(`(?m)^(File|Lines?|Page URL): (.+)$`)
)

// comments returns each comment in a context, after what it is about.
func comments(context string) (found []string) {
	for _, note := range lazyjson.Embedded(element(context, "response-annotations")).Objects() {
		found = append(found, parse.JoinPresent("\n\n", "> "+strings.ReplaceAll(note.Text("text"), "\n", "\n> "), note.Text("annotation")))
	}
	for _, section := range commentHeading.Split(context, -1)[1:] {
		about, words, _ := strings.Cut("\n"+section, "\nComment:")
		if end := commentsEnd.FindStringIndex(words); end != nil {
			words = words[:end[0]]
		}
		place := map[string]string{}
		for _, field := range commentPlace.FindAllStringSubmatch(about, -1) {
			place[field[1]] = cmp.Or(place[field[1]], field[2])
		}
		if words = strings.TrimSpace(words); words != "" {
			where := cmp.Or(place["Page URL"], parse.JoinPresent(":", place["File"], cmp.Or(place["Lines"], place["Line"])))
			found = append(found, parse.JoinPresent(": ", where, words))
		}
	}
	return found
}
