package claude

import (
	"testing"

	"turnlog/parse"
	"turnlog/parse/parsetest"
)

func TestWhoIsSpeaking(t *testing.T) {
	const rename = "<command-name>/rename</command-name>\n  <command-message>rename</command-message>\n  <command-args>tides</command-args>"
	for name, test := range map[string]struct {
		record obj
		want   []string
	}{
		"string":              {user("hi"), []string{"user: hi"}},
		"blocks":              {user([]obj{textBlock("one"), textBlock("two")}), []string{"user: one\n\ntwo"}},
		"indented":            {user("\n    code\n"), []string{"user: \n    code\n"}},
		"PDF":                 {user([]obj{{"type": "document", "source": obj{"media_type": "application/pdf", "data": "JVBE"}}}), []string{"user: [document: application/pdf]"}},
		"paste":               {user("See:\n<pasted_content id=\"7\">\na\nb\n</pasted_content id=\"7\">\nWhy?"), []string{"user: See:\na\nb\nWhy?"}},
		"tag in mid-text":     {user("What is <bash-input>ls</bash-input>?"), []string{"user: What is <bash-input>ls</bash-input>?"}},
		"unclosed tag":        {user("<bash-input> is what?"), []string{"user: <bash-input> is what?"}},
		"typed goal":          {user("<goal>Ship</goal>").with("promptSource", "typed"), []string{"user: <goal>Ship</goal>"}},
		"quoted interruption": {user("[Request interrupted by user] means what?"), []string{"user: [Request interrupted by user] means what?"}},
		"after an IDE tag":    {user([]obj{textBlock("<ide_selection>x</ide_selection>"), textBlock("Explain")}), []string{"user: Explain"}},
		"IDE tag alone":       {user("<ide_opened_file>a.go</ide_opened_file>"), nil},
		"client's goal":       {user("<goal>Ship</goal>"), nil},
		"tick":                {user("<tick>12:00</tick>"), nil},
		"isMeta":              {user("Explain the file.").with("isMeta", true), nil},
		"empty":               {user(""), nil},
		"stop hook":           {user("Stop hook feedback:\nTests fail").with("isMeta", true), []string{"[stop hook]: Tests fail"}},
		"peer":                {user(`<peer-message from="b">Done</peer-message>`).with("origin", obj{"kind": "peer"}), []string{"[peer message]: Done"}},
		"interruption":        {user([]obj{textBlock("[Request interrupted by user]")}), []string{"[interrupted]: Request interrupted by user"}},
		"built-in command":    {user(rename), []string{"command: /rename tides"}},
		"as a system record":  {system("local_command").with("content", rename), []string{"command: /rename tides"}},
		"message first":       {user("<command-message>init is running…</command-message>\n<command-name>init</command-name>"), []string{"command: /init"}},
		"command output":      {user("<local-command-stdout>\x1b[2mDone\x1b[22m</local-command-stdout>").with("turnOrigin", "human"), []string{"[command output]: Done"}},
		"no command output":   {user("<local-command-stdout></local-command-stdout>"), nil},
		"shell":               {user("<bash-input>ls -l</bash-input>"), []string{"command: !ls -l"}},
		"shell output": {
			user("<bash-stdout>\x1b[34m<bash-stderr>\x1b[0m</bash-stdout><bash-stderr>denied</bash-stderr>"),
			[]string{"[command output]: \x1b[34m<bash-stderr>\x1b[0m\ndenied"},
		},
		"notification without origin": {
			user("<task-notification><status>completed</status><summary>Finished</summary><result>A <summary>b</summary></result></task-notification>"),
			[]string{"[background task]: Finished\n\nA <summary>b</summary>"},
		},
		"text beside a result": {
			user([]obj{resultBlock("c", "ok"), textBlock("and keep it short")}),
			[]string{"tool_output: ok", "[note]: and keep it short"},
		},
		"request blob": {user("hi").with("type", "api-request-blob"), nil},
		"progress":     {obj{"type": "progress", "data": obj{"type": "agent_progress", "message": user("hi")}}, nil},
	} {
		s := readRecords(t, test.record)
		parsetest.Equal(t, name, story(s), test.want)
		parsetest.Equal(t, name+", unknown records", len(s.Unknown), 0)
	}
}

