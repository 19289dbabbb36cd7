package claude

import (
	"cmp"
	"regexp"
	"slices"
	"strings"

	"turnlog/parse"
)

func todoList(input object) []parse.Step {
	var steps []parse.Step
	for element := range input.get("todos").elements() {
		todo := element.object()
		steps = append(steps, parse.Step{Text: todo.text("content"), Status: stepStatus(todo.text("status"))})
	}
	return steps
}

func stepStatus(status string) parse.StepStatus {
	switch status {
	case "completed":
		return parse.StepCompleted
	case "in_progress":
		return parse.StepInProgress
	}
	return parse.StepPending
}

// taskList is the to-do list that TaskCreate and TaskUpdate change one entry at
// a time. Each of those calls shows the list as it left it.
type taskList []task

type task struct {
	id string
	parse.Step
}

// maxTasks bounds the list, since every change stores a copy. The oldest go first.
const maxTasks = 100

var createdTask = regexp.MustCompile(`^Task #(\S+) created`)

func (list *taskList) create(c *call, details object, output string) {
	id := details.get("task").get("id").scalar().String()
	if match := createdTask.FindStringSubmatch(output); id == "" && match != nil {
		id = match[1]
	}
	list.append(task{strings.Clone(id), parse.Step{Text: c.input().text("subject"), Status: parse.StepPending}})
	c.Plan = list.steps()
}

func (list *taskList) update(c *call) {
	input := c.input()
	id := input.get("taskId").scalar().String()
	i := slices.IndexFunc(*list, func(t task) bool { return t.id == id })
	if i < 0 { // made by another session or agent
		list.append(task{id, parse.Step{Text: "Task " + id, Status: parse.StepPending}})
		i = len(*list) - 1
	}
	changed := &(*list)[i]
	changed.Text = cmp.Or(input.text("subject"), changed.Text)
	c.Subject = parse.Excerpt(changed.Text, maxSubjectRunes)
	if status := input.text("status"); status == "deleted" {
		*list = slices.Delete(*list, i, i+1)
	} else if status != "" {
		changed.Status = stepStatus(status)
	}
	c.Plan = list.steps()
}

func (list *taskList) append(t task) {
	*list = append((*list)[max(0, len(*list)+1-maxTasks):], t)
}

func (list *taskList) steps() []parse.Step {
	steps := make([]parse.Step, len(*list))
	for i, t := range *list {
		steps[i] = t.Step
	}
	return steps
}
