package parse

import (
	"regexp"
	"strings"

	"turnlog/parse/lazyjson"
)

// Step is one entry of an agent's plan or to-do list.
type Step struct {
	Text   string     `json:"text"`
	Status StepStatus `json:"status"`
}

// StepStatus says how far a Step has come.
type StepStatus string

const (
	StepPending    StepStatus = "pending"
	StepInProgress StepStatus = "in_progress"
	StepCompleted  StepStatus = "completed"
)

// ReadPlan reads a list of steps that have a "status", and their text under the given key. It leaves out the cancelled.
func ReadPlan(steps lazyjson.Value, textKey string) (plan []Step) {
	for _, step := range steps.Objects() {
		if status := step.Text("status"); status != "cancelled" {
			plan = append(plan, NewStep(step.Text(textKey), status))
		}
	}
	return plan
}

var checkbox = regexp.MustCompile(`(?m)^[ \t]*(?:(?:[-*]|\d+\.) )?\[(.|pending|in_progress|completed)\] +(.*\S)`)

// ReadChecklist reads a to-do list that is text, with lines such as "- [x] Done" or "2. [in_progress] Under way".
func ReadChecklist(text string) (plan []Step) {
	for _, match := range checkbox.FindAllStringSubmatch(text, -1) {
		status := match[1]
		switch status {
		case "x", "X":
			status = "completed"
		case "-", "~":
			status = "in_progress"
		}
		plan = append(plan, NewStep(match[2], status))
	}
	return plan
}

// NewStep returns an entry of a plan, with its own copy of the text.
func NewStep(text, status string) Step {
	return Step{Text: strings.Clone(text), Status: StepStatusOf(status)}
}

// StepStatusOf reads an agent's word for how far a step has come. Any that it
// does not know is StepPending.
func StepStatusOf(status string) StepStatus {
	switch status {
	case "in_progress", "in-progress":
		return StepInProgress
	case "completed":
		return StepCompleted
	}
	return StepPending
}