func TestQueuedPrompts(t *testing.T) {
	enqueue := func(text string) obj { return queued("enqueue").with("content", text) }
	delivery := attach(obj{"type": "queued_command", "commandMode": "prompt", "prompt": []obj{textBlock("also")}})
	for name, test := range map[string]struct {
		during, after []obj
		want          []string
	}{
		"by attachment":       {[]obj{enqueue("also")}, []obj{queued("remove").with("content", "also"), delivery}, []string{"user: also"}},
		"attachment first":    {[]obj{enqueue("also")}, []obj{delivery, queued("remove")}, []string{"user: also"}},
		"attachment, no uuid": {nil, []obj{delivery.with("uuid", nil)}, []string{"user: also"}},
		"by remove alone":     {[]obj{enqueue("also"), enqueue("and"), queued("remove"), queued("remove")}, nil, []string{"user: also", "user: and"}},
		"out of turn":         {[]obj{enqueue("also"), enqueue("and"), queued("remove").with("content", "and")}, nil, []string{"user: and"}},
		"dequeued":            {[]obj{enqueue("also")}, []obj{queued("dequeue"), user("also")}, []string{"user: also"}},
		"removed, then sent":  {[]obj{enqueue("also")}, []obj{queued("remove"), user("also")}, []string{"user: also"}},
		"taken back":          {[]obj{enqueue("also"), queued("popAll"), queued("remove")}, nil, nil},
		"after a restart":     {[]obj{enqueue("lost")}, []obj{user("again"), enqueue("also"), queued("remove")}, []string{"user: again", "user: also"}},
		"notification": {
			nil, []obj{attach(obj{"type": "queued_command", "commandMode": "task-notification", "prompt": "<task-notification><result>42</result></task-notification>"})},
			[]string{"[background task]: 42"},
		},
	} {
		records := append([]obj{user("go"), bash("c", "make")}, test.during...)
		records = append(append(append(records, result("c", "built")), test.after...), reply("done"))
		want := append(append([]string{"user: go", "tool_call: Bash", "tool_output: built"}, test.want...), "assistant: done")
		parsetest.Equal(t, name, story(readRecords(t, records...)), want)
	}
}

func TestUndeliveredMessageIsKept(t *testing.T) {
	s := readRecords(t, user("go"), queued("enqueue").with("content", "also"))
	parsetest.Equal(t, "prompts", parsetest.Contents(s, parse.User), []string{"go"})
	parsetest.Equal(t, "meta", parsetest.Contents(s, parse.Meta), []string{"also"})
}

func TestPromptFacts(t *testing.T) {
	file := func(path string) obj { return attach(obj{"type": "file", "filename": path, "content": obj{}}) }
	s := readRecords(t, user("Explain @src/a.go"), file("/app/src/a.go"), file("/app/restored.go"), user("<bash-input>ls</bash-input>"))
	prompts := parsetest.Items(s, parse.User)
	parsetest.Equal(t, "mentioned files", prompts[0].Paths, []string{"/app/src/a.go"})
	parsetest.Equal(t, "command", prompts[1].Command, "ls")
}

func TestClientNotices(t *testing.T) {
	synthetic := func(text string) obj {
		return reply(text).inMessage("model", "<synthetic>", "usage", obj{"input_tokens": 0, "output_tokens": 0})
	}
	retry := system("api_error").with("error", obj{"status": 529, "error": obj{"error": obj{"message": "Overloaded"}}})
	s := readRecords(t,
		user("go"), retry.with("retryAttempt", 1), retry.with("retryAttempt", 2),
		synthetic("Credit balance is too low").with("isApiErrorMessage", true),
		synthetic("No response requested."),
		system("compact_boundary").with("parentUuid", nil, "compactMetadata", obj{"trigger": "auto", "preTokens": 9000}),
		attach(obj{"type": "date"}),
		user("So far…").with("isCompactSummary", true),
		user(summaryStart+" So far…").with("parentUuid", nil),
	)
	parsetest.Equal(t, "story", story(s), []string{
		"user: go", "[API error]: 529 Overloaded (retry 1)", "[API error]: Credit balance is too low",
		"[compaction]: Conversation compacted automatically at 9000 tokens", "[compaction]: Conversation compacted",
	})
	parsetest.Equal(t, "a failed request", s.Turns[0].Items[3].Failed, true)
	parsetest.Equal(t, "usage", s.Usage, nil)
}

func TestUnknownAndRepeatedRecords(t *testing.T) {
	mode := obj{"type": "permission-mode", "permissionMode": "plan"}
	s := readRecords(t,
		mode, user("go"), mode, obj{"type": "novelty"}, system("weather"), respond("m", obj{"type": "hologram"}),
		obj{"type": "cost-state"}, user("go").with("uuid", "u2"), mode.with("permissionMode", "default"), user(7),
	)
	parsetest.Equal(t, "unknown", s.Unknown, map[string]int{"novelty": 1, "system/weather": 1, "assistant/hologram": 1, "user without content": 1})
	parsetest.Equal(t, "meta", parsetest.Contents(s, parse.Meta), []string{"plan", "", "", "", "default", ""})
	parsetest.Equal(t, "story", story(s), []string{"user: go"})
	parsetest.Equal(t, "errors", s.Errors, nil)
}

func TestAPromptAfterContextKeepsItsSpace(t *testing.T) {
	s := readRecords(t, user([]obj{textBlock("<ide_opened_file>a.go</ide_opened_file>"), textBlock("    x := 1\n\n")}))
	parsetest.Equal(t, "prompts", parsetest.Contents(s, parse.User), []string{"    x := 1\n\n"})
}
