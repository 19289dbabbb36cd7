package cli

import (
	"cmp"
	"fmt"

	"github.com/dustin/go-humanize"

	"turnlog/handlers/api"
	"turnlog/views/display"
)

type doctorCommand struct {
	Paths []string `arg:"" optional:"" name:"path" sep:"none" help:"Examine just these files or folders."`
	JSON  bool     `help:"Print what /api/doctor answers."`
}

func (doctorCommand) Help() string {
	return `Examples:

	turnlog doctor
	turnlog doctor ~/synced/laptop`
}

func (c *doctorCommand) Run(g *globals) error {
	in, err := g.instance(c.Paths...)
	if err != nil {
		return err
	}
	var found api.Diagnosis
	links, err := askFor(in, "/api/doctor", &found)
	if err != nil {
		return err
	}
	if c.JSON {
		return printJSON(found)
	}
	out := newOutput()
	printRoots(out, found)
	printUnread(out, found)

	out.line("\n%s", out.style(bold, "turnlog "+version()))
	out.line("  Index     %s (%s, %s)", in.IndexDir(), display.Count(found.Status.Sessions, "session"), humanize.Bytes(uint64(found.IndexBytes)))
	if found.Status.Problem != "" {
		out.line("            It cannot be written: %s", found.Status.Problem)
	} else if found.Status.Polling != "" {
		out.line("            %s", found.Status.Polling)
	}
	out.line("  Settings  %s", in.Config)
	out.line("  Data      %s", in.Data)
	if found.Status.KeepProblem != "" {
		out.line("            Keeping has failed: %s", found.Status.KeepProblem)
	}
	if links.Running {
		out.line("  Server    %s (process %d)", links.URL(), links.PID)
	} else {
		out.line("  Server    not running")
	}
	return out.finish()
}

func printRoots(out *output, found api.Diagnosis) {
	origin := func(root api.Root) markedUp {
		return out.style(faint, "("+display.Join(cmp.Or(root.Agent, "root:"+root.Name), root.Why)+")")
	}
	var uninstalled []api.Root
	out.line("%s", out.style(bold, "Roots"))
	for _, root := range found.Roots {
		if root.Missing && root.Problem == "" {
			uninstalled = append(uninstalled, root)
		} else {
			out.line("  %s  %s\n    %s", root.Path, origin(root), cmp.Or(root.Problem, display.Count(root.Sessions, "session")))
		}
	}
	if found.Status.Sessions == 0 {
		out.line("  No transcripts were found. Add their folder in Settings, or run `turnlog FOLDER`.")
	}
	if len(uninstalled) > 0 {
		out.line("\n%s", out.style(bold, "Also looked for"))
	}
	for _, root := range uninstalled {
		out.line("  %s  %s", root.Path, origin(root))
	}
}

func printUnread(out *output, found api.Diagnosis) {
	heading := func(title string, entries int) {
		if entries == 0 {
			out.line("\n%s: none", out.style(bold, title))
		} else {
			out.line("\n%s", out.style(bold, title))
		}
	}
	heading("Unreadable files", len(found.Skipped))
	for _, skipped := range found.Skipped {
		out.line("  %s\n    %s", skipped.Path, skipped.Reason)
	}
	heading("Transcripts with broken lines", len(found.Damaged))
	for _, damaged := range found.Damaged {
		first := damaged.First.Message
		if damaged.First.Line > 0 {
			first = fmt.Sprintf("line %d: %s", damaged.First.Line, first)
		}
		if damaged.Errors > 1 {
			first += fmt.Sprintf(" (and %d more)", damaged.Errors-1)
		}
		out.line("  %s\n    %s", damaged.Path, first)
	}
	heading("Unknown record types, shown as metadata", len(found.Unknown))
	for _, record := range found.Unknown {
		out.line("  %s: %s (%d)", record.Agent, cmp.Or(record.Type, "no type"), record.Count)
	}
}
