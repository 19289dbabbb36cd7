package claude

import (
	"cmp"
	"regexp"
	"slices"
	"strings"

	"turnlog/parse"
	"turnlog/parse/lazyjson"
)

func todoList(input lazyjson.Object) []parse.Step {
	var steps []parse.Step
	for element := range input.Get("todos").Elements() {
		todo := element.Object()
		steps = append(steps, parse.NewStep(todo.Text("content"), todo.Text("status")))
	}
	return steps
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

func (list *taskList) create(c *call, details lazyjson.Object, output string) {
	id := details.Get("task").Get("id").Display()
	if match := createdTask.FindStringSubmatch(output); id == "" && match != nil {
		id = match[1]
	}
	list.append(task{strings.Clone(id), parse.Step{Text: c.input().Text("subject"), Status: parse.StepPending}})
	c.Plan = list.steps()
}

func (list *taskList) update(c *call) {
	input := c.input()
	id := input.Get("taskId").Display()
	i := slices.IndexFunc(*list, func(t task) bool { return t.id == id })
	if i < 0 { // made by another session or agent
		list.append(task{id, parse.Step{Text: "Task " + id, Status: parse.StepPending}})
		i = len(*list) - 1
	}
	changed := &(*list)[i]
	changed.Text = cmp.Or(input.Text("subject"), changed.Text)
	c.Subject = parse.Excerpt(changed.Text, maxSubjectRunes)
	if status := input.Text("status"); status == "deleted" {
		*list = slices.Delete(*list, i, i+1)
	} else if status != "" {
		changed.Status = parse.StepStatusOf(status)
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
