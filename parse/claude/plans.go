package claude

import (
	"cmp"
	"regexp"
	"slices"
	"strings"

	"turnlog/parse"
	"turnlog/parse/lazyjson"
)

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

func (list *taskList) create(c *parse.Item, details lazyjson.Object, output string) {
	id := details.Get("task").Get("id").Display()
	if match := createdTask.FindStringSubmatch(output); id == "" && match != nil {
		id = match[1]
	}
	list.append(task{strings.Clone(id), parse.NewStep(c.Arguments().Text("subject"), "")})
	c.Plan = list.steps()
}

func (list *taskList) update(c *parse.Item) {
	input := c.Arguments()
	id := input.Get("taskId").Display()
	i := slices.IndexFunc(*list, func(t task) bool { return t.id == id })
	if i < 0 { // made by another session or agent
		list.append(task{strings.Clone(id), parse.Step{Text: "Task " + id, Status: parse.StepPending}})
		i = len(*list) - 1
	}
	changed := &(*list)[i]
	changed.Text = cmp.Or(input.Clone("subject"), changed.Text)
	c.Subject = parse.Subject(changed.Text)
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
