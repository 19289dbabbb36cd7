package opencode

import (
	"cmp"
	"strings"

	"turnlog/parse"
	"turnlog/parse/lazyjson"
)

// pluginMarker ends the prompts that a widely used plug-in sends in the person's name.
const pluginMarker = "<!-- OMO_INTERNAL_INITIATOR -->"

func (r *reader) prompt(item parse.Item) {
	item.Type = parse.User
	if r.parent != "" && !r.prompted {
		item.Origin = parse.FromAgent
	} else if strings.HasSuffix(strings.TrimSpace(item.Content), pluginMarker) {
		item.Origin = parse.FromClient
	}
	r.prompted, r.failure = true, ""
	r.endWaits(true)
	r.b.Add(item)
}

// shellRun is a command that the person ran with "!".
type shellRun struct {
	command, output string
	exit            *int
	failed, running bool
}

func (r *reader) shellCommand(p part, run shellRun) {
	item := p.ShellCommand(run.command, shellOutput(run.output))
	item.ExitCode, item.Failed = run.exit, run.failed || parse.IsFailure(run.exit)
	r.failure = ""
	r.endWaits(run.running)
	r.b.Add(item)
}

// attach adds a file to a prompt or an output: a picture with its bytes, anything
// else by its name.
func (r *reader) attach(item *parse.Item, file lazyjson.Object) {
	mediaType, data := file.Text("mime"), file.Text("data")
	address := cmp.Or(file.Text("url"), file.Text("uri"), file.Get("source").Get("uri").Text())
	if inline, ok := (&parse.Record{}).ImageFromURL(address); ok {
		mediaType, data = cmp.Or(mediaType, inline.MediaType), inline.Data
	}
	if strings.HasPrefix(mediaType, "image/") && data != "" {
		item.Images = append(item.Images, parse.Image{MediaType: mediaType, Data: data})
		return
	}
	if strings.HasPrefix(address, "file://") {
		item.Paths = append(item.Paths, parse.ResolvePath(r.directory, address))
	} else if name := cmp.Or(file.Clone("filename"), file.Clone("name"), strings.Clone(mediaType)); name != "" {
		item.Paths = append(item.Paths, name) // pasted, so it is in no folder
	}
}
